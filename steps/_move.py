"""What the built-in moves share."""

import re
from collections.abc import Callable
from functools import wraps
from typing import cast

from derive.context import Context
from derive.kernel.record import Certificate, Inference, Phrase
from derive.registry import Move, Proposal, step
from derive.terms import Term
from derive.terms.build import all_of, conjuncts

MIRRORED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
"""Each relation, as it reads when its sides change places or both change sign."""


def move(example: str) -> Callable[[Callable[..., object]], Move]:
    """Register a move. Its example acts on a derivation `d`, and is given what it needs to run."""
    used = ", ".join(sorted(set(re.findall(r"apply\((\w+)\(", example))))
    header = f"from derive import Derivation\nfrom derive.steps import {used}\n\nd = Derivation()"
    return step(example=header + example, context=True)


def noted(statement: Term, key: str, *terms: Term, hint: Certificate | None = None) -> Proposal:
    """The next line, with a sentence from the `[move]` table of the language files."""
    return Proposal(statement, Phrase(f"move.{key}", terms), hint=hint)


def rewriting(context: Context, *lines: object) -> Certificate:
    """The usual certificate of a move that puts the equations `lines` to use."""
    return tuple(Inference("rewrite", (context.cite(line),)) for line in lines)


def link_by_link(function: Callable[..., Proposal]) -> Callable[..., Proposal]:
    """Let a move on the two sides of a relation act on all the sides of a chain too."""

    @wraps(function)
    def on_each(context: Context, *args: object, **options: object) -> Proposal:
        links = []
        for link in conjuncts(context.statement):
            context.focus(link)
            links.append(function(context, *args, **options))
        statements = (cast(Term, link.statement) for link in links)
        return links[0]._replace(statement=all_of(*statements))

    return on_each


def is_order(relation: str) -> bool:
    return relation[0] in "<>"
