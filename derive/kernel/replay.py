"""Checks a proof line by line."""

from collections.abc import Iterable, Sequence

from derive import limits
from derive.errors import LimitExceeded, MalformedProof
from derive.kernel import rules
from derive.kernel.atoms import Atoms
from derive.kernel.context import Context
from derive.kernel.definitions import Definitions, Usage, as_definition
from derive.kernel.domain import Domain
from derive.kernel.errors import BadDefinition, NotEstablished, OutOfBudget, StepRejected, Undefined
from derive.kernel.record import DEFINITION, Certificate, Record, Step
from derive.kernel.sizes import written_out
from derive.terms import Term
from derive.terms import build as b
from derive.terms.shape import fault_in
from derive.terms.substitution import alike


class Ledger:
    """The assumptions of a proof and the lines that have been accepted so far.

    A step may use the lines that it cites, that the assumptions are defined, and every assumption
    that is not an equation.
    """

    def __init__(self, assumptions: Sequence[Term], lemmas: Sequence[Record] = ()) -> None:
        self.lines = {f"A{n}": assumption for n, assumption in enumerate(assumptions, 1)}
        self.steps: list[Step] = []
        self.definitions = Definitions(assumptions)
        self.setting = rules.Setting(Usage(), lemmas)
        for assumption in assumptions:
            self.setting.in_use.note(assumption)
        self._domain = Domain(self.definitions)
        self._checked: tuple[Term, tuple[str, ...], Certificate] | None = None
        self._assumed = self._claims(assumptions)

    def context(self, uses: Iterable[str], budget: int = limits.ALGEBRA) -> Context:
        """What a step that cites `uses` knows.

        What is evident depends a little on what was asked before. So every check starts anew, and
        a step that is accepted once is accepted on every replay.
        """
        context = Context(Atoms(budget), self._domain)
        for part in self._assumed:
            (context.add_definedness if is_equation(part) else context.add)(part)
        lemmas = {f"L{n + 1}" for n in range(len(self.setting.lemmas))}
        for label in uses:
            if label not in self.lines and label not in lemmas:
                raise NotEstablished(f"it cites {label[:20]!r}, which is not an earlier line")
            for part in self._claims([self.lines[label]] if label in self.lines else []):
                context.add(part)
        return context

    def check(
        self,
        goal: Term,
        uses: tuple[str, ...],
        certificate: Certificate,
        budget: int = limits.ALGEBRA,
    ) -> None:
        """Raise unless `certificate` proves `goal`. Accepting it next then costs nothing."""
        if self._checked != (goal, uses, certificate):
            rules.establish(self.context(uses, budget), goal, certificate, self.setting)
            self._checked = goal, uses, certificate

    def check_plainly(self, goal: Term, uses: tuple[str, ...], budget: int) -> Context | None:
        """Check a relation with no certificate, but give up on an equation that is no identity.

        Returns None on success, and otherwise the context, whose work a search can go on with.
        """
        context = self.context(uses, budget)
        try:
            if any(map(is_equation, context.stated)):  # rewriting by them first is far cheaper
                is_defined = context.signs.quickly(context.has, b.defined(goal))
            else:
                is_defined = context.has(b.defined(goal))
            if not is_defined or (goal.name == "=" and context.gap(goal)):
                return context
            rules.establish(context, goal, (), self.setting)
        except (NotEstablished, Undefined):
            return context
        self._checked = goal, uses, ()
        return None

    def accept(self, step: Step) -> str:
        """Check `step` and add it. Returns its label."""
        label = str(len(self.steps) + 1)
        try:
            self._check(step)
        except NotEstablished as error:
            details = error.cause, error.unproved, error.residual
            raise StepRejected(label, step.move, step.statement, *details) from None
        except (BadDefinition, Undefined) as error:
            raise StepRejected(label, step.move, step.statement, str(error)) from None
        except RecursionError:
            raise LimitExceeded(f"line ({label}) nests its terms or names too deeply") from None
        self.take_on_trust(step)
        return label

    def take_on_trust(self, step: Step) -> None:
        """Add a step unchecked, to look again at a record that has been replayed."""
        if step.certificate[:1] == DEFINITION and (definition := as_definition(step.statement)):
            self.definitions.define(definition)
            if definition.head.op == "call":
                self._domain.forget()
        self._checked = None
        self.steps.append(step)
        self.lines[str(len(self.steps))] = step.statement
        self.setting.in_use.note(step.statement)

    def refuse_contradiction(self) -> None:
        """No method finds every contradiction. This finds those among the signs of terms."""
        labels = [label for label in self.lines if label[0] == "A"]
        try:
            context = self.context(labels, limits.SEARCH)
            relations = [statement for statement in context.stated if statement.op == "rel"]
            absurd = context.absurd or any(map(context.is_impossible, relations))
        except OutOfBudget:
            return
        except RecursionError:
            raise LimitExceeded("the assumptions nest their terms or names too deeply") from None
        if absurd:
            cause = "the assumptions contradict each other"
            raise StepRejected(labels[-1], "assume", self.lines[labels[-1]], cause)

    def _check(self, step: Step) -> None:
        if self.definitions.hides_a_definition(step.statement):
            raise NotEstablished(
                "a hypothesis cannot define a name that is differentiated; assume it instead"
            )
        if step.certificate[:1] != DEFINITION:
            self.check(step.statement, step.uses, step.certificate)
            return
        if (definition := as_definition(step.statement)) is None:
            raise BadDefinition("a definition needs a new name alone on its left")
        self.definitions.check_new(definition, self.setting.in_use)
        if definition.head.op != "call":
            self.check(b.defined(step.statement), step.uses, step.certificate[1:])
        else:  # each call owes the body's definedness, so here only the citations are checked
            self.check(b.defined(b.ZERO), step.uses, step.certificate[1:])

    def _claims(self, statements: Iterable[Term]) -> list[Term]:
        parts = (part for statement in statements for part in b.conjuncts(statement))
        return [part for part in parts if not self.definitions.is_of_a_function(part)]


def is_equation(statement: Term) -> bool:
    body = b.unquantified(statement)[1]
    return body.op == "rel" and body.name == "="


def replay(record: Record) -> None:
    """Return only if the record's conclusion follows from its assumptions and definitions."""
    statements = (*record.assumptions, *(step.statement for step in record.steps))
    for statement in (*statements, record.conclusion):
        if fault := fault_in(statement, statement=True):
            raise MalformedProof(f"a line is not a well-formed statement: {fault}")
    if not record.steps or not alike(record.conclusion, record.steps[-1].statement):
        raise MalformedProof("the conclusion is not what the last step states")
    if record.general is not None:
        _check_written_out(record, record.general)
        return
    if record.sizes:
        raise MalformedProof("a proof at fixed sizes lacks the general proof that it comes from")
    for lemma in record.lemmas:
        replay(lemma)
    ledger = Ledger(record.assumptions, record.lemmas)
    ledger.refuse_contradiction()
    for step in record.steps:
        ledger.accept(step)


def _check_written_out(record: Record, general: Record) -> None:
    replay(general)
    expected = written_out(general, record.sizes)
    if (record.assumptions, record.lemmas) != (expected.assumptions, expected.lemmas):
        raise MalformedProof("the assumptions or lemmas are not those of the general proof")
    if len(record.steps) != len(expected.steps):
        raise MalformedProof("the steps are not those of the general proof")
    for n, (step, wanted) in enumerate(zip(record.steps, expected.steps, strict=True), 1):
        if step._replace(note=wanted.note, conditions=()) != wanted:
            cause = "it is not the general proof's line written out"
            raise StepRejected(str(n), step.move, step.statement, cause)
