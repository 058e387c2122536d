"""The report of `derive check`, as a compiler would print it or as GitHub's annotations."""

import os
import sys
from collections.abc import Iterator
from textwrap import wrap

import click

from derive.cli.output import columns, for_stream
from derive.documents.report import CheckedStep, CheckWarning, Place, Report, SourceLine
from derive.prover.decision import Status
from derive.reader.errors import width_of

_COLOURS = {
    Status.PROVED: "green",
    Status.CONDITIONAL: "green",
    Status.REFUTED: "red",
    Status.UNKNOWN: "yellow",
    Status.ASSUMED: "blue",
    Status.UNREAD: "magenta",
}
_UNDECIDED = (Status.UNKNOWN, Status.UNREAD)
_NARROWEST = 40


def show(report: Report, *, everything: bool, strict: bool) -> None:
    wanted = set(Status) if everything else {Status.REFUTED, *(_UNDECIDED if strict else ())}
    items: list[CheckedStep | CheckWarning] = [s for s in report.steps if s.status in wanted]
    items += report.warnings
    order = {
        file: n for n, file in enumerate(dict.fromkeys([*report.files, *(i.file for i in items)]))
    }
    items.sort(key=lambda item: (order[item.file], item.place.order))
    width = max(columns(), _NARROWEST)
    lines = [line for item in items for line in _entry(item, width)]
    warned = f"; {len(report.warnings)} warning{'s' * (len(report.warnings) > 1)}"
    lines.append(click.style(report.summary() + warned * bool(report.warnings), bold=True))
    coloured = bool(os.environ.get("FORCE_COLOR")) or sys.stdout.isatty()
    click.echo("\n".join(lines), color=coloured and not os.environ.get("NO_COLOR"))


def _entry(item: CheckedStep | CheckWarning, width: int) -> Iterator[str]:
    place = click.style(for_stream(f"{item.place}:"), bold=True)
    if isinstance(item, CheckWarning):
        label = click.style(f"warning[{item.code}]:", fg="yellow", bold=True)
        yield f"{place} {label} {for_stream(item.message)}"
        yield from _source(item.source, "yellow", width)
        yield ""
        return
    colour = _COLOURS[item.status]
    yield f"{place} {click.style(item.status, fg=colour, bold=True)}"
    yield from _source(item.source, colour, width)
    for label, text in _evidence(item):
        margin = f"      {label}: " if label else "      "
        yield from wrap(for_stream(text), width, initial_indent=margin, subsequent_indent=" " * 8)
    yield ""


def _evidence(step: CheckedStep) -> Iterator[tuple[str, str]]:
    if step.reason:
        yield "", step.reason
    if found := step.counterexample:
        if found.values:
            yield "at", ", ".join(found.values)
        yield "", f"the left side is {found.left} but the right side is {found.right}"
    if step.suggestion:
        yield "suggestion", step.suggestion
    if step.conditions:
        yield "provided that", "; ".join(step.conditions)
    if step.assumptions:
        yield "assuming", "; ".join(step.assumptions)
    if step.uses:
        yield "given", ", ".join(_beside(place, step.place) for place in step.uses)


def _beside(place: Place, here: Place) -> str:
    if place.file != here.file:
        return str(place)
    return f"line {place.line}" + (f" of cell {place.cell}" if place.cell != here.cell else "")


def _source(lines: tuple[SourceLine, ...], colour: str, width: int) -> Iterator[str]:
    room = width - 14
    for line in lines:
        before, marked, after = (
            for_stream(" ".join(part.split("\t")))
            for part in (
                line.text[: line.start],
                line.text[line.start : line.end],
                line.text[line.end :],
            )
        )
        before = before.lstrip()
        spare = max(room - width_of(marked), 10)
        if width_of(before) > spare:
            before = "..." + _fitted(before[::-1], spare)[::-1]
        rest = _fitted(marked + after, room + 3 - width_of(before))
        cut = "..." if len(rest) < len(marked + after) else ""
        marks = "^" * max(min(width_of(marked), width_of(rest)), 1)
        yield click.style(f"{line.number:>5} | ", dim=True) + (before + rest + cut).rstrip()
        yield (
            click.style("      | ", dim=True)
            + " " * width_of(before)
            + click.style(marks, fg=colour)
        )


def _fitted(text: str, room: int) -> str:
    """As much of the start of `text` as fits."""
    text = text[:room]
    while width_of(text) > room:
        text = text[:-1]
    return text


def annotations(report: Report, *, strict: bool) -> str:
    lines = [
        _annotation("error", step.place, f"{step.status} step", "\n".join(_told(step)))
        for step in report.steps
        if step.status is Status.REFUTED or (strict and step.status in _UNDECIDED)
    ]
    lines += (_annotation("warning", w.place, w.code, w.message) for w in report.warnings)
    lines += (
        _annotation("error", Place(e.file, 1), "unreadable", e.message) for e in report.errors
    )
    return "\n".join([*lines, report.summary()])


def _told(step: CheckedStep) -> Iterator[str]:
    yield step.claim
    yield from (f"{label}: {text}" if label else text for label, text in _evidence(step))


def _annotation(level: str, place: Place, title: str, message: str) -> str:
    if place.cell is not None:  # GitHub knows the lines of the JSON, not those of a cell
        message, place = f"cell {place.cell}, line {place.line}: {message}", Place(place.file, 1)
    file = _escaped(place.file).replace(":", "%3A").replace(",", "%2C")
    return f"::{level} file={file},line={place.line},title={title}::{_escaped(message)}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
