import pytest
from applying import begun, gives, table

from derive.errors import DeriveError
from derive.steps import (
    add_lines,
    add_to_both_sides,
    divide_both_sides,
    multiply_both_sides,
    solve_for,
    subtract_from_both_sides,
    take_reciprocal,
)


@table(
    ("a > 0; v = u + a t", solve_for("t"), r"t = \frac{v - u}{a}"),
    ("2 x + 3 = 7", solve_for("x"), "x = 2"),
    ("5 - x = 3 x + 1", solve_for("x"), "x = 1"),
    ("0.5 x = 2", solve_for("x"), "x = 4"),
    ("a + b > 0; (a + b) x = c", solve_for("x"), r"x = \frac{c}{a + b}"),
    ("b > 0; (a + b) x = a x + 1", solve_for("x"), r"x = \frac{1}{b}"),
    (r"x + \frac{a}{b} = c", solve_for("x"), r"x = c - \frac{a}{b}"),
    (
        r"u > 0; v > 0; \frac{1}{f} = \frac{1}{u} + \frac{1}{v}",
        solve_for("f"),
        r"f = \frac{u v}{u + v}",
    ),
    ("A > 0; r > 0; N = A e^{r t}", solve_for("t"), r"t = \frac{\log \frac{N}{A}}{r}"),
    (r"y = \log(x - 1)", solve_for("x"), "x = e^y + 1"),
    (r"y = \frac{1}{1 + e^{-z}}", solve_for("z"), r"z = -\log \frac{1 - y}{y}"),
    ("2^n = m", solve_for("n"), r"n = \frac{\log m}{\log 2}"),
    (r"\sqrt{x + 1} = 3", solve_for("x"), "x = 8"),
    ("x^3 = -8", solve_for("x"), "x = -2"),
    (r"r > 0; A = \pi r^2", solve_for("r"), r"r = \sqrt{\frac{A}{\pi}}"),
    ("x > 0; x^2 + x = 6", solve_for("x"), "x = 2"),
    (r"n m = \sum_{k=1}^{n} x_k", solve_for("m"), r"m = \frac{\sum_{k=1}^{n} x_k}{n}"),
    ("3 - 2 x < 7", solve_for("x"), "x > -2"),
    (r"a < 0; a x \ge b", solve_for("x"), r"x \le \frac{b}{a}"),
    (r"x > 0; \frac{1}{x} < 2", solve_for("x"), r"x > \frac{1}{2}"),
    (r"\log x \le 0", solve_for("x"), r"x \le 1"),
    (r"x + 1 \ne 3", solve_for("x"), r"x \ne 2"),
    ("x - 3 < y", add_to_both_sides(3), "x < y + 3"),
    ("b + a = c", add_to_both_sides("1", in_front=True), "1 + b + a = 1 + c"),
    ("a + b = c + 2 b", subtract_from_both_sides("b"), "a = c + b"),
    (r"c < 0; \frac{x}{c} < 5", multiply_both_sides("c"), "x > 5 c"),
    (r"c \ge 0; x < y", multiply_both_sides("c"), r"x c \le y c"),
    (r"\frac{a}{b} = c + 1", multiply_both_sides("b"), "a = b (c + 1)"),
    ("0 < x < 1", multiply_both_sides(-2), "0 > -2 x > -2"),
    ("1 < x < 2", take_reciprocal(), r"1 > \frac{1}{x} > \frac{1}{2}"),
    (r"y = \tanh x", solve_for("x"), r"x = \frac{1}{2} \log \frac{1 + y}{1 - y}"),
    ("a - b < 0", multiply_both_sides(-1), "b - a > 0"),
    (r"-2 x \le 6", divide_both_sides(-2), r"x \ge -3"),
    ("m > 0; F = m a", divide_both_sides("m"), r"\frac{F}{m} = a"),
    ("x > 4", take_reciprocal(), r"\frac{1}{x} < \frac{1}{4}"),
    ("x < -1", take_reciprocal(), r"\frac{1}{x} > -1"),
    ("a < 0; b > 0; a < b", take_reciprocal(), r"\frac{1}{a} < \frac{1}{b}"),
    ("x + y = 7; x - y = 1", add_lines("A1"), "2 x = 8"),
    (r"a < b; c \le d", add_lines("A1"), "c + a < d + b"),
)
def test_move_writes_the_line(lines, move, expected):
    gives(lines, move, expected)


@table(
    ("a + b = c", solve_for("x"), "does not occur"),
    ("x = a", solve_for("x"), "already solved"),
    ("x + a = x + b", solve_for("x"), "cancels out"),
    ("a x < b", solve_for("x"), "sign of a"),
    ("x^{1000000000} + x = 2", solve_for("x"), "is inside"),
    ("x^2 = 4", solve_for("x"), "either sign"),
    ("x^2 + x = 6", solve_for("x"), "may be"),
    (r"x + \cos x = 2", solve_for("x"), "no formula"),
    (r"\sum_{k=1}^{n} (x_k - m) = 0", solve_for("m"), "is inside"),
    ("0 < x < 1", solve_for("x"), "not one equation"),
    ("a x = b", solve_for("x"), "solve_for, failed"),
    ("x < y", multiply_both_sides("c"), "sign of c"),
    ("x < y", divide_both_sides("c"), "sign of c"),
    ("a x = a y", divide_both_sides("a"), "failed"),
    ("x < y", take_reciprocal(), "signs of the sides"),
    ("x = y", take_reciprocal(), "failed"),
    ("a < b; c > d", add_lines("A1"), "nothing follows"),
)
def test_move_is_refused(lines, move, expected):
    d = begun(lines)
    with pytest.raises(DeriveError, match=expected):
        d.apply(move)
