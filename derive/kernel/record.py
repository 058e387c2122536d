"""The plain record of a proof: what the kernel replays and the renderers show."""

from __future__ import annotations

from typing import NamedTuple

from derive.terms import Term


class Phrase(NamedTuple):
    """Words for a reader. They are commentary: the kernel never looks at them."""

    key: str = ""
    """An entry of the language files, in which `{0}`, `{1}`, … stand for `terms`."""
    terms: tuple[Term, ...] = ()
    text: str = ""
    """A user's own words, shown as they are when there is no key."""


class Inference(NamedTuple):
    """One use of a rule of `derive.kernel.rules`."""

    rule: str
    terms: tuple[Term, ...] = ()
    proofs: tuple[Certificate, ...] = ()
    name: str = ""
    """Which law or lemma is meant, for the rules that have a choice."""


Certificate = tuple[Inference, ...]
"""Inferences after which a statement is evident. It is empty if the statement already is."""

DEFINITION: Certificate = (Inference("define"),)
"""The certificate of a line that gives a new name its meaning."""


class Condition(NamedTuple):
    """A side condition of a step, which the kernel has discharged."""

    kind: str
    """`denominator`, `logarithm`, `root`, `power`, `derivative`, `factor` or `range`."""
    statement: Term
    reason: Phrase


class Step(NamedTuple):
    move: str
    statement: Term
    note: Phrase
    uses: tuple[str, ...]
    """Labels: `A1` is the first assumption, `1` the first step and `L1` the first lemma."""
    certificate: Certificate
    conditions: tuple[Condition, ...] = ()
    """Worked out afresh for each reader, and never saved."""


class Record(NamedTuple):
    title: Phrase
    assumptions: tuple[Term, ...]
    steps: tuple[Step, ...]
    conclusion: Term
    lemmas: tuple[Record, ...] = ()
    general: Record | None = None
    """The proof for any size, when this one is that proof written out at `sizes`."""
    sizes: tuple[tuple[str, int], ...] = ()
