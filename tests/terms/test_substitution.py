import pickle

import pytest
from formulas import statements

from derive.errors import LimitExceeded, MalformedProof
from derive.reader import read_term
from derive.terms import Term
from derive.terms import build as b
from derive.terms.shape import fault_in, term_from_json, term_to_json
from derive.terms.substitution import alike, instantiate, substitute
from derive.terms.unrolling import unrolled


def test_a_bound_index_is_not_replaced():
    term = read_term(r"z_i + \sum_{i=1}^{i} z_i")
    assert substitute(term, {"i": b.var("K")}) == read_term(r"z_K + \sum_{i=1}^{K} z_i")


def test_a_value_is_not_captured():
    result = substitute(read_term(r"\sum_{i=1}^K x z_i"), {"x": read_term("z_i")})
    assert alike(result, read_term(r"\sum_{j=1}^K z_i z_j"))
    assert result.free == {"i", "K"}


def test_a_family_is_replaced_at_every_index():
    meanings = {read_term("z_i"): read_term("w_i + c_j")}
    result = instantiate(read_term(r"z_K + \sum_{j=1}^K z_j"), meanings)
    assert alike(result, read_term(r"(w_K + c_j) + \sum_{k=1}^K (w_k + c_j)"))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (r"\sum_{i=1}^K z_i", r"\sum_{j=1}^K z_j", True),
        (r"\sum_{i=1}^K z_i", r"\sum_{j=1}^K z_i", False),
        (r"\sum_{i=1}^K z_j", r"\sum_{j=1}^K z_j", False),
        (r"\sum_{i=1}^{i} z_i", r"\sum_{j=1}^{i} z_i", False),
        (r"\sum_{i=1}^K z_i", r"\prod_{i=1}^K z_i", False),
    ],
)
def test_terms_are_alike_up_to_bound_names(first, second, expected):
    assert alike(read_term(first), read_term(second)) is expected
    assert alike(read_term(second), read_term(first)) is expected


def test_a_term_survives_json_and_pickle():
    (term,) = statements(r"∀i: P(C_i \mid X) = \frac{e^{z_i}}{Σ_j e^{z_j}}")
    assert term_from_json(term_to_json(term)) == term == pickle.loads(pickle.dumps(term))


@pytest.mark.parametrize("data", [None, [], ["var"], ["var", 1], ["add", "", "x"]])
def test_json_that_is_no_tree_is_refused(data):
    with pytest.raises(MalformedProof):
        term_from_json(data)


@pytest.mark.parametrize(
    "term",
    [
        b.var("e"),
        b.var("#0"),
        b.var(r"\input"),
        Term("num", (), "-1"),
        Term("num", (), "1e9"),
        Term("add", (b.ONE,)),
        Term("call", (b.ONE,), "log"),
        b.entry("δ", b.ONE, b.TWO),
        b.add(b.ONE, b.rel(b.ONE, "=", b.ONE)),
        Term("sum", (b.ONE, b.ONE, b.TWO, b.ONE)),
        Term("diff", (b.ONE, b.TWO), "d"),
        Term("root", (b.ONE, b.ZERO)),
    ],
)
def test_a_tree_that_is_no_formula_is_refused(term):
    assert fault_in(term, statement=False)


def test_deep_nesting_is_refused():
    term = b.ONE
    for _ in range(500):
        term = b.neg(term)
    with pytest.raises(LimitExceeded):
        fault_in(term, statement=False)


@pytest.mark.parametrize(
    ("series", "expected"),
    [
        (r"1 + \sum_{j=1}^{3-1} z_{j+1}", "1 + z_2 + z_3"),
        (r"x - \sum_{j=1}^{2} z_j", "x - (z_1 + z_2)"),
        (r"\sum_{j=1, j \ne 2}^{3} z_j", "z_1 + z_3"),
        (r"\prod_{j=2}^{1} z_j", "1"),
    ],
)
def test_a_fixed_length_is_written_out(series, expected):
    assert unrolled(read_term(series)) == read_term(expected)


def test_a_huge_sum_is_not_written_out():
    with pytest.raises(LimitExceeded):
        unrolled(read_term(r"\sum_{j=1}^{1000000} z_j"))
