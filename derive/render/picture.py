"""A formula drawn in rows of characters, for a terminal."""

from collections.abc import Iterable
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple
from unicodedata import category, east_asian_width

from derive.render.layout import (
    Binomial,
    Changed,
    Fence,
    Fraction,
    Limits,
    Node,
    Root,
    Row,
    Scripts,
    Sign,
    Stack,
    first_of,
    is_tall,
)
from derive.render.text import Plain

Span = tuple[str, str]
"""Text, and the name of its style."""
Line = list[Span]

_TALL = {"(": "⎛⎜⎝", ")": "⎞⎟⎠", "[": "⎡⎢⎣", "]": "⎤⎥⎦", "{": "⎧⎪⎩", "}": "⎫⎪⎭", "|": "│││"}
_TALL_ASCII = {"(": "/|\\", ")": "\\|/"}


class Picture(NamedTuple):
    lines: list[Line]
    """Each is exactly `width` cells wide."""
    width: int
    baseline: int


def cells(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(map(_cells_of, text))


@cache
def _cells_of(letter: str) -> int:
    is_on_top = category(letter) in ("Mn", "Me") or "\u1160" <= letter <= "\u11ff"
    return 0 if is_on_top else 2 if east_asian_width(letter) in "WF" else 1


class Painter:
    def __init__(self, unicode: bool) -> None:
        self.plain = Plain(unicode)
        self._drawn: dict[int, tuple[Node, Picture]] = {}

    def width(self, node: Node) -> int:
        return self.draw(node).width

    def draw(self, node: Node) -> Picture:
        # Breaking a line measures each part again. The node is kept so that its id stays its own.
        if id(node) not in self._drawn:
            self._drawn[id(node)] = node, self._draw(node)
        return self._drawn[id(node)][1]

    def _draw(self, node: Node) -> Picture:
        match node:
            case Row(parts):
                return _beside(self._spaced(parts))
            case Stack(lines):
                return _above(list(map(self.draw, lines)), baseline_of=0)
            case Fraction(above, below):
                top, bottom = self.draw(above), self.draw(below)
                bar = self.plain.spelt("─") * (max(top.width, bottom.width) + 2)
                return _above([top, _text(bar), bottom], baseline_of=1)
            case Binomial(above, below):
                both = _above([self.draw(above), _text(" "), self.draw(below)], baseline_of=1)
                return self._fenced("(", both, ")")
            case Scripts(base, below, above):
                return self._scripted(self.draw(base), below, above)
            case Limits(sign, below, above):
                upper = [] if above is None else [self._script(above)]
                rows = [*upper, _text(self.plain.big_sign(sign)), self._script(below)]
                return _above(rows, baseline_of=len(upper))
            case Fence(left, body, right) if is_tall(body):
                return self._fenced(left, self.draw(body), right)
            case Fence(left, body, right):
                return _beside([_text(left), self.draw(body), _text(right)])
            case Root(body, degree):
                radical = _text(self.plain.root_sign(degree))
                return _beside([radical, self.draw(Fence("(", body, ")"))])
            case Changed(body):
                picture = self.draw(body)
                marked = [[(text, "changed") for text, _ in line] for line in picture.lines]
                return picture._replace(lines=marked)
        return _text(self.plain.line(node))

    def _spaced(self, parts: tuple[Node, ...]) -> Iterable[Picture]:
        for part, following in zip(parts, (*parts[1:], None), strict=False):
            yield self.draw(part)
            if (
                part == Sign("sign", "-")
                and following
                and isinstance(first_of(following), Fraction)
            ):
                yield _text(" ")  # or the sign would run into the bar

    def _script(self, node: Node) -> Picture:
        if isinstance(node, Row):
            return _beside(map(self._script, node.parts))
        style = "changed" if isinstance(node, Changed) or _holds_change(node) else ""
        return _text(self.plain.line(node, tight=True), style)

    def _scripted(self, base: Picture, below: Node | None, above: Node | None) -> Picture:
        if below is not None:
            base = _beside([base, _text(self.plain.lowered(below))])
        if above is None:
            return base
        if digits := self.plain.small_digits(above):
            height = base.baseline if base.baseline < len(base.lines) - 1 else 0
            script = _text(digits)
        else:
            height, script = max(base.baseline, 1), self._script(above)
        return _beside([base, script._replace(baseline=height)])

    def _fenced(self, left: str, body: Picture, right: str) -> Picture:
        def bracket(sign: str) -> Picture:
            shapes = _TALL if self.plain.unicode else _TALL_ASCII
            top, middle, bottom = list(shapes.get(sign, sign * 3))
            rows = [top, *middle * (len(body.lines) - 2), bottom] if body.lines[1:] else [sign]
            return Picture([[(text, "")] for text in rows], 1, body.baseline)

        return _beside([bracket(left), body, bracket(right)])


def _holds_change(node: object) -> bool:
    return isinstance(node, Changed) or (isinstance(node, tuple) and any(map(_holds_change, node)))


def _text(text: str, style: str = "") -> Picture:
    return Picture([[(text, style)]], cells(text), 0)


def _beside(pictures: Iterable[Picture]) -> Picture:
    parts = list(pictures) or [_text("")]
    over = max(part.baseline for part in parts)
    under = max(len(part.lines) - part.baseline for part in parts)
    lines: list[Line] = [[] for _ in range(over + under)]
    for part in parts:
        blank = [(" " * part.width, "")]
        for n, line in enumerate(lines, part.baseline - over):
            line += part.lines[n] if 0 <= n < len(part.lines) else blank
    return Picture(list(map(_merged, lines)), sum(part.width for part in parts), over)


def _merged(line: Line) -> Line:
    runs = groupby(line, key=itemgetter(1))
    return [("".join([text for text, _ in run]), style) for style, run in runs]


def _above(parts: list[Picture], baseline_of: int) -> Picture:
    width = max(part.width for part in parts)
    lines = [
        [(" " * (spare // 2), ""), *line, (" " * (spare - spare // 2), "")]
        for part in parts
        for spare in [width - part.width]
        for line in part.lines
    ]
    over = sum(len(part.lines) for part in parts[:baseline_of])
    return Picture(lines, width, over + parts[baseline_of].baseline)
