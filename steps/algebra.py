"""Rewriting sums, products and fractions."""

from collections.abc import Callable

import sympy as sp

from derive import limits
from derive.bridge import parts
from derive.bridge.arrange import by_degree
from derive.bridge.parts import same
from derive.bridge.walking import Change, quantities, rebuilt
from derive.context import Context
from derive.registry import Proposal
from derive.steps._arithmetic import cancelled, gathered
from derive.steps._isolation import mentions
from derive.steps._move import move, noted
from derive.steps._workspace import (
    Fractions,
    Operation,
    Workspace,
    as_fraction,
    as_functions,
    expansion,
    is_rational,
    within_limits,
)
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import symbols

_TRIGONOMETRIC = ("sin", "cos", "tan", "sinh", "cosh", "tanh")


def _inside_out(term: Term, rational: Callable[[Term], Term], other: Change) -> Term:
    """Apply `rational` to each whole rational expression, and `other` to the rest, inner first."""

    def within(part: Term) -> Term:
        args = list(part.args)
        for place in quantities(part):
            inner = args[place]
            args[place] = (
                within(inner) if is_rational(part) else _inside_out(inner, rational, other)
            )
        part = rebuilt(part, args)
        return part if is_rational(part) else other(part) or part

    term = within(term)
    return rational(term) if is_rational(term) else term


def _evaluated(function: Term) -> Term | None:
    """What SymPy knows at once, such as `e^0`, `log e^u` or `√(x²)`, if that is shorter."""
    if function.op == "delta":
        gap = b.integer_value(gathered([function.args[0], parts.opposite(function.args[1])]))
        return None if gap is None else b.number(int(gap == 0))
    if function.op not in ("fn", "pow", "root"):
        return None
    space = Workspace()
    value = space.convert(function)
    if value.has(sp.I, sp.zoo, sp.nan, sp.sign):
        return None
    term = space.back(value, function)
    return term if parts.size(term) < parts.size(function) else None


def simplest(term: Term) -> Term:
    """The shortest of `term`, a rational expression, and the forms that SymPy gives it."""
    space = Fractions()
    expression = space.convert(term)
    if expression.has(sp.zoo, sp.nan):
        return term
    forms = [expression]
    if expansion(term) <= limits.MOVE_TERMS // 10:
        lowest = sp.cancel(expression)
        forms += [sp.factor(lowest), lowest, sp.factor_terms(lowest), _multiplied_out(expression)]
    candidates = [term, *(space.back(form, term) for form in dict.fromkeys(forms))]
    if sum(part.name in _TRIGONOMETRIC for part in term.walk()) > 1 and len(forms) > 1:
        candidates.append(as_functions(sp.trigsimp, term))
    return min(candidates, key=_weight)


def _weight(term: Term) -> int:
    """How much there is to read. A fraction within a fraction counts for more than its size."""
    nested = sum(
        inner.op == "div"
        for part in term.walk()
        if part.op == "div"
        for side in part.args
        for inner in parts.summands(side)
    )
    return parts.size(term) + 3 * nested


def _multiplied_out(expression: sp.Expr) -> sp.Expr:
    """`expand`, but for the denominators, which stay as they are."""
    bars = {
        power: sp.Dummy()
        for power in sorted(expression.atoms(sp.Pow), key=sp.default_sort_key)
        if power.exp.is_negative and power.base.is_Add
    }
    return sp.expand(expression.xreplace(bars)).xreplace({v: k for k, v in bars.items()})


def _by_sympy(operation: Operation, applies: Callable[[Term], bool]) -> Change:
    def change(term: Term) -> Term | None:
        if not is_rational(term) or not applies(term):
            return None
        new = as_fraction(operation, within_limits(term))
        return None if same(new, term) else new

    return change


def _no_deeper(term: Term) -> tuple[int, ...]:
    return ()


@move(r"""
d.assume(r"x > 0")
d.start(r"\frac{x^2 - 1}{x + 1} + e^0")
d.apply(simplify())
""")
def simplify(context: Context) -> Proposal:
    """Write each side in the shortest form found, inside sums and functions too."""
    statement = context.rewrite(
        lambda term: _inside_out(term, simplest, _evaluated),
        "no shorter form was found",
        places=_no_deeper,
    )
    return noted(statement, "simplify")


@move(r"""
d.start(r"c + (a - b)^2")
d.apply(expand())
""")
def expand(context: Context) -> Proposal:
    """Multiply out brackets and gather like terms. Denominators stay as they are."""

    def multiplied_out(term: Term) -> Term:
        pieces = (as_fraction(_multiplied_out, t) for t in parts.summands(within_limits(term)))
        return gathered(part for piece in pieces for part in by_degree(parts.summands(piece)))

    statement = context.rewrite(
        lambda term: _inside_out(term, multiplied_out, lambda _: None),
        "there is no bracket to multiply out",
        places=_no_deeper,
    )
    return noted(statement, "expand")


@move(r"""
d.start(r"x^3 - x y^2")
d.apply(factor())
""")
def factor(context: Context) -> Proposal:
    """Write a polynomial, or a quotient of two, as a product of factors."""
    change = _by_sympy(sp.factor, lambda term: any(part.op == "add" for part in term.walk()))
    return noted(context.rewrite(change, "nothing in it factors"), "factor")


@move(r"""
d.start(r"a x + a^2 y")
d.apply(factor_out("a"))
""")
def factor_out(context: Context, common: object) -> Proposal:
    """Write an expression as `common` times what is left."""
    factor = context.term(common)

    def change(term: Term) -> Term | None:
        if symbols(factor) and symbols(term).isdisjoint(symbols(factor)):
            return None
        if term.op in ("sum", "prod") or not is_rational(term) or same(term, factor):
            return None
        rest = parts.total(_divided(summand, factor) for summand in parts.summands(term))
        return parts.beside(factor, rest)

    return noted(context.rewrite(change, "it has no {} to take out", factor), "factor_out", factor)


