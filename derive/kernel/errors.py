"""The ways in which the kernel says no."""

from derive.errors import DeriveError, LimitExceeded
from derive.terms import Term


class Undefined(DeriveError):
    """A term has no value: it divides by zero, say."""


class OutOfBudget(LimitExceeded):
    """The work allowed for one step or one search is used up."""


class BadDefinition(DeriveError):
    """A definition is circular, or its name is taken."""


class NotEstablished(DeriveError):
    """An inference does not go through."""

    def __init__(self, cause: str, unproved: Term | None = None, residual: Term | None = None):
        super().__init__(cause)
        self.cause, self.unproved, self.residual = cause, unproved, residual


class StepRejected(DeriveError):
    """A line of a proof was not accepted."""

    def __init__(
        self,
        label: str,
        move: str,
        statement: Term,
        cause: str,
        unproved: Term | None = None,
        residual: Term | None = None,
    ) -> None:
        super().__init__(label, move, statement, cause, unproved, residual)
        self.label, self.move, self.statement, self.cause = label, move, statement, cause
        self.unproved = unproved
        """The statement that did not follow: the line itself, or one of its side conditions."""
        self.residual = residual
        """The left side of `unproved` minus its right side, in normal form."""

    def __str__(self) -> str:
        return f"line ({self.label}), {self.move}: {self.cause}"
