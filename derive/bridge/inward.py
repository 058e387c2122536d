"""From SymPy to a term. It only reads SymPy's tree: building a new one would simplify it."""

from collections.abc import Iterable
from decimal import Decimal

import sympy as sp
from sympy.core.function import AppliedUndef

from derive import limits
from derive.bridge import outward
from derive.bridge.notions import Both, Defined, ForAll, Given
from derive.bridge.parts import Factors, is_number, signed
from derive.bridge.spelling import our_name
from derive.errors import DeriveError, LimitExceeded
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import fresh_name

_FUNCTIONS = {function: name for name, function in outward.FUNCTIONS.items()}
_RELATIONS = {relation: name for name, relation in outward.RELATIONS.items()}
_CONSTANTS = {value: Term("const", (), name) for name, value in outward.CONSTANTS.items()}
_CONSTANTS[-sp.oo] = b.MINUS_INFINITY
_RECIPROCALS = {sp.cot: "tan", sp.sec: "cos", sp.csc: "sin"}
_RECIPROCALS |= {sp.coth: "tanh", sp.sech: "cosh", sp.csch: "sinh"}
_INTEGERS = {sp.S.Integers: b.MINUS_INFINITY, sp.S.Naturals0: b.ZERO, sp.S.Naturals: b.ONE}


def fraction(numerator: int, denominator: int = 1) -> Term:
    if max(abs(numerator), denominator) >= 10**limits.DIGITS:
        raise LimitExceeded(f"a number has more than {limits.DIGITS} digits")
    return b.number(numerator, denominator)


def _decimal(value: sp.Float) -> Term:
    """A float is the decimal that it prints as: 0.1 is a tenth."""
    if abs((exact := Decimal(str(value))).adjusted()) > limits.DIGITS:
        raise LimitExceeded(f"a number has more than {limits.DIGITS} digits")
    if sp.Float(shortest := float(value)) == value:  # SymPy prints two digits fewer than it holds
        exact = Decimal(repr(shortest))
    digits = f"{exact.copy_abs():f}"
    size = Term("num", (), digits.rstrip("0").rstrip(".") if "." in digits else digits)
    return b.neg(size) if exact < 0 else size


