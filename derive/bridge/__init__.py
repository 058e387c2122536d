"""Between terms and SymPy. Nothing here is trusted, and SymPy is never given a string to parse."""

from collections.abc import Iterable

from sympy import Basic

from derive.bridge.arrange import arrange
from derive.bridge.declared import declarations
from derive.bridge.inward import Inward
from derive.bridge.notions import ForAll
from derive.bridge.outward import Outward
from derive.errors import DeriveError
from derive.terms import Term
from derive.terms.build import ONE
from derive.terms.shape import fault_in
from derive.terms.tree import STATEMENTS

__all__ = ["ForAll", "from_sympy", "read_sympy", "to_sympy"]


def to_sympy(term: Term, *, quantified: bool = False) -> Basic:
    """`term` as ordinary SymPy, over symbols with no assumptions.

    A leading `∀ i ∈ {1, …, K}` is left out, as in a textbook, unless it is to stay `quantified`, as
    an assumption must. SymPy simplifies as it builds, so `x/x` becomes 1; a relation is never
    evaluated.
    """
    while not quantified and _is_plainly_quantified(term):
        term = term.args[3]
    return Outward(term.free).convert(term)


def from_sympy(expression: object, *like: Term) -> Term:
    """`expression` as a term, in the order of the terms `like` where they have its parts.

    What its symbols were declared to be is ignored: see `read_sympy`.
    """
    return _read(Inward([expression]), expression, like)


def read_sympy(expressions: Iterable[object]) -> tuple[list[Term], list[Term]]:
    """The terms of formulas that belong together, and their symbols' assumptions as statements."""
    expressions = list(expressions)
    inward = Inward(expressions)
    terms = [_read(inward, expression, ()) for expression in expressions]
    return terms, declarations(terms, inward.origins)


def _is_plainly_quantified(term: Term) -> bool:
    return term.op == "forall" and term.args[1] == ONE and term.args[2].op in ("var", "num")


def _read(inward: Inward, expression: object, like: tuple[Term, ...]) -> Term:
    term = inward.convert(expression)
    if fault := fault_in(term, statement=term.op in STATEMENTS):
        raise DeriveError(f"this SymPy expression is not a formula: {fault}")
    for name, origin in inward.origins.items():
        if origin.is_Dummy and name.name in term.free:
            raise DeriveError(f"the Dummy {origin} has no name outside a sum: use a Symbol")
    return arrange(term, *like)
