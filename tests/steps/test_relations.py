import pytest
from applying import begun, gives, table

from derive.errors import DeriveError
from derive.steps import chain, compare, conjoin, join_ends, state_sign, swap_sides, take_part


@table(
    ("3 < x", swap_sides(), "x > 3"),
    ("", state_sign("1 + x^2"), "1 + x^2 > 0"),
    ("", state_sign("-x^2"), r"-x^2 \le 0"),
    ("a < b", state_sign("a - b"), "a - b < 0"),
    ("a = x^2 + 1; b = x^2", compare("A1", "A2"), "a > b"),
    (r"x > a; x \le b", chain("A1", "A2"), r"a < x \le b"),
    ("a = b; a = c", chain("A1", "A2"), "a = b = c"),
    (r"a < b; c \ge b", join_ends("A1", "A2"), "a < c"),
    ("a = b; c = b", join_ends("A1", "A2"), "a = c"),
    ("x = 2; y > 0", conjoin("A1", "A2"), r"x = 2 \land y > 0"),
    ("0 < p < 1", take_part(2), "p < 1"),
)
def test_move_writes_the_line(lines, move, expected):
    gives(lines, move, expected)


@table(
    ("0 < p < 1", swap_sides(), "not one equation"),
    ("", state_sign("x + 1"), "nothing is known"),
    ("a = x; b = y", compare("A1", "A2"), "cannot be compared"),
    ("a < b; c < d", chain("A1", "A2"), "shares no side"),
    ("a < b; b > c", join_ends("A1", "A2"), "same way"),
    ("a < b", conjoin("A1"), "two lines"),
    ("0 < p < 1", take_part(3), "1 to 2"),
)
def test_move_is_refused(lines, move, expected):
    d = begun(lines)
    with pytest.raises(DeriveError, match=expected):
        d.apply(move)
