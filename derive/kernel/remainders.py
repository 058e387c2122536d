"""Narrows the signs of a polynomial by taking multiples of known facts away from it."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush
from typing import TYPE_CHECKING

from derive.kernel import instances, numeric, polynomial, ratio
from derive.kernel.numeric import (
    ANY,
    NEGATIVE,
    NON_NEGATIVE,
    NON_POSITIVE,
    NON_ZERO,
    POSITIVE,
    SETTLED,
    ZERO,
    signs_of_power,
    signs_of_product,
    signs_of_sum,
)
from derive.kernel.polynomial import Poly, raised, times
from derive.kernel.ratio import Ratio
from derive.terms import Term
from derive.terms import build as b

if TYPE_CHECKING:
    from derive.kernel.context import Context

SEARCHED_TERMS = 40
_REMAINDERS = 24
_GROWTH = 3


class Remainders:
    def __init__(self, context: Context) -> None:
        self.context, self.atoms, self.signs = context, context.atoms, context.signs

    def narrowed(
        self, poly: Poly, signs: int, indices: frozenset[str], enough: tuple[int, ...] = SETTLED
    ) -> int:
        """Take multiples of facts away, shortest remainder first.

        Throughout, `poly` is the remainder plus something whose sign is among `taken`.
        """
        queue, seen = [(0, 0, poly, ZERO)], {(poly, ZERO)}
        for _ in range(_REMAINDERS):
            if not queue:
                break
            _, _, rest, taken = heappop(queue)
            if rest is not poly:
                signs &= signs_of_sum(self._of_remainder(rest, indices), taken)
                if signs in enough:
                    break
            if len(seen) < _REMAINDERS * 4:
                for state in self._reductions(rest, taken, indices):
                    if state not in seen and len(state[0].terms) <= len(poly.terms) + _GROWTH:
                        seen.add(state)
                        heappush(queue, (len(state[0].terms), len(seen), *state))
        return signs

    def _reductions(
        self, poly: Poly, taken: int, indices: frozenset[str]
    ) -> Iterator[tuple[Poly, int]]:
        for fact, bound in self._facts_about(poly, indices):
            self.atoms.spend(1)
            for multiple in _multiples(poly, fact):
                own = (
                    ZERO
                    if bound == ZERO
                    else signs_of_product(self.signs.of_terms(multiple), bound)
                )
                if (after := signs_of_sum(taken, own)) != ANY:
                    self.atoms.spend(1 + len(multiple.terms) * len(fact.terms) // 4)
                    yield poly - multiple * fact, after

    def _of_remainder(self, poly: Poly, indices: frozenset[str]) -> int:
        if (signs := self.signs.of_terms(poly)) in SETTLED:
            return signs
        facts = self.context.facts
        number, factors = Ratio(poly).factors()
        product = numeric.signs_of(number)
        for factor, exponent in factors:
            own = (
                facts.signs(factor, indices)
                & self.signs.of_terms(factor)
                & self.signs.by_value(factor)
            )
            product = signs_of_product(product, signs_of_power(own, exponent))
        leading, monic = poly.monic()
        return (
            signs
            & product
            & signs_of_product(numeric.signs_of(leading), facts.signs(monic, indices))
        )

    def _facts_about(self, poly: Poly, indices: frozenset[str]) -> Iterator[tuple[Poly, int]]:
        facts = self.context.facts
        for fact in facts.about(poly):
            if len(fact.terms) > SEARCHED_TERMS:
                continue
            bound = facts.signs(fact, indices)
            if bound == NON_ZERO and self.context.is_integer(Ratio(fact)):
                bound &= self.signs.of_factor(fact) if self._is_within(fact, indices) else ANY
            if bound in (POSITIVE, NEGATIVE) and self.context.is_integer(Ratio(fact)):
                yield (
                    (fact - polynomial.ONE if bound == POSITIVE else fact + polynomial.ONE),
                    bound | ZERO,
                )
            elif bound & NON_ZERO != NON_ZERO:
                yield fact, bound
        for number in sorted(poly.atoms):
            for value, bound in self._facts_of_atom(number, poly):
                if not value.den and value and bound & NON_ZERO != NON_ZERO:
                    yield value.num, bound

    def _is_within(self, poly: Poly, indices: frozenset[str]) -> bool:
        return self.context.indices_in(self.atoms.free(poly.atoms)) <= indices

    def _facts_of_atom(self, number: int, poly: Poly) -> Iterator[tuple[Ratio, int]]:
        atom, value, context = self.atoms[number], ratio.single(((number, 1),)), self.context
        match atom.kind:
            case "var" if index := self.atoms.indices.get(atom.term.name):
                for limit, side in ((index.lower, NON_NEGATIVE), (index.upper, NON_POSITIVE)):
                    if not b.is_infinite(limit):
                        yield value - context.normal(limit), side
            case "abs":
                yield value - atom.argument, NON_NEGATIVE
                yield value + atom.argument, NON_NEGATIVE
            case "delta" | "sin" | "cos" | "erf":
                yield value - ratio.ONE, NON_POSITIVE
                yield value + ratio.ONE, NON_NEGATIVE
            case "exp" if len(poly.terms) > 1:
                yield value - ratio.ONE, self.signs.of(atom.argument)
            case "sum" if len(poly.terms) > 1:
                yield from self._without_one_term(atom.term, value, poly)

    def _without_one_term(
        self, series: Term, value: Ratio, poly: Poly
    ) -> Iterator[tuple[Ratio, int]]:
        """A sum less one of its terms is the sum of the others."""
        index, lower, upper, body = series.args
        context, others = self.context, [self.atoms[atom].term for atom in sorted(poly.atoms)]
        for point in instances.guesses(context, index, body, others):
            if context.has(b.within(point, lower, upper)):
                rest = self.signs.of_series(series.with_args(*series.args, point))
                yield value - context.normal(context.at(series, point)), rest


def _multiples(poly: Poly, fact: Poly) -> Iterator[Poly]:
    """For each term of `fact`, the multiple of `fact` that would cancel it from `poly`."""
    for divisor, scale in fact.terms.items():
        if not divisor or any(exponent < 0 or atom not in poly.atoms for atom, exponent in divisor):
            continue
        inverse, terms = raised(divisor, -1), {}
        for monomial, coefficient in poly.terms.items():
            exponents = dict(monomial)
            # A quotient may bring in no new root or reciprocal, which might be undefined.
            if all(exponents.get(atom, 0) >= exponent for atom, exponent in divisor):
                terms[times(monomial, inverse)] = coefficient / scale
        if terms:
            yield Poly(terms)
        if len(terms) > 1 and len(fact.terms) > 1:
            yield from (Poly({monomial: value}) for monomial, value in list(terms.items())[:3])
