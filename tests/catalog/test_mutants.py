"""A proof with one slip in it is refused."""

from itertools import product

import oracle
import pytest
from worlds import definitions, world

from derive import catalog
from derive.errors import DeriveError
from derive.kernel.errors import StepRejected
from derive.kernel.replay import replay
from derive.reader import read_statement
from derive.terms import build as b
from derive.terms.tree import RELATIONS

SAMPLED = 2
"""About how many mutants of each line are tried, outside the two main proofs."""


def slips(term):
    """What a tired hand might write in place of the outermost part of `term`."""
    op, args = term.op, term.args
    if op == "neg":
        yield args[0]
    elif op == "add":
        yield term.with_args(*args[:-1], b.neg(args[-1]))
    elif op == "pow":
        yield term.with_args(args[0], b.neg(args[1]))
    elif op == "rel":
        yield term.with_args(args[0], b.neg(args[1]))
        if term.name != "=":
            yield b.rel(args[0], RELATIONS[term.name], args[1])
    elif op in ("sum", "prod"):
        for place, step in product((1, 2), (b.ONE, b.number(-1))):
            yield term.with_args(*args[:place], b.add(args[place], step), *args[place + 1 :])
    elif op in ("entry", "delta"):
        for other in (*map(b.var, "ijK"), b.ONE):
            if other != args[0]:
                yield term.with_args(other, *args[1:])


def mutants(term):
    yield from slips(term)
    for place, arg in enumerate(term.args):
        for mutant in mutants(arg):
            yield term.with_args(*term.args[:place], mutant, *term.args[place + 1 :])


def is_false(line, record):
    for size, seed in ((3, 0), (3, 1), (2, 1)):
        values = world(record, size, seed)
        if record.title.key == "title.softmax":  # nothing is assumed of classes past the ends
            values |= {f"z_{n + 1}": z for n, z in enumerate(values.pop("z"))}
        try:
            if not oracle.is_true(line, values, definitions(record)):
                return True
        except oracle.Unable:
            continue
    return False


def ending_with(record, place, line):
    """The proof up to one step, whose line is changed: no later step is needed to catch it."""
    step = record.steps[place]._replace(statement=line)
    return record._replace(steps=(*record.steps[:place], step), conclusion=line)


@pytest.mark.parametrize("name", catalog.ENTRIES)
def test_false_mutants_are_refused(records, name):
    """Most mutants are false, and the kernel is asked first because it is the quicker."""
    for record in records(name):
        refused = 0
        for place, step in enumerate(record.steps):
            if step.statement in definitions(record):
                continue
            found = list(mutants(step.statement))
            stride = 1 if name in ("sigmoid", "softmax") else 1 + len(found) // SAMPLED
            for line in found[::stride]:
                try:
                    replay(ending_with(record, place, line))
                except DeriveError:
                    refused += 1
                else:
                    assert not is_false(line, record), (place + 1, line)
        assert refused


@pytest.mark.parametrize("name", ["sigmoid", "softmax"])
def test_slip_in_the_middle_of_a_whole_proof_is_refused(records, name):
    (record,) = records(name)
    for place, step in enumerate(record.steps):
        if step.move == "define_odds":  # a changed definition is still one, and no line needs this
            continue
        slip = next(line for line in mutants(step.statement) if is_false(line, record))
        steps = (*record.steps[:place], step._replace(statement=slip), *record.steps[place + 1 :])
        with pytest.raises(DeriveError):
            replay(record._replace(steps=steps, conclusion=steps[-1].statement))


@pytest.mark.parametrize("name", catalog.ENTRIES)
def test_dropped_assumption_is_refused(records, name):
    for record in records(name):
        used = {label for step in record.steps for label in step.uses}
        for place in range(len(record.assumptions)):
            if name in ("sigmoid", "softmax") or f"A{place + 1}" in used:
                assumptions = list(record.assumptions)
                assumptions[place] = read_statement("1 = 1")  # the labels of the others stay
                with pytest.raises(DeriveError):
                    replay(record._replace(assumptions=tuple(assumptions)))


def test_the_logit_of_the_wrong_class_in_place_of_the_one(records):
    (record,) = records("softmax")
    slip = read_statement(
        r"\forall i \in \{1, \dots, K\}:"
        r" P(C_i \mid X) = \frac{e^{z_i}}{e^{z_i} + \sum_{j=1}^{K-1} e^{z_j}}"
    )
    assert is_false(slip, record)
    with pytest.raises(StepRejected) as caught:
        replay(ending_with(record, 7, slip))
    assert caught.value.label == "8"
