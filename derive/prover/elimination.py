"""Uses up the known equations, by solving each for one atom and rewriting that atom away."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from derive.kernel import instances, ratio
from derive.kernel.atoms import Atom
from derive.kernel.context import Context
from derive.kernel.errors import NotEstablished, Undefined
from derive.kernel.numeric import NON_ZERO
from derive.kernel.polynomial import Poly
from derive.kernel.ratio import ZERO, Ratio
from derive.kernel.replay import is_equation
from derive.prover.branch import Branch, presentable
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import body_at, symbol_of

_NAMES = ("var", "entry", "prob", "call")
_ROUNDS = 4
_ROOT_DEGREE = 4


class Solution(NamedTuple):
    atom: Atom
    coefficient: Ratio
    rest: Ratio
    """The equation is `coefficient * atom + rest = 0`."""


def eliminate(branch: Branch, show_non_zero: Callable[[Branch, Term], bool] | None = None) -> bool:
    """Rewrite with every equation that can be solved. Returns whether any could."""
    before = len(branch.inferences)
    for statement in branch.relations():
        if statement.op == "forall" and is_equation(statement) and statement not in branch.handled:
            branch.handled.add(statement)
            _use_family(branch, statement)
    for _ in range(_ROUNDS):
        equations = [s for s in branch.context.stated if s.op == "rel" and s.name == "="]
        # Definitions go first, so that names are written in terms of what they stand for.
        equations.sort(key=lambda equation: equation.args[0].op not in _NAMES)
        if not sum(_use_equation(branch, equation, show_non_zero) for equation in equations):
            break
    return len(branch.inferences) > before


def gap_of(context: Context, relation: Term) -> Ratio:
    """Left minus right, or 0 where there is nothing to work with."""
    try:
        return context.gap(relation)
    except (Undefined, NotEstablished):
        return ZERO


def doubtful_factors(context: Context, value: Ratio) -> list[Poly]:
    """The factors of a numerator that may be 0."""
    factors = [factor for factor, exponent in value.factors()[1] if exponent > 0]
    if len(factors) == 1:
        return factors
    return [factor for factor in factors if not context.knows(Ratio(factor), NON_ZERO)]


def solutions(context: Context, gap: Ratio, wanted: tuple[str, ...] = _NAMES) -> list[Solution]:
    """The ways to solve `gap = 0` for an atom in which it is linear, the most useful first."""
    if not gap or len(factors := doubtful_factors(context, gap)) != 1:
        return []
    found = list(_linear(context, factors[0]))
    if not any(solution.atom.kind in wanted for solution in found):
        other = context.signs.counterpart(factors[0])
        if other and len(factors := doubtful_factors(context, other)) == 1:
            found += _linear(context, factors[0])
    return sorted(found, key=lambda s: (s.atom.kind not in _NAMES, s.coefficient.value is None))


def _linear(context: Context, poly: Poly) -> Iterator[Solution]:
    atoms = [(number, context.atoms[number]) for number in sorted(poly.atoms)]
    inner = {part for _, atom in atoms for arg in atom.term.args for part in arg.walk()}
    for number, atom in atoms:
        parts = poly.by_power(number)
        if parts.keys() - {0} == {1} and atom.term not in inner and atom.kind != "const":
            yield Solution(atom, Ratio(parts[1]), Ratio(parts[0]) if 0 in parts else ZERO)


def _value(context: Context, solution: Solution) -> Ratio:
    return context.atoms.reduced(-solution.rest / solution.coefficient)


def _use_equation(
    branch: Branch, equation: Term, show_non_zero: Callable[[Branch, Term], bool] | None
) -> bool:
    context = branch.context
    if not (gap := gap_of(context, equation)):
        return False
    name = equation.args[0]
    options = [s for s in solutions(context, gap) if _may_replace(context, s)]
    if name.op in _NAMES and any(o.atom.term == name and o.coefficient.value for o in options):
        own = context.normal(name).atom
        if own not in context.normal(equation.args[1]).atoms:
            return branch.infer("rewrite", equation)
    if not any(option.atom.kind in _NAMES for option in options) and equation not in branch.handled:
        branch.handled.add(equation)
        if _clear_root(branch, equation, gap):
            return True
    for is_patient in (False, True):
        for option in options:
            if not context.knows(option.coefficient, NON_ZERO):
                needed = b.rel(branch.term(option.coefficient), "!=", b.ZERO)
                if not (is_patient and show_non_zero and show_non_zero(branch, needed)):
                    continue
            solved = b.rel(presentable(option.atom.term), "=", branch.term(_value(context, option)))
            if branch.infer("rewrite", solved):
                return True
    return False


def _clear_root(branch: Branch, equation: Term, gap: Ratio) -> bool:
    """From `a √u + c = 0`, know `a² u - c² = 0`."""
    atoms = branch.context.atoms
    for number in sorted(gap.num.atoms):
        parts, atom = gap.num.by_power(number), atoms[number]
        degree = atom.cycle[0] if atom.kind == "root" and atom.cycle else max(parts).denominator
        if len(parts) == 2 and 0 in parts and 1 < degree <= _ROOT_DEGREE and atom.kind != "exp":
            rooted, rest = Ratio(gap.num - parts[0]), Ratio(-parts[0])
            cofactor = ratio.total(rooted**n * rest ** (degree - 1 - n) for n in range(degree))
            multiplier = atoms.reduced(cofactor * Ratio(ratio.expanded(gap.den)))
            return branch.infer("combine", branch.term(multiplier), equation)
    return False


def _may_replace(context: Context, solution: Solution) -> bool:
    """A size or an index has to stay an integer, and a number like log 2 has to stay itself."""
    term = solution.atom.term
    if context.is_declared_integer(term):
        return bool(solution.coefficient.value) and context.is_integer(_value(context, solution))
    return any(part.op in _NAMES for part in term.walk())


def _use_family(branch: Branch, statement: Term) -> None:
    context = branch.context
    binders, equation = b.unquantified(statement)
    indices, body = [], statement
    while body.op == "forall":
        indices.append(index := context.atoms.index(body.args[1], body.args[2], body.free))
        body = body_at(body, index)
    names = {index.name for index in indices}
    options = [
        option
        for option in solutions(context, gap_of(context, body), _NAMES[1:])
        if option.atom.kind in (*_NAMES[1:], "sum")
        and names <= option.atom.term.free
        and not _recurs(context, option)
        and context.knows(option.coefficient, NON_ZERO)
    ]
    options.sort(key=lambda option: (option.atom.kind == "sum", option.atom.term != body.args[0]))
    for option in options[:1]:
        solved = b.rel(option.atom.term, "=", context.atoms.term(_value(context, option)))
        if option.atom.term == body.args[0] and option.coefficient.value:
            solved = body
        rewriting = statement if solved is body else _generalised(branch, indices, solved)
        branch.handled.add(rewriting)
        if branch.infer("rewrite", rewriting):
            _instantiate(branch, statement, [statement])
            return
    _instantiate(branch, statement, [branch.goal, *branch.relations()])
    if len(binders) == 1 and equation.op == "rel":
        branch.infer("sum", statement)


def _generalised(branch: Branch, indices: list[Term], statement: Term) -> Term:
    for index in reversed(indices):
        statement = b.forall(index, *branch.context.atoms.indices[index.name][1:], statement)
    return presentable(statement)


def _recurs(context: Context, solution: Solution) -> bool:
    """Whether the value holds other members of the same family, apart from fixed ones."""
    own = solution.atom.term
    for number in solution.coefficient.atoms | solution.rest.atoms:
        for part in context.atoms[number].term.walk():
            is_alike = symbol_of(part) == symbol_of(own) and (
                own.op != "prob" or _shape(part) == _shape(own)
            )
            if is_alike and context.indices_in(part.free) and own.op != "sum":
                return True
    return False


def _shape(term: Term) -> list[tuple[str, str]]:
    return [(part.op, part.name) for part in term.walk() if part.op != "var" or part.name[0] != "#"]


def _instantiate(branch: Branch, statement: Term, targets: list[Term]) -> None:
    for values in list(instances.choices(branch.context, statement, targets)):
        current = statement
        for value in values:
            if not branch.infer("instance", current, value):
                break
            current = body_at(current, value)
