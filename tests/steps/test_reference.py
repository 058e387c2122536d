import runpy
from pathlib import Path

import pytest

import derive.steps
from derive.derivation import collecting
from derive.registry import moves

ROOT = Path(__file__).parents[2]


def test_reference_is_current():
    """Generating the page runs the example of every move."""
    page = runpy.run_path(ROOT / "docs" / "generate_moves.py")["page"]()
    assert page == (ROOT / "docs" / "moves.md").read_text(encoding="utf-8")


def test_every_move_is_exported_described_and_shown():
    own = [move for move in moves() if move.function.__module__.startswith("derive.steps")]
    assert sorted(move.name for move in own) == derive.steps.__all__
    for move in own:
        assert move.summary.endswith(".")
        assert move.example.splitlines()[-1].startswith(f"d.apply({move.name}(")


@pytest.mark.parametrize("path", sorted((ROOT / "examples").glob("*.py")), ids=lambda p: p.name)
def test_example_builds_proofs_that_verify(path):
    with collecting() as proofs:
        runpy.run_path(path, run_name="__main__")
    assert proofs
    for proof in proofs:
        assert derive.verify(proof.to_json()).to_json() == proof.to_json()
