"""LaTeX formulas, and formulas typed plainly, as terms. Every token is read or refused."""

from derive.reader.errors import ReadError
from derive.reader.formulas import read_statement, read_statements, read_term

__all__ = ["ReadError", "read_statement", "read_statements", "read_term"]
