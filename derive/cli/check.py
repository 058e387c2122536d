"""`derive check`."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterable, Iterator
from functools import partial

import click

from derive.cli import check_report
from derive.cli.commands import BAD_INPUT, NOT_PROVED
from derive.cli.output import for_stream
from derive.documents.checking import check_source, load_macros, merged, reports
from derive.documents.files import documents_in, read_stream
from derive.documents.report import Report
from derive.errors import DeriveError
from derive.prover.decision import Status

_STDIN = "<stdin>"


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--all", "everything", is_flag=True, help="Show each step and what it rests on.")
@click.option("--strict", is_flag=True, help="Fail on unknown and unread steps too.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["terminal", "json", "github"]),
    default="terminal",
    help="Default: terminal.",
)
@click.option("--macros", multiple=True, metavar="FILE", help="Take LaTeX macros from this file.")
@click.option("-j", "--jobs", type=click.IntRange(1), metavar="N", help="Default: one per core.")
def check(
    paths: tuple[str, ...],
    everything: bool,
    strict: bool,
    form: str,
    macros: tuple[str, ...],
    jobs: int | None,
) -> None:
    """Find the wrong line in Markdown, LaTeX or notebooks.

    A PATH is a .md, .txt, .tex or .ipynb file, a folder of them, or - for standard input. The exit
    status is 1 if a step is refuted, and 2 if a file cannot be read.
    """
    known = load_macros(macros)
    files = documents_in(path for path in paths if path != "-")
    if not files and "-" not in paths:
        raise DeriveError(f"there is no .md, .txt, .tex or .ipynb file in {', '.join(paths)}")
    parts = list(_with_progress(reports(files, known, jobs or _cores()), len(files)))
    if "-" in paths:
        parts.insert(0, check_source(_STDIN, partial(read_stream, sys.stdin.buffer, _STDIN), known))
    report = merged(parts)
    if form == "json":
        click.echo(json.dumps(report.to_json(), indent=2))
    elif form == "github":
        click.echo(for_stream(check_report.annotations(report, strict=strict)))
    elif report.files:
        check_report.show(report, everything=everything, strict=strict)
    for error in report.errors:
        click.echo(
            for_stream(f"error: cannot read {error.file}: {error.message}", err=True), err=True
        )
    undecided = report.counts[Status.UNKNOWN] + report.counts[Status.UNREAD]
    if report.errors:
        raise click.exceptions.Exit(BAD_INPUT)
    if report.refuted or (strict and undecided):
        raise click.exceptions.Exit(NOT_PROVED)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _with_progress(parts: Iterable[Report], total: int) -> Iterator[Report]:
    if total < 2 or not sys.stderr.isatty():
        yield from parts
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    # No refresh thread: the worker processes are forked while the bar is up.
    bar = Progress(
        "Checking",
        BarColumn(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
    )
    with bar:
        task = bar.add_task("", total=total)
        bar.refresh()
        for part in parts:
            bar.update(task, advance=1, refresh=True)
            yield part
