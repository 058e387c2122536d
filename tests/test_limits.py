import re
from pathlib import Path

import pytest

import derive
from derive import limits


def test_the_manual_states_every_limit():
    page = (Path(__file__).parents[1] / "docs" / "limits.md").read_text("utf-8")
    stated = {name: int(n.replace(",", "")) for name, n in re.findall(r"`(\w+)` \| ([\d,]+)", page)}
    assert stated == {name: value for name, value in vars(limits).items() if name.isupper()}


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        ("9^{9^{9^9}} = 1", "exponent"),
        ("(a+b+c+d)^{500} = (d+c+b+a)^{500}", "50,000 terms"),
        ("(" * 20_000 + "x" + ")" * 20_000 + " = x", "nested"),
        ("9" * 9_000 + " = 1", "digits"),
        ("x + " * 30_000 + "x = 1", "characters"),
        ("__import__('os').getcwd() = 1", "name or a product"),
    ],
    ids=["tower", "expansion", "brackets", "digits", "length", "python"],
)
def test_input_past_a_limit_is_refused_with_its_cause(claim, cause):
    with pytest.raises(derive.DeriveError, match=cause):
        derive.prove(claim)


@pytest.mark.parametrize(
    ("claim", "status", "reason"),
    [
        (r"\sum_{i=1}^{10^{12}} x_i = 0", "unknown", "too many terms"),
        ("e^{e^{e^{e^{e^{e^3}}}}} = 1", "refuted", "opposite is proved"),
    ],
)
def test_what_is_too_large_to_evaluate_says_so(claim, status, reason):
    verdict = derive.prove(claim)
    assert verdict.status == status and reason in verdict.reason
