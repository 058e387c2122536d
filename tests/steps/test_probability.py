import pytest
from applying import begun, gives, table

from derive.errors import DeriveError
from derive.steps import define_logit, define_odds


@table(
    ("0 < q < 1", define_odds("q"), r"\mathrm{Odds} = \frac{q}{1 - q}"),
    ("a + b < 1", define_odds("a + b", "r"), r"r = \frac{a + b}{1 - (a + b)}"),
    (r"a > 0; b > 0; r = \frac{a}{b}", define_logit("t"), r"t = \log \frac{a}{b}"),
)
def test_move_writes_the_line(lines, move, expected):
    gives(lines, move, expected)


@table(
    ("q > 0", define_odds("q"), "failed"),
    ("0 < q < 1", define_odds("q", "q"), "q"),
    ("0 < q < 1", define_logit("t"), "not one equation"),
    ("r = a - b", define_logit("t"), "failed"),
)
def test_move_is_refused(lines, move, expected):
    d = begun(lines)
    with pytest.raises(DeriveError, match=expected):
        d.apply(move)
