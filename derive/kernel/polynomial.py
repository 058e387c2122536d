"""Sparse polynomials in numbered atoms, with rational coefficients and rational exponents.

Most polynomials here have a handful of terms in an ever-growing set of atoms, so they are kept as
dictionaries. Division, factoring and large products go to FLINT, in a ring of just the atoms
involved. FLINT cannot be interrupted, so each call is bounded first.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from math import comb, lcm

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from derive import limits
from derive.errors import LimitExceeded

Exponent = int | Fraction
Monomial = tuple[tuple[int, Exponent], ...]
"""Atoms in increasing order, each with a non-zero exponent."""

Factors = tuple[fmpq, Monomial, list[tuple["Poly", int]]]

UNIT = fmpq(1)
_SMALL_PRODUCT = 400
_FACTORED_TERMS, _FACTORED_ATOMS, _FACTORED_DEGREE = 200, 24, 64


class Poly:
    """An immutable polynomial. No coefficient is zero."""

    __slots__ = ("_atoms", "_factors", "_hash", "terms")

    def __init__(self, terms: dict[Monomial, fmpq]) -> None:
        self.terms = terms
        self._hash: int | None = None
        self._atoms: frozenset[int] | None = None
        self._factors: Factors | None = None

    def __hash__(self) -> int:
        if self._hash is None:
            # Hashing a coefficient is slow, but without one all numbers would collide.
            self._hash = hash(frozenset(self.terms)) ^ int(self.terms.get((), UNIT).p)
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    @property
    def atoms(self) -> frozenset[int]:
        if self._atoms is None:
            self._atoms = frozenset([atom for monomial in self.terms for atom, _ in monomial])
        return self._atoms

    def __neg__(self) -> Poly:
        return Poly({monomial: -value for monomial, value in self.terms.items()})

    def __add__(self, other: Poly) -> Poly:
        return total((self, other))

    def __sub__(self, other: Poly) -> Poly:
        return total((self, -other))

    def __mul__(self, other: Poly) -> Poly:
        if self is ONE or other is ONE:
            return other if self is ONE else self
        short, long = (self, other) if len(self.terms) <= len(other.terms) else (other, self)
        if len(short.terms) == 1:
            ((monomial, value),) = short.terms.items()
            return long.scaled(value, monomial)
        work = len(short.terms) * len(long.terms)
        if work <= _SMALL_PRODUCT:
            return total([long.scaled(value, monomial) for monomial, value in short.terms.items()])
        _bound_size(work // 10)
        ring = _Ring(self, other)
        (left, a), (right, b) = ring.primitive(self), ring.primitive(other)
        return ring.read(a * b).scaled(UNIT, times(left, right))

    def __pow__(self, exponent: int) -> Poly:
        """A power with an exponent of at least 0, or of any sign for a single term."""
        if exponent == 1 or not self.terms:
            return self if exponent else ONE
        if abs(exponent) > limits.EXPONENT and self not in (ONE, -ONE):
            raise LimitExceeded(f"an exponent is larger than {limits.EXPONENT:,}")
        _bound_bits((max(value.height_bits() for value in self.terms.values()) - 1) * abs(exponent))
        if len(self.terms) == 1:
            ((monomial, value),) = self.terms.items()
            return Poly({raised(monomial, exponent): rational_power(value, exponent)})
        if exponent <= 2:
            return self * self if exponent else ONE
        _bound_size(max(exponent * exponent // 100, len(self.terms) * exponent))
        ring = _Ring(self)
        content, base = ring.primitive(self)
        # It has no more terms than there are ways to pick them, or monomials of its degree.
        by_terms = comb(exponent + len(self.terms) - 1, exponent)
        degree = int(base.total_degree()) * exponent
        _bound_size(min(by_terms, comb(degree + len(ring.atoms), len(ring.atoms))))
        return ring.read(base**exponent).scaled(UNIT, raised(content, exponent))

    def scaled(self, value: fmpq, monomial: Monomial = ()) -> Poly:
        """This polynomial times one non-zero term."""
        if not monomial and value == UNIT:
            return self
        _bound_bits(value.height_bits())
        if not monomial:
            return Poly({own: c * value for own, c in self.terms.items()})
        return Poly({times(own, monomial): c * value for own, c in self.terms.items()})

    def content(self) -> Monomial:
        """Each atom to the lowest power that any term has it in."""
        if () in self.terms and all(e > 0 for monomial in self.terms for _, e in monomial):
            return ()
        lowest: dict[int, Exponent] = {}
        seen: dict[int, int] = {}
        for monomial in self.terms:
            for atom, exponent in monomial:
                lowest[atom] = min(lowest.get(atom, exponent), exponent)
                seen[atom] = seen.get(atom, 0) + 1
        everywhere = len(self.terms)
        return tuple(sorted((a, e) for a, e in lowest.items() if e < 0 or seen[a] == everywhere))

    def by_power(self, atom: int) -> dict[Exponent, Poly]:
        """The coefficient of each power of `atom`."""
        parts: dict[Exponent, dict[Monomial, fmpq]] = {}
        for monomial, coefficient in self.terms.items():
            rest = tuple([item for item in monomial if item[0] != atom])
            parts.setdefault(dict(monomial).get(atom, 0), {})[rest] = coefficient
        return {exponent: Poly(terms) for exponent, terms in parts.items()}

    def monic(self) -> tuple[fmpq, Poly]:
        leading = self.terms[max(self.terms)]
        return leading, self if leading == UNIT else self.scaled(1 / leading)

    def exact_quotient(self, divisor: Poly) -> Poly | None:
        """This polynomial over a divisor with no content, if nothing is left over."""
        if len(self.terms) < 2 or not divisor.atoms <= self.atoms:
            return None
        if self == divisor:
            return ONE
        ring = _Ring(self, divisor)
        if not ring.can_divide():
            return None
        content, dividend = ring.primitive(self)
        quotient, remainder = divmod(dividend, ring.write(divisor))
        return ring.read(quotient).scaled(UNIT, content) if remainder.is_zero() else None

    def quotient(self, divisor: Poly) -> Poly:
        """The quotient of long division. Terms with a negative exponent are left over."""
        proper = Poly({m: c for m, c in self.terms.items() if all(e > 0 for _, e in m)})
        if proper.atoms.isdisjoint(divisor.atoms):
            return ZERO
        ring = _Ring(proper, divisor)
        return ring.read(ring.write(proper) // ring.write(divisor)) if ring.can_divide() else ZERO

    def factor(self) -> Factors:
        """A number, a monomial and monic factors: irreducible ones, unless that costs too much."""
        if self._factors is None:
            self._factors = self._factor()
        return self._factors

    def _factor(self) -> Factors:
        if len(self.terms) == 1:
            ((monomial, value),) = self.terms.items()
            return value, monomial, []
        content = self.content()
        rest = self.scaled(UNIT, raised(content, -1))
        if rest._is_plainly_irreducible() or not (ring := _Ring(rest)).can_factor():
            value, monic = rest.monic()
            return value, content, [(monic, 1)]
        value, found = ring.write(rest).factor()
        factors = []
        for factor, multiplicity in found:
            leading, monic = ring.read(factor).monic()
            value *= leading**multiplicity
            factors.append((monic, int(multiplicity)))
        return value, content, factors

    def _is_plainly_irreducible(self) -> bool:
        """Whether some atom occurs in just one term, and there to the first power."""
        alone: dict[int, bool] = {}
        for monomial in self.terms:
            for atom, exponent in monomial:
                if exponent.denominator != 1:
                    return False
                alone[atom] = exponent == 1 and atom not in alone
        return any(alone.values())


ZERO, ONE = Poly({}), Poly({(): UNIT})


@lru_cache(1024)
def of_atom(atom: int) -> Poly:
    """Always the same object, whose hash and factors are then worked out only once."""
    return Poly({((atom, 1),): UNIT})


def total(polys: Iterable[Poly]) -> Poly:
    terms: dict[Monomial, fmpq] = {}
    for poly in polys:
        for monomial, value in poly.terms.items():
            if (before := terms.get(monomial)) is None:
                terms[monomial] = value
            elif after := before + value:
                terms[monomial] = after
            else:
                del terms[monomial]
    _bound_size(len(terms))
    return Poly(terms)


def times(first: Monomial, second: Monomial) -> Monomial:
    if not first or not second:
        return first or second
    exponents = dict(first)
    for atom, exponent in second:
        exponents[atom] = exponents.get(atom, 0) + exponent
    return tuple(sorted([item for item in exponents.items() if item[1]]))


def raised(monomial: Monomial, exponent: Exponent) -> Monomial:
    return tuple([(atom, own * exponent) for atom, own in monomial]) if exponent else ()


def rational_power(base: fmpq, exponent: int) -> fmpq:
    """FLINT wants the exponent to fit a machine word even when the base is 0, 1 or -1."""
    if base.height_bits() <= 1 and exponent:
        exponent = (2 - exponent % 2) * (1 if exponent > 0 else -1)
    _bound_bits((base.height_bits() - 1) * abs(exponent))
    return base**exponent


def _bound_size(terms: int) -> None:
    if terms > limits.EXPANSION:
        raise LimitExceeded(f"multiplying out would give more than {limits.EXPANSION:,} terms")


def _bound_bits(bits: int) -> None:
    if bits > limits.NUMBER_BITS:
        raise LimitExceeded(f"a number would have more than {limits.NUMBER_BITS:,} bits")


class _Ring:
    """A FLINT ring for some polynomials. A generator is the finest root of an atom that occurs."""

    def __init__(self, *polys: Poly) -> None:
        self.polys = polys
        self.scales: dict[int, int] = {}
        self.largest: dict[int, Exponent] = {}
        for poly in polys:
            for monomial in poly.terms:
                for atom, exponent in monomial:
                    self.scales[atom] = lcm(self.scales.get(atom, 1), exponent.denominator)
                    self.largest[atom] = max(self.largest.get(atom, 0), exponent, -exponent)
        self.atoms = sorted(self.scales)
        self.places = {atom: place for place, atom in enumerate(self.atoms)}
        self.ring = fmpq_mpoly_ctx.get(("a", len(self.atoms)), "lex")

    def degrees(self) -> list[Exponent]:
        return [self.largest[atom] * self.scales[atom] for atom in self.atoms]

    def can_factor(self) -> bool:
        return (
            len(self.polys[0].terms) <= _FACTORED_TERMS
            and len(self.atoms) <= _FACTORED_ATOMS
            and sum(self.degrees()) <= _FACTORED_DEGREE
        )

    def can_divide(self) -> bool:
        """Long division of degree d by t terms can make about C(d + t - 1, d) terms."""
        dividend, divisor = self.polys
        degree = max(
            sum(max(e, -e) * self.scales[a] for a, e in monomial if a in divisor.atoms)
            for monomial in dividend.terms
        )
        if degree > _FACTORED_DEGREE * 4:
            return False
        growth = comb(int(degree) + len(divisor.terms) - 1, int(degree))
        return growth * len(dividend.terms) <= limits.EXPANSION * 100

    def write(self, poly: Poly) -> fmpq_mpoly:
        terms = {}
        for monomial, value in poly.terms.items():
            exponents = [0] * len(self.atoms)
            for atom, exponent in monomial:
                exponents[self.places[atom]] = int(exponent * self.scales[atom])
            terms[tuple(exponents)] = value
        return self.ring.from_dict(terms)

    def primitive(self, poly: Poly) -> tuple[Monomial, fmpq_mpoly]:
        """The content, and the rest, which has no negative exponent."""
        content = poly.content()
        return content, self.write(poly.scaled(UNIT, raised(content, -1)))

    def read(self, poly: fmpq_mpoly) -> Poly:
        _bound_size(len(poly))
        scaled = [(atom, self.scales[atom]) for atom in self.atoms]
        terms: dict[Monomial, fmpq] = {}
        for exponents, value in poly.terms():
            monomial = [
                (atom, int(n) if scale == 1 else Fraction(int(n), scale))
                for (atom, scale), n in zip(scaled, exponents, strict=True)
                if n
            ]
            terms[tuple(monomial)] = value
        return Poly(terms)
