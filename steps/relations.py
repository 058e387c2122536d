"""Reading lines together, and stating what is known of a sign."""

from itertools import pairwise

from derive.bridge.parts import same
from derive.context import Context, shown
from derive.registry import Proposal
from derive.steps._move import MIRRORED, move, noted
from derive.terms import Term
from derive.terms import build as b

_STRONGEST_FIRST = (">", "<", "=", ">=", "<=", "!=")


def _mirrored(relation: Term) -> Term:
    return b.rel(relation.args[1], MIRRORED[relation.name], relation.args[0])


def _relation(context: Context, line: object) -> Term:
    if (statement := context.joined(line)).op != "rel":
        context.refuse(f"{shown(statement)} is not one equation or inequality")
    return statement


@move(r"""
d.assume(r"3 < x")
d.apply(swap_sides())
""")
def swap_sides(context: Context) -> Proposal:
    """Write the right side on the left."""
    return noted(_mirrored(b.rel(*context.relation)), "swap_sides")


@move(r"""
d.apply(state_sign(r"1 + x^2"))
""")
def state_sign(context: Context, expression: object) -> Proposal:
    """State the sign of `expression`, as sharply as the assumptions and definitions allow."""
    term = context.term(expression)
    if (sign := context.sign(term, _STRONGEST_FIRST)) is None:
        context.refuse(f"nothing is known of the sign of {shown(term)}")
    key = {">": "positive", "<": "negative"}.get(sign, "state_sign")
    return noted(b.rel(term, sign, b.ZERO), key)


@move(r"""
first = d.assume(r"a = x^2 + 1")
second = d.assume(r"b = x^2")
d.apply(compare(first, second))
""")
def compare(context: Context, first: object, second: object) -> Proposal:
    """From `a = u` and `b = v`, state how `a` stands to `b`, by the sign of `u - v`."""
    one, other = _relation(context, first), _relation(context, second)
    if one.name != "=" or other.name != "=":
        context.refuse("both lines must be equations")
    if (sign := context.sign(b.sub(one.args[1], other.args[1]), _STRONGEST_FIRST)) is None:
        context.refuse(f"{shown(one.args[1])} and {shown(other.args[1])} cannot be compared")
    return noted(b.rel(one.args[0], sign, other.args[0]), "compare")


def _linked(context: Context, lines: tuple[object, ...]) -> list[Term]:
    """The relations, each turned so that it begins where the one before it ends."""
    first, *rest = [_relation(context, line) for line in lines]
    if not rest:
        context.refuse("it takes two lines or more")
    if first.name == "=" and all(r.name == "=" and same(r.args[0], first.args[0]) for r in rest):
        values = [first.args[0], first.args[1], *(relation.args[1] for relation in rest)]
        return [b.rel(left, "=", right) for left, right in pairwise(values)]
    meets = any(same(first.args[1], side) for side in rest[0].args)
    links = [first if meets else _mirrored(first)]
    for relation in rest:
        end = links[-1].args[1]
        link = relation if same(relation.args[0], end) else _mirrored(relation)
        if not same(link.args[0], end):
            context.refuse(f"{shown(relation)} shares no side with the line before it")
        links.append(b.rel(end, link.name, link.args[1]))
    return links


@move(r"""
lower = d.assume(r"x > a")
upper = d.assume(r"x \le b")
d.apply(chain(lower, upper))
""")
def chain(context: Context, *lines: object) -> Proposal:
    """Write relations that share sides as one chain, such as `0 < p < 1` or `a = b = c`."""
    return noted(b.all_of(*_linked(context, lines or (None,))), "chain")


@move(r"""
first = d.assume(r"a < b")
second = d.assume(r"c \ge b")
d.apply(join_ends(first, second))
""")
def join_ends(context: Context, *lines: object) -> Proposal:
    """Relate the two ends of a chain of relations: from `a < b` and `b ≤ c`, `a < c`."""
    links = _linked(context, lines or (None,))
    strict = [link.name for link in links if link.name != "="]
    if len({name[0] for name in strict}) > 1 or strict.count("!=") > 1:
        context.refuse("the relations do not all point the same way")
    relation = min(strict, key=len, default="=")
    return noted(b.rel(links[0].args[0], relation, links[-1].args[1]), "join_ends")


@move(r"""
first = d.assume(r"x = 2")
second = d.assume(r"y > x")
d.apply(conjoin(first, second))
""")
def conjoin(context: Context, *lines: object) -> Proposal:
    """State several lines together."""
    if len(lines) < 2:
        context.refuse("it takes two lines or more")
    statements = [context.cite(line) for line in lines]
    flat = (part for s in statements for part in (s.args if s.op == "and" else (s,)))
    return noted(b.all_of(*flat), "conjoin")


@move(r"""
d.assume(r"0 < p < 1")
d.apply(take_part(2))
""")
def take_part(context: Context, number: int) -> Proposal:
    """Take one relation of a chain or conjunction, counting from 1."""
    if context.statement.op != "and":
        context.refuse("it has only one part")
    if number not in range(1, len(context.statement.args) + 1):
        context.refuse(f"its parts are numbered 1 to {len(context.statement.args)}")
    return noted(context.statement.args[number - 1], "take_part")
