import pytest

import derive
from derive import Derivation
from derive.steps import divide_both_sides, multiply_both_sides


def reasons(step):
    return [(condition.kind, repr(condition), condition.reason) for condition in step.conditions]


@pytest.mark.parametrize(
    ("sign", "line", "move", "expected"),
    [
        ("c > 0", "x < y", multiply_both_sides("c"), "c > 0"),
        ("c < 0", "x < y", multiply_both_sides("c"), "c < 0"),
        (r"c \ne 0", "c x = c y", divide_both_sides("c"), "c ≠ 0"),
    ],
)
def test_a_factor_of_both_sides_comes_with_its_sign(sign, line, move, expected):
    d = Derivation("Signs")
    d.assume(sign)
    d.assume(line)
    d.apply(move)
    proof = d.qed()
    assert ("factor", expected, "this follows from the assumptions") in reasons(proof.steps[0])


def test_a_defined_name_is_explained_by_its_definition_and_only_once():
    steps = derive.run("softmax-jacobian").steps
    found = [reason for step in steps for reason in reasons(step) if reason[1] == "Z ≠ 0"]
    assert found == [("denominator", "Z ≠ 0", "it is a sum of positive terms")]
