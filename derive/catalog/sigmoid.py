"""Two classes: odds, the logit and the sigmoid."""

from derive.catalog._words import begin, note
from derive.derivation import Derivation
from derive.line import Line
from derive.proof import Proof
from derive.steps import (
    add_to_both_sides,
    cancel_exp_log,
    chain,
    combine_fractions,
    conjoin,
    define_logit,
    define_odds,
    divide_through,
    exponentiate,
    multiply_both_sides,
    recognize,
    simplify,
    solve_for,
    state_sign,
    substitute,
    subtract_from_both_sides,
    take_log,
    take_reciprocal,
    use_lemma,
)


def define_sigmoid(d: Derivation, letter: str = "t") -> Line:
    return d.define(rf"\sigma({letter}) = \frac{{1}}{{1 + e^{{-{letter}}}}}", note=note("sigmoid"))


def _define_logit(d: Derivation) -> Line:
    return d.define(r"\operatorname{logit}(q) = \log \frac{q}{1 - q}", note=note("logit"))


def sigmoid() -> Proof:
    d = begin("sigmoid")
    d.assume(r"0 < y < 1")
    d.apply(define_odds("y"))
    d.apply(define_logit("z"))
    d.apply(exponentiate())
    d.apply(solve_for("y"))
    d.apply(divide_through("e^z"))
    return d.qed(r"y = \frac{1}{1 + e^{-z}}")


def odds() -> Proof:
    d = begin("odds")
    d.assume(r"0 < p < 1")
    d.apply(define_odds("p"))
    solved = d.apply(solve_for("p"))
    divided = d.apply(divide_through(r"\mathrm{Odds}"))
    d.apply(chain(solved, divided))
    return d.qed(
        r"p = \frac{\mathrm{Odds}}{1 + \mathrm{Odds}} = \frac{1}{1 + \frac{1}{\mathrm{Odds}}}"
    )


def logit_inverse() -> list[Proof]:
    return [_sigmoid_undoes_logit(), _logit_undoes_sigmoid()]


def _sigmoid_undoes_logit() -> Proof:
    d = begin("sigmoid-undoes-logit")
    d.assume(r"0 < p < 1")
    sigma, logit = define_sigmoid(d), _define_logit(d)
    d.start(r"\sigma(\operatorname{logit}(p))")
    d.apply(substitute(sigma))
    d.apply(substitute(logit))
    d.apply(cancel_exp_log())
    d.apply(simplify())
    return d.qed(r"\sigma(\operatorname{logit}(p)) = p")


def _logit_undoes_sigmoid() -> Proof:
    d = begin("logit-undoes-sigmoid")
    sigma, logit = define_sigmoid(d), _define_logit(d)
    d.start(r"\operatorname{logit}(\sigma(z))")
    d.apply(substitute(logit))
    d.apply(substitute(sigma))
    d.apply(combine_fractions(), note=note("clear_inner_fractions"))
    d.apply(cancel_exp_log())
    return d.qed(r"\operatorname{logit}(\sigma(z)) = z")


def logit_range() -> list[Proof]:
    bounded = _sigmoid_bounded()
    return [bounded, _sigmoid_increasing(), _sigmoid_at_zero(), _logit_onto(bounded)]


def _sigmoid_bounded() -> Proof:
    d = begin("sigmoid-bounded")
    sigma = define_sigmoid(d)
    d.apply(state_sign("e^{-z}"), note=note("exponential_positive"))
    d.apply(add_to_both_sides(1, in_front=True))
    d.apply(take_reciprocal())
    below_one = d.apply(recognize(sigma))
    positive = d.apply(state_sign(r"\sigma(z)"), note=note("quotient_positive"))
    d.apply(chain(positive, below_one))
    return d.qed(r"0 < \sigma(z) < 1")


def _sigmoid_increasing() -> Proof:
    d = begin("sigmoid-increasing")
    ordered = d.assume("a < b")
    sigma = define_sigmoid(d)
    d.apply(multiply_both_sides(-1), on=ordered)
    d.apply(exponentiate())
    d.apply(add_to_both_sides(1, in_front=True))
    d.apply(take_reciprocal())
    d.apply(recognize(sigma))
    return d.qed(r"\sigma(a) < \sigma(b)")


def _sigmoid_at_zero() -> Proof:
    d = begin("sigmoid-at-zero")
    sigma = define_sigmoid(d)
    d.start(r"\sigma(0)")
    d.apply(substitute(sigma))
    d.apply(simplify())
    return d.qed(r"\sigma(0) = \frac{1}{2}")


def _logit_onto(bounded: Proof) -> Proof:
    d = begin("logit-onto")
    sigma, logit = define_sigmoid(d), _define_logit(d)
    witness = d.define(r"p = \sigma(z)", note=note("witness"))
    d.apply(use_lemma(bounded, {}, sigma), note=note("sigmoid_bounded"))
    in_range = d.apply(recognize(witness))
    d.apply(use_lemma(_logit_undoes_sigmoid(), {}, sigma, logit), note=note("logit_undoes"))
    value = d.apply(recognize(witness))
    d.apply(conjoin(in_range, value))
    return d.qed(r"0 < p < 1 \land \operatorname{logit}(p) = z")


def decision_rule() -> list[Proof]:
    """Three implications in a circle, so that each condition follows from every other."""
    d, odds, logit = _two_classes("odds-to-probability")
    d.suppose(r"\mathrm{Odds} > 1")
    d.apply(substitute(odds))
    d.apply(multiply_both_sides("1 - y"))
    d.apply(solve_for("y"))
    first = d.qed(r"\mathrm{Odds} > 1 \implies y > \frac{1}{2}")

    d, odds, logit = _two_classes("probability-to-logit")
    d.suppose(r"y > \frac{1}{2}")
    d.apply(take_reciprocal())
    d.apply(subtract_from_both_sides(1))
    d.apply(combine_fractions())
    d.apply(take_reciprocal())
    d.apply(take_log())
    d.apply(recognize(logit))
    second = d.qed(r"y > \frac{1}{2} \implies z > 0")

    d, odds, logit = _two_classes("logit-to-odds")
    d.suppose("z > 0")
    d.apply(substitute(logit))
    d.apply(exponentiate())
    d.apply(recognize(odds))
    return [first, second, d.qed(r"z > 0 \implies \mathrm{Odds} > 1")]


def _two_classes(title: str) -> tuple[Derivation, Line, Line]:
    d = begin(title)
    d.assume(r"0 < y < 1")
    return d, d.apply(define_odds("y")), d.apply(define_logit("z"))


def logistic_regression() -> Proof:
    d = begin("logistic-regression")
    score = d.define(r"z = \beta_0 + \sum_{j=1}^{n} \beta_j x_j", note=note("linear_score"))
    model = d.define(r"p = \frac{1}{1 + e^{-z}}", note=note("sigmoid_of_score"))
    d.apply(define_odds("p"))
    d.apply(substitute(model))
    d.apply(combine_fractions(), note=note("clear_inner_fractions"))
    odds = d.apply(substitute(score))
    logit = d.apply(take_log(), note=note("logit_is_linear"))
    d.apply(conjoin(odds, logit))
    return d.qed(
        r"\mathrm{Odds} = e^{\beta_0 + \sum_{j=1}^{n} \beta_j x_j}"
        r" \land \log \mathrm{Odds} = \beta_0 + \sum_{j=1}^{n} \beta_j x_j"
    )
