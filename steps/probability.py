"""Odds and logits."""

from derive.context import Context
from derive.kernel.record import Phrase
from derive.registry import Proposal
from derive.steps._move import move
from derive.terms import build as b


@move(r"""
d.assume(r"0 < q < 1")
d.apply(define_odds("q"))
""")
def define_odds(context: Context, probability: object, name: object = None) -> Proposal:
    """Define the odds `p/(1 - p)` of a probability `p`, and call them `Odds` or `name`."""
    term = context.term(probability)
    head = b.var("Odds") if name is None else context.term(name)
    statement = b.rel(head, "=", b.div(term, b.sub(b.ONE, term)))
    return Proposal(statement, Phrase("move.define_odds", (term,)), defines=True)


@move(r"""
d.assume(r"0 < q < 1")
d.apply(define_odds("q"))
d.apply(define_logit("t"))
""")
def define_logit(context: Context, name: object) -> Proposal:
    """Define `name` as the logit: the logarithm of the odds that the line gives."""
    head, (left, relation, odds) = context.term(name), context.relation
    if relation != "=" or left.op not in ("var", "entry"):
        context.refuse("it must give the odds a name, as define_odds does")
    statement = b.rel(head, "=", b.fn("log", odds))
    return Proposal(statement, Phrase("move.define_logit", (head,)), defines=True)
