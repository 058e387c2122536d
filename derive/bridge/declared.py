"""What SymPy symbols were declared to be, such as `positive=True`, as statements."""

from collections.abc import Iterator, Mapping, Sequence

import sympy as sp

from derive.bridge.inward import Inward
from derive.errors import DeriveError
from derive.kernel.definitions import Definitions
from derive.kernel.domain import Domain
from derive.terms import Term
from derive.terms import build as b
from derive.terms.tree import BINDERS

_SIGNS = {"zero": "=", "positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<="}
_LIMITS: dict[str, tuple[Term, ...]] = {
    ">": (b.ONE, b.INFINITY),
    ">=": (b.ZERO, b.INFINITY),
    "<": (b.MINUS_INFINITY, b.number(-1)),
    "<=": (b.MINUS_INFINITY, b.ZERO),
}
_SIGNS_OF_LIMITS = {ends: sign for sign, ends in _LIMITS.items() if sign != ">"}
_UNSTATED = ("prime", "composite", "odd", "even", "irrational", "infinite", "imaginary")

Binders = tuple[Term, ...]


def declarations(terms: Sequence[Term], origins: Mapping[Term, sp.Basic]) -> list[Term]:
    """What the variables, entries and calls of `terms` were declared to be, wherever they occur."""
    found = [pair for term in terms for pair in _occurrences(term, ())]
    ranges = _ranges(found)
    statements: list[Term] = []
    for part, binders in found:
        around = [binder for binder in binders if binder.args[0].name in part.free]
        if part not in origins or (part.op == "var" and around):
            continue
        if any(binder.op == "limit" for binder in around):
            continue
        for statement in _facts(part, origins[part]):
            if statement.op == "in" and part in ranges and not isinstance(origins[part], sp.Idx):
                # An index takes the range of the sums over its family, and keeps only its sign.
                if not (sign := _SIGNS_OF_LIMITS.get(statement.args[1:])):
                    continue
                statement = b.rel(part, sign, b.ZERO)
            statement = _where_defined(statement, origins[part])
            for binder in reversed(binders):
                if binder.op != "limit" and binder.args[0].name in statement.free:
                    statement = Term("forall", (*binder.args[:3], statement))
            statements.append(statement)
    return list(dict.fromkeys(statements))


def _where_defined(statement: Term, origin: sp.Basic) -> Term:
    """That `f(log x)` is positive must not be taken to say that x is."""
    for _, needed in reversed(Domain(Definitions()).of(statement)):
        if needed.op == "defined":
            raise DeriveError(f"state what is declared of {origin} as an assumption instead")
        statement = b.implies(needed, statement)
    return statement


def _occurrences(term: Term, binders: Binders) -> Iterator[tuple[Term, Binders]]:
    if term.op in ("var", "entry", "call"):
        yield term, binders
    scope = BINDERS.get(term.op)
    for place, arg in enumerate(term.args):
        if place or scope is None:
            yield from _occurrences(arg, (*binders, term) if place == scope else binders)


def _ranges(found: list[tuple[Term, Binders]]) -> set[Term]:
    """The free indices that fill a slot which some sum runs over, and are not its limit."""
    summed, free, sizes = set(), [], set[str]()
    for part, binders in found:
        bound = {binder.args[0] for binder in binders}
        sizes.update(*(limit.free for binder in binders for limit in binder.args[1:3]))
        for place, index in enumerate(part.args if part.op == "entry" else ()):
            if index in bound:
                summed.add((part.name, place))
            elif index.op == "var":
                free.append((index, (part.name, place)))
    return {index for index, slot in free if slot in summed and index.name not in sizes}


def _facts(term: Term, origin: sp.Basic) -> Iterator[Term]:
    if isinstance(origin, sp.Idx):
        yield b.within(term, *map(Inward().convert, (origin.lower, origin.upper)))
        return
    unstated = (
        [] if origin.is_zero else [word for word in _UNSTATED if getattr(origin, f"is_{word}")]
    )
    if origin.is_commutative is False or origin.is_real is False or origin.is_integer is False:
        unstated.append("not real, or not an integer")
    if unstated:
        raise DeriveError(
            f"{origin} is declared {unstated[0]}, which derive cannot state; "
            "it knows real numbers, integers and signs"
        )
    sign = next((sign for word, sign in _SIGNS.items() if getattr(origin, f"is_{word}")), None)
    if origin.is_integer and sign != "=":
        yield b.within(term, *_LIMITS.get(sign or "", (b.MINUS_INFINITY, b.INFINITY)))
    elif sign:
        yield b.rel(term, sign, b.ZERO)
    if sign is None and origin.is_zero is False:
        yield b.rel(term, "!=", b.ZERO)
