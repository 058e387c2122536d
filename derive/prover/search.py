"""Looks for a certificate. Nothing here is trusted: the kernel replays whatever is found."""

from collections.abc import Iterator

from derive.kernel import rules
from derive.kernel.context import Context, sufficient_for_value
from derive.kernel.errors import NotEstablished, Undefined
from derive.kernel.numeric import NON_NEGATIVE, NON_POSITIVE
from derive.kernel.ratio import ONE, Ratio
from derive.kernel.record import Certificate, Inference
from derive.kernel.replay import is_equation
from derive.prover import tactics, termwise
from derive.prover.branch import Branch, presentable
from derive.prover.elimination import doubtful_factors, eliminate, gap_of
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import substitute

DIRECT, DEEP = 0, 4
"""How many levels of cases and of termwise arguments a search may open."""

_ENUMERATED = 6
_SUSPECTS = 12


def solve(branch: Branch, depth: int) -> Certificate | None:
    try:
        return _solve(branch, depth)
    except (NotEstablished, Undefined):
        return None


def _solve(branch: Branch, depth: int) -> Certificate | None:
    context = branch.context
    if branch.goal in context.stated:
        return branch.then()
    if _is_identity(context, branch.goal):
        return branch.then()
    if depth and not branch.handled:
        if not is_equation(branch.goal) and context.has(branch.goal):
            return branch.then()
        for statement in tactics.changed_summands(branch):
            if (
                context.has(statement)
                and branch.infer("sum", statement)
                and context.has(branch.goal)
            ):
                return branch.then()
        tactics.add_term_bounds(branch)
        tactics.add_swaps(branch)
    eliminate(branch, _show_non_zero if depth else None)
    if context.supposed and context.absurd:
        return branch.then()
    if branch.goal.op in ("forall", "implies"):
        if context.signs.quickly(context.has, branch.goal):
            return branch.then()
        opened = branch.infer("fix", branch.new_index()) or (
            _meet_obligations(branch, branch.goal.args[0], depth) and branch.infer("suppose")
        )
        return _solve(branch, depth) if opened else None
    if branch.goal.op == "and":
        proved = all(_have(branch, part, depth) for part in branch.goal.args)
        return branch.then() if proved else None
    if not _meet_obligations(branch, branch.goal, depth):
        return _by_absurdity(branch) if depth else None
    if branch.goal.op != "rel":
        return branch.then() if context.has(branch.goal) else None
    return _solve_relation(branch, depth)


def _is_identity(context: Context, goal: Term) -> bool:
    is_finite = goal.op == "rel" and not any(map(b.is_infinite, goal.args))
    if not is_finite or goal.name != "=":
        return False
    return context.signs.quickly(context.has, b.defined(goal)) and not context.gap(goal)


def _solve_relation(branch: Branch, depth: int) -> Certificate | None:
    context, goal = branch.context, branch.goal
    # Without a spare equation, only a deep search should pay for trying to squeeze the gap to 0.
    hopeless = not depth and goal.name == "=" and gap_of(context, goal)
    if not hopeless and context.has(goal):
        return branch.then()
    if not depth:
        return None
    for tactic in (tactics.add_series_laws, tactics.add_symmetries, tactics.add_combination):
        before = len(branch.inferences)
        tactic(branch)
        if len(branch.inferences) > before:
            eliminate(branch)
            if context.has(goal):
                return branch.then()
    for statement in termwise.statements(branch):
        attempt = branch.towards(goal)
        if (
            _have(attempt, statement, min(depth - 1, 1))
            and attempt.infer("sum", statement)
            and attempt.context.has(goal)
        ):
            return branch.then(*attempt.inferences)
    if goal.name != "=":
        attempt = branch.towards(goal)
        tactics.add_tangents(attempt)
        if attempt.inferences and attempt.context.has(goal):
            return branch.then(*attempt.inferences)
    if (closed := _by_absurdity(branch)) is not None:
        return closed
    relation = next(_splits(branch), None)
    if relation is not None and (closed := _by_cases(branch, relation, depth - 1)) is not None:
        return closed
    is_outermost = depth >= DEEP - 1
    if (is_outermost or goal.name == "!=") and (closed := _by_contradiction(branch)) is not None:
        return closed
    return _by_induction(branch) if is_outermost else None


def _by_induction(branch: Branch) -> Certificate | None:
    """Prove the goal for each smaller value of one of its sizes, and so for the size itself."""
    goal, context = branch.goal, branch.context
    limits = [part.args[2] for part in goal.walk() if part.op in ("sum", "prod")]
    sizes = {name for limit in limits for name in limit.free & goal.free}
    for known in context.stated:
        if known.op == "in" and known.args[0].name in sizes and not b.is_infinite(known.args[1]):
            size, index = known.args[0], branch.new_index()
            statement = b.forall(index, known.args[1], size, substitute(goal, {size.name: index}))
            if not termwise.plausible(branch, [statement]):
                continue
            base, step = (
                solve(branch.towards(g), 1) for g in rules.induction_goals(context, statement)
            )
            if base is not None and step is not None:
                branch.have(statement, (Inference("induct", (), (base, step)),))
                return branch.then() if branch.infer("instance", statement, size) else None
    return None


def _have(branch: Branch, statement: Term, depth: int) -> bool:
    if (proof := solve(branch.towards(statement), depth)) is None:
        return False
    branch.have(statement, proof)
    return True


