from pathlib import Path

import pytest
from formulas import decided

from derive.kernel.replay import replay

STATUSES = {"P": "proved", "C": "conditional", "R": "refuted", "U": "unknown", "X": "unknown"}
LINES = Path(__file__).with_name("steps.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("line", [line for line in LINES if line and line[0] != "#"])
def test_a_step_gets_its_status(line):
    decision = decided(line[2:])
    assert (decision.status, decision.contradictory) == (STATUSES[line[0]], line[0] == "X")
    assert bool(decision.record) == (line[0] in "PC")
    if decision.record:
        replay(decision.record)
