"""Breaks a formula that is too wide into lines, at its loosest signs first."""

from collections.abc import Callable, Iterator

from derive.render.layout import (
    THIN,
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
    bracketed,
    joined,
    row,
)

Measure = Callable[[Node], float]

_LOOSE = ("operator", "relation", "connective")
_TALLEST_STACK = 12
_INDENT = 0.04
_SLACK = 0.86
"""The share of a line that one piece may take: a sign and an indent go with it."""


def broken(node: Node, width: float, measure: Measure) -> list[Node]:
    """Lines of at most `width`. Those after the first leave room for an indent."""
    if measure(node) <= width:
        return [node]
    lines: list[list[Node]] = [[]]
    used, has_relation = 0.0, False
    for run in _runs(node, width, measure):
        size = sum(map(measure, run))
        # After a side that took several lines, the other side starts one of its own.
        is_other_side = len(lines) > 1 and not has_relation and _is(run[0], "relation")
        has_relation = has_relation or _is(run[0], "relation")
        if lines[-1] and (used + size > width or is_other_side):
            lines.append([])
            used = width * _INDENT
        lines[-1] += run
        used += size
    return [Row(tuple(line[_is(line[0], "space") :])) for line in lines]


def _runs(node: Node, width: float, measure: Measure) -> Iterator[list[Node]]:
    """Groups that each fit a line. One that does not is opened further, and at worst cut."""

    def fits(group: list[Node]) -> bool:
        return sum(map(measure, group)) <= width * (1 - _INDENT)

    for group in groups(_pieces(node, width * _SLACK, measure)):
        finer = [group] if fits(group) else groups(_pieces(row(*group), width * 0.6, measure))
        for run in finer:
            yield from [run] if fits(run) else ([piece] for piece in run)


def groups(pieces: list[Node] | tuple[Node, ...]) -> list[list[Node]]:
    """Runs of pieces between which a line may end: before a sign, or after a comma."""
    runs: list[list[Node]] = []
    previous: Node | None = None
    for piece in pieces:
        may_start = _is(piece, *_LOOSE, "space") and not _is(previous, *_LOOSE, "open")
        may_start = may_start and not isinstance(previous, Limits)
        if not runs or may_start or _is(previous, "comma") or piece == Sign("sign", "/"):
            runs.append([])
        runs[-1].append(piece)
        previous = piece
    return runs


def _is(node: Node | None, *kinds: str) -> bool:
    return isinstance(node, Sign) and node.kind in kinds


def _pieces(node: Node, width: float, measure: Measure) -> list[Node]:
    """`node` in parts that each fit, opened up no further than that needs."""
    if measure(node) <= width:
        return [node]
    match node:
        case Row(parts):
            return [piece for part in parts for piece in _pieces(part, width, measure)]
        case Changed(body):
            parts = tuple(_pieces(body, width, measure))
            return [p if isinstance(p, Sign) and _is_joint(p) else Changed(p) for p in parts]
        case Fence(left, body, right):
            return [Sign("open", left), *_pieces(body, width, measure), Sign("close", right)]
        case Fraction() if (stacked := _stacked(node, width, measure)) is not None:
            return [stacked]
    opened = _opened(node)
    return [node] if opened is None else _pieces(opened, width, measure)


def _is_joint(sign: Sign) -> bool:
    return _is(sign, *_LOOSE, "space", "comma", "open", "close")


def _stacked(fraction: Fraction, width: float, measure: Measure) -> Node | None:
    """The fraction with several lines above or below its bar, if a few are enough."""
    if max(map(measure, fraction)) > width * _TALLEST_STACK * _SLACK or width < 12:
        return None
    halves = [broken(half, width - 2, measure) for half in fraction]
    return Fraction(*(Stack(tuple(lines)) if len(lines) > 1 else lines[0] for lines in halves))


def _enclosed(node: Node) -> Node:
    inner = node.body if isinstance(node, Changed) else node
    parts = inner.parts if isinstance(inner, Row) else ()
    return bracketed(node) if any(_is(p, *_LOOSE, "space", "sign") for p in parts) else node


def _opened(node: Node) -> Node | None:
    """Another way to write `node`, in which its parts stand side by side."""
    match node:
        case Fraction(above, below):
            return Fence("[", row(_enclosed(above), Sign("sign", "/"), _enclosed(below)), "]")
        case Scripts(Sign("letter", "e"), None, above) if above is not None:
            return row(Sign("function", "exp"), bracketed(above))
        case Scripts(Fence(left, body, right), None, Sign() as above):
            return row(Sign("open", left), body, Scripts(Sign("close", right), None, above))
        case Scripts(base, below, above) if above is not None and base != Row(()):
            head = base if below is None else Scripts(base, below)
            return Fence("[", row(head, Sign("operator", "^"), bracketed(above)), "]")
        case Root(body, degree):
            index = [] if degree is None else [Scripts(Row(()), None, degree)]
            return row(*index, Sign("sign", "√"), bracketed(body))
        case Binomial(above, below):
            both = joined(Sign("comma", ","), [above, below])
            return row(Sign("function", "binom"), bracketed(both))
        case Sign("number", digits) if len(digits) > 10:
            runs: list[Node] = [
                Sign("number", digits[n : n + 10]) for n in range(0, len(digits), 10)
            ]
            return joined(THIN, runs)
    return None
