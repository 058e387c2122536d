"""Normal forms of exponentials, logarithms, absolute values, roots and powers.

Logarithms and roots split over the *absolute values* of factors. That is right whatever the
factors' signs, and an absolute value then goes away where a sign is known.
"""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from flint import fmpq, fmpz

from derive import limits
from derive.errors import LimitExceeded
from derive.kernel import ratio
from derive.kernel.atoms import Atom, as_exponent, rational
from derive.kernel.errors import Undefined
from derive.kernel.numeric import NON_NEGATIVE, NON_POSITIVE, NON_ZERO, POSITIVE
from derive.kernel.polynomial import Exponent
from derive.kernel.ratio import Ratio
from derive.terms import Term
from derive.terms import build as b

if TYPE_CHECKING:
    from derive.kernel.context import Context

_FACTORED_BITS = 80


def exponential(context: Context, argument: Ratio) -> Ratio:
    """`exp` splits over the terms of its argument, and undoes `log`."""
    atoms = context.atoms
    product, under_logs = ratio.ONE, ratio.ONE
    is_one_atom = argument.atom is not None
    for piece, coefficient in (
        {argument: ratio.ONE} if is_one_atom else argument.pieces(argument.atoms)
    ).items():
        exponent = as_exponent(coefficient.num.terms[()])
        if piece.atom is not None and (log := atoms[piece.atom]).kind == "log":
            if exponent.denominator == 1:
                under_logs *= log.argument ** int(exponent)
            else:
                product *= _rational_power(context, log.argument, exponent)
        else:
            term = b.E if piece == ratio.ONE else b.exp(atoms.term(piece))
            product *= _atom_power(context, Atom(term, "exp", piece), exponent)
    if under_logs is not ratio.ONE:
        product *= absolute(context, atoms.reduced(under_logs))
    return atoms.reduced(product)


def logarithm(context: Context, argument: Ratio) -> Ratio:
    """The logarithm of the absolute value of `argument`."""
    if not argument:
        raise Undefined("the logarithm of 0 has no value")
    parts = []
    for factor, exponent in _factors(argument):
        atom = context.atoms[factor.atom] if factor.atom is not None else None
        if atom and atom.kind == "exp":
            part = atom.argument
        elif atom and atom.kind in ("abs", "base"):
            part = logarithm(context, atom.argument)
        else:
            inside = context.atoms.term(factor)
            term = b.fn("log", inside if factor.value else b.fn("abs", inside))
            part = context.atom(Atom(term, "log", factor))
        parts.append(part * rational(exponent))
    return ratio.total(parts)


def absolute(context: Context, argument: Ratio) -> Ratio:
    if context.knows(argument, NON_NEGATIVE):
        return argument
    if context.knows(argument, NON_POSITIVE):
        return -argument
    return _rational_power(context, argument, 1)


def root(context: Context, radicand: Ratio, degree: int) -> Ratio:
    if degree == 1:
        return radicand
    if degree % 2 == 0 or context.knows(radicand, NON_NEGATIVE):
        return _rational_power(context, radicand, Fraction(1, degree))
    if context.knows(radicand, NON_POSITIVE):
        return -_rational_power(context, radicand, Fraction(1, degree))
    if radicand.num.monic()[0] < 0:
        return -root(context, -radicand, degree)
    term = Term("root", (context.atoms.term(radicand), b.number(degree)))
    return context.atom(Atom(term, "root", radicand, (degree, radicand)))


def power(context: Context, base: Ratio, exponent: Ratio) -> Ratio:
    if (whole := exponent.whole) is not None:
        return context.atoms.reduced(base**whole)
    if (value := exponent.value) is not None:
        return _rational_power(context, base, as_exponent(value))
    if not base:
        return base
    if context.knows(base, POSITIVE):
        return exponential(context, context.atoms.reduced(exponent * logarithm(context, base)))
    if not context.is_integer(exponent):
        return _power_atom(context, base, exponent)
    # Integer powers split over the factors of any base.
    value, factors = base.factors()
    product = power(context, ratio.constant(abs(value)), exponent)
    if value < 0:
        product *= _integer_power(context, -ratio.ONE, exponent)
    for factor, count in factors:
        if count.denominator == 1:
            product *= _integer_power(context, Ratio(factor), exponent) ** int(count)
        else:
            product *= _power_atom(
                context, _rational_power(context, Ratio(factor), count), exponent
            )
    return context.atoms.reduced(product)


