"""The short table of facts that the normal form does not know.

Each law maps terms to a statement that is true wherever it is defined, or to None if the terms do
not have its shape.
"""

from collections.abc import Callable

from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import body_at, fresh_name, rebind


def tangent(u: Term) -> Term:
    """`e^u >= 1 + u`, with equality only at 0. With `u = log x` it is `log x <= x - 1`."""
    curve, line = b.exp(u), b.add(b.ONE, u)
    strict = b.implies(b.rel(u, "!=", b.ZERO), b.rel(curve, ">", line))
    return b.all_of(b.rel(curve, ">=", line), strict)


def triangle(outer: Term) -> Term | None:
    """`Σ_{i=a}^n Σ_{j=a}^i f = Σ_{j=a}^n Σ_{i=j}^n f`: both run over `a <= j <= i <= n`."""
    if outer.op != "sum" or len(outer.args) != 4:
        return None
    outer = rebind(outer, b.var(fresh_name(outer.free)))
    i, lower, upper, inner = outer.args
    if inner.op != "sum" or inner.args[1:3] != (lower, i) or len(inner.args) != 4:
        return None
    j = b.var(fresh_name(outer.free | inner.free))
    swapped = Term("sum", (j, lower, upper, Term("sum", (i, j, upper, body_at(inner, j)))))
    return b.rel(outer, "=", swapped)


def one_factor(product: Term, point: Term) -> Term | None:
    """A product is any one of its factors times the product of the others."""
    if product.op != "prod" or len(product.args) != 4:
        return None
    others = product.with_args(*product.args, point)
    split = b.rel(product, "=", b.mul(body_at(product, point), others))
    return b.implies(b.within(point, *product.args[1:3]), split)


def end_terms(series: Term) -> Term | None:
    """A sum or product that is not empty is its first or its last term, joined with the rest."""
    if series.op not in ("sum", "prod") or len(series.args) != 4:
        return None
    index, lower, upper, body = series.args
    join = b.add if series.op == "sum" else b.mul
    splits = (
        join(series.with_args(index, lower, b.sub(upper, b.ONE), body), body_at(series, upper)),
        join(body_at(series, lower), series.with_args(index, b.add(lower, b.ONE), upper, body)),
    )
    equations = (b.rel(series, "=", split) for split in splits)
    return b.implies(b.rel(lower, "<=", upper), b.all_of(*equations))


LAWS: dict[tuple[str, int], Callable[..., Term | None]] = {
    ("tangent", 1): tangent,
    ("triangle", 1): triangle,
    ("one_factor", 2): one_factor,
    ("end_terms", 1): end_terms,
}
"""Each law, by its name and the number of terms that it takes."""
