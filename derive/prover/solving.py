"""Turns ground equations into a recipe: pick some unknowns freely, and work out the others."""

from collections import Counter
from collections.abc import Iterator

from flint import fmpq

from derive import limits
from derive.errors import LimitExceeded
from derive.kernel import numeric
from derive.kernel.context import Context
from derive.kernel.errors import Undefined
from derive.kernel.numeric import Inexact, Number
from derive.kernel.ratio import ZERO, Ratio
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import replaced

SIGN = "%sign"
"""The family of unknowns that choose between the two roots of an equation."""

_LARGEST_EQUATION = 3_000


Recipe = list[tuple[Term, Term]]
"""Unknowns with their values, each in terms of free unknowns and earlier solved ones.

An equation that it leaves out either holds anyway or has to hold by luck.
"""


def leaves(term: Term) -> list[Term]:
    """The unknowns of a ground term, once for each time that they occur."""
    return [part for part in term.walk() if part.op in ("var", "entry")]


def bare_context() -> Context:
    return Context.empty(limits.ALGEBRA // 20)


def recipe_for(equations: list[Term], awkward: set[Term], zero: Term | None = None) -> Recipe:
    """Solve where possible for unknowns that are not `awkward`, with `zero` fixed at 0."""
    solved: Recipe = []
    pending = [replaced(equation, {zero: b.ZERO}) if zero else equation for equation in equations]
    counts = {equation: Counter(leaves(equation)) for equation in pending}
    spread = Counter(unknown for own in counts.values() for unknown in own)
    while counts:
        equation, ranked = _easiest(counts, spread, awkward)
        spread.subtract((own := counts.pop(equation)).keys())
        found = None
        if ranked and not ((own[ranked[0]] > 1 or zero) and _holds_anyway(equation)):
            sign = b.entry(SIGN, b.number(len(solved)))
            found = next(_solutions(equation, ranked, own, sign), None)
        if found is None:
            continue
        solved.append(found)
        for other in [other for other, own in counts.items() if found[0] in own]:
            spread.subtract(counts.pop(other).keys())
            changed = replaced(other, dict([found]))
            if changed not in counts and len(unknowns := leaves(changed)) <= _LARGEST_EQUATION:
                counts[changed] = Counter(unknowns)
                spread.update(counts[changed].keys())
    return ([(zero, b.ZERO)] if zero else []) + solved[::-1]


def _easiest(
    counts: dict[Term, Counter[Term]], spread: Counter[Term], awkward: set[Term]
) -> tuple[Term, list[Term]]:
    """The next equation to solve, and its unknowns. Best is one that occurs nowhere else."""
    options = []
    for equation, own in counts.items():
        costs = {
            unknown: (
                count > 1,
                spread[unknown] > 1,
                unknown in awkward,
                unknown not in equation.args,
            )
            for unknown, count in own.items()
            if unknown.name != SIGN
        }
        options.append((min(costs.values(), default=()), equation, costs))
        if not any(options[-1][0][:3]):
            break
    _, equation, costs = min(options, key=lambda option: option[0])
    return equation, sorted(costs, key=costs.__getitem__)


def _holds_anyway(equation: Term) -> bool:
    """A guess, from one point: the equation is checked again at each point that is used."""
    unknowns = dict.fromkeys(leaves(equation))
    point: dict[Term, Number] = {
        u: fmpq(n * n + 3, 7 * n * n + 11 * n + 17) for n, u in enumerate(unknowns)
    }
    try:
        return bool(numeric.signs_of(numeric.evaluate(b.sub(*equation.args), point)) & numeric.ZERO)
    except (Undefined, Inexact):
        return False


def _solutions(
    equation: Term, unknowns: list[Term], counts: Counter[Term], sign: Term
) -> Iterator[tuple[Term, Term]]:
    for unknown in unknowns:
        if counts[unknown] == 1:
            side, other = (
                equation.args if unknown in equation.args[0].walk() else equation.args[::-1]
            )
            if (value := _isolated(side, other, unknown, sign)) is not None:
                yield unknown, value
    try:
        context = bare_context()
        gap = context.gap(equation)
        for degree in (1, 2):
            for unknown in unknowns:
                if (value := _as_root(context, gap, unknown, degree, sign)) is not None:
                    yield unknown, value
    except (Undefined, LimitExceeded):
        return


def _isolated(side: Term, other: Term, unknown: Term, sign: Term) -> Term | None:
    """Undo the operations around the one occurrence of `unknown` in `side`."""
    while side != unknown:
        place = next(n for n, arg in enumerate(side.args) if unknown in arg.walk())
        rest = side.args[:place] + side.args[place + 1 :]
        match side.op, side.name, place:
            case "add", _, _:
                other = b.sub(other, b.add(*rest))
            case "neg", _, _:
                other = b.neg(other)
            case "mul", _, _:
                other = b.div(other, b.mul(*rest))
            case "div", _, _:
                other = b.div(rest[0], other) if place else b.mul(other, rest[0])
            case "pow", _, 1:
                other = b.fn("log", other) if rest[0] == b.E else b.fn("log", other, rest[0])
            case "pow", _, 0 if (whole := b.integer_value(rest[0])) and whole > 0:
                other = Term("root", (other, rest[0]))
                other = other if whole % 2 else b.mul(sign, other)
            case "pow", _, 0:
                other = b.power(other, b.div(b.ONE, rest[0]))
            case "root", _, 0:
                other = b.power(other, rest[0])
            case "fn", "exp", _:
                other = b.fn("log", other)
            case "fn", "log" | "ln", 0:
                other = b.power(rest[0] if rest else b.E, other)
            case "fn", "abs", _:
                other = b.mul(sign, other)
            case "fn", "tanh", _:
                other = b.div(b.fn("log", b.div(b.add(b.ONE, other), b.sub(b.ONE, other))), b.TWO)
            case _:
                return None
        side = side.args[place]
    return other


def _as_root(context: Context, gap: Ratio, unknown: Term, degree: int, sign: Term) -> Term | None:
    """Solve for the one atom that holds `unknown`, if the equation has this degree in it."""
    atoms = context.atoms
    holding = [number for number in gap.num.atoms if unknown in atoms[number].term.walk()]
    if len(holding) != 1 or leaves(atoms[holding[0]].term).count(unknown) != 1:
        return None
    parts = gap.num.by_power(holding[0])
    lowest = min(parts) if len(parts) > 1 else 0
    powers = {power - lowest: Ratio(part) for power, part in parts.items()}
    if max(powers) != degree or not powers.keys() <= {0, 1, 2}:
        return None
    c, linear, square = (atoms.term(powers.get(n, ZERO)) for n in range(3))
    if degree == 1:
        value = b.neg(b.div(c, linear))
    else:
        root = Term("root", (b.sub(b.mul(linear, linear), b.mul(b.number(4), square, c)), b.TWO))
        value = b.div(b.sub(b.mul(sign, root), linear), b.mul(b.TWO, square))
    return _isolated(atoms[holding[0]].term, value, unknown, sign)
