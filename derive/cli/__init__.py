"""The command line. Each command's module is imported only when that command runs."""

import gc
import os
import sys

_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main() -> None:
    # Imports make many objects and no garbage. Collecting rarely, and not at exit, saves a third.
    gc.set_threshold(500_000)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        from derive.cli.commands import exit_status

        status = exit_status(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush at exit
        status = _PIPE_CLOSED
    gc.freeze()
    sys.exit(status)
