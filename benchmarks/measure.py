"""How things are timed: the best of a few runs, since noise only ever adds."""

import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

DERIVE = str(Path(sys.executable).with_name("derive"))


# A child starts with its parent's peak memory, so it is started by a small process of its own.
_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""

Command = Sequence[str | Path]


def megabytes(command: Command) -> float:
    return int(subprocess.check_output([sys.executable, "-S", "-c", _PEAK, *command])) / 1024


def process(command: Command) -> float:
    """The wall time of one whole process."""
    start = time.perf_counter()
    if (status := subprocess.run(command, stdout=subprocess.DEVNULL).returncode) not in (0, 1):
        sys.exit(f"{command} ended with {status}")
    return time.perf_counter() - start


def processes(commands: Sequence[Command], runs: int) -> list[float]:
    """The commands take turns, so that a busy spell slows all of them alike."""
    rounds = [[process(command) for command in commands] for _ in range(runs)]
    return [min(times) for times in zip(*rounds, strict=True)]


def call(function: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


@contextmanager
def given_up_after(seconds: float) -> Iterator[None]:
    def give_up(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
