"""What goes into and comes out of `Σ` and `Π`. The limits stay as they are: see `ranges`."""

from derive.bridge import parts
from derive.bridge.parts import Factors, same
from derive.bridge.walking import names
from derive.context import Context
from derive.kernel.record import Inference
from derive.registry import Proposal
from derive.steps._arithmetic import cancelled, minus, shifted
from derive.steps._move import move, noted
from derive.steps._series import is_series, with_body
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import body_at, fresh_name, rebind, substitute


def _over(
    context: Context, op: str, index: object, limits: tuple[object, object], name: object
) -> Proposal:
    variable = context.name(index)
    widest = context.release(variable)
    lower, upper = (
        default if given is None else context.term(given)
        for given, default in zip(limits, widest, strict=True)
    )
    left, relation, right = context.relation
    if relation == "!=":
        context.refuse("terms that differ may still have the same sum or product")
    if relation in ("<", ">") and not context.holds(b.rel(lower, "<=", upper)):
        relation += "="  # an empty range makes the sides equal
    new = variable if name is None else context.name(name)
    if new != variable and new.name in context.statement.free:
        context.refuse(f"{new.name} is already in use")
    left, right = (
        Term(op, (new, lower, upper, substitute(side, {variable.name: new})))
        for side in (left, right)
    )
    key = "sum_over" if op == "sum" else "product_over"
    hint = (Inference(op, (b.forall(variable, lower, upper, context.statement),)),)
    return noted(b.rel(left, relation, right), key, b.rel(variable, "=", lower), upper, hint=hint)


@move(r"""
d.assume(r"\forall t \in \{1, \dots, T\}: r_t \le c")
d.apply(sum_over("t"))
""")
def sum_over(
    context: Context,
    index: object,
    lower: object = None,
    upper: object = None,
    *,
    rename: object = None,
) -> Proposal:
    """Add up a `∀` line over its whole range, or from `lower` to `upper`."""
    return _over(context, "sum", index, (lower, upper), rename)


@move(r"""
d.assume(r"\forall t \in \{1, \dots, T\}: g_t = 1 + r_t")
d.apply(product_over("t"))
""")
def product_over(
    context: Context,
    index: object,
    lower: object = None,
    upper: object = None,
    *,
    rename: object = None,
) -> Proposal:
    """Multiply a `∀` line over its whole range, or from `lower` to `upper`."""
    return _over(context, "prod", index, (lower, upper), rename)


def _count(series: Term) -> Term:
    _, lower, upper, _, *skipped = series.args
    return shifted(minus(upper, lower), 1 - len(skipped))


@move(r"""
d.start(r"\sum_{k=1}^{n} \frac{c x_k}{n}")
d.apply(pull_out())
""")
def pull_out(context: Context) -> Proposal:
    """Take the factors that do not depend on the index out of a sum or product.

    Out of a product they come raised to the number of terms. A sum of a constant is counted.
    """
    pulled: list[Factors] = []

    def change(term: Term) -> Term | None:
        if not is_series(term):
            return None
        index, body = term.args[0].name, term.args[3]
        negative, above, below = parts.factors(body)
        inside = [tuple(f for f in side if index in f.free) for side in (above, below)]
        outside = Factors(
            negative, *(tuple(f for f in s if index not in f.free) for s in (above, below))
        )
        constant = outside.joined()
        if constant == b.ONE and any(inside):
            return None
        pulled.append(outside)
        rest = with_body(term, Factors(False, *inside).joined()) if any(inside) else b.ONE
        if term.op == "prod":
            return parts.beside(
                b.ONE if constant == b.ONE else b.power(constant, _count(term)), rest
            )
        if not any(inside):
            return cancelled(b.mul(_count(term), body))
        if (
            outside.below
            and not outside.above
            and not all(f.op in ("num", "var") for f in outside.below)
        ):
            return Factors(negative, (rest,), outside.below).joined()
        return parts.beside(constant, rest)

    complaint = "no sum or product in it has a factor that is free of the index"
    statement = context.rewrite(change, complaint, upward=True)
    only_denominators = all(part.below and not part.above for part in pulled)
    return noted(statement, "pull_out_denominator" if only_denominators else "pull_out", hint=())


@move(r"""
d.start(r"-c \sum_{k=1}^{n} (a_k - b_k)")
d.apply(move_inside())
""")
def move_inside(context: Context) -> Proposal:
    """Take the factors that stand before a sum into it. A minus turns a difference round."""

    def change(term: Term) -> Term | None:
        negative, above, below = parts.factors(term)
        places = [n for n, factor in enumerate(above) if factor.op == "sum"]
        if term.op == "sum" or not places:
            return None
        series, others = above[places[-1]], above[: places[-1]] + above[places[-1] + 1 :]
        if any(series.args[0].name in names(factor) for factor in others + below):
            series = rebind(series, b.var(fresh_name(names(term))))
        body = parts.factors(b.div(b.mul(*others, series.args[3]), b.mul(*below)))
        body = body._replace(negative=body.negative ^ negative)
        turned = [n for n, factor in enumerate(body.above) if parts.is_difference(factor)]
        if body.negative and turned:
            factors = list(body.above)
            factors[turned[0]] = parts.opposite(factors[turned[0]])
            body = Factors(False, tuple(factors), body.below)
        return with_body(series, body.joined())

    return noted(context.rewrite(change, "nothing in it multiplies a sum"), "move_inside")


