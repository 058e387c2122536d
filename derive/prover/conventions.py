"""What a formula takes for granted about its sizes and indices, as explicit assumptions."""

from collections.abc import Iterable
from typing import NamedTuple

from derive.errors import DeriveError
from derive.kernel.definitions import as_definition
from derive.kernel.instances import Slot
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import symbol_of
from derive.terms.tree import BINDERS
from derive.terms.unrolling import whole_number


class Range(NamedTuple):
    lower: Term
    upper: Term


_Place = Slot | Range | str
"""What a free index takes its range from: a slot, a range itself, or another free index."""


class UnclearRange(DeriveError):
    """A free index fills slots whose ranges cannot be compared."""


class Conventions:
    """Watches statements go by, and says which assumptions each new one needs."""

    def __init__(self) -> None:
        self.settled: set[str] = set()
        """The names that need no convention, or already have one."""
        self._ranges: dict[str, Range] = {}
        self._slots: dict[Slot, dict[tuple[Range, int], None]] = {}
        self._sizes: dict[str, None] = {}
        self._indices: dict[str, list[tuple[_Place, int]]] = {}

    def needed_by(self, assumed: Iterable[Term], claimed: Iterable[Term] = ()) -> list[Term]:
        self._sizes, self._indices = {}, {}
        for part in (part for statement in assumed for part in b.conjuncts(statement)):
            if part.op == "in" and part.args[0].op == "var":
                self.settled.add(part.args[0].name)
                self._ranges[part.args[0].name] = Range(*part.args[1:])
            definition = as_definition(part)
            is_function = definition and definition.head.op == "call"
            self._visit(part, dict.fromkeys(part.args[0].free) if is_function else {})
        for statement in claimed:
            self._visit(statement, {})
        sizes = [name for name in self._sizes if name not in self.settled]
        self.settled.update(sizes)
        indices = [name for name in self._indices if name not in self.settled]
        self._ranges.update((name, self._range(name, {name})) for name in indices)
        self.settled.update(indices)
        return [
            *(b.within(b.var(name), b.ONE, b.INFINITY) for name in sizes),
            *(b.within(b.var(name), *self._ranges[name]) for name in indices),
        ]

    def _visit(self, term: Term, bound: dict[str, Range | None]) -> None:
        if term.op in ("sum", "prod", "forall", "in"):
            for limit in term.args[1:3]:
                names = (part.name for part in _arithmetic(limit) if part.name not in bound)
                self._sizes.update(dict.fromkeys(names))
            for skipped in term.args[4:]:
                self._note(skipped, bound, Range(*term.args[1:3]))
        elif term.op == "entry":
            for place, arg in enumerate(term.args):
                self._note(arg, bound, (symbol_of(term), place))
        elif term.op == "delta":
            for arg, other in (term.args, term.args[::-1]):
                partner = bound.get(other.name, other.name) if other.op == "var" else None
                self._note(arg, bound, partner or "")
        for place, arg in enumerate(term.args):
            if BINDERS.get(term.op) == place:
                limits = Range(*term.args[1:3])
                is_plain = term.op != "limit" and not any(
                    limit.free & bound.keys() for limit in limits
                )
                self._visit(arg, {**bound, term.args[0].name: limits if is_plain else None})
            elif arg.args:
                self._visit(arg, bound)

    def _note(self, index: Term, bound: dict[str, Range | None], place: _Place) -> None:
        base, offset = _split(index)
        if base is None or base.op != "var":
            for part in _arithmetic(index):
                if part.name not in bound:
                    self._indices.setdefault(part.name, [])
        elif base.name not in bound:
            self._indices.setdefault(base.name, []).append((place, offset))
        elif (limits := bound[base.name]) and not isinstance(place, str | Range):
            self._slots.setdefault(place, {})[limits, offset] = None

    def _range(self, name: str, seen: set[str]) -> Range:
        found = self._candidates(name, seen)
        if not found:
            return Range(b.MINUS_INFINITY, b.INFINITY)
        for candidate in found:
            if all(_covers(candidate, other) for other in found):
                return candidate
        raise UnclearRange(
            f"the range of the index {name} cannot be told from the sums around it; "
            f"give it, as in {name} \\in \\{{1, \\dots, K\\}}"
        )

    def _candidates(self, name: str, seen: set[str]) -> list[Range]:
        """Ranges from bare subscripts, or failing those from shifted ones such as `i + 1`."""
        found: list[tuple[Range, int]] = []
        for place, offset in self._indices.get(name, ()):
            if isinstance(place, str):
                if place in self._ranges and not any(map(b.is_infinite, self._ranges[place])):
                    found.append((self._ranges[place], -offset))
                elif place not in seen and place not in self.settled:
                    found += ((r, -offset) for r in self._candidates(place, seen | {place}))
            elif not isinstance(place, Range):
                found += ((r, own - offset) for r, own in self._slots.get(place, ()))
            else:
                found.append((place, -offset))
        found = [item for item in found if name not in item[0][0].free | item[0][1].free]
        chosen = [item for item in found if not item[1]] or found
        return [Range(_shifted(lower, by), _shifted(upper, by)) for (lower, upper), by in chosen]


def _arithmetic(term: Term) -> list[Term]:
    """The variables of a limit or an index, but not those that only index an entry in it."""
    if term.op == "var":
        return [term]
    is_arithmetic = term.op in ("add", "neg", "mul", "div", "pow")
    return [name for arg in term.args for name in _arithmetic(arg)] if is_arithmetic else []


def _split(term: Term) -> tuple[Term | None, int]:
    """`K - 1` as K and -1."""
    parts = term.args if term.op == "add" else (term,)
    rest = [part for part in parts if whole_number(part) is None]
    return b.add(*rest) if rest else None, sum(whole_number(part) or 0 for part in parts)


def _shifted(limit: Term, by: int) -> Term:
    if not by or b.is_infinite(limit):
        return limit
    base, offset = _split(limit)
    if base is None:
        return b.number(offset + by)
    return b.add(base, b.number(offset + by)) if offset + by else base


def _covers(wide: Range, narrow: Range) -> bool:
    return _at_most(wide[0], narrow[0]) and _at_most(narrow[1], wide[1])


def _at_most(small: Term, large: Term) -> bool:
    (first, low), (second, high) = _split(small), _split(large)
    if small == b.MINUS_INFINITY or large == b.INFINITY:
        return True
    is_size = first is None and second is not None and second.op == "var"
    return low <= high + is_size and (first == second or is_size)
