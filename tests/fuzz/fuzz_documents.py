"""Fuzz `derive check`: `python tests/fuzz/fuzz_documents.py -max_total_time=600`. Needs atheris."""

import json
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["derive.documents", "derive.reader"]):
    from derive import DeriveError
    from derive.documents.checking import check_page
    from derive.documents.files import page_of

from latex_pieces import spelt

FOLDER = tempfile.TemporaryDirectory()


def check(data):
    kind, text = data[:1] and data[0] % 6, spelt(data[1:])
    if kind == 3:
        text = json.dumps({"cells": [{"cell_type": "markdown", "source": [text]}]})
    name = {1: "a.tex", 2: "a.ipynb", 3: "a.ipynb"}.get(kind, "a.md")
    try:
        page = page_of(f"$${text}$$" if kind in (4, 5) else text, str(Path(FOLDER.name, name)))
        json.dumps(check_page(page, {}).to_json())
    except DeriveError as error:
        str(error)


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
