"""Pages as Markdown with `$` and `$$`, in the part of it that GitHub, Jupyter and Quarto share."""

import re
from collections.abc import Iterator, Sequence

from derive.render import latex
from derive.render.layout import Node
from derive.render.page import Item, Page, Reference, Remark, Sentence, running_text
from derive.render.widths import typeset_lines

_WIDTH = 38
# GitHub applies Markdown's own escapes and emphasis inside formulas, so these are spelt otherwise.
_SAFE = {
    r"\{": r"\lbrace ", r"\}": r"\rbrace ", r"\,": r"\thinspace ", r"\;": r"\enspace ",
    r"\!": r"\negthinspace ", "*": r"\ast ", "}_": "} _ ", ")_": ") _ ", "](": "] (",
    r"\operatorname": r"\mathrm",
}  # fmt: skip
_UNSAFE = re.compile("|".join(map(re.escape, _SAFE)))
_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "\\`*_[]{}#|~^$@"} | {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
)


def document(pages: Sequence[Page], *, highlight: bool = False) -> str:
    return "\n\n".join(block for page in pages for block in _blocks(page, highlight)) + "\n"


def _blocks(page: Page, highlight: bool) -> Iterator[str]:
    yield f"## {_text(page.title, page)}"
    for section in page.sections:
        yield f"### {_text(page.heading(section), page)}"
        for item in section.items:
            yield from _item(item, page, highlight)


def _item(item: Item, page: Page, highlight: bool) -> Iterator[str]:
    if item.caption:
        yield f"**({item.label})** {_text(running_text(item, page.lang), page)}"
    if item.formula is not None:
        node = page.set(item.formula, item.changed if highlight else frozenset())
        first, *rest = map(_math, typeset_lines(node, _WIDTH))
        formula = first
        if rest:
            rows = "".join(rf" \\ & \quad {{}} {line}" for line in rest)
            formula = rf"\begin{{aligned}} & {first}{rows} \end{{aligned}}"
        label = rf" \qquad \text{{({item.label})}}" if item.label and not item.caption else ""
        # A line that starts with a minus would open a list.
        yield f"$$\n{'{}' * formula.startswith('- ')}{formula}{label}\n$$"
    if item.remarks:
        yield "\n".join(_remark(remark, page) for remark in item.remarks)


def _remark(remark: Remark, page: Page) -> str:
    tick = "✓ " * (remark.kind == "checked")
    return f"{'  ' * remark.depth}- {tick}{_text(remark.sentence, page)}"


def _math(node: Node) -> str:
    return " ".join(_UNSAFE.sub(lambda found: _SAFE[found[0]], latex.written(node)).split())


def _text(sentence: Sentence, page: Page) -> str:
    text, after_formula = "", False
    for piece in sentence:
        if isinstance(piece, Reference):
            text += f"({piece.label})"
        elif isinstance(piece, str):
            # GitHub sees a formula only if no letter touches its dollar signs.
            text += " " * (after_formula and piece[:1].isalnum()) + piece.translate(_ESCAPES)
        else:
            text += " " * (text[-1:] not in " (") + f"${_math(page.set(piece))}$"
        after_formula = not isinstance(piece, str | Reference)
    return text
