"""The value of a term without sums or derivatives: an exact fraction, or a ball that holds it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, reduce
from math import factorial
from operator import add, mul
from typing import cast

import flint
from flint import arb, fmpq, fmpz

from derive.errors import DeriveError, LimitExceeded
from derive.kernel.errors import Undefined
from derive.kernel.polynomial import Exponent, rational_power
from derive.terms import Term

Number = fmpq | arb

NEGATIVE, ZERO, POSITIVE = 1, 2, 4
NON_POSITIVE, NON_ZERO, NON_NEGATIVE, ANY = 3, 5, 6, 7
"""A set of possible signs is a sum of the first three."""

SETTLED = (0, NEGATIVE, ZERO, POSITIVE)
"""The sets that nothing can narrow. The empty one means that the facts contradict."""

SIGNS_OF = {
    "=": ZERO,
    "!=": NON_ZERO,
    "<": NEGATIVE,
    "<=": NON_POSITIVE,
    ">": POSITIVE,
    ">=": NON_NEGATIVE,
}
"""The signs that each relation allows to its left side minus its right side."""

_LARGEST_ARGUMENT = 10**9
_LARGEST_EXACT_FACTORIAL = 1000
_PRECISION_LOCK = threading.RLock()


class Inexact(DeriveError):
    """Ball arithmetic cannot tell whether a term has a value, or has no way to find it."""


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """FLINT has one precision for the whole process, so threads take turns and put it back."""
    with _PRECISION_LOCK:
        before, flint.ctx.prec = flint.ctx.prec, bits
        try:
            yield
        finally:
            flint.ctx.prec = before


@lru_cache(maxsize=256)
def literal(digits: str) -> fmpq:
    whole, _, decimals = digits.partition(".")
    return fmpq(fmpz(whole + decimals), 10 ** len(decimals))


def flipped(signs: int) -> int:
    return (signs & ZERO) | (signs & NEGATIVE) << 2 | (signs & POSITIVE) >> 2


def signs_of_product(first: int, second: int) -> int:
    if not first or not second:
        return 0
    return (
        (first & ZERO)
        | (second if first & POSITIVE else 0)
        | (flipped(second) if first & NEGATIVE else 0)
    )


def signs_of_sum(first: int, second: int) -> int:
    if not first or not second:
        return 0
    either = (first | second) & NON_ZERO
    opposed = first & flipped(second) & NON_ZERO
    return ANY if opposed else either | (first & second & ZERO)


def signs_of_power(signs: int, exponent: Exponent) -> int:
    if exponent <= 0:
        signs &= NON_ZERO
    if exponent.denominator != 1:
        return signs & NON_NEGATIVE
    return signs if exponent % 2 else (signs & ZERO) | (POSITIVE if signs & NON_ZERO else 0)


def signs_of(number: Number) -> int:
    """The signs that `number` may have. A comparison with a ball is true only if it is certain."""
    if number > 0:
        return POSITIVE
    if number < 0:
        return NEGATIVE
    return ZERO if number == 0 else ANY


def magnitude(number: Number) -> Number:
    return cast(Number, abs(number))


def evaluate(term: Term, known: dict[Term, Number]) -> Number:
    """The value of `term`. `known` gives the unknowns, and remembers all that is worked out."""
    if (value := known.get(term)) is None:
        if term.op == "num":
            value = literal(term.name)
        elif term.op in _OPERATIONS:
            value = _operate(term, [evaluate(arg, known) for arg in term.args])
        else:
            raise Inexact("a term has no numerical value")
        if isinstance(value, arb) and not value.is_finite():
            raise Inexact("a value is out of reach")
        known[term] = value
    return value


_OPERATIONS = frozenset({"const", "add", "neg", "mul", "div", "pow", "root", "delta", "fn"})


def _operate(term: Term, args: list[Number]) -> Number:
    match term.op:
        case "add":
            return reduce(add, args)
        case "mul":
            return _bounded(reduce(mul, args))
        case "neg":
            return -args[0]
        case "div":
            return _bounded(args[0] / _having(NON_ZERO, args[1]))
        case "pow" if term.args[0].name == "e" and term.args[0].op == "const":
            return _function("exp", args[1])
        case "pow":
            return _power(*args)
        case "root":
            return _root(*args)
        case "delta":
            return fmpq(1 if _sign(args[0] - args[1]) == ZERO else 0)
        case "const" if term.name != "inf":
            return arb.const_e() if term.name == "e" else arb.pi()
        case "fn":
            return _function(term.name, *args)
    raise Inexact("infinity is not a number")


def _bounded(number: Number) -> Number:
    """Repeated squaring would otherwise fill the memory with digits."""
    return arb(number) if isinstance(number, fmpq) and number.height_bits() > 50_000 else number


def _sign(number: Number) -> int:
    if (signs := signs_of(number)) == ANY:
        raise Inexact("a value is too near 0 to tell its sign")
    return signs


def _having(signs: int, number: Number) -> Number:
    if not _sign(number) & signs:
        raise Undefined("a function is used outside its domain")
    return number


def _power(base: Number, exponent: Number) -> Number:
    if isinstance(exponent, fmpq) and exponent.q == 1:
        if exponent <= 0:
            _having(NON_ZERO, base)
        if isinstance(base, fmpq):
            try:
                return rational_power(base, int(exponent.p))
            except LimitExceeded:
                base = arb(base)
        return base ** _moderate(exponent)
    if _sign(base) == NEGATIVE and isinstance(exponent, arb) and exponent.contains_integer():
        raise Inexact("an exponent may be an integer")
    if _sign(base) == ZERO:
        _having(POSITIVE, exponent)
        return fmpq(0)
    _having(POSITIVE, base)
    if isinstance(base, fmpq) and isinstance(exponent, fmpq) and exponent.q < 100:
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) == base:
            return _power(root, fmpq(exponent.p))
    return _function("exp", exponent * _function("log", base))


def _root(radicand: Number, degree: Number) -> Number:
    if not isinstance(degree, fmpq) or degree.q != 1 or degree < 1:
        raise Inexact("a root's degree is not a positive integer")
    if degree.p % 2 and _sign(radicand) == NEGATIVE:
        return -_power(-radicand, 1 / degree)
    return _power(radicand, 1 / degree)


def _moderate(number: Number) -> arb:
    if not magnitude(number) < _LARGEST_ARGUMENT:
        raise Inexact("a value is out of reach")
    return arb(number)


def _function(name: str, x: Number, y: Number | None = None) -> Number:
    match name:
        case "abs":
            return magnitude(x)
        case "log" | "ln" if y is not None:
            return _function(name, x) / _having(NON_ZERO, _function(name, y))
        case "log" | "ln":
            return fmpq(0) if _having(POSITIVE, x) == 1 else arb(x).log()
        case "max" | "min" if y is not None:
            return (x + y + (1 if name == "max" else -1) * magnitude(x - y)) / 2
        case "binom" if y is not None:
            top, left, right = (_function("factorial", n) for n in (x, y, x - y))
            return top / (left * right)
        case "factorial":
            return _function("gamma", x + 1)
        case "gamma" if not x > 0:
            raise Inexact("Γ is worked out only for positive numbers")
        case "gamma" if isinstance(x, fmpq) and x.q == 1 and x <= _LARGEST_EXACT_FACTORIAL:
            return fmpq(factorial(int(x.p) - 1))
        case "exp" | "cosh" | "cos" if x == 0:
            return fmpq(1)
        case _ if x == 0:
            return fmpq(0)
    value: arb = getattr(_moderate(x), name)()
    return value
