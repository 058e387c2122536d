"""The calculus of classifiers."""

from derive.catalog._words import begin, note
from derive.catalog.properties import define_softmax, with_class
from derive.catalog.sigmoid import define_sigmoid
from derive.derivation import Derivation
from derive.line import Line
from derive.proof import Proof
from derive.steps import (
    cancel,
    combine_fractions,
    contract_delta,
    differentiate,
    divide_through,
    expand,
    factor_out,
    move_inside,
    pull_out,
    recognize,
    simplify,
    solve_for,
    substitute,
    use_lemma,
    write_as_exponentials,
)


def sigmoid_derivative() -> Proof:
    d = begin("sigmoid-derivative")
    sigma = define_sigmoid(d, "z")
    d.apply(differentiate("z"))
    split = d.apply(factor_out(r"\frac{1}{1 + e^{-z}}"))
    d.start(r"1 - \sigma(z)")
    d.apply(substitute(sigma), note=note("complement"))
    complement = d.apply(combine_fractions())
    d.apply(recognize(complement), on=split)
    d.apply(recognize(sigma))
    return d.qed(r"\sigma'(z) = \sigma(z) (1 - \sigma(z))")


def tanh_sigmoid() -> Proof:
    d = begin("tanh-sigmoid")
    sigma = define_sigmoid(d)
    d.start(r"\tanh x")
    d.apply(write_as_exponentials())
    tanh = d.apply(divide_through("e^x"))
    d.start(r"2 \sigma(2 x) - 1")
    d.apply(substitute(sigma))
    stretched = d.apply(combine_fractions())
    d.apply(recognize(stretched), on=tanh, note=note("same_fraction"))
    return d.qed(r"\tanh x = 2 \sigma(2 x) - 1")


def _normalized(d: Derivation) -> tuple[Line, Line]:
    """Softmax, with a name for its denominator."""
    return (
        d.define(r"Z = \sum_{k=1}^{K} e^{z_k}", note=note("normalizer")),
        d.define(r"\forall i \in \{1, \dots, K\}: p_i = \frac{e^{z_i}}{Z}", note=note("softmax")),
    )


def softmax_jacobian() -> Proof:
    d = with_class("softmax-jacobian", "j")
    normalizer, softmax = _normalized(d)
    d.apply(differentiate("z_j"), on=normalizer)
    rate = d.apply(contract_delta())
    d.apply(differentiate("z_j"), on=softmax, note=note("quotient_rule"))
    d.apply(substitute(rate))
    d.apply(factor_out(r"\frac{e^{z_i}}{Z}"))
    d.apply(recognize(softmax))
    return d.qed(r"\frac{\partial p_i}{\partial z_j} = p_i (\delta_{ij} - p_j)")


def log_sum_exp_gradient() -> Proof:
    d = with_class("log-sum-exp-gradient")
    softmax = define_softmax(d)
    d.define(r"\mathrm{LSE} = \log \sum_{j=1}^{K} e^{z_j}", note=note("log_sum_exp"))
    d.apply(differentiate("z_i"))
    d.apply(contract_delta())
    d.apply(recognize(softmax))
    return d.qed(r"\frac{\partial \mathrm{LSE}}{\partial z_i} = p_i")


def cross_entropy_gradient() -> Proof:
    d = with_class("cross-entropy-gradient", "j")
    labels = d.assume(r"\sum_{i=1}^{K} y_i = 1")
    normalizer, softmax = _normalized(d)
    jacobian = d.apply(
        use_lemma(softmax_jacobian(), {}, normalizer, softmax), note=note("jacobian")
    )
    d.define(r"L = -\sum_{i=1}^{K} y_i \log p_i", note=note("cross_entropy"))
    d.apply(differentiate("z_j"))
    d.apply(substitute(jacobian))
    d.apply(cancel())
    d.apply(move_inside(), note=note("minus_inside"))
    d.apply(expand())
    d.apply(contract_delta())
    d.apply(pull_out())
    d.apply(substitute(labels), note=note("labels_sum_to_one"))
    return d.qed(r"\frac{\partial L}{\partial z_j} = p_j - y_j")


def logistic_gradient() -> Proof:
    d = begin("logistic-gradient")
    d.assume(r"N \in \{1, 2, \dots\}")
    d.assume(r"D \in \{1, 2, \dots\}")
    d.assume(r"j \in \{1, \dots, D\}")
    each = r"\forall i \in \{1, \dots, N\}:"
    d.define(rf"{each} z_i = \sum_{{k=1}}^{{D}} w_k x_{{ik}}", note=note("score_of_each"))
    d.apply(differentiate("w_j"))
    feature = d.apply(contract_delta())
    model = d.define(rf"{each} p_i = \frac{{1}}{{1 + e^{{-z_i}}}}", note=note("sigmoid_of_score"))
    exponential = d.apply(solve_for("e^{-z_i}"))
    d.apply(differentiate("w_j"), on=model)
    d.apply(substitute(feature))
    d.apply(substitute(exponential))
    slope = d.apply(simplify())
    d.define(
        r"L = -\sum_{i=1}^{N} (y_i \log p_i + (1 - y_i) \log(1 - p_i))", note=note("cross_entropy")
    )
    d.apply(differentiate("w_j"))
    d.apply(substitute(slope))
    d.apply(simplify())
    d.apply(move_inside(), note=note("minus_inside"))
    return d.qed(r"\frac{\partial L}{\partial w_j} = \sum_{i=1}^{N} (p_i - y_i) x_{ij}")
