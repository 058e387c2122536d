"""The formulas that plots draw."""

from derive.bridge.walking import Walk
from derive.catalog import sigmoid as two_classes
from derive.catalog import softmax as many_classes
from derive.derivation import collecting
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import body_at, substitute


def sigmoid() -> tuple[Term, ...]:
    """The sigmoid, then the logit."""
    with collecting():
        record = two_classes.sigmoid().record
    (logit,) = (step.statement for step in record.steps if step.move == "define_logit")
    return record.conclusion, logit


def softmax(classes: int) -> tuple[Term, ...]:
    """The probability of each class."""
    with collecting():
        conclusion = substitute(many_classes.softmax().record.conclusion, {"K": b.number(classes)})
    numbers = [b.number(n + 1) for n in range(classes)]
    written_out = Walk(
        lambda term: b.add(*(body_at(term, n) for n in numbers)) if term.op == "sum" else None
    )(conclusion)
    return tuple(body_at(written_out, n) for n in numbers)
