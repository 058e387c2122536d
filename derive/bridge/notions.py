"""SymPy classes for the few things that SymPy has no word for."""

from typing import Any

from sympy import Basic, Function, Integer
from sympy.logic.boolalg import Boolean

from derive.errors import DeriveError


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
    """`statement` holds for each integer `index` from `lower` to `upper`."""

    def __new__(cls, index: object, lower: object, upper: object, statement: object) -> Any:
        args = (index, lower, upper, statement)
        if not all(isinstance(arg, Basic | int) for arg in args):
            raise DeriveError("ForAll takes SymPy objects and integers")
        return super().__new__(cls, *(Integer(a) if isinstance(a, int) else a for a in args))

    @property
    def free_symbols(self) -> set[Any]:
        index, lower, upper, statement = self.args
        return {*(statement.free_symbols - {index}), *lower.free_symbols, *upper.free_symbols}

    def _eval_subs(self, old: Basic, new: Basic) -> Any:
        return self if self.args[0] in old.free_symbols else None

    def _latex(self, printer: Any) -> str:
        index, lower, upper, statement = map(printer._print, self.args)
        return rf"\forall {index} \in \{{{lower}, \dots, {upper}\}}: {statement}"


class Defined(Boolean):  # type: ignore[misc]
    """The statement that a term has a value."""
