import pytest
import sympy

import derive

a, x, y = sympy.symbols("a x y")


def test_a_proved_verdict_is_true_and_its_proof_verifies():
    verdict = derive.prove(r"y = \frac{1}{1+e^{-z}}", given=[r"z = \log\frac{y}{1-y}"])
    assert verdict and verdict.status == derive.Status.PROVED == "proved"
    assert (verdict.conditions, verdict.counterexample) == ((), None)
    assert derive.verify(verdict.proof.to_json()) == verdict.proof


def test_a_conditional_verdict_is_false_and_its_proof_assumes_the_condition():
    verdict = derive.prove(r"\frac{x}{x} = 1")
    assert not verdict and verdict.status == "conditional"
    assert verdict.conditions == verdict.proof.assumptions == (sympy.Ne(x, 0),)


def test_a_counterexample_can_be_checked():
    verdict = derive.prove("x = y", given="a x = a y")
    values = verdict.counterexample.values
    assert not verdict and verdict.proof is None
    assert (a * x - a * y).subs(values) == 0 != (x - y).subs(values)
    assert verdict.counterexample.sides == (values[x], values[y])
    assert verdict.conditions == (sympy.Ne(a, 0),)
    assert "a = 0" in repr(verdict.counterexample)


def test_contradictory_givens_prove_nothing():
    verdict = derive.prove("x = 1", given=["x > 2", "x < 1"])
    assert (bool(verdict), verdict.status, verdict.contradictory) == (False, "unknown", True)
    assert "contradict" in verdict.reason


def test_sympy_and_latex_mix():
    assert derive.prove(sympy.Eq(y, x / 2), given=["2 y = x"])
    assert derive.prove("x(x + 1) > 0", given=x > 0)
    assert derive.prove("y = p(p + 1)", given=[sympy.Eq(y, sympy.Symbol("p") ** 2 + x), "x = p"])


def test_the_assumptions_of_a_proof_give_its_conclusion():
    proof = derive.run("softmax")
    assert derive.prove(proof.conclusion, given=proof.assumptions)


def test_what_a_symbol_was_declared_to_be_is_assumed():
    positive = sympy.Symbol("t", positive=True)
    verdict = derive.prove(sympy.Gt(positive + 1, 1, evaluate=False))
    assert verdict and verdict.proof.assumptions == (sympy.Symbol("t") > 0,)


@pytest.mark.parametrize("claim", ["x +", "", "__import__('os')", x + 1, None, 3, True, b"x = x"])
def test_what_is_not_a_claim_is_refused(claim):
    with pytest.raises(derive.DeriveError):
        derive.prove(claim)


def test_a_verdict_prints_in_either_language():
    assert str(derive.prove("x > 0")).startswith("refuted")
    assert "반례" in str(derive.prove("x > 0", lang="ko"))
