"""The small slips that writers make, as the edits that would undo them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import replaced


class Kind(StrEnum):
    """The likelier slips come first."""

    SIGN = auto()
    INDEX = auto()
    POWER = auto()
    DERIVATIVE = auto()
    LIMIT = auto()
    FACTOR = auto()
    NAME = auto()
    DIRECTION = auto()


class Edit(NamedTuple):
    kind: Kind
    old: Term
    new: Term
    result: Term
    """The whole side after the edit."""


def edits_of(side: Term, other: Term, facts: Sequence[Term]) -> list[Edit]:
    """Each change of one part of `side`, and each change of a part wherever it is repeated."""
    found = [_flip(side), *_Finder(side, other, facts).inside(side, "")]
    counts = Counter((edit.old, edit.new) for edit in found)
    found += [
        edit._replace(result=replaced(side, {edit.old: edit.new}))
        for edit in found
        if counts[edit.old, edit.new] > 1 and edit.old.op != "num" and edit.kind != Kind.NAME
    ]
    first: dict[Term, Edit] = {}
    for edit in found:
        first.setdefault(edit.result, edit)
    return sorted(first.values(), key=lambda edit: list(Kind).index(edit.kind))


def _flip(term: Term) -> Edit:
    negated = term.args[0] if term.op == "neg" else b.neg(term)
    return Edit(Kind.SIGN, term, negated, negated)


def _names(term: Term) -> dict[Term, None]:
    return {part: None for part in term.walk() if part.op in ("var", "entry")}


class _Finder:
    def __init__(self, side: Term, other: Term, facts: Sequence[Term]) -> None:
        parts = [part for term in (side, other, *facts) for part in term.walk()]
        limits = [part.args[2] for part in parts if part.op in ("sum", "prod")]
        self.sizes = {name: None for limit in limits for name in _names(limit) if not name.args}
        subscripts = (arg for part in parts if part.op in ("entry", "delta") for arg in part.args)
        self.indices = self.sizes | {arg: None for arg in subscripts if arg.op in ("var", "num")}
        self.labelled = {part: None for part in parts if part.op == "var" and "_" in part.name}
        # A name that is missing from one side may have been replaced on purpose.
        self.shared = [n for n in _names(side) if n in _names(other) and n not in self.indices]
        self.inner = list(_names(other)) if other.op == "diff" else []
        entries = {part: None for part in parts if part.op == "entry"}
        self.indexed = list(entries)[:6] if other.op == "diff" else []

    def inside(self, term: Term, parent: str) -> Iterator[Edit]:
        for kind, new in (*self.changes(term), *self.additions(term, parent)):
            yield Edit(kind, term, new, new)
        for place in _editable(term):
            arg = term.args[place]
            is_exponent = (term.op, place) == ("pow", 1)
            signed = term.op == "add" or is_exponent or arg.op == "neg" or term.name == "exp"
            for edit in (*[_flip(arg)] * signed, *self.inside(arg, term.op)):
                args = (*term.args[:place], edit.result, *term.args[place + 1 :])
                yield edit._replace(result=term.with_args(*args))

    def changes(self, term: Term) -> Iterator[tuple[Kind, Term]]:
        match term:
            case Term("entry" | "delta", args):
                for place, arg in enumerate(args):
                    for index in (index for index in self.indices if index != arg):
                        yield Kind.INDEX, term.with_args(*args[:place], index, *args[place + 1 :])
            case Term("var", _, name) if "_" in name:
                stem = name.partition("_")[0] + "_"
                kin = (other for other in self.labelled if other.name.startswith(stem))
                yield from ((Kind.INDEX, other) for other in kin if other != term)
            case Term("pow", (base, exponent)) if (power := b.integer_value(exponent)) is not None:
                for other in filter(None, (power - 1, power + 1, power * 2)):
                    yield Kind.POWER, base if other == 1 else b.power(base, b.number(other))
            case Term("call", (argument,), name) if len(name.rstrip("'")) == 1:
                for other_name in sorted({name + "'", name.removesuffix("'")} - {name}):
                    yield Kind.DERIVATIVE, Term("call", (argument,), other_name)
            case Term("sum" | "prod", (index, lower, upper, *rest)) if upper.op != "open":
                for step in (1, -1):
                    yield Kind.LIMIT, term.with_args(index, _shifted(lower, step), upper, *rest)
                    yield Kind.LIMIT, term.with_args(index, lower, _shifted(upper, step), *rest)
            case Term("div", (top, bottom)):
                yield Kind.FACTOR, term.with_args(bottom, top)
        if term in self.shared:
            yield from ((Kind.NAME, name) for name in self.shared if name != term)

    def additions(self, term: Term, parent: str) -> Iterator[tuple[Kind, Term]]:
        """A square or a factor that was lost, or put in by mistake."""
        if term.op in ("var", "entry", "add") and parent in ("mul", "div", "root", "fn", "add"):
            yield Kind.POWER, b.power(term, b.TWO)
        if term.op == "num" and parent in ("mul", "div") and "." not in term.name:
            value = int(term.name)
            near = {1, value - 1, value + 1, value * 2} - {0, value}
            yield from ((Kind.FACTOR, b.number(other)) for other in sorted(near))
        if parent == "sum":
            indexed = (name for name in self.indexed if not name.free.isdisjoint(term.free))
            yield from ((Kind.FACTOR, b.mul(term, name)) for name in indexed)
        if parent in ("", "add") and term.op != "num":
            for factor in (b.TWO, *self.sizes, *self.inner):
                yield Kind.FACTOR, b.mul(factor, term)
                yield Kind.FACTOR, b.div(term, factor)


def _editable(term: Term) -> Sequence[int]:
    """The places of the arguments that an edit may be in."""
    if term.op == "entry":
        return [place for place, arg in enumerate(term.args) if arg.op == "add"]
    if term.op in ("sum", "prod"):
        return [3]
    return [0] if term.op in ("diff", "expect") else range(len(term.args))


def _shifted(limit: Term, step: int) -> Term:
    parts = limit.args if limit.op == "add" else (limit,)
    shift = step + sum(b.integer_value(part) or 0 for part in parts)
    rest = [part for part in parts if b.integer_value(part) is None]
    return b.add(*rest, *([b.number(shift)] if shift or not rest else []))
