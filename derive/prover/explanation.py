"""The side conditions of a checked step, each with a reason that a person would give."""

from collections.abc import Iterator

from derive.errors import DeriveError
from derive.kernel import instances
from derive.kernel.context import Context
from derive.kernel.record import Condition, Phrase, Step
from derive.kernel.replay import Ledger
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import alike, body_at
from derive.terms.tree import STATEMENTS
from derive.terms.unrolling import whole_number


def conditions_of(step: Step, ledger: Ledger, shown: set[Term]) -> tuple[Condition, ...]:
    """What `step` owes beyond the lines that it cites and the conditions already `shown`."""
    if ledger.definitions.is_of_a_function(step.statement):
        return ()
    context = ledger.context(())
    cited = [ledger.lines[label] for label in step.uses if label in ledger.lines]
    met = [_core(owed.statement) for line in cited for owed in context.domain.of(line)]
    conditions = []
    try:
        for kind, owed in context.domain.of(step.statement):
            core = _core(owed)
            is_old = core in shown or any(alike(core, other) for other in met)
            is_obvious = core.op == "rel" and whole_number(core.args[0]) is not None
            if not (is_old or is_obvious or kind in ("range", "value")):
                shown.add(core)
                statement = core if core.free <= owed.free and owed.op != "implies" else owed
                conditions.append(Condition(kind, statement, _reason(context, owed)))
        conditions += _in_range(context, step.statement, cited)
        conditions += _factor_signs(context, step, ledger, cited)
    except (DeriveError, RecursionError):
        pass  # the step is proved already; only the commentary would be shorter
    return tuple(conditions)


def _factor_signs(
    context: Context, step: Step, ledger: Ledger, cited: list[Term]
) -> Iterator[Condition]:
    """Where both sides are multiplied or divided by something, the sign that allows it."""
    new, factors = _core(step.statement), step.note.terms
    for factor in (term for term in factors if term.op not in STATEMENTS and term.free):
        for old in (old for old in map(_core, cited) if old.op == new.op == "rel"):
            before, after, scale = context.gap(old), context.gap(new), context.normal(factor)
            is_multiplied = before * scale in (after, -after)
            if before and (is_multiplied or after * scale in (before, -before)):
                known = ledger.context(step.uses)
                relations = (">", "<") if new.name[0] in "<>" else ("!=",) * (not is_multiplied)
                for sign in filter(known.has, (b.rel(factor, name, b.ZERO) for name in relations)):
                    yield Condition("factor", sign, _reason(context, sign))
                return


def _core(statement: Term) -> Term:
    while statement.op in ("forall", "implies"):
        statement = statement.args[-1]
    return statement


def _in_range(context: Context, statement: Term, cited: list[Term]) -> Iterator[Condition]:
    """Where a `∀` line is used at one index, that index has to be in its range."""
    for line in cited:
        if line.op == "forall" and statement.op != "forall":
            index, lower, upper, body = line.args
            if not any(part.op in ("sum", "prod") for part in statement.walk()):
                for point in instances.guesses(context, index, body, [statement]):
                    if context.has(inside := b.within(point, lower, upper)):
                        key = "reason.assumed" if inside in context.stated else "reason.sizes"
                        yield Condition("range", inside, Phrase(key))


def _reason(context: Context, owed: Term) -> Phrase:
    while owed.op in ("forall", "implies"):
        if owed.op == "implies":
            owed = owed.args[1]
        else:
            owed = body_at(owed, context.atoms.index(owed.args[1], owed.args[2], owed.free))
    if owed.op == "defined":
        return Phrase("reason.rules" if owed.args[0].op in ("diff", "call") else "reason.derived")
    if owed.op != "rel":
        return Phrase("reason.derived")
    return Phrase(f"reason.{_shape(context, owed.args[0]) or _source(context, owed)}")


def _shape(context: Context, term: Term) -> str | None:
    def positive(part: Term) -> bool:
        return context.has(b.rel(part, ">", b.ZERO))

    match term:
        case Term("var") if definitions := context.definitions.of(term):
            return _shape(context, definitions[0].body)
        case Term("pow", (base, _)) if base == b.E:
            return "exponential"
        case Term("fn", _, "exp"):
            return "exponential"
        case Term("add", parts) if all(
            positive(p) or _has_positive_terms(context, p) for p in parts
        ):
            return "positive_terms"
        case Term("sum") if _has_positive_terms(context, term):
            return "positive_terms"
        case Term("add", parts) if positive(term) and all(
            context.has(b.rel(p, ">=", b.ZERO)) for p in parts
        ):
            return "non_negative_terms"
        case Term("mul", parts) if all(map(positive, parts)):
            return "positive_factors"
        case Term("div", parts) if all(map(positive, parts)):
            return "positive_quotient"
        case Term("pow", (base, exponent)) if exponent == b.TWO and (
            _shape(context, base) or context.has(b.rel(base, "!=", b.ZERO))
        ):
            return "square"
    return None


def _has_positive_terms(context: Context, term: Term) -> bool:
    return term.op == "sum" and context.has(b.throughout(term, b.rel(term.args[3], ">", b.ZERO)))


def _source(context: Context, owed: Term) -> str:
    if not any(part.op in ("var", "entry", "prob", "call") for part in owed.walk()):
        return "number"
    return "assumptions" if context.has(owed) else "derived"
