"""The error for a formula that cannot be read."""

from unicodedata import east_asian_width

from derive.errors import DeriveError

_CONTEXT = 36


def width_of(text: str) -> int:
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)


class ReadError(DeriveError):
    """`cause` says what is wrong with `text[start:end]`; the message underlines that part."""

    def __init__(self, cause: str, text: str, start: int, end: int) -> None:
        super().__init__(cause, text, start, end)
        self.cause, self.text, self.start, self.end = cause, text, start, end

    def __str__(self) -> str:
        first = max(0, min(self.start - _CONTEXT, len(self.text) - 2 * _CONTEXT))
        last = first + 2 * _CONTEXT
        shown = "".join(c if c.isprintable() else " " for c in self.text[first:last])
        lead, tail = "..." if first else "", "..." if last < len(self.text) else ""
        indent = width_of(lead + shown[: self.start - first])
        marks = "^" * max(1, width_of(shown[self.start - first : self.end - first]))
        return f"{self.cause}\n  {lead}{shown}{tail}\n  {' ' * indent}{marks}"
