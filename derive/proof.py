"""A finished proof, and the way back from a saved one."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from derive import limits
from derive.errors import DeriveError, LimitExceeded, MalformedProof
from derive.kernel.record import DEFINITION, Condition, Record, Step
from derive.terms import Term

if TYPE_CHECKING:
    from sympy import Basic

    from derive.render.outline import Example
    from derive.render.page import Page


class SideCondition(NamedTuple):
    """Something that a step needs, such as a denominator that is not 0, and why it holds."""

    condition: Condition
    lang: str

    @property
    def kind(self) -> str:
        return self.condition.kind

    @property
    def statement(self) -> Basic:
        return as_sympy(self.condition.statement)

    @property
    def reason(self) -> str:
        from derive.render.language import say

        return say(self.condition.reason, self.lang)

    def __repr__(self) -> str:
        from derive.render.text import formula

        return formula(self.condition.statement)


class ProofStep(NamedTuple):
    """One checked line."""

    label: str
    step: Step
    lang: str

    @property
    def move(self) -> str:
        return self.step.move

    @property
    def statement(self) -> Basic:
        return as_sympy(self.step.statement)

    @property
    def note(self) -> str:
        from derive.render.language import say

        return say(self.step.note, self.lang)

    @property
    def uses(self) -> tuple[str, ...]:
        """`A1` is the first assumption, `1` the first step and `L1` the first lemma."""
        return self.step.uses

    @property
    def conditions(self) -> tuple[SideCondition, ...]:
        return tuple(SideCondition(condition, self.lang) for condition in self.step.conditions)

    def __repr__(self) -> str:
        from derive.render.text import formula

        return f"({self.label})  {formula(self.step.statement)}"

    def _repr_latex_(self) -> str:
        from derive.render.latex import formula

        return rf"$\displaystyle {formula(self.step.statement)} \qquad \text{{({self.label})}}$"


class Proof:
    """A derivation that the kernel has checked. It cannot be changed.

    A proof may have several parts, such as the two directions of an equivalence. Then
    `assumptions` and `steps` run through them all, `conclusion` is the last one's, and `parts`
    has each as a proof of its own.
    """

    __slots__ = ("lang", "records")
    records: tuple[Record, ...]
    lang: str

    def __init__(self, *records: Record, lang: str = "en") -> None:
        """Check `records`. The usual ways to a proof are `run`, `verify` and `Derivation.qed`."""
        from derive.prover.audit import audit

        if not records or not all(isinstance(record, Record) for record in records):
            raise DeriveError("a Proof is made of one or more records")
        self._hold(tuple(map(audit, records)), lang)

    @classmethod
    def _of_audited(cls, *records: Record, lang: str = "en") -> Proof:
        """For records that `audit` has just returned, which need no second check."""
        proof = cls.__new__(cls)
        proof._hold(records, lang)
        return proof

    def _hold(self, records: tuple[Record, ...], lang: str) -> None:
        from derive.render.language import checked_language

        object.__setattr__(self, "records", records)
        object.__setattr__(self, "lang", checked_language(lang))

    @property
    def parts(self) -> tuple[Proof, ...]:
        return tuple(Proof._of_audited(record, lang=self.lang) for record in self.records)

    @property
    def record(self) -> Record:
        if len(self.records) > 1:
            raise DeriveError(f"this proof has {len(self.records)} parts: choose one of .parts")
        return self.records[0]

    @property
    def title(self) -> str:
        from derive.render.language import say

        return "; ".join(say(record.title, self.lang) for record in self.records)

    @property
    def assumptions(self) -> tuple[Basic, ...]:
        """As SymPy relations. One that holds for each index is a `derive.bridge.ForAll`."""
        terms = (term for record in self.records for term in record.assumptions)
        return tuple(as_sympy(term, quantified=True) for term in terms)

    @property
    def definitions(self) -> tuple[ProofStep, ...]:
        """The steps that give a new name its meaning."""
        return tuple(line for line in self.steps if line.step.certificate[:1] == DEFINITION)

    @property
    def steps(self) -> tuple[ProofStep, ...]:
        return tuple(
            ProofStep(str(n), step, self.lang)
            for record in self.records
            for n, step in enumerate(record.steps, 1)
        )

    @property
    def conclusion(self) -> Basic:
        return as_sympy(self.records[-1].conclusion)

    @property
    def lemmas(self) -> tuple[Proof, ...]:
        lemmas = (lemma for record in self.records for lemma in record.lemmas)
        return tuple(Proof._of_audited(lemma, lang=self.lang) for lemma in lemmas)

    def pages(self, lang: str | None, *, why: bool = False, example: bool = False) -> list[Page]:
        """What each format sets. `why` adds the kernel's rules, and `example` adds numbers."""
        from derive.render.outline import proof_page

        return [
            proof_page(record, lang or self.lang, why=why, example=_example(record, example))
            for record in self.records
        ]

    def to_text(self, lang: str | None = None, *, width: int = 80, **extras: bool) -> str:
        """What the terminal shows, without colour."""
        from derive.render.terminal import plain

        return plain(self.pages(lang, **extras), width)

    def to_latex(self, lang: str | None = None, *, document: bool = False, **extras: bool) -> str:
        """A fragment to paste, or a whole `document`."""
        from derive.render import tex

        return (tex.document if document else tex.fragment)(self.pages(lang, **extras))

    def to_markdown(self, lang: str | None = None, **extras: bool) -> str:
        from derive.render.markdown import document

        return document(self.pages(lang, **extras))

    def to_html(self, lang: str | None = None, **extras: bool) -> str:
        """One page that needs no other file."""
        from derive.render.html import document

        return document(self.pages(lang, **extras))

    def to_json(self, lang: str | None = None) -> str:
        """Text for `derive.verify`. It is the same in every language."""
        import json

        from derive.kernel.storage import record_to_json

        saved = list(map(record_to_json, self.records))
        return json.dumps(saved if len(saved) > 1 else saved[0], separators=(",", ":")) + "\n"

    def __iter__(self) -> Iterator[Proof]:
        return iter(self.parts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Proof) and self.records == other.records

    def __hash__(self) -> int:
        return hash(self.records)

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a Proof cannot be changed")

    def __delattr__(self, name: str) -> NoReturn:
        self.__setattr__(name)

    def __reduce__(self) -> tuple[object, tuple[str, str]]:
        return verify, (self.to_json(), self.lang)

    def __str__(self) -> str:
        return self.to_text().rstrip("\n")

    def __repr__(self) -> str:
        from derive.render.text import formula

        return f"<Proof of {'; '.join(formula(record.conclusion) for record in self.records)}>"

    def _repr_markdown_(self) -> str:
        from derive.render.markdown import document

        return document(self.pages(None), highlight=True)


