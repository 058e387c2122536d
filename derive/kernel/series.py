"""Normal forms of sums and products whose length is not a number.

A sum is linear, so it splits into pieces with no factor free of the index. A product splits into
factors, and a positive one is the exponential of a sum. Each piece is then shifted and its end
terms are moved, until it runs from 1 to a limit with no constant term.
"""

from __future__ import annotations

from itertools import permutations
from typing import TYPE_CHECKING

from flint import fmpq_poly

from derive import limits
from derive.kernel import elementary, ratio
from derive.kernel.atoms import Atom
from derive.kernel.domain import is_opaque
from derive.kernel.errors import Undefined
from derive.kernel.numeric import NON_NEGATIVE, NON_POSITIVE, NON_ZERO, POSITIVE
from derive.kernel.polynomial import Exponent
from derive.kernel.ratio import ONE, ZERO, Ratio
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import body_at, rebind, substitute

if TYPE_CHECKING:
    from derive.kernel.context import Context

_END_TERMS = 12
_SWAPPED_INDICES = 4
_POWER_SUM_DEGREE = 50


def normal_form(context: Context, term: Term) -> Ratio:
    try:
        return _normal_form(context, term)
    except Undefined:  # with no terms, it is defined whatever its body is
        return context.atom(Atom(term, "opaque"))


def _normal_form(context: Context, term: Term) -> Ratio:
    if len(term.args) == 5:
        return _with_one_left_out(context, term)
    lower, upper = context.normal(term.args[1]), context.normal(term.args[2])
    count = upper - lower + ONE
    if not context.knows(count, POSITIVE) and context.knows(count, NON_POSITIVE):
        return ZERO if term.op == "sum" else ONE
    if (whole := count.whole) is not None and whole <= limits.SUM_LENGTH:
        points = (context.atoms.term(lower + ratio.constant(n)) for n in range(whole))
        join = b.add if term.op == "sum" else b.mul
        return context.normal(join(*(context.at(term, point) for point in points)))
    series = _Series(context, term, lower, upper)
    split = series.split_sum() if term.op == "sum" else series.split_product()
    return _whole(context, term) if split is None else context.atoms.reduced(split)


def _with_one_left_out(context: Context, term: Term) -> Ratio:
    _, lower, upper, _, skipped = term.args
    full = term.with_args(*term.args[:4])
    if context.has(b.rel(skipped, "<", lower)) or context.has(b.rel(skipped, ">", upper)):
        return context.normal(full)
    if context.has(b.within(skipped, lower, upper)) and context.has(b.defined(full)):
        left_out = context.at(term, skipped)
        if term.op == "sum":
            return context.normal(b.sub(full, left_out))
        if context.has(b.rel(left_out, "!=", b.ZERO)):
            return context.normal(b.div(full, left_out))
    return _whole(context, term)


def _whole(context: Context, term: Term) -> Ratio:
    """The series as one atom. Its body may be undefined at an index that is left out."""
    lower, upper, *skipped = map(context.simplified, (*term.args[1:3], *term.args[4:]))
    index = context.atoms.index(lower, upper, term.free)
    body = context.simplified(body_at(term, index))
    return context.atom(Atom(term.with_args(index, lower, upper, body, *skipped), "series"))


