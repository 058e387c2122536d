"""Fuzz the reader: `python tests/fuzz/fuzz_reader.py -max_total_time=600`. Needs atheris."""

import sys

import atheris

with atheris.instrument_imports(include=["derive"]):
    from derive import DeriveError
    from derive.reader import read_statement
    from derive.render.latex import formula

from latex_pieces import spelt


def read(data):
    try:
        term = read_statement(spelt(data))
    except DeriveError as error:
        str(error)
        return
    formula(term)


if __name__ == "__main__":
    atheris.Setup(sys.argv, read)
    atheris.Fuzz()
