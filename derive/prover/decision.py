"""What the prover answers about a claim."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from derive.kernel.record import Phrase, Record
from derive.terms import Term


class Status(StrEnum):
    PROVED = "proved"
    CONDITIONAL = "conditional"
    REFUTED = "refuted"
    UNKNOWN = "unknown"
    ASSUMED = "assumed"
    UNREAD = "unread"


class Value(NamedTuple):
    """A real number, as a person would want it."""

    exact: Term | None
    """A closed formula for it, when there is a short one."""
    decimal: str
    """Enough digits to tell it from the value that it is compared with: `0.5`, `4.2e-18`."""


class Instance(NamedTuple):
    """Numbers for the unknowns of some statements: a counterexample, or an example."""

    values: tuple[tuple[Term, Value], ...]
    """Sizes and indices first, then variables, entries and probabilities."""
    functions: tuple[Term, ...] = ()
    """The definitions that opaque functions were given."""
    failing: Term | None = None
    """In a counterexample, the relation of the claim that fails."""
    sides: tuple[Value, Value] | None = None
    """The values of that relation's two sides, unless one of them has none."""


class Decision(NamedTuple):
    status: Status
    claim: Term
    assumptions: tuple[Term, ...]
    """The givens, after the conventions that they and the claim need (`K ∈ {1, 2, …}`)."""
    record: Record | None = None
    """The proof. When the status is conditional, the conditions are its last assumptions."""
    conditions: tuple[Term, ...] = ()
    """What has to be added. A refuted claim has them too if they would mend it."""
    witness: Callable[[], Instance] | None = None
    """A point that refutes the claim is certified; this makes it small and fit to be shown."""
    reason: Phrase | None = None
    """Why the status is unknown, or why the claim is refuted without a counterexample."""
    contradictory: bool = False
    """The givens contradict each other. The status is then unknown."""
    held_at: int = 0
    """At how many sampled points the claim held."""

    @property
    def counterexample(self) -> Instance | None:
        return self.witness() if self.witness else None
