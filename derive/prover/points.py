"""A value for every unknown of some ground statements, and what is certainly true there."""

from flint import arb, fmpq

from derive.errors import LimitExceeded
from derive.kernel import numeric
from derive.kernel.errors import Undefined
from derive.kernel.numeric import SIGNS_OF, Inexact, Number
from derive.prover.decision import Value
from derive.prover.solving import bare_context
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import replaced

BITS = 512
_SHORT_FORMULA = 30
_SHORT_FRACTION_BITS = 200
_DIGITS = 6


class Point:
    """Free unknowns are fractions. Solved ones are exact formulas in those, valued as balls."""

    def __init__(self, free: dict[Term, fmpq], solved: list[tuple[Term, Term]]) -> None:
        self.free, self.solved = free, solved
        self.known: dict[Term, Number] = dict(free)
        self._formulas: dict[Term, Term] | None = None

    def work_out(self) -> Term | None:
        """Give the solved unknowns their values. Returns the first one that has none."""
        for unknown, formula in self.solved:
            try:
                self.known[unknown] = self.value(formula)
            except (Undefined, Inexact):
                return unknown
        return None

    def value(self, term: Term) -> Number:
        return numeric.evaluate(term, self.known)

    def truth(self, statement: Term, *, exactly: bool = False) -> bool | None:
        """None if the sides are too close to tell apart. Raises if a term has no value here.

        Balls can never show that two numbers are equal. With `exactly`, the kernel is asked.
        """
        if statement.op == "rel":
            signs, allowed = self._signs(statement), SIGNS_OF[statement.name]
            if signs != numeric.ANY:
                return bool(signs & allowed)
            return (
                bool(allowed & numeric.ZERO)
                if exactly and self._is_exactly_equal(statement)
                else None
            )
        match statement.op, statement.args:
            case "and", parts:
                results = [self.truth(part, exactly=exactly) for part in parts]
                return False if False in results else None if None in results else True
            case "implies", (hypothesis, conclusion):
                if (premise := self.truth(hypothesis, exactly=exactly)) is False:
                    return True
                result = self.truth(conclusion, exactly=exactly)
                return result if premise or result else None
            case "defined", (term,):
                return self.value(term) is not None
            case "in", (term, lower, upper):
                value = self.value(term)
                if not isinstance(value, fmpq):
                    return None if value.contains_integer() else False
                bounds = b.all_of(b.rel(lower, "<=", term), b.rel(term, "<=", upper))
                return value.q == 1 and self.truth(bounds, exactly=exactly)
        return None

    def _signs(self, relation: Term) -> int:
        left, right = relation.args
        if b.is_infinite(left) or b.is_infinite(right):
            for side in {left, right}.difference(b.INFINITIES):
                self.value(side)
            first, second = ((s == b.INFINITY) - (s == b.MINUS_INFINITY) for s in relation.args)
            return numeric.signs_of(fmpq(first - second))
        return numeric.signs_of(self.value(left) - self.value(right))

    def _is_exactly_equal(self, relation: Term) -> bool:
        try:
            return not bare_context().gap(self.closed(relation))
        except (Undefined, LimitExceeded):
            return False

    def closed(self, term: Term) -> Term:
        """`term` with an exact formula for each unknown."""
        if self._formulas is None:
            self._formulas = {unknown: fraction(value) for unknown, value in self.free.items()}
            for unknown, formula in self.solved:
                value = self.known[unknown]
                self._formulas[unknown] = (
                    fraction(value)
                    if isinstance(value, fmpq)
                    else replaced(formula, self._formulas)
                )
        return replaced(term, self._formulas)

    def shown(self, term: Term, beside: Term | None = None) -> Value:
        value = self.value(term)
        digits = _digits_to_tell(value, self.value(beside)) if beside else _DIGITS
        if isinstance(value, fmpq):
            exact = fraction(value) if value.height_bits() <= _SHORT_FRACTION_BITS else None
            return Value(exact, _decimal(value, digits))
        try:
            context = bare_context()
            normal = context.normal(self.closed(term))
            exact = context.atoms.term(normal)
            value = value if normal.value is None else normal.value
        except (Undefined, LimitExceeded):
            exact = None
        is_short = exact is not None and sum(1 for _ in exact.walk()) <= _SHORT_FORMULA
        return Value(exact if is_short else None, _decimal(value, digits))


def fraction(value: fmpq) -> Term:
    top, bottom = (Term("num", (), str(whole)) for whole in (abs(value.p), value.q))
    size = top if value.q == 1 else b.div(top, bottom)
    return b.neg(size) if value < 0 else size


def _digits_to_tell(value: Number, other: Number) -> int:
    digits = _DIGITS
    if numeric.signs_of(value - other) in (numeric.POSITIVE, numeric.NEGATIVE):
        while digits < BITS // 4 and _decimal(value, digits) == _decimal(other, digits):
            digits += 3
    return digits


def _decimal(value: Number, digits: int) -> str:
    if numeric.signs_of(value) & numeric.ZERO:
        return "0"
    mantissa, _, exponent = arb(value).mid().str(digits, radius=False).partition("e")
    mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    return mantissa + (f"e{exponent.lstrip('+')}" if exponent else "")
