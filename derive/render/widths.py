"""About how wide a typeset formula is, in ems. It errs on the wide side."""

from derive.render.breaking import broken
from derive.render.layout import (
    Accent,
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
    is_tall,
)

_SPACES = {"beside": 0.08, "thin": 0.17, "wide": 2.0}
_PADDING = {"operator": 0.45, "relation": 0.56, "connective": 2.2, "comma": 0.3, "function": 0.2}
_SCRIPT = 0.8


_Known = dict[tuple[int, bool], tuple[Node | None, float]]


def typeset_lines(node: Node, width: float) -> list[Node]:
    """The formula in lines of at most `width` ems."""
    known: _Known = {}
    return broken(node, width, lambda part: _remembered(part, False, known))


def ems(node: Node) -> float:
    return _remembered(node, False, {})


def _remembered(node: Node | None, in_script: bool, known: _Known) -> float:
    if (key := (id(node), in_script)) not in known:
        known[key] = node, _width(node, in_script, known)
    return known[key][1]


def _width(node: Node | None, in_script: bool, known: _Known) -> float:
    def of(part: Node | None) -> float:
        return _remembered(part, in_script, known)

    def small(*parts: Node | None) -> float:
        return _SCRIPT * max([_remembered(part, True, known) for part in parts])

    match node:
        case None:
            return 0.0
        case Sign("space", size):
            return _SPACES[size]
        case Sign(kind, text):
            return sum(map(_letter, text)) + (0 if in_script else _PADDING.get(kind, 0))
        case Row(parts):
            return sum(map(of, parts))
        case Stack(lines):
            return max(map(of, lines)) + 0.5
        case Fraction(above, below):
            # Within a fraction, the limits of a sum stand beside it.
            return max(of(above) + _beside(above), of(below) + _beside(below)) + 0.25
        case Binomial(above, below):
            return max(of(above), of(below)) + 1.8
        case Scripts(base, below, above):
            return of(base) + small(below, above) + 0.05
        case Limits(_, below, above):
            return (1.5 + small(below, above)) if in_script else max(1.5, small(below, above)) + 0.3
        case Fence(_, body, _):
            return of(body) + (1.9 if is_tall(body) else 0.8)
        case Root(body, degree):
            return of(body) + small(degree) + 1.1
        case Accent(_, body) | Changed(body):
            return of(body) + 0.1


def _beside(node: Node) -> float:
    if isinstance(node, Row):
        return sum(map(_beside, node.parts))
    if isinstance(node, Fence | Root | Changed):
        return _beside(node.body)
    if isinstance(node, Scripts):
        return _beside(node.base)
    return 1.1 if isinstance(node, Limits) else 0.0


def _letter(letter: str) -> float:
    if letter in "ijl,:|'! ":
        return 0.42
    if letter.isdigit():
        return 0.5
    if letter in "mwMW…∞→" or letter > "\u2e7f":
        return 1.15
    return 0.62 if letter.islower() else 0.9 if letter.isupper() else 0.78
