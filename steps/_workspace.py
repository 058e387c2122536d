"""Algebra in SymPy, with everything that SymPy gets wrong or reorders hidden behind a symbol.

Sums, entries, probabilities and derivatives are always such symbols, so SymPy never sees an index.
"""

from collections.abc import Callable
from fractions import Fraction
from math import comb, prod

import sympy as sp

from derive import limits
from derive.bridge import parts
from derive.bridge.arrange import arrange
from derive.bridge.inward import Inward
from derive.bridge.outward import Outward
from derive.bridge.parts import outline
from derive.bridge.walking import Walk
from derive.errors import LimitExceeded
from derive.steps._arithmetic import coefficient, scaled
from derive.terms import Term
from derive.terms import build as b

Operation = Callable[[sp.Expr], sp.Expr]


def is_rational(term: Term) -> bool:
    """Whether the outermost operation is `+`, `-`, `×`, `÷` or a whole power."""
    if term.op == "pow":
        whole = b.integer_value(term.args[1]) is not None
        return term.args[0] != b.E and whole and not is_high_power(term)
    return term.op in ("num", "add", "neg", "mul", "div")


def is_high_power(term: Term) -> bool:
    return abs(parts.whole_power(term)[1]) > limits.MOVE_DEGREE


def _degree(term: Term) -> int:
    """Numbers count too, since their powers grow as fast."""
    if not is_rational(term) or not term.args:
        return 1
    if term.op == "pow":
        return _degree(term.args[0]) * abs(b.integer_value(term.args[1]) or 0)
    return (max if term.op == "add" else sum)(map(_degree, term.args))


def expansion(term: Term) -> int:
    """About how many terms `term` has when multiplied out, counting no further than the limit."""
    if not is_rational(term) or not term.args:
        return 1
    if _degree(term) > 2 * limits.MOVE_DEGREE:
        return limits.MOVE_TERMS + 1
    sizes = [expansion(arg) for arg in term.args]
    if term.op == "pow":
        power = abs(b.integer_value(term.args[1]) or 0)
        count = comb(sizes[0] + power - 1, power)
    elif term.op == "add":
        bars = {outline(f): expansion(f) for arg in term.args for f in parts.factors(arg).below}
        count = sum(sizes) * prod(bars.values())
    else:
        count = max(sizes) if term.op == "div" else prod(sizes)
    return min(count, limits.MOVE_TERMS + 1)


def within_limits(term: Term) -> Term:
    if expansion(term) > limits.MOVE_TERMS:
        raise LimitExceeded(
            f"a move multiplies out no more than {limits.MOVE_TERMS} terms, "
            f"of degree up to {2 * limits.MOVE_DEGREE}"
        )
    return term


class _Back(Inward):
    def __init__(self, terms: dict[sp.Symbol, Term]) -> None:
        super().__init__()
        self.terms = terms

    def symbol(self, symbol: sp.Symbol) -> Term:
        return self.terms[symbol]


class Workspace(Outward):
    """Terms as SymPy expressions in real symbols, one for each part that is `hidden`."""

    def __init__(self, hidden: Callable[[Term], bool] = lambda term: False) -> None:
        super().__init__(frozenset())
        self.hidden = hidden
        self.terms: dict[sp.Symbol, Term] = {}
        self._symbols: dict[Term, sp.Symbol] = {}

    def convert(self, term: Term) -> sp.Basic:
        return self.other(term) if self.hidden(term) else super().convert(term)

    def other(self, term: Term) -> sp.Symbol:
        if (key := outline(term)) not in self._symbols:
            self._symbols[key] = sp.Symbol(f"x{len(self._symbols):04}", real=True)
            self.terms[self._symbols[key]] = term
        return self._symbols[key]

    def root(self, radicand: Term, degree: Term) -> sp.Expr:
        if (b.integer_value(degree) or 1) % 2:
            return self.other(Term("root", (radicand, degree)))
        return super().root(radicand, degree)

    def read(self, expression: sp.Basic) -> Term:
        return _Back(self.terms).convert(expression)

    def back(self, expression: sp.Basic, *like: Term) -> Term:
        return arrange(self.read(expression), *like)


class Fractions(Workspace):
    """Only `+ - × ÷` are left to SymPy, which would otherwise turn `1 + e^{-z}` into a fraction."""

    def __init__(self) -> None:
        super().__init__(lambda term: not is_rational(term))

    def other(self, term: Term) -> sp.Expr:
        if (exponent := parts.exponent_of_e(term)) is None:
            return super().other(term)
        # e^{2u} is the square of e^u, and e^{-u} its reciprocal, whichever came first.
        value, rest = coefficient(exponent)
        if not value or abs(value.numerator) > limits.MOVE_DEGREE:
            return super().other(term)
        unit = Fraction(1 if value > 0 else -1, value.denominator)
        if outline(b.exp(scaled(-unit, rest))) in self._symbols:
            unit = -unit
        return super().other(b.exp(scaled(unit, rest))) ** int(value / unit)

    def read(self, expression: sp.Basic) -> Term:
        return Walk(_plain_exponential, upward=True)(super().read(expression))


def _plain_exponential(term: Term) -> Term | None:
    """`(e^u)^2` as `e^{2u}`, and `1/e^{-u}` as `e^u`."""
    base, power = parts.whole_power(term)
    if power != 1 and (exponent := parts.exponent_of_e(base)):
        value, rest = coefficient(exponent)
        return b.exp(scaled(value * power, rest))
    if term.op != "div":
        return None
    negative, above, below = parts.factors(term)
    raised = {
        factor: b.exp(parts.opposite(exponent))
        for factor in below
        if (exponent := parts.exponent_of_e(factor)) and parts.signed(exponent)[0]
    }
    kept = tuple(factor for factor in below if factor not in raised)
    return parts.Factors(negative, (*above, *raised.values()), kept).joined() if raised else None


def as_fraction(operation: Operation, term: Term) -> Term:
    """`term` after a SymPy operation that sees it as a rational function."""
    space = Fractions()
    return space.back(operation(space.convert(term)), term)


def as_functions(operation: Operation, term: Term) -> Term:
    """`term` after a SymPy operation that sees its functions too."""
    space = Workspace()
    return space.back(operation(space.convert(term)), term)
