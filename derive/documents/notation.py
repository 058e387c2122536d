"""What a document's names stand for, as far as the way that it uses them shows."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from derive.documents.passages import Passage
from derive.reader.context import RANGED, Slot, mapped, slots, with_label
from derive.terms import Term
from derive.terms.build import ONE, integer_value, number, var
from derive.terms.names import parse_name

_NOT_REAL = re.compile(r"(?:\\mathbb|\\)?\{?(?:[Rℝ]\}?\^(?!\{?[+*])|ℂ)|\\(?:mathbb\{?)?C")
_TWO_VALUES = re.compile(r"\\in\\\{(?:[-+]?1,[-+]?1|\\pm1)\\\}|;\\pm1;|;Ber")
_INDEX_LETTERS = frozenset("ijklmnt")
_SIZE_LETTERS = frozenset("KNM")
_CAPITALS = frozenset("ABCDEFGHIJKLMNOPQRSTUVWXYZΣΛΦΨΩΘ")


def base_of(name: str) -> str:
    parts = parse_name(name)
    return parts.base if parts else name


def is_bold(name: str) -> bool:
    return "bold:" in name or "vec:" in name


def index_names(index: Term) -> frozenset[str] | None:
    """The letters of an index such as `i + 1`, or None if it is no arithmetic on letters."""
    plain = all(
        p.op in ("var", "add", "neg", "mul") or integer_value(p) is not None for p in index.walk()
    )
    return index.free if plain else None


class Notation:
    def __init__(self, passages: list[Passage]) -> None:
        self.sizes: set[str] = set()
        self.bound: set[str] = set()
        self.twins: dict[str, str] = {}
        """For each name that is probably in the wrong case, the name that is meant."""
        self.random: set[str] = set()
        self.two_valued = {name for passage in passages for name in _two_valued(passage)}
        """The letters that are only ever ±1, or 0 and 1, so that their powers simplify."""
        self.matrices: dict[int, set[str]] = defaultdict(set)
        """By section, the plain letters that may be matrices or vectors."""
        self.formulas: dict[tuple[int, str], set[str]] = defaultdict(set)
        """By section, the letters in the formulas that a plain name is set equal to."""
        self.domains: dict[str, set[Term]] = defaultdict(set)
        self.ranges: dict[Slot, dict[tuple[Term, Term], None]] = defaultdict(dict)
        self.letter_ranges: dict[str, tuple[Term, Term]] = {}
        self.unknown: dict[str, tuple[str, str, int]] = {}
        """The op, name and number of arguments that each made-up call stands for."""
        self.outcomes: dict[str, str] = {}
        """For each family of values at the outcomes of an expectation, the name as written."""
        self._counts_by_stem: Counter[str] = Counter()
        self._joined: dict[object, object] = {}
        self._fresh: dict[object, str] = {}
        parts = [part for passage in passages for term in _terms(passage) for part in term.walk()]
        self.names = {part.name for part in parts}
        for part in parts:
            self._note_binder(part)
        self.indices = self.bound | self.sizes | _INDEX_LETTERS | _SIZE_LETTERS
        entries = [part for part in parts if part.op == "entry"]
        self.families = {(e.name, len(e.args)) for e in entries if self._is_indexed(e)}
        for passage in passages:
            self._settle(passage)
        scalars: set[str] = set()
        for passage in passages:
            for term in _terms(passage):
                for part in term.walk():
                    self._note_range(part)
                    self._note_shape(part, passage.block.section, scalars)
        self.scalars = scalars | self.sizes
        for passage in passages:
            self.matrices[passage.block.section].update(_declared_not_real(passage))
            self._note_vectors(passage)

    def fresh(self, key: object, stem: str) -> str:
        """A name that the document does not use, the same one each time that `key` comes."""
        if key not in self._fresh:
            name = stem
            while name in self.names:
                self._counts_by_stem[stem] += 1
                name = f"{stem}_{self._counts_by_stem[stem]}"
            self.names.add(name)
            self._fresh[key] = name
        return self._fresh[key]

    def _note_binder(self, part: Term) -> None:
        if part.op in RANGED or part.op == "in":
            index, lower, upper = part.args[:3]
            if upper.op != "open":
                self.sizes |= (index_names(upper) or set()) | (index_names(lower) or set())
            elif upper.args:
                self.domains[base_of(index.name)].add(upper.args[0])
            is_used = part.op != "in" and any(slots(index, part.args[3]))
            if index.op == "var" and (upper.op != "open" or is_used) and index.name not in "xyz":
                self.bound.add(index.name)

    def _is_indexed(self, entry: Term) -> bool:
        letters = [index_names(arg) for arg in entry.args]
        return any(letters) and all(n is not None and n <= self.indices for n in letters)

    def _settle(self, passage: Passage) -> None:
        """Make `σ_x` and `β_0` names of their own, unless the document indexes `σ` or `β`."""
        for chain, sides in passage.chains:
            for place, side in enumerate(sides):
                readings = tuple(mapped(term, self._settled) for term in side.readings)
                sides[place] = side._replace(readings=readings)
            for link, side in zip(chain.links, sides, strict=False):
                if link.sign == r"\sim" and side.readings:
                    self.random.add(side.readings[0].name)
            name, value = (side.readings[:1] for side in sides[:2])
            if name and value and name[0].op == "var" and chain.links[0].sign in ("=", ":="):
                self.formulas[passage.block.section, name[0].name] |= value[0].free
        passage.asides = [mapped(term, self._settled) for term in passage.asides]

    def _settled(self, part: Term) -> Term:
        if part.op == "call" and part.name[-1] == "_" and not self._counts(part.args[0]):
            label = part.args[0].name.rpartition(":")[2] if not part.args[0].args else ""
            if name := with_label(part.name[:-1], label):
                return Term("call", part.args[1:], name)
        if part.op != "entry" or self._is_indexed(part):
            return part
        if all(integer_value(arg) is not None for arg in part.args):
            digits = part.args[0].name
            if len(digits) == 2 and len(part.args) == 1 and (part.name, 2) in self.families:
                return part.with_args(*(number(int(digit)) for digit in digits))
            if (part.name, len(part.args)) in self.families:
                return part
        label = "".join(arg.name if not arg.args else "?" for arg in part.args)
        name = with_label(part.name, label) if self.bound.isdisjoint(part.free) else None
        return var(name) if name else Term("opaque", part.args, part.name + "_")

    def _counts(self, index: Term) -> bool:
        return integer_value(index) is not None or bool(index.free & self.indices)

    def _note_range(self, part: Term) -> None:
        if part.op == "in" and part.args[0].op == "var" and part.args[2].free:
            self.letter_ranges.setdefault(part.args[0].name, (part.args[1], part.args[2]))
        if part.op not in RANGED:
            return
        index, lower, upper, body = part.args[:4]
        filled = list(slots(index, body))
        if upper.op == "open":
            for slot in filled:
                self._joined[self._root(slot)] = self._root(filled[0])
        elif index_names(upper) is not None and (lower.free | upper.free).isdisjoint(self.bound):
            self.letter_ranges.setdefault(index.name, (lower, upper))
            for slot in filled:
                self.ranges[slot][lower, upper] = None

    def _root(self, key: object) -> object:
        while (parent := self._joined.get(key, key)) != key:
            key = parent
        return key

    def written_ranges(self, index: Term, body: Term) -> list[tuple[Term, Term]]:
        return list(
            {span: None for slot in slots(index, body) for span in self.ranges.get(slot, ())}
        )

    def range_of(self, index: Term, body: Term) -> tuple[Term, Term]:
        """What an index runs over when no limits are written beside it."""
        if written := self.written_ranges(index, body):
            return max(written, key=_width)
        slot = next(slots(index, body), None)
        if slot is None and index.name in self.letter_ranges:
            return self.letter_ranges[index.name]
        return ONE, var(self.fresh(("size", self._root(slot or index.name)), "N"))

    def _note_shape(self, part: Term, section: int, scalars: set[str]) -> None:
        if part.op == "transpose" and part.args[0].op != "call":
            self.matrices[section].update(_operands(part.args[0]))
        elif part.op == "div":
            scalars.update(_operands(part.args[1]))
        elif part.op in ("fn", "expect", "root") and part.name != "abs":
            scalars.update(_operands(part.args[0]))
        elif part.op == "pow":
            scalars.update(_operands(part.args[1]))

    def _note_vectors(self, passage: Passage) -> None:
        """What stands to the right of a known matrix is a matrix or a vector too."""
        known = self.matrices[passage.block.section]
        for part in (part for term in _terms(passage) for part in term.walk() if known):
            before = part.args[-2] if part.op == "mul" else part
            if before is not part and (
                before.op == "transpose" or before.name in known & _CAPITALS
            ):
                known.update(set(_operands(part.args[-1])) - self.scalars)

    def may_be_matrix(self, term: Term, section: int) -> bool:
        name = term.name
        if is_bold(name):
            return term.op != "entry" or len(term.args) == 1
        family = "".join(name.partition("_")[:2])  # x_1 may have become a name of its own
        if not {_shape_name(term), family if term.op == "var" else ""}.isdisjoint(
            self.matrices.get(section, ())
        ):
            return True
        is_number = name in self.scalars or name in self.random or "bar:" in name
        return term.op == "var" and base_of(name) in _CAPITALS and not is_number


def _declared_not_real(passage: Passage) -> Iterator[str]:
    """The names in `u, v ∈ ℝ^n` or `z ∈ ℂ`."""
    names = []
    for items in (span.items for span in passage.layout.asides):
        if items[0].isalpha():
            names.append(items[0] + "_" * (items[1:2] == ["_"]))
        if r"\in" in items:
            yield from names if _NOT_REAL.match("".join(items[items.index(r"\in") + 1 :])) else ()
            names = []


def _two_valued(passage: Passage) -> Iterator[str]:
    stated = [span.items for span in passage.layout.asides]
    for chain in passage.layout.chains:
        stated.append([item for side in chain.sides[:2] for item in (*side.items, ";")])
    return (items[0] for items in stated if _TWO_VALUES.search("".join(items)))


def _shape_name(term: Term) -> str:
    return term.name + "_" * len(term.args)


def _operands(term: Term) -> Iterator[str]:
    """The names that a sum or product is made of."""
    if term.op in ("var", "entry"):
        yield _shape_name(term)
    elif term.op in ("add", "neg", "mul", "pow"):
        for arg in term.args[: 1 if term.op == "pow" else None]:
            yield from _operands(arg)


def _width(span: tuple[Term, Term]) -> tuple[bool, int]:
    lower, upper = span
    shift = sum(integer_value(part) or 0 for part in (upper.args if upper.op == "add" else [upper]))
    return bool(upper.free), shift - (integer_value(lower) or 0)


def _terms(passage: Passage) -> Iterator[Term]:
    yield from (side.readings[0] for _, sides in passage.chains for side in sides if side.readings)
    yield from passage.asides
