"""The range of a `Σ` or `Π`: shifting it, and taking terms out of it or into it."""

from collections.abc import Iterable, Iterator

import sympy as sp

from derive import limits
from derive.bridge import parts
from derive.bridge.parts import Factors, same
from derive.bridge.walking import Walk, names
from derive.context import Context, shown
from derive.errors import LimitExceeded
from derive.registry import Proposal
from derive.steps._arithmetic import gathered, minus, negatives, shifted, with_plain_indices
from derive.steps._move import move, noted, rewriting
from derive.steps._series import is_series, with_body
from derive.steps._workspace import Workspace, is_high_power, is_rational, within_limits
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import body_at, fresh_name, rebind


def _term_at(series: Term, value: Term) -> Term:
    def opened(term: Term) -> Term | None:
        """`(i + 1) - 1`, where the index stood outside a subscript."""
        return gathered(term.args) if term.op == "add" and value in term.args else None

    return Walk(opened, upward=True)(with_plain_indices(body_at(series, value)))


def _joined(series: Term, terms: Iterable[Term]) -> Term:
    return parts.total(terms) if series.op == "sum" else parts.beside(b.ONE, *terms)


@move(r"""
d.start(r"\sum_{k=0}^{n-1} a_{k+1}")
d.apply(shift_index("1"))
""")
def shift_index(context: Context, by: object) -> Proposal:
    """Add `by` to both limits of a sum or product, and subtract it from the index inside."""
    amount = context.term(by)

    def change(term: Term) -> Term | None:
        if not is_series(term):
            return None
        if term.args[0].name in amount.free:
            term = rebind(term, b.var(fresh_name(names(term) | amount.free)))
        index, lower, upper, _, *skipped = term.args
        lower, upper, *skipped = (gathered([limit, amount]) for limit in (lower, upper, *skipped))
        return term.with_args(index, lower, upper, _term_at(term, minus(index, amount)), *skipped)

    return noted(
        context.rewrite(change, "it has no sum or product to shift"), "shift_index", amount
    )


@move(r"""
d.start(r"\sum_{k=1}^{n} a_k")
d.apply(separate_term("n"))
""")
def separate_term(context: Context, position: object) -> Proposal:
    """Take the term at `position` out of a sum or product: first, last or, with `≠`, any other."""
    value = context.term(position)

    def change(term: Term) -> Term | None:
        if not is_series(term) or len(term.args) > 4:
            return None
        index, lower, upper, body = term.args
        alone = _term_at(term, value)
        if same(value, upper):
            return _joined(term, [term.with_args(index, lower, shifted(upper, -1), body), alone])
        if same(value, lower):
            return _joined(term, [alone, term.with_args(index, shifted(lower, 1), upper, body)])
        return _joined(term, [alone, term.with_args(*term.args, value)])

    complaint = "it has no sum or product with all its terms"
    return noted(context.rewrite(change, complaint), "separate_term", value)


def _widenings(series: Term) -> Iterator[tuple[Term, Term]]:
    """Each term that could join `series`, and the series with it."""
    index, lower, upper, body, *skipped = series.args
    if skipped:
        yield _term_at(series, skipped[0]), series.with_args(index, lower, upper, body)
        return
    after, before = shifted(upper, 1), shifted(lower, -1)
    yield _term_at(series, after), series.with_args(index, lower, after, body)
    yield _term_at(series, before), series.with_args(index, before, upper, body)


