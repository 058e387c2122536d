"""Ways to make a stubborn relation evident, other than splitting it into cases."""

from collections.abc import Iterator

from derive.kernel import instances, laws, polynomial
from derive.kernel.atoms import Atom
from derive.kernel.polynomial import Poly
from derive.kernel.ratio import Ratio
from derive.kernel.replay import is_equation
from derive.kernel.series import flattened
from derive.prover.branch import Branch, presentable
from derive.prover.elimination import gap_of
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import body_at, rebind, replaced, substitute
from derive.terms.tree import BINDERS


def atoms_of(branch: Branch, value: Ratio) -> list[Atom]:
    """The atoms of `value`, and those inside them that hold no bound index."""
    context, found, pending = branch.context, {}, sorted(value.atoms)
    for number in pending:
        atom = context.atoms[number]
        if number not in found and not context.indices_in(atom.term.free):
            found[number] = atom
            pending += sorted(atom.argument.atoms)
    return list(found.values())


def open_equations(branch: Branch) -> list[tuple[Term, Ratio]]:
    """The known equations that rewriting has not used up."""
    equations = (s for s in branch.context.stated if s.op == "rel" and s.name == "=")
    return [(s, gap) for s in equations if (gap := gap_of(branch.context, s))]


def add_series_laws(branch: Branch) -> None:
    """Know each law of sums and products that says something new about the goal."""
    context = branch.context
    gaps = [gap_of(context, branch.goal), *(gap for _, gap in open_equations(branch))]
    atoms = [atom for gap in gaps for atom in atoms_of(branch, gap)]
    found = [presentable(atom.term) for atom in atoms if atom.kind in ("sum", "prod")]
    found += _written_series(branch)
    options: list[tuple[str, tuple[Term, ...]]] = []
    for series in dict.fromkeys(found):
        options += [("triangle", (form,)) for form in _nested_forms(series)]
        options.append(("end_terms", (series,)))
        if series.op == "prod":
            points = instances.guesses(context, series.args[0], series.args[3], [branch.goal])
            options += [("one_factor", (series, point)) for point in points]
    for name, terms in options:
        if (statement := laws.LAWS[name, len(terms)](*terms)) is None:
            continue
        parts = b.conjuncts(statement.args[1] if statement.op == "implies" else statement)
        news = [part for part in parts if context.has(b.defined(part)) and gap_of(context, part)]
        if news and branch.infer("law", *terms, name=name):
            for equation in filter(context.has, news):
                branch.have(equation, ())


def _written_series(branch: Branch) -> list[Term]:
    """The sums that are a whole side of a known equation, which rewriting would hide."""
    equations = (s for s in branch.context.stated if s.op == "rel" and s.name == "=")
    return [side for s in equations for side in s.args if side.op == "sum" and len(side.args) == 4]


def changed_summands(branch: Branch) -> Iterator[Term]:
    """Where the goal is a known line with a summand rewritten, the equation of the two summands."""
    goal = branch.goal
    for known in list(branch.context.stated):
        pairs = list(_differences(known, goal))
        if len(pairs) == 1 and pairs[0][0].op == pairs[0][1].op == "sum":
            (before, after), index = pairs[0], branch.new_index()
            if before.args[1:3] == after.args[1:3]:
                equation = b.rel(body_at(before, index), "=", body_at(after, index))
                yield b.throughout(rebind(before, index), equation)


def _differences(first: Term, second: Term) -> Iterator[tuple[Term, Term]]:
    same_shape = (first.op, first.name, len(first.args)) == (
        second.op,
        second.name,
        len(second.args),
    )
    if same_shape and first.op not in BINDERS:
        for pair in zip(first.args, second.args, strict=True):
            yield from _differences(*pair)
    elif first != second:
        yield first, second


def add_term_bounds(branch: Branch) -> None:
    """Know that no term exceeds a sum of non-negative terms whose total is given."""
    for series in dict.fromkeys(_written_series(branch)):
        index = branch.new_index(series)
        term = body_at(series, index)
        for relation in ("<", "<="):
            bound = b.throughout(rebind(series, index), b.rel(term, relation, series))
            if branch.context.has(bound):
                branch.have(bound, ())
                break


