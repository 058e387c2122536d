"""Find the derivations in Markdown, LaTeX and notebooks, and check each step."""

from derive.documents.blocks import UnreadableDocument
from derive.documents.checking import check
from derive.documents.report import CheckedStep, CheckWarning, Report

__all__ = ["CheckWarning", "CheckedStep", "Report", "UnreadableDocument", "check"]