@move(r"""
d.start(r"a_0 + \sum_{k=1}^{n} a_k")
d.apply(absorb_term())
""")
def absorb_term(context: Context) -> Proposal:
    """Take a term into a sum, or a factor into a product, whose range it extends by one."""
    absorbed = []

    def change(term: Term) -> Term | None:
        if term.op not in ("add", "mul"):
            return None
        for place, arg in enumerate(term.args):
            negative, series = parts.signed(arg) if term.op == "add" else (False, arg)
            if series.op != ("sum" if term.op == "add" else "prod"):
                continue
            for wanted, wider in _widenings(series):
                pieces = parts.summands(wanted) if term.op == "add" else (wanted,)
                if term.op == wanted.op == "mul":
                    pieces = wanted.args
                rest = dict(enumerate(term.args))
                rest[place] = b.neg(wider) if negative else wider
                for piece in map(parts.opposite, pieces) if negative else pieces:
                    found = (n for n, other in rest.items() if n != place and same(other, piece))
                    if (taken := next(found, None)) is None:
                        break
                    del rest[taken]
                else:
                    absorbed.append((wanted, series.op))
                    return _joined(series, rest.values())
        return None

    complaint = "no term in it extends the range of a sum or product beside it"
    statement = context.rewrite(change, complaint)
    first, op = absorbed[0]
    return noted(statement, "absorb_term" if op == "sum" else "absorb_factor", first, hint=())


@move(r"""
whole = d.assume(r"\sum_{k=1}^{n} m_k = M")
d.start(r"\sum_{k=2}^{n} m_k")
d.apply(subtract_from_total(whole))
""")
def subtract_from_total(context: Context, total: object) -> Proposal:
    """Write a sum that lacks a few terms as the whole, which the line `total` gives, minus them."""
    equation = context.joined(total)
    if equation.name != "=" or not any(side.op == "sum" for side in equation.args):
        context.refuse(f"{shown(equation)} does not give the value of a sum")
    whole, value = equation.args if equation.args[0].op == "sum" else equation.args[::-1]
    found = []

    def change(term: Term) -> Term | None:
        if term.op != "sum" or len(whole.args) > 4:
            return None
        index, lower, upper, body, *skipped = term.args
        if not same(whole, Term("sum", (index, *whole.args[1:3], body))):
            return None
        before = b.integer_value(minus(lower, whole.args[1]))
        after = b.integer_value(minus(whole.args[2], upper))
        if before is None or after is None or min(before, after) < 0:
            return None
        _check_length(before + after)
        lacking = [shifted(whole.args[1], n) for n in range(before)] + skipped
        lacking += (shifted(upper, n + 1) for n in range(after))
        terms = (part for place in lacking for part in negatives(_term_at(whole, place)))
        found.append(parts.total([value, *terms]))
        return found[-1]

    statement = context.rewrite(change, "it has no part of {}", whole, avoid=equation.free)
    return noted(statement, "subtract_from_total", found[0], hint=rewriting(context, total))


def _check_length(count: int) -> None:
    if count > limits.SUM_LENGTH:
        raise LimitExceeded(
            f"a sum or product of over {limits.SUM_LENGTH} terms is not written out"
        )


@move(r"""
d.start(r"\prod_{k=1}^{3} (x - r_k)")
d.apply(write_out())
""")
def write_out(context: Context) -> Proposal:
    """Write out the terms of a sum or product whose length is a number."""
    written = 0

    def change(term: Term) -> Term | None:
        nonlocal written
        if not is_series(term):
            return None
        _, lower, upper, _, *skipped = term.args
        length, *left_out = (b.integer_value(minus(limit, lower)) for limit in (upper, *skipped))
        if length is None or None in left_out:
            return None
        written += max(length + 1, 0)
        _check_length(written)
        places = (shifted(lower, n) for n in range(length + 1) if n not in left_out)
        return _joined(term, (Walk(change)(_term_at(term, place)) for place in places))

    return noted(context.rewrite(change, "no sum or product in it has a fixed length"), "write_out")


