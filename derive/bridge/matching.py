"""Finding a formula inside another, whatever the order of terms and the names of indices."""

from collections.abc import Callable, Iterator, Sequence

from derive.bridge import parts
from derive.bridge.parts import Factors, same
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import rebind
from derive.terms.tree import BINDERS

Values = dict[str, Term]
Occurrence = tuple[Values, Callable[[Term], Term]]
"""What the pattern's variables stand for, and how to put another term in its place."""


def matches(
    pattern: Term, term: Term, variables: frozenset[str], known: Values
) -> Iterator[Values]:
    """Each way to give `variables` values, beyond `known`, that makes `pattern` into `term`."""
    if variables.isdisjoint(pattern.free):
        if same(pattern, term):
            yield known
        return
    if pattern.op == "var":
        escapes = any(name.startswith("#") for name in term.free)
        if not escapes and same(known.get(pattern.name, term), term):
            yield {**known, pattern.name: term}
        return
    if pattern.op == "neg":
        if parts.signed(term)[0] or pattern.args[0].op == "var":
            yield from matches(pattern.args[0], parts.opposite(term), variables, known)
        return
    pattern, term = parts.respelled(pattern), parts.respelled(term)
    if (pattern.op, pattern.name, len(pattern.args)) != (term.op, term.name, len(term.args)):
        return
    if pattern.op in BINDERS:
        index = b.var(f"#{parts.size(pattern)}")
        pattern, term = rebind(pattern, index), rebind(term, index)
    if pattern.op in ("add", "mul", "cap", "delta"):
        yield from (values for values, _ in _among(pattern.args, term.args, variables, known))
    else:
        yield from _in_order(pattern.args, term.args, variables, known)


def _in_order(
    patterns: Sequence[Term], terms: Sequence[Term], variables: frozenset[str], known: Values
) -> Iterator[Values]:
    if not patterns:
        yield known
        return
    for values in matches(patterns[0], terms[0], variables, known):
        yield from _in_order(patterns[1:], terms[1:], variables, values)


def _among(
    patterns: Sequence[Term], terms: Sequence[Term], variables: frozenset[str], known: Values
) -> Iterator[tuple[Values, tuple[int, ...]]]:
    """Each way to find every pattern at a place of its own among `terms`."""
    pending: list[tuple[Values, tuple[int, ...]]] = [(known, ())]
    while pending:
        values, places = pending.pop()
        if len(places) == len(patterns):
            yield values, places
            continue
        # Equal terms are tried once, or n of them would be tried in every order.
        unused = {term: n for n, term in reversed(list(enumerate(terms))) if n not in places}
        for term, place in sorted(unused.items(), key=lambda item: -item[1]):
            found = matches(patterns[len(places)], term, variables, values)
            pending += ((more, (*places, place)) for more in found)


def _without(terms: Sequence[Term], places: tuple[int, ...], *new: Term) -> tuple[Term, ...]:
    """`terms` with `new` where the first of `places` was, and the others left out."""
    first = min(places, default=len(terms))
    return (
        *terms[:first],
        *new,
        *(t for n, t in enumerate(terms[first:], first) if n not in places),
    )


def occurrence(
    pattern: Term, term: Term, variables: frozenset[str] = frozenset()
) -> Occurrence | None:
    """`pattern` as all of `term`, as some of its summands or as some of its factors."""
    for values in matches(pattern, term, variables, {}):
        return values, lambda new: new
    if pattern.op == term.op == "add":
        found = next(_among(pattern.args, term.args, variables, {}), None)
        return found and (found[0], lambda new: parts.total(_without(term.args, found[1], new)))
    if pattern.op in ("mul", "div") and term.op in ("mul", "div"):
        return _among_factors(parts.factors(pattern), parts.factors(term), variables)
    return None


def _among_factors(pattern: Factors, term: Factors, variables: frozenset[str]) -> Occurrence | None:
    found = (
        (values, above, below)
        for known, above in _among(pattern.above, term.above, variables, {})
        for values, below in _among(pattern.below, term.below, variables, known)
    )
    if not (first := next(found, None)):
        return None
    values, above, below = first

    def put(new: Term) -> Term:
        rest = _without(term.above, above, new), _without(term.below, below)
        return parts.product(Factors(pattern.negative ^ term.negative, *rest).joined())

    return values, put
