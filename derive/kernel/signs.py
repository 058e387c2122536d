"""Which signs a normal form can have, wherever the context holds and the form is defined.

Every method narrows the set of possible signs, so giving up early is always safe. No sign at all
means that the context cannot hold.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING, TypeVar

from flint import fmpq

from derive.kernel import elementary, numeric, ratio
from derive.kernel.atoms import Atom, rational
from derive.kernel.errors import Undefined
from derive.kernel.numeric import (
    ANY,
    NEGATIVE,
    NON_NEGATIVE,
    NON_ZERO,
    POSITIVE,
    SETTLED,
    ZERO,
    flipped,
    signs_of_power,
    signs_of_product,
    signs_of_sum,
)
from derive.kernel.polynomial import Exponent, Monomial, Poly
from derive.kernel.ratio import Ratio
from derive.kernel.remainders import SEARCHED_TERMS, Remainders
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import body_at

if TYPE_CHECKING:
    from derive.kernel.context import Context


_T = TypeVar("_T")
_A = TypeVar("_A")

_NESTING = 5
_BITS = 256


class Signs:
    def __init__(self, context: Context, settled: dict[Poly, int]) -> None:
        self.context, self.atoms = context, context.atoms
        self.settled = settled
        self._doubtful: dict[Poly, int] = {}
        self._glimpsed: dict[Poly, int] = {}
        self._open: set[Poly] = set()
        self.is_hurried = False

    def forget_doubts(self) -> None:
        self._doubtful, self._glimpsed = {}, {}

    def quickly(self, question: Callable[[_T], _A], subject: _T) -> _A:
        """The answer without combining facts, which is most of the cost and seldom needed."""
        self.context.facts.load()
        before, self.is_hurried = self.is_hurried, True
        try:
            return question(subject)
        finally:
            self.is_hurried = before

    def enough(self, question: Callable[[_T], int], subject: _T, allowed: int) -> int:
        """The signs that `question` finds, with no more effort than it takes to be `allowed`."""
        signs = self.quickly(question, subject)
        return signs if signs | allowed == allowed or signs in SETTLED else question(subject)

    def of(self, value: Ratio) -> int:
        if (number := value.value) is not None:
            return numeric.signs_of(number)
        self.context.facts.load()
        if not value.den and (signs := self.settled.get(value.num)) is not None:
            return signs
        number, factors = value.factors()
        signs, tangled = numeric.signs_of(number), []
        for factor, exponent in factors:
            own = signs_of_power(self.of_factor(factor), exponent)
            if own in SETTLED or exponent % 2 == 0:
                signs = signs_of_product(signs, own)
            else:
                tangled.append((factor, own))
        together = reduce(signs_of_product, (own for _, own in tangled), POSITIVE)
        if len(tangled) > 1 and signs != ZERO:
            leading, product = reduce(Poly.__mul__, (factor for factor, _ in tangled)).monic()
            together &= signs_of_product(numeric.signs_of(leading), self.of_factor(product))
        return signs_of_product(signs, together)

    def has_no_sign(self, value: Ratio) -> bool:
        """Whether the facts clash over a factor. Asking for a sign stops at the first answer."""
        for factor, _ in value.factors()[1] if value else ():
            signs = self.of_factor(factor) & self._by_terms(factor) & self._by_shape(factor)
            is_small = len(factor.terms) <= SEARCHED_TERMS
            if not signs or (
                is_small and not Remainders(self.context).narrowed(factor, signs, frozenset(), (0,))
            ):
                return True
        return False

    def as_written(self, term: Term) -> int:
        """The signs of a defined term. Multiplying out would hide a sum of squares."""
        match term.op, term.args:
            case "neg", (inner,):
                return flipped(self.as_written(inner))
            case "pow", (base, _) if base == b.E:
                return POSITIVE
            case "pow", (base, exponent) if (whole := b.integer_value(exponent)) is not None:
                return signs_of_power(self.as_written(base), whole)
            case "mul" | "div", parts:
                each = [self.as_written(part) for part in parts]
                each[-1] &= NON_ZERO if term.op == "div" else ANY
                signs = reduce(signs_of_product, each)
            case "add", parts:
                signs = reduce(signs_of_sum, map(self.as_written, parts))
            case "sum", (_, lower, upper, _, *_) if not {lower, upper} & {*b.INFINITIES}:
                signs = self.of_series(term)
            case _:
                signs = ANY
        return signs if signs in SETTLED else signs & self.of(self.context.normal(term))

    def counterpart(self, poly: Poly) -> Ratio | None:
        """Something with the same sign, because `exp` and `log` are increasing."""
        atoms, value = self.atoms, Ratio(poly)
        if not any(atoms[atom].kind in ("exp", "log") for atom in poly.atoms):
            return None
        logs = [atom for atom in poly.atoms if atoms[atom].kind == "log"]
        if logs and all(
            len(monomial) == 1 and monomial[0][1] == 1 and c.height_bits() < 6
            for monomial, c in poly.terms.items()
            if any(atom in logs for atom, _ in monomial)
        ):
            return elementary.exponential(self.context, value) - ratio.ONE
        for atom in sorted(atom for atom in poly.atoms if atoms[atom].kind == "exp"):
            parts = poly.by_power(atom)
            if len(parts) == 2 and 0 in parts:
                rest = Ratio(parts.pop(0))
                ((exponent, factor),) = parts.items()
                side = self.of(Ratio(factor))
                if side in (POSITIVE, NEGATIVE) and self.of(rest) == flipped(side):
                    logarithm = elementary.logarithm(self.context, rest / Ratio(factor))
                    gap = atoms[atom].argument * rational(exponent) - logarithm
                    return gap if side == POSITIVE else -gap
        return None

    def of_factor(self, poly: Poly) -> int:
        """The signs of a monic polynomial."""
        if signs := self.settled.get(poly) or self._doubtful.get(poly):
            return signs
        if self.is_hurried and (signs := self._glimpsed.get(poly)):
            return signs
        self.atoms.spend(len(poly.terms))
        facts = self.context.facts
        if (signs := facts.signs(poly, frozenset()) & self._at_sight(poly)) in SETTLED:
            self.settled[poly] = signs
            return signs
        indices = self.context.indices_in(self.atoms.free(poly.atoms))
        if poly in self._open or len(self._open) >= _NESTING:
            return signs & facts.signs(poly, indices)
        if facts.general:
            facts.instantiate([self.atoms[atom].term for atom in sorted(poly.atoms)])
        self._open.add(poly)
        try:
            signs &= facts.signs(poly, indices)
            for method in (self._by_terms, self.by_value, self._by_shape):
                if signs not in SETTLED:
                    signs &= method(poly)
            if not (signs in SETTLED or self.is_hurried or len(poly.terms) > SEARCHED_TERMS):
                signs = Remainders(self.context).narrowed(poly, signs, indices)
        finally:
            self._open.discard(poly)
        if signs in SETTLED:
            self.settled[poly] = signs
        else:
            (self._glimpsed if self.is_hurried else self._doubtful)[poly] = signs
        return signs

    def _at_sight(self, poly: Poly) -> int:
        if (number := Ratio(poly).atom) is None:
            return ANY
        kind = self.atoms[number].kind
        return POSITIVE if kind in ("exp", "const") else NON_NEGATIVE if kind == "delta" else ANY

    def _by_terms(self, poly: Poly) -> int:
        if (number := Ratio(poly).atom) is not None:
            return self._of_atom(self.atoms[number])
        return self.of_terms(poly)

    def of_terms(self, poly: Poly) -> int:
        signs = ZERO
        for monomial, coefficient in poly.terms.items():
            signs = signs_of_sum(signs, self._of_term(monomial, coefficient))
            if signs == ANY:
                break
        return signs

    def _of_term(self, monomial: Monomial, coefficient: fmpq) -> int:
        signs = POSITIVE if coefficient > 0 else NEGATIVE
        for atom, exponent in monomial:
            if self.atoms[atom].kind != "exp":
                own = self.of_factor(self.atoms.polys[atom])
                signs = signs_of_product(signs, signs_of_power(own, exponent))
        return signs

    def _of_atom(self, atom: Atom) -> int:
        match atom.kind:
            case "abs" | "base":
                return signs_of_power(self.of(atom.argument), 2)
            case "root" | "erf":
                return self.of(atom.argument)
            case "pow":
                base = self.of(atom.argument)
                return base | POSITIVE if base & NEGATIVE else base
            case "gamma":
                return POSITIVE if self.of(atom.argument) == POSITIVE else NON_ZERO
            case "sum" | "prod" | "series":
                return self.of_series(atom.term)
        return ANY

    def of_series(self, series: Term) -> int:
        _, lower, upper, _, *skipped = series.args
        context = self.context
        body = body_at(series, self.atoms.index(lower, upper, series.free))
        # A term that is left out need not be defined.
        each = self.as_written(body) if not skipped or context.has(b.defined(body)) else ANY
        if series.op == "prod":
            return each | POSITIVE
        if each & NON_ZERO == NON_ZERO:
            return ANY
        beyond = context.normal(upper) - context.normal(lower)
        return (
            each
            if context.knows(beyond if skipped else beyond + ratio.ONE, POSITIVE)
            else each | ZERO
        )

    def by_value(self, poly: Poly) -> int:
        if any(self.atoms[atom].term.free for atom in poly.atoms):
            return ANY
        try:
            with numeric.precision(_BITS):
                return numeric.signs_of(numeric.evaluate(self.atoms.term(Ratio(poly)), {}))
        except (numeric.Inexact, Undefined):
            return ANY

    def _by_shape(self, poly: Poly) -> int:
        if len(poly.terms) > SEARCHED_TERMS or self._is_plain(poly):
            return ANY
        signs = ANY if (other := self.counterpart(poly)) is None else self.of(other)
        for atom in sorted(poly.atoms) if len(poly.terms) > 1 else ():
            parts = poly.by_power(atom)
            if signs in SETTLED:
                break
            if len(parts) == 3 and 0 in parts and 2 * sorted(parts)[1] == max(parts) > 0:
                signs &= self._of_quadratic(*(parts[power] for power in sorted(parts)))
            elif len(parts) == 2 and 0 in parts and self._has_square(atom, max(parts)):
                signs &= self._by_squares(Ratio(poly - parts[0]), Ratio(parts[0]))
        return signs

    def _is_plain(self, poly: Poly) -> bool:
        """Whether it is linear in each atom, and all are names."""
        kinds = ("var", "entry", "prob")
        return all(e == 1 and self.atoms[a].kind in kinds for m in poly.terms for a, e in m)

    def _of_quadratic(self, constant: Poly, linear: Poly, square: Poly) -> int:
        """Without real roots, a quadratic has the sign of its leading coefficient."""
        side = self.of_terms(square)
        if side not in (POSITIVE, NEGATIVE):
            return ANY
        discriminant = self.of(Ratio(linear * linear - (square * constant).scaled(fmpq(4))))
        return ANY if discriminant & POSITIVE else side | (discriminant & ZERO)

    def _has_square(self, atom: int, exponent: Exponent) -> bool:
        kind = self.atoms[atom].kind
        return kind in ("abs", "root", "cos") or (exponent.denominator == 2 and kind != "exp")

    def _by_squares(self, first: Ratio, second: Ratio) -> int:
        """A sum has the sign of whichever term has the larger square."""
        excess = self.of(self.atoms.reduced(first * first - second * second))
        return (
            (self.of(first) & NON_ZERO if excess & POSITIVE else 0)
            | (self.of(second) & NON_ZERO if excess & NEGATIVE else 0)
            | (self.of(first) & self.of(second) | ZERO if excess & ZERO else 0)
        )
