"""What a document has stated so far, and which of it bears on a step."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from derive.documents.edits import Kind
from derive.documents.lowering import as_definition, is_random
from derive.documents.notation import Notation
from derive.documents.passages import Passage
from derive.documents.report import Place
from derive.terms import Term

_PER_NAME = 3
_MOST = 8
_THROWAWAY = frozenset("abcfghuvwx")

Key = tuple[str, str]
"""A name, or a piece of notation that acts as one, such as `P(C | X)` with any index on C."""


def keys_of(term: Term, notation: Notation) -> frozenset[Key]:
    """The unknowns of a term. Sizes and indices are left out: nearly every line has them."""
    found: set[Key] = set()
    pending, bound = [term], set()
    while pending:
        part = pending.pop()
        if part.op in ("sum", "prod", "limit", "integral", "forall"):
            bound.add((part.args[0].op, part.args[0].name))
        if is_random(part):
            inner = keys_of(Term("add", part.args[: 1 if part.op == "expect" else None]), notation)
            found.update(("mean", name) for _, name in inner)
            pending += part.args[:1]
        elif part.op in ("prob", "opaque"):
            names = sorted(
                {p.name for p in part.walk() if p.op in ("var", "entry")} - notation.indices
            )
            found.add((part.op, " ".join([part.name, *names])))
        elif part.op == "entry":
            found.add(("entry", part.name))
        elif part.op == "var" and part.name not in notation.indices:
            found.add(("var", part.name))
        elif part.op != "open":
            found.update([("call", part.name.replace("'", ""))] * (part.op == "call"))
            pending += part.args
    return frozenset(found - bound)


def is_name(term: Term) -> bool:
    """Whether an equation with this on one side can be a definition."""
    if term.op == "pow" and term.args[1].op == "num":
        return is_name(term.args[0]) and term.args[0].op in ("var", "entry")
    return term.op in ("var", "entry", "call", "prob", "opaque", "expect")


@dataclass(eq=False)
class Fact:
    statement: Term
    keys: frozenset[Key]
    passage: Passage
    place: Place
    number: int = 0
    """How many displays came before it."""
    derived: bool = False
    """It was proved from other facts, so it adds nothing to them."""
    tainted: Term | None = None
    """The wrong form of its right side, if the document went on with that."""
    live: bool = True
    definition: Term | None = field(init=False)

    def __post_init__(self) -> None:
        self.definition = as_definition(*self.statement.args) if self.is_equation else None

    @property
    def is_equation(self) -> bool:
        return self.statement.op == "rel" and self.statement.name == "="

    def holds_in(self, section: int) -> bool:
        """Whether a step in that section may be called wrong on the strength of this."""
        block = self.passage.block
        return block.section == section or block.assumed or self.definition is not None

    @property
    def head(self) -> Term:
        return self.statement.args[0]


class Facts:
    def __init__(self) -> None:
        self.by_key: dict[Key, list[Fact]] = defaultdict(list)
        self.by_head: dict[Term, Fact] = {}
        self.by_label: dict[str, list[Fact]] = {}
        self.functions: dict[str, Fact] = {}
        self.standing: list[Fact] = []
        """What `derive: assume` comments state."""
        self.seen: set[Key] = set()
        self.previous: Fact | None = None
        """The latest displayed equation."""
        self.displays = 0
        self.excused: set[Kind] = set()
        """The kinds of edit that the prose of this section may account for."""
        self.mistakes: set[tuple[Term, Term]] = set()
        """The two sides of each equation that is known to be wrong."""

    def add(self, fact: Fact, *, heads: bool = False) -> None:
        """`heads` makes it the latest word on its left side, in place of any earlier one."""
        if fact.statement.args[0] == fact.statement.args[1]:
            return
        if heads:
            if (earlier := self.by_head.get(fact.head)) and not fact.derived:
                earlier.live = False
            self.by_head[fact.head] = fact
        if fact.definition and (heads or fact.head.name not in self.functions):
            if earlier := self.functions.get(fact.head.name):
                earlier.live = False
            self.functions[fact.head.name] = fact
        for key in fact.keys:
            self.by_key[key].append(fact)

    def cited(self, labels: Iterable[str]) -> list[Fact]:
        return [fact for label in labels for fact in self.by_label.get(label, ()) if fact.live]

    def about(self, key: Key, section: int) -> list[Fact]:
        """The latest facts on a name. Of earlier sections, only definitions still count."""
        recent = reversed(self.by_key.get(key, [])[-4 * _PER_NAME :])
        found = [
            fact
            for fact in recent
            if fact.live and (fact.passage.block.section == section or _lasts(fact, key))
        ]
        found.sort(key=lambda fact: not _defines(fact, key))
        return found[:_PER_NAME]

    def constraints(self, keys: frozenset[Key], section: int) -> list[Fact]:
        """What comments assume, and the inequalities that speak of these names alone."""
        near = {fact: None for key in sorted(keys) for fact in self.about(key, section)}
        signs = [fact for fact in near if not fact.is_equation and fact.keys <= keys]
        assumed = [fact for fact in self.standing[-50:] if fact.keys & keys or not fact.keys]
        return [*dict.fromkeys([*assumed[-_MOST:], *signs[:_MOST]])]

    def definitions(self, keys: Iterable[Key], section: int) -> list[Fact]:
        """The latest definition of each name, and of the names in those."""
        found: list[Fact] = []
        pending, seen = sorted(keys), set(keys)
        while pending and len(found) < _MOST:
            key = pending.pop(0)
            for fact in self.about(key, section)[:1]:
                if _defines(fact, key) and fact not in found:
                    found.append(fact)
                    pending += sorted(fact.keys - seen)
                    seen |= fact.keys
        return found

    def around(self, keys: frozenset[Key], section: int, kept: list[Fact]) -> list[Fact]:
        """`kept`, and the facts within two names of `keys` that can constrain them."""
        found = list(kept)
        for _ in range(2):
            reach = keys.union(*(fact.keys for fact in found))
            near = {fact: None for key in sorted(reach) for fact in self.about(key, section)}
            fresh = [fact for fact in near if fact not in found and len(fact.keys - reach) < 3]
            fresh.sort(key=lambda fact: (len(fact.keys - reach), -fact.number))
            found += fresh[:3]
        return found


def without_loose(facts: list[Fact], keys: frozenset[Key]) -> list[Fact]:
    """Drop each fact with a name that nothing else mentions: that name can absorb it."""
    while True:
        counts = Counter(key for fact in facts for key in fact.keys)
        tight = [f for f in facts if all(counts[key] > 1 or key in keys for key in _loose_keys(f))]
        if len(tight) == len(facts):
            return facts
        facts = tight


def _loose_keys(fact: Fact) -> Iterable[Key]:
    """A definition is needed for the name that it defines, whatever else it brings in."""
    if fact.is_equation and fact.head.op in ("var", "entry", "call") and not is_random(fact.head):
        return [key for key in fact.keys if _defines(fact, key)]
    return fact.keys


def _lasts(fact: Fact, key: Key) -> bool:
    """Whether a fact outlives its section: a definition does, but no throwaway or mere value."""
    is_value = fact.keys == {key} and key[0] == "var"
    return _defines(fact, key) and key[1] not in _THROWAWAY and not is_value


def _defines(fact: Fact, key: Key) -> bool:
    if not fact.is_equation or not is_name(fact.head):
        return False
    head = fact.head.args[0] if fact.head.op == "pow" else fact.head
    if head.op in ("prob", "opaque"):
        return key[0] == head.op and key[1].startswith(head.name) and key in _head_keys(fact)
    return head.name == key[1] and (head.op == key[0] or head.op == "call")


def _head_keys(fact: Fact) -> set[Key]:
    names = {part.name for part in fact.head.walk()}
    return {key for key in fact.keys if names.issuperset(key[1].split(" ")[-1:])}
