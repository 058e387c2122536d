"""Exponentials, logarithms and the hyperbolic functions."""

import sympy as sp

from derive.bridge import parts
from derive.bridge.parts import Factors, argument_of_log, exponent_of_e
from derive.context import Context
from derive.registry import Proposal
from derive.steps._arithmetic import cancelled, gathered, negatives
from derive.steps._move import link_by_link, move, noted
from derive.steps._workspace import Workspace
from derive.terms import Term
from derive.terms import build as b


@move(r"""
d.assume(r"\log x < t")
d.apply(exponentiate())
""")
@link_by_link
def exponentiate(context: Context) -> Proposal:
    """Raise `e` to each side, which undoes a logarithm. An inequality keeps its direction."""
    left, relation, right = context.relation
    return noted(b.rel(parts.exponential(left), relation, parts.exponential(right)), "exponentiate")


@move(r"""
d.assume(r"N = e^{r t}")
d.apply(take_log())
""")
@link_by_link
def take_log(context: Context) -> Proposal:
    """Take the logarithm of each side, which must be known to be positive."""
    left, relation, right = context.relation
    return noted(b.rel(parts.logarithm(left), relation, parts.logarithm(right)), "take_log")


def _multiple_of_log(term: Term) -> tuple[Term, Term] | None:
    """`term` as `c log u`: the pair of `c` and `u`."""
    negative, above, below = parts.factors(term)
    places = [n for n, factor in enumerate(above) if argument_of_log(factor)]
    if len(places) != 1:
        return None
    rest = above[: places[0]] + above[places[0] + 1 :]
    return Factors(negative, rest, below).joined(), above[places[0]].args[0]


def _as_power(multiple: Term, base: Term) -> Term:
    negative, size = parts.signed(multiple)
    power = base if size == b.ONE else b.power(base, size)
    return parts.quotient(b.ONE, power) if negative else power


@move(r"""
d.assume(r"x > 0")
d.start(r"e^{2 \log x} + \log e^{t}")
d.apply(cancel_exp_log())
""")
def cancel_exp_log(context: Context) -> Proposal:
    """Let an exponential and a logarithm undo each other: `e^{c log u}` is `u^c`."""

    def change(term: Term) -> Term | None:
        if inner := argument_of_log(term):
            return exponent_of_e(inner)
        if (exponent := exponent_of_e(term)) is None:
            return None
        found = {summand: _multiple_of_log(summand) for summand in parts.summands(exponent)}
        powers = [_as_power(*found[s]) for s in parts.summands(exponent) if found[s]]  # type: ignore[misc]
        rest = parts.total(s for s in parts.summands(exponent) if not found[s])
        return parts.product(*powers, parts.exponential(rest)) if powers else None

    complaint = "no exponential in it meets a logarithm"
    return noted(context.rewrite(change, complaint, upward=True), "cancel_exp_log")


@move(r"""
d.assume(r"a > 0")
d.assume(r"b > 0")
d.start(r"\log \frac{a^3 e^t}{b}")
d.apply(expand_log())
""")
def expand_log(context: Context) -> Proposal:
    """Turn the logarithm of a product, quotient, power or `Π` into a sum.

    Only factors that are known to be positive are split off.
    """

    def of(log: Term, value: Term) -> Term:
        """The logarithm of a value that is known to be positive."""
        whole = log.with_args(value, *log.args[1:])
        if len(log.args) == 1 and (value == b.E or exponent_of_e(value)):
            return parts.logarithm(value)
        if value.op in ("pow", "root"):
            base, power = value.args
            if not context.holds(b.rel(base, ">", b.ZERO)):
                return whole
            return _times(power if value.op == "pow" else b.div(b.ONE, power), of(log, base))
        if value.op == "prod":
            with context.inside(value):
                if context.holds(b.rel(value.args[3], ">", b.ZERO)):
                    return Term("sum", (*value.args[:3], of(log, value.args[3]), *value.args[4:]))
        if value.op not in ("mul", "div"):
            return whole
        negative, above, below = parts.factors(value)
        known = {f for f in above + below if context.holds(b.rel(f, ">", b.ZERO))}
        rest = Factors(negative, *(tuple(f for f in s if f not in known) for s in (above, below)))
        terms = [of(log, factor) for factor in above if factor in known]
        terms += (
            part for factor in below if factor in known for part in negatives(of(log, factor))
        )
        if rest.joined() != b.ONE:
            terms.append(log.with_args(rest.joined(), *log.args[1:]))
        return parts.total(terms) if known else whole

    def change(term: Term) -> Term | None:
        return of(term, term.args[0]) if term.op == "fn" and term.name in ("log", "ln") else None

    complaint = "it has no logarithm of a product or power whose parts are known to be positive"
    return noted(context.rewrite(change, complaint), "expand_log")


def _times(multiple: Term, term: Term) -> Term:
    def scaled(part: Term) -> Term:
        *front, last = size.args if (size := parts.signed(part)[1]).op == "mul" else (size,)
        sign = b.number(-1 if parts.signed(part)[0] else 1)
        return parts.beside(cancelled(b.mul(sign, multiple, *front)), last)

    return parts.total(map(scaled, parts.summands(term)))


