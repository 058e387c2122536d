"""The notation of statements, and the way in to all notation."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from derive.render.layout import (
    BESIDE,
    COMMA,
    WIDE,
    Accent,
    Fence,
    Node,
    Sign,
    bracketed,
    joined,
    row,
)
from derive.render.quantities import Quantities
from derive.terms import Term
from derive.terms.build import INFINITY, MINUS_INFINITY, integer_value, number, unquantified

_IN, _FOR_ALL, _DOTS = Sign("relation", "∈"), Sign("sign", "∀"), Sign("sign", "…")
_DIRECTIONS = ({"=", "<", "<="}, {"=", ">", ">="})


def notation(
    term: Term,
    *,
    flat: bool = False,
    stacks_scripts: bool = True,
    changed: Collection[int] = (),
    is_defined: str = "is defined",
) -> Node:
    """Lay a term out: on one line if `flat`, and with fractions in scripts if `stacks_scripts`."""
    quantities = Quantities(flat=flat, stacks_scripts=stacks_scripts, changed=changed)
    return _Statements(quantities, is_defined).whole(term)


class _Statements:
    def __init__(self, quantities: Quantities, is_defined: str) -> None:
        self.quantities, self.at, self.is_defined = quantities, quantities.at, is_defined

    def whole(self, term: Term) -> Node:
        """One range that governs one relation comes after it, as in a book."""
        if all(len(part.args) == 4 for part in term.walk() if part.op == "forall"):
            binders, body = unquantified(term)
            is_one_chain = body.op == "rel" or (body.op == "and" and len(_chains(body.args)) == 1)
            if is_one_chain and len({binder[1:] for binder in binders}) == 1:
                indices = joined(COMMA, [self.at(binder[0]) for binder in binders])
                return row(self.statement(body), WIDE, self._for_all(indices, *binders[0][1:]))
        return self.statement(term)

    def statement(self, term: Term) -> Node:
        args = term.args
        match term.op, len(args):
            case "and", count if count > 1:
                if sides := _equivalent_sides(term):
                    return joined(Sign("connective", "⟺"), [self._side(side) for side in sides])
                return joined(Sign("connective", "∧"), list(map(self._chain, _chains(args))))
            case "implies", 2:
                then = self.statement(args[1]) if args[1].op == "forall" else self._side(args[1])
                return row(self._side(args[0]), Sign("connective", "⟹"), then)
            case "forall", 4:
                head = self._for_all(self.at(args[0]), args[1], args[2])
                return row(head, Sign("comma", ":"), self.statement(args[3]))
            case "in", 3:
                return row(self.at(args[0]), _IN, self._integers(args[1], args[2]))
            case "defined", 1:
                return row(self.at(args[0]), Sign("text", " " + self.is_defined))
        return self.at(term)

    def _side(self, term: Term) -> Node:
        node = self.statement(term)
        is_loose = term.op in ("implies", "forall") or _equivalent_sides(term)
        return bracketed(node) if is_loose else node

    def _chain(self, links: list[Term]) -> Node:
        if len(links) == 1:
            node = self.statement(links[0])
            return bracketed(node) if links[0].op in ("and", "implies", "forall") else node
        rest = (part for link in links for part in self.quantities.relation(link))
        return row(self.at(links[0].args[0]), *rest)

    def _for_all(self, indices: Node, lower: Term, upper: Term) -> Node:
        return row(_FOR_ALL, BESIDE, indices, _IN, self._integers(lower, upper))

    def _integers(self, lower: Term, upper: Term) -> Node:
        first, last = integer_value(lower), integer_value(upper)
        if (lower, upper) == (MINUS_INFINITY, INFINITY):
            return Accent("bb", Sign("letter", "Z"))
        if lower == MINUS_INFINITY:
            members = [_DOTS, self.at(upper)]
        elif upper == INFINITY:
            second = [] if first is None else [self.at(number(first + 1))]
            members = [self.at(lower), *second, _DOTS]
        elif first is not None and last is not None and 0 < last - first < 3:
            middle = [self.at(number(n)) for n in range(first + 1, last)]
            members = [self.at(lower), *middle, self.at(upper)]
        else:
            members = [self.at(lower), _DOTS, self.at(upper)]
        return Fence("{", joined(COMMA, members), "}")


def _chains(statements: Sequence[Term]) -> list[list[Term]]:
    """Group relations that share a side and point one way: `0 < y < 1`."""
    chains: list[list[Term]] = []
    relations: set[str] = set()
    for statement in statements:
        last = chains[-1][-1] if chains else None
        relations.add(statement.name)
        if (
            last is not None
            and last.op == statement.op == "rel"
            and last.args[1:] == statement.args[:1]
            and any(relations <= direction for direction in _DIRECTIONS)
        ):
            chains[-1].append(statement)
        else:
            chains.append([statement])
            relations = {statement.name}
    return chains


def _equivalent_sides(term: Term) -> list[Term]:
    """The statements of `A ⟺ B ⟺ …`, if `term` is each of those implications in turn."""
    if term.op != "and" or any(arg.op != "implies" or len(arg.args) != 2 for arg in term.args):
        return []
    sides = [arg.args[0] for arg in term.args[:1]] + [arg.args[1] for arg in term.args[::2]]
    expected = [pair for a, b in pairwise(sides) for pair in ((a, b), (b, a))]
    return sides if expected == [arg.args for arg in term.args] else []
