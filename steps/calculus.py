"""Derivatives, through sums and products of any length.

SymPy differentiates one layer at a time, with whatever has an index hidden behind a symbol: left
to itself, it takes `z_i` and `z_j` to be unrelated, and confuses a bound index with a free one.
"""

import sympy as sp

from derive.bridge import parts
from derive.bridge.parts import same
from derive.bridge.walking import names
from derive.context import Context, shown
from derive.registry import Proposal
from derive.steps._arithmetic import cancelled, gathered, negatives
from derive.steps._move import move, noted
from derive.steps._series import is_series, with_body
from derive.steps._workspace import Workspace
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import body_at, fresh_name, rebind, symbol_of, symbols

_NO_RULE = ("max", "min", "gamma", "factorial", "binom")


class _Derivative:
    def __init__(self, context: Context, variable: Term, kind: str) -> None:
        if variable.op not in ("var", "entry"):
            context.refuse(f"{shown(variable)} is not a variable")
        self.context, self.variable, self.kind = context, variable, kind

    def sign(self, term: Term) -> Term:
        return Term("diff", (term, self.variable), self.kind)

    def of_side(self, term: Term) -> Term:
        """Whoever differentiates a bare `y` means that it depends on the variable."""
        bare = term.op in ("var", "entry") and symbol_of(term) != symbol_of(self.variable)
        return self.sign(term) if bare else self.of(term)

    def varies(self, term: Term) -> bool:
        name, definitions = symbol_of(self.variable), self.context.definitions(term)
        return name in symbols(term) or any(name in d.mentions() for d in definitions)

    def of(self, term: Term) -> Term:
        if not self.varies(term):
            return b.ZERO
        if term.op == "add":
            return gathered(map(self.of, term.args))
        if term.op == "neg":
            return parts.total(negatives(self.of(term.args[0])))
        if symbol_of(term) == symbol_of(self.variable):
            pairs = zip(term.args, self.variable.args, strict=True)
            return parts.product(*(_delta(*pair) for pair in pairs))
        if is_series(term):
            return self._series(term)
        if term.op == "call":
            return self._call(term)
        if (term.op, term.name) == ("fn", "abs"):
            return parts.beside(b.div(term.args[0], term), self.of(term.args[0]))
        if term.op == "root" and _is_odd_root(term):
            radicand, degree = term.args
            return cancelled(b.div(b.mul(term, self.of(radicand)), b.mul(degree, radicand)))
        if term.op in ("mul", "div", "pow", "root", "fn") and term.name not in _NO_RULE:
            return self._by_chain_rule(term)
        return self.sign(term)

    def _by_chain_rule(self, term: Term) -> Term:
        # Brackets are hidden too, or SymPy would multiply out the 2 (x - a) of a square.
        # The factors of a product are hidden so that its rule keeps their order.
        factors = [f for f in term.args if term.op == "mul" and not parts.is_number(f)]
        space = Workspace(lambda p: p.op == "add" or p.name in ("abs", *_NO_RULE) or p in factors)
        expression, terms = space.convert(term), []
        for symbol, inner in list(space.terms.items()):
            if (rate := self.of(inner)) == b.ZERO:
                continue
            for piece in sp.Add.make_args(sp.diff(expression, symbol)):
                if any(power.exp.free_symbols for power in piece.atoms(sp.Pow)):
                    piece = sp.powsimp(piece, combine="exp")  # it writes x^(n-1) as x^n/x
                terms.append((space.back(piece, term), rate))
        if len(terms) > 1 and len({rate for _, rate in terms}) == 1 and terms[0][1] != b.ONE:
            terms = [(parts.total(piece for piece, _ in terms), terms[0][1])]
        return parts.total(parts.positive_first([self._times(*pair) for pair in terms]))

    def _times(self, outer: Term, rate: Term) -> Term:
        """The chain rule's product, with constants in front and derivative signs at the end."""
        if rate == b.ONE:
            return outer
        negative, above, below = parts.factors(rate)
        signs = [factor for factor in above if factor.op == "diff"]
        front = [factor for factor in above if factor.op == "var" and not self.varies(factor)]
        rest = parts.Factors(negative, tuple(f for f in above if f not in signs + front), below)
        leads = all(map(_is_plain, rest.above)) and not all(
            map(_is_plain, parts.factors(outer).above)
        )
        order = (rest.joined(), outer) if leads else (outer, rest.joined())
        return parts.beside(cancelled(b.mul(*front, *order)), *signs)

    def _series(self, term: Term) -> Term:
        if term.args[0].name in self.variable.free:
            term = rebind(term, b.var(fresh_name(names(term) | self.variable.free)))
        index, lower, upper, body, *skipped = term.args
        if (rate := self.of(body)) == b.ZERO or any(map(self.varies, (lower, upper))):
            return b.ZERO if rate == b.ZERO else self.sign(term)
        if term.op == "sum":
            negative, size = parts.signed(rate)
            return parts.Factors(negative, (with_body(term, size),)).joined()
        if skipped:
            return self.sign(term)
        other = b.var(fresh_name(names(term) | self.variable.free))
        others = term.with_args(other, lower, upper, body_at(term, other), index)
        return Term("sum", (index, lower, upper, parts.beside(rate, others)))

    def _call(self, call: Term) -> Term:
        definitions = self.context.definitions(call.with_args(*[b.ZERO] * len(call.args)))
        hidden = any(symbol_of(self.variable) in d.mentions() for d in definitions)
        if hidden or len(call.args) > 1:
            return self.sign(call)
        return self._times(Term("call", call.args, call.name + "'"), self.of(call.args[0]))


