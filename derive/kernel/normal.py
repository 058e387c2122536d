"""From a term to a quotient of polynomials in atoms.

The one promise: wherever the context holds and the term is defined, its normal form is defined
and equal to it. Nothing is promised elsewhere, so callers check definedness first.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from derive.kernel import calculus, elementary, ratio, series
from derive.kernel.atoms import Atom
from derive.kernel.domain import is_opaque
from derive.kernel.errors import Undefined
from derive.kernel.numeric import NON_ZERO, POSITIVE, literal
from derive.kernel.ratio import Ratio
from derive.terms import Term
from derive.terms import build as b

if TYPE_CHECKING:
    from derive.kernel.context import Context

_GAMMA_SHIFT = 20


def normal_form(context: Context, term: Term) -> Ratio:
    """One level of the normal form. `Context.normal` remembers the results."""
    normal, reduced, args = context.normal, context.atoms.reduced, term.args
    match term.op:
        case "var":
            return context.atom(Atom(term, "var"))
        case "num":
            return ratio.constant(literal(term.name))
        case "add":
            return reduced(ratio.total(map(normal, args)))
        case "neg":
            return -normal(args[0])
        case "mul":
            product = normal(args[0])
            for factor in args[1:]:
                product = reduced(product * normal(factor))
            return product
        case "div":
            return reduced(normal(args[0]) * _inverse(context, args[1]))
        case "pow" if args[0] == b.E:
            return elementary.exponential(context, normal(args[1]))
        case "pow":
            return elementary.power(context, normal(args[0]), normal(args[1]))
        case "root" if (degree := normal(args[1]).whole) and degree > 0:
            return elementary.root(context, normal(args[0]), degree)
        case "const":
            if term == b.INFINITY:
                raise Undefined("infinity is not a number")
            is_e = term == b.E
            return elementary.exponential(context, ratio.ONE) if is_e else _plain(context, term)
        case "fn":
            return _function(context, term)
        case "delta":
            return _delta(context, normal(args[0]) - normal(args[1]))
        case "sum" | "prod" if not is_opaque(term):
            return series.normal_form(context, term)
        case "call" if (body := context.definitions.unfold(term)) is not None:
            return normal(body)
        case "diff" | "call" if calculus.is_derivative(term):
            result = calculus.worked_out(context, term)
            if result is not None and context.has(b.defined(result)):
                return normal(result)
            return _applied(context, term) if term.op == "call" else _derivative(context, term)
        case "entry" | "call":
            return _applied(context, term)
        case "prob":
            return _plain(context, term.with_args(*(_event(context, arg) for arg in args)))
    return _plain(context, term)


def _plain(context: Context, term: Term) -> Ratio:
    """An atom with no insides. An infinite sum is one: it must not pass for a finite sum."""
    is_name = term.op in ("entry", "call", "prob", "const")
    return context.atom(Atom(term, term.op if is_name else "opaque"))


def _applied(context: Context, term: Term) -> Ratio:
    return _plain(context, term.with_args(*map(context.simplified, term.args)))


def _derivative(context: Context, term: Term) -> Ratio:
    """Nothing is rewritten inside: an equation that holds at one point says nothing of a slope."""
    return _plain(context, Term("diff", term.args, "d"))


def _inverse(context: Context, term: Term) -> Ratio:
    """Inverting factor by factor saves multiplying out and factoring again."""
    if term.op == "mul":
        product = ratio.ONE
        for factor in term.args:
            product *= _inverse(context, factor)
        return product
    if term.op == "pow" and (whole := b.integer_value(term.args[1])) and whole > 0:
        return _inverse(context, term.args[0]) ** whole
    return context.normal(term) ** -1


def _function(context: Context, term: Term) -> Ratio:
    basic = calculus.spelled_out(term)
    if term.name == "binom" and not context.has(b.defined(basic)):
        return _applied(context, term)
    if basic is not term:
        return context.normal(basic)
    argument = context.normal(term.args[0])
    match term.name:
        case "exp":
            return elementary.exponential(context, argument)
        case "log" | "ln":
            return elementary.logarithm(context, argument)
        case "abs":
            return elementary.absolute(context, argument)
        case "gamma":
            return _gamma(context, argument)
    return _odd_or_even(context, term.name, argument)


def _odd_or_even(context: Context, name: str, argument: Ratio) -> Ratio:
    if not argument:
        return ratio.ONE if name == "cos" else ratio.ZERO
    if argument.num.monic()[0] < 0:
        mirrored = _odd_or_even(context, name, -argument)
        return mirrored if name == "cos" else -mirrored
    term = b.fn(name, context.atoms.term(argument))
    if name != "cos":
        return context.atom(Atom(term, name, argument))
    sine = ratio.single(
        ((context.atoms.number(Atom(b.fn("sin", *term.args), "sin", argument)), 2),)
    )
    return context.atom(Atom(term, name, argument, (2, ratio.ONE - sine)))


def _gamma(context: Context, argument: Ratio) -> Ratio:
    """`Γ(x + 1) = x Γ(x)` for positive x, used to bring the constant term into (0, 1]."""
    offset = argument.num.terms.get((), 0) if not argument.den else 1
    if argument == ratio.ONE:
        return ratio.ONE
    if 1 < offset <= _GAMMA_SHIFT and context.knows(lower := argument - ratio.ONE, POSITIVE):
        return context.atoms.reduced(lower * _gamma(context, lower))
    if -_GAMMA_SHIFT <= offset <= 0 and context.knows(argument, POSITIVE):
        return context.atoms.reduced(_gamma(context, argument + ratio.ONE) / argument)
    return context.atom(Atom(b.fn("gamma", context.atoms.term(argument)), "gamma", argument))


def _delta(context: Context, gap: Ratio) -> Ratio:
    if not gap:
        return ratio.ONE
    if context.knows(gap, NON_ZERO):
        return ratio.ZERO
    gap = Ratio(gap.num.monic()[1], gap.den)
    return context.atom(Atom(Term("delta", (context.atoms.term(gap), b.ZERO)), "delta", gap))


def _event(context: Context, event: Term) -> Term:
    if event.op == "rel":
        return event.with_args(*(_event(context, side) for side in event.args))
    if event.op == "cap":
        events = (_event(context, part) for part in event.args)
        parts = {part for e in events for part in (e.args if e.op == "cap" else (e,))}
        return parts.pop() if len(parts) == 1 else Term("cap", tuple(sorted(parts, key=repr)))
    # X = 1 as an assumption does not make P(X = 1) into P(1 = 1), so names are left alone.
    if event.op == "entry":
        return event.with_args(*map(context.simplified, event.args))
    return event
