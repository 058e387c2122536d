"""One link of a chain, with its place in the argument."""

from dataclasses import dataclass

from derive.documents.facts import Fact, Key, keys_of
from derive.documents.notation import Notation
from derive.documents.passages import Passage
from derive.terms import Term


@dataclass
class Step:
    passage: Passage
    claims: list[Term]
    """Its readings, the usual one first."""
    continues: bool
    head: Term
    """The first side of its chain."""
    lead: str
    """The arrow or word before its chain."""
    note: str
    remarked: bool
    """Words beside it may give a reason that the formulas do not."""
    doubtful: bool
    hypotheses: tuple[Term, ...]
    previous: Fact | None
    """The displayed equation before its chain."""
    sound: Term | None
    """If its chain has gone wrong, the last side before that."""
    number: int
    own: list[Fact]
    """What its chain has stated so far."""

    # What judging it finds out:
    posed_left: Term | None = None
    """The earlier value of its left side, if it restates one."""
    is_tainted: bool = False
    """It only carries on a mistake that has been reported."""
    is_bridged: bool = False
    """It follows from the side before the mistake."""
    is_update: bool = False
    """It assigns, as `w = w - g` does."""

    def keys(self, notation: Notation) -> frozenset[Key]:
        return keys_of(self.claims[0], notation)
