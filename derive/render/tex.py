"""Pages as LaTeX: a fragment to paste, or a whole document."""

import re
from collections.abc import Iterator, Sequence

from derive.render import latex
from derive.render.language import word
from derive.render.page import Item, Page, Reference, Remark, Sentence, running_text
from derive.render.widths import typeset_lines
from derive.terms import Term

# In ems: what is left beside a tag on a page of the standard classes, and on ours.
_FRAGMENT_WIDTH, _DOCUMENT_WIDTH = 30, 37
_INLINE_WIDTH = 22
_HANGUL = re.compile("[\u1100-\u11ff\u3130-\u318f\uac00-\ud7af]")
_BEYOND_PDFLATEX = re.compile("[^\0-\x7fÀ-ÏÑ-Ýß-ïñ-ýÿ‘’“”–—…]")
_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[margin=25mm]{geometry}
\usepackage{amsmath,amssymb,xcolor}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.4em}
"""


def fragment(pages: Sequence[Page]) -> str:
    body = _body(pages, _FRAGMENT_WIDTH, highlight=False)
    engine, packages = _needs(body)
    return f"% Needs {', '.join(['amsmath', 'amssymb', *packages])}; compile with {engine}.\n{body}"


def document(pages: Sequence[Page]) -> str:
    body = _body(pages, _DOCUMENT_WIDTH, highlight=True)
    engine, packages = _needs(body)
    header = f"% !TeX program = {engine}\n% {word('page.compile', pages[0].lang)} {engine}\n"
    extra = "".join(f"\\usepackage{{{package}}}\n" for package in packages)
    return f"{header}{_PREAMBLE}{extra}\n\\begin{{document}}\n\n{body}\n\\end{{document}}\n"


def _needs(body: str) -> tuple[str, list[str]]:
    """The engine and the packages for the scripts that `body` is written in."""
    if _HANGUL.search(body):
        return "xelatex", ["kotex"]
    return ("xelatex", ["fontspec"]) if _BEYOND_PDFLATEX.search(body) else ("pdflatex", [])


def _body(pages: Sequence[Page], width: float, *, highlight: bool) -> str:
    keys: list[str] = []
    blocks: list[str] = []
    for page in pages:
        key = page.key + f"-{keys.count(page.key)}" * (page.key in keys)
        keys.append(page.key)
        blocks += _Writer(page._replace(key=key), width, highlight).blocks()
    return "\n\n".join([r"\begingroup\allowdisplaybreaks", *blocks, "\\endgroup\n"])


class _Writer:
    def __init__(self, page: Page, width: float, highlight: bool) -> None:
        self.page, self.width, self.highlight = page, width, highlight

    def blocks(self) -> Iterator[str]:
        yield rf"\section*{{\raggedright {self._text(self.page.title)}}}"
        for section in self.page.sections:
            yield rf"\subsection*{{{self._text(self.page.heading(section))}}}"
            if all(item.label and not item.caption for item in section.items):
                # Displays in a row, with no words between them, would each leave an empty line.
                yield _environment("gather*", [r for i in section.items for r in self._rows(i)])
            else:
                yield from map(self._item, section.items)

    def _item(self, item: Item) -> str:
        parts = []
        if item.caption:
            caption = self._text(running_text(item, self.page.lang))
            parts.append(rf"{{\raggedright\noindent {caption}")
        if item.formula is not None:
            rows = self._rows(item)
            if rows[1:]:
                rows = [f"& {rows[0]}", *(rf"& \quad {row}" for row in rows[1:])]
            parts.append(_environment("align*" if rows[1:] else "equation*", rows))
        parts += [r"\par}"] if item.caption else []
        parts += map(self._remark, item.remarks)
        parts += [r"\medskip"] if item.remarks else []
        return "\n".join(parts)

    def _rows(self, item: Item) -> list[str]:
        if item.formula is None:
            return []
        node = self.page.set(item.formula, item.changed if self.highlight else frozenset())
        first, *rest = map(latex.written, typeset_lines(node, self.width))
        rows = [first, *("{} " + line for line in rest)]
        if item.label:
            rows[-1] += rf" \tag{{{item.label}}}\label{{derive:{self.page.key}:{item.label}}}"
        return rows

    def _remark(self, remark: Remark) -> str:
        bullet = {"checked": r"$\checkmark$~", "rule": r"$\cdot$~"}.get(remark.kind, "")
        indent = rf"\leftskip={2 + min(remark.depth, 6)}em"
        text = bullet + self._text(remark.sentence)
        return rf"{{\small\raggedright{indent}\noindent {text}\par}}"

    def _text(self, sentence: Sentence) -> str:
        return "".join(map(self._piece, sentence))

    def _piece(self, piece: str | Term | Reference) -> str:
        if isinstance(piece, Reference):
            return f"({piece.label})"
        if isinstance(piece, Term):
            runs = typeset_lines(self.page.set(piece), _INLINE_WIDTH)
            return " ".join(f"${latex.written(run)}$" for run in runs)
        words = re.sub(r"\S{20}(?=\S)", "\\g<0>\0", piece).split("\0")
        return r"\allowbreak{}".join(map(_prose, words))


def _prose(text: str) -> str:
    return "".join(
        f"${command}$" if (command := latex.spelling(letter)) else latex.escaped(letter)
        for letter in text
    )


def _environment(name: str, rows: list[str]) -> str:
    lines = " \\\\\n  ".join(rows)
    return f"\\begin{{{name}}}\n  {lines}\n\\end{{{name}}}"