def _integer_power(context: Context, base: Ratio, exponent: Ratio) -> Ratio:
    """An irreducible base to an integer power that is not a number."""
    if context.knows(base, POSITIVE):
        return power(context, base, exponent)
    parts = [(piece, c.whole) for piece, c in exponent.pieces(exponent.atoms).items()]
    # 0^n is 0^a 0^b only if a and b are positive; but a whole number of 0 or more may split off.
    splits = all(count is not None and context.is_integer(piece) for piece, count in parts) and (
        context.knows(base, NON_ZERO)
        or all(count and count > 0 and context.knows(piece, POSITIVE) for piece, count in parts)
    )
    if not splits:
        lower = exponent - ratio.ONE
        if 0 < exponent.num.terms.get((), 0) < 20 and context.knows(lower, POSITIVE):
            return base * _integer_power(context, base, lower)
        return _power_atom(context, base, exponent)
    product = ratio.ONE
    for piece, count in parts:
        product *= (base if piece == ratio.ONE else _power_atom(context, base, piece)) ** (
            count or 0
        )
    return product


def _power_atom(context: Context, base: Ratio, exponent: Ratio) -> Ratio:
    term = b.power(context.atoms.term(base), context.atoms.term(exponent))
    cycle = (2, ratio.ONE) if base == -ratio.ONE else None
    return context.atom(Atom(term, "pow", base, cycle))


def _rational_power(context: Context, base: Ratio, exponent: Exponent) -> Ratio:
    """The absolute value of `base` to a rational power."""
    if not base:
        if exponent <= 0:
            raise Undefined("a denominator is 0")
        return base
    product = ratio.ONE
    for factor, count in _factors(base):
        product *= _factor_power(context, factor, count * exponent)
    return context.atoms.reduced(product)


def _factor_power(context: Context, factor: Ratio, exponent: Exponent) -> Ratio:
    if not -limits.EXPONENT <= exponent <= limits.EXPONENT:
        raise LimitExceeded(f"an exponent is larger than {limits.EXPONENT:,}")
    if exponent % 2 == 0:
        return factor ** int(exponent)
    atoms = context.atoms
    if not context.knows(factor, NON_NEGATIVE):
        if not context.knows(factor, NON_POSITIVE):
            term = b.fn("abs", atoms.term(factor))
            return _atom_power(context, Atom(term, "abs", factor, (2, factor * factor)), exponent)
        factor = -factor
    if exponent.denominator == 1:
        return factor ** int(exponent)
    if factor.atom is not None:
        return ratio.single(((factor.atom, exponent),))
    return ratio.single(
        ((atoms.number(Atom(atoms.term(factor), "base", factor, (1, factor))), exponent),)
    )


def _atom_power(context: Context, atom: Atom, exponent: Exponent) -> Ratio:
    """A power of an atom that is not negative, and that may have been rewritten."""
    value = context.atom(atom)
    if value.atom is not None and context.atoms[value.atom].term == atom.term:
        return ratio.single(((value.atom, exponent),))
    if exponent.denominator == 1:
        return value ** int(exponent)
    return _rational_power(context, value, exponent)


def _factors(value: Ratio) -> list[tuple[Ratio, Exponent]]:
    """The factors of a non-zero value, primes included, without its sign."""
    number, factors = value.factors()
    found = [(Ratio(factor), exponent) for factor, exponent in factors]
    for whole, direction in ((abs(number.p), 1), (number.q, -1)):
        found += ((ratio.constant(fmpq(p)), direction * int(n)) for p, n in _primes(whole))
    return found


def _primes(whole: fmpz) -> list[tuple[fmpz, int]]:
    if whole == 1:
        return []
    return whole.factor() if whole.bit_length() <= _FACTORED_BITS else [(whole, 1)]
