"""Doing the same to both sides of an equation or inequality."""

from derive.bridge import parts
from derive.context import Context, shown
from derive.registry import Proposal
from derive.steps._arithmetic import cancelled, gathered, minus
from derive.steps._isolation import isolate
from derive.steps._move import MIRRORED, is_order, link_by_link, move, noted
from derive.terms import Term
from derive.terms import build as b


@move(r"""
d.assume(r"a > 0")
d.assume(r"v = u + a t")
d.apply(solve_for("t"))
""")
def solve_for(context: Context, unknown: object) -> Proposal:
    """Get `unknown` alone on the left.

    The unknown is a letter or any part of the line, such as `e^z` or a sum. What is divided by
    must be known not to be 0, and in an inequality its sign must be known.
    """
    term = context.term(unknown)
    if (solved := isolate(context, *context.relation, term)) == context.statement:
        context.refuse(f"it is already solved for {shown(term)}")
    return noted(solved, "solve_for", term, hint=())


@move(r"""
d.assume(r"x - 3 < y")
d.apply(add_to_both_sides("3"))
""")
@link_by_link
def add_to_both_sides(context: Context, amount: object, *, in_front: bool = False) -> Proposal:
    """Add `amount` to both sides, at the end of each or `in_front`."""
    term, (left, relation, right) = context.term(amount), context.relation
    left, right = (gathered([term, side] if in_front else [side, term]) for side in (left, right))
    return noted(b.rel(left, relation, right), "add_to_both_sides", term)


@move(r"""
d.assume(r"a + b = c + 2 b")
d.apply(subtract_from_both_sides("b"))
""")
@link_by_link
def subtract_from_both_sides(context: Context, amount: object) -> Proposal:
    """Subtract `amount` from both sides."""
    term, (left, relation, right) = context.term(amount), context.relation
    statement = b.rel(minus(left, term), relation, minus(right, term))
    return noted(statement, "subtract_from_both_sides", term)


def _scale(context: Context, factor: Term, key: str, shown_as: Term) -> Proposal:
    left, relation, right = context.relation
    turned = False
    if is_order(relation):
        sign = context.sign(shown_as, (">", "<", ">=", "<="))
        if sign is None:
            context.refuse(
                f"the direction depends on the sign of {shown(shown_as)}, which is unknown"
            )
        if sign.endswith("="):  # a factor that may be 0 makes the sides equal
            relation = relation[0] + "="
        turned = sign[0] == "<"

    def scaled(side: Term) -> Term:
        if factor == b.number(-1):
            return parts.opposite(side)
        return cancelled(b.mul(side, factor) if side.op != "add" else b.mul(factor, side))

    statement = b.rel(scaled(left), MIRRORED[relation] if turned else relation, scaled(right))
    return noted(statement, key + "_turning" * turned, shown_as)


@move(r"""
d.assume(r"c < 0")
d.assume(r"\frac{x}{c} < 5")
d.apply(multiply_both_sides("c"))
""")
@link_by_link
def multiply_both_sides(context: Context, factor: object) -> Proposal:
    """Multiply both sides by `factor`.

    A negative factor turns an inequality round, and one of unknown sign is refused.
    """
    term = context.term(factor)
    return _scale(context, term, "multiply_both_sides", term)


@move(r"""
d.assume(r"-2 x \le 6")
d.apply(divide_both_sides("-2"))
""")
@link_by_link
def divide_both_sides(context: Context, divisor: object) -> Proposal:
    """Divide both sides by `divisor`, which must be known not to be 0.

    A negative divisor turns an inequality round, and one of unknown sign is refused.
    """
    term = context.term(divisor)
    return _scale(context, b.div(b.ONE, term), "divide_both_sides", term)


@move(r"""
d.assume(r"x > 4")
d.apply(take_reciprocal())
""")
@link_by_link
def take_reciprocal(context: Context) -> Proposal:
    """Take the reciprocal of both sides.

    An inequality turns round when its sides have the same sign, and is refused when their signs
    are unknown.
    """
    left, relation, right = context.relation
    turned = False
    if is_order(relation):
        signs = {context.sign(left), context.sign(right)}
        if None in signs:
            context.refuse("the direction depends on the signs of the sides, which are unknown")
        turned = len(signs) == 1
    left, right = (parts.quotient(b.ONE, side) for side in (left, right))
    statement = b.rel(left, MIRRORED[relation] if turned else relation, right)
    return noted(statement, "take_reciprocal" + "_turning" * turned)


@move(r"""
first = d.assume(r"x + y = 7")
d.assume(r"x - y = 1")
d.apply(add_lines(first))
""")
def add_lines(context: Context, other: object) -> Proposal:
    """Add the line `other` to this one, side by side. Inequalities must point the same way."""
    (left, relation, right), second = context.relation, context.joined(other)
    if second.op != "rel":
        context.refuse(f"{shown(second)} is not one equation or inequality")
    relations = {relation, second.name} - {"="}
    if len({name[0] for name in relations}) > 1 or relation == second.name == "!=":
        context.refuse(f"nothing follows from adding {shown(second)} to it")
    left, right = gathered([left, second.args[0]]), gathered([right, second.args[1]])
    return noted(b.rel(left, min(relations, key=len, default="="), right), "add_lines")
