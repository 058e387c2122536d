"""Pages as styled lines of a given width."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from derive.render.breaking import broken
from derive.render.page import Item, Page, Reference, Remark, Sentence
from derive.render.picture import Line, Painter, Picture, cells

if TYPE_CHECKING:
    from rich.text import Text

# The terminal's own sixteen colours, so that light and dark themes both suit them.
STYLES = {
    "plain": "bold",
    "good": "bold green",
    "bad": "bold red",
    "doubtful": "bold yellow",
    "heading": "bold",
    "label": "bold blue",
    "changed": "bold magenta",
    "checked": "green",
    "faint": "dim",
}
NARROWEST, WIDEST = 30, 100
_BULLETS = {"checked": ("✓ ", "checked"), "rule": ("• ", "faint")}
_FINER_CUTS = (r"[^ ]+ *", r".[^-+,]*", r".")
"""Where text that is too long for a line is cut: at spaces, then at signs, then anywhere."""
_SOFT_SPACE = "\0"
"""A space within a formula, at which a line ends only if it must."""


def lines(pages: Sequence[Page], width: int, *, unicode: bool = True) -> Iterator[Line]:
    for n, page in enumerate(pages):
        yield from [[], []] if n else ()
        yield from _Writer(page, max(NARROWEST, min(width, WIDEST)), unicode).lines()


def plain(pages: Sequence[Page], width: int = 80, *, unicode: bool = True) -> str:
    rows = ("".join([text for text, _ in line]) for line in lines(pages, width, unicode=unicode))
    return "".join(row.rstrip() + "\n" for row in rows)


def styled(pages: Sequence[Page], width: int = 80, *, unicode: bool = True) -> Text:
    """For a rich console. It is built from spans, so nothing in it is read as markup."""
    from rich.text import Text

    rows = []
    for line in lines(pages, width, unicode=unicode):
        rows.append(Text.assemble(*((text, STYLES.get(style, "")) for text, style in line)))
        rows[-1].rstrip()
    return Text("\n").join(rows)


class _Writer:
    def __init__(self, page: Page, width: int, unicode: bool) -> None:
        self.page, self.width, self.painter = page, width, Painter(unicode)
        self.spelt = self.painter.plain.spelt
        labels = (item.label for section in page.sections for item in section.items)
        self.margin = max(2, *map(len, labels), 0) + 4

    def lines(self) -> Iterator[Line]:
        title = self._wrapped(self.page.title, self.width)
        yield from ([(text, str(self.page.tone))] for text in title)
        if self.page.tone == "plain":
            yield [(self.spelt("━") * max(map(cells, title)), "faint")]
        for section in self.page.sections:
            yield []
            yield from ([(text, "heading")] for text in self._wrapped(self.page.heading(section)))
            for item in section.items:
                yield []
                yield from self._item(item)

    def _item(self, item: Item) -> Iterator[Line]:
        rows: list[Line] = list(self._caption(item))
        labelled = 0
        if item.formula is not None:
            room = self.width - self.margin
            node = self.page.set(item.formula, item.changed, stacks_scripts=False)
            pictures = list(map(self.painter.draw, broken(node, room, self.painter.width)))
            if max(picture.width for picture in pictures) > room:  # a very long subscript, say
                texts = self._wrapped((item.formula,), room - 1)
                pictures = [Picture([[(text, "")]], room, 0) for text in texts]
            is_tall = any(picture.lines[1:] for picture in pictures)
            labelled = 0 if rows else pictures[0].baseline
            for n, picture in enumerate(pictures):
                rows += [[]] if rows and (is_tall or not n) else []
                rows += ([(" " * bool(n), ""), *line] for line in picture.lines)
        rows += [[]] if rows and item.remarks else []
        rows += (line for remark in item.remarks for line in self._remark(remark))
        for n, line in enumerate(rows):
            label = f"({item.label})" if item.label and n == labelled else ""
            yield [(label.ljust(self.margin), "label" if label else ""), *line]

    def _caption(self, item: Item) -> Iterator[Line]:
        room = self.width - self.margin
        caption, source = self._wrapped(item.caption, room), self._wrapped(item.source, room)
        if len(caption) == len(source) == 1 and (gap := room - cells(caption[0] + source[0])) > 1:
            yield [(caption[0] + " " * gap, ""), (source[0], "faint")]
            return
        yield from ([(text, "")] for text in caption)
        yield from ([(" " * (room - cells(text)) + text, "faint")] for text in source)

    def _remark(self, remark: Remark) -> Iterator[Line]:
        bullet, colour = _BULLETS.get(remark.kind, ("", ""))
        lead = "  " * min(remark.depth, 6) + self.spelt(bullet)
        style = "faint" if remark.kind in ("rule", "aside") else ""
        for text in self._wrapped(remark.sentence, self.width - self.margin - len(lead)):
            yield [(lead, colour), (text, style)]
            lead = " " * len(lead)

    def _wrapped(self, sentence: Sentence, width: int | None = None) -> list[str]:
        text = ""
        for piece in sentence:
            if isinstance(piece, str):
                text += self.spelt(piece)
            elif isinstance(piece, Reference):
                text += f"({piece.label})"
            else:
                formula = self.painter.plain.line(self.page.set(piece, flat=True))
                text += formula.replace(" ", _SOFT_SPACE)
        return wrapped(text, width or self.width)


def wrapped(text: str, width: int) -> list[str]:
    """Lines of at most `width` cells."""
    rows, used = [""], 0
    for word in _words(text, width):
        size = cells(word.rstrip())
        if used and used + size > width:
            rows.append("")
            used = 0
        rows[-1] += word
        used += cells(word)
    return [row.rstrip() for row in rows if row.strip()]


def _words(text: str, width: int) -> Iterator[str]:
    for phrase in re.findall(r"[^ ]+ *", text):
        yield from _fitting(phrase.replace(_SOFT_SPACE, " "), width, _FINER_CUTS)


def _fitting(text: str, width: int, cuts: tuple[str, ...]) -> Iterator[str]:
    if not cuts or cells(text.rstrip()) <= width:
        yield text
    else:
        for part in re.findall(cuts[0], text):
            yield from _fitting(part, width, cuts[1:])
