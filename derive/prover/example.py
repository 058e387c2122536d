"""Numbers that satisfy a proof's assumptions, and the value of each line at them."""

from random import Random

from derive.errors import DeriveError
from derive.kernel import numeric
from derive.kernel.record import DEFINITION, Record
from derive.kernel.replay import Ledger
from derive.prover.decision import Instance, Value
from derive.prover.models import Problem, World
from derive.prover.points import BITS, Point
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import body_at

_TYPICAL_SIZE = 3
_CHOICES, _TRIES = 20, 12


def example(record: Record) -> tuple[Instance, list[list[Value]]] | None:
    """A `∀` line is shown at its first index, and an implication by its conclusion."""
    general, sizes = record.general or record, dict(record.sizes)
    ledger = Ledger(general.assumptions, general.lemmas)
    for step in general.steps:
        ledger.take_on_trust(step)
    definitions = [step.statement for step in general.steps if step.certificate[:1] == DEFINITION]
    fixed = [b.within(b.var(name), b.number(n), b.number(n)) for name, n in sizes.items()]
    given = [*fixed, *general.assumptions, *definitions]
    lines = [_first_case(step.statement) for step in general.steps]
    hypotheses = [line.args[0] for line in lines if line.op == "implies"]
    shown = [line.args[1] if line.op == "implies" else line for line in lines]
    with numeric.precision(BITS):
        for extra in ([hypotheses, hypotheses[-1:]] if hypotheses else []) + [[]]:
            try:
                problem = Problem(ledger.context(()), [*given, *extra], shown)
            except DeriveError:
                return None
            choices = sorted(problem.integer_choices(), key=lambda c: _oddness(problem, c))
            for world in filter(None, map(problem.world, choices[:_CHOICES])):
                if found := _example_in(world):
                    return found
    return None


def _first_case(statement: Term) -> Term:
    while statement.op == "forall" and not b.is_infinite(statement.args[1]):
        statement = body_at(statement, statement.args[1])
    return statement


def _oddness(problem: Problem, integers: dict[str, int]) -> tuple[int, int]:
    """Three classes show more than one or two do, and different indices more than equal ones."""
    sizes = [n for name, n in integers.items() if problem.ranges[name].args[2] == b.INFINITY]
    return sum(abs(n - _TYPICAL_SIZE) for n in sizes), -len(set(integers.values()))


def _example_in(world: World) -> tuple[Instance, list[list[Value]]] | None:
    random = Random(0)
    for _ in range(_TRIES):
        try:
            if (point := world.sample(random)) and world.is_certain_at(point):
                return world.instance(point), [_sides(point, line) for line in world.others]
        except DeriveError:
            continue
    return None


def _sides(point: Point, statement: Term) -> list[Value]:
    sides: list[Term] = []
    for part in b.conjuncts(statement):
        if part.op == "rel":
            sides += part.args[sides[-1:] == [part.args[0]] :]
    return [point.shown(side) for side in sides if not b.is_infinite(side)]
