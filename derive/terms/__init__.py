"""Formulas as they were written: the tree, its names, and substitution."""

from derive.terms.tree import Term

__all__ = ["Term"]
