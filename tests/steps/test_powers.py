import pytest
from applying import begun, gives, table

from derive.errors import DeriveError
from derive.steps import distribute_power, raise_both_sides, remove_abs, simplify_root, take_root


@table(
    (r"\sqrt{x} < 3", raise_both_sides(2), "x < 9"),
    ("x < -2", raise_both_sides(2), "x^2 > 4"),
    ("a < b", raise_both_sides(3), "a^3 < b^3"),
    ("x > 2", raise_both_sides(-2), r"x^{-2} < \frac{1}{4}"),
    ("(x - 1)^2 = 9", take_root(), "|x - 1| = 3"),
    ("x > 0; x^2 < 2", take_root(), r"x < \sqrt{2}"),
    ("x^3 = 27", take_root(3), "x = 3"),
    (r"y > 0; \sqrt{4 x^2 y}", simplify_root(), r"= 2 |x| \sqrt{y}"),
    (r"x \ge 0; (\sqrt{x})^2", simplify_root(), "= x"),
    ("a < b; |a - b|", remove_abs(), "= b - a"),
    ("|x|^2 + |e^x|", remove_abs(), "= x^2 + e^x"),
    (r"c > 0; \left(\frac{2 a}{c}\right)^3", distribute_power(), r"= \frac{8 a^3}{c^3}"),
    ("|-2 a b|", distribute_power(), "= 2 |a| |b|"),
    (r"a > 0; b > 0; \sqrt{a b}", distribute_power(), r"= \sqrt{a} \sqrt{b}"),
)
def test_move_writes_the_line(lines, move, expected):
    gives(lines, move, expected)


@table(
    ("a < b", raise_both_sides(2), "same sign"),
    ("x = y", take_root(), "failed"),
    ("x = y", take_root(1), "2 or more"),
    (r"\sqrt{x}", simplify_root(), "nothing comes out"),
    ("|x|", remove_abs(), "known sign"),
    ("(a + b)^2", distribute_power(), "no power"),
    (r"a b > 0; \sqrt{a b}", distribute_power(), "failed"),
)
def test_move_is_refused(lines, move, expected):
    d = begun(lines)
    with pytest.raises(DeriveError, match=expected):
        d.apply(move)
