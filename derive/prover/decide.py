"""Decides one claim: a proof, a counterexample, a proof under conditions, or none of these."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from derive import limits
from derive.errors import LimitExceeded
from derive.kernel.context import Context
from derive.kernel.errors import NotEstablished, OutOfBudget, StepRejected, Undefined
from derive.kernel.record import Certificate, Phrase, Record, Step
from derive.kernel.replay import Ledger, is_equation
from derive.prover import mending, search
from derive.prover.branch import Branch
from derive.prover.conventions import Conventions
from derive.prover.decision import Decision, Later, Status
from derive.prover.grounding import Ungroundable, implicit_derivative
from derive.prover.models import Problem
from derive.prover.refutation import Refuter, Witness
from derive.terms import Term
from derive.terms import build as b

_POINTS = 160
_MENDINGS = 8
_SLIGHT = 0.02
"""An effort that no search by cases would finish within."""


def decide(
    claim: Term,
    givens: Sequence[Term] = (),
    *,
    prefer_conditions: bool = False,
    effort: float = 1.0,
    refute: bool = True,
) -> Decision:
    """`prefer_conditions` makes a claim that is both refuted and mendable conditional."""
    givens = list(givens)
    while claim.op == "implies":
        givens.append(claim.args[0])
        claim = claim.args[1]
    assumptions = (*Conventions().needed_by(givens, [claim]), *givens)
    try:
        return _Question(claim, assumptions, effort).answer(prefer_conditions, refute)
    except RecursionError:
        raise LimitExceeded("the formulas, with their definitions, nest too deeply") from None


def satisfiable(statements: Sequence[Term]) -> bool | None:
    """True if numbers satisfy the statements, False if they contradict, and None if unknown."""
    assumptions = (*Conventions().needed_by(statements), *statements)
    return _Question(b.rel(b.ZERO, "=", b.ZERO), assumptions, 1.0).is_satisfiable()


class _Question:
    def __init__(self, claim: Term, assumptions: tuple[Term, ...], effort: float) -> None:
        self.claim, self.assumptions, self.effort = claim, assumptions, effort
        self.posed = claim, assumptions
        self.ledger = Ledger(assumptions)
        self.labels = tuple(label for label, line in self.ledger.lines.items() if line.op != "in")
        self._scratch: Context | None = None
        self._is_too_hard = False
        """A search has run out of budget, as one with other conditions then would."""
        self.obstacle: Phrase | None = None
        self.past_limit: LimitExceeded | None = None

    def answer(self, prefer_conditions: bool, refute: bool) -> Decision:
        # A proof will need a point at which the givens hold, so that may as well come first.
        needs_point = refute and not all(map(self._is_harmless, self.assumptions))
        if needs_point and self.refuter and (found := self.refuter.glance(1, 1)):
            return self._refuted(found, prefer_conditions)
        if (record := self.proof(search.DIRECT)) is None:
            if refute and (found := self._glance()):
                return self._refuted(found, prefer_conditions)
            if self.past_limit:
                raise self.past_limit
            record = self.proof(search.DEEP) if self.effort > _SLIGHT else None
        if (refute or record) and self.is_satisfiable() is False:
            return Decision(
                Status.UNKNOWN,
                *self.posed,
                reason=Phrase("reason.contradictory"),
                contradictory=True,
            )
        if record is not None:
            return Decision(Status.PROVED, *self.posed, record=record)
        undefined = self._conditions_for_definedness()
        if undefined and (mended := self._under(undefined)):
            return mended
        if (
            refute
            and self.refuter
            and (found := self.refuter.look_hard(int(_POINTS * self.effort)))
        ):
            return self._refuted(found, prefer_conditions)
        if refute and (hopeless := self._never_met(undefined)):
            return Decision(
                Status.REFUTED, *self.posed, reason=Phrase("reason.nowhere_defined", (hopeless,))
            )
        if refute and self.refuter and not self.refuter.held_at and self._is_always_false():
            return Decision(Status.REFUTED, *self.posed, reason=Phrase("reason.always_false"))
        return self._mended(undefined) or self._unknown()

    def _is_always_false(self) -> bool:
        """For a claim that is too large to evaluate, a proof of its negation will do."""
        if self.claim.op != "rel" or not self.is_satisfiable():
            return False
        negation = _Question(b.negation(self.claim), self.assumptions, self.effort / 4)
        return negation.proof(search.DIRECT) is not None

    def _glance(self) -> Witness | None:
        if self.refuter is None:
            return None
        if found := self.refuter.glance():
            return found
        # A false inequality may hold at most points, and searching for its proof is dear.
        return None if is_equation(self.claim) else self.refuter.look_hard(_POINTS // 4)

    def context(self, share: float = 1.0) -> Context:
        """A context to search in. They all share the normal forms of the first attempt."""
        budget = int(limits.SEARCH * self.effort * share)
        self._scratch = self._scratch or self.ledger.context(self.labels)
        self._scratch.atoms.budget = budget
        return self._scratch.child()

    def _branch(self, goal: Term, share: float = 1.0) -> Branch:
        return Branch(self.context(share), goal, self.ledger.setting)

    def _certificate(self, goal: Term, depth: int) -> Certificate | None:
        try:
            if depth == search.DIRECT and goal.op == "rel":
                budget = int(limits.SEARCH * self.effort)
                self._scratch = self.ledger.check_plainly(goal, self.labels, budget)
                if self._scratch is None:
                    return ()
                if not any(map(is_equation, self._scratch.stated)):
                    return None
            return search.solve(self._branch(goal), depth)
        except LimitExceeded as error:
            self.obstacle, self._is_too_hard = Phrase("reason.budget"), True
            if depth == search.DIRECT and not isinstance(error, OutOfBudget):
                self.past_limit = error
            return None

    def proof(self, depth: int) -> Record | None:
        if (certificate := self._certificate(self.claim, depth)) is None:
            return None
        step = Step("claim", self.claim, Phrase("reason.claim"), self.labels, certificate)
        try:
            self.ledger.accept(step)
        except (StepRejected, LimitExceeded):
            return None
        return Record(Phrase("reason.title"), self.assumptions, (step,), self.claim)

    @cached_property
    def refuter(self) -> Refuter | None:
        if derivative := implicit_derivative(self.ledger.definitions, self.assumptions, self.claim):
            self.obstacle = Phrase("reason.implicit", (derivative,))
            return None
        return self._sampler([self.claim])

    def _sampler(self, claims: list[Term]) -> Refuter | None:
        try:
            return Refuter(Problem(self.context(), self.assumptions, claims))
        except Ungroundable as error:
            key = "reason.undefined_name" if error.conventional else "reason.opaque"
            self.obstacle = self.obstacle or Phrase(key, (error.term,))
            return None
        except (LimitExceeded, NotEstablished, Undefined):
            return None

    def is_satisfiable(self) -> bool | None:
        if all(map(self._is_harmless, self.assumptions)):
            return True
        sampler = self.__dict__.get("refuter") or self._sampler([])
        if sampler and sampler.has_model():
            return True
        try:
            self.ledger.refuse_contradiction()
            if search.is_contradictory(self.context(0.3), self.ledger.setting):
                return False
        except StepRejected:
            return False
        except LimitExceeded:
            pass
        return None

    def _is_harmless(self, assumption: Term) -> bool:
        """Whether no other harmless assumption can contradict this one."""
        if assumption.op == "in":
            name, lower, upper = assumption.args
            others = [a for a in self.assumptions if a.op == "in" and a.args[0] == name]
            is_size = b.within(upper, b.ONE, b.INFINITY) in self.assumptions
            return (
                name.op == "var"
                and len(others) == 1
                and lower == b.ONE
                and (upper == b.INFINITY or is_size)
            )
        return self.ledger.definitions.is_of_a_function(assumption)

    def _conditions_for_definedness(self) -> list[Term]:
        try:
            return mending.for_definedness(self._branch(self.claim, 0.5), 2)
        except (LimitExceeded, NotEstablished, Undefined):
            return []

    def _never_met(self, conditions: list[Term]) -> Term | None:
        """An obligation of the claim that cannot hold, where the givens can."""
        owed = [own.statement for own in self.context().domain.of(self.claim)] if conditions else []
        for count, obligation in enumerate(owed):
            if b.unquantified(obligation)[1].op in ("rel", "in") and not self.context().holds(
                obligation
            ):
                together = _Question(
                    self.claim, (*self.assumptions, *owed[: count + 1]), self.effort
                )
                if together.is_satisfiable() is False:
                    return obligation if self.is_satisfiable() else None
        return None

    def _under(self, conditions: list[Term]) -> Decision | None:
        """The conditional verdict, if the conditions prove the claim and leave it some room."""
        question = self._with(conditions)
        if (record := question.proof(search.DEEP)) is None or not self._allows(conditions):
            self._is_too_hard |= question._is_too_hard
            return None
        for condition in conditions if len(conditions) > 1 else ():
            fewer = [other for other in conditions if other != condition]
            if shorter := self._with(fewer).proof(search.DIRECT):
                conditions, record = fewer, shorter
        return Decision(
            Status.CONDITIONAL, *self.posed, record=record, mending=Later(lambda: tuple(conditions))
        )

    def _allows(self, conditions: list[Term]) -> bool:
        if any(mending.says_too_much(condition, self.claim) for condition in conditions):
            return False
        together = self._with([*map(mending.with_room, conditions)])
        if (possible := together.is_satisfiable()) is not None:
            return possible
        # If the givens are easy to meet and the conditions are not, they may well be impossible.
        sampler = together._sampler([])
        return not (sampler and sampler.has_worlds() and self.is_satisfiable())

    def _with(self, more: list[Term]) -> "_Question":
        return _Question(self.claim, (*self.assumptions, *more), self.effort / 2)

    def _mended(self, undefined: list[Term]) -> Decision | None:
        try:
            options = list(
                mending.for_truth(
                    (self._with(undefined) if undefined else self)._branch(self.claim)
                )
            )
        except (LimitExceeded, NotEstablished, Undefined):
            return None
        names = self.claim.free.union(*(assumption.free for assumption in self.assumptions))
        for conditions in options[:_MENDINGS]:
            if self._is_too_hard and self.effort < 1:
                break
            if all(c.free <= names for c in conditions) and not self._spares_counterexample(
                conditions
            ):
                mended = self._under([*undefined, *conditions])
                if mended and not self._restates_claim(conditions):
                    return mended
        return None

    def _spares_counterexample(self, conditions: list[Term]) -> bool:
        return bool(self.refuter and self.refuter.counterexample_meets(self.context(), conditions))

    def _restates_claim(self, conditions: list[Term]) -> bool:
        if all(part.name == "=" for part in self.claim.walk() if part.op == "rel"):
            return False
        converse = _Question(
            b.all_of(*conditions), (*self.assumptions, self.claim), self.effort / 4
        )
        return converse.proof(1) is not None

    def _refuted(self, witness: Witness, prefer_conditions: bool) -> Decision:
        if not prefer_conditions:
            return Decision(
                Status.REFUTED, *self.posed, witness=witness, mending=Later(self._remedy)
            )
        mended = self._mended([]) if mending.may_apply(self.claim, self.assumptions) else None
        if mended is None and (undefined := self._conditions_for_definedness()):
            mended = self._mended(undefined)
        return mended or Decision(Status.REFUTED, *self.posed, witness=witness)

    def _remedy(self) -> tuple[Term, ...]:
        """The conditions that would mend a refuted claim, if any are found."""
        with suppress(LimitExceeded, RecursionError):
            if mending.may_apply(self.claim, self.assumptions) and (mended := self._mended([])):
                return mended.conditions
        return ()

    def _unknown(self) -> Decision:
        held_at = self.refuter.held_at if self.refuter else 0
        key = "reason.held" if held_at else "reason.no_points"
        if self.refuter and self.refuter.problem.is_too_large and not held_at:
            key = "reason.too_large"
        reason = self.obstacle or Phrase(key, (b.number(held_at),) * bool(held_at))
        return Decision(Status.UNKNOWN, *self.posed, reason=reason, held_at=held_at)