class Inward:
    def __init__(self, expressions: Iterable[object] = ()) -> None:
        self.origins: dict[Term, sp.Basic] = {}
        """The SymPy object behind each variable, entry and call."""
        self._expressions = list(expressions)
        self._owners: dict[tuple[str, str], object] = {}
        self._dummies: dict[sp.Dummy, Term] = {}
        self._depth = 0

    def convert(self, expression: object) -> Term:
        if isinstance(expression, bool) or expression is sp.true or expression is sp.false:
            raise DeriveError(
                f"this formula was already evaluated to {expression}, so nothing is left to check; "
                "write it as Eq(left, right, evaluate=False), or as LaTeX"
            )
        if not isinstance(expression, sp.Basic):
            raise DeriveError(f"a formula is LaTeX or SymPy, not {type(expression).__name__}")
        self._depth += 1
        try:
            if self._depth > limits.NESTING:
                raise LimitExceeded(f"a formula is nested more than {limits.NESTING} levels deep")
            term = self._quantity(expression) or self._statement(expression)
        finally:
            self._depth -= 1
        if term is None:
            raise DeriveError(f"SymPy's {type(expression).__name__} has no meaning in derive")
        return term

    def _all(self, expressions: Iterable[sp.Basic]) -> tuple[Term, ...]:
        return tuple(map(self.convert, expressions))

    def _quantity(self, value: sp.Basic) -> Term | None:
        match value:
            case sp.Symbol():
                return self.symbol(value)
            case sp.Rational():
                return fraction(value.p, value.q)
            case sp.Float():
                return _decimal(value)
            case sp.Add():
                return b.add(*self._all(value.args))
            case sp.Mul() | sp.Pow():
                return self._product(value)
            case sp.exp():
                return b.exp(self.convert(value.args[0]))
            case sp.Idx() | sp.UnevaluatedExpr():
                if isinstance(value, sp.Idx) and len(value.args) > 1:
                    return self._noted(self.convert(value.label), value)
                return self.convert(value.args[0])
            case sp.Indexed():
                name = self._name("entry", value.base.name, value.base)
                return self._noted(b.entry(name, *self._all(value.indices)), value)
            case AppliedUndef():
                return self._call(value)
            case sp.KroneckerDelta():
                return Term("delta", self._all(value.args[:2]))
            case sp.Sum() | sp.Product():
                return self._series(value)
            case sp.Derivative():
                return self._derivative(value)
            case sp.Limit():
                body, variable, destination, side = value.args
                name = "" if destination.is_infinite or side.name == "+-" else side.name
                return Term("limit", self._all((variable, destination, body)), name)
            case Both():
                return Term("cap", self._all(value.args))
            case sp.Max() | sp.Min():
                *others, term = self._all(value.args)
                for other in reversed(others):
                    term = b.fn(_FUNCTIONS[value.func], other, term)
                return term
        if value.func in _FUNCTIONS:
            return b.fn(_FUNCTIONS[value.func], *self._all(value.args))
        if value.func in _RECIPROCALS:
            return b.div(b.ONE, b.fn(_RECIPROCALS[value.func], *self._all(value.args)))
        if value.func is sp.re:  # every quantity is real, which SymPy was not told
            return self.convert(value.args[0])
        return _CONSTANTS.get(value)

    def _statement(self, value: sp.Basic) -> Term | None:
        if value.func in _RELATIONS:
            return Term("rel", self._all(value.args), _RELATIONS[value.func])
        match value:
            case sp.And():
                return _conjunction(self._all(value.args))
            case sp.Implies():
                return b.implies(*self._all(value.args))
            case sp.Equivalent(args=(_, _)):
                first, second = self._all(value.args)
                return b.all_of(b.implies(first, second), b.implies(second, first))
            case sp.Contains(args=(member, integers)) if integers in _INTEGERS:
                return b.within(self.convert(member), _INTEGERS[integers], b.INFINITY)
            case ForAll():
                return b.forall(*self._all(value.args))
            case Defined():
                return b.defined(*self._all(value.args))
        return None

    def symbol(self, symbol: sp.Symbol) -> Term:
        if isinstance(symbol, sp.Dummy):
            if symbol not in self._dummies:
                named = (e.atoms(sp.Symbol) for e in self._expressions if isinstance(e, sp.Basic))
                taken = {s.name for s in set().union(*named) if not s.is_Dummy}
                taken |= {term.name for term in self._dummies.values()}
                self._dummies[symbol] = b.var(fresh_name(taken))
            return self._noted(self._dummies[symbol], symbol)
        name = self._name("var", symbol.name, symbol)
        if name in ("e", "π"):
            raise DeriveError(
                f"a symbol cannot be called {symbol.name}: rename it, "
                "or use sympy.E or sympy.pi for the constant"
            )
        base, _, label = name.partition("_")
        numbered = label.isdecimal() and label == str(int(label))
        return self._noted(b.entry(base, b.number(int(label))) if numbered else b.var(name), symbol)

    def _noted(self, term: Term, origin: sp.Basic) -> Term:
        self.origins[term] = (
            origin if isinstance(origin, sp.Idx) else self.origins.get(term, origin)
        )
        return term

    def _name(self, op: str, name: str, owner: object) -> str:
        ours = our_name(name)
        if self._owners.setdefault((op, ours), owner) != owner:
            raise DeriveError(
                f"two different SymPy objects are both written {name}; "
                "create each name once, with one set of assumptions"
            )
        return ours

    def _call(self, call: AppliedUndef) -> Term:
        name = self._name("call", call.name, call.func)
        if len(call.args) == 1 and isinstance(call.args[0], Given):
            return Term("prob", self._all(call.args[0].args), name)
        args = self._all(call.args)
        if name in ("P", "Pr") or getattr(call, "is_probability", False):
            return Term("prob", args if len(args) == 1 else (Term("cap", args, ","),), name)
        return self._noted(Term("call", args, name), call)

    def _product(self, value: sp.Basic) -> Term:
        negative, above, below = False, list[Term](), list[Term]()
        factors = list(sp.Mul.make_args(value))
        for sign in [factor for factor in factors if isinstance(factor, sp.sign)]:
            for factor in factors:  # the form that SymPy gives a real odd root
                match factor:
                    case sp.Pow(args=(sp.Abs(args=sign.args), sp.Rational(p=1, q=q))) if q % 2:
                        above.append(Term("root", (self.convert(sign.args[0]), b.number(q))))
                        factors.remove(sign)
                        factors.remove(factor)
                        break
        for factor in factors:
            if factor.is_Rational:
                negative ^= factor.p < 0
                above.append(fraction(abs(factor.p)))
                below.append(fraction(factor.q))
            elif factor.is_Pow:
                minus, size = signed(exponent := self.convert(factor.exp))
                inverted = minus and is_number(size) and factor.base is not sp.E
                power = _power(self.convert(factor.base), size if inverted else exponent)
                (below if inverted else above).append(power)
            else:
                minus, size = signed(self.convert(factor))
                negative ^= minus
                above.append(size)
        if b.ZERO in above:  # an unevaluated 0 * (1/x) still divides by x
            return b.div(b.mul(*above), b.mul(*below))
        return Factors(negative, tuple(above), tuple(below)).joined()

    def _series(self, value: sp.Basic) -> Term:
        op, empty = ("sum", 0) if isinstance(value, sp.Sum) else ("prod", 1)
        body, skipped = value.function, dict[sp.Basic, sp.Basic]()
        match body:
            case sp.Piecewise(args=(first, second)) if second.cond is sp.true:
                test = first.cond
                left_out, kept = (first, second) if test.func is sp.Eq else (second, first)
                if test.func in (sp.Eq, sp.Ne) and left_out.expr == empty:
                    for place, (index, *_) in enumerate(value.limits):
                        other = test.args[test.lhs == index]
                        is_outside = not other.has(*value.variables[: place + 1])
                        if index in test.args and is_outside and not skipped:
                            body, skipped = kept.expr, {index: other}
        term = self.convert(body)
        for index, lower, upper in value.limits:
            guarded = isinstance(upper, sp.Max) and len(upper.args) == 2 and lower - 1 in upper.args
            if guarded:
                upper = upper.args[upper.args[0] == lower - 1]
            elif (upper - lower).is_Rational and upper - lower < -1:
                raise DeriveError(
                    "SymPy gives a sum or product whose limits run backwards another value than "
                    "derive does, for which it is empty; put the lower limit first"
                )
            extra = self._all([skipped[index]] if index in skipped else [])
            term = Term(op, (*self._all((index, lower, upper)), term, *extra))
        return term

    def _derivative(self, value: sp.Derivative) -> Term | None:
        term = self.convert(value.expr)
        kind = "d" if len(term.free) == 1 and not value.has(sp.Indexed) else "partial"
        for variable, times in value.variable_count:
            if not times.is_Integer or times > limits.NESTING:
                return None
            for _ in range(times):
                term = Term("diff", (term, self.convert(variable)), kind)
        return term


def _power(base: Term, exponent: Term) -> Term:
    if exponent == b.number(1, 2) and base != b.E:
        return Term("root", (base, b.TWO))
    return base if exponent == b.ONE else b.power(base, exponent)


def _conjunction(statements: tuple[Term, ...]) -> Term:
    """SymPy sorts the parts of `0 < y < 1`; this puts a chain back together."""
    if len(statements) == 2 and all(s.op == "rel" and s.name[0] in "<>" for s in statements):
        first, second = (
            s if s.name[0] == "<" else b.rel(s.args[1], s.name.replace(">", "<"), s.args[0])
            for s in statements
        )
        for one, other in ((first, second), (second, first)):
            if one.args[1] == other.args[0]:
                return b.all_of(one, other)
    return b.all_of(*statements)
