"""The atoms of the normal form, and the way back from a normal form to a term.

An atom is a quantity that polynomial arithmetic cannot look inside. Nothing in this table depends
on what is assumed, so all the branches of a proof share it.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq

from derive.kernel import ratio
from derive.kernel.errors import OutOfBudget
from derive.kernel.polynomial import Exponent, Monomial, Poly, of_atom
from derive.kernel.ratio import Ratio
from derive.terms import Term
from derive.terms import build as b
from derive.terms.tree import NO_NAMES


class Atom(NamedTuple):
    term: Term
    kind: str
    """A function's name, `base` (under a root), `root` (an odd one), `opaque`, or the term's op."""
    argument: Ratio = ratio.ZERO
    cycle: tuple[int, Ratio] | None = None
    """A power of the atom that is free of it: `|x|^2` is `x^2`."""


class Index(NamedTuple):
    """What a bound variable stands for: any integer from `lower` to `upper`."""

    level: int
    lower: Term
    upper: Term


class Atoms:
    def __init__(self, budget: int) -> None:
        self.table: list[Atom] = []
        self.polys: list[Poly] = []
        """Each atom as a polynomial."""
        self.indices: dict[str, Index] = {}
        self.budget = budget
        self._numbers: dict[tuple[str, Term], int] = {}
        self._index_names: dict[Index, Term] = {}
        self._cyclic: set[int] = set()
        self._terms: dict[Ratio, Term] = {}

    def __getitem__(self, number: int) -> Atom:
        return self.table[number]

    def spend(self, work: int) -> None:
        self.budget -= work
        if self.budget < 0:
            raise OutOfBudget("this needs more algebra than one step is allowed")

    def number(self, atom: Atom) -> int:
        key = atom.kind, atom.term
        if (number := self._numbers.get(key)) is None:
            number = self._numbers[key] = len(self.table)
            self.table.append(atom)
            self.polys.append(of_atom(number))
            if atom.cycle or atom.kind == "delta":
                self._cyclic.add(number)
        return number

    def index(self, lower: Term, upper: Term, around: Iterable[str]) -> Term:
        """A variable that ranges from `lower` to `upper` and differs from all those `around`.

        Its name cannot be typed. It depends only on the range and on the depth of nesting, so
        sums that differ in the name of their index become the same.
        """
        names = (*around, *lower.free, *upper.free)
        level = max((self.indices[n].level + 1 for n in names if n in self.indices), default=0)
        index = Index(level, lower, upper)
        if index not in self._index_names:
            self._index_names[index] = b.var(name := f"#{len(self.indices)}")
            self.indices[name] = index
        return self._index_names[index]

    def free(self, atoms: Iterable[int]) -> frozenset[str]:
        return NO_NAMES.union(*[self.table[atom].term.free for atom in atoms])

    def holding(self, variable: Term, value: Ratio) -> frozenset[int]:
        """The atoms of `value` that depend on `variable`."""
        return frozenset(a for a in value.atoms if variable.name in self.table[a].term.free)

    def reduced(self, value: Ratio) -> Ratio:
        """`value` with every power of a cyclic atom brought into its first period."""
        self.spend(len(value.num.terms) // 4)
        if not self._cyclic or self._cyclic.isdisjoint(value.num.atoms):
            return value
        kept: dict[Monomial, fmpq] = {}
        changed = []
        for monomial, coefficient in value.num.terms.items():
            if (lowered := self._lowered(monomial, coefficient)) is None:
                kept[monomial] = coefficient
            else:
                changed.append(lowered)
        if not changed:
            return value
        num = ratio.total([Ratio(Poly(kept)), *changed])
        return self.reduced(num * Ratio(ratio.ONE.num, value.den))

    def _lowered(self, monomial: Monomial, coefficient: fmpq) -> Ratio | None:
        for number, exponent in monomial:
            atom = self.table[number]
            if atom.kind == "delta" and exponent != 1:
                return ratio.single(monomial, coefficient) * ratio.single(((number, 1 - exponent),))
            if atom.cycle and (turns := exponent // atom.cycle[0]):
                lowering = ratio.single(((number, -turns * atom.cycle[0]),))
                return ratio.single(monomial, coefficient) * lowering * atom.cycle[1] ** turns
        return None

    def term(self, value: Ratio) -> Term:
        """A term that is defined exactly where `value` is, and equal to it."""
        if (term := self._terms.get(value)) is None:
            term = self._terms[value] = self._ratio_term(value)
        return term

    def _ratio_term(self, value: Ratio) -> Term:
        top = self._poly_term(value.num)
        if not value.den:
            return top
        factors = sorted(value.den.items(), key=lambda item: sorted(item[0].terms))
        return b.div(top, b.mul(*(_raised(self._poly_term(f), count) for f, count in factors)))

    def _poly_term(self, poly: Poly) -> Term:
        if len(poly.terms) == 1:
            return self._monomial_term(*next(iter(poly.terms.items())))
        order = sorted(poly.terms, key=lambda monomial: (poly.terms[monomial] < 0, monomial))
        return b.add(*[self._monomial_term(monomial, poly.terms[monomial]) for monomial in order])

    def _monomial_term(self, monomial: Monomial, value: fmpq) -> Term:
        if len(monomial) == 1 and monomial[0][1] == 1 and value == 1:
            return self.table[monomial[0][0]].term
        top = [] if (whole := abs(value.p)) == 1 else [Term("num", (), str(whole))]
        bottom = [] if value.q == 1 else [Term("num", (), str(value.q))]
        for number, exponent in monomial:
            atom = self.table[number]
            if atom.kind == "exp" and exponent != 1:
                top.append(b.exp(self.term(atom.argument * rational(exponent))))
            else:
                (top if exponent > 0 else bottom).append(
                    _raised(atom.term, max(exponent, -exponent))
                )
        term = b.div(b.mul(*top), b.mul(*bottom)) if bottom else b.mul(*top)
        return b.neg(term) if value < 0 else term


def rational(exponent: Exponent) -> Ratio:
    return ratio.constant(fmpq(exponent.numerator, exponent.denominator))


def as_exponent(value: fmpq) -> Exponent:
    return int(value.p) if value.q == 1 else Fraction(int(value.p), int(value.q))


def _raised(base: Term, exponent: Exponent) -> Term:
    if exponent == 1:
        return base
    if exponent * 2 == 1:
        return Term("root", (base, b.TWO))
    return b.power(base, b.number(exponent.numerator, exponent.denominator))
