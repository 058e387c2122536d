"""Quotients of polynomials, in lowest terms, with the denominator kept in factors."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from flint import fmpq

from derive import limits
from derive.errors import LimitExceeded
from derive.kernel import polynomial
from derive.kernel.errors import Undefined
from derive.kernel.polynomial import UNIT, Exponent, Monomial, Poly, raised

Denominator = dict[Poly, int]
"""Monic factors of two terms or more. Dividing by an atom gives it a negative exponent instead."""

_NONE: Denominator = {}


class Ratio:
    """An immutable rational function. It is zero exactly when its numerator has no terms."""

    __slots__ = ("den", "num")

    def __init__(self, num: Poly, den: Denominator = _NONE) -> None:
        self.num = num
        self.den = den if num.terms else _NONE

    def __hash__(self) -> int:
        return hash(self.num)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ratio) and self.num == other.num and self.den == other.den

    def __bool__(self) -> bool:
        return bool(self.num.terms)

    @property
    def atoms(self) -> frozenset[int]:
        atoms = self.num.atoms
        return atoms.union(*[factor.atoms for factor in self.den]) if self.den else atoms

    @property
    def value(self) -> fmpq | None:
        """The number that this is, if it is one."""
        terms = self.num.terms
        if self.den or len(terms) > 1:
            return None
        return terms.get(()) if terms else fmpq(0)

    @property
    def whole(self) -> int | None:
        """The integer that this is, if it is one."""
        value = self.value
        return int(value.p) if value is not None and value.q == 1 else None

    @property
    def atom(self) -> int | None:
        """The atom that this is, if it is one."""
        if not self.den and len(self.num.terms) == 1:
            ((monomial, value),) = self.num.terms.items()
            if value == UNIT and len(monomial) == 1 and monomial[0][1] == 1:
                return monomial[0][0]
        return None

    def __neg__(self) -> Ratio:
        return Ratio(-self.num, self.den)

    def __add__(self, other: Ratio) -> Ratio:
        return total((self, other)) if self.den or other.den else Ratio(self.num + other.num)

    def __sub__(self, other: Ratio) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio) -> Ratio:
        if not self.den and not other.den:
            return Ratio(self.num * other.num)
        left, right = lowest_terms(self.num, other.den), lowest_terms(other.num, self.den)
        den = dict(left.den)
        for factor, count in right.den.items():
            den[factor] = den.get(factor, 0) + count
        return Ratio(left.num * right.num, den)

    def __truediv__(self, other: Ratio) -> Ratio:
        return self * other**-1

    def __pow__(self, exponent: int) -> Ratio:
        if exponent >= 0:
            den = {factor: count * exponent for factor, count in self.den.items() if exponent}
            return Ratio(self.num**exponent, den)
        if not self:
            raise Undefined("a denominator is 0")
        value, monomial, factors = self.num.factor()
        inverse = Ratio(expanded(self.den).scaled(1 / value, raised(monomial, -1)), dict(factors))
        return inverse if exponent == -1 else inverse**-exponent

    def factors(self) -> tuple[fmpq, list[tuple[Poly, Exponent]]]:
        """A number, and atoms and monic factors with their exponents, negative ones included."""
        value, monomial, factors = self.num.factor()
        return value, [
            *((polynomial.of_atom(atom), exponent) for atom, exponent in monomial),
            *factors,
            *((factor, -count) for factor, count in self.den.items()),
        ]

    def pieces(self, varying: frozenset[int]) -> dict[Ratio, Ratio]:
        """This as a sum of `piece * coefficient`, with no `varying` atom in a coefficient.

        A piece is a monomial over some of the denominator's factors, so each piece and each
        coefficient is defined wherever the whole is.
        """
        inner = {f: count for f, count in self.den.items() if not varying.isdisjoint(f.atoms)}
        outer = {f: count for f, count in self.den.items() if f not in inner}
        found: dict[Ratio, list[Poly]] = {}
        for num, den in _proper_fractions(self.num, inner):
            for monomial, value in num.terms.items():
                piece = Poly({tuple([item for item in monomial if item[0] in varying]): UNIT})
                rest = Poly({tuple([item for item in monomial if item[0] not in varying]): value})
                found.setdefault(Ratio(piece, den), []).append(rest)
        return {
            piece: coefficient
            for piece, parts in found.items()
            if (coefficient := lowest_terms(polynomial.total(parts), outer))
        }


def constant(value: int | fmpq) -> Ratio:
    return Ratio(Poly({(): fmpq(value)} if value else {}))


def single(monomial: Monomial, value: fmpq = UNIT) -> Ratio:
    return Ratio(Poly({monomial: value}))


ZERO, ONE, HALF = Ratio(polynomial.ZERO), Ratio(polynomial.ONE), constant(fmpq(1, 2))


def expanded(den: Denominator) -> Poly:
    product = polynomial.ONE
    for factor, count in den.items():
        product *= factor**count
    return product


def lowest_terms(num: Poly, den: Denominator) -> Ratio:
    kept = {}
    for factor, count in den.items():
        while count and (quotient := num.exact_quotient(factor)) is not None:
            num, count = quotient, count - 1
        if count:
            kept[factor] = count
    return Ratio(num, kept)


def total(ratios: Iterable[Ratio]) -> Ratio:
    parts = [ratio for ratio in ratios if ratio.num.terms]
    if len(parts) == 1:
        return parts[0]
    common: Denominator = {}
    for part in parts:
        for factor, count in part.den.items():
            common[factor] = max(common.get(factor, 0), count)
    if not common:
        return Ratio(polynomial.total([part.num for part in parts]))
    if len(common) > limits.DENOMINATORS:
        raise LimitExceeded(
            f"a common denominator would have more than {limits.DENOMINATORS} factors"
        )
    widened = (
        part.num * expanded({f: n - part.den.get(f, 0) for f, n in common.items()})
        for part in parts
    )
    return lowest_terms(polynomial.total(widened), common)


def _proper_fractions(num: Poly, den: Denominator) -> Iterator[tuple[Poly, Denominator]]:
    """Split by long division, so that `E/(1+E)` and `1 - 1/(1+E)` have the same pieces."""
    for factor, count in den.items():
        if (quotient := num.quotient(factor)).terms:
            smaller = {f: n - (f is factor) for f, n in den.items() if f is not factor or count > 1}
            yield from _proper_fractions(quotient, smaller)
            num -= quotient * factor
    yield num, den
