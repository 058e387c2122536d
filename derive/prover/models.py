"""Finds numbers that satisfy some assumptions and, if asked, make a claim fail.

The search is seeded, and only proposes. A point counts once `Point.truth` has certified every
assumption at it, equations included.
"""

from collections.abc import Iterator, Sequence, Set
from functools import lru_cache
from itertools import islice, pairwise
from random import Random

from flint import fmpq

from derive.kernel import numeric
from derive.kernel.context import Context
from derive.kernel.errors import Undefined
from derive.kernel.numeric import Inexact
from derive.prover.decision import Instance, Value
from derive.prover.grounding import Ground, Scene, TooLarge, Ungroundable, without_definitions
from derive.prover.points import Point
from derive.prover.solving import SIGN, Recipe, bare_context, leaves, recipe_for
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import replaced, substitute
from derive.terms.unrolling import whole_number

SIMPLEST = [fmpq(0), fmpq(1), fmpq(2), fmpq(-1), fmpq(1, 2)]
ORDINARY = [
    *map(fmpq, (1, 2, 3, 5, -1, -2, -3)),
    *(fmpq(*pair) for pair in ((1, 2), (1, 3), (2, 3), (1, 4), (3, 4), (1, 5), (1, 10), (-1, 2))),
]
EXTREME = [
    *map(fmpq, (0, 0, 1, -1, 10, -10, 50, -50, 100, -100, 1000, 10**20)),
    *(fmpq(*pair) for pair in ((1, 100), (-1, 100), (1, 1000), (99, 100))),
]
_WEIGHTS = [fmpq(n) for n in (1, 2, 3, 4, 5, 7)]
_ARITHMETIC = frozenset({"rel", "in", "var", "num", "add", "neg", "mul", "const"})
_REPAIRS = 25
_SIZES = 4
_LARGEST_SIZE = 40
_CHOICES = 400


class Problem:
    """Assumptions and other statements, ready to be grounded at any choice of integers."""

    def __init__(self, context: Context, assumptions: Sequence[Term], others: Sequence[Term]):
        parts = [part for statement in assumptions for part in b.conjuncts(statement)]
        parts = [part for part in parts if not context.definitions.is_of_a_function(part)]
        self.assumptions = [without_definitions(context, part) for part in parts]
        self.others = [without_definitions(context, statement) for statement in others]
        self.scene = Scene(context, self.assumptions, self.others)
        self.ranges = {
            p.args[0].name: p for p in reversed(parts) if p.op == "in" and p.args[0].op == "var"
        }
        self.assumptions = [
            s
            for s in self.assumptions
            if s not in self.ranges.values() or not _is_about(s, self.ranges.keys())
        ]
        self.is_too_large = False
        self._worlds: dict[object, World | None] = {}

    def integer_choices(self) -> list[dict[str, int]]:
        """Values for the sizes and indices that their own assumptions allow, smallest first."""
        if not self.ranges:
            return [{}]
        own = [
            s
            for s in self.assumptions
            if s.op in ("rel", "in") and _is_about(s, self.ranges.keys())
        ]
        written = (b.integer_value(part) or 0 for s in (*own, *self.others) for part in s.walk())
        large = sorted({n + k for n in written if _SIZES <= n <= _LARGEST_SIZE for k in (0, 1)})[:4]
        return _choices(tuple(self.ranges.values()), tuple(own), tuple(large))

    def world(self, integers: dict[str, int], *, classes: bool = True) -> "World | None":
        key = tuple(integers.items()), classes
        if key not in self._worlds:
            try:
                self._worlds[key] = World(
                    self, Ground(integers, self.scene.partitions if classes else set())
                )
            except (TooLarge, Ungroundable) as error:
                self.is_too_large |= isinstance(error, TooLarge)
                self._worlds[key] = None
        return self._worlds[key]


@lru_cache(256)  # the steps of a document nearly all have the same sizes
def _choices(
    ranges: tuple[Term, ...], own: tuple[Term, ...], large: tuple[int, ...]
) -> list[dict[str, int]]:
    named = {statement.args[0].name: statement for statement in ranges}
    choices = islice(_extended(named, {}, list(own), large), _CHOICES)
    return sorted(choices, key=lambda choice: sum(abs(n) + 2 * (n < 1) for n in choice.values()))