def _is_plain(factor: Term) -> bool:
    return parts.whole_power(factor)[0].op in ("num", "var", "entry", "delta")


def _is_odd_root(root: Term) -> bool:
    return (b.integer_value(root.args[1]) or 1) % 2 == 1


def _delta(first: Term, second: Term) -> Term:
    if same(first, second):
        return b.ONE
    return b.ZERO if first.op == second.op == "num" else Term("delta", (first, second))


def _kind(statement: Term, variable: Term) -> str:
    letters = {symbol for symbol in symbols(statement) if symbol[0] != "call"}
    return "d" if variable.op == "var" and len(letters) <= 2 else "partial"


@move(r"""
d.assume(r"j \in \{1, \dots, n\}")
d.define(r"E = \sum_{k=1}^{n} (w_k - t_k)^2")
d.apply(differentiate("w_j"))
""")
def differentiate(context: Context, variable: object) -> Proposal:
    """Differentiate both sides of a definition or an identity.

    A defined name keeps its derivative sign, ready for `substitute`. An equation that holds only
    at a point, such as `x^2 = 4`, is refused.
    """
    term, (left, relation, right) = context.term(variable), context.relation
    if relation != "=":
        context.refuse("only an equation can be differentiated")
    derivative = _Derivative(context, term, _kind(context.statement, term))
    if context.calculation:
        statement = b.rel(derivative.sign(left), "=", derivative.of_side(right))
    elif symbol_of(term) not in symbols(left) and derivative.varies(left):
        statement = b.rel(derivative.sign(left), "=", derivative.of(right))  # as for log L
    else:
        statement = b.rel(derivative.of_side(left), "=", derivative.of(right))
    return noted(statement, "differentiate", term)


@move(r"""
d.start(r"\frac{d}{dx} \tanh(a x)")
d.apply(work_out_derivatives())
""")
def work_out_derivatives(context: Context) -> Proposal:
    """Apply the rules of differentiation to each derivative that is written in the line."""

    def change(term: Term) -> Term | None:
        if term.op != "diff":
            return None
        return _Derivative(context, term.args[1], term.name).of_side(term.args[0])

    complaint = "it has no derivative that a rule applies to"
    return noted(context.rewrite(change, complaint, upward=True), "work_out_derivatives")
