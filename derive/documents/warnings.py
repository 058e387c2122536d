"""Notation that is probably a mistake, whether or not the step around it holds."""

from collections import defaultdict
from collections.abc import Iterator

from derive.documents.notation import Notation
from derive.documents.passages import Passage, Side
from derive.documents.report import CheckWarning
from derive.reader.lenient import MALFORMED_LIMITS
from derive.render.text import formula
from derive.terms import Term
from derive.terms.build import var


def _warning(passage: Passage, start: int, end: int, code: str, message: str) -> CheckWarning:
    return CheckWarning(passage.place(start), code, message, passage.excerpt(start, end))


def _sides(passage: Passage) -> Iterator[Side]:
    return (side for _, sides in passage.chains for side in sides if side.span.places)


def _token(side: Side, *items: str) -> tuple[int, int]:
    """Where the first of these tokens stands in a side, or failing that the whole side."""
    tokens = side.span.tokens
    found = (tokens.spans[place] for place in side.span.places if tokens.items[place] in items)
    return next(found, side.span.ends)


def case_twins(passages: list[Passage], notation: Notation) -> list[CheckWarning]:
    """Note the words that differ only in case, and letters that do so in the same subscript."""
    uses: dict[tuple[str, str], dict[str, list[tuple[Passage, Side]]]] = defaultdict(dict)
    for passage in passages:
        for side in _sides(passage):
            for role, name in _roles(side, notation):
                key = f"{passage.block.section} {role}" if role else "", name.lower()
                uses[key].setdefault(name, []).append((passage, side))
    twins, warnings = notation.twins, []
    for (role, _), spellings in uses.items():
        ranked = sorted(spellings, key=lambda n: (n not in notation.sizes, -len(spellings[n])))
        for other in ranked[1:]:
            if other not in twins and twins.get(ranked[0]) != other:
                twins[other] = ranked[0]
                passage, side = spellings[other][0]
                message = f"{other} and {ranked[0]} differ only in case"
                message += ", and stand in the same subscript" if role else ""
                warnings.append(_warning(passage, *_token(side, other), "letter-case", message))
    return warnings


def _roles(side: Side, notation: Notation) -> Iterator[tuple[str, str]]:
    for term in side.readings[:1]:
        for part in term.walk():
            if part.op == "var" and len(part.name) > 2 and part.name.isalpha():
                yield "", part.name
            elif part.op == "entry":
                letters = (arg.name for arg in part.args if arg.op == "var")
                yield from ((part.name, name) for name in letters if name not in notation.bound)


def of_passage(passage: Passage) -> Iterator[CheckWarning]:
    for offset, bracket in passage.layout.unbalanced[:1]:
        message = f"this {bracket} has no partner"
        yield _warning(passage, offset, offset + len(bracket), "unbalanced-brackets", message)
    for side in _sides(passage):
        if side.error and side.error.cause == MALFORMED_LIMITS:
            error = side.error
            yield _warning(passage, error.start, error.end, "malformed-limits", error.cause)
        for term in side.readings[:1]:
            found = dict(
                _of_series(part, term) for part in term.walk() if part.op in ("sum", "prod")
            )
            for code, message in found.items():
                if code:
                    yield _warning(passage, *_token(side, r"\sum", r"\prod"), code, message)


def _of_series(series: Term, whole: Term) -> tuple[str, str]:
    index, lower, upper, body = series.args[:4]
    if index.op != "var":
        return "", ""
    if index.name in lower.free | (upper.free if upper.op != "open" else set()):
        return "malformed-limits", f"{formula(index)} is in its own limit"
    if index.name not in body.free and lower.op == "var" and lower.name in body.free:
        return (
            "malformed-limits",
            f"this runs over {formula(index)}, but its terms use {formula(lower)}",
        )
    if index.name in whole.free and upper.op != "open" and _is_free_index(index.name, whole):
        return "index-bound-and-free", f"{formula(index)} is both a free index and this one's own"
    return "", ""


def _is_free_index(name: str, term: Term) -> bool:
    if name not in term.free:
        return False
    return (term.op == "entry" and var(name) in term.args) or any(
        _is_free_index(name, arg) for arg in term.args
    )
