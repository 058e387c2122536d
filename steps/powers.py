"""Powers, roots and absolute values."""

from derive.bridge import parts
from derive.bridge.parts import Factors
from derive.context import Context, shown
from derive.registry import Proposal
from derive.steps._arithmetic import cancelled
from derive.steps._isolation import evaluated
from derive.steps._move import MIRRORED, is_order, link_by_link, move, noted
from derive.terms import Term
from derive.terms import build as b


def _power(base: Term, exponent: Term) -> Term:
    if base.op == "root" and base.args[1] == exponent:
        return base.args[0]
    if inner := parts.exponent_of_e(base):
        return b.exp(cancelled(b.mul(exponent, inner)))
    if (base.op, base.name) == ("fn", "abs") and (b.integer_value(exponent) or 1) % 2 == 0:
        base = base.args[0]
    return evaluated(b.power(base, exponent))


@move(r"""
d.assume(r"\sqrt{x} < 3")
d.apply(raise_both_sides("2"))
""")
@link_by_link
def raise_both_sides(context: Context, exponent: object) -> Proposal:
    """Raise both sides to a power.

    In an inequality, the signs of the sides (unless the power is odd and positive) and of the
    exponent must be known, and decide the direction.
    """
    power, (left, relation, right) = context.term(exponent), context.relation
    whole, turned = b.integer_value(power), False
    if is_order(relation) and not (whole and whole > 0 and whole % 2):
        signs = {context.sign(side, (">=", "<=")) for side in (left, right)}
        if b.ZERO in (left, right) and "<=" in signs:
            signs.discard(">=")
        if len(signs) > 1 or None in signs:
            context.refuse("the sides must be known to have the same sign")
        if (rising := context.sign(power)) is None:
            context.refuse(f"the direction depends on the sign of {shown(power)}, which is unknown")
        turned = (rising == "<") != (signs == {"<="} and (whole or 0) % 2 == 0)
    statement = b.rel(
        _power(left, power), MIRRORED[relation] if turned else relation, _power(right, power)
    )
    return noted(statement, "raise_both_sides" + "_turning" * turned, power)


def _root(context: Context, radicand: Term, degree: Term) -> Term:
    """The root, with every whole power taken out of it."""
    if (whole := b.integer_value(degree)) is None:
        return Term("root", (radicand, degree))
    if parts.is_number(radicand):
        return evaluated(Term("root", (radicand, degree)))
    negative, *sides = parts.factors(radicand)
    outside: tuple[list[Term], list[Term]] = [], []
    inside: tuple[list[Term], list[Term]] = [], []
    for side, factors in enumerate(sides):
        for factor in factors:
            base, power = parts.whole_power(factor)
            if factor.op == "num" and (root := _root(context, factor, degree)).op != "root":
                outside[side].append(root)
            elif power % whole == 0:
                times = power // whole
                if whole % 2 == 0 and times % 2:
                    base = _without_bars(context, base) or b.fn("abs", base)
                outside[side].append(base if times == 1 else b.power(base, b.number(times)))
            else:
                inside[side].append(factor)
    if not any(outside):
        return Term("root", (radicand, degree))
    rest = Factors(negative, tuple(inside[0]), tuple(inside[1])).joined()
    front = Factors(False, tuple(outside[0]), tuple(outside[1])).joined()
    return front if rest == b.ONE else parts.beside(front, Term("root", (rest, degree)))


def _without_bars(context: Context, inner: Term) -> Term | None:
    sign = context.sign(inner, (">=", "<="))
    return None if sign is None else inner if sign == ">=" else parts.opposite(inner)


@move(r"""
d.assume(r"(x - 1)^2 = 9")
d.apply(take_root())
""")
@link_by_link
def take_root(context: Context, degree: int = 2) -> Proposal:
    """Take the square root, or another, of both sides. An even root of a power gives `|…|`."""
    left, relation, right = context.relation
    if not isinstance(degree, int) or degree < 2:
        context.refuse("the degree of a root is a whole number, 2 or more")
    left, right = (_root(context, side, b.number(degree)) for side in (left, right))
    if degree == 2:
        return noted(b.rel(left, relation, right), "take_square_root")
    return noted(b.rel(left, relation, right), "take_root", b.number(degree))


@move(r"""
d.assume(r"y > 0")
d.start(r"\sqrt{4 x^2 y}")
d.apply(simplify_root())
""")
def simplify_root(context: Context) -> Proposal:
    """Take whole powers out of a root, and cancel a root against a power."""

    def change(term: Term) -> Term | None:
        if term.op == "pow" and term.args[0].op == "root":
            return _power(*term.args)
        return _root(context, *term.args) if term.op == "root" else None

    complaint = "nothing comes out of a root in it"
    return noted(context.rewrite(change, complaint, upward=True), "simplify_root")


@move(r"""
d.assume(r"a < b")
d.start(r"|a - b|")
d.apply(remove_abs())
""")
def remove_abs(context: Context) -> Proposal:
    """Drop the bars of an absolute value whose inside has a known sign, or which is squared."""

    def is_abs(term: Term) -> bool:
        return (term.op, term.name) == ("fn", "abs")

    def change(term: Term) -> Term | None:
        if term.op == "pow" and is_abs(term.args[0]):
            return _power(*term.args)
        return _without_bars(context, term.args[0]) if is_abs(term) else None

    complaint = "it has no absolute value whose inside has a known sign"
    return noted(context.rewrite(change, complaint, upward=True), "remove_abs")


@move(r"""
d.assume(r"c > 0")
d.start(r"\left(\frac{2 a}{c}\right)^3")
d.apply(distribute_power())
""")
def distribute_power(context: Context) -> Proposal:
    """Apply a power, root or absolute value to each factor of a product or quotient."""

    def change(term: Term) -> Term | None:
        bars = (term.op, term.name) == ("fn", "abs")
        if not bars and term.op not in ("pow", "root"):
            return None

        def each(factor: Term) -> Term:
            if bars:
                return factor if factor.op == "num" else term.with_args(factor)
            return evaluated(term.with_args(factor, term.args[1]))

        if (inner := term.args[0]).op == "prod" and inner.args[0].name not in term.free:
            return inner.with_args(*inner.args[:3], each(inner.args[3]), *inner.args[4:])
        negative, above, below = parts.factors(inner)
        whole = 0 if bars else b.integer_value(term.args[1])
        if inner.op not in ("mul", "div", "neg") or (negative and whole is None):
            return None
        if negative and term.op == "root" and (whole or 0) % 2 == 0:
            return None
        odd = (whole or 0) % 2 == 1
        return Factors(negative and odd, tuple(map(each, above)), tuple(map(each, below))).joined()

    complaint = "it has no power, root or absolute value of a product"
    return noted(context.rewrite(change, complaint), "distribute_power")
