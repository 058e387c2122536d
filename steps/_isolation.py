"""Getting an unknown alone on the left of an equation or inequality."""

from fractions import Fraction

import sympy as sp
from sympy.polys.rings import PolyElement

from derive.bridge import parts
from derive.bridge.arrange import arrange
from derive.bridge.parts import Factors, outline, same
from derive.context import Context, shown
from derive.steps._arithmetic import cancelled, gathered, minus, scaled
from derive.steps._move import MIRRORED, is_order
from derive.steps._workspace import Workspace, is_high_power, is_rational, within_limits
from derive.terms import Term
from derive.terms import build as b
from derive.terms.tree import BINDERS


def mentions(term: Term, unknown: Term) -> bool:
    if same(term, unknown):
        return True
    if term.op in BINDERS and term.args[0].name in unknown.free:
        return False
    return any(mentions(arg, unknown) for arg in term.args)


def _holders(term: Term, unknown: Term) -> list[Term]:
    """The unknown and the functions of it that `term` is a rational function of."""
    if not mentions(term, unknown):
        return []
    if same(term, unknown) or not is_rational(term):
        return [term]
    return [holder for arg in term.args for holder in _holders(arg, unknown)]


class _Linear:
    """`left - right` as `(slope × unknown + constant) / denominator`, if it is that.

    It uses SymPy's sparse polynomials: `solve` would take longer than all the rest of a proof.
    """

    def __init__(self, left: Term, right: Term, unknown: Term, *, opened: bool) -> None:
        self.unknown, self.opened = unknown, opened
        self.atoms = {outline(unknown): unknown}
        self._note(right)
        self._note(left)
        _, *variables = sp.ring([sp.Symbol(f"x{n}") for n in range(len(self.atoms))], sp.QQ)
        self.variables = dict(zip(self.atoms, variables, strict=True))
        self.one = variables[0].ring.one
        difference = b.sub(left, right)
        self.numerator, self.denominator = self._quotient(difference)

    def _is_atom(self, term: Term) -> bool:
        if same(term, self.unknown) or not is_rational(term):
            return True
        if self.opened or parts.is_number(term) or term.op in ("neg", "mul"):
            return False
        return not mentions(term, self.unknown)

    def _note(self, term: Term) -> None:
        if self._is_atom(term):
            self.atoms.setdefault(outline(term), term)
        else:
            for arg in term.args:
                self._note(arg)

    def _quotient(self, term: Term) -> tuple[PolyElement, PolyElement]:
        if self._is_atom(term):
            return self.variables[outline(term)], self.one
        if term.op == "num":
            value = Fraction(term.name)
            return self.one * value.numerator, self.one * value.denominator
        (top, bottom), *others = map(self._quotient, term.args)
        if term.op == "neg":
            return -top, bottom
        if term.op == "pow":
            power = b.integer_value(term.args[1]) or 0
            return (top**power, bottom**power) if power >= 0 else (bottom**-power, top**-power)
        for above, below in others:
            if term.op == "add":
                top, bottom = (top * below + above * bottom).cancel(bottom * below)
            elif term.op == "mul":
                top, bottom = top * above, bottom * below
            else:
                top, bottom = top * below, bottom * above
        return top, bottom

    def term(self, polynomial: PolyElement) -> Term:
        atoms = list(self.atoms.values())

        def monomial(powers: tuple[int, ...], value: Fraction) -> Term:
            pairs = zip(atoms, powers, strict=True)
            above = (a if n == 1 else b.power(a, b.number(n)) for a, n in pairs if n)
            return parts.product(scaled(value, Factors(False, tuple(above))))

        return parts.total(
            monomial(powers, Fraction(int(value.numerator), int(value.denominator)))
            for powers, value in polynomial.terms()
        )

    def slope(self) -> PolyElement:
        return self.numerator.coeff_wrt(0, 1)

    def solution(self) -> Term | None:
        if self.numerator.degree(0) != 1:
            return None
        top, bottom = map(self.term, (-self.numerator.coeff_wrt(0, 0)).cancel(self.slope()))
        signs = [[parts.signed(t)[0] for t in parts.summands(side)] for side in (top, bottom)]
        if all(signs[1]) or (all(signs[0]) and any(signs[1])):
            top, bottom = parts.opposite(top), parts.opposite(bottom)
        return parts.quotient(top, bottom)


def isolate(context: Context, left: Term, relation: str, right: Term, unknown: Term) -> Term:
    """The relation as `unknown relation …`: by coefficients, undoing one function at a time."""
    original = b.rel(left, relation, right)
    while not same(left, unknown) or mentions(right, unknown):
        holders = _holders(left, unknown) + _holders(right, unknown)
        if not holders:
            context.refuse(f"{shown(unknown)} does not occur in it")
        holder = holders[0]
        alone = all(same(holder, other) for other in holders)
        solved = _linear(context, left, relation, right, holder) if alone else None
        if solved is None and alone and len(holders) == 1:
            sides = (part for side in (left, right) for part in side.walk())
            powers = (p for p in sides if p.op == "pow" and mentions(p, holder) and p != holder)
            holder = next(powers, holder)
            solved = _linear(context, left, relation, right, holder)
        if solved is not None and not same(holder, unknown):
            solved = _undone(context, *solved, unknown)
        if solved is None:
            return _by_search(context, original, unknown)
        left, relation, right = solved
    return b.rel(left, relation, right)