@move(r"""
d.start(r"\sum_{k=1}^{n} (a_k - 2 b_k)")
d.apply(split_sum())
""")
def split_sum(context: Context) -> Proposal:
    """Give each term of a summand its own `Σ`, and each factor under a `Π` its own `Π`."""

    def change(term: Term) -> Term | None:
        if term.op == "sum" and term.args[3].op == "add":
            signs = map(parts.signed, term.args[3].args)
            return parts.total(Factors(sign, (with_body(term, t),)).joined() for sign, t in signs)
        if term.op != "prod" or term.args[3].op not in ("mul", "div"):
            return None
        negative, above, below = parts.factors(term.args[3])
        sides = ((b.number(-1),) * negative + above, below)
        return Factors(False, *(tuple(with_body(term, f) for f in side) for side in sides)).joined()

    complaint = "it has no sum of a sum, and no product of a product"
    return noted(context.rewrite(change, complaint, upward=True), "split_sum")


def _groups(terms: list[Term], op: str) -> list[list[int]]:
    """The places of the series among `terms`, grouped by range."""
    found: dict[tuple[Term, ...], list[int]] = {}
    for place, term in enumerate(terms):
        if term.op == op:
            limits = map(parts.outline, term.args[1:3] + term.args[4:])
            found.setdefault(tuple(limits), []).append(place)
    return [places for places in found.values() if len(places) > 1]


@move(r"""
d.start(r"\sum_{i=1}^{n} a_i + c - 2 \sum_{j=1}^{n} b_j")
d.apply(merge_sums())
""")
def merge_sums(context: Context) -> Proposal:
    """Write sums over the same range as one `Σ`, and products over the same range as one `Π`."""

    def change(term: Term) -> Term | None:
        if term.op == "add":
            op, pieces = "sum", [_as_multiple(summand) for summand in term.args]
        elif term.op in ("mul", "div"):
            negative, above, below = parts.factors(term)
            op, pieces = "prod", [(b.ONE, factor) for factor in above + below]
        else:
            return None
        if not (groups := _groups([series for _, series in pieces], op)):
            return None
        places = groups[0]
        first = pieces[places[0]][1]
        if first.args[0].name in term.free:
            first = rebind(first, b.var(fresh_name(names(term))))
        bodies = {n: body_at(pieces[n][1], first.args[0]) for n in places}
        if op == "sum":
            body = parts.total(parts.beside(pieces[n][0], bodies[n]) for n in places)
            merged = {places[0]: with_body(first, body)}
            kept = (merged.get(n, b.ZERO if n in places else t) for n, t in enumerate(term.args))
            return change(new := parts.total(kept)) or new
        over, under = (
            [bodies[n] for n in places if (n < len(above)) == top] for top in (True, False)
        )
        merged = {places[0]: with_body(first, parts.quotient(b.mul(*over), b.mul(*under)))}
        rest = [merged.get(n, b.ONE if n in places else t) for n, (_, t) in enumerate(pieces)]
        if not over:
            rest[places[0]] = with_body(first, b.mul(*under))
        return Factors(negative, tuple(rest[: len(above)]), tuple(rest[len(above) :])).joined()

    complaint = "it has no two sums, or products, over the same range"
    return noted(context.rewrite(change, complaint), "merge_sums")


def _as_multiple(summand: Term) -> tuple[Term, Term]:
    """A summand as a multiple of its last factor."""
    negative, above, below = parts.factors(summand)
    return Factors(negative, above[:-1], below).joined(), above[-1] if above else b.ONE


@move(r"""
d.start(r"\sum_{i=1}^{m} \sum_{j=1}^{n} a_i b_j")
d.apply(swap_sums())
""")
def swap_sums(context: Context) -> Proposal:
    """Change the order of two nested sums, or products, over a rectangle or a triangle."""

    def change(outer: Term) -> Term | None:
        if not is_series(outer):
            return None
        multiple, inner = _as_multiple(outer.args[3])
        if inner.op != outer.op or (outer.op == "prod" and multiple != b.ONE):
            return None
        if inner.args[0].name in outer.free | multiple.free | outer.args[0].free:
            inner = rebind(inner, b.var(fresh_name(names(outer))))
        (i, lower, upper, _, *left_out), (j, start, end, body, *skipped) = outer.args, inner.args
        body = parts.beside(multiple, body) if multiple != b.ONE else body
        if not any(i.name in limit.free for limit in (start, end, *skipped)):
            return with_body(inner, with_body(outer, body))
        if skipped == [i] and not left_out and same(start, lower) and same(end, upper):
            return outer.with_args(j, lower, upper, inner.with_args(i, lower, upper, body, j))
        if skipped or left_out:
            return None
        if same(start, lower) and (gap := b.integer_value(minus(end, i))) is not None and gap <= 0:
            swapped = inner.with_args(i, shifted(j, -gap), upper, body)
            return outer.with_args(j, lower, shifted(upper, gap), swapped)
        if same(end, upper) and (gap := b.integer_value(minus(start, i))) is not None and gap >= 0:
            swapped = inner.with_args(i, lower, shifted(j, -gap), body)
            return outer.with_args(j, shifted(lower, gap), upper, swapped)
        return None

    complaint = "it has no nested sums or products over a rectangle or a triangle"
    return noted(context.rewrite(change, complaint), "swap_sums")
