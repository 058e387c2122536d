"""A printed term is that term and no other."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from derive.reader import read_statement
from derive.render import latex, text
from derive.render.notation import notation
from derive.render.picture import Painter
from derive.terms import Term
from derive.terms import build as b
from derive.terms.shape import fault_in

i, j, x, y, K = map(b.var, "ijxyK")
NAMES = ["x", "y", "d", "α", "Odds", "hat:y", "bold:w", "x_data", "i_1", "θ*", "y'", "w*'", "ℓ"]
LEAVES = st.sampled_from(
    [*map(b.var, NAMES), b.ONE, b.TWO, b.number(10), Term("num", (), "0.5"), b.E, b.PI]
)
INDICES = st.sampled_from([i, j, K, b.ONE, b.add(i, b.ONE), b.mul(b.TWO, i), b.mul(i, j)])


def node(op, names, *args):
    return st.builds(Term, st.just(op), st.tuples(*args), st.sampled_from(names))


def compound(term):
    variable = st.sampled_from([x, y, b.entry("z", j)])
    event = st.sampled_from([b.var("A"), b.entry("C", i), b.rel(b.var("Y"), "=", b.ONE)])
    index = st.sampled_from([i, j])
    return st.one_of(
        node("add", [""], term, term),
        node("add", [""], term, term, term),
        node("neg", [""], term),
        node("mul", ["", "dot"], term, term),
        node("mul", [""], term, term, term),
        node("div", ["", "/"], term, term),
        node("pow", [""], term, term),
        node("root", [""], term, st.sampled_from([b.TWO, b.number(3), K])),
        node("fn", ["exp", "log", "ln", "abs", "tanh", "gamma", "erf", "factorial"], term),
        node("fn", ["max", "binom", "log"], term, term),
        node("call", ["f", "logit", "g'"], term),
        node("call", ["h_"], index, term),
        node("entry", ["z", "hat:z", "v_a", "u^", "u*", "u'"], INDICES),
        node("entry", ["M", "u^"], INDICES, INDICES),
        node("delta", [""], index, index),
        node("prob", ["P", "Pr", "q"], event | node("cap", ["", ","], event, event), event),
        node("sum", [""], index, term, term, term),
        node("prod", [""], index, st.just(b.ONE), st.just(K), term),
        node("sum", [""], st.just(j), st.just(b.ONE), st.just(K), term, st.just(i)),
        node("limit", ["", "+", "-"], st.just(x), term, term),
        node("diff", ["d", "partial"], term, variable),
    )


def connected(statement):
    return st.one_of(
        node("and", [""], statement, statement),
        node("implies", [""], statement, statement),
        node("forall", [""], st.sampled_from([i, j]), st.just(b.ONE), st.just(K), statement),
        st.builds(lambda p, q: b.all_of(b.implies(p, q), b.implies(q, p)), statement, statement),
    )


QUANTITIES = st.recursive(LEAVES, compound, max_leaves=8)
SIMPLE = st.one_of(
    node("rel", ["=", "!=", "<", ">="], LEAVES, LEAVES),
    st.builds(
        b.within,
        st.just(K),
        st.sampled_from([b.ONE, b.number(-1), j, b.MINUS_INFINITY]),
        st.sampled_from([b.ONE, b.number(3), i, b.INFINITY]),
    ),
    node("defined", [""], QUANTITIES),
    st.just(b.all_of(b.rel(b.ZERO, "<", y), b.rel(y, "<", b.ONE))),
)


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(node("rel", ["="], st.just(K), QUANTITIES) | st.recursive(SIMPLE, connected, max_leaves=5))
def test_latex_reads_back_as_the_same_term(term):
    assert read_statement(latex.formula(term), functions=["h_"]) == term, latex.formula(term)


def small_terms():
    """Every term of up to two operations, over names that are easy to mistake for each other."""
    leaves = [*map(b.var, ["x", "d", "dx", "xx", "x_i", "x_xx", "log", "i"]), b.TWO]
    unary = [
        b.neg,
        lambda t: b.fn("log", t),
        lambda t: b.fn("abs", t),
        lambda t: b.fn("factorial", t),
        lambda t: b.entry("x", t),
        lambda t: b.entry("x^", t),
        lambda t: Term("call", (t,), "x"),
        lambda t: Term("prob", (t,), "x"),
        lambda t: Term("root", (t, b.TWO)),
        lambda t: Term("sum", (i, b.ONE, K, t)),
        lambda t: Term("diff", (t, x), "d"),
    ]
    binary = [b.add, b.mul, b.div, b.power]
    once = [make(t) for make in unary for t in leaves]
    once += [make(s, t) for make in binary for s, t in product(leaves, repeat=2)]
    twice = [make(t) for make in unary for t in once]
    for make, t, leaf in product(binary, once, (x, b.TWO)):
        twice += (make(t, leaf), make(leaf, t))
    return [term for term in leaves + once + twice if not fault_in(term, statement=False)]


def drawn(term):
    picture = Painter(unicode=True).draw(notation(term, stacks_scripts=False))
    return "\n".join("".join(words for words, _ in line) for line in picture.lines)


def in_ascii(term):
    return text.formula(term, unicode=False)


@pytest.mark.parametrize("show", [latex.formula, text.formula, in_ascii, drawn])
def test_no_two_small_terms_look_alike(show):
    seen = {}
    for term in small_terms():
        assert seen.setdefault(show(term), term) == term


def test_no_two_statements_look_alike():
    p, q = b.rel(x, "<", i), b.rel(i, "<", y)
    statements = [p, q]
    for _ in range(2):
        pairs = list(product(statements, repeat=2))
        statements = [p, q, *(b.forall(i, b.ONE, K, s) for s in statements)]
        statements += [join(*pair) for join in (b.all_of, b.implies) for pair in pairs]
    assert len({text.formula(s) for s in statements}) == len(set(statements)) > 200
