import json
import os
import subprocess
import sys

import pytest

WRONG = "Expand:\n\n$$\\frac{d}{dx} (1 - x)^2\n  = 2 (1 - x)$$\n"
RIGHT = "$$y = a + a = 2a = c + d$$\n"


@pytest.fixture
def run(tmp_path):
    (tmp_path / "wrong.md").write_text(WRONG)
    (tmp_path / "right.md").write_text(RIGHT)

    def command(*arguments, stdin="", **environment):
        return subprocess.run(
            [sys.executable, "-c", "from derive.cli import main; main()", "check", *arguments],
            cwd=tmp_path,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, "COLUMNS": "80", **environment},
        )

    return command


def test_a_fault_is_shown_as_a_compiler_would(run):
    done = run("wrong.md")
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "wrong.md:4: refuted",
        "    4 | = 2 (1 - x)$$",
        "      |   ^^^^^^^^^",
        "      at: x = 0",
        "      the left side is -2 but the right side is 2",
        "      suggestion: change the sign of 2 (1 - x)",
        "",
        "1 step in 1 file: 0 proved, 0 conditional, 1 refuted, 0 unknown, 0 assumed, 0 unread",
    ]


def test_only_strict_fails_on_what_is_undecided(run):
    done, strict = run("right.md", "--all"), run("right.md", "--strict")
    assert (done.returncode, strict.returncode) == (0, 1)
    assert "right.md:1: proved" in done.stdout
    assert "right.md:1: unknown" in strict.stdout and ": proved" not in strict.stdout


def test_json_from_standard_input(run):
    report = json.loads(run("-", "--format", "json", stdin=WRONG).stdout)
    [step] = report["steps"]
    assert (step["file"], step["line"], step["display"]) == ("<stdin>", 4, True)
    assert step["counterexample"] == {"values": ["x = 0"], "left": "-2", "right": "2"}
    assert report["warnings"] == []


def test_github_annotations_are_one_line_each(run):
    first, _summary = run("wrong.md", "--format", "github").stdout.splitlines()
    assert first.startswith("::error file=wrong.md,line=4,title=refuted step::")
    assert "%0Asuggestion: " in first


def test_one_bad_file_does_not_stop_the_rest(run, tmp_path):
    (tmp_path / "cut.ipynb").write_text("{")
    done = run(".", "missing.md", "--jobs", "2")
    assert done.returncode == 2
    assert "wrong.md:4: refuted" in done.stdout
    assert "cut.ipynb" in done.stderr and "missing.md" in done.stderr


def test_a_c_locale_and_escapes_in_the_source(run, tmp_path):
    (tmp_path / "노트.md").write_text(WRONG.replace("$$\n", "$$ 끝 \x1b[31m\n"), "utf-8")
    done = run("노트.md", LC_ALL="C", PYTHONCOERCECLOCALE="0", PYTHONUTF8="0")
    assert done.returncode == 1
    assert ":4: refuted" in done.stdout and "\x1b" not in done.stdout
