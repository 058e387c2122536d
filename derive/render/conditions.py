"""A step's side conditions, each as a sentence with its reason."""

from collections.abc import Iterator

from derive.kernel.record import Condition, Step
from derive.render.language import entries, pieces
from derive.render.page import Remark, sentence
from derive.terms import Term
from derive.terms.build import ZERO, unquantified

_SIGN_NAMES = {"!=": "not_zero", ">": "positive", ">=": "not_negative"}


def remarks_on(step: Step, lang: str) -> Iterator[Remark]:
    for condition in step.conditions:
        statement = _within(condition.statement, step.statement)
        if statement.op == "in" and not statement.free:
            continue  # nobody needs to be told that 1 is in {1, 2}
        key, subject = _wording(condition, statement, step.statement)
        if f"condition.{key}" not in entries("en"):
            key, subject = "holds", statement
        reason = pieces(condition.reason, lang)
        yield Remark("checked", sentence(f"condition.{key}", lang, subject, reason))


def _within(condition: Term, line: Term) -> Term:
    """The condition without the ranges and hypotheses that the line itself has just stated."""
    while line.op in ("forall", "implies"):
        if (condition.op, condition.args[:-1]) == (line.op, line.args[:-1]):
            condition = condition.args[-1]
        line = line.args[-1]
    return condition


def _wording(condition: Condition, statement: Term, line: Term) -> tuple[str, Term]:
    body = unquantified(statement)[1]
    subject = body.args[0]
    if body.op == "defined" and subject.op == "diff":
        return "derivative", subject
    if body.op != "rel" or body.args[1] != ZERO:
        return "holds", statement
    key = f"{condition.kind}_{_SIGN_NAMES.get(body.name)}"
    if key == "denominator_not_zero":
        rivals = {part.args[1] for part in line.walk() if part.op == "div"}
    elif key == "logarithm_positive":
        rivals = {part.args[0] for part in line.walk() if part.name in ("log", "ln")}
    else:
        return key, subject
    # Where the line has only one, a reader needs no second copy of it.
    return (f"only_{condition.kind}" if rivals == {subject} else key), subject
