import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import sympy as sp
from applying import begun, gives

import derive
from derive import Derivation, DeriveError, registry
from derive.derivation import collecting
from derive.kernel.errors import StepRejected
from derive.kernel.record import Inference
from derive.reader import read_statement
from derive.steps import (
    add_to_both_sides,
    define_logit,
    define_odds,
    divide_through,
    expand,
    exponentiate,
    solve_for,
    substitute,
    use_lemma,
)

x, y, z = sp.symbols("x y z")


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    monkeypatch.setattr(registry, "_MOVES", dict(registry._MOVES))


def up_to_solving():
    d = Derivation("Sigmoid from the logit")
    d.assume(r"0 < y < 1")
    d.apply(define_odds("y"))
    d.apply(define_logit("z"))
    d.apply(exponentiate())
    d.apply(solve_for("y"))
    return d


def test_sigmoid_from_the_logit():
    d = up_to_solving()
    line = d.apply(divide_through("e^z"))
    proof = d.qed(r"y = \frac{1}{1+e^{-z}}")
    assert proof.conclusion == line.statement == sp.Eq(y, 1 / (1 + sp.exp(-z)))
    assert len(proof.steps) == 5
    assert derive.verify(proof.to_json()).conclusion == proof.conclusion


def test_sympy_wherever_a_formula_is_taken():
    d = Derivation()
    d.assume(sp.Eq(2 * x + 1, y))
    assert d.apply(solve_for(x)).rhs == (y - 1) / 2
    assert len(d.qed(sp.Eq(x, (y - 1) / 2)).assumptions) == 1


def test_declared_signs_are_assumed_openly():
    a = sp.Symbol("a", positive=True)
    d = Derivation()
    d.assume(sp.Eq(a * x, y))
    d.apply(solve_for(x))
    assert d.qed().record.assumptions[1] == read_statement("a > 0")


def test_declared_sign_of_a_defined_name_is_not_assumed():
    w = sp.Symbol("w", positive=True)
    d = Derivation()
    d.define(sp.Eq(w, x + 1))
    with pytest.raises(StepRejected):
        d.claim(sp.Gt(w, 0, evaluate=False))


@pytest.mark.parametrize("on", [lambda line: line, lambda line: "A1", lambda line: "x - 1 = y"])
def test_move_on_an_earlier_line(on):
    d = Derivation()
    first = d.assume("x - 1 = y")
    d.assume("z > 0")
    assert d.apply(solve_for("x"), on=on(first)).term == read_statement("x = y + 1")
    assert d.qed().record.steps[0].uses == ("A1",)


def test_rewriting_is_kept_to_a_side_or_a_place():
    line = "(a + 1)^2 = (b + 1)^2 + 2 (c + 1)"
    gives(line, expand(), "a^2 + 2 a + 1 = (b + 1)^2 + 2 (c + 1)", side="left")
    gives(line, expand(), "(a + 1)^2 = (b + 1)^2 + 2 c + 2", at="2 (c + 1)")


def test_hypothesis_is_carried_along():
    d = Derivation()
    d.suppose("2 x > 6")
    d.apply(solve_for("x"))
    assert d.qed(r"2 x > 6 \implies x > 3").record.assumptions == ()


def test_claim_is_justified_by_the_prover():
    d = begun("x = 2 y; y > 1")
    d.claim("x > 2")
    with pytest.raises(StepRejected):
        d.claim("x > 3")
    assert d.qed("x > 2").steps[0].move == "claim"


def test_failed_step_names_the_move_both_sides_and_the_rest():
    @derive.step
    def careless(line):
        return sp.Eq(line.lhs, x**2 + y**2)

    d = begun("(x + y)^2")
    with pytest.raises(StepRejected) as caught:
        d.apply(careless())
    assert sp.expand(derive.bridge.to_sympy(caught.value.residual)) == 2 * x * y
    for part in ("careless", "left side:", "right side:", "left over:"):
        assert part in str(caught.value)
    assert d.apply(expand()).label == "1"


def test_goal_in_another_form_gets_a_checked_step():
    proof = up_to_solving().qed(r"y = \frac{1}{1+e^{-z}}")
    assert proof.steps[-1].move == "qed"


@pytest.mark.parametrize("goal", [r"y = \frac{1}{1+e^{z}}", "z = z"])
def test_goal_that_was_not_reached_is_refused(goal):
    with collecting() as proofs, pytest.raises(DeriveError):
        up_to_solving().qed(goal)
    assert not proofs


def test_lemma_is_listed_and_owes_its_assumptions():
    lemma = begun("t > 0")
    lemma.claim(r"t + \frac{1}{t} > 0")
    proved = lemma.qed()
    d = Derivation()
    with pytest.raises(StepRejected):
        d.apply(use_lemma(proved, {"t": "x"}))
    d.apply(use_lemma(proved, {"t": "e^x"}))
    proof = derive.verify(d.qed(r"e^x + \frac{1}{e^x} > 0").to_json())
    assert len(proof.record.lemmas) == 1


