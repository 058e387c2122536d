from fractions import Fraction

import oracle
import pytest
import sympy as sp
from applying import written
from hypothesis import given, settings
from hypothesis import strategies as st

import derive
from derive.bridge import ForAll, from_sympy, read_sympy, to_sympy
from derive.bridge.parts import same
from derive.errors import DeriveError, LimitExceeded
from derive.reader import read_statement, read_term
from derive.terms import Term
from derive.terms import build as b

x, y, t, a, i, j, K = sp.symbols("x y t a i j K")
z = sp.IndexedBase("z")


@pytest.mark.parametrize(
    ("latex", "expression"),
    [
        (r"\frac{1}{1 + e^{-t}}", 1 / (1 + sp.exp(-t))),
        (r"\frac{e^t}{1 + e^t}", sp.exp(t) / (1 + sp.exp(t))),
        (r"1 + \sum_{j=1}^{K-1} e^{z_j}", sp.Sum(sp.exp(z[j]), (j, 1, K - 1)) + 1),
        (r"x - a y", x - y * a),
        (r"a^2 + 2 a x + x^2 + 2 a + 2 x + 1", sp.expand((x + a + 1) ** 2)),
        (r"1 - x", 1 - x),
        (r"x^2 + 2 x + 1", sp.expand((x + 1) ** 2)),
        (r"-\frac{x}{2 \sqrt{y}}", -x / 2 / sp.sqrt(y)),
        (r"x^{-a}", x**-a),
        (r"\hat{\theta} \log |x|", sp.Symbol("thetahat") * sp.log(abs(x))),
        (r"\delta_{ij} z_1", sp.KroneckerDelta(i, j) * z[1]),
        (r"\frac{d}{dx} x^2", sp.Derivative(x**2, x)),
        (r"\lim_{x \to 0} \frac{|x|}{x}", sp.Limit(abs(x) / x, x, 0, "+-")),
    ],
)
def test_formula_crosses_both_ways(latex, expression):
    term = read_term(latex)
    assert to_sympy(term) == expression
    if "delta" in latex:
        assert same(from_sympy(expression), term)
    else:
        assert written(from_sympy(expression)) == written(term)


@pytest.mark.parametrize(
    "latex",
    [
        r"P(A \cap B \mid C_i) = p(x \mid y)",
        r"P(Y = 1) > 0",
        r"\sum_{j=1, j \ne i}^{K} z_j = \prod_{j=3}^{K} z_j",
        r"\sqrt[3]{x} \ne \bar{x}_{i} + x^{(i)}",
        r"0 < y < 1",
        r"x > 1 \implies f(x) \ge f'(x)",
        r"\forall i \in \{2, \dots, K\}: z_i = \max(a, b)",
    ],
)
def test_statement_comes_back_as_written(latex):
    term = read_statement(latex)
    assert from_sympy(to_sympy(term), term) == term


def test_result_is_ordinary_sympy():
    softmax = to_sympy(
        read_statement(
            r"\forall i \in \{1, \dots, K\}: P(C_i \mid X) = \frac{e^{z_i}}{\sum_{j=1}^K e^{z_j}}"
        )
    )
    assert isinstance(softmax, sp.Eq)
    assert softmax.rhs.subs({K: 2, i: 1}).doit().subs({z[1]: 0, z[2]: 0}) == sp.Rational(1, 2)
    assert str(softmax.lhs) == "P(C[i] | X)"
    assert r"\mid" in sp.latex(softmax)


@pytest.mark.parametrize("latex", ["x = x", "1 > 2", r"\prod_{i=2}^{K} 0 = 0"])
def test_relation_is_not_evaluated(latex):
    assert to_sympy(read_statement(latex)).is_Relational


def test_bound_index_is_kept_apart_from_a_free_one():
    softmax = to_sympy(read_term(r"\frac{e^{z_i}}{\sum_{i=1}^{2} e^{z_i}}"))
    (series,) = softmax.atoms(sp.Sum)
    assert series.variables != [i]


def test_sum_that_runs_backwards_is_empty():
    assert to_sympy(read_term(r"\sum_{i=5}^{1} i")).doit() == 0
    assert to_sympy(read_term(r"\sum_{i=10}^{K} 1")).subs(K, 3).doit() == 0
    with pytest.raises(DeriveError, match="backwards"):
        from_sympy(sp.Sum(i, (i, 5, 1)))


def test_assumption_keeps_its_quantifier():
    term = read_statement(r"\forall i \in \{1, \dots, K\}: z_i > 0")
    assert to_sympy(term, quantified=True) == ForAll(i, 1, K, z[i] > 0)
    assert from_sympy(ForAll(i, 1, K, z[i] > 0).subs(i, 2)) == term
    assert read_statement(sp.latex(ForAll(i, 1, K, x > i))).op == "forall"
    with pytest.raises(DeriveError):
        ForAll(i, 1, "K", z[i] > 0)


def test_odd_root_is_real():
    assert to_sympy(read_term(r"\sqrt[3]{-8}")) == -2


def test_decimals_are_exact():
    assert to_sympy(read_term(r"200 \cdot 1.1")) == 220
    assert from_sympy(sp.Float(1.1)) == read_term("1.1")
    assert from_sympy(sp.Float(0.1 + 0.2)) == read_term("0.30000000000000004")
    assert from_sympy(sp.Float("1e-20")) == read_term("0.00000000000000000001")


