"""Loose but accepted ways of writing, under which a step that fails as written is still right."""

from collections.abc import Iterator

from derive.documents.edits import Edit, Kind
from derive.documents.notation import base_of
from derive.reader.lenient_names import reaching_over
from derive.terms import Term
from derive.terms import build as b

_OFTEN_BINARY = frozenset("xyztXYZIδ")
_VALUELESS = ("const", "series", "…", "?", "integral", '"')


def is_beyond_numbers(claim: Term) -> bool:
    """Whether a claim has a part that stands for no one real number, such as `+ C` or `O(h)`."""
    parts = list(claim.walk())
    indices = {name for p in parts if p.op in ("entry", "sum", "prod") for name in p.args[0].free}
    factors = {arg for part in parts if part.op == "mul" for arg in part.args}
    is_complex = b.var("i") in factors and "i" in claim.free - indices
    return (
        is_complex
        or any(side.op == "add" and _is_constant(side.args[-1]) for side in claim.args)
        or any(map(_is_valueless, parts))
    )


def _is_constant(term: Term) -> bool:
    return term.op in ("var", "entry") and base_of(term.name) == "C"


def _is_valueless(part: Term) -> bool:
    if part.op == "opaque":
        return part.name.startswith(_VALUELESS)
    is_order = part.op == "call" and base_of(part.name) in ("o", "O")
    return is_order or part.op in ("integral", "limit") or part == b.INFINITY


def may_rest_on_convention(claim: Term) -> bool:
    """Whether a usual convention could make a claim true that no small edit does."""
    parts = list(claim.walk())
    return _may_use_another_base(parts) or any(
        part.op == "open"
        or (part.op == "entry" and b.ZERO in part.args)  # x_0 is often 1
        or (part.op == "div" and part.args[1] == b.var("Z"))  # a normaliser takes in any factor
        or (part.name in ("sin", "cos", "tan") and part.args[0].op == "num")  # degrees
        for part in parts
    )


def _may_use_another_base(parts: list[Term]) -> bool:
    if not any(part.name == "log" and len(part.args) == 1 for part in parts):
        return False
    logarithms = [part for part in parts if part.op == "fn" and part.name in ("log", "ln")]
    powers = any(part.op == "pow" and part.args[0].op == "num" for part in parts)
    return powers or any(len(log.args) == 2 or not log.free for log in logarithms)


def have_same_indices(left: Term, right: Term) -> bool:
    """False if one side brings in a size or a shifted index, which an unstated fact may explain."""

    def shifted(side: Term) -> set[Term]:
        entries = (part for part in side.walk() if part.op == "entry")
        return {arg for entry in entries for arg in entry.args if arg.op == "add"}

    return bool(left.free) == bool(right.free) and shifted(left) == shifted(right)


def is_excusable(edit: Edit) -> bool:
    """Whether symmetry, or a name that is only ever 0 or 1, could make the edit change nothing."""
    if edit.kind == Kind.INDEX:
        return any(part.op == "entry" and len(part.args) > 1 for part in edit.result.walk())
    plain, squared = sorted((edit.old, edit.new), key=lambda term: term.op == "pow")
    return squared == b.power(plain, b.TWO) and base_of(plain.name) in _OFTEN_BINARY


def up_to_rounding(claim: Term) -> Term | None:
    """What is left of a claim about numbers if its inputs and its result were rounded."""
    left, right = claim.args
    numerals = [part for part in claim.walk() if part.op == "num"]
    gap = b.fn("abs", b.sub(left, right))
    if places := [len(n.name.partition(".")[2]) for n in numerals if "." in n.name]:
        largest = max([b.ONE, *numerals], key=lambda numeral: float(numeral.name))
        last_place = b.div(b.ONE if claim.free else largest, b.number(10 ** min(places)))
        return b.rel(gap, "<=", b.add(last_place, b.div(b.fn("abs", right), b.number(50))))
    is_whole = right.op == "num" and not left.free and int(right.name) > 2
    return b.rel(gap, "<", b.ONE) if is_whole else None


def with_wider_sums(term: Term) -> Iterator[Term]:
    """`term` with one sum taking in all the terms that follow it."""
    for place, arg in enumerate(term.args):
        before, after = term.args[:place], term.args[place + 1 :]
        if term.op == "add" and after and (wider := reaching_over(arg, b.add(*after))):
            yield b.add(*before, wider)
        yield from (term.with_args(*before, wider, *after) for wider in with_wider_sums(arg))