def _divided(summand: Term, divisor: Term) -> Term:
    """One term over `divisor`, with powers of one base merged where that leaves less to read."""
    plain = cancelled(b.div(summand, divisor))
    space = Workspace(lambda term: term.op == "add" and term in _bases(plain))
    merged = space.back(sp.powsimp(space.convert(plain), combine="exp"), summand, divisor)
    return merged if parts.size(merged) <= parts.size(plain) else plain


def _bases(term: Term) -> list[Term]:
    _, above, below = parts.factors(term)
    return [parts.whole_power(factor)[0] for factor in above + below]


@move(r"""
d.start(r"a x^2 + b x + c x^2 - x + 5")
d.apply(collect("x"))
""")
def collect(context: Context, variable: object) -> Proposal:
    """Gather the terms of a polynomial by the powers of `variable`, highest first."""
    unknown = context.term(variable)

    def change(term: Term) -> Term | None:
        if not is_rational(term) or not mentions(term, unknown):
            return None
        # Terms without the variable are not touched, and stay at the end.
        active = [part for part in parts.summands(term) if mentions(part, unknown)]
        idle = [part for part in parts.summands(term) if part not in active]
        space = Fractions()
        polynomial = space.convert(within_limits(b.add(*active))).as_poly(space.convert(unknown))
        if polynomial is None:
            return None
        collected = [
            parts.beside(
                space.back(_over_one_bar(value), term),
                b.ONE if not n else unknown if n == 1 else b.power(unknown, b.number(n)),
            )
            for (n,), value in polynomial.terms()
        ]
        new = gathered([*collected, *idle])
        return None if same(new, term) else new

    complaint = "it has no polynomial in {} with terms to gather"
    return noted(context.rewrite(change, complaint, unknown), "collect", unknown)


def _over_one_bar(expression: sp.Expr) -> sp.Expr:
    """A quotient in lowest terms, the numerator multiplied out and the denominator factored."""
    numerator, denominator = sp.fraction(sp.cancel(expression))
    if denominator == 1:
        return numerator
    value, rest = sp.factor(denominator).as_coeff_Mul()
    return sp.Mul(numerator, 1 / value, *sp.Mul.make_args(1 / rest), evaluate=False)


@move(r"""
d.assume(r"x > 1")
d.start(r"\frac{1}{x - 1} - \frac{1}{x}")
d.apply(combine_fractions())
""")
def combine_fractions(context: Context) -> Proposal:
    """Put a sum of fractions, or a fraction of fractions, over one denominator."""

    def has_fractions(term: Term) -> bool:
        inner = (part for arg in term.args for part in parts.summands(arg))
        return any(parts.factors(part).below for part in inner) and term.op != "neg"

    change = _by_sympy(_over_one_bar, has_fractions)
    return noted(context.rewrite(change, "it has no fractions to combine"), "combine_fractions")


@move(r"""
d.assume(r"n > 0")
d.start(r"\frac{n - k}{n}")
d.apply(split_fraction())
""")
def split_fraction(context: Context) -> Proposal:
    """Give each term of a numerator its own fraction."""

    def change(term: Term) -> Term | None:
        if term.op != "div" or term.args[0].op != "add":
            return None
        return parts.total(cancelled(b.div(part, term.args[1])) for part in term.args[0].args)

    return noted(context.rewrite(change, "no numerator in it is a sum"), "split_fraction")


@move(r"""
d.assume(r"x > 0")
d.start(r"\frac{x^2 + 2 x}{3 x}")
d.apply(cancel())
""")
def cancel(context: Context) -> Proposal:
    """Cancel what a numerator and its denominator have in common."""

    def change(term: Term) -> Term | None:
        if term.op not in ("mul", "div") or not parts.factors(term).below:
            return None
        if parts.size(plain := cancelled(term)) < parts.size(parts.product(term)):
            return plain
        _, above, below = parts.factors(within_limits(term))
        space = Fractions()
        top, bottom = (sp.numer(sp.together(space.convert(b.mul(*s)))) for s in (above, below))
        if (common := sp.gcd(top, bottom)) == 1:
            return None
        top, bottom = (
            space.back(sp.cancel(space.convert(b.mul(*side)) / common), term)
            for side in (above, below)
        )
        return parts.product(
            b.number(-1 if parts.factors(term).negative else 1), b.div(top, bottom)
        )

    return noted(context.rewrite(change, "no fraction in it cancels", upward=True), "cancel")


@move(r"""
d.assume(r"n > 0")
d.start(r"\frac{2 n + 1}{n + 3}")
d.apply(divide_through("n"))
""")
def divide_through(context: Context, divisor: object) -> Proposal:
    """Divide each term above and below a fraction bar by `divisor`."""
    by = context.term(divisor)

    def change(term: Term) -> Term | None:
        if term.op != "div" or not symbols(by) <= symbols(term):
            return None
        top, bottom = (
            _constant_in_place(
                parts.total(_divided(part, by) for part in parts.summands(side)), side
            )
            for side in term.args
        )
        return top if bottom == b.ONE else term.with_args(top, bottom)

    complaint = "it has no fraction with {} in it"
    return noted(context.rewrite(change, complaint, by), "divide_through", by)


def _constant_in_place(new: Term, old: Term) -> Term:
    """`1 + e^z` over `e^z` is written `1 + e^{-z}`: a sum that led with its number still does."""
    if new.op != "add" or not parts.is_number(old.args[0]):
        return new
    return b.add(*parts.positive_first(sorted(new.args, key=lambda t: not parts.is_number(t))))
