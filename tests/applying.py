"""Applying one move to one formula, for the tables in tests/steps."""

import pytest

from derive.bridge.parts import respelled
from derive.derivation import Derivation
from derive.reader import ReadError, read_statement


def begun(lines):
    """A derivation of lines parted by `;`: assumed, defined (`let …`) or, if an expression, started."""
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
    if expected.startswith("="):
        assert written(line.term.args[1]) == written(d.read(expected[1:], statement=False)), line
    else:
        assert written(line.term) == written(d.read(expected)), line


def table(*rows):
    return pytest.mark.parametrize(
        ("lines", "move", "expected"), rows, ids=[f"{row[1].move.name}: {row[0]}" for row in rows]
    )
