"""A formula as signs on a page: every bracket is decided, and no format is chosen yet."""

from __future__ import annotations

from typing import Literal, NamedTuple

Kind = Literal[
    "letter",
    "word",
    "label",
    "number",
    "function",
    "text",
    "sign",
    "operator",
    "relation",
    "connective",
    "comma",
    "space",
    "open",
    "close",
]


class Sign(NamedTuple):
    kind: Kind
    text: str
    """In Unicode. Each format has its own spelling of it."""


class Row(NamedTuple):
    parts: tuple[Node, ...]


class Stack(NamedTuple):
    """Lines above one another."""

    lines: tuple[Node, ...]


class Fraction(NamedTuple):
    above: Node
    below: Node


class Scripts(NamedTuple):
    base: Node
    below: Node | None = None
    above: Node | None = None


class Limits(NamedTuple):
    """`Σ`, `Π` or `lim`, with what stands under and over it."""

    sign: str
    below: Node
    above: Node | None = None


class Fence(NamedTuple):
    left: str
    body: Node
    right: str


class Root(NamedTuple):
    body: Node
    degree: Node | None


class Binomial(NamedTuple):
    above: Node
    below: Node


class Accent(NamedTuple):
    name: str
    body: Node


class Changed(NamedTuple):
    """A part to highlight."""

    body: Node


Node = Sign | Row | Stack | Fraction | Scripts | Limits | Fence | Root | Binomial | Accent | Changed

BESIDE = Sign("space", "beside")
"""Between two factors, where typeset mathematics shows no gap."""
THIN = Sign("space", "thin")
WIDE = Sign("space", "wide")
COMMA = Sign("comma", ",")


def row(*parts: Node) -> Node:
    return parts[0] if len(parts) == 1 else Row(parts)


def joined(separator: Node, parts: list[Node]) -> Node:
    return row(*[node for part in parts for node in (separator, part)][1:] or [Row(())])


def bracketed(body: Node) -> Node:
    return Fence("(", body, ")")


def first_of(node: Node) -> Node:
    """The part that a reader meets first."""
    while True:
        if isinstance(node, Row) and node.parts:
            node = node.parts[0]
        elif isinstance(node, Scripts):
            node = node.base
        elif isinstance(node, Changed):
            node = node.body
        else:
            return node


def is_tall(node: Node) -> bool:
    """Whether brackets around it have to grow."""
    if isinstance(node, Row):
        return any(map(is_tall, node.parts))
    if isinstance(node, Scripts):
        return is_tall(node.base)
    if isinstance(node, Fence | Root | Changed):
        return is_tall(node.body)
    return not isinstance(node, Sign | Accent)