def _meet_obligations(branch: Branch, statement: Term, depth: int) -> bool:
    context = branch.context
    for _, owed in context.domain.of(statement):
        if context.holds(owed):
            continue
        if not depth:
            return False
        if owed.op == "defined":
            options = map(presentable, sufficient_for_value(context, owed.args[0]))
            if not any(_have(branch, option, depth - 1) for option in options):
                return False
        elif not _have(branch, owed, depth - 1):
            return False
    return True


def _show_non_zero(branch: Branch, needed: Term) -> bool:
    if (proof := _by_contradiction(branch.towards(needed))) is not None:
        branch.have(needed, proof)
    return proof is not None


def _case(branch: Branch, hypothesis: Term) -> Branch:
    case = branch.towards(branch.goal)
    rules.suppose(case.context, hypothesis)
    return case


def _by_cases(branch: Branch, relation: Term, depth: int) -> Certificate | None:
    proofs = []
    for hypothesis in (relation, b.negation(relation)):
        if (proof := solve(_case(branch, hypothesis), depth)) is None:
            return None
        proofs.append(proof)
    return branch.then(Inference("cases", (relation,), tuple(proofs)))


def _by_contradiction(branch: Branch) -> Certificate | None:
    if not branch.context.has(b.defined(branch.goal)) or b.INFINITY in branch.goal.walk():
        return None
    case = _case(branch, b.negation(branch.goal))
    eliminate(case)
    if (proof := _by_absurdity(case)) is None:
        return None
    return branch.then(Inference("cases", (branch.goal,), ((), proof)))


def _by_absurdity(branch: Branch) -> Certificate | None:
    """Close a case that cannot happen."""
    if not branch.context.supposed:
        return None
    if branch.context.absurd:
        return branch.then()
    latest = [relation for relation in branch.relations() if relation.op == "rel"][-_SUSPECTS:]
    for relation in reversed(latest):
        if branch.context.is_impossible(relation):
            return branch.then(Inference("absurd", (relation,)))
    return None


def is_contradictory(context: Context, setting: rules.Setting) -> bool:
    """Whether what `context` knows can be shown to be impossible."""
    context.supposed = True
    branch = Branch(context, b.rel(b.ZERO, "=", b.ONE), setting)
    try:
        if context.absurd:
            return True
        for statement in branch.relations():
            binders, _ = b.unquantified(statement)
            if binders and b.unquantified(statement)[1].name != "=":
                branch.infer("sum", statement)
            for limit in (*binders[0][1:], b.ZERO) if binders else ():
                if not b.is_infinite(limit):
                    branch.infer("instance", statement, limit)
    except Undefined:
        return False
    return solve(branch, 2) is not None


def _splits(branch: Branch) -> Iterator[Term]:
    """Relations that are undecided, and whose answer would simplify the goal."""
    context, seen = branch.context, set()
    for relation in _split_candidates(branch):
        if relation not in seen and context.has(b.defined(relation)):
            seen.add(relation)
            # An equation that is evident still has to be stated before it rewrites anything.
            is_open = (
                gap_of(context, relation) if relation.name == "=" else not context.has(relation)
            )
            if is_open and relation not in context.stated and not context.has(b.negation(relation)):
                yield relation


def _split_candidates(branch: Branch) -> Iterator[Term]:
    context = branch.context
    gap, equations = gap_of(context, branch.goal), tactics.open_equations(branch)
    atoms = [
        a for value in (gap, *(g for _, g in equations)) for a in tactics.atoms_of(branch, value)
    ]
    for kind, relation in (("delta", "="), ("abs", ">="), ("root", ">="), ("pow", "=")):
        for atom in atoms:
            if atom.kind == kind:
                yield b.rel(branch.term(atom.argument), relation, b.ZERO)
    for _, equation_gap in equations:
        if len(factors := doubtful_factors(context, equation_gap)) > 1:
            yield from (b.rel(branch.term(Ratio(factor)), "=", b.ZERO) for factor in factors)
    for statement in list(context.stated):
        if statement.op == "in" and not any(map(b.is_infinite, statement.args)):
            value, lower, upper = statement.args
            width = context.normal(b.sub(upper, lower)).whole
            if width is not None and width < _ENUMERATED and value in branch.goal.walk():
                for n in range(width):
                    yield b.rel(value, "=", b.add(lower, b.number(n)))
                if not context.has(last := b.rel(value, "=", upper)):
                    yield last
    for atom in atoms:
        if atom.kind in ("sum", "prod", "series"):
            _, lower, upper, *_ = presentable(atom.term).args
            if not context.knows(context.normal(b.sub(upper, lower)) + ONE, NON_NEGATIVE):
                yield b.rel(lower, "<=", upper)
    # a² + ab + b² is positive unless both are 0.
    for factor, _ in gap.factors()[1] if gap and branch.goal.name != "=" else ():
        if len(factor.terms) > 1 and context.signs.of(Ratio(factor)) in (
            NON_NEGATIVE,
            NON_POSITIVE,
        ):
            names = (context.atoms[number].term for number in sorted(factor.atoms))
            yield from (b.rel(name, "=", b.ZERO) for name in names if name.op in ("var", "entry"))
    # A ∀ that stops one short of an index's range covers all but its last value.
    for statement in list(context.stated):
        if statement.op == "forall":
            for index in sorted(context.declared_integers, key=repr):
                if index.name in branch.goal.free and index not in statement.args[2].walk():
                    yield b.rel(index, "<=", statement.args[2])
