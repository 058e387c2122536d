"""Looks for a point at which the assumptions hold and the claim fails."""

from collections.abc import Iterator
from functools import partial
from random import Random

from flint import fmpq

from derive.errors import DeriveError
from derive.kernel import numeric
from derive.kernel.context import Context
from derive.kernel.errors import Undefined
from derive.kernel.numeric import Inexact
from derive.prover.decision import Instance, Later
from derive.prover.grounding import Ground, without_definitions
from derive.prover.models import SIMPLEST, Problem, World
from derive.prover.points import BITS, Point
from derive.prover.solving import SIGN, leaves
from derive.terms import Term
from derive.terms import build as b

_SIMPLIFIED_UNKNOWNS = 24


Witness = Later[Instance]
"""A certified counterexample, which is yet to be made small and readable."""


class Refuter:
    """Samples a problem whose one other statement is the claim."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.random = Random(0)
        self.held_at = 0
        self.found: tuple[World, Point] | None = None
        self._has_model = False
        self._unconfirmed: tuple[World, Point] | None = None
        with numeric.precision(BITS):
            self.choices = problem.integer_choices()

    def has_model(self) -> bool:
        """Whether the assumptions are certainly satisfiable."""
        with numeric.precision(BITS):
            if self._unconfirmed and not self._has_model:
                world, candidate = self._unconfirmed
                self._has_model = world.is_certain_at(candidate)
            for world in self._worlds(12) if not self._has_model else ():
                for extreme in (False, False, True):
                    point = world.sample(self.random, extreme=extreme)
                    if point is not None and world.is_certain_at(point):
                        self._has_model = True
                        return True
        return self._has_model

    def has_worlds(self) -> bool:
        """Whether the statements can be written out at some size."""
        return any(self._worlds(12))

    def glance(self, worlds: int = 6, points: int = 2) -> Witness | None:
        """A few ordinary points at the smallest sizes, which catch nearly every false equation."""
        with numeric.precision(BITS):
            for world in self._worlds(worlds):
                for _ in range(points if self.problem.ranges or points == 1 else 2 * points):
                    if found := self._try(world, world.sample(self.random)):
                        return found
        return None

    def look_hard(self, points: int) -> Witness | None:
        """Larger sizes, extreme and degenerate values, and a climb towards an inequality's edge."""
        with numeric.precision(BITS):
            worlds = list(self._worlds(max(points // 10, 1)))
            for world in worlds:
                share = max(points // len(worlds), 4)
                share = max(2, min(share, share * 40 // max(len(world.ground.unknowns), 1)))
                for point in self._unusual_points(world, share):
                    if found := self._try(world, point):
                        return found
        return None

    def counterexample_meets(self, context: Context, conditions: list[Term]) -> bool:
        """Whether the counterexample survives `conditions`, which then cannot mend the claim."""
        if self.found is None:
            return False
        world, point = self.found
        try:
            with numeric.precision(BITS):
                ground = Ground(world.ground.integers, set())
                statement = ground.of(without_definitions(context, b.all_of(*conditions)))
                return point.truth(world.real(statement)) is True
        except DeriveError:
            return False

    def _worlds(self, most: int) -> Iterator[World]:
        choices = self.choices[:most]
        if (
            len(self.choices) > most > 12
        ):  # a size that is written in the claim may be the first at which it fails
            choices = choices[:-2] + self.choices[most - 2 :][-2:]
        for classes in (True, False):
            # Events of one family overlap only if the assumptions leave no other way.
            if classes or (
                self.problem.scene.partitions and not self._has_model and not self.held_at
            ):
                worlds = (self.problem.world(choice, classes=classes) for choice in choices)
                yield from (world for world in worlds if world is not None)

    def _unusual_points(self, world: World, count: int) -> Iterator[Point | None]:
        best, least, failures = None, 0.0, 0
        for n in range(count):
            if best is None or n % 2 or not best.free:
                point = world.sample(self.random, extreme=n > 0)
                failures += point is None
            else:
                unknown = self.random.choice(list(best.free))
                value = self.random.choice(world.pool(unknown, extreme=True))
                if self.random.random() < 0.5 and unknown.name != SIGN:
                    value = best.free[unknown] + value / 10
                point = _moved(world, best, unknown, value)
            yield point
            if failures > 3 + n // 2:
                break
            margin = _margin(point, world.others[0]) if point else None
            if margin is not None and (best is None or margin < least):
                best, least = point, margin
        # ax = ay says nothing of x and y only where a is 0, which solving never meets.
        in_equations = dict.fromkeys(u for equation in world.equations for u in leaves(equation))
        for unknown in [u for u in in_equations if u not in world.ground.weights][: count // 2]:
            yield world.sample(self.random, zero=unknown)

    def _try(self, world: World, point: Point | None) -> Witness | None:
        if point is None:
            return None
        try:
            if not _fails(world, point):
                self.held_at += 1
                self._unconfirmed = self._unconfirmed or (world, point)
                return None
            if world.is_certain_at(point):
                self.found, self._has_model = (world, point), True
                return Later(partial(_readable, world, point))
        except (Undefined, Inexact):
            pass
        return None


def _fails(world: World, point: Point) -> bool:
    claim = world.others[0]
    needs_equality = claim.op != "rel" or claim.name in ("<", ">", "!=")
    if needs_equality and claim.op != "rel":
        needs_equality = any(p.op == "rel" and p.name in ("<", ">", "!=") for p in claim.walk())
    return point.truth(claim, exactly=needs_equality) is False


def _margin(point: Point, claim: Term) -> float | None:
    """How far the tightest inequality of the claim is from failing."""
    margins = []
    try:
        for part in b.conjuncts(claim):
            if part.op == "rel" and part.name[0] in "<>":
                left, right = map(point.value, part.args)
                size = numeric.magnitude(left) + numeric.magnitude(right) + 1
                margins.append(
                    float((left - right if part.name[0] == ">" else right - left) / size)
                )
    except (Undefined, Inexact, OverflowError):
        return None
    return min(margins, default=None)


def _moved(world: World, point: Point, unknown: Term, value: fmpq) -> Point | None:
    moved = Point({**point.free, unknown: value}, point.solved)
    return moved if world.culprits(moved) is None else None


def _readable(world: World, point: Point) -> Instance:
    with numeric.precision(BITS):
        simplest = _simplest(world, point)
        return _counterexample(world, simplest if world.is_certain_at(simplest) else point)


def _simplest(world: World, point: Point) -> Point:
    """Make each number as small as it can be while the claim still fails."""
    for unknown in list(point.free)[:_SIMPLIFIED_UNKNOWNS]:
        for value in SIMPLEST if unknown.name != SIGN else ():
            if value == point.free[unknown]:
                break
            try:
                if (moved := _moved(world, point, unknown, value)) and _fails(world, moved):
                    point = moved
                    break
            except (Undefined, Inexact):
                continue
    return point


def _counterexample(world: World, point: Point) -> Instance:
    failing = world.as_written[0]
    while failing.op in ("and", "implies"):
        parts = failing.args if failing.op == "and" else failing.args[1:]
        failing = next(p for p in parts if point.truth(world.real(p), exactly=True) is False)
    instance = world.instance(point)
    if failing.op != "rel" or any(map(b.is_infinite, failing.args)):
        return instance
    left, right = world.real(failing).args
    sides = point.shown(left, right), point.shown(right, left)
    return instance._replace(failing=failing, sides=sides)