@move(r"""
d.assume(r"a > 0")
d.assume(r"b > 0")
d.start(r"2 \log a + t - \log b")
d.apply(combine_logs())
""")
def combine_logs(context: Context) -> Proposal:
    """Write a sum of logarithms as one logarithm, where the first of them stood."""

    def change(term: Term) -> Term | None:
        if term.op == "sum" and (inner := _multiple_of_log(term.args[3])):
            return b.fn("log", Term("prod", (*term.args[:3], _as_power(*inner), *term.args[4:])))
        found = [_multiple_of_log(summand) for summand in parts.summands(term)]
        logs = [pair for pair in found if pair]
        if not logs or (len(logs) == 1 and (term.op != "mul" or logs[0][0] == b.ONE)):
            return None
        name = next(part.name for part in term.walk() if argument_of_log(part))
        terms = [s for s, pair in zip(parts.summands(term), found, strict=True) if not pair]
        combined = b.fn(name, parts.product(*(_as_power(*pair) for pair in logs)))
        terms.insert(found.index(logs[0]), combined)
        return parts.total(terms)

    return noted(context.rewrite(change, "it has no logarithms to combine"), "combine_logs")


@move(r"""
d.start(r"e^{a - b} + 2^{n + 1}")
d.apply(split_exponent())
""")
def split_exponent(context: Context) -> Proposal:
    """Turn a sum in an exponent into a product of powers."""

    def change(term: Term) -> Term | None:
        if term.op != "pow" and exponent_of_e(term) is None:
            return None
        *base, exponent = term.args

        def power(value: Term) -> Term:
            return base[0] if base and value == b.ONE else term.with_args(*base, value)

        if exponent.op == "sum":
            return Term("prod", (*exponent.args[:3], power(exponent.args[3]), *exponent.args[4:]))
        return parts.beside(*map(power, exponent.args)) if exponent.op == "add" else None

    return noted(context.rewrite(change, "no exponent in it is a sum"), "split_exponent")


@move(r"""
d.start(r"\frac{c e^{a} e^{b}}{e^{2 a}}")
d.apply(combine_powers())
""")
def combine_powers(context: Context) -> Proposal:
    """Write a product, quotient or power of powers of one base as a single power."""

    def split(factor: Term) -> tuple[Term, Term]:
        factor = parts.respelled(factor)
        return (factor.args[0], factor.args[1]) if factor.op == "pow" else (factor, b.ONE)

    def change(term: Term) -> Term | None:
        if term.op == "prod" and split(body := term.args[3])[1] != b.ONE:
            base, exponent = split(body)
            if term.args[0].name not in base.free:
                return b.power(base, Term("sum", (*term.args[:3], exponent, *term.args[4:])))
        if term.op == "pow" and (inner := split(term.args[0]))[1] != b.ONE:
            return b.power(inner[0], cancelled(b.mul(inner[1], term.args[1])))
        if term.op not in ("mul", "div"):
            return None
        negative, above, below = parts.factors(term)
        groups: dict[Term, list[tuple[Term, bool]]] = {}
        for factor, under in [*((f, False) for f in above), *((f, True) for f in below)]:
            groups.setdefault(parts.outline(split(factor)[0]), []).append((factor, under))
        if len(groups) == len(above) + len(below):
            return None
        sides: tuple[list[Term], list[Term]] = [], []
        for (factor, under), *others in groups.values():
            if others:
                exponents = ((split(f)[1], low) for f, low in [(factor, under), *others])
                power = gathered(t for e, low in exponents for t in (negatives(e) if low else [e]))
                power = b.add(*parts.positive_first(list(parts.summands(power))))
                base, under = split(factor)[0], False
                factor = {b.ZERO: b.ONE, b.ONE: base}.get(power, b.power(base, power))
            sides[under].append(factor)
        return Factors(negative, tuple(sides[0]), tuple(sides[1])).joined()

    complaint = "it has no powers of one base to combine"
    return noted(context.rewrite(change, complaint, upward=True), "combine_powers")


@move(r"""
d.start(r"\cosh t + \sinh t")
d.apply(write_as_exponentials())
""")
def write_as_exponentials(context: Context) -> Proposal:
    """Write `tanh`, `sinh` and `cosh` by their definitions."""

    def change(term: Term) -> Term | None:
        if term.op != "fn" or term.name not in ("tanh", "sinh", "cosh"):
            return None
        space = Workspace(lambda part: part == term.args[0])
        top, bottom = sp.fraction(space.convert(term).rewrite(sp.exp), exact=True)
        if term.name != "tanh":
            top, bottom = 2 * top, sp.Integer(2)
        return b.div(space.back(top, term), space.back(bottom, term))

    complaint = "it has no tanh, sinh or cosh"
    return noted(context.rewrite(change, complaint, upward=True), "write_as_exponentials")
