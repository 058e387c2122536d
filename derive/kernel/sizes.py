"""A proof for any K, written out at one K.

This is sound because it only puts a number for a free variable and spells finite sums term by
term. A written-out record is checked by replaying the general one and writing it out again.
"""

from collections.abc import Iterable, Mapping

from derive import limits
from derive.errors import DeriveError, LimitExceeded
from derive.kernel.context import Context
from derive.kernel.definitions import Definitions, as_definition, heads_in
from derive.kernel.record import DEFINITION, Inference, Record, Step
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import Symbol, substitute, symbol_of
from derive.terms.unrolling import unrolled


def write_out_record(record: Record, sizes: Mapping[str, int]) -> Record:
    return written_out(record, tuple(sorted(sizes.items())))


def written_out(general: Record, sizes: Iterable[tuple[str, int]]) -> Record:
    sizes = tuple(sizes)
    if general.general is not None or not sizes:
        raise DeriveError("only a general proof can be written out, and only at some size")
    for name, size in sizes:
        _check_size(general, name, size)
    lines = (*general.assumptions, *(step.statement for step in general.steps))
    written = {line: at_sizes(line, sizes) for line in lines}
    _check_meaning(general.assumptions, written)
    assumptions, labels = [], {}
    for n, assumption in enumerate(general.assumptions, 1):
        line = written[assumption]
        if not _is_settled(assumption, line, sizes):
            assumptions.append(line)
            labels[f"A{n}"] = f"A{len(assumptions)}"
    steps = [
        Step(
            step.move,
            written[step.statement],
            step.note._replace(terms=tuple(at_sizes(term, sizes) for term in step.note.terms)),
            tuple(labels.get(use, use) for use in step.uses if use in labels or use[:1] != "A"),
            (*DEFINITION * (step.certificate[:1] == DEFINITION), Inference("write_out")),
        )
        for step in general.steps
    ]
    conclusion = at_sizes(general.conclusion, sizes)
    lemmas = general.lemmas
    return Record(
        general.title, tuple(assumptions), tuple(steps), conclusion, lemmas, general, sizes
    )


def at_sizes(term: Term, sizes: Iterable[tuple[str, int]]) -> Term:
    return unrolled(substitute(term, {name: b.number(size) for name, size in sizes}))


def _check_meaning(assumptions: tuple[Term, ...], written: Mapping[Term, Term]) -> None:
    """Refuse sizes at which the lines would be read differently: as definitions, or not."""
    has_derivative = any(part.op == "diff" for line in written for part in line.walk())
    before, after = Definitions(assumptions), Definitions([written[a] for a in assumptions])

    def reading(line: Term, definitions: Definitions) -> tuple[set[Symbol], set[Symbol]]:
        heads = filter(None, map(definitions.heads.get, b.conjuncts(line)))
        return {h for h in heads if has_derivative or h[0] == "call"}, _special_readings(line)

    if any(reading(old, before) != reading(new, after) for old, new in written.items()) or (
        has_derivative and not after.dependent <= before.dependent
    ):
        raise DeriveError("at this size a line would mean something else")


def _special_readings(statement: Term) -> set[Symbol]:
    """The functions that a statement defines, and each bare y that it has in a `dy/dx`."""
    bare = (part.args[0] for part in statement.walk() if part.op == "diff")
    return {symbol_of(head) for head in heads_in(statement) if head.op == "call"} | {
        symbol_of(name) for name in bare if name.op in ("var", "entry", "prob")
    }


def _check_size(record: Record, name: str, size: int) -> None:
    if not 1 <= size <= limits.CLASSES:
        raise LimitExceeded(f"a proof is written out for {name} from 1 to {limits.CLASSES} only")
    variable = b.var(name)
    assumed = [part for assumption in record.assumptions for part in b.conjuncts(assumption)]
    if not any(part.op == "in" and part.args[0] == variable for part in assumed):
        raise DeriveError(f"{name} is not a size in this proof")
    for statement in (*assumed, *(step.statement for step in record.steps)):
        heads = (as_definition(statement, flipped=flipped) for flipped in (False, True))
        is_named = any(
            d and variable in (d.head, *d.head.args * (d.head.op == "call")) for d in heads
        )
        if is_named or any(p.op == "diff" and variable in p.args for p in statement.walk()):
            raise DeriveError(f"{name} is defined or varied in this proof, so it cannot be fixed")


def _is_settled(assumption: Term, line: Term, sizes: tuple[tuple[str, int], ...]) -> bool:
    """Whether an assumption speaks of the sizes alone. It then has to be true of them."""
    only_sizes = assumption.free and not line.free
    if not only_sizes or any(part.op in ("entry", "call", "prob") for part in line.walk()):
        return False
    if not Context.empty(limits.ALGEBRA).has(line):
        fixed = ", ".join(f"{name} = {size}" for name, size in sizes)
        raise DeriveError(f"the proof's assumptions do not allow {fixed}")
    return True