@pytest.mark.parametrize(
    "expression",
    [
        sp.Mul(x, 1 / x, evaluate=False),
        sp.Mul(0, 1 / x, evaluate=False),
        sp.Pow(x, 0, evaluate=False),
        sp.Pow(1 / x, -1, evaluate=False),
        sp.exp(sp.log(x), evaluate=False),
    ],
)
def test_unevaluated_expression_keeps_its_conditions(expression):
    with pytest.raises(oracle.Undefined):
        oracle.value(from_sympy(expression), {"x": 0})


def test_base_of_a_logarithm_is_kept():
    assert from_sympy(sp.log(x, 2, evaluate=False)) == read_term(r"\log_2 x")


def test_untouched_terms_keep_their_order():
    source = read_term(r"y - \ln t + a + x (x + 1)")
    result = from_sympy(sp.expand(to_sympy(source)), source)
    assert result == read_term(r"y - \ln t + a + x^2 + x")


def test_a_free_dummy_is_refused():
    with pytest.raises(DeriveError, match="Dummy"):
        derive.prove(sp.Dummy("u") > 0, ["i > 0"])


def test_a_left_out_value_stays_inside_its_sum():
    total = sp.Sum(sp.Piecewise((0, sp.Eq(j, 2 * i)), (1, True)), (i, 1, 3), (j, 1, 3))
    with pytest.raises(DeriveError, match="Piecewise"):
        from_sympy(total)


def test_a_declared_function_says_nothing_of_its_argument():
    f = sp.Function("f", positive=True)
    claim = sp.Gt(x * f(sp.log(x)), 0, evaluate=False)
    assert not derive.prove(claim)
    assert derive.prove(claim, [x > 0])


def test_an_index_keeps_its_declared_sign():
    n = sp.Symbol("n", integer=True, negative=True)
    claim = sp.Lt(n * sp.exp(z[n] + sp.Sum(z[j], (j, 1, K))), 0, evaluate=False)
    assert derive.prove(claim).status != "refuted"


def test_one_sign_serves_one_root():
    roots = [abs(x) ** sp.Rational(1, n) for n in (3, 5)]
    product = sp.Mul(sp.sign(x), *roots, evaluate=False)
    assert not derive.prove(sp.Eq(product, abs(x) ** sp.Rational(8, 15), evaluate=False))


def test_dummy_gets_a_name_of_its_own():
    dummy = sp.Dummy("i")
    term = from_sympy(sp.Sum(z[dummy] * z[i], (dummy, 1, K)))
    assert same(term, read_term(r"\sum_{k=1}^{K} z_k z_i"))


@pytest.mark.parametrize(
    ("assumptions", "expected"),
    [
        ({}, []),
        ({"real": True}, []),
        ({"positive": True}, ["v > 0"]),
        ({"nonpositive": True}, [r"v \le 0"]),
        ({"nonzero": True}, [r"v \ne 0"]),
        ({"integer": True, "positive": True}, [r"v \in \{1, 2, \dots\}"]),
    ],
)
def test_assumptions_become_statements(assumptions, expected):
    _, declared = read_sympy([sp.Symbol("v", **assumptions) + 1])
    assert declared == [read_statement(text) for text in expected]


def test_family_is_declared_over_the_range_of_its_sum():
    w = sp.IndexedBase("w", positive=True)
    n, k = sp.symbols("n k", integer=True, positive=True)
    _, declared = read_sympy([sp.Sum(w[k], (k, 1, n))])
    expected = [r"n \in \{1, 2, \dots\}", r"\forall k \in \{1, \dots, n\}: w_k > 0"]
    assert declared == [read_statement(text) for text in expected]


def nested(depth):
    expression = x
    for _ in range(depth):
        expression = sp.sin(expression, evaluate=False)
    return expression


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("__import__('os')", "not str"),
        (sp.Eq(x, x), "already evaluated"),
        (sp.I * x, "no meaning"),
        (sp.Integral(x, x), "no meaning"),
        (sp.Symbol("e") + 1, "cannot be called e"),
        (sp.Symbol("a b"), "cannot be written"),
        (x + sp.Symbol("x", positive=True), "create each name once"),
        (sp.Symbol("n", even=True), "declared even"),
        (sp.Symbol("A", commutative=False), "cannot state"),
        (sp.Integer(10) ** 5000, "digits"),
        (nested(150), "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused(expression, message):
    with pytest.raises(DeriveError, match=message):
        read_sympy([expression])


@pytest.mark.parametrize("latex", ["9^{9^{9^9}}", "(2 x)^{10^9}", r"e^{10^9 \log 9}"])
def test_huge_power_is_refused_before_sympy_starts(latex):
    with pytest.raises(LimitExceeded):
        to_sympy(read_term(latex))


LEAVES = st.sampled_from([b.var("x"), b.var("y"), b.ONE, b.TWO, b.number(3), b.PI])
TERMS = st.recursive(
    LEAVES,
    lambda inner: st.one_of(
        st.builds(b.add, inner, inner, inner),
        st.builds(b.sub, inner, inner),
        st.builds(b.mul, inner, inner),
        st.builds(b.div, inner, inner),
        st.builds(b.neg, inner),
        st.builds(b.exp, inner),
        st.builds(b.power, inner, st.sampled_from([b.TWO, b.number(-1), b.number(3)])),
        st.builds(lambda u: Term("root", (b.add(b.ONE, b.mul(u, u)), b.TWO)), inner),
    ),
    max_leaves=9,
)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(TERMS)
def test_round_trip_keeps_the_value(term):
    point = {"x": Fraction(3, 7), "y": Fraction(-11, 13)}
    try:
        oracle.value(term, point)
    except (oracle.Undefined, oracle.Unable):
        return
    expression = to_sympy(term)
    for back in (from_sympy(expression), from_sympy(expression, term)):
        assert oracle.holds(b.rel(back, "=", term), point)
