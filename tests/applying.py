"""Applying one move to one formula, for the tables in tests/steps."""

import pytest

from derive.bridge.parts import respelled
from derive.derivation import Derivation
from derive.reader import ReadError, read_statement
from derive.render.language import say


def begun(lines):
    """Lines parted by `;`: assumed, defined (`let …`) or, if they are expressions, started."""
    d = Derivation()
    for text in filter(None, map(str.strip, lines.split(";"))):
        if text.startswith("let "):
            d.define(text.removeprefix("let "))
            continue
        try:
            read_statement(text)
        except ReadError:
            d.start(text)
        else:
            d.assume(text)
    return d


def written(term):
    """`term` in its own order, without the choices of spelling."""
    return respelled(term.with_args(*map(written, term.args)))


def gives(lines, move, expected, **options):
    """The move is accepted by the kernel and writes `expected`: a line, or `= right side`."""
    d = begun(lines)
    line = d.apply(move, **options)
    note = d.qed().record.steps[-1].note
    assert note.key not in say(note, "en") != say(note, "ko")
    if expected.startswith("="):
        assert written(line.term.args[1]) == written(d.read(expected[1:], statement=False)), line
    else:
        assert written(line.term) == written(d.read(expected)), line


def table(*rows):
    return pytest.mark.parametrize(
        ("lines", "move", "expected"), rows, ids=[f"{row[1].move.name}: {row[0]}" for row in rows]
    )
