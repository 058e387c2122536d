"""SymPy classes for the few things that SymPy has no word for."""

from typing import Any

from sympy import Function
from sympy.logic.boolalg import Boolean


class _Events(Function):  # type: ignore[misc]
    signs = ("", "")

    def _sympystr(self, printer: Any) -> str:
        return self.signs[0].join(map(printer._print, self.args))

    def _latex(self, printer: Any) -> str:
        return self.signs[1].join(map(printer._print, self.args))


class Given(_Events):
    """The `A | B` of `P(A | B)`."""

    signs = (" | ", r" \mid ")


class Both(_Events):
    """The `A ∩ B` of `P(A ∩ B)`."""

    signs = (" ∩ ", r" \cap ")


class ForAll(Boolean):  # type: ignore[misc]
    """`ForAll(i, lower, upper, statement)`."""

    @property
    def free_symbols(self) -> set[Any]:
        index, lower, upper, statement = self.args
        return {*(statement.free_symbols - {index}), *lower.free_symbols, *upper.free_symbols}


class Defined(Boolean):  # type: ignore[misc]
    """The statement that a term has a value."""
