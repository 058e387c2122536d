"""Proofs in format 1, which every later release has to verify. Never regenerate these files."""

from pathlib import Path

import pytest

import derive

SAVED = sorted(Path(__file__).with_name("saved").glob("format-1-*.json"))


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_a_saved_proof_opens_whole(path):
    assert derive.verify(path).to_json() == path.read_text("utf-8")


def test_they_use_every_rule():
    text = "".join(path.read_text("utf-8") for path in SAVED)
    rules = (
        "define have fix suppose cases absurd induct instance rewrite sum prod combine law lemma"
    )
    assert [rule for rule in [*rules.split(), "write_out"] if f'"rule":"{rule}"' not in text] == []
