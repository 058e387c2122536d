"""Ways to make a stubborn relation evident, other than splitting it into cases."""

from collections.abc import Iterator
from itertools import product

from derive.kernel import instances, laws, polynomial, ratio
from derive.kernel.atoms import Atom
from derive.kernel.numeric import NEGATIVE, POSITIVE
from derive.kernel.polynomial import Monomial, Poly
from derive.kernel.ratio import Ratio
from derive.prover.branch import Branch, presentable
from derive.prover.elimination import gap_of
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import body_at

_MIRRORED = {"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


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
    options: list[tuple[str, tuple[Term, ...]]] = []
    for series in dict.fromkeys(
        presentable(atom.term) for atom in atoms if atom.kind in ("sum", "prod")
    ):
        options += [("triangle", (form,)) for form in _nested_forms(series)]
        options.append(("last_term", (series,)))
        if series.op == "prod":
            points = instances.guesses(context, series.args[0], series.args[3], [branch.goal])
            options += [("one_factor", (series, point)) for point in points]
    for name, terms in options:
        if (statement := laws.LAWS[name, len(terms)](*terms)) is None:
            continue
        equation = statement.args[1] if statement.op == "implies" else statement
        if context.has(b.defined(equation)) and gap_of(context, equation):
            if branch.infer("law", *terms, name=name) and context.has(equation):
                branch.have(equation, ())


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
    for point in list(dict.fromkeys(points))[:4]:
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


def termwise_statements(branch: Branch) -> Iterator[Term]:
    """`∀` statements that add up to the goal: one term of it at a time, or a pair of terms."""
    context, goal = branch.context, branch.goal
    gap = gap_of(context, goal)
    side = context.signs.of(Ratio(ratio.expanded(gap.den))) if goal.name != "=" else POSITIVE
    if goal.name == "!=" or side not in (POSITIVE, NEGATIVE):
        return
    relation = goal.name if side == POSITIVE else _MIRRORED[goal.name]
    by_range: dict[tuple[Term, ...], set[int]] = {}
    for number in sorted(gap.num.atoms):
        if (atom := context.atoms[number]).kind == "sum":
            by_range.setdefault(atom.term.args[1:3], set()).add(number)
    for (lower, upper), sums in by_range.items():
        first = branch.new_index()
        second = branch.new_index(first)
        weights = _weights(branch, lower, upper)
        has_logs = any(part.name in ("log", "ln") for part in goal.walk() if part.op == "fn")
        pairs = [(a, c) for a, c in product(weights, repeat=2) if a != c and has_logs]
        for weight, pair in product(weights, [None, *pairs]):
            terms = _summands(branch, gap.num, sums, weight, (first,))
            if pair and relation != "=":
                terms += [body_at(pair[0], first), b.neg(body_at(pair[1], first))]
            elif pair:
                continue
            yield b.forall(first, lower, upper, b.rel(b.add(*terms), relation, b.ZERO))
        if any(sum(e for a, e in monomial if a in sums) >= 2 for monomial in gap.num.terms):
            for weight in weights:
                terms = [
                    term
                    for order in ((first, second), (second, first))
                    for term in _summands(branch, gap.num, sums, weight, order)
                ]
                inner = b.forall(second, lower, upper, b.rel(b.add(*terms), relation, b.ZERO))
                yield b.forall(first, lower, upper, inner)


def _weights(branch: Branch, lower: Term, upper: Term) -> list[Term]:
    """Sums over the range that equal 1, through which a lone term can be spread over it."""
    context = branch.context
    count = b.add(upper, b.neg(lower), b.ONE)
    found = [Term("sum", (branch.new_index(), lower, upper, b.div(b.ONE, count)))]
    for equation in context.stated:
        if equation.op == "rel" and equation.name == "=":
            for series, total in (equation.args, equation.args[::-1]):
                if (
                    series.op == "sum"
                    and series.args[1:3] == (lower, upper)
                    and b.integer_value(total)
                ):
                    found.append(series.with_args(*series.args[:3], b.div(series.args[3], total)))
    return found[:3]


def _summands(
    branch: Branch, poly: Poly, sums: set[int], weight: Term, indices: tuple[Term, ...]
) -> list[Term]:
    """Terms that give `poly` when they are summed over all of `indices`."""
    atoms, terms = branch.context.atoms, []
    for monomial, coefficient in poly.terms.items():
        factors, rest = [], monomial
        for index in indices:
            # The newest sum is the outermost: an older one may be a constant inside it.
            chosen = max((a for a, e in rest if a in sums and e >= 1), default=None)
            factors.append(body_at(weight if chosen is None else atoms[chosen].term, index))
            lowering: Monomial = () if chosen is None else ((chosen, -1),)
            rest = polynomial.times(rest, lowering)
        terms.append(presentable(b.mul(atoms.term(ratio.single(rest, coefficient)), *factors)))
    return terms