@move(r"""
d.assume(r"i \in \{1, \dots, n\}")
d.start(r"\sum_{k=1}^{n} \delta_{ik} v_k")
d.apply(contract_delta())
""")
def contract_delta(context: Context) -> Proposal:
    """Keep the one term of a sum that a Kronecker delta leaves. Its index must be in range."""

    def picked(index: Term, delta: Term) -> Term | None:
        gap = minus(*delta.args) if delta.op == "delta" else b.ZERO
        for value in (minus(index, gap), gathered([index, gap])):
            if index.name in gap.free and index.name not in value.free:
                return gathered(parts.positive_first(list(parts.summands(value))))
        return None

    def contracted(series: Term, summand: Term) -> Term | None:
        negative, above, below = parts.factors(summand)
        for place, factor in enumerate(above):
            if value := picked(series.args[0], factor):
                rest = Factors(negative, above[:place] + above[place + 1 :], below).joined()
                if series.args[4:] and same(value, series.args[4]):
                    return b.ZERO
                return _term_at(with_body(series, rest), value)
        return None

    def change(term: Term) -> Term | None:
        if term.op != "sum":
            return None
        pairs = [(part, contracted(term, part)) for part in parts.summands(term.args[3])]
        if not any(value for _, value in pairs):
            return None
        terms = [value for _, value in pairs if value]
        if others := [part for part, value in pairs if not value]:
            negative, size = parts.signed(b.add(*others))
            rest = Factors(negative, (with_body(term, size),)).joined()
            terms.insert([value for _, value in pairs].index(None), rest)
        return parts.total(terms)

    complaint = "no sum in it has a Kronecker delta of its index as a factor"
    return noted(context.rewrite(change, complaint, upward=True), "contract_delta")


@move(r"""
d.start(r"\sum_{k=1}^{n} (a_{k+1} - a_k)")
d.apply(telescope())
""")
def telescope(context: Context) -> Proposal:
    """Collapse a sum of differences, or a product of ratios, of neighbouring terms."""

    def change(term: Term) -> Term | None:
        if not is_series(term) or len(term.args) > 4:
            return None
        index, lower, upper, body = term.args
        if term.op == "prod" and body.op == "div":
            first, second = body.args
        elif term.op == "sum" and body.op == "add" and len(body.args) == 2:
            first, second = body.args[0], parts.opposite(body.args[1])
        else:
            return None
        one, other = with_body(term, first), with_body(term, second)
        if same(_term_at(other, shifted(index, 1)), first) or same(
            _term_at(one, shifted(index, -1)), second
        ):
            first, second = _term_at(one, upper), _term_at(other, lower)
        elif same(_term_at(one, shifted(index, 1)), second) or same(
            _term_at(other, shifted(index, -1)), first
        ):
            first, second = _term_at(one, lower), _term_at(other, upper)
        else:
            return None
        return (
            parts.total([first, *negatives(second)])
            if term.op == "sum"
            else parts.quotient(first, second)
        )

    return noted(context.rewrite(change, "no sum or product in it telescopes"), "telescope")


@move(r"""
d.start(r"\sum_{k=1}^{n} k^2")
d.apply(evaluate_sum())
""")
def evaluate_sum(context: Context) -> Proposal:
    """Give the closed form of a sum of a polynomial in its index, or of a geometric sum."""

    def change(term: Term) -> Term | None:
        if term.op != "sum" or len(term.args) > 4:
            return None
        index, lower, upper, body = term.args
        space = Workspace(
            lambda part: is_high_power(part) or not (index.name in part.free or is_rational(part))
        )
        summand, letter = space.convert(within_limits(body)), space.convert(index)
        if any(index.name in hidden.free for hidden in space.terms.values() if hidden != index):
            return None
        if summand.is_polynomial(letter):
            span = letter, space.convert(lower), space.convert(upper)
            return space.back(sp.factor(sp.summation(summand, span)), term)
        ratio = sp.powsimp(summand.subs(letter, letter + 1) / summand, combine="exp").expand()
        if ratio.has(letter):
            return None
        first, after = (
            space.back(summand.subs(letter, space.convert(end)), term)
            for end in (lower, shifted(upper, 1))
        )
        ends = minus(first, after)
        return b.div(ends, minus(b.ONE, space.back(ratio, term)))

    complaint = "it has no sum of a polynomial in the index, and no geometric sum"
    return noted(context.rewrite(change, complaint, upward=True), "evaluate_sum")
