"""`prove`: the verdict on one claim."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from derive.errors import DeriveError
from derive.prover.decide import decide
from derive.prover.decision import Decision, Instance, Status, Value
from derive.reader import read_statements
from derive.terms import Term
from derive.terms.shape import fault_in
from derive.terms.substitution import symbols

if TYPE_CHECKING:
    from sympy import Basic

    from derive.proof import Proof
    from derive.render.page import Page


class Counterexample(NamedTuple):
    """Values at which every given holds and the claim fails."""

    instance: Instance

    @property
    def values(self) -> dict[Basic, Basic]:
        """Each unknown's value in SymPy: exact where it has a short form, else a `Float`."""
        from derive.bridge import to_sympy

        return {to_sympy(name): _in_sympy(value) for name, value in self.instance.values}

    @property
    def functions(self) -> tuple[Basic, ...]:
        """The definitions that opaque functions were given."""
        from derive.bridge import to_sympy

        return tuple(map(to_sympy, self.instance.functions))

    @property
    def sides(self) -> tuple[Basic, ...]:
        """The values of the two sides of the relation that fails; empty if one has none."""
        return tuple(map(_in_sympy, self.instance.sides or ()))

    def __repr__(self) -> str:
        from derive.render.numbers import in_one_line

        return in_one_line(self.instance)


class Verdict:
    """What is known about a claim. It is true only if the claim is proved."""

    def __init__(self, decision: Decision, lang: str = "en") -> None:
        self.decision, self.lang = decision, lang

    @property
    def status(self) -> Status:
        return self.decision.status

    @cached_property
    def proof(self) -> Proof | None:
        """The proof. If the status is conditional, the conditions are among its assumptions."""
        from derive.proof import Proof

        return self.decision.record and Proof(self.decision.record, lang=self.lang)

    @property
    def conditions(self) -> tuple[Basic, ...]:
        """What has to be added for the claim to hold, as SymPy relations."""
        from derive.proof import as_sympy

        return tuple(as_sympy(term, quantified=True) for term in self.decision.conditions)

    @property
    def counterexample(self) -> Counterexample | None:
        instance = self.decision.counterexample
        return None if instance is None else Counterexample(instance)

    @property
    def contradictory(self) -> bool:
        """Whether the givens contradict each other. The status is then unknown."""
        return self.decision.contradictory

    @property
    def reason(self) -> str | None:
        """Why the status is unknown, or why the claim is refuted without a counterexample."""
        from derive.render.language import say

        return self.decision.reason and say(self.decision.reason, self.lang)

    def page(self, *, why: bool = False) -> Page:
        from derive.render.verdicts import verdict_page

        return verdict_page(self.decision, self.lang, why=why)

    def __bool__(self) -> bool:
        return self.decision.status is Status.PROVED

    def __str__(self) -> str:
        from derive.render.terminal import plain

        return plain([self.page()]).rstrip("\n")

    def __repr__(self) -> str:
        from derive.render.text import formula

        return f"<Verdict {self.status}: {formula(self.decision.claim)}>"

    def _repr_markdown_(self) -> str:
        from derive.render.markdown import document

        return document([self.page()])


def prove(claim: object, given: object = (), *, lang: str = "en") -> Verdict:
    """Decide `claim`. It and each of `given` is LaTeX or a SymPy relation."""
    if lang != "en":
        from derive.render.language import checked_language

        checked_language(lang)
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        given = () if given is None else [given]
    goal, *facts = _read([claim, *given])
    return Verdict(decide(goal, facts), lang)


def _read(formulas: list[object]) -> list[Term]:
    """The formulas as terms, in order, followed by what their SymPy symbols were declared to be."""
    texts = [formula for formula in formulas if isinstance(formula, str)]
    if len(texts) == len(formulas):
        return read_statements(texts)
    from derive.bridge import read_sympy

    built, declared = read_sympy(formula for formula in formulas if not isinstance(formula, str))
    for term in built:
        if fault_in(term, statement=True):
            raise DeriveError("a claim or a given must be a relation, such as Eq(a, b) or a < b")
    known = {symbol for term in built for symbol in symbols(term)}
    typed = read_statements(
        texts,
        functions={name for op, name, _ in known if op == "call"},
        variables={name for op, name, _ in known if op == "var"},
    )
    sources = iter(built), iter(typed)
    return [next(sources[isinstance(formula, str)]) for formula in formulas] + declared


def _in_sympy(value: Value) -> Basic:
    from sympy import Float

    from derive.bridge import to_sympy

    return Float(value.decimal) if value.exact is None else to_sympy(value.exact)
