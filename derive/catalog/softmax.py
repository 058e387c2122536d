"""Softmax, from the ratio of each class's probability to that of the last."""

from derive.catalog._words import begin, note
from derive.proof import Proof
from derive.steps import (
    absorb_term,
    pull_out,
    recognize,
    set_index,
    solve_for,
    substitute,
    subtract_from_total,
    sum_over,
)


def softmax() -> Proof:
    d = begin("softmax")
    d.assume(r"K \in \{2, 3, \dots\}")
    ratio = d.assume(
        r"\forall i \in \{1, \dots, K\}: \frac{P(C_i \mid X)}{P(C_K \mid X)} = e^{z_i}"
    )
    total = d.assume(r"\sum_{j=1}^{K} P(C_j \mid X) = 1")
    d.apply(sum_over("i", 1, "K - 1", rename="j"), on=ratio)
    d.apply(pull_out())
    d.apply(subtract_from_total(total), note=note("numerator_from_total"))
    last = d.apply(solve_for(r"P(C_K \mid X)"))
    d.apply(solve_for(r"P(C_i \mid X)"), on=ratio)
    each = d.apply(substitute(last))
    one = d.apply(set_index("i", "K"), on=ratio)
    d.apply(recognize(one), on=each)
    d.apply(absorb_term())
    return d.qed(r"P(C_i \mid X) = \frac{e^{z_i}}{\sum_{j=1}^{K} e^{z_j}}")
