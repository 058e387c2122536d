"""The small slips that writers make, as the edits that would undo them."""

from collections.abc import Iterator
from typing import NamedTuple

from derive.documents.notation import Notation
from derive.reader.context import mapped
from derive.terms import Term
from derive.terms import build as b


class Edit(NamedTuple):
    kind: str
    """`sign`, `index`, `limit`, `power`, `factor` or `derivative`."""
    old: Term
    new: Term
    result: Term
    """The whole term after the edit."""


def edits_of(term: Term, claim: Term, notation: Notation) -> list[Edit]:
    """Each change of one part of `term`, then each change of a part wherever it is repeated."""
    indices = {
        index: None
        for part in claim.walk()
        for index in (
            part.args if part.op in ("entry", "delta") else part.args[2:3] * (part.op == "sum")
        )
        for index in (index, *index.args[:1] * (index.op == "add"))
        if index.op in ("var", "num")
    }
    names = [part for part in claim.walk() if part.op == "var"]
    finder = _Finder(list(indices), list(dict.fromkeys(names)), notation)
    found = [Edit("sign", term, _negated(term), _negated(term)), *finder.inside(term)]
    seen: set[tuple[Term, Term]] = set()
    for edit in list(found):
        if (edit.old, edit.new) in seen and edit.old.op != "num":
            everywhere = mapped(term, lambda part, e=edit: e.new if part == e.old else part)  # type: ignore[misc]
            found.append(edit._replace(result=everywhere))
        seen.add((edit.old, edit.new))
    order = ("sign", "index", "power", "derivative", "limit", "factor")
    return sorted(
        {edit.result: edit for edit in found[::-1]}.values(), key=lambda e: order.index(e.kind)
    )


def _negated(term: Term) -> Term:
    return term.args[0] if term.op == "neg" else b.neg(term)


class _Finder(NamedTuple):
    indices: list[Term]
    names: list[Term]
    notation: Notation

    def inside(self, term: Term, parent: str = "") -> Iterator[Edit]:
        for kind, new in self.changes(term, parent):
            yield Edit(kind, term, new, new)
        if term.op == "entry":
            places: range | list[int] = [n for n, arg in enumerate(term.args) if arg.op == "add"]
        elif term.op in ("sum", "prod"):
            places = [n for n in (2, 3) if term.args[n].op != "open"]
        else:
            places = range(
                term.op in ("integral", "limit"),
                1 if term.op in ("diff", "expect") else len(term.args),
            )
        for place in places:
            arg = term.args[place]
            signed = term.op == "add" or (arg.op != "add" and term.op in ("fn", "call", "sum"))
            signed |= (term.op, place) == ("pow", 1) or (arg.op == "neg" and term.op != "neg")
            flips = [Edit("sign", arg, _negated(arg), _negated(arg))] * (
                signed and arg.op != "var" or term.op in ("add", "pow") and signed
            )
            for edit in (*flips, *self.inside(arg, term.op)):
                args = (*term.args[:place], edit.result, *term.args[place + 1 :])
                yield edit._replace(result=term.with_args(*args))

    def changes(self, term: Term, parent: str) -> Iterator[tuple[str, Term]]:
        match term:
            case Term("entry" | "delta", args):
                for place, arg in enumerate(args):
                    for index in self.indices:
                        if index != arg:
                            yield "index", term.with_args(*args[:place], index, *args[place + 1 :])
            case Term("var", _, name) if "_" in name:
                stem = name.partition("_")[0] + "_"
                others = {other.name for other in self.names if other.name.startswith(stem)}
                yield from (("index", b.var(other)) for other in sorted(others - {name}))
            case Term("pow", (base, exponent)) if (power := b.integer_value(exponent)) is not None:
                for other in (power - 1, power + 1, power * 2):
                    if other:
                        yield "power", base if other == 1 else b.power(base, b.number(other))
            case Term("call", args, name) if len(args) == 1 and len(name.rstrip("'")) == 1:
                yield "derivative", Term("call", args, name + "'")
                if name.endswith("'"):
                    yield "derivative", Term("call", args, name[:-1])
            case Term("sum" | "prod", (index, lower, upper, *rest)) if upper.op != "open":
                for step in (1, -1):
                    yield "limit", term.with_args(index, _shifted(lower, step), upper, *rest)
                    yield "limit", term.with_args(index, lower, _shifted(upper, step), *rest)
            case Term("div", (top, bottom)):
                yield "factor", term.with_args(bottom, top)
            case Term("num", _, "2") if parent in ("mul", "div"):
                yield "factor", b.ONE
        if term.op in ("var", "entry", "add") and parent in ("mul", "div", "root", "fn"):
            yield "power", b.power(term, b.TWO)
        if parent in ("", "add") and term.op != "num":
            yield "factor", b.mul(b.TWO, term)
            yield "factor", b.div(term, b.TWO)


def _shifted(limit: Term, step: int) -> Term:
    parts = limit.args if limit.op == "add" else (limit,)
    shift = step + sum(b.integer_value(part) or 0 for part in parts)
    rest = [part for part in parts if b.integer_value(part) is None]
    return b.add(*rest, *([b.number(shift)] if shift or not rest else []))
