"""Turns a relation between sums into one between their terms, or between pairs of their terms.

This is how Gibbs' inequality, Cauchy-Schwarz and the sign of a variance are found.
"""

from collections.abc import Iterator
from itertools import product
from random import Random

from derive.errors import DeriveError
from derive.kernel import numeric, polynomial, ratio
from derive.kernel.numeric import NEGATIVE, POSITIVE
from derive.kernel.polynomial import Poly
from derive.kernel.ratio import Ratio
from derive.prover.branch import Branch, presentable
from derive.prover.elimination import gap_of
from derive.prover.models import Problem
from derive.prover.points import BITS
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import body_at, rebind

_MIRRORED = {"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_WEIGHTS, _TRIED, _POINTS = 4, 3, 4


def statements(branch: Branch) -> Iterator[Term]:
    """`∀` statements that add up to the goal, or to something with the same sign."""
    if branch.goal.name == "!=":
        return
    candidates = list(_as_written(branch))
    for poly, relation in _cores(branch):
        candidates += _spread(branch, poly, relation)
    yield from plausible(branch, list(dict.fromkeys(candidates)))[:_TRIED]


def plausible(branch: Branch, candidates: list[Term]) -> list[Term]:
    """The candidates that a few points do not already rule out."""
    if not candidates:
        return []
    random, alive = Random(0), dict(enumerate(candidates))
    known = [statement for statement in branch.context.stated if statement.op != "defined"]
    try:
        with numeric.precision(BITS):
            problem = Problem(branch.context, known, candidates)
            choices = problem.integer_choices()
            for world in filter(None, map(problem.world, choices[1:3] + choices[-1:])):
                for point in filter(None, (world.sample(random) for _ in range(_POINTS))):
                    alive = {
                        n: s for n, s in alive.items() if point.truth(world.others[n]) is not False
                    }
    except DeriveError:
        pass  # no points, so nothing more is ruled out
    return list(alive.values())


def _as_written(branch: Branch) -> Iterator[Term]:
    sums = [side for side in branch.goal.args if side.op == "sum" and len(side.args) == 4]
    if sums and all(
        side == b.ZERO or (side in sums and side.args[1:3] == sums[0].args[1:3])
        for side in branch.goal.args
    ):
        index = branch.new_index()
        sides = (body_at(side, index) if side in sums else side for side in branch.goal.args)
        yield b.throughout(rebind(sums[0], index), branch.goal.with_args(*sides))


def _cores(branch: Branch) -> Iterator[tuple[Poly, str]]:
    """The goal as `polynomial ~ 0`, without the factors whose sign is known."""
    context, relation = branch.context, branch.goal.name
    gap = gap_of(context, branch.goal)
    if gap and relation == "=":
        yield gap.num, relation
    elif gap:
        yield from _core(branch, gap, relation)
        if not gap.den and (other := context.signs.counterpart(gap.num)):
            yield from _core(branch, other, relation)


def _core(branch: Branch, value: Ratio, relation: str) -> Iterator[tuple[Poly, str]]:
    atoms, (number, factors) = branch.context.atoms, value.factors()
    core, is_turned = polynomial.ONE, number < 0
    for factor, exponent in factors:
        signs = branch.context.signs.of(Ratio(factor))
        if signs in (POSITIVE, NEGATIVE):
            is_turned ^= signs == NEGATIVE and exponent % 2 == 1
        elif exponent.denominator == 1:
            core *= factor ** int(exponent % 2)
    if any(atoms[number].kind == "sum" for number in core.atoms):
        yield core, _MIRRORED[relation] if is_turned else relation


def _spread(branch: Branch, poly: Poly, relation: str) -> Iterator[Term]:
    atoms = branch.context.atoms
    by_range: dict[tuple[Term, ...], set[int]] = {}
    for number in sorted(poly.atoms):
        if atoms[number].kind == "sum":
            by_range.setdefault(atoms[number].term.args[1:3], set()).add(number)
    has_logs = any(part.op == "fn" and part.name in ("log", "ln") for part in branch.goal.walk())
    for (lower, upper), sums in by_range.items():
        first = branch.new_index()
        second = branch.new_index(first)
        weights = _weights(branch, lower, upper)

        def for_each(index: Term, statement: Term) -> Term:
            return b.forall(index, lower, upper, statement)  # noqa: B023

        for weight in weights:
            terms = _summands(branch, poly, sums, (weight,), (first,))
            yield for_each(first, b.rel(b.add(*terms), relation, b.ZERO))
            # Two weights differ by 0 in total, which is the slack in log x <= x - 1.
            for more, less in product(weights if has_logs and relation != "=" else (), repeat=2):
                if more != less:
                    slack = body_at(more, first), b.neg(body_at(less, first))
                    yield for_each(first, b.rel(b.add(*terms, *slack), relation, b.ZERO))
        for pair in product(weights, repeat=2) if not has_logs else ():
            orders = (first, second), (second, first)
            terms = [
                term for order in orders for term in _summands(branch, poly, sums, pair, order)
            ]
            yield for_each(first, for_each(second, b.rel(b.add(*terms), relation, b.ZERO)))


def _weights(branch: Branch, lower: Term, upper: Term) -> list[Term]:
    """Sums over the range that equal 1, through which a lone term can be spread over it."""
    context, index = branch.context, branch.new_index()
    found = [Term("sum", (index, lower, upper, b.div(b.ONE, b.add(upper, b.neg(lower), b.ONE))))]
    equations = [s for s in context.stated if s.op == "rel" and s.name == "="]
    totals = [
        pair for s in equations for pair in (s.args, s.args[::-1]) if b.integer_value(pair[1])
    ]
    logs = (part for part in branch.goal.walk() if part.op == "fn" and part.name in ("log", "ln"))
    totals += ((part, part) for log in logs for part in log.walk() if part.free <= branch.goal.free)
    for series, total in totals:
        if series.op == "sum" and series.args[1:3] == (lower, upper) and len(series.args) == 4:
            found.append(Term("sum", (index, lower, upper, b.div(body_at(series, index), total))))
    return list(dict.fromkeys(found))[:_WEIGHTS]


def _summands(
    branch: Branch, poly: Poly, sums: set[int], weights: tuple[Term, ...], indices: tuple[Term, ...]
) -> list[Term]:
    """Terms that give `poly` when they are summed over all of `indices`.

    A term with no sum in it is spread by the first weight, and one with too few by the last.
    """
    atoms, terms = branch.context.atoms, []
    for monomial, coefficient in poly.terms.items():
        factors, rest = [], monomial
        for index in indices:
            # The newest sum is the outermost: an older one may be a constant inside it.
            chosen = max((a for a, e in rest if a in sums and e >= 1), default=None)
            if chosen is None:
                factors.append(body_at(weights[0 if rest == monomial else -1], index))
            else:
                factors.append(body_at(atoms[chosen].term, index))
                rest = polynomial.times(rest, ((chosen, -1),))
        terms.append(presentable(b.mul(atoms.term(ratio.single(rest, coefficient)), *factors)))
    return terms
