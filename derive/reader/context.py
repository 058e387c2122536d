"""What a formula leaves to the formulas around it: ranges, labels and the arguments of `df/dx`."""

from collections.abc import Callable, Iterable, Iterator

from derive.reader.ranges import OPEN
from derive.terms import Term
from derive.terms.build import number
from derive.terms.names import parse_name
from derive.terms.tree import BINDERS

Slot = tuple[str, int, int]
"""A place for an index: the family's name, how many indices it has, and which one this is."""

RANGED = ("sum", "prod", "forall")
_NEVER_INDICES = frozenset("xyzwXYZαβγθλμσϕφ")


def mapped(term: Term, change: Callable[[Term], Term]) -> Term:
    """`term` with `change` applied to each part, from the leaves up."""
    if term.args:
        term = term.changed_to([mapped(arg, change) for arg in term.args])
    return change(term)


def slots(index: Term, body: Term) -> Iterator[Slot]:
    """The slots that `index` fills in `body`."""
    if index.name not in body.free:
        return
    if body.op in ("entry", "call"):
        yield from ((body.name, len(body.args), n) for n, a in enumerate(body.args) if a == index)
    for arg in body.args:
        yield from slots(index, arg)


def ranges_by_slot(terms: Iterable[Term]) -> dict[Slot, set[tuple[Term, Term]]]:
    """The limits that have been written for each slot."""
    found: dict[Slot, set[tuple[Term, Term]]] = {}
    for term in terms:
        for part in term.walk():
            if part.op in RANGED and part.args[2].op != OPEN.op:
                for slot in slots(part.args[0], part.args[3]):
                    found.setdefault(slot, set()).add((part.args[1], part.args[2]))
    return found


def close_ranges(terms: list[Term]) -> list[Term]:
    """Give each binder without limits the one range that its slots have elsewhere, if any."""

    def close(part: Term) -> Term:
        if part.op not in RANGED or part.args[2] != OPEN:
            return part
        index, lower, _, body, *rest = part.args
        options = {span for slot in slots(index, body) for span in known.get(slot, ())}
        if len(options) != 1:
            return part
        [(start, upper)] = options
        return part.with_args(index, start if lower == number(1) else lower, upper, body, *rest)

    while True:
        known = ranges_by_slot(terms)
        closed = [mapped(term, close) for term in terms]
        if closed == terms:
            return terms
        terms = closed


def settle_subscripts(terms: list[Term]) -> list[Term]:
    """Read `σ_x` as one name, and `A_{12}` as two indices where `A_{ij}` is used too."""
    entries = {part for term in terms for part in term.walk() if part.op == "entry"}
    labelled = {e for e in entries if all(a.name in _NEVER_INDICES and not a.args for a in e.args)}
    packed = {e for e in entries if e.args[0].op == "num" and len(e.args[0].name) == 2}
    if not labelled and not packed:
        return terms
    bound = {p.args[0] for term in terms for p in term.walk() if p.op in BINDERS or p.op == "in"}
    families = {(e.name, len(e.args)) for e in entries if e not in labelled or bound & {*e.args}}
    meanings = {}
    for entry in labelled:
        name = with_label(entry.name, "".join(arg.name for arg in entry.args))
        if name and (entry.name, len(entry.args)) not in families:
            meanings[entry] = Term("var", (), name)
    for entry in packed:
        if len(entry.args) == 1 and (entry.name, 2) in families:
            meanings[entry] = entry.with_args(*(number(int(d)) for d in entry.args[0].name))
    return [mapped(term, lambda part: meanings.get(part, part)) for term in terms]


def with_label(name: str, label: str) -> str | None:
    """`name` with a label, if it can take that one."""
    stem = name.rstrip("'*")
    labelled = f"{stem}_{label}{name[len(stem) :]}"
    return labelled if label and parse_name(labelled) else None


def defined_call(statement: Term) -> Term | None:
    """The `f(x)` of a statement that has the form `f(x) = …`."""
    while statement.op == "forall":
        statement = statement.args[3]
    if statement.op != "rel" or statement.name != "=" or statement.args[0].op != "call":
        return None
    call, body = statement.args
    distinct = len({arg for arg in call.args if arg.op == "var"}) == len(call.args)
    return call if distinct and call.name not in body.free else None


def supply_arguments(term: Term, calls: dict[str, Term]) -> Term:
    """Read the `f` of `df/dx` as the `f(x)` that is defined."""

    def supply(part: Term) -> Term:
        if part.op == "diff" and part.args[0].op == "var" and part.args[0].name in calls:
            return part.with_args(calls[part.args[0].name], part.args[1])
        return part

    return mapped(term, supply)
