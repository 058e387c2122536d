import pytest
from applying import begun, gives, table

from derive.errors import DeriveError
from derive.steps import (
    cancel,
    collect,
    combine_fractions,
    divide_through,
    expand,
    factor,
    factor_out,
    simplify,
    split_fraction,
)


@table(
    (r"x > 0; \frac{x^2 - 1}{x + 1} + e^0", simplify(), "= x"),
    ("b + a + 2 b - a + c", simplify(), "= 3 b + c"),
    (r"\sum_{k=1}^{n} (2 x_k - x_k) + \log e^{t}", simplify(), r"= \sum_{k=1}^{n} x_k + t"),
    (r"\sin^2 t + \cos^2 t", simplify(), "= 1"),
    (r"\sqrt{x^2}", simplify(), "= |x|"),
    ("c + (a - b)^2", expand(), "= c + a^2 - 2 a b + b^2"),
    ("-z + (x + 1)^2 + m", expand(), "= -z + x^2 + 2 x + 1 + m"),
    ("(x + y + 1)^2", expand(), "= x^2 + 2 x y + y^2 + 2 x + 2 y + 1"),
    ("(1 + t)^3", expand(), "= 1 + 3 t + 3 t^2 + t^3"),
    ("(y + b)(x - a)", expand(), "= y x - y a + b x - b a"),
    (r"\sum_{k=1}^{n} (x_k - m)^2", expand(), r"= \sum_{k=1}^{n} (x_k^2 - 2 x_k m + m^2)"),
    (
        r"x > 0; \frac{2 (a + b)}{(x + 1)^2}",
        expand(),
        r"= \frac{2 a}{(x + 1)^2} + \frac{2 b}{(x + 1)^2}",
    ),
    ("x^3 - x y^2", factor(), "= x (x + y) (x - y)"),
    ("p - p^2", factor(), "= p (1 - p)"),
    ("2 a + 2 b", factor(), "= 2 (a + b)"),
    ("e^{2 t} - 1", factor(), "= (e^t + 1) (e^t - 1)"),
    ("a x + a^2 y", factor_out("a"), "= a (x + a y)"),
    ("e^{s} + e^{t}", factor_out("e^s"), "= e^s (1 + e^{t - s})"),
    ("a x^2 + b x + c x^2 - x + 5", collect("x"), "= (a + c) x^2 + (b - 1) x + 5"),
    (r"x > 1; \frac{1}{x - 1} - \frac{1}{x}", combine_fractions(), r"= \frac{1}{x (x - 1)}"),
    (r"b > 0; d > 0; \frac{a}{b} + \frac{c}{d}", combine_fractions(), r"= \frac{a d + b c}{b d}"),
    (r"n > 0; \frac{n - k}{n}", split_fraction(), r"= 1 - \frac{k}{n}"),
    (r"x > 0; \frac{x^2 + 2 x}{3 x}", cancel(), r"= \frac{x + 2}{3}"),
    (r"a > b; \frac{(b - a) c}{a - b}", cancel(), "= -c"),
    (
        r"n > 0; \frac{2 n + 1}{n + 3}",
        divide_through("n"),
        r"= \frac{2 + \frac{1}{n}}{1 + \frac{3}{n}}",
    ),
)
def test_move_writes_the_line(lines, move, expected):
    gives(lines, move, expected)


@table(
    ("a + b", simplify(), "no shorter form"),
    (r"\frac{x}{x}", simplify(), "failed"),
    ("a b + c", expand(), "no bracket"),
    ("(a + b + c + d)^{50}", expand(), "more than"),
    ("((x^{90})^{90})^{90} + x", factor(), "degree"),
    ("x^{1000000000} + x", factor(), "nothing in it factors"),
    ("x^2 + 1", factor(), "nothing in it factors"),
    ("b + c", factor_out("a"), "no a"),
    ("a + b", factor_out("a"), "failed"),
    (r"\log x", collect("x"), "no polynomial"),
    ("a + b", combine_fractions(), "no fractions"),
    (r"\frac{a}{b + c}", split_fraction(), "no numerator"),
    (r"\frac{a + 1}{b}", cancel(), "cancels"),
    ("a + b", divide_through("a"), "no fraction"),
    (r"\frac{x}{1 + x^2}", divide_through("x"), "failed"),
)
def test_move_is_refused(lines, move, expected):
    d = begun(lines)
    with pytest.raises(DeriveError, match=expected):
        d.apply(move)
