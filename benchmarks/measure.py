"""How things are timed: the best of a few runs, since noise only ever adds."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

DERIVE = str(Path(sys.executable).with_name("derive"))


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def process(command: Sequence[str | Path]) -> Cost:
    """The wall time and peak memory of one whole process."""
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1):
        sys.exit(f"{command} ended with {child.returncode}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def processes(commands: Sequence[Sequence[str | Path]], runs: int) -> list[Cost]:
    """The commands take turns, so that a busy spell slows all of them alike."""
    rounds = [[process(command) for command in commands] for _ in range(runs)]
    return [min(costs) for costs in zip(*rounds, strict=True)]


def call(function: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)