def _extended(
    ranges: dict[str, Term], chosen: dict[str, int], own: list[Term], large: tuple[int, ...]
) -> Iterator[dict[str, int]]:
    numbers = {name: b.number(value) for name, value in chosen.items()}
    if not all(
        _holds(Point({}, []), substitute(s, numbers)) for s in own if s.free <= chosen.keys()
    ):
        return
    own = [statement for statement in own if not statement.free <= chosen.keys()]
    waiting = sorted(ranges.keys() - chosen.keys())
    if not waiting:
        yield chosen
        return
    name = min(waiting, key=lambda name: len(ranges[name].free - chosen.keys()))
    lower, upper = (whole_number(substitute(limit, numbers)) for limit in ranges[name].args[1:])
    if _is_about(ranges[name], ranges.keys()) and not all(
        b.is_infinite(limit) or value is not None
        for limit, value in zip(ranges[name].args[1:], (lower, upper), strict=True)
    ):
        return  # the range is circular, or its limits are not whole
    start = lower if lower is not None else 1 if upper is None else upper - _SIZES + 1
    values = [*range(start, start + _SIZES), *large, *([0, -1] if lower is None else [])]
    for value in dict.fromkeys(values if upper is None else [*values, upper]):
        if (upper is None or value <= upper) and (lower is None or value >= lower):
            yield from _extended(ranges, {**chosen, name: value}, own, large)


def _is_about(statement: Term, names: Set[str]) -> bool:
    return statement.free <= names and all(part.op in _ARITHMETIC for part in statement.walk())


