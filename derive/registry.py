"""`@step`, and the moves that it has registered."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from textwrap import dedent
from typing import TYPE_CHECKING, Any, NamedTuple, overload

from derive.errors import DeriveError

if TYPE_CHECKING:
    from derive.kernel.record import Certificate, Phrase, Record
    from derive.terms import Term


class MoveRefused(DeriveError):
    """A move does not apply to the line that it was given."""


class Proposal(NamedTuple):
    """The next line, with more than a move has to say about it."""

    statement: object
    """SymPy, LaTeX or a term."""
    note: Phrase | str | None = None
    certificate: Certificate | None = None
    """Without one, the prover searches."""
    defines: bool = False
    lemma: tuple[Record, Mapping[Term, Term]] | None = None
    """The proof that the line is an instance of, and what its names mean here."""
    hint: Certificate | None = None
    """What is usually a certificate for this move. If it is not, the prover searches."""


class Move:
    """A registered move. Calling it gives its arguments; `Derivation.apply` runs it."""

    def __init__(self, function: Callable[..., object], example: str, takes_context: bool) -> None:
        self.function, self.takes_context = function, takes_context
        self.name = self.__name__ = function.__name__
        self.__doc__ = function.__doc__
        self.subject = (function.__module__ or "").rpartition(".")[2]
        self.example = dedent(example).strip()
        """Python that shows the move at work."""

    @property
    def description(self) -> str:
        return inspect.cleandoc(self.__doc__ or self.name.replace("_", " ").capitalize())

    @property
    def summary(self) -> str:
        return " ".join(self.description.partition("\n\n")[0].split())

    @property
    def signature(self) -> str:
        parameters = list(inspect.signature(self.function).parameters.values())[1:]
        bare = [parameter.replace(annotation=parameter.empty) for parameter in parameters]
        return f"{self.name}{inspect.Signature(bare)}"

    def __call__(self, *args: object, **options: object) -> Call:
        try:
            return Call(self, inspect.signature(self.function).bind(None, *args, **options))
        except TypeError as error:
            raise DeriveError(f"{self.signature}: {error}") from None

    def __repr__(self) -> str:
        return f"<move {self.signature}>"


class Call(NamedTuple):
    """A move with its arguments. The first, for the line or the context, is still to be filled."""

    move: Move
    arguments: inspect.BoundArguments


_MOVES: dict[tuple[str, str], Move] = {}


@overload
def step(function: Callable[..., object], /) -> Move: ...
@overload
def step(
    *, example: str = "", context: bool = False
) -> Callable[[Callable[..., object]], Move]: ...
def step(function: Any = None, /, *, example: str = "", context: bool = False) -> Any:
    """Register a function as a move. Its docstring is its description.

    The function is given the line to act on as a SymPy relation, then the move's own arguments,
    and returns the next statement: SymPy, LaTeX or a term. It may instead return the pair of that
    and a certificate, or a `Proposal`. With `context=True` it is given a `derive.context.Context`
    in place of the relation.
    """

    def register(function: Callable[..., object]) -> Move:
        if not inspect.isfunction(function):
            raise DeriveError("@step goes on a function; its options are example= and context=")
        move = _MOVES[function.__module__, function.__name__] = Move(function, example, context)
        return move

    return register if function is None else register(function)


def moves() -> list[Move]:
    """Every move registered so far. Importing `derive.steps` registers the built-in ones."""
    return list(_MOVES.values())
