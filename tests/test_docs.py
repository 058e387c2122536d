"""Runs the commands and snippets of the manual.

Each page gets a folder with a copy of examples/. A `python` block is executed. In a `console`
block each `$` line is run, and the lines under it must appear in its output, in order; `...` stands
for anything. A block after `<!-- file: NAME -->` is written to that file. `sh` blocks set up or
measure an installation, and are run by .ci/run or by hand.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:<!-- file: (\S+) -->\s*)?^(`{3,})(\w*)\n(.*?)^\2$", re.M | re.S)


def run_console(block):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = {**os.environ, "PATH": path, "COLUMNS": "80", "PYTHONUTF8": "1"}
    for session in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.M)[1:]:
        command, *expected = session.splitlines()
        done = subprocess.run(command, shell=True, env=environment, capture_output=True)
        output = " ".join((done.stdout + done.stderr).decode().split())
        assert "Traceback" not in output and (expected or done.returncode in (0, 1)), output
        position = 0
        for piece in (piece for line in expected for piece in line.split("...")):
            position = output.find(" ".join(piece.split()), position)
            assert position >= 0, f"{command} does not print {piece!r}:\n{output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_does_what_it_says(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for name, _, language, block in BLOCK.findall(page.read_text("utf-8")):
        if name:
            (tmp_path / name).write_text(block, "utf-8")
        elif language == "python":
            exec(compile(block, page.name, "exec"), namespace)
        elif language == "console":
            run_console(block)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text("utf-8")))
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
