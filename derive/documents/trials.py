"""Try a step with numbers first. That is cheap, and says whether a proof is worth looking for."""

from random import Random

from flint import fmpq

from derive.documents.posing import Posed
from derive.documents.unknowns import Unknowns
from derive.errors import DeriveError
from derive.kernel import numeric
from derive.kernel.replay import Ledger
from derive.prover.conventions import Conventions
from derive.prover.decide import decide
from derive.prover.decision import Decision, Instance, Status
from derive.prover.grounding import Ground, without_definitions
from derive.prover.models import Problem, World
from derive.prover.points import Point
from derive.prover.solving import SIGN, leaves
from derive.terms import Term
from derive.terms import build as b

_BITS = 128
_EFFORT = 0.1
_FEW_FACTS = 3
"""So many are worth a short search even when numbers do not say that there is a proof."""
_MANY_EQUATIONS = 4
_PLAIN = [fmpq(top, bottom) for bottom in (7, 11, 13, 17) for top in range(1, bottom)]
_FRACTIONS = (fmpq(1, 10), fmpq(1, 2), fmpq(3, 4))
_PROVED = (Status.PROVED, Status.CONDITIONAL)


def _decided(claim: Term, givens: list[Term], effort: float, *, refute: bool) -> Decision | None:
    try:
        return decide(claim, givens, prefer_conditions=True, effort=effort, refute=refute)
    except DeriveError:
        return None


class _PlainWorld(World):
    """Prefers numbers between 0 and 1 with nothing special about them."""

    def pool(self, unknown: Term, extreme: bool = False) -> list[fmpq]:
        if extreme or unknown.name == SIGN:
            return super().pool(unknown, extreme)
        if all(unknowns != {unknown} for _, unknowns in self.constraints):
            return _PLAIN
        allowed = super().pool(unknown)
        positive = [value for value in allowed if value > 0]
        return _PLAIN if all(value in positive for value in _FRACTIONS) else positive or allowed


class Trial:
    """A point or two at which the givens hold and the claim has a value."""

    def __init__(self, posed: Posed) -> None:
        self.posed, self.unknowns = posed, Unknowns(posed)
        self.claim, self.random = self.unknowns.claim, Random(0)
        self.points: list[tuple[World, Point]] = []
        self.fails = False
        givens = [*self.unknowns.givens, *map(b.defined, self.claim.args)]
        try:
            assumptions = [*Conventions().needed_by(givens, [self.claim]), *givens]
            ledger = Ledger(assumptions)
            self.context = ledger.context(tuple(ledger.lines))
            with numeric.precision(_BITS):
                self._sample(Problem(self.context, assumptions, [self.claim]))
        except (DeriveError, RecursionError):
            self.points, self.fails = [], False

    def _sample(self, problem: Problem) -> None:
        notation = self.posed.lowering.notation
        # At the first point every index is the last one, which hides a wrong index.
        has_index = not self.claim.free.isdisjoint(notation.indices - notation.sizes)
        for choice in _roomy(problem.integer_choices()):
            world = _PlainWorld(problem, Ground(choice, set()))
            if (point := world.sample(self.random)) is None:
                break
            self.points.append((world, point))
            self.fails = point.truth(world.others[0]) is False
            if self.fails or (len(world.equations) > _MANY_EQUATIONS and not has_index):
                break

    @property
    def is_promising(self) -> bool:
        return bool(self.points) and not self.fails

    def fails_with(self, more: list[Term]) -> bool:
        return Trial(self.posed._replace(givens=[*self.posed.givens, *more])).fails

    def allows(self, statement: Term) -> bool:
        """`holds`, for a statement in the document's own terms."""
        return self.holds(self.unknowns.replace(self.posed.lowering.statement(statement)))

    def holds(self, statement: Term) -> bool:
        """Whether `statement` has a value at the last point, and is not seen to fail there."""
        world, point = self.points[-1]
        try:
            with numeric.precision(_BITS):
                ground = world.real(world.ground.of(without_definitions(self.context, statement)))
                for unknown in leaves(ground):
                    if unknown not in point.known:
                        point.known[unknown] = self.random.choice(_PLAIN)
                return point.truth(ground) is not False
        except DeriveError:
            return False

    def counterexample(self) -> Instance | None:
        """A certified one, with real instances of the opaque terms wherever they can be had."""
        problems = [(self.posed.claim, self.posed.givens), (self.claim, self.unknowns.givens)]
        for claim, givens in problems[: 1 + bool(self.unknowns.meanings)]:
            decision = _decided(claim, givens, _EFFORT, refute=True)
            if decision and decision.status in _PROVED:
                return None
            if decision and decision.counterexample:
                return self.unknowns.restored(decision.counterexample)
        return None


class Trials:
    """The trials and the searches made for one step, so that none is made twice."""

    def __init__(self) -> None:
        self._trials: dict[tuple[Term, ...], Trial] = {}
        self._proofs: dict[Trial, Decision | None] = {}

    def of(self, posed: Posed) -> Trial:
        if (key := (posed.claim, *posed.givens)) not in self._trials:
            self._trials[key] = Trial(posed)
        self._trials[key].posed = posed  # the same terms, but edits are lowered as this one was
        return self._trials[key]

    def rule_out(self, posed: Posed) -> bool:
        trial = self.of(posed)
        return trial.fails and not trial.unknowns.may_coincide()

    def proof(self, posed: Posed, facts: int) -> Decision | None:
        trial = self.of(posed)
        if self.rule_out(posed) or (facts > _FEW_FACTS and not trial.is_promising):
            return None
        if trial not in self._proofs:
            effort = _EFFORT if trial.is_promising else _EFFORT / 10
            decision = _decided(posed.claim, posed.givens, effort, refute=False)
            self._proofs[trial] = decision if decision and decision.status in _PROVED else None
        return self._proofs[trial]


def _roomy(choices: list[dict[str, int]]) -> list[dict[str, int]]:
    """Small sizes and indices, but not so small that sums have one term or all indices agree."""
    small = [choice for choice in choices if max(choice.values(), default=0) <= 3] or choices[:1]
    pairs = min(small, key=lambda c: sum(abs(n - 2) for n in c.values()), default=None)
    varied = max(small, key=lambda c: (len({*c.values()}), sum(c.values())), default=None)
    return [choice for choice in (pairs, varied) if choice is not None]
