import pytest
from applying import begun, gives, table

from derive.errors import DeriveError
from derive.steps import (
    merge_sums,
    move_inside,
    product_over,
    pull_out,
    split_sum,
    sum_over,
    swap_sums,
)


@table(
    (
        r"\forall t \in \{1, \dots, T\}: r_t \le c",
        sum_over("t"),
        r"\sum_{t=1}^{T} r_t \le \sum_{t=1}^{T} c",
    ),
    (
        r"\forall t \in \{1, \dots, T\}: a_t < b_t",
        sum_over("t"),
        r"\sum_{t=1}^{T} a_t < \sum_{t=1}^{T} b_t",
    ),
    (
        r"\forall t \in \{1, \dots, T\}: a_t < b_t",
        sum_over("t", 2, rename="s"),
        r"\sum_{s=2}^{T} a_s \le \sum_{s=2}^{T} b_s",
    ),
    (
        r"\forall t \in \{1, \dots, T\}: g_t = 1 + r_t",
        product_over("t"),
        r"\prod_{t=1}^{T} g_t = \prod_{t=1}^{T} (1 + r_t)",
    ),
    (r"\sum_{k=1}^{n} \frac{c x_k}{n}", pull_out(), r"= \frac{c}{n} \sum_{k=1}^{n} x_k"),
    (r"\sum_{k=1}^{n} m^2", pull_out(), "= n m^2"),
    (r"c > 0; \prod_{k=1}^{n} c x_k", pull_out(), r"= c^n \prod_{k=1}^{n} x_k"),
    (
        r"\sum_{i=1}^{m} \sum_{j=1}^{n} a_i b_j",
        pull_out(),
        r"= \left(\sum_{j=1}^{n} b_j\right) \sum_{i=1}^{m} a_i",
    ),
    (r"-c \sum_{k=1}^{n} (a_k - b_k)", move_inside(), r"= \sum_{k=1}^{n} c (b_k - a_k)"),
    (r"k \in \{1, \dots, n\}; a_k \sum_{k=1}^{n} a_k", move_inside(), r"= \sum_{i=1}^{n} a_k a_i"),
    (r"\sum_{k=1}^{n} (a_k - 2 b_k)", split_sum(), r"= \sum_{k=1}^{n} a_k - \sum_{k=1}^{n} 2 b_k"),
    (
        r"\prod_{k=1}^{n} a_k b_k",
        split_sum(),
        r"= \left(\prod_{k=1}^{n} a_k\right) \prod_{k=1}^{n} b_k",
    ),
    (
        r"\sum_{i=1}^{n} a_i + c - 2 \sum_{j=1}^{n} b_j",
        merge_sums(),
        r"= \sum_{i=1}^{n} (a_i - 2 b_i) + c",
    ),
    (
        r"\left(\prod_{i=1}^{n} a_i\right) \prod_{j=1}^{n} b_j",
        merge_sums(),
        r"= \prod_{i=1}^{n} a_i b_i",
    ),
    (
        r"\sum_{i=1}^{m} \sum_{j=1}^{n} A_{ij}",
        swap_sums(),
        r"= \sum_{j=1}^{n} \sum_{i=1}^{m} A_{ij}",
    ),
    (
        r"\sum_{i=1}^{m} x_i \sum_{j=1}^{n} A_{ij}",
        swap_sums(),
        r"= \sum_{j=1}^{n} \sum_{i=1}^{m} x_i A_{ij}",
    ),
    (
        r"\sum_{i=1}^{n} \sum_{j=1}^{i} A_{ij}",
        swap_sums(),
        r"= \sum_{j=1}^{n} \sum_{i=j}^{n} A_{ij}",
    ),
    (
        r"\sum_{i=1}^{n} \sum_{j=i+1}^{n} A_{ij}",
        swap_sums(),
        r"= \sum_{j=2}^{n} \sum_{i=1}^{j-1} A_{ij}",
    ),
)
def test_move_writes_the_line(lines, move, expected):
    gives(lines, move, expected)


@table(
    ("a = b", sum_over("t"), "no index t"),
    (r"\forall t \in \{1, \dots, T\}: a_t \ne b_t", sum_over("t"), "may still"),
    (r"\forall t \in \{1, \dots, T\}: a_t = b_t", sum_over("t", 0), "failed"),
    (r"\forall t \in \{1, \dots, T\}: a_t < b_t", product_over("t"), "failed"),
    (r"\sum_{k=1}^{n} a_k b_k", pull_out(), "free of the index"),
    (r"c + \sum_{k=1}^{n} a_k", move_inside(), "multiplies a sum"),
    (r"\sum_{k=1}^{n} a_k b_k", split_sum(), "no sum of a sum"),
    (r"\sum_{k=1}^{n} a_k + \sum_{k=1}^{m} b_k", merge_sums(), "same range"),
    (r"\sum_{i=1}^{n} \sum_{j=1}^{2 i} A_{ij}", swap_sums(), "rectangle or a triangle"),
)
def test_move_is_refused(lines, move, expected):
    d = begun(lines)
    with pytest.raises(DeriveError, match=expected):
        d.apply(move)
