"""Conditional probability, and the classifiers that it leads to."""

from derive.catalog._words import begin, note
from derive.catalog.properties import with_class
from derive.proof import Proof
from derive.steps import (
    cancel,
    collect,
    combine_fractions,
    combine_logs,
    define_logit,
    define_odds,
    expand_log,
    exponentiate,
    recognize,
    solve_for,
    substitute,
    use_lemma,
)


def bayes() -> Proof:
    d = begin("bayes")
    posterior = d.assume(r"P(Y \mid X) = \frac{P(X \cap Y)}{P(X)}")
    d.assume(r"P(X \mid Y) = \frac{P(X \cap Y)}{P(Y)}")
    joint = d.apply(solve_for(r"P(X \cap Y)"))
    d.apply(substitute(joint), on=posterior)
    return d.qed(r"P(Y \mid X) = \frac{P(X \mid Y) P(Y)}{P(X)}")


def total_probability() -> Proof:
    d = begin("total-probability")
    d.assume(r"n \in \{1, 2, \dots\}")
    partition = d.assume(r"P(A) = \sum_{i=1}^{n} P(A \cap B_i)")
    d.assume(r"\forall i \in \{1, \dots, n\}: P(A \mid B_i) = \frac{P(A \cap B_i)}{P(B_i)}")
    joint = d.apply(solve_for(r"P(A \cap B_i)"))
    d.apply(substitute(joint), on=partition, note=note("each_part"))
    return d.qed(r"P(A) = \sum_{i=1}^{n} P(A \mid B_i) P(B_i)")


def posterior_softmax() -> Proof:
    d = with_class("posterior-softmax")
    each = r"\forall k \in \{1, \dots, K\}:"
    d.assume(rf"{each} P(C_k) > 0")
    d.assume(rf"{each} P(X \mid C_k) > 0")
    posterior = d.assume(r"P(C_i \mid X) = \frac{P(X \cap C_i)}{P(X)}")
    likelihood = d.assume(rf"{each} P(X \mid C_k) = \frac{{P(X \cap C_k)}}{{P(C_k)}}")
    partition = d.assume(r"P(X) = \sum_{j=1}^{K} P(X \cap C_j)")
    evidence = d.apply(
        use_lemma(total_probability(), {"A": "X", "B_i": "C_i", "n": "K"}, partition, likelihood),
        note=note("total_probability"),
    )
    d.apply(use_lemma(bayes(), {"Y": "C_i"}, posterior, likelihood), note=note("bayes"))
    fraction = d.apply(substitute(evidence))
    d.define(rf"{each} z_k = \log (P(X \mid C_k) P(C_k))", note=note("log_joint"))
    joint = d.apply(exponentiate())
    d.apply(recognize(joint), on=fraction, note=note("joint_as_exponential"))
    return d.qed(r"P(C_i \mid X) = \frac{e^{z_i}}{\sum_{j=1}^{K} e^{z_j}}")


def gaussian_logit() -> Proof:
    d = begin("gaussian-logit")
    d.assume(r"\sigma > 0")
    d.assume(r"0 < \phi < 1")
    density = d.define(
        r"\forall k \in \{1, \dots, 2\}: f_k = \frac{1}{\sqrt{2 \pi} \sigma}"
        r" \exp\left(-\frac{(x - \mu_k)^2}{2 \sigma^2}\right)",
        note=note("density"),
    )
    posterior = d.define(
        r"y = \frac{\phi f_1}{\phi f_1 + (1 - \phi) f_2}", note=note("posterior_of_first")
    )
    d.apply(define_odds("y"))
    d.apply(substitute(posterior))
    d.apply(combine_fractions(), note=note("clear_inner_fractions"))
    d.apply(define_logit("z"))
    d.apply(substitute(density))
    d.apply(cancel(), note=note("equal_variances"))
    d.apply(expand_log())
    d.apply(combine_logs())
    d.apply(collect("x"), note=note("squares_cancel"))
    return d.qed(
        r"z = \frac{\mu_1 - \mu_2}{\sigma^2} x + \frac{\mu_2^2 - \mu_1^2}{2 \sigma^2}"
        r" + \log \frac{\phi}{1 - \phi}"
    )
