import pytest
from applying import begun, gives, table

from derive.errors import DeriveError
from derive.steps import (
    cancel_exp_log,
    combine_logs,
    combine_powers,
    expand_log,
    exponentiate,
    split_exponent,
    take_log,
    write_as_exponentials,
)


@table(
    (r"\log x < t", exponentiate(), "x < e^t"),
    ("0 < x < 1", exponentiate(), "1 < e^x < e"),
    (r"s > 0; \log \sqrt{2 s^2}", expand_log(), r"= \frac{1}{2} \log 2 + \log s"),
    ("a + b = 0", exponentiate(), "e^{a + b} = 1"),
    ("N = e^{r t}", take_log(), r"\log N = r t"),
    ("x > 1", take_log(), r"\log x > 0"),
    (r"x > 0; e^{2 \log x} + \log e^{t}", cancel_exp_log(), "= x^2 + t"),
    (r"x > 0; e^{t - \log x}", cancel_exp_log(), r"= \frac{e^t}{x}"),
    (r"a > 0; b > 0; \log \frac{a^3 e^t}{b}", expand_log(), r"= 3 \log a + t - \log b"),
    (r"a b > 0; \log(2 a b)", expand_log(), r"= \log 2 + \log(a b)"),
    (
        r"\forall k \in \{1, \dots, n\}: p_k > 0; \log \prod_{k=1}^{n} p_k^{y_k}",
        expand_log(),
        r"= \sum_{k=1}^{n} y_k \log p_k",
    ),
    (r"a > 0; b > 0; 2 \log a + t - \log b", combine_logs(), r"= \log \frac{a^2}{b} + t"),
    (
        r"\forall k \in \{1, \dots, n\}: p_k > 0; \sum_{k=1}^{n} \log p_k",
        combine_logs(),
        r"= \log \prod_{k=1}^{n} p_k",
    ),
    ("e^{a - b} + 2^{m + 1}", split_exponent(), r"= e^a e^{-b} + 2 \cdot 2^m"),
    (r"e^{\sum_{k=1}^{n} x_k}", split_exponent(), r"= \prod_{k=1}^{n} e^{x_k}"),
    (r"\frac{c e^{a} e^{b}}{e^{2 a}}", combine_powers(), "= c e^{b - a}"),
    ("x y x^2", combine_powers(), "= x^3 y"),
    (r"\prod_{k=1}^{n} e^{x_k}", combine_powers(), r"= e^{\sum_{k=1}^{n} x_k}"),
    (r"\cosh t", write_as_exponentials(), r"= \frac{e^t + e^{-t}}{2}"),
    (
        r"\tanh(a + b)",
        write_as_exponentials(),
        r"= \frac{e^{a + b} - e^{-(a + b)}}{e^{a + b} + e^{-(a + b)}}",
    ),
)
def test_move_writes_the_line(lines, move, expected):
    gives(lines, move, expected)


@table(
    (r"n \in \{1, 2, \dots\}", exponentiate(), "not one equation"),
    ("x = y", take_log(), "failed"),
    ("e^x", cancel_exp_log(), "no exponential"),
    (r"e^{\log x}", cancel_exp_log(), "failed"),
    (r"a b > 0; \log(a b)", expand_log(), "known to be positive"),
    (r"\log a + b", combine_logs(), "no logarithms"),
    ("e^{a b}", split_exponent(), "no exponent"),
    ("a b", combine_powers(), "no powers"),
    (r"\sin t", write_as_exponentials(), "no tanh"),
)
def test_move_is_refused(lines, move, expected):
    d = begun(lines)
    with pytest.raises(DeriveError, match=expected):
        d.apply(move)
