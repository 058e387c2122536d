"""The command line. Each command's module is imported only when that command runs."""

import atexit
import gc
import os
import sys

_FAILED, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141


def main() -> None:
    """Run the command in `sys.argv`, and end the process."""
    gc.set_threshold(500_000)  # imports make many objects and no garbage
    finished: list[int] = []
    if not any(argument.endswith(".py") for argument in sys.argv[1:]):
        atexit.register(_skip_teardown, finished)  # first in, so it is the last handler to run
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        from derive.cli.commands import exit_status

        status = exit_status(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush at exit
        status = _PIPE_CLOSED if isinstance(error, BrokenPipeError) else _FAILED
        if status == _FAILED:  # a full disk, say
            print(f"error: {error}", file=sys.stderr)
    finished.append(status)
    sys.exit(status)


def _skip_teardown(finished: list[int]) -> None:
    """Freeing SymPy object by object takes longer than checking a proof.

    A user's program is not cut short in this way: it may have left a file open.
    """
    if finished:
        sys.stderr.flush()
        os._exit(finished[0])
