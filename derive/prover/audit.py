"""Replays a record, makes sure that it is not vacuous, and works out what to tell a reader."""

from derive.kernel.errors import StepRejected
from derive.kernel.record import Record, Step
from derive.kernel.replay import Ledger, replay
from derive.kernel.sizes import at_sizes
from derive.prover.decide import satisfiable
from derive.prover.explanation import conditions_of
from derive.terms import Term


def audit(record: Record) -> Record:
    """The record with its side conditions filled in. Raises unless the kernel accepts it."""
    replay(record)
    return examined(record)


def examined(record: Record) -> Record:
    """`audit`, for a record whose steps the kernel has just accepted."""
    if record.assumptions and satisfiable(record.assumptions) is False:
        label, cause = f"A{len(record.assumptions)}", "the assumptions contradict each other"
        raise StepRejected(label, "assume", record.assumptions[-1], cause)
    if record.general is not None:
        general = examined(record.general)
        steps = [
            _at_sizes(step, own, record)
            for step, own in zip(record.steps, general.steps, strict=True)
        ]
        return record._replace(steps=tuple(steps), lemmas=general.lemmas, general=general)
    ledger = Ledger(record.assumptions, record.lemmas)
    steps, shown = [], set[Term]()
    for step in record.steps:
        ledger.take_on_trust(step)
        steps.append(step._replace(conditions=conditions_of(step, ledger, shown)))
    return record._replace(steps=tuple(steps), lemmas=tuple(map(examined, record.lemmas)))


def _at_sizes(step: Step, general: Step, record: Record) -> Step:
    conditions = (
        condition._replace(
            statement=at_sizes(condition.statement, record.sizes),
            reason=condition.reason._replace(
                terms=tuple(at_sizes(term, record.sizes) for term in condition.reason.terms)
            ),
        )
        for condition in general.conditions
    )
    return step._replace(conditions=tuple(conditions))