class World:
    """A problem at one choice of integers."""

    def __init__(self, problem: Problem, ground: Ground) -> None:
        self.ground = ground
        assumptions = [ground.of(statement) for statement in problem.assumptions]
        self.as_written = [ground.of(statement) for statement in problem.others]
        self.shares = ground.distribution() if ground.probabilities else {}
        self.assumptions = [part for s in assumptions for part in b.conjuncts(self.real(s))]
        self.others = [self.real(statement) for statement in self.as_written]
        self.equations = [s for s in self.assumptions if s.op == "rel" and s.name == "="]
        self.constraints = [
            (s, set(leaves(s))) for s in self.assumptions if s.op != "rel" or s.name != "="
        ]
        self._own: dict[Term, list[Term]] = {}
        for statement, unknowns in self.constraints:
            if len(unknowns) == 1:
                self._own.setdefault(next(iter(unknowns)), []).append(statement)
        self.constraints += ((b.rel(w, ">", b.ZERO), {w}) for w in sorted(ground.weights, key=repr))
        self._recipes: dict[Term | None, Recipe] = {}
        self._pools: dict[tuple[Term, bool], list[fmpq]] = {}

    def real(self, term: Term) -> Term:
        return replaced(term, self.shares) if self.shares else term

    def recipe(self, zero: Term | None = None) -> Recipe:
        if zero not in self._recipes:
            awkward = {unknown for _, unknowns in self.constraints for unknown in unknowns}
            self._recipes[zero] = recipe_for(self.equations, awkward, zero)
        return self._recipes[zero]

    def pool(self, unknown: Term, extreme: bool = False) -> list[fmpq]:
        """Values to try for an unknown, which the constraints on it alone allow."""
        if (unknown, extreme) not in self._pools:
            self._pools[unknown, extreme] = self._pool(unknown, extreme)
        return self._pools[unknown, extreme]

    def _pool(self, unknown: Term, extreme: bool) -> list[fmpq]:
        if unknown.name == SIGN:
            return [fmpq(1), fmpq(-1)]
        if unknown in self.ground.weights:
            return _WEIGHTS + [fmpq(30), fmpq(100)] * extreme
        values = ORDINARY + (EXTREME + _landmarks(self.others) if extreme else [])
        own = self._own.get(unknown, [])
        for candidates in (values, _landmarks(own) + EXTREME) if own else ():
            if found := [value for value in candidates if self._allows(unknown, value)]:
                return found
        return values

    def _allows(self, unknown: Term, value: fmpq) -> bool:
        point = Point({unknown: value}, [])
        return all(_holds(point, statement) for statement in self._own[unknown])

    def _draw(self, random: Random, unknown: Term, extreme: bool) -> fmpq:
        if unknown in self._own and not extreme and (unknown, extreme) not in self._pools:
            for _ in range(4):  # cheaper than sifting the whole pool, and nearly always enough
                if self._allows(unknown, value := random.choice(ORDINARY)):
                    return value
        return random.choice(self.pool(unknown, extreme))

    def sample(
        self, random: Random, *, extreme: bool = False, zero: Term | None = None
    ) -> Point | None:
        """A point at which no assumption is seen to fail."""
        recipe = self.recipe(zero)
        formulas = dict(recipe)
        signs = [u for formula in formulas.values() for u in leaves(formula) if u.name == SIGN]
        unknowns = [u for u in (*self.ground.unknowns, *signs) if u not in formulas]
        free = {unknown: self._draw(random, unknown, extreme) for unknown in unknowns}
        if extreme and random.random() < 0.3:  # inequalities are often tight where entries agree
            first = {unknown.name: value for unknown, value in free.items()}
            free = {unknown: first[unknown.name] for unknown in free}
        for _ in range(_REPAIRS):
            point = Point(free, recipe)
            if (culprits := self.culprits(point)) is None:
                return point
            if not (movable := _free_behind(culprits, formulas)):
                return None
            unknown = random.choice(movable)
            free = {**free, unknown: self._draw(random, unknown, extreme or random.random() < 0.2)}
        return None

    def culprits(self, point: Point) -> list[Term] | None:
        """The unknowns of the first assumption that fails, if one does."""
        if (unknown := point.work_out()) is not None:
            return [unknown]
        for statement in (*(statement for statement, _ in self.constraints), *self.equations):
            if not _holds(point, statement):
                return leaves(statement)
        return None

    def is_certain_at(self, point: Point) -> bool:
        return all(point.truth(statement, exactly=True) for statement in self.assumptions)

    def instance(self, point: Point) -> Instance:
        integers = [
            (b.var(name), Value(b.number(n), str(n))) for name, n in self.ground.integers.items()
        ]
        names = sorted(
            (u for u in self.ground.unknowns if u.name[0] != "%"),
            key=lambda unknown: (unknown.name, [b.integer_value(arg) for arg in unknown.args]),
        )
        values = [(name, point.shown(self.real(name))) for name in (*names, *self.shares)]
        functions = tuple(self._function(point, f) for f in self.ground.functions.values())
        return Instance((*integers, *values), functions)

    def _function(self, point: Point, definition: Term) -> Term:
        head, body = definition.args
        coefficients = {u: point.closed(u) for u in leaves(body) if u.name[0] == "%"}
        return b.rel(head, "=", bare_context().simplified(replaced(body, coefficients)))


def _holds(point: Point, statement: Term) -> bool:
    try:
        return point.truth(statement) is not False
    except (Undefined, Inexact):
        return False


def _free_behind(unknowns: list[Term], formulas: dict[Term, Term]) -> list[Term]:
    found = dict.fromkeys(unknowns)
    for solved in reversed(formulas):
        if solved in found:
            found.update(dict.fromkeys(leaves(formulas[solved])))
    return [unknown for unknown in found if unknown not in formulas]


def _landmarks(statements: Sequence[Term]) -> list[fmpq]:
    """Values at, near and between the numbers that the statements mention."""
    written: dict[fmpq, None] = {}
    for part in (part for statement in statements for part in statement.walk()):
        if part.op in ("num", "div", "pow") and len(written) < 6 and not leaves(part):
            try:
                if (
                    isinstance(value := numeric.evaluate(part, {}), fmpq)
                    and value.height_bits() < 200
                ):
                    written[value] = None
            except (Undefined, Inexact):
                continue
    marks = list(written)
    near = [value for mark in marks for value in (mark, mark + 1, mark - 1, 2 * mark, mark / 2)]
    near += ((first + second) / 2 for first, second in pairwise(marks))
    return [sign * value for value in near for sign in (1, -1)]