class _Series:
    """One sum or product, with a variable that stands for any index in its range."""

    def __init__(self, context: Context, term: Term, lower: Ratio, upper: Ratio) -> None:
        self.context, self.atoms, self.op = context, context.atoms, term.op
        self.lower, self.upper, self.count = lower, upper, upper - lower + ONE
        self.limits = self.atoms.term(lower), self.atoms.term(upper)
        self.index = self.atoms.index(*self.limits, term.free)
        self.body = body_at(term, self.index)
        self.has_terms = context.knows(self.count, POSITIVE)
        self.is_counted = self.has_terms or context.knows(self.count, NON_NEGATIVE)

    def split_sum(self) -> Ratio | None:
        parts = []
        for summand in self.body.args if self.body.op == "add" else (self.body,):
            value = self.context.normal(summand)
            for piece, coefficient in value.pieces(self.atoms.holding(self.index, value)).items():
                if not self._may_move_out(coefficient):
                    return None
                parts.append(coefficient * self._sum_of(piece))
        return ratio.total(parts)

    def split_product(self) -> Ratio | None:
        context = self.context
        value = context.normal(self.body)
        if not value:
            return ZERO if self.has_terms else None
        number, factors = value.factors()
        outside, inside = ratio.constant(number), ONE
        for poly, exponent in factors:
            factor = Ratio(poly)
            if not self.atoms.holding(self.index, factor):
                atom = factor.atom
                outside *= (
                    factor ** int(exponent) if atom is None else ratio.single(((atom, exponent),))
                )
            elif context.knows(factor, POSITIVE):
                logarithm = b.mul(_number(exponent), b.fn("log", self.atoms.term(factor)))
                inside *= context.normal(b.exp(Term("sum", (self.index, *self.limits, logarithm))))
            elif exponent.denominator == 1:
                inside *= self._in_standard_range(factor) ** int(exponent)
            else:
                return None
        outside = self.atoms.reduced(outside)
        if not self._may_move_out(outside):
            return None
        if not (self.has_terms or context.knows(outside, NON_ZERO)):
            return None  # 0^0 has no value, but an empty product is 1
        return elementary.power(context, outside, self._length()) * inside

    def _may_move_out(self, factor: Ratio) -> bool:
        """An empty sum of `x_i/c` is defined even if c is 0."""
        return self.has_terms or self.context.has(b.defined(self.atoms.term(factor)))

    def _length(self) -> Ratio:
        if self.is_counted:
            return self.count
        return (self.count + elementary.absolute(self.context, self.count)) * ratio.HALF

    def _at(self, body: Term, point: Ratio) -> Term:
        return self.context.at(self._over(body, self.lower, self.upper), self.atoms.term(point))

    def _over(self, body: Term, lower: Ratio, upper: Ratio) -> Term:
        return Term(self.op, (self.index, self.atoms.term(lower), self.atoms.term(upper), body))

    def _sum_of(self, piece: Ratio) -> Ratio:
        if piece == ONE:
            return self._length()
        for closed_form in (self._contracted, self._power_sum, self._geometric):
            if (value := closed_form(piece)) is not None:
                return value
        return self._in_standard_range(piece)

    def _offset(self, value: Ratio) -> tuple[int, Ratio] | None:
        """The `s` and `c` of `value = s * index + c`, if s is 1 or -1 and c is an integer."""
        index = self.context.normal(self.index)
        for direction, rest in ((1, value - index), (-1, value + index)):
            if not self.atoms.holding(self.index, rest) and self.context.is_integer(rest):
                return direction, rest
        return None

    def _contracted(self, piece: Ratio) -> Ratio | None:
        for atom in map(self.atoms.__getitem__, sorted(piece.num.atoms)):
            if atom.kind == "delta" and (found := self._offset(atom.argument)):
                point = found[1] * ratio.constant(-found[0])
                if self.context.has(b.within(self.atoms.term(point), *self.limits)):
                    return self.context.normal(self._at(self.atoms.term(piece), point))
        return None

    def _power_sum(self, piece: Ratio) -> Ratio | None:
        """Faulhaber's formula, through the Bernoulli polynomials."""
        (monomial,) = piece.num.terms
        if piece.den or not self.is_counted or len(monomial) != 1:
            return None
        ((atom, degree),) = monomial
        if self.atoms[atom].term != self.index or degree not in range(_POWER_SUM_DEGREE):
            return None
        antidifference = fmpq_poly.bernoulli_poly(int(degree) + 1) / (int(degree) + 1)
        return ratio.total(
            ratio.constant(coefficient) * ((self.upper + ONE) ** n - self.lower**n)
            for n, coefficient in enumerate(antidifference.coeffs())
        )

    def _geometric(self, piece: Ratio) -> Ratio | None:
        context, kinds = self.context, {self.atoms[atom].kind for atom in piece.atoms}
        if piece.den or not self.is_counted or not kinds <= {"exp", "pow"}:
            return None
        body = self.atoms.term(piece)
        if any(part.op in ("entry", "call") and self.index in part.args for part in body.walk()):
            return None
        following = self._at(body, context.normal(self.index) + ONE)
        first, beyond = self._at(body, self.lower), self._at(body, self.upper + ONE)
        if not all(context.has(b.defined(term)) for term in (following, first, beyond)):
            return None
        step = self.atoms.reduced(context.normal(following) / piece)
        if (
            not self.atoms.holding(self.index, step)
            and context.has(b.defined(self.atoms.term(step)))
            and self.atoms.reduced(step * piece) == context.normal(following)
            and context.knows(step - ONE, NON_ZERO)
        ):
            return context.normal(b.sub(beyond, first)) / (step - ONE)
        return None

    def _in_standard_range(self, piece: Ratio) -> Ratio:
        body = self.atoms.term(piece)
        if (moved := self._shifted(body) or self._with_ends_moved(body)) is not None:
            return self.context.normal(moved)
        term = self._over(body, self.lower, self.upper)
        if (index := self.atoms.index(*self.limits, term.free)) != self.index:
            return self.context.normal(rebind(term, index))
        atom = Atom(term, self.op, piece)
        return self.context.atom(self._in_any_order(atom))

    def _shifted(self, body: Term) -> Term | None:
        """The same series with its first subscript made the bare index."""
        subscripts = [
            ((part.op == "add", part.name, place), arg)
            for part in body.walk()
            for place, arg in enumerate(part.args if part.op in ("entry", "call") else (part,))
            if part.op in ("entry", "call", "add") and self.index.name in arg.free <= body.free
        ]
        if all(arg == self.index for _, arg in subscripts):
            return None
        # With no subscript to go by, 1/(k(k + 1)) keeps the k that stands alone.
        if any(part.op != "add" and self.index in part.args for part in body.walk()):
            subscripts += [((True, "", 0), self.index)] * all(where[0] for where, _ in subscripts)
        options = [
            ((*where, found[0] < 0, found[1].whole is None, found[1].whole or 0), found)
            for where, arg in subscripts
            if _is_arithmetic(arg) and (found := self._offset(self.context.normal(arg)))
        ]
        if not options or (options[0][0][0] and any(not where[0] for where, _ in subscripts)):
            options = [option for option in options if not option[0][0]]
        if not options:
            return None
        direction, offset = min(options, key=lambda option: option[0])[1]
        if (direction, offset) == (1, ZERO):
            return None
        sign = ratio.constant(direction)
        ends = [sign * self.lower + offset, sign * self.upper + offset][::direction]
        # The old index in terms of the new, which is written with the same name.
        old = self.atoms.term(sign * (self.context.normal(self.index) - offset))
        return self._over(self.context.at(self._over(body, *ends), old), *ends)

    def _with_ends_moved(self, body: Term) -> Term | None:
        """The same series with its range one term nearer the standard one."""
        if not self.is_counted:
            return None
        lower, upper, is_sum = self.lower, self.upper, self.op == "sum"
        join, take_out = (b.add, b.sub) if is_sum else (b.mul, b.div)
        first, excess = lower.whole, upper.num.terms.get((), 0) if upper.whole is None else 0
        wider = []
        if -_END_TERMS <= excess < 0:
            wider.append((lower, upper + ONE, self._at(body, upper + ONE)))
        if first is not None and 1 < first <= _END_TERMS:
            wider.append((lower - ONE, upper, self._at(body, lower - ONE)))
        if first is None and self.context.knows(lower, POSITIVE):
            wider.append((ONE, upper, self._over(body, ONE, lower - ONE)))
        for new_lower, new_upper, extra in wider:
            if self.context.has(b.defined(extra) if is_sum else b.rel(extra, "!=", b.ZERO)):
                return take_out(self._over(body, new_lower, new_upper), extra)
        if self.has_terms and 0 < excess <= _END_TERMS:
            return join(self._over(body, lower, upper - ONE), self._at(body, upper))
        if self.has_terms and first is not None and -_END_TERMS <= first < 1:
            return join(self._at(body, lower), self._over(body, lower + ONE, upper))
        return None

    def _in_any_order(self, atom: Atom) -> Atom:
        """One atom for all the ways of nesting the same sums, or products, over a rectangle."""
        if not any(self.atoms[inner].kind == self.op for inner in atom.argument.num.atoms):
            return atom
        binders: list[tuple[Term, Term, Term]] = []
        body = flattened(atom.term, binders) if self.op == "sum" else _chained(atom.term, binders)
        bound = {index.name for index, _, _ in binders}
        if len(binders) > _SWAPPED_INDICES or any(
            not bound.isdisjoint(limit.free) for binder in binders for limit in binder[1:]
        ):
            return atom
        for order in permutations(binders):
            around, renaming = set(atom.term.free), {}
            for index, lower, upper in order:
                renaming[index.name] = self.atoms.index(lower, upper, around)
                around.add(renaming[index.name].name)
            key = self.op, tuple(renaming.values()), self.context.normal(substitute(body, renaming))
            if (known := self.context.nestings.setdefault(key, atom)) != atom:
                return known
        return atom


def flattened(term: Term, binders: list[tuple[Term, Term, Term]]) -> Term:
    """The body of a product of nested sums, whose indices are added to `binders`."""
    match term:
        case Term("sum", (_, lower, upper, _)) if not is_opaque(term):
            binders.append((index := b.var(f"%{len(binders)}"), lower, upper))
            return flattened(body_at(term, index), binders)
        case Term("mul", factors):
            return b.mul(*(flattened(factor, binders) for factor in factors))
        case Term("div", (top, bottom)):
            return b.div(flattened(top, binders), bottom)
        case Term("pow", (Term("sum") as base, exponent)) if exponent == b.TWO:
            return flattened(b.mul(base, base), binders)
    return term


def _chained(term: Term, binders: list[tuple[Term, Term, Term]]) -> Term:
    while term.op == "prod" and len(term.args) == 4 and not is_opaque(term):
        binders.append((index := b.var(f"%{len(binders)}"), term.args[1], term.args[2]))
        term = body_at(term, index)
    return term


def _is_arithmetic(term: Term) -> bool:
    return all(part.op in ("var", "num", "add", "neg", "mul") for part in term.walk())


def _number(exponent: Exponent) -> Term:
    return b.number(exponent.numerator, exponent.denominator)