def add_swaps(branch: Branch) -> None:
    """Know the goal's double sums in the other order, in which a given inner sum may show."""
    families = (b.unquantified(s)[1] for s in branch.relations() if s.op == "forall")
    if any(side.op == "sum" for family in families for side in family.args):
        for outer in branch.goal.walk():
            if outer.op == "sum" and outer.free <= branch.goal.free and outer.args[3].op == "sum":
                inner = outer.args[3]
                swapped = inner.with_args(
                    *inner.args[:3], outer.with_args(*outer.args[:3], inner.args[3])
                )
                if swapped.free == outer.free and branch.context.has(
                    equation := b.rel(outer, "=", swapped)
                ):
                    branch.have(equation, ())


def add_symmetries(branch: Branch) -> None:
    """Use a `∀` equation that cannot rewrite, such as `A_ij = A_ji`, once in each sum."""
    context = branch.context
    families = [s for s in branch.relations() if s.op == "forall" and is_equation(s)]
    for atom in atoms_of(branch, gap_of(context, branch.goal)) if families else ():
        if atom.kind != "sum":
            continue
        binders: list[tuple[Term, Term, Term]] = []
        body = flattened(atom.term, binders)
        for family in families:
            own, equation = b.unquantified(family)
            for values in instances.choices(context, family, [body]):
                names = {binder[0].name: value for binder, value in zip(own, values, strict=True)}
                old, new = substitute(equation, names).args
                if old != new and old in body.walk():
                    changed = b.rel(body, "=", replaced(body, {old: new}))
                    branch.infer("sum", presentable(b.quantified(binders, changed)))


def _nested_forms(series: Term) -> Iterator[Term]:
    """`Σ_i a_i Σ_j b_j` as `Σ_i Σ_j a_i b_j`."""
    body = series.args[3]
    factors = body.args if body.op == "mul" else (body,)
    for place, inner in enumerate(factors):
        others = factors[:place] + factors[place + 1 :]
        if inner.op == "sum" and not any(inner.args[0].name in other.free for other in others):
            merged = inner.with_args(
                *inner.args[:3], b.mul(*others, inner.args[3]), *inner.args[4:]
            )
            yield series.with_args(*series.args[:3], merged)


def add_tangents(branch: Branch) -> None:
    """Know `e^u >= 1 + u` at the exponents and logarithms of the goal."""
    context = branch.context
    gap = gap_of(context, branch.goal)
    points = [atom.argument for atom in atoms_of(branch, gap) if atom.kind == "exp"]
    logs = {number for number in gap.num.atoms if context.atoms[number].kind == "log"}
    with_logs = Poly({m: c for m, c in gap.num.terms.items() if any(a in logs for a, _ in m)})
    if with_logs.terms:
        points += (Ratio(f) for f, _ in Ratio(with_logs).factors()[1] if f.atoms <= logs)
    written = (
        part for part in branch.goal.walk() if part.op == "fn" and part.name in ("log", "ln")
    )
    points += (context.normal(part) for part in written if part.free <= branch.goal.free)
    for point in list(dict.fromkeys(points))[:3]:
        for value in (point, -point):
            branch.infer("law", branch.term(value), name="tangent")


def add_combination(branch: Branch) -> None:
    """Divide the goal by the equations that could not be solved, and know that combination."""
    rest = gap_of(branch.context, branch.goal).num
    rest = rest.scaled(polynomial.UNIT, tuple((a, -e) for a, e in rest.content() if e < 0))
    terms: list[Term] = []
    for equation, gap in open_equations(branch) * 2:
        divisor = gap.num.scaled(
            polynomial.UNIT, tuple((a, -e) for a, e in gap.num.content() if e < 0)
        )
        if rest.terms and (quotient := rest.quotient(divisor)).terms:
            rest -= quotient * divisor
            terms += (branch.term(Ratio(quotient * divisor) / gap), equation)
    if terms:
        branch.infer("combine", *terms)