@pytest.mark.parametrize(
    "result",
    [sp.Eq(2 * x, 2 * y), "2 x = 2 y", read_statement("2 x = 2 y"), registry.Proposal("2 x = 2 y")],
)
def test_users_move_returns_only_the_statement(result):
    @derive.step
    def double(line):
        """Double both sides."""
        return result

    d = begun("x = y")
    d.apply(double)
    (step,) = d.qed("2 x = 2 y").record.steps
    assert (step.move, step.note.text, step.uses) == ("double", "Double both sides", ("A1",))
    assert double in registry.moves()


def test_users_move_takes_formulas_and_lines_under_a_quantifier():
    @derive.step
    def add_multiple(line, other, times: sp.Expr):
        return sp.Eq(line.lhs + times * other.lhs, line.rhs + times * other.rhs)

    d = Derivation()
    other = d.assume("u = v")
    d.assume(r"\forall i \in \{1, \dots, n\}: b_i + a_i = 0")
    expected = r"\forall i \in \{1, \dots, n\}: b_i + a_i + c u = c v"
    assert d.apply(add_multiple(other, "c")).term == read_statement(expected)


def test_users_certificate_is_checked_and_not_replaced():
    found = begun("x = y")
    found.claim("2 x = 2 y")
    certificate = found.qed().record.steps[0].certificate

    @derive.step
    def double(line, evidence):
        return "2 x = 2 y", evidence

    assert begun("x = y").apply(double(certificate)).label == "1"
    with pytest.raises(StepRejected):
        begun("x = y").apply(double([Inference("trust_me")]))


def test_a_hint_that_fails_proves_nothing_and_stops_nothing():
    @derive.step
    def propose(line, statement):
        return registry.Proposal(statement, hint=(Inference("trust_me"),))

    assert begun("x = y").apply(propose("2 x = 2 y")).label == "1"
    with pytest.raises(StepRejected):
        begun("x = y").apply(propose("2 x = 3 y"))


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda d: Derivation().apply(expand()), "no line yet"),
        (lambda d: d.qed("x = y"), "no step yet"),
        (lambda d: d.apply("expand"), "takes a move"),
        (lambda d: d.apply(solve_for()), "solve_for"),
        (lambda d: d.apply(expand(), on=9), "no line '9'"),
        (lambda d: d.apply(expand(), side="top"), "side is"),
        (lambda d: d.apply(add_to_both_sides(1), side="left"), "whole line"),
        (lambda d: d.apply(substitute(Derivation().assume("x = 1"))), "another derivation"),
        (lambda d: d.assume(x + 1), "equation or inequality"),
        (lambda d: d.assume(None), "LaTeX or SymPy"),
        (lambda d: d.define("x + 1 = z"), "not a definition"),
        (lambda d: d.define("x = 2"), "already in use"),
        (lambda d: d.define(r"w = \frac{1}{x}"), "failed"),
        (lambda d: d.apply(derive.step(lambda line: None)), "returned nothing"),
    ],
)
def test_misuse_is_a_derive_error(misuse, message):
    with pytest.raises(DeriveError, match=message):
        misuse(begun("x = y"))


def test_line_displays_itself():
    line = up_to_solving().line(4)
    assert repr(line).startswith("(4)  y = ")
    assert line._repr_latex_().startswith(r"$\displaystyle y = \frac{")


def test_each_thread_collects_its_own_proofs():
    def build(count):
        with collecting() as proofs:
            for _ in range(count):
                up_to_solving().qed()
        return len(proofs)

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(build, [1, 2, 3])) == [1, 2, 3]


def test_softmax_stays_clear_of_sympys_slow_imports():
    script = (
        "import sys, sympy, derive; before = set(sys.modules); derive.run('softmax');"
        "print([name for name in set(sys.modules) - before if name.startswith('sympy')])"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.strip() == "[]"


@pytest.mark.parametrize("front", ["", r"\forall i \in \{1, \dots, n\}:"])
def test_users_latex_may_repeat_the_quantifier(front):
    each = r"\forall i \in \{1, \dots, n\}:"
    line = begun(f"{each} a_i = 1").apply(derive.step(lambda line: f"{front} 2 a_i = 2"))
    assert line.term == read_statement(f"{each} 2 a_i = 2")


def test_catalog_entry_that_is_only_cited_is_not_collected():
    with collecting() as proofs:
        shown = derive.run("odds")
        d = begun(
            "0 < y < 1; let z = \\log \\frac{y}{1 - y}; let \\mathrm{Odds} = \\frac{y}{1 - y}"
        )
        d.apply(use_lemma(derive.run("sigmoid"), {}, 1, 2))
        own = d.qed()
    assert proofs == [shown, own]


@pytest.mark.parametrize("formula", [r"y = \infty", r"y_1 = -\infty"])
def test_a_name_cannot_be_infinite(formula):
    with pytest.raises(StepRejected, match="cannot be infinite"):
        Derivation("Infinity").define(formula)
