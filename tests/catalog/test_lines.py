"""Every line of the catalog, confirmed by mpmath."""

import oracle
import pytest
from worlds import definitions, world

from derive import catalog
from derive.kernel.replay import replay


def confirm(record, size, seed, meanings):
    values = world(record.general or record, size, seed)
    lines = [*record.assumptions, *(step.statement for step in record.steps), record.conclusion]
    for line in lines:
        assert oracle.holds(line, values, meanings), (line, size)


@pytest.mark.parametrize("name", catalog.ENTRIES)
def test_every_line_holds(records, name):
    sizes = range(2, 7) if name in ("sigmoid", "softmax") else (2, 3, 4)
    for record in records(name):
        for size in sizes:
            for seed in range(2):
                confirm(record, size, seed, definitions(record))


@pytest.mark.parametrize("name", [name for name, e in catalog.ENTRIES.items() if e.classes])
def test_written_out_lines_hold(records, name):
    letter = catalog.ENTRIES[name].classes
    for general, proof in zip(records(name), catalog.run(name, classes=3).parts, strict=True):
        replay(proof.record)
        confirm(proof.record, 3, 1, definitions(general))
        for step in proof.record.steps:
            assert letter not in step.statement.free
            assert not any(
                part.op == "sum" and len(part.args) == 4 for part in step.statement.walk()
            )


@pytest.mark.parametrize("classes", [2, 6])
def test_softmax_written_out(classes):
    confirm(catalog.run("softmax", classes=classes).record, classes, 0, [])


@pytest.mark.parametrize("classes", [2, 4])
def test_plotted_probabilities_sum_to_one(classes):
    values = {"z": [0.5, -1, 2, 0]}
    total = sum(oracle.value(line.args[1], values) for line in catalog.curves("softmax", classes))
    assert abs(total - 1) < oracle.CLOSE


def test_plotted_sigmoid_and_logit_undo_each_other():
    sigmoid, logit = (line.args[1] for line in catalog.curves("sigmoid"))
    assert abs(oracle.value(logit, {"y": oracle.value(sigmoid, {"z": 2})}) - 2) < oracle.CLOSE
