"""What `derive.check` returns: plain data, with every formula already in words or LaTeX."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from derive.documents.blocks import Page
from derive.prover.decision import Status


class Place(NamedTuple):
    file: str
    line: int
    cell: int | None = None
    """In a notebook: the cell, counted from 1. The line is then counted within it."""

    @property
    def order(self) -> tuple[str, int, int]:
        return self.file, self.cell or 0, self.line

    def __str__(self) -> str:
        cell = "" if self.cell is None else f"cell {self.cell}:"
        return f"{self.file}:{cell}{self.line}"

    def to_json(self) -> dict[str, object]:
        cell = {} if self.cell is None else {"cell": self.cell}
        return {"file": self.file, **cell, "line": self.line}


class SourceLine(NamedTuple):
    number: int
    text: str
    start: int
    """Where the part to underline starts in `text`."""
    end: int


_SHOWN_LINES = 4
_CONTEXT = 200


def excerpt(page: Page, start: int, end: int) -> tuple[SourceLine, ...]:
    """The lines of a page that hold `start` to `end`. A very long one is cut down."""
    (first, column), (last, _) = page.locate(start), page.locate(max(start, end - 1))
    lines, offset = [], start - column + 1
    for number in range(first, min(last, first + _SHOWN_LINES - 1) + 1):
        stop = page.line_end(number)
        left, right = max(start, offset), min(end, stop, max(start, offset) + 2 * _CONTEXT)
        shown = max(offset, left - _CONTEXT)
        text = page.text[shown : min(stop, right + _CONTEXT)]
        marked = text[left - shown : right - shown]
        left += len(marked) - len(marked.lstrip())
        lines.append(SourceLine(number, text, left - shown, right - shown))
        offset = stop + 1
    return tuple(lines)


class Counterexample(NamedTuple):
    values: tuple[str, ...]
    """Such as `x = 2`."""
    left: str
    right: str


@dataclass(frozen=True, slots=True)
class CheckedStep:
    place: Place
    """Where its right-hand side begins."""
    display: bool
    claim: str
    """In LaTeX, with the document's macros expanded."""
    status: Status
    source: tuple[SourceLine, ...]
    reason: str = ""
    uses: tuple[Place, ...] = ()
    """The earlier lines that the verdict takes as true."""
    assumptions: tuple[str, ...] = ()
    """What the document was taken to mean without saying so, such as that x̄ is the mean."""
    conditions: tuple[str, ...] = ()
    counterexample: Counterexample | None = None
    suggestion: str = ""

    @property
    def file(self) -> str:
        return self.place.file

    @property
    def line(self) -> int:
        return self.place.line

    @property
    def cell(self) -> int | None:
        return self.place.cell

    def to_json(self) -> dict[str, object]:
        found = self.counterexample
        return {
            **self.place.to_json(),
            "display": self.display,
            "claim": self.claim,
            "status": self.status.value,
            "reason": self.reason or None,
            "uses": [place.to_json() for place in self.uses],
            "assumptions": list(self.assumptions),
            "conditions": list(self.conditions),
            "counterexample": found and {**found._asdict(), "values": list(found.values)},
            "suggestion": self.suggestion or None,
        }


@dataclass(frozen=True, slots=True)
class CheckWarning:
    place: Place
    code: str
    message: str
    source: tuple[SourceLine, ...] = ()

    @property
    def file(self) -> str:
        return self.place.file

    @property
    def line(self) -> int:
        return self.place.line

    def to_json(self) -> dict[str, object]:
        return {**self.place.to_json(), "code": self.code, "message": self.message}


class FileError(NamedTuple):
    """A file that could not be read at all."""

    file: str
    message: str


@dataclass(frozen=True, slots=True)
class Report:
    steps: tuple[CheckedStep, ...] = ()
    warnings: tuple[CheckWarning, ...] = ()
    errors: tuple[FileError, ...] = ()
    files: tuple[str, ...] = ()

    @property
    def refuted(self) -> tuple[CheckedStep, ...]:
        return tuple(step for step in self.steps if step.status is Status.REFUTED)

    @property
    def counts(self) -> dict[Status, int]:
        counts = Counter(step.status for step in self.steps)
        return {status: counts[status] for status in Status}

    def __bool__(self) -> bool:
        """True if every file was read and no step is refuted."""
        return not self.errors and not self.refuted

    def summary(self) -> str:
        counts = ", ".join(f"{count} {status}" for status, count in self.counts.items())
        return (
            f"{_counted(len(self.steps), 'step')} in {_counted(len(self.files), 'file')}: {counts}"
        )

    def __repr__(self) -> str:
        return f"<Report of {self.summary()}>"

    def to_json(self) -> dict[str, object]:
        errors = {"errors": [error._asdict() for error in self.errors]} if self.errors else {}
        return {
            "steps": [step.to_json() for step in self.steps],
            "warnings": [warning.to_json() for warning in self.warnings],
            **errors,
        }


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