def _linear(
    context: Context, left: Term, relation: str, right: Term, unknown: Term
) -> tuple[Term, str, Term] | None:
    if not mentions(left, unknown):
        left, relation, right = right, MIRRORED[relation], left
    if same(left, unknown) and not mentions(right, unknown):
        return left, relation, right
    within_limits(b.sub(left, right))
    forms = [_Linear(left, right, unknown, opened=opened) for opened in (False, True)]
    found = [(value, form) for form in forms if (value := form.solution()) is not None]
    if not found:
        if not forms[1].numerator.degree(0) > 0:
            context.refuse(f"{shown(unknown)} cancels out of it")
        return None
    value, form = min(found, key=lambda pair: parts.size(pair[0]))
    if is_order(relation):
        factor = cancelled(b.div(form.term(form.slope()), form.term(form.denominator)))
        factor = arrange(factor, left, right)
        if (sign := context.sign(factor)) is None:
            context.refuse(
                f"the direction depends on the sign of {shown(factor)}, which is unknown"
            )
        relation = relation if sign == ">" else MIRRORED[relation]
    return unknown, relation, arrange(value, right, left)


def _undone(
    context: Context, holder: Term, relation: str, value: Term, unknown: Term
) -> tuple[Term, str, Term] | None:
    """`f(u) = value` as `u = f⁻¹(value)`."""
    if inner := parts.exponent_of_e(holder):
        return inner, relation, parts.logarithm(value)
    if inner := parts.argument_of_log(holder):
        return inner, relation, parts.exponential(value)
    if holder.op == "root" and not mentions(holder.args[1], unknown):
        return holder.args[0], relation, evaluated(b.power(value, holder.args[1]))
    if (holder.op, holder.name) == ("fn", "tanh"):
        ratio = b.div(gathered([b.ONE, value]), minus(b.ONE, value))
        return holder.args[0], relation, b.mul(b.number(1, 2), parts.logarithm(cancelled(ratio)))
    if holder.op != "pow":
        return None
    base, exponent = holder.args
    if not mentions(base, unknown):
        if is_order(relation):
            if (sign := context.sign(b.sub(base, b.ONE))) is None:
                context.refuse(f"the direction depends on whether {shown(base)} is above 1")
            relation = relation if sign == ">" else MIRRORED[relation]
        return exponent, relation, b.div(parts.logarithm(value), parts.logarithm(base))
    if (degree := b.integer_value(exponent) or 0) < 2:
        return None
    root = evaluated(Term("root", (value, exponent)))
    sign = ">=" if degree % 2 else context.sign(base, (">=", "<="))
    if sign is None:
        context.refuse(f"{shown(base)} may have either sign; assume one, or use take_root")
    return (base, relation, root) if sign == ">=" else (base, MIRRORED[relation], b.neg(root))


def evaluated(term: Term) -> Term:
    """A power or root of a number, worked out if that is a number; any other as it is."""
    if not all(map(parts.is_number, term.args)):
        return term
    space = Workspace()
    radicand, degree = map(space.convert, term.args)
    value = sp.real_root(radicand, degree) if term.op == "root" else space.convert(term)
    return space.read(value) if value.is_Rational else term


def _by_search(context: Context, relation: Term, unknown: Term) -> Term:
    """SymPy's candidates, of which the kernel must be able to single out one."""
    space = Workspace(
        lambda term: (
            same(term, unknown)
            or is_high_power(term)
            or not (is_rational(term) or mentions(term, unknown))
        )
    )
    left, right = map(space.convert, relation.args)
    variable = space.convert(unknown)
    for hidden in space.terms.values():
        if not same(hidden, unknown) and mentions(hidden, unknown):
            context.refuse(f"{shown(unknown)} is inside {shown(hidden)}; bring it out first")
    if relation.name != "=":
        context.refuse(f"it is not linear in {shown(unknown)}")
    within_limits(b.sub(*relation.args))
    equation = left - right
    polynomial = sp.numer(sp.together(equation)).as_poly(variable)
    if polynomial is not None and polynomial.degree() > 4:
        context.refuse(f"its degree in {shown(unknown)} is above 4")
    functions = {holder for side in relation.args for holder in _holders(side, unknown)}
    nested = any(
        not is_rational(part) and not same(part, unknown) and mentions(part, unknown)
        for function in functions
        for arg in function.args
        for part in arg.walk()
    )
    if polynomial is None and (nested or len(functions) > 2 or sp.count_ops(equation) > 12):
        context.refuse(f"no formula for {shown(unknown)} was found")  # `solve` might never return
    try:
        roots = sp.solve(equation, variable, cubics=False, quartics=False)
    except NotImplementedError:
        roots = []
    real = [root for root in roots if not root.has(sp.I, sp.LambertW, sp.RootOf, sp.Piecewise)]
    values = [space.back(root, relation) for root in real]
    for value in values:
        if len(values) == 1 or context.holds(b.rel(unknown, "=", value)):
            return b.rel(unknown, "=", value)
    if values:
        context.refuse(f"{shown(unknown)} may be {' or '.join(map(shown, values))}")
    context.refuse(f"no formula for {shown(unknown)} was found")
