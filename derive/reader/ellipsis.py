"""Read `a_1 + … + a_n` as a sum and `a_1 ⋯ a_n` as a product."""

from derive.terms import Term
from derive.terms.build import ONE, integer_value, number, var
from derive.terms.substitution import fresh_name, substitute

DOTS = Term("dots")


def fold_dots(op: str, parts: list[Term]) -> list[Term] | None:
    """`parts` with each run around `DOTS` as one `op`, or None if a pattern is not plain."""
    done: list[Term] = []
    rest = iter(parts)
    for part in rest:
        if part != DOTS:
            done.append(part)
            continue
        last = next(rest, DOTS)
        if not done or last == DOTS or not (folded := _fold(op, done, last)):
            return None
        done.append(folded)
    return done


def _fold(op: str, before: list[Term], last: Term) -> Term | None:
    """The run that ends in `last`. Its earlier terms are taken off the end of `before`."""
    first = before.pop()
    index = var(fresh_name({part.name for term in (first, last) for part in term.walk()}))
    ends: set[tuple[Term, Term]] = set()
    body = _pattern(first, last, index, ends)
    if len(ends) != 1:
        return None
    [(lower, upper)] = ends
    start = integer_value(lower)
    if start is None or not _counts_by_one(upper):
        return None
    if (end := integer_value(upper)) is not None and end < start:
        return None
    written = 1
    while before and _is_term(before[-1], body, index, start - 1):
        before.pop()
        start, written = start - 1, written + 1
    if written == 1:
        # One term shows no stride: trust it only at a usual start, with no rival before it.
        rival: set[tuple[Term, Term]] = set()
        if before:
            _pattern(before[-1], first, index, rival)
        skips = len(rival) == 1 and all(b == lower and a.op == "num" for a, b in rival)
        if skips or (start > 1 and not any(index in p.args for p in _entries(body))):
            return None
    return Term(op, (index, number(start), upper, body))


def _entries(term: Term) -> list[Term]:
    return [part for part in term.walk() if part.op == "entry"]


def _counts_by_one(upper: Term) -> bool:
    parts = upper.args if upper.op == "add" else (upper,)
    return all(part.op == "var" or integer_value(part) is not None for part in parts)


def _is_term(term: Term, body: Term, index: Term, value: int) -> bool:
    if body.op == "pow" and body.args[1] == index and (value, term) == (1, body.args[0]):
        return True
    return term == substitute(body, {index.name: number(value)})


def _pattern(first: Term, last: Term, index: Term, ends: set[tuple[Term, Term]]) -> Term:
    """What the two share, with `index` where they differ. The differences go to `ends`."""
    if first == last:
        return first
    if last.op == "pow" and last.args[0] == first:
        first = Term("pow", (first, ONE))
    if first.args and (first.op, first.name, len(first.args)) == (
        last.op,
        last.name,
        len(last.args),
    ):
        pairs = zip(first.args, last.args, strict=True)
        return first.with_args(*(_pattern(a, b, index, ends) for a, b in pairs))
    ends.add((first, last))
    return index
