import pickle
from concurrent.futures import ThreadPoolExecutor

import flint
import pytest
from formulas import decided, statements

from derive.errors import LimitExceeded
from derive.kernel.errors import BadDefinition
from derive.prover.conventions import UnclearRange
from derive.prover.decide import satisfiable
from derive.render.text import formula


def values_of(decision):
    return {formula(name): value.decimal for name, value in decision.counterexample.values}


def test_a_counterexample_has_the_smallest_size_and_small_numbers():
    decision = decided("|- (Σ_i x_i)^2 = Σ_i x_i^2")
    assert values_of(decision) == {"K": "2", "x_1": "1", "x_2": "1"}
    assert [side.decimal for side in decision.counterexample.sides] == ["4", "2"]


def test_a_counterexample_satisfies_the_given_equations():
    values = values_of(decided("Σ_i p_i = 1 ;; ∀i: p_i > 0 |- Σ_i p_i^2 = 1"))
    assert values == {"K": "2", "p_1": "0.5", "p_2": "0.5"}


def test_a_refutation_can_be_sent_to_another_process():
    decision = decided(r"|- e^x = 1 + x")
    assert pickle.loads(pickle.dumps(decision)).counterexample == decision.counterexample


def test_a_tiny_gap_is_shown_with_enough_digits():
    left, right = decided(r"|- 1 + e^{-40} = 1").counterexample.sides
    assert left.decimal.startswith("1.00000000000000000") and right.decimal == "1"


def test_an_opaque_function_is_refuted_through_a_polynomial():
    (definition,) = decided("|- f(x + y) = f(x) + f(y)").counterexample.functions
    assert formula(definition).startswith("f(x) = ")


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("|- x/x = 1", r"x \ne 0"),
        ("|- Σ_i \\log p_i = \\log \\prod_{i=1}^K p_i", "∀i: p_i > 0"),
        (r"|- \frac{d}{dx} \log x = 1/x", "x > 0"),
    ],
)
def test_a_conditional_step_names_just_what_it_needs(text, condition):
    decision = decided(text)
    assert (decision.status, decision.conditions) == ("conditional", tuple(statements(condition)))
    assert decision.record.assumptions[-1:] == decision.conditions


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("a x = a y |- x = y", r"a \ne 0"),
        (r"|- \sqrt{x^2} = x", "x > 0"),
        (r"|- \sum_{i=10}^K 1 = K - 9", r"K \ge 10"),
    ],
)
def test_a_step_with_a_counterexample_and_a_mending_condition(text, condition):
    strict, lenient = decided(text), decided(text, prefer_conditions=True)
    assert (strict.status, lenient.status) == ("refuted", "conditional")
    assert strict.conditions == lenient.conditions == tuple(statements(condition))


@pytest.mark.parametrize(
    "text",
    [
        r"x \le 0 |- \sqrt{x} = x",  # x >= 0 would pin x
        r"x < 0 |- \sqrt{x^2} = x",  # x > 0 contradicts the given
        r"|- \frac{1}{x} > 0",  # x > 0 is the claim itself
    ],
)
def test_a_condition_may_not_pin_contradict_or_restate(text):
    assert decided(text, prefer_conditions=True).status in ("refuted", "unknown")


def test_the_conditions_are_the_plainest_ones():
    conditions = decided(r"|- \log(a c) = \log a + \log c").conditions
    assert conditions == tuple(statements("a > 0", "c > 0"))


def test_unknown_says_how_often_the_claim_held():
    decision = decided(r"|- \sin(x + y) = \sin(x) \cos(y) + \cos(x) \sin(y)")
    assert decision.status == "unknown" and decision.held_at > 50


@pytest.mark.parametrize(
    ("text", "conventions"),
    [
        ("|- z_i \\le z_i + 0 Σ_j z_j", [r"K \in \{1, 2, \dots\}", r"i \in \{1, \dots, K\}"]),
        ("|- z_i = z_i", [r"i \in \mathbb{Z}"]),
        (
            r"|- z_i + \sum_{j=1}^{K-1} z_j = z_i + Σ_j z_j - z_K",
            [r"K \in \{1, 2, \dots\}", r"i \in \{1, \dots, K\}"],
        ),
    ],
)
def test_conventions_become_assumptions(text, conventions):
    assert decided(text).assumptions == tuple(statements(*conventions))


def test_ranges_that_cannot_be_compared_are_asked_for():
    with pytest.raises(UnclearRange, match="index i"):
        decided(r"|- a_i c_i = \sum_{j=1}^K a_j + \sum_{j=1}^N c_j")


def test_a_function_whose_parameter_hides_in_another_name_is_refused():
    with pytest.raises(BadDefinition):
        decided("y = 2x ;; f(x) = x + y |- f(3) = 9")


@pytest.mark.parametrize(
    ("texts", "expected"),
    [(["x > 0", "x^2 = 2"], True), (["x > 0", "x + y = 0", "y > 0"], False)],
)
def test_satisfiable(texts, expected):
    assert satisfiable(statements(*texts)) is expected


@pytest.mark.parametrize(
    "text",
    [
        "|- 9^{9^{9^9}} = 1",
        r"|- \frac{d^{40}}{dx^{40}} e^{x^2} = 1",
        r"x > 0 |- \sum_{i=1}^{300} \frac{1}{x+i} = \sum_{i=1}^{300} \frac{1}{i+x}",
        "|- (a+b+c+d)^{500} = (d+c+b+a)^{500} + 0",
    ],
)
def test_work_past_a_limit_is_refused(text):
    with pytest.raises(LimitExceeded):
        decided(text)


def test_threads_get_the_same_verdicts_and_leave_the_precision_alone():
    texts = [r"|- 1 + e^{-40} = 1", "a x = a y |- x = y", r"|- e^{\pi} > \pi^e", "|- x/x = 1"] * 8
    before = flint.ctx.prec

    def verdict(text):
        decision = decided(text)
        settled = decision._replace(witness=None, mending=None)
        return settled, decision.conditions, decision.counterexample

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(verdict, texts)) == list(map(verdict, texts))
    assert flint.ctx.prec == before
