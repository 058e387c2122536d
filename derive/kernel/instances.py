"""Which values of a bound index are worth trying. A poor guess costs time, never soundness."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, product
from typing import TYPE_CHECKING

from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import Symbol, substitute, symbol_of
from derive.terms.tree import BINDERS

if TYPE_CHECKING:
    from derive.kernel.context import Context

Slot = tuple[Symbol, int]
"""One argument place of a family or a function."""

_MOST = 64


def subscripts(term: Term, bound: frozenset[str] = frozenset()) -> Iterator[tuple[Slot, Term]]:
    """What fills each slot in `term`, other than by an index that `term` binds."""
    if term.op in BINDERS:
        bound |= term.args[0].free
    for place, arg in enumerate(term.args):
        if term.op in ("entry", "call", "prob") and bound.isdisjoint(arg.free):
            yield (symbol_of(term), place), arg
        if arg.args:
            yield from subscripts(arg, bound)


@lru_cache(1024)
def _patterns(index: Term, body: Term) -> dict[Slot, list[Term]]:
    """For each slot of `body`, the ways that `index` fills it: alone, or shifted."""
    found: dict[Slot, set[Term]] = {}
    for slot, arg in subscripts(body):
        if arg == index or (arg.op == "add" and index in arg.args):
            found.setdefault(slot, set()).add(arg)
    return {slot: sorted(patterns, key=repr) for slot, patterns in found.items()}


def guesses(context: Context, index: Term, body: Term, targets: Iterable[Term]) -> list[Term]:
    """Values of `index` at which `body` speaks of something that `targets` speak of."""
    if not (patterns := _patterns(index, body)):
        names = sorted({name for target in targets for name in target.free})
        return [name for name in map(b.var, names) if context.is_declared_integer(name)]
    found: dict[Term, None] = {}
    for target in targets:
        for slot, arg in context.subscripts(target):
            for pattern in patterns.get(slot, ()):
                if pattern == index:
                    found[arg] = None
                elif all(part.op in ("var", "num", "add", "neg") for part in pattern.walk()):
                    offset = substitute(pattern, {index.name: b.ZERO})
                    found[context.simplified(b.sub(arg, offset))] = None
    return list(found)


def choices(context: Context, statement: Term, targets: list[Term]) -> Iterator[tuple[Term, ...]]:
    """Guesses for all the leading `∀`s of `statement` together."""
    binders, body = b.unquantified(statement)
    each = [
        guesses(context, index, body, targets) if index.name in body.free else [lower]
        for index, lower, _ in binders
    ]
    return islice(product(*each), _MOST)
