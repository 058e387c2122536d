"""What softmax is, and what it is not."""

from derive.catalog._words import begin, note
from derive.catalog.sigmoid import define_sigmoid
from derive.derivation import Derivation
from derive.line import Line
from derive.proof import Proof
from derive.steps import (
    absorb_term,
    add_to_both_sides,
    cancel,
    chain,
    compare,
    conjoin,
    define_odds,
    divide_both_sides,
    divide_through,
    pull_out,
    recognize,
    separate_term,
    set_index,
    simplify,
    solve_for,
    split_exponent,
    state_sign,
    substitute,
    sum_over,
    use_lemma,
    write_out,
)


def define_softmax(d: Derivation, classes: str = "K") -> Line:
    return d.define(
        rf"\forall k \in \{{1, \dots, {classes}\}}:"
        rf" p_k = \frac{{e^{{z_k}}}}{{\sum_{{j=1}}^{{{classes}}} e^{{z_j}}}}",
        note=note("softmax"),
    )


def with_class(title: str, index: str = "i") -> Derivation:
    """A derivation about any one of two or more classes."""
    d = begin(title)
    d.assume(r"K \in \{2, 3, \dots\}")
    d.assume(rf"{index} \in \{{1, \dots, K\}}")
    return d


def softmax_two_classes() -> Proof:
    d = begin("softmax-two-classes")
    sigma = define_sigmoid(d)
    define_softmax(d, "2")
    d.apply(set_index("k", 1))
    d.apply(write_out())
    d.apply(divide_through("e^{z_1}"))
    d.apply(recognize(sigma))
    return d.qed(r"p_1 = \sigma(z_1 - z_2)")


def ratio_is_not_odds() -> list[Proof]:
    return [_true_odds(), _odds_of_two_classes(), _odds_of_three_classes()]


def _true_odds() -> Proof:
    d = with_class("true-odds")
    d.assume(r"0 < P(C_i) < 1")
    d.assume(r"\sum_{j=1}^{K} P(C_j) = 1")
    d.apply(separate_term("i"))
    others = d.apply(solve_for(r"\sum_{j=1, j \ne i}^{K} P(C_j)"), note=note("other_classes"))
    d.apply(define_odds("P(C_i)"))
    d.apply(recognize(others), note=note("all_other_classes"))
    return d.qed(r"\mathrm{Odds} = \frac{P(C_i)}{\sum_{j=1, j \ne i}^{K} P(C_j)}")


def _odds_of_two_classes() -> Proof:
    d = begin("odds-of-two-classes")
    d.assume(r"0 < P(C_1) < 1")
    d.assume(r"P(C_1) + P(C_2) = 1")
    other = d.apply(solve_for("P(C_2)"))
    d.apply(define_odds("P(C_1)"))
    d.apply(recognize(other), note=note("only_other_class"))
    return d.qed(r"\mathrm{Odds} = \frac{P(C_1)}{P(C_2)}")


def _odds_of_three_classes() -> Proof:
    d = begin("odds-of-three-classes")
    first = d.assume(r"P(C_1) = \frac{1}{2}")
    second = d.assume(r"P(C_2) = \frac{1}{3}")
    d.assume(r"P(C_1) + P(C_2) + P(C_3) = 1")
    d.apply(substitute(first, second))
    third = d.apply(solve_for("P(C_3)"))
    d.apply(define_odds("P(C_1)"), using=[first])
    d.apply(substitute(first))
    odds = d.apply(simplify())
    d.start(r"\frac{P(C_1)}{P(C_3)}")
    d.apply(substitute(first, third), note=note("ratio_to_last"))
    ratio = d.apply(simplify())
    d.apply(compare(odds, ratio), note=note("they_differ"))
    return d.qed(r"\mathrm{Odds} < \frac{P(C_1)}{P(C_3)}")


def softmax_sums_to_one() -> list[Proof]:
    d = with_class("softmax-bounded")
    softmax = define_softmax(d)
    d.apply(state_sign(r"\sum_{j=1, j \ne i}^{K} e^{z_j}"), note=note("another_class"))
    d.apply(add_to_both_sides("e^{z_i}"))
    d.apply(absorb_term())
    d.apply(divide_both_sides(r"\sum_{j=1}^{K} e^{z_j}"), note=note("divide_by_sum"))
    below_one = d.apply(recognize(softmax))
    positive = d.apply(state_sign("p_i"), note=note("quotient_positive"))
    d.apply(chain(positive, below_one))
    bounded = d.qed("0 < p_i < 1")

    d = begin("softmax-total")
    d.assume(r"K \in \{2, 3, \dots\}")
    define_softmax(d)
    d.apply(sum_over("k"))
    d.apply(pull_out())
    d.apply(cancel())
    return [bounded, d.qed(r"\sum_{k=1}^{K} p_k = 1")]


def softmax_shift() -> list[Proof]:
    d = with_class("softmax-shift-by-constant")
    d.start(r"\frac{e^{z_i + c}}{\sum_{j=1}^{K} e^{z_j + c}}")
    d.apply(split_exponent())
    d.apply(pull_out())
    d.apply(cancel())
    shift = d.qed(
        r"\frac{e^{z_i + c}}{\sum_{j=1}^{K} e^{z_j + c}} = \frac{e^{z_i}}{\sum_{j=1}^{K} e^{z_j}}"
    )

    d = with_class("softmax-last-logit-zero")
    shifted = d.define(r"\forall k \in \{1, \dots, K\}: w_k = z_k - z_K", note=note("shifted"))
    d.apply(set_index("k", "K"))
    zero = d.apply(simplify())
    d.apply(use_lemma(shift, {"c": "-z_K"}), note=note("shift_by_last"))
    unchanged = d.apply(recognize(shifted))
    d.apply(conjoin(zero, unchanged))
    goal = r"\frac{e^{w_i}}{\sum_{j=1}^{K} e^{w_j}} = \frac{e^{z_i}}{\sum_{j=1}^{K} e^{z_j}}"
    return [shift, d.qed(rf"w_K = 0 \land {goal}")]
