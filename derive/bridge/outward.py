"""From a term to SymPy."""

import sympy as sp

from derive import limits
from derive.bridge.notions import Both, Defined, ForAll, Given
from derive.bridge.parts import signed, summands
from derive.bridge.spelling import sympy_name
from derive.errors import DeriveError, LimitExceeded
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import fresh_name, rebind
from derive.terms.tree import BINDERS

FUNCTIONS = {
    "exp": sp.exp,
    "log": sp.log,
    "abs": sp.Abs,
    "max": sp.Max,
    "min": sp.Min,
    "tanh": sp.tanh,
    "sinh": sp.sinh,
    "cosh": sp.cosh,
    "sin": sp.sin,
    "cos": sp.cos,
    "tan": sp.tan,
    "gamma": sp.gamma,
    "erf": sp.erf,
    "factorial": sp.factorial,
    "binom": sp.binomial,
}
RELATIONS = {"=": sp.Eq, "!=": sp.Ne, "<": sp.Lt, "<=": sp.Le, ">": sp.Gt, ">=": sp.Ge}
CONSTANTS = {"e": sp.E, "pi": sp.pi, "inf": sp.oo}


def rational(digits: str) -> sp.Rational:
    """A decimal, exactly."""
    whole, _, decimals = digits.partition(".")
    return sp.Rational(int(whole + decimals), 10 ** len(decimals))


def _power(base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
    """SymPy works out a power of a number at once, and nothing can interrupt it."""
    multiples = (term.as_coeff_Mul()[0] for term in sp.Add.make_args(exponent))
    times = max((abs(n.p) // n.q for n in multiples if n.is_Rational), default=0)
    numbers = exponent.atoms(sp.Rational) if exponent.has(sp.log) else set()
    if exponent.is_Rational:
        numbers = base.atoms(sp.Rational)
    bits = max((max(abs(n.p), n.q).bit_length() - 1 for n in numbers), default=0)
    if bits * times > limits.NUMBER_BITS:
        raise LimitExceeded(f"a power would have more than {limits.NUMBER_BITS} bits")
    return sp.Pow(base, exponent)


class Outward:
    def __init__(self, taken: frozenset[str]) -> None:
        self.taken = taken
        """Names that an index must not have: SymPy confuses a bound letter with a free one."""

    def convert(self, term: Term) -> sp.Basic:
        match term:
            case Term("num", _, digits):
                return rational(digits)
            case Term("const", _, name):
                return CONSTANTS[name]
            case Term("add", terms):
                return sp.Add(*map(self.convert, terms))
            case Term("neg", (u,)):
                return -self.convert(u)
            case Term("mul", factors):
                return sp.Mul(*map(self.convert, factors))
            case Term("div", (u, v)):
                return self.convert(u) / self.convert(v)
            case Term("pow", (u, v)):
                return _power(self.convert(u), self.convert(v))
            case Term("fn", (u,), "exp"):
                return _power(sp.E, self.convert(u))
            case Term("root", (u, degree)):
                return self.root(u, degree)
            case Term("fn", args, name):
                values = [self.convert(arg) for arg in args]
                function = FUNCTIONS["log" if name == "ln" else name]
                huge = any(value.is_Rational and abs(value) > limits.DIGITS for value in values)
                if huge and name in ("gamma", "factorial", "binom"):
                    return function(*values, evaluate=False)
                return function(*values)
        return self.other(term)

    def root(self, radicand: Term, degree: Term) -> sp.Expr:
        value, exponent = self.convert(radicand), 1 / self.convert(degree)
        if (b.integer_value(degree) or 0) % 2:  # SymPy's own cube root of -8 is complex
            return sp.sign(value) * _power(sp.Abs(value), exponent)
        return _power(value, exponent)

    def other(self, term: Term) -> sp.Basic:
        """Whatever is not arithmetic or an elementary function."""
        if term.op in BINDERS:
            return self._binder(term)
        name, args = sympy_name(term.name), [self.convert(arg) for arg in term.args]
        match term.op:
            case "var":
                return sp.Symbol(name)
            case "entry":
                return sp.IndexedBase(sp.Symbol(name))[tuple(args)]
            case "call":
                return sp.Function(name)(*args)
            case "prob":
                marks = {} if name in ("P", "Pr") else {"is_probability": True}
                return sp.Function(name, **marks)(Given(*args) if len(args) > 1 else args[0])
            case "cap":
                return Both(*args)
            case "delta":
                return sp.KroneckerDelta(*args)
            case "diff":
                return sp.Derivative(*args, evaluate=False)
            case "rel":
                return _relation(term.name, *args)
            case "and":
                return sp.And(*args)
            case "implies":
                return sp.Implies(*args, evaluate=False)
            case "in":
                return _membership(*args)
            case "defined":
                return Defined(*args)
        raise DeriveError(f"SymPy has no form for {term.op!r}")

    def _binder(self, term: Term) -> sp.Basic:
        outer = self.taken
        if term.args[0].name in outer:
            inside = {part.name for part in term.walk()}
            term = rebind(term, b.var(fresh_name(outer | inside)))
        self.taken = outer | term.args[0].free
        index, *args = map(self.convert, term.args)
        self.taken = outer
        if term.op == "limit":
            if args[0].is_infinite:
                return sp.Limit(args[1], index, args[0])
            return sp.Limit(args[1], index, args[0], term.name or "+-")
        lower, upper, body, *skipped = args
        if term.op == "forall":
            return ForAll(index, lower, upper, body)
        series, empty = (sp.Sum, sp.S.Zero) if term.op == "sum" else (sp.Product, sp.S.One)
        if skipped:
            body = sp.Piecewise((empty, sp.Eq(index, skipped[0], evaluate=False)), (body, True))
        if _may_run_backwards(term):  # SymPy's sum from 5 to 1 is minus that from 2 to 4
            upper = sp.Max(upper, lower - 1)
        return series(body, (index, lower, upper))


def _may_run_backwards(series: Term) -> bool:
    """Whether the upper limit can be two or more below the lower, its letters being at least 1."""
    least = 1
    for limit, outer in ((series.args[2], 1), (series.args[1], -1)):
        for negative, size in map(signed, summands(limit)):
            sign = -outer if negative else outer
            if (value := b.integer_value(size)) is None and sign < 0:
                return size != b.INFINITY or outer > 0
            if size == b.INFINITY:
                return False
            least += sign * (1 if value is None else value)
    return least < 0


def _relation(name: str, left: sp.Expr, right: sp.Expr) -> sp.Basic:
    try:
        return RELATIONS[name](left, right, evaluate=False)
    except TypeError as error:
        raise DeriveError(f"SymPy cannot state this relation: {error}") from None


def _membership(value: sp.Expr, lower: sp.Expr, upper: sp.Expr) -> sp.Basic:
    bounds = [sp.Ge(value, lower, evaluate=False)] if lower.is_finite is not False else []
    bounds += [sp.Le(value, upper, evaluate=False)] if upper.is_finite is not False else []
    return sp.And(sp.Contains(value, sp.S.Integers, evaluate=False), *bounds)
