"""How a name is set: its accents, its label, its marks and its indices."""

from derive.render.layout import THIN, Accent, Fence, Node, Scripts, Sign, row
from derive.terms.names import GREEK, parse_name
from derive.terms.tree import FUNCTIONS

_BUILT_IN = {*FUNCTIONS, *GREEK, "lim", "sum", "prod", "sqrt", "root", "inf", "and", "in", "forall"}


def named(name: str, below: Node | None = None, above: Node | None = None) -> Node:
    if (parts := parse_name(name)) is None:
        return _scripted(Sign("text", f'"{name}"'), below, above)
    node: Node = Sign("letter" if len(parts.base) == 1 else "word", parts.base)
    if parts.base in _BUILT_IN:
        node = Sign("text", f'"{parts.base}"')  # a variable called log is not the logarithm
    for accent in reversed(parts.accents):
        node = Accent(accent, node)
    if parts.label:
        node = Scripts(node, Sign("label", parts.label))
    primes = [Sign("sign", "'" * count)] if (count := parts.marks.count("'")) else []
    if "*" not in parts.marks:
        return _scripted(row(node, *primes) if primes else node, below, above)
    node = Scripts(node, below, Sign("sign", "*"))
    return _scripted(row(node, THIN, *primes) if primes or above else node, None, above)


def _scripted(base: Node, below: Node | None, above: Node | None) -> Node:
    return base if below is None and above is None else Scripts(base, below, above)


def has_superscript(name: str) -> bool:
    return "*" in name or name.endswith("^")


def probability_brackets(name: str, body: Node, *, conditional: bool) -> Node:
    """Brackets that no call of a function by this name has."""
    if name == "bb:P":
        return Fence("[", body, "]")
    return Fence("(", body, ")") if conditional or name in ("P", "Pr") else Fence("{", body, "}")
