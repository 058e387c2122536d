"""One link of a chain, and what its place in the argument says about it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from derive.documents import prose
from derive.documents.edits import Kind
from derive.documents.facts import Fact, Facts, Key, is_name, keys_of
from derive.documents.layout import ARROWS
from derive.documents.lowering import is_random
from derive.documents.notation import Notation, base_of
from derive.documents.passages import Passage
from derive.terms import Term
from derive.terms import build as b

_NEARBY = 6
"""Displays after which an equation with the same left side may be about something else."""
_SUBSTANTIAL = 15
"""Nodes above which two equations do not differ by one sign unless one copies the other."""


class Latitude(NamedTuple):
    """How much it takes to call a step wrong."""

    kinds: frozenset[Kind] = frozenset(Kind) - {Kind.DIRECTION}
    """The edits that count as undoing a slip."""
    copies: bool = False
    """Whether an edit counts if all that it makes is a copy of the other side, or of a fact."""
    algebra: bool = False
    """Whether the step can be wrong with no edit at hand."""


@dataclass
class Step:
    notation: Notation
    facts: Facts
    passage: Passage
    readings: list[Term]
    """The relation, as it is usually read and then in any other way."""
    continues: bool
    head: Term
    """The first side of its chain."""
    lead: str
    """The arrow or word before its chain."""
    note: str
    """What stands over its sign."""
    in_doubt: bool
    """Words beside it may give a reason that the formulas do not, or it is ambiguous."""
    is_solved: bool
    """Its chain ends in 0, so a factor may be dropped along the way."""
    hypotheses: tuple[Term, ...]
    sound: Term | None
    """If its chain has gone wrong, the last side before that."""

    def __post_init__(self) -> None:
        self.claim = self.readings[0]
        self.left, self.right = self.claim.args
        self.section = self.passage.block.section
        self.is_equation = self.claim.name == "="
        is_first = self.is_equation and not self.continues
        self.restated = self.facts.by_head.get(self.left) if is_first else None
        """The latest equation with the same left side."""
        self.start = self.restated.statement.args[1] if self.restated else self.left
        """What the step goes on from: a restated left side stands for its last value."""

    def keys(self, term: Term) -> frozenset[Key]:
        return keys_of(term, self.notation)

    @cached_property
    def neighbour(self) -> Fact | None:
        """The equation before this one, if this one may be a rearrangement of it."""
        previous = self.facts.previous
        if self.continues or not previous or previous.tainted or not previous.keys:
            return None
        return previous if previous.passage.block.section == self.section else None

    @cached_property
    def is_introduced(self) -> bool:
        if self.passage.is_goal:
            return False
        explains = self.lead in ("where", "with") or self.passage.qualifies
        return explains or prose.introduces(self.passage.sentence)

    @property
    def is_update(self) -> bool:
        """Whether it assigns, as `w = w - g` does."""
        return not self.continues and is_name(self.left) and self.left in self.right.walk()

    @property
    def names_something(self) -> bool:
        """Whether one side is a new name, so that the step can only be its definition."""
        if self.continues or self.restated or self.passage.is_goal:
            return False
        is_mean = "bar:" in self.right.name
        return self._is_new(self.left, self.right) or (
            not is_mean and self._is_new(self.right, self.left)
        )

    def _is_new(self, side: Term, other: Term) -> bool:
        key = side.op, side.name.replace("'", "")
        if key in self.facts.seen or side.name in self.notation.twins or is_random(side):
            return False
        return key in self.keys(side) and side not in other.walk()

    @property
    def zeroed(self) -> Term | None:
        """The derivative that its chain equates with 0, if there is one."""
        for side, other in ((self.head, self.right), (self.right, self.head)):
            if (
                self.is_equation
                and other == b.ZERO
                and (side.op == "diff" or side.name == "gradient")
            ):
                return side
        return None

    @property
    def is_premise(self) -> bool:
        """Whether, with no proof, it is something that the writer lays down."""
        if self.continues or self.passage.is_goal:
            return False
        if self.is_introduced or self.is_update:
            return True
        if self.restated:
            return self.restated.passage.block.section != self.section
        if any(
            is_name(side) and not self.keys(side) <= self.facts.seen for side in self.claim.args
        ):
            return True
        return not self.passage.block.display and not self.keys(self.right)

    @property
    def _is_concluded(self) -> bool:
        return self.lead in ARROWS - {r"\to"} or bool(prose.CONCLUDES.search(self.passage.sentence))

    def latitude(self) -> Latitude | None:
        """None if the step is never to be called wrong."""
        if prose.DISOWNS.search(f"{self.passage.sentence} {self._words_after}"):
            return None
        if not self.continues and prose.ASKS_WHEN.search(self.passage.sentence):
            return None
        has_cases = any(
            p.op == "root" or p.name in ("abs", "max", "min") for p in self.claim.walk()
        )
        if has_cases and prose.NAMES_A_CASE.search(self.passage.block.prose):
            return None
        latitude = self._latitude()
        is_value = bool(self.keys(self.left)) and self.right.op == "num" and self.continues
        letters = {base_of(part.name) for part in self.claim.walk()}
        is_two_valued = not letters.isdisjoint(self.notation.two_valued)
        if latitude and (self.is_solved or is_value or is_two_valued):
            return Latitude(latitude.kinds - {Kind.FACTOR, Kind.POWER}, latitude.copies)
        return latitude

    @property
    def _words_after(self) -> str:
        """The rest of the sentence that the formula stands in."""
        after = self.passage.after
        goes_on = not self.passage.block.display or after.lstrip(" \n,")[:1].islower()
        return prose.first_sentence(after) if goes_on else ""

    def _latitude(self) -> Latitude | None:
        passage = self.passage
        supplied = prose.SUPPLIES.search(passage.sentence) or prose.QUALIFIES.match(passage.after)
        is_bare = not (self.in_doubt or supplied or self.facts.excused)
        is_numeric = not (
            self.claim.free or self.keys(self.claim) or _has_lone_constant(self.claim)
        )
        if self.right.op == "num" and not self.left.free and prose.UNIT.match(passage.after):
            return None
        if not self.is_equation:
            follows = passage.block.display and self._is_concluded and not self.is_introduced
            kinds = frozenset([Kind.DIRECTION] if follows or self.continues else [])
            return Latitude(kinds, algebra=is_numeric and is_bare) if kinds or is_numeric else None
        if self.continues:
            return Latitude(copies=True, algebra=is_bare)
        if self.restated:
            return self._as_restatement(self.restated)
        if self.is_introduced and any(is_name(s) and not is_random(s) for s in self.claim.args):
            return None
        if self.left.op == "diff" and not is_name(self.left.args[0]):
            return Latitude(copies=True, algebra=is_bare)
        if is_numeric:
            return Latitude(algebra=is_bare and bool(self.left.args or self.right.args))
        neighbour, keys = self.neighbour, self.keys(self.claim)
        is_large = sum(1 for _ in self.claim.walk()) > _SUBSTANTIAL
        is_system = neighbour is not None and neighbour.passage is passage
        copies = is_large and self._is_concluded and not (is_system or self.is_introduced)
        if neighbour and neighbour.keys == keys:
            derives = self.lead == r"\implies" or bool(prose.REARRANGES.search(passage.sentence))
        else:
            is_closed = self.keys(self.left) == self.keys(self.right)
            derives = is_closed and bool(prose.EXPANDS.search(passage.sentence))
        return Latitude(copies=copies, algebra=is_bare and derives)

    def _as_restatement(self, earlier: Fact) -> Latitude | None:
        passage, is_own = self.passage, earlier.passage is self.passage
        is_near = self.facts.displays - earlier.number <= _NEARBY or passage.is_goal
        if self.is_introduced or earlier.passage.block.section != self.section or not is_near:
            return None
        if is_own and not passage.block.display:
            return None
        if passage.is_goal:
            return Latitude(copies=True)
        is_deduced = self.lead in ARROWS or bool(prose.DEDUCES.search(passage.sentence))
        copies = (is_deduced if is_name(self.left) else self._is_concluded) and not is_own
        return Latitude(Latitude().kinds - {Kind.FACTOR}, copies)


def _has_lone_constant(term: Term) -> bool:
    """Whether it has a π, or an e that is no base of a power. Either may well be a variable."""
    args = term.args[1:] if term.op == "pow" and term.args[0] == b.E else term.args
    return term in (b.PI, b.E) or any(map(_has_lone_constant, args))
