"""A line of a derivation under way."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from derive.errors import DeriveError
from derive.terms import Term

if TYPE_CHECKING:
    from sympy import Basic


def unframed(statement: Term) -> tuple[list[Term], Term]:
    """The leading `∀`s and hypotheses of a statement, each as the term it heads, and the rest."""
    frame = []
    while statement.op in ("forall", "implies"):
        frame.append(statement)
        statement = statement.args[-1]
    return frame, statement


@dataclass(frozen=True, eq=False, repr=False)
class Line:
    """An assumption or a checked step, to hand to a later move."""

    label: str
    """`A1` or `1`. It is empty for what `start` and `suppose` return, which are not steps."""
    term: Term
    owner: object
    calculation: bool = False
    """The left side is a starting expression, which moves leave as it is."""
    defines: bool = False

    @property
    def statement(self) -> Basic:
        from derive.bridge import to_sympy

        return to_sympy(self.term, quantified=self.label.startswith("A"))

    @property
    def lhs(self) -> Basic:
        return self._side(0)

    @property
    def rhs(self) -> Basic:
        return self._side(1)

    def _side(self, place: int) -> Basic:
        from derive.bridge import to_sympy

        if (relation := unframed(self.term)[1]).op != "rel":
            raise DeriveError(f"{self} is not one relation, so it does not have two sides")
        return to_sympy(relation.args[place])

    def _sympy_(self) -> Basic:
        return self.statement

    def _shown(self) -> Term:
        return self.term.args[0] if self.calculation and not self.label else self.term

    def __repr__(self) -> str:
        from derive.render.text import formula

        return f"({self.label})  " * bool(self.label) + formula(self._shown())

    def _repr_latex_(self) -> str:
        from derive.render.latex import formula

        label = rf"\qquad\text{{({self.label})}}" * bool(self.label)
        return rf"$\displaystyle {formula(self._shown())}{label}$"
