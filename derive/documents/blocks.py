"""A document as the checker sees it: its formulas in order, each with the prose before it."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from derive.errors import DeriveError


class UnreadableDocument(DeriveError):
    """A file cannot be opened, or is not the kind of document that its name says."""


@dataclass(frozen=True, eq=False)
class Page:
    """A file's text, or one cell of a notebook."""

    file: str
    text: str
    cell: int | None = None

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def locate(self, offset: int) -> tuple[int, int]:
        """The line and the column of an offset, both from 1."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def line_end(self, number: int) -> int:
        starts = self._line_starts
        return starts[number] - 1 if number < len(starts) else len(self.text)


class Piece(NamedTuple):
    """From `start` on, a block's text comes from the page's `first` up to `last`."""

    start: int
    first: int
    last: int
    verbatim: bool
    """False for the expansion of a macro, which as a whole comes from that place."""


@dataclass(eq=False)
class Block:
    """One stretch of mathematics, with its macros expanded."""

    page: Page
    text: str
    pieces: list[Piece]
    display: bool
    prose: str = ""
    """What was written since the last block."""
    section: int = 0
    assumed: bool = False
    """It comes from a `derive: assume` comment."""
    fault: str = ""
    """Why it cannot be read at all."""
    _starts: list[int] = field(init=False)

    def __post_init__(self) -> None:
        self._starts = [piece.start for piece in self.pieces]

    def origin(self, start: int, end: int) -> tuple[int, int]:
        """Where `text[start:end]` stands on the page."""
        head = self.pieces[bisect_right(self._starts, start) - 1]
        tail = self.pieces[bisect_right(self._starts, max(start, end - 1)) - 1]
        return (
            head.first + start - head.start if head.verbatim else head.first,
            tail.first + end - tail.start if tail.verbatim else tail.last,
        )


def blanked(match: re.Match[str]) -> str:
    """Spaces in place of a match, so that every offset and line stays what it was."""
    return re.sub("[^\n]", " ", match[0])
