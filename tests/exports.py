"""Proofs and programs that the tests of the output formats share."""

import os
import shutil
import subprocess
import sys
from functools import cache

import pytest

import derive
from derive.catalog import ENTRIES

HOSTILE = r"<script>alert(1)</script> [/bold] 100% a_b \input{nothing} $x$ & #1 {~^} *b* [l](u)"

proof_of = cache(derive.run)


def catalog_pages(lang, **extras):
    return [page for name in ENTRIES for page in proof_of(name).pages(lang, **extras)]


def worded(words):
    """A proof whose title and note are `words`."""
    d = derive.Derivation(words)
    d.claim("x + x = 2 x", note=words)
    return d.qed()


def claimed(*claims):
    d = derive.Derivation()
    for claim in claims:
        d.claim(claim)
    return d.qed()


def program(name):
    """A program's path. Without it a test is skipped, except in CI, which has to install it."""
    if path := shutil.which(name):
        return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")


def environment(**variables):
    unset = ("COLUMNS", "FORCE_COLOR", "NO_COLOR", "PYTHONIOENCODING", "PYTHONUNBUFFERED")
    kept = {name: value for name, value in os.environ.items() if name not in unset}
    return kept | {"PYTHONUTF8": "1", "TERM": "xterm"} | variables


def run_process(*arguments, cwd=None, **variables):
    """The command line as a process of its own."""
    return subprocess.run(
        [sys.executable, "-m", "derive", *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        env=environment(**variables),
        timeout=120,
    )
