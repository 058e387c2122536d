"""A place in a formula's tokens, and the ways to move on from it or to give up."""

from typing import NoReturn

from derive.reader.errors import ReadError
from derive.reader.tokens import END, Tokens
from derive.reader.vocabulary import CLOSERS

OPENING = frozenset(CLOSERS)
CLOSING = frozenset(CLOSERS.values())


class Cursor:
    def __init__(self, tokens: Tokens) -> None:
        self.text = tokens.text
        self.items = tokens.items.copy()  # `\frac12` takes a number apart in place
        self.spans = tokens.spans
        self.at = 0

    def peek(self, ahead: int = 0) -> str:
        place = self.at + ahead
        return self.items[place] if place < len(self.items) else END

    def take(self, *tokens: str) -> bool:
        """Move past these tokens if they come next."""
        if self.items[self.at] != tokens[0]:
            return False
        if len(tokens) > 1 and tuple(self.items[self.at : self.at + len(tokens)]) != tokens:
            return False
        self.at += len(tokens)
        return True

    def expect(self, token: str) -> None:
        if self.items[self.at] != token:
            self.unexpected(token)
        self.at += 1

    def close(self, opened: int, closer: str) -> None:
        if self.items[self.at] == END:
            self.fail("this bracket is never closed", opened)
        self.expect(closer)

    def written(self, place: int) -> str:
        return self.text[slice(*self.spans[place])]

    def gap(self) -> str:
        """What stands between the last token and the next: spaces, and commands that only style."""
        return self.text[self.spans[self.at - 1][1] : self.spans[self.at][0]]

    def is_spaced(self) -> bool:
        """Whether the writer asked for a space before the next token."""
        gap = self.gap()
        return len(gap) > 1 and any(space in gap for space in ("\\,", "\\;", "\\:", "\\ "))

    def inside(self, opened: int) -> tuple[list[int], int]:
        """The places directly inside the bracket at `opened`, and the place that closes it."""
        places: list[int] = []
        depth = 0
        for place in range(opened + 1, len(self.items)):
            item = self.items[place]
            if item in OPENING:
                depth += 1
            elif item in CLOSING:
                if not depth:
                    return places, place
                depth -= 1
            elif not depth:
                places.append(place)
        self.fail("this bracket is never closed", opened)

    def unexpected(self, wanted: str) -> NoReturn:
        item = self.items[self.at]
        if item == END:
            self.fail(f"the formula ends where {wanted} should be")
        if item in CLOSING and wanted not in CLOSING:
            self.fail(f"expected {wanted} before this bracket")
        self.fail(f"{self.written(self.at)[:30]} is not understood here: expected {wanted}")

    def fail(self, cause: str, first: int | None = None, last: int | None = None) -> NoReturn:
        first = self.at if first is None else first
        last = first if last is None else max(first, last)
        raise ReadError(cause, self.text, self.spans[first][0], self.spans[last][1])
