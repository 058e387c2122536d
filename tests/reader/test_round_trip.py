"""Printing a term and reading it back gives the same term."""

from hypothesis import given, settings
from hypothesis import strategies as st

from derive.reader import read_statement
from derive.reader.context import mapped
from derive.render.latex import formula
from derive.terms import Term
from derive.terms import build as b
from derive.terms.tree import FUNCTIONS, RELATIONS


def node(op, *args, names=("",)):
    return st.builds(Term, st.just(op), st.tuples(*args), st.sampled_from(names))


def several(op, parts, names=("",)):
    args = st.lists(parts, min_size=2, max_size=3).map(tuple)
    return st.builds(Term, st.just(op), args, st.sampled_from(names))


letters = node("var", names=("i", "j", "k"))
sizes = st.sampled_from([b.var("K"), b.sub(b.var("K"), b.ONE), b.number(12)])
starts = st.sampled_from([b.ZERO, b.ONE, b.TWO, b.var("m")])
indices = letters | sizes | st.sampled_from([b.ONE, b.add(b.var("i"), b.ONE)])
variables = node("var", names=("x", "a", "d", "σ", "hat:y", "bold:w", "Odds", "v_max", "θ*", "x'"))
entries = node("entry", indices, names=("z", "hat:β", "u_a", "y^"))
entries |= node("entry", indices, indices, names=("A", "x^"))
events = node("var", names=("B", "C")) | node("entry", letters, names=("C",))
events |= several("cap", events, ("", ",")) | node("rel", variables, starts, names=("=", "<"))
leaves = st.one_of(
    node("num", names=("0", "1", "2", "10", "0.5")),
    node("const", names=("e", "pi")),
    variables,
    entries,
    node("delta", indices, indices),
    node("prob", events, names=("P", "Pr")),
    node("prob", events, events, names=("P", "q")),
)


def compounds(terms):
    return st.one_of(
        several("add", terms),
        several("mul", terms, ("", "dot")),
        node("neg", terms),
        node("div", terms, terms, names=("", "/")),
        node("pow", terms, terms),
        node("root", terms, st.sampled_from([b.TWO, b.number(3), b.var("n")])),
        node("fn", terms, names=[name for name, counts in FUNCTIONS.items() if 1 in counts]),
        node("fn", terms, terms, names=[name for name, counts in FUNCTIONS.items() if 2 in counts]),
        node("call", terms, names=("f", "g'", "logit")),
        node("call", letters, terms, names=("h", "h_")),
        *(node(op, letters, starts, sizes, terms) for op in ("sum", "prod")),
        node("sum", letters, starts, sizes, terms, st.just(b.var("l"))),
        node("diff", terms, variables | entries, names=("d", "partial")),
        node("limit", st.just(b.var("t")), terms, terms, names=("", "+", "-")),
    )


terms = st.recursive(leaves, compounds, max_leaves=6)
statements = st.recursive(
    node("rel", terms, terms, names=tuple(RELATIONS))
    | node("defined", terms)
    | node("in", letters, starts | st.just(b.MINUS_INFINITY), sizes | st.just(b.INFINITY)),
    lambda parts: (
        several("and", parts)
        | node("implies", parts, parts)
        | node("forall", letters, starts, sizes, parts)
    ),
    max_leaves=3,
)


def without_dots(term):
    """Two numbers side by side need a multiplication sign, whether or not one was written."""
    return mapped(term, lambda part: Term("mul", part.args) if part.op == "mul" else part)


@settings(derandomize=True, deadline=None, max_examples=400, database=None)
@given(statements)
def test_a_printed_statement_reads_back(statement):
    assert without_dots(read_statement(formula(statement))) == without_dots(statement)
