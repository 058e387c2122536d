import os
import sys
from pathlib import Path

import pytest
from exports import proof_of

import derive
from derive.catalog import ENTRIES
from derive.cli import figures

PROGRAM = """from derive import Derivation
from derive.steps import solve_for

print("chatter")
d = Derivation("Mine")
d.assume("y = 2 x")
"""


def test_alone_it_prints_help_and_the_catalog(cli):
    status, out, _ = cli()
    assert status == 0 and "Usage: derive" in out
    assert all(f"\n  {name} " in out for name in ENTRIES)


def test_version_list_and_steps(cli):
    assert cli("--version").out == f"derive {derive.__version__}\n"
    assert [line.split()[0] for line in cli("list").out.splitlines()] == list(ENTRIES)
    assert "베이즈 정리" in cli("list", "--lang", "ko").out
    assert {"define_odds", "solve_for"} < {
        line.split()[0] for line in cli("steps").out.splitlines()
    }
    assert "d.apply(solve_for(" in cli("steps", "solve_for").out


def test_a_name_is_short_for_run(cli):
    assert cli("sigmoid") == cli("run", "sigmoid") == (0, proof_of("sigmoid").to_text(), "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("sofmax", "did you mean 'softmax'"),
        ("run sofmax", "did you mean 'softmax'"),
        ("prvoe", "did you mean 'prove'"),
        ("steps solve", "did you mean 'solve_for'"),
        ("softmax --classes 1", "at least 2"),
        ("softmax --classes 100000", "at most"),
        ("softmax --lang xx", "--lang"),
        ("softmax -o proof.docx", "--format"),
        ("sigmoid -o missing/proof.tex", "cannot write missing/proof.tex"),
        ("sigmoid --plot figure.gif", ".png"),
        ("bayes --plot figure.png", "nothing to plot"),
        ("softmax --classes 11 --plot figure.png", "at most 10"),
        ("run missing.py", "no file missing.py"),
    ],
)
def test_bad_usage_says_why_and_writes_nothing(cli, arguments, message):
    status, out, err = cli(*arguments.split())
    assert (status, out, os.listdir()) == (2, "", [])
    assert message in err


def test_the_ending_of_a_file_chooses_its_format(cli):
    proof = proof_of("sigmoid")
    wanted = {
        "a.tex": proof.to_latex("ko", document=True),
        "a.md": proof.to_markdown("ko"),
        "a.HTML": proof.to_html("ko"),
        "a.json": proof.to_json(),
        "a.txt": proof.to_text("ko"),
    }
    for name in wanted:
        assert cli("sigmoid", "--lang", "ko", "-o", name) == (0, "", "")
    assert {name: Path(name).read_text("utf-8") for name in os.listdir()} == wanted
    assert cli("sigmoid", "--format", "latex").out == proof.to_latex()


def test_a_failed_write_leaves_the_old_file(cli, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    Path("a.md").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    status, _, err = cli("sigmoid", "-o", "a.md")
    assert (status, os.listdir(), Path("a.md").read_text()) == (2, ["a.md"], "old")
    assert "No space left" in err


@pytest.mark.skipif(os.name != "posix", reason="links and modes")
def test_a_file_keeps_its_link_and_its_mode(cli):
    Path("real.md").touch(mode=0o600)
    Path("link.md").symlink_to("real.md")
    cli("sigmoid", "-o", "link.md")
    assert Path("link.md").is_symlink() and Path("real.md").read_text("utf-8").startswith("## ")
    assert Path("real.md").stat().st_mode & 0o777 == 0o600


def test_a_program_has_its_proofs_printed_and_its_own_output_kept_out_of_exports(cli):
    Path("mine.py").write_text(PROGRAM + 'd.apply(solve_for("x"))\nd.qed()\n')
    assert cli("run", "mine.py").out.startswith("chatter\nMine\n")
    status, out, err = cli("mine.py", "--format", "json")
    assert (status, derive.verify(out).title, err) == (0, "Mine", "chatter\n")


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ('d.claim("y = 3 x")', 1, "mine.py:7: step (1), claim, failed"),
        ('d.claim("y = ")', 2, "mine.py:7: the formula ends"),
        ("undefined", 2, "mine.py:7: NameError"),
        ("def (", 2, "SyntaxError"),
        ("raise SystemExit(3)", 2, "exited with 3"),
        ("pass", 2, "finished no proof"),
    ],
)
def test_a_program_that_fails_is_told_where(cli, line, status, message):
    Path("mine.py").write_text(PROGRAM + line)
    outcome = cli("run", "mine.py")
    assert outcome.status == status and message in outcome.err


def test_a_plot_draws_the_values_of_the_proved_formulas(cli, monkeypatch):
    panels = []
    monkeypatch.setattr(figures, "figure", lambda drawn, kind: panels.extend(drawn) or b"")
    cli("sigmoid", "--plot", "a.png")
    cli("softmax", "--classes", "4", "--plot", "a.png")
    sigmoid, logit, softmax = panels
    assert sigmoid.curves[0].values[sigmoid.points.index(0)] == 0.5
    assert logit.curves[0].values[logit.points.index(0.75)] == pytest.approx(1.0986123)
    totals = [sum(at) for at in zip(*(curve.values for curve in softmax.curves), strict=True)]
    assert len(softmax.curves) == 4 and totals == pytest.approx([1] * len(softmax.points))


@pytest.mark.parametrize(
    ("arguments", "start"),
    [("sigmoid --plot a.png", b"\x89PNG"), ("softmax --classes 10 --plot a.svg", b"<?xml")],
)
def test_a_plot_is_a_file_of_its_kind(cli, arguments, start):
    assert cli(*arguments.split()).status == 0
    assert Path(arguments.split()[-1]).read_bytes().startswith(start)


def test_a_plot_without_the_extra_says_how_to_get_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    status, _, err = cli("sigmoid", "--plot", "a.png")
    assert status == 2 and 'pip install ".[plot]"' in err
