import pytest
from applying import begun, gives, table

from derive.errors import DeriveError
from derive.steps import (
    absorb_term,
    contract_delta,
    evaluate_sum,
    separate_term,
    shift_index,
    subtract_from_total,
    telescope,
    write_out,
)


@table(
    (r"\sum_{k=0}^{n-1} a_{k+1}", shift_index(1), r"= \sum_{k=1}^{n} a_k"),
    (r"\prod_{k=1}^{n} (k + 1)", shift_index(1), r"= \prod_{k=2}^{n+1} k"),
    (r"\sum_{k=1}^{n} k a_k", shift_index(-1), r"= \sum_{k=0}^{n-1} (k + 1) a_{k+1}"),
    (r"\sum_{k=1}^{n} a_k", separate_term("n"), r"= \sum_{k=1}^{n-1} a_k + a_n"),
    (r"\prod_{k=1}^{n} a_k", separate_term(1), r"= a_1 \prod_{k=2}^{n} a_k"),
    (
        r"i \in \{1, \dots, n\}; \sum_{k=1}^{n} a_k",
        separate_term("i"),
        r"= a_i + \sum_{k=1, k \ne i}^{n} a_k",
    ),
    (r"c + b_0 + \sum_{k=1}^{n} b_k + d", absorb_term(), r"= c + \sum_{k=0}^{n} b_k + d"),
    (r"c - \sum_{k=1}^{n} b_k - b_{n+1}", absorb_term(), r"= c - \sum_{k=1}^{n+1} b_k"),
    (r"a_n \prod_{k=1}^{n-1} a_k", absorb_term(), r"= \prod_{k=1}^{n} a_k"),
    (r"\sum_{k=1}^{n} m_k = M; \sum_{j=2}^{n} m_j", subtract_from_total("A1"), "= M - m_1"),
    (
        r"i \in \{1, \dots, n\}; \sum_{k=1}^{n} m_k = M; \sum_{j=1, j \ne i}^{n} m_j",
        subtract_from_total("A2"),
        "= M - m_i",
    ),
    (r"\prod_{k=1}^{3} (x - r_k)", write_out(), "= (x - r_1) (x - r_2) (x - r_3)"),
    (r"\sum_{i=1}^{2} \sum_{j=1}^{i} A_{ij}", write_out(), "= A_{1,1} + A_{2,1} + A_{2,2}"),
    (r"\sum_{k=1}^{n} k", evaluate_sum(), r"= \frac{n (n + 1)}{2}"),
    (r"\sum_{k=1}^{n} (2 k - 1)", evaluate_sum(), "= n^2"),
    (r"0 < r < 1; \sum_{k=0}^{n-1} r^k", evaluate_sum(), r"= \frac{1 - r^n}{1 - r}"),
    (r"\sum_{k=5}^{1} k", write_out(), "= 0"),
    (r"i \in \{1, \dots, n\}; \sum_{k=1}^{n} \delta_{ik} v_k", contract_delta(), "= v_i"),
    (
        r"i \in \{1, \dots, n\}; \sum_{k=1}^{n} (2 \delta_{ki} v_k - w_k)",
        contract_delta(),
        r"= 2 v_i - \sum_{k=1}^{n} w_k",
    ),
    (r"\sum_{k=1}^{n} (a_{k+1} - a_k)", telescope(), "= a_{n+1} - a_1"),
    (
        r"\sum_{k=1}^{n} \left(\frac{1}{k} - \frac{1}{k+1}\right)",
        telescope(),
        r"= \frac{1}{1} - \frac{1}{n+1}",
    ),
    (r"\prod_{k=1}^{n} \frac{k+1}{k}", telescope(), "= n + 1"),
)
def test_move_writes_the_line(lines, move, expected):
    gives(lines, move, expected)


@table(
    (r"\sum_{k=1}^{n} k a_k", evaluate_sum(), "no sum of a polynomial"),
    (r"\sum_{k=1}^{n} \frac{1}{k}", evaluate_sum(), "no sum of a polynomial"),
    (r"\sum_{k=5}^{n} k", evaluate_sum(), "failed"),
    (r"r > 0; \sum_{k=1}^{n} r^k", evaluate_sum(), "failed"),
    ("a + b", shift_index(1), "no sum"),
    (r"\sum_{k=1}^{n} a_k", shift_index("1/2"), "failed"),
    (r"\sum_{k=1}^{n} a_k", separate_term("n + 1"), "failed"),
    (r"\sum_{k=3}^{n} a_k", separate_term("n"), "failed"),
    (r"a_1 + \sum_{k=1}^{n} a_k", absorb_term(), "no term"),
    (r"M = 1; \sum_{k=2}^{n} m_k", subtract_from_total("A1"), "value of a sum"),
    (r"\sum_{k=1}^{n} m_k = M; \sum_{k=2}^{n} v_k", subtract_from_total("A1"), "no part"),
    (r"\sum_{k=1}^{n} a_k", write_out(), "fixed length"),
    (r"\sum_{k=1}^{1000000000000} a_k", write_out(), "not written out"),
    (r"\sum_{k=1}^{n} \delta_{2k, j}", contract_delta(), "no sum"),
    (r"\sum_{k=1}^{n} \delta_{k, n+1} v_k", contract_delta(), "failed"),
    (r"\sum_{k=1}^{n} (a_{k+2} - a_k)", telescope(), "telescopes"),
)
def test_move_is_refused(lines, move, expected):
    d = begun(lines)
    with pytest.raises(DeriveError, match=expected):
        d.apply(move)
