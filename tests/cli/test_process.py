"""What only a process of its own can show: imports, signals, pipes, locales and colour."""

import os
import signal
import subprocess
import sys

import pytest
from exports import environment, proof_of, run_process

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")
DERIVE = [sys.executable, "-m", "derive"]


@pytest.mark.parametrize("arguments", ["--help", "list", "prove x/x=1", "verify p.json --why"])
def test_it_starts_without_sympy(arguments, tmp_path):
    (tmp_path / "p.json").write_text(proof_of("softmax").to_json())
    done = run_process(*arguments.split(), cwd=tmp_path, PYTHONPROFILEIMPORTTIME="1")
    assert done.stdout and "click" in done.stderr
    assert "sympy" not in done.stderr


def test_colour_is_for_terminals_that_want_it():
    assert "\x1b" not in run_process("prove", "x > 0").stdout
    assert "\x1b[1;31mrefuted" in run_process("prove", "x > 0", FORCE_COLOR="1").stdout
    assert "31m" not in run_process("prove", "x > 0", FORCE_COLOR="1", NO_COLOR="1").stdout


def test_a_terminal_without_unicode_gets_ascii_or_a_reason():
    ascii_only = {"PYTHONIOENCODING": "ascii"}
    done = run_process("prove", r"\sigma^2 \ge 0", **ascii_only)
    assert done.returncode == 0 and "sigma  >= 0" in done.stdout
    done = run_process("list", "--lang", "ko", **ascii_only)
    assert done.returncode == 2 and "UTF-8" in done.stderr
    assert "증명" in run_process("prove", "x=x", "--lang=ko", "--format=html", **ascii_only).stdout


def test_the_c_locale_changes_nothing():
    arguments = "prove", "σ² ≥ 0", "--lang", "ko"
    assert (
        run_process(*arguments, LC_ALL="C", PYTHONUTF8="").stdout == run_process(*arguments).stdout
    )


@posix_only
@pytest.mark.parametrize("variables", [{}, {"FORCE_COLOR": "1"}])
def test_a_closed_pipe_ends_quietly(variables):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [*DERIVE, "prove", "x = x"],
        stdout=writing,
        stderr=subprocess.PIPE,
        env=environment(**variables),
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@posix_only
def test_ctrl_c_ends_quietly(tmp_path):
    (tmp_path / "slow.py").write_text("import time\nprint(flush=True)\ntime.sleep(60)")
    with subprocess.Popen(
        [*DERIVE, "run", tmp_path / "slow.py"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)