def as_sympy(term: Term, *, quantified: bool = False) -> Basic:
    from derive.bridge import to_sympy

    return to_sympy(term, quantified=quantified)


def _example(record: Record, wanted: bool) -> Example | None:
    if not wanted:
        return None
    from derive.prover.example import example

    return example(record) or (None, [])


def verify(saved: str | bytes | os.PathLike[str] | object, lang: str = "en") -> Proof:
    """Replay a saved proof through the kernel. Returns it, or raises a `DeriveError`.

    `saved` is JSON as text, as bytes or already parsed, or the path of a file that holds it.
    """
    return Proof(*unchecked_records(saved), lang=lang)


def unchecked_records(saved: object) -> list[Record]:
    """What a saved proof holds. Only its shape is checked."""
    from derive.kernel.storage import record_from_json

    if isinstance(saved, os.PathLike) or (isinstance(saved, str) and _is_file_name(saved)):
        saved = _read(saved)
    try:
        data = _parsed(saved) if isinstance(saved, str | bytes | bytearray) else saved
        if isinstance(data, list) and not data:
            raise MalformedProof("the list of proofs is empty")
        return list(map(record_from_json, data if isinstance(data, list) else [data]))
    except RecursionError:
        raise LimitExceeded(f"a proof is nested more than {limits.NESTING} levels deep") from None


def _is_file_name(text: str) -> bool:
    return len(text) < 4096 and text.lower().endswith(".json") and text.isprintable()


def _read(path: str | os.PathLike[str]) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(limits.PROOF_BYTES + 1)
    except OSError as error:
        raise DeriveError(f"cannot read {os.fspath(path)}: {error.strerror}") from None


def _parsed(text: str | bytes | bytearray) -> object:
    import json

    if len(text) > limits.PROOF_BYTES:
        raise LimitExceeded(f"a saved proof may be at most {limits.PROOF_BYTES:,} bytes")
    try:
        source = text.removeprefix("\ufeff") if isinstance(text, str) else text
        return json.loads(source, object_pairs_hook=_object)
    except ValueError as error:
        raise MalformedProof(f"this is not JSON: {error}") from None


def _object(fields: list[tuple[str, object]]) -> dict[str, object]:
    """A field given twice would show one value to a person and the other to the kernel."""
    if len(found := dict(fields)) < len(fields):
        raise MalformedProof("an object in the proof has the same field twice")
    return found
