"""What the prover answers about a claim."""

from collections.abc import Callable
from enum import StrEnum
from functools import partial
from operator import getitem
from threading import Lock
from typing import Generic, NamedTuple, TypeVar

from derive.kernel.record import Phrase, Record
from derive.terms import Term

_T = TypeVar("_T")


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


class Later(Generic[_T]):
    """What a verdict can do without, worked out when it is first asked for."""

    def __init__(self, work: Callable[[], _T]) -> None:
        self._work, self._lock = work, Lock()
        self._results: list[_T] = []

    def __call__(self) -> _T:
        with self._lock:
            if not self._results:
                self._results.append(self._work())
        return self._results[0]

    def __reduce__(self) -> tuple[object, ...]:
        # The work holds balls, which cannot be pickled.
        return Later, (partial(getitem, [self()], 0),)


class Decision(NamedTuple):
    status: Status
    claim: Term
    assumptions: tuple[Term, ...]
    """The givens, after the conventions that they and the claim need (`K ∈ {1, 2, …}`)."""
    record: Record | None = None
    """The proof. When the status is conditional, the conditions are its last assumptions."""
    mending: Later[tuple[Term, ...]] | None = None
    witness: Later[Instance] | None = None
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

    @property
    def conditions(self) -> tuple[Term, ...]:
        """What has to be added. A refuted claim has them too if they would mend it."""
        return self.mending() if self.mending else ()
