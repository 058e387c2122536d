"""What the built-in moves share."""

import re
from collections.abc import Callable

from derive.kernel.record import Phrase
from derive.registry import Move, Proposal, step
from derive.terms import Term

MIRRORED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
"""Each relation, as it reads when its sides change places or both change sign."""


def move(example: str) -> Callable[[Callable[..., object]], Move]:
    """Register a move. Its example acts on a derivation `d`, and is given what it needs to run."""
    used = ", ".join(sorted(set(re.findall(r"apply\((\w+)\(", example))))
    header = f"from derive import Derivation\nfrom derive.steps import {used}\n\nd = Derivation()"
    return step(example=header + example, context=True)


def noted(statement: Term, key: str, *terms: Term) -> Proposal:
    """The next line, with a sentence from the `[move]` table of the language files."""
    return Proposal(statement, Phrase(f"move.{key}", terms))


def is_order(relation: str) -> bool:
    return relation[0] in "<>"
