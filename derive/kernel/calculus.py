"""Derivatives by the textbook rules, on terms as written.

The result is the derivative wherever it and the original term are both defined: each rule puts what
it needs in a denominator, as in `|u|' = u u'/|u|`. A part that no rule covers stays under its own
derivative sign, and owes its definedness.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from derive import limits
from derive.errors import LimitExceeded
from derive.kernel.definitions import Definition
from derive.terms import Term
from derive.terms import build as b
from derive.terms.build import ONE, TWO, ZERO
from derive.terms.substitution import body_at, substitute, symbol_of, symbols

if TYPE_CHECKING:
    from derive.kernel.context import Context

_OUTER: dict[str, Callable[[Term], Term]] = {
    "exp": b.exp,
    "log": lambda u: b.div(ONE, u),
    "ln": lambda u: b.div(ONE, u),
    "abs": lambda u: b.div(u, b.fn("abs", u)),
    "tanh": lambda u: b.sub(ONE, b.power(b.fn("tanh", u), TWO)),
    "sinh": lambda u: b.fn("cosh", u),
    "cosh": lambda u: b.fn("sinh", u),
    "sin": lambda u: b.fn("cos", u),
    "cos": lambda u: b.neg(b.fn("sin", u)),
    "tan": lambda u: b.div(ONE, b.power(b.fn("cos", u), TWO)),
    "erf": lambda u: b.div(b.mul(TWO, b.exp(b.neg(b.mul(u, u)))), Term("root", (b.PI, TWO))),
}


def is_derivative(term: Term) -> bool:
    return term.op == "diff" or (term.op == "call" and "'" in term.name)


def worked_out(context: Context, derivative: Term) -> Term | None:
    """A derivative, or a call of `f'`, with the rules applied; None if none applies."""
    if derivative.op == "call":
        return _primed(context, derivative)
    body, variable = derivative.args
    if variable.op not in ("var", "entry") or variable.name in context.atoms.indices:
        return None
    # Whoever writes dy/dx means that y depends on x.
    bare = body.op in ("var", "entry", "prob") and symbol_of(body) != symbol_of(variable)
    if bare and not context.definitions.of(body):
        return None
    result = _Derivative(context, variable).of(body)
    return None if result == Term("diff", derivative.args, "d") else result


def _primed(context: Context, call: Term) -> Term | None:
    if len(call.args) != 1:
        return None
    point = b.var("#'")
    lower = Term("call", (point,), call.name.replace("'", "", 1))
    result = _Derivative(context, point).of(lower)
    if result == call.with_args(point) or any(part.op == "diff" for part in result.walk()):
        return None
    return substitute(result, {point.name: call.args[0]})


def _product(*factors: Term) -> Term:
    return ZERO if ZERO in factors else b.mul(*(factor for factor in factors if factor != ONE))


def _sum(*terms: Term) -> Term:
    return b.add(*(term for term in terms if term != ZERO))


class _Derivative:
    def __init__(self, context: Context, variable: Term) -> None:
        self.context, self.variable = context, variable
        self.done: dict[Term, Term] = {}
        self.sizes: dict[Term, int] = {}
        definitions = context.definitions
        # If z = 2w, then w cannot stay fixed while z varies.
        tied = {name for d in definitions.of(variable) for name in d.mentions()}
        self.tied = definitions.reach(tied)
        self.unsettled = definitions.dependent | self.tied
        self.indices = symbols(variable) - {symbol_of(variable)}

    def of(self, term: Term) -> Term:
        if term not in self.done:
            self.context.atoms.spend(1)
            self.done[term] = self._by_rule(term) or Term("diff", (term, self.variable), "d")
            if self._size(self.done[term]) > limits.DERIVATIVE_SIZE:
                raise LimitExceeded(
                    f"a derivative would have more than {limits.DERIVATIVE_SIZE:,} parts"
                )
        return self.done[term]

    def _size(self, term: Term) -> int:
        if term not in self.sizes:
            self.sizes[term] = 1 + sum(map(self._size, term.args))
        return self.sizes[term]

    def _are_constant(self, *terms: Term) -> bool:
        return all(self.of(term) == ZERO for term in terms)

    def _by_rule(self, term: Term) -> Term | None:
        match term.op, term.args, term.name:
            case "var" | "entry", _, _:
                return self._name(term)
            case "add", terms, _:
                return _sum(*map(self.of, terms))
            case "neg", (u,), _:
                return ZERO if self._are_constant(u) else b.neg(self.of(u))
            case "mul", us, _:
                return _sum(
                    *(_product(*us[:n], self.of(u), *us[n + 1 :]) for n, u in enumerate(us))
                )
            case "div", (u, v), _:
                inverse = b.div(ONE, v)
                rest = _product(b.neg(u), self.of(v), inverse, inverse)
                return _sum(_product(self.of(u), inverse), rest)
            case "pow", (u, v), _:
                through_exponent = _product(term, ONE if u == b.E else b.fn("log", u), self.of(v))
                return _sum(self._through_base(term), through_exponent)
            case "root", (u, degree), _ if self._are_constant(degree):
                return _product(b.div(term, b.mul(degree, u)), self.of(u))
            case "fn", (u,), name if name in _OUTER:
                return _product(_OUTER[name](u), self.of(u))
            case "fn", (u, v), "log" | "max" | "min":
                return self.of(spelled_out(term))
            case "sum" | "prod", _, _:
                return self._series(term)
            case "diff", _, _:
                inner = worked_out(self.context, term)
                return inner and self.of(inner)
            case "call", _, _:
                return self._call(term)
            case "limit", _, _:
                return None
            case "prob", _, _ if symbol_of(term) in self.unsettled:
                return None
        return ZERO if self._are_constant(*term.args) else None

    def _name(self, term: Term) -> Term | None:
        if not self._are_constant(*term.args):
            return None
        if symbol_of(term) == symbol_of(self.variable):
            pairs = zip(term.args, self.variable.args, strict=True)
            same = _product(*(Term("delta", pair) for pair in pairs if pair[0] != pair[1]))
            if term != self.variable and self._is_defined_apart(term):
                return self._defined(term)
            return same if term == self.variable or symbol_of(term) not in self.tied else None
        if term.name == self.variable.name and term.op != self.variable.op:
            return None  # x may be the vector of the x_i
        if self.context.definitions.of(term):
            return self._defined(term)
        if self.context.definitions.is_shorthand(term):
            return None
        is_index = symbol_of(term) in self.indices or self._is_size(term)
        return None if symbol_of(term) in self.unsettled and not is_index else ZERO

    def _is_size(self, term: Term) -> bool:
        """An integer that a definition mentions is a size or an index, and stays as it is."""
        is_integer = term.op == "var" and term in self.context.declared_integers
        return is_integer and symbol_of(term) not in self.context.definitions.dependent

    def _is_defined_apart(self, term: Term) -> bool:
        """Whether another entry of the variable's own family may move when the variable does."""
        definitions = self.context.definitions
        own = definitions.of(term)
        mentioned = definitions.reach({name for d in own for name in d.mentions()})
        is_special = bool(own) and own != definitions.of(self.variable)
        is_unseen = not definitions.dependent.isdisjoint({symbol_of(term), *mentioned})
        return is_special or is_unseen or symbol_of(term) in mentioned

    def _defined(self, term: Term) -> Term | None:
        if (
            symbol_of(term) == symbol_of(self.variable)
            and self.context.definitions.of(self.variable)
            and None in map(b.integer_value, term.args + self.variable.args)
        ):
            return None
        for definition in self.context.definitions.of(term):
            if (body := self._body(definition, term)) is not None:
                return self.of(body)
        return None

    def _body(self, definition: Definition, term: Term) -> Term | None:
        """What `definition` makes of `term`, if it is known to cover it."""
        bound = definition.parameters
        pairs = list(zip(definition.head.args, term.args, strict=True))
        values = {own.name: index for own, index in pairs if own.op == "var" and own.name in bound}
        needed = [b.rel(substitute(own, values), "=", index) for own, index in pairs]
        needed += (substitute(b.within(*binder), values) for binder in definition.binders)
        if not all(self.context.may_replace(definition.body, *item) for item in values.items()):
            return None
        return substitute(definition.body, values) if all(map(self.context.has, needed)) else None

    def _through_base(self, term: Term) -> Term:
        base, exponent = term.args
        if self._are_constant(base):
            return ZERO
        if (whole := b.integer_value(exponent)) is not None:
            lower = ONE if whole in (0, 1) else b.power(base, b.number(whole - 1))
        elif self._are_constant(exponent) and self.context.has(b.integer(exponent)):
            lower = b.power(base, b.sub(exponent, ONE))
        else:
            lower = b.div(term, base)
        return _product(exponent, lower, self.of(base))

    def _series(self, term: Term) -> Term | None:
        _, lower, upper, _, *skipped = term.args
        if not self._are_constant(lower, upper, *skipped):
            return None
        index = self.context.atoms.index(lower, upper, term.free | self.variable.free)
        inner = self.of(body_at(term, index))
        if inner == ZERO:
            return ZERO
        if term.op == "prod":
            if skipped:
                return None
            other = self.context.atoms.index(lower, upper, (index.name,))
            inner = b.mul(inner, term.with_args(other, lower, upper, body_at(term, other), index))
        return Term("sum", (index, lower, upper, inner, *skipped))

    def _call(self, call: Term) -> Term | None:
        if (body := self.context.definitions.unfold(call)) is not None:
            return self.of(body)
        if "'" in call.name and (body := _primed(self.context, call)) is not None:
            return self.of(body)
        if self.context.definitions.has_hidden_variables(call):
            return None
        if self.context.definitions.varies_unseen(call) and call.args != (self.variable,):
            return None
        if self._are_constant(*call.args):
            return None if symbol_of(call) in self.tied else ZERO
        if len(call.args) == 1 and call.name.count("'") < 9:
            return _product(Term("call", call.args, call.name + "'"), self.of(call.args[0]))
        return None


def spelled_out(function: Term) -> Term:
    """A built-in function in terms of more basic ones; the function itself if it is basic."""
    match function.name, function.args:
        case "log", (u, base):
            return b.div(b.fn("log", u), b.fn("log", base))
        case "max" | "min", (u, v):
            gap = b.fn("abs", b.sub(u, v))
            return b.div(b.add(u, v, gap if function.name == "max" else b.neg(gap)), TWO)
        case "sinh", (u,):
            return b.div(b.sub(b.exp(u), b.exp(b.neg(u))), TWO)
        case "cosh", (u,):
            return b.div(b.add(b.exp(u), b.exp(b.neg(u))), TWO)
        case "tanh", (u,):
            return b.div(b.fn("sinh", u), b.fn("cosh", u))
        case "tan", (u,):
            return b.div(b.fn("sin", u), b.fn("cos", u))
        case "factorial", (u,):
            return b.fn("gamma", b.add(u, ONE))
        case "binom", (n, k):
            top, *bottom = (b.fn("factorial", u) for u in (n, k, b.sub(n, k)))
            return b.div(top, b.mul(*bottom))
    return function
