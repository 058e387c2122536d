"""The conditions that a writer may have left out of a step."""

from collections.abc import Iterator, Sequence

from derive.kernel import ratio
from derive.kernel.atoms import Atom
from derive.kernel.context import Context, sufficient_for_value
from derive.kernel.numeric import NON_ZERO
from derive.kernel.ratio import Ratio
from derive.prover import search, tactics
from derive.prover.branch import Branch, presentable
from derive.prover.elimination import doubtful_factors, eliminate, gap_of, solutions
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import body_at

_STRICT = {">=": ">", "<=": "<"}


def for_definedness(branch: Branch, depth: int) -> list[Term]:
    """The obligations of the goal that do not follow. The branch then knows them."""
    conditions = []
    eliminate(branch)
    # Shortest first, so that log(ab) asks for a > 0 and b > 0, and not for ab > 0.
    owed_by_goal = (owed.statement for owed in branch.context.domain.of(branch.goal))
    pending = sorted(owed_by_goal, key=_length)[::-1]
    while pending:
        owed = pending.pop()
        if branch.context.holds(owed):
            continue
        binders, core = b.unquantified(owed)
        if core.op == "defined" and (plainer := _plainer(branch.context, owed)):
            pending += plainer[::-1]
            continue
        if search.solve(branch.towards(owed), depth) is None:
            conditions.append(_without_idle_binders(binders, core))
            branch.context.add(conditions[-1])
        branch.context.add(owed)
    return conditions


def _length(statement: Term) -> tuple[bool, int]:
    core = b.unquantified(statement)[1]
    return core.op == "defined" and core.args[0].op != "pow", sum(1 for _ in core.walk())


def _plainer(context: Context, owed: Term) -> list[Term]:
    """Relations that give a value to a derivative or a power."""
    if owed.op == "forall":
        index = context.atoms.index(owed.args[1], owed.args[2], owed.free)
        inner = _plainer(context, body_at(owed, index))
        return [presentable(b.forall(index, owed.args[1], owed.args[2], part)) for part in inner]
    term = owed.args[0]
    if not (options := sufficient_for_value(context, term)):
        return []
    if term.op == "pow" and context.has(b.integer(term.args[1])):
        return [b.rel(term.args[0], "!=", b.ZERO)]
    found = [own.statement for own in context.domain.of(options[0])]
    found += [options[0]] * (options[0].op != "defined")
    return [presentable(statement) for statement in found if statement != owed]


def _without_idle_binders(binders: list[tuple[Term, Term, Term]], core: Term) -> Term:
    for binder in reversed(binders):
        core = b.forall(*binder, core) if binder[0].name in core.free else core
    return core


def may_apply(claim: Term, assumptions: Sequence[Term]) -> bool:
    """Whether any condition could mend a claim that fails where it is defined. Most cannot."""
    return any(map(_has_root_or_log, (claim, *assumptions))) or any(
        (part.op == "rel" and (part.name == "=") == (statement is not claim))
        or (part.op in ("sum", "prod") and (part.args[1] != b.ONE or part.args[2].op != "var"))
        or part.op == "implies"
        for statement in (claim, *assumptions)
        for part in statement.walk()
    )


def _has_root_or_log(statement: Term) -> bool:
    return any(
        part.op == "root"
        or (part.op == "fn" and part.name in ("log", "ln"))
        or (part.op == "pow" and part.args[0] != b.E and b.integer_value(part.args[1]) is None)
        for part in statement.walk()
    )


def for_truth(branch: Branch) -> Iterator[list[Term]]:
    """Sets of conditions that might make the goal true: non-zero factors, signs, ranges."""
    context = branch.context
    while branch.goal.op in ("forall", "implies"):
        if not (branch.infer("fix", branch.new_index()) or branch.infer("suppose")):
            return
    non_zero = list(_non_zero(branch))
    eliminate(branch)
    goals = [part for part in b.conjuncts(branch.goal) if part.op == "rel"]
    gaps = [gap_of(context, goal) for goal in goals]
    atoms = [atom for gap in gaps for atom in tactics.atoms_of(branch, gap)]
    is_rooted = any(map(_has_root_or_log, (*goals, *context.stated)))
    positive = [
        b.rel(branch.term(atom.argument), ">", b.ZERO)
        for atom in atoms
        if (atom.kind == "abs" and is_rooted) or atom.kind == "pow"
    ]
    positive += _positive_factors(branch, goals)
    ranges = list(_ranges(branch, goals))
    singles = dict.fromkeys((*non_zero, *_ratios(branch, atoms), *ranges, *positive))
    yield from ([condition] for condition in singles)
    for group in (non_zero, positive, ranges):
        if len(unique := list(dict.fromkeys(group))) > 1:
            yield unique


def _non_zero(branch: Branch) -> Iterator[Term]:
    """What stops an equation from being solved, or a factor from being cancelled."""
    context = branch.context
    for _, gap in tactics.open_equations(branch):
        factors = doubtful_factors(context, gap)
        values = [Ratio(factor) for factor in factors] if len(factors) > 1 else []
        values += (solution.coefficient for solution in solutions(context, gap))
        for value in values:
            if not context.knows(value, NON_ZERO):
                yield b.rel(branch.term(value), "!=", b.ZERO)


def _ratios(branch: Branch, atoms: list[Atom]) -> Iterator[Term]:
    """A geometric sum has its closed form only if its ratio is not 0 or 1."""
    for atom in atoms:
        if atom.kind == "sum":
            for number in sorted(atom.argument.atoms):
                inner = branch.context.atoms[number]
                if inner.kind == "pow" and not branch.context.indices_in(inner.term.args[0].free):
                    yield b.rel(branch.term(inner.argument), "!=", b.ZERO)
                    yield b.rel(branch.term(inner.argument - ratio.ONE), "!=", b.ZERO)


def _positive_factors(branch: Branch, goals: list[Term]) -> Iterator[Term]:
    """What both sides of an inequality were multiplied or divided by."""
    for goal in goals:
        if goal.name[0] in "<>":
            left, right = map(_factors, goal.args)
            divisors = (
                part.args[1] for side in goal.args for part in side.walk() if part.op == "div"
            )
            for factor in (*(f for f in left if f in right), *divisors):
                if factor.free <= goal.free and not branch.context.has(
                    sign := b.rel(factor, ">", b.ZERO)
                ):
                    yield sign


def _factors(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "mul" else ()


def _ranges(branch: Branch, goals: list[Term]) -> Iterator[Term]:
    for part in (part for goal in goals for part in goal.walk()):
        if part.op in ("sum", "prod") and part.free <= branch.goal.free:
            has_terms = b.rel(part.args[2], ">=", part.args[1])
            if b.INFINITY not in has_terms.walk() and not branch.context.has(has_terms):
                yield has_terms


def says_too_much(condition: Term, claim: Term) -> bool:
    """`δ_ij ≠ 0` pins i to j, and that a limit is defined is all that `lim < ∞` says."""
    core = b.unquantified(condition)[1]
    if core.op == "rel":
        return core.args[0].op == "delta"
    return any(part.op == "rel" and any(map(b.is_infinite, part.args)) for part in claim.walk())


def with_room(condition: Term) -> Term:
    """The strict form of a condition. If this cannot hold, the condition pins a value."""
    binders, core = b.unquantified(condition)
    if core.op != "rel" or core.name not in _STRICT:
        return condition
    return b.quantified(binders, b.rel(core.args[0], _STRICT[core.name], core.args[1]))
