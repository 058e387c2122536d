"""Like terms and like factors, gathered where the first of them stood.

SymPy does this as it builds a sum or product, but it forgets their order, and its first sum costs
more than a whole short derivation.
"""

from collections.abc import Iterable
from fractions import Fraction

from derive.bridge import parts
from derive.bridge.inward import fraction
from derive.bridge.parts import Factors, outline
from derive.terms import Term
from derive.terms import build as b


def coefficient(term: Term) -> tuple[Fraction, Factors]:
    """`term` as a number times the rest."""
    negative, above, below = parts.factors(term)
    value, rest = Fraction(-1 if negative else 1), (list[Term](), list[Term]())
    for side, power in ((above, 1), (below, -1)):
        for factor in side:
            if factor.op == "num" and (power > 0 or Fraction(factor.name)):
                value *= Fraction(factor.name) ** power
            else:
                rest[power < 0].append(factor)
    return value, Factors(False, tuple(rest[0]), tuple(rest[1]))


def scaled(value: Fraction, rest: Factors) -> Term:
    above, below = fraction(abs(value.numerator)), fraction(value.denominator)
    return Factors(value < 0, (above, *rest.above), (below, *rest.below)).joined()


def gathered(terms: Iterable[Term]) -> Term:
    """The sum of `terms`, like terms added up. A term that meets no other stays as it is."""
    groups: dict[Term, list[Term]] = {}
    for term in parts.summands(parts.total(terms)):
        groups.setdefault(outline(coefficient(term)[1].joined()), []).append(term)
    return parts.total(
        scaled(sum((coefficient(term)[0] for term in group), Fraction()), coefficient(group[0])[1])
        if len(group) > 1
        else group[0]
        for group in groups.values()
    )


def negatives(term: Term) -> list[Term]:
    return [parts.opposite(part) for part in parts.summands(term)]


def minus(left: Term, right: Term) -> Term:
    return gathered([left, *negatives(right)])


def shifted(term: Term, by: int) -> Term:
    return gathered([term, b.number(by)])


def _powers(rest: Factors) -> Iterable[tuple[Term, int]]:
    for side, sign in ((rest.above, 1), (rest.below, -1)):
        for factor in side:
            base, power = parts.whole_power(factor)
            yield base, sign * power


def cancelled(term: Term) -> Term:
    """A product or quotient with its numbers multiplied and like factors gathered."""
    value, rest = coefficient(term)
    found: dict[Term, tuple[Term, int]] = {}
    for base, power in _powers(rest):
        if base.op == "add" and outline(turned := parts.opposite(base)) in found:
            base, value = turned, -value if power % 2 else value
        base, before = found.get(outline(base), (base, 0))
        found[outline(base)] = base, before + power
    above, below = (
        tuple(
            base if power == sign else b.power(base, b.number(sign * power))
            for base, power in found.values()
            if sign * power > 0
        )
        for sign in (1, -1)
    )
    return scaled(value, Factors(False, above, below))


def has_common_factor(term: Term) -> bool:
    """Whether the same factor stands above and below the bar."""
    _, above, below = parts.factors(term)
    return not {outline(factor) for factor in above}.isdisjoint(map(outline, below))


def with_plain_indices(term: Term) -> Term:
    """`term` with the arithmetic in its subscripts and limits done: `x_{i+1-1}` is `x_i`."""
    if not term.args:
        return term
    args = [with_plain_indices(arg) for arg in term.args]
    places = range(len(args)) if term.op in ("entry", "delta") else ()
    for place in (1, 2) if term.op in ("sum", "prod", "forall") else places:
        args[place] = gathered(_opened(args[place]))
    return term.with_args(*args)


def _opened(term: Term) -> list[Term]:
    if term.op == "neg":
        return [parts.opposite(part) for part in _opened(term.args[0])]
    return [part for arg in term.args for part in _opened(arg)] if term.op == "add" else [term]
