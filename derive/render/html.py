"""Pages as one HTML file that needs no script, no other file and no network."""

from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from derive.render import mathml, text
from derive.render.breaking import groups
from derive.render.language import word
from derive.render.layout import Node, Row
from derive.render.page import Item, Page, Reference, Sentence
from derive.render.widths import ems, typeset_lines

# In ems: the widest that a fraction may be, and the longest run that a phone cannot wrap.
_WIDTH, _PHONE_WIDTH = 36, 15
_HEAD = """<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
"""


def document(pages: Sequence[Page]) -> str:
    style = Path(__file__).with_name("page.css").read_text("utf-8")
    words = (piece for piece in pages[0].title if not isinstance(piece, Reference))
    title = "".join(piece if isinstance(piece, str) else text.formula(piece) for piece in words)
    body = "\n".join(
        line for n, page in enumerate(pages, 1) for line in _Writer(page, f"p{n}").lines()
    )
    return (
        f'<!DOCTYPE html>\n<html lang="{pages[0].lang}">\n<head>\n{_HEAD}'
        f"<title>{escape(title)}</title>\n<style>\n{style}</style>\n</head>\n"
        f"<body>\n<main>\n{body}\n</main>\n</body>\n</html>\n"
    )


class _Writer:
    def __init__(self, page: Page, key: str) -> None:
        self.page, self.key = page, key

    def lines(self) -> Iterator[str]:
        yield f'<article lang="{self.page.lang}">\n<h1>{self._text(self.page.title)}</h1>'
        for section in self.page.sections:
            yield f'<section class="{section.role}">'
            yield f"<h2>{self._text(self.page.heading(section))}</h2>"
            for item in section.items:
                yield from self._item(item, folded=section.role == "steps")
            yield "</section>"
        yield "</article>"

    def _item(self, item: Item, *, folded: bool) -> Iterator[str]:
        if item.label:
            yield f'<div class="line" id="{self.key}-{item.label}">'
            yield f'<span class="label">({item.label})</span>'
        else:
            yield '<div class="line">'
        if item.caption:
            source = f' <span class="source">{self._text(item.source)}</span>' * bool(item.source)
            yield f'<p class="caption"><span>{self._text(item.caption)}</span>{source}</p>'
        if item.formula is not None:
            runs = _runs(self.page.set(item.formula, item.changed))
            maths = "".join(f'<math displaystyle="true">{run}</math>' for run in runs)
            yield f'<div class="formula">{maths}</div>'
        hidden = [r for r in item.remarks if folded and r.kind in ("checked", "rule")]
        if hidden:
            kinds = dict.fromkeys(word(f"page.{remark.kind}", self.page.lang) for remark in hidden)
            yield f"<details>\n<summary>{escape(', '.join(kinds))}</summary>"
        for n, remark in enumerate(item.remarks, 1):
            indent = f' style="margin-left:{remark.depth}em"' * bool(remark.depth)
            yield f'<p class="{remark.kind}"{indent}>{self._text(remark.sentence)}</p>'
            yield from ["</details>"] * (n == len(hidden))
        yield "</div>"

    def _text(self, sentence: Sentence) -> str:
        html = ""
        for piece in sentence:
            if isinstance(piece, str):
                html += escape(piece)
            elif isinstance(piece, Reference):
                html += f'<a href="#{self.key}-{escape(piece.label)}">({escape(piece.label)})</a>'
            else:
                html += "<wbr>".join(f"<math>{run}</math>" for run in _runs(self.page.set(piece)))
        return html


def _runs(node: Node) -> Iterator[str]:
    """MathML does not wrap, so a formula is given in runs that the browser can."""
    for line in typeset_lines(node, _WIDTH):
        yield from (mathml.written(Row(tuple(run))) for run in groups(_parts(line)))


def _parts(node: Node) -> list[Node]:
    if isinstance(node, Row) and ems(node) > _PHONE_WIDTH:
        return [piece for part in node.parts for piece in _parts(part)]
    return [node]
