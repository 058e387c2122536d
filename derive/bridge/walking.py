"""Changing the parts of a formula in place, so that the rest stays as it was written."""

from collections.abc import Callable, Iterable

from derive.bridge import parts
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import fresh_name, rebind
from derive.terms.tree import BINDERS

Change = Callable[[Term], Term | None]
"""What to put in place of a term, or None to leave it."""

Places = Callable[[Term], Iterable[int]]


def quantities(term: Term) -> Iterable[int]:
    """The arguments that are quantities, and not limits, subscripts or events."""
    if term.op in BINDERS:
        return (BINDERS[term.op],)
    if term.op in ("diff", "root"):
        return (0,)
    return () if term.op in ("entry", "prob", "delta") else range(len(term.args))


def rebuilt(term: Term, args: list[Term]) -> Term:
    """`term` with new arguments, and no brackets or signs around them that a person would drop."""
    new = [arg for arg, old in zip(args, term.args, strict=True) if arg != old]
    if not new:
        return term
    if term.op == "add":
        spliced = (
            parts.summands(arg) if arg != old else (arg,)
            for arg, old in zip(args, term.args, strict=True)
            if arg != b.ZERO or old == b.ZERO
        )
        return b.add(*(part for group in spliced for part in group))
    if term.op == "neg" and (parts.signed(args[0])[0] or args[0] == b.ZERO):
        return parts.opposite(args[0]) if args[0].op != "add" else b.neg(args[0])
    if term.op == "mul":
        over_one = any(arg.op == "div" and arg.args[0] == b.ONE for arg in new)
        if over_one and not all(map(parts.is_number, new)):
            return parts.product(*args)
        if not any(parts.is_number(arg) and arg != b.ONE for arg in new):
            return parts.beside(*args)
    return parts.dotted(term.with_args(*args))


class Walk:
    """Applies a change wherever it can: to the outermost parts, or from the leaves `upward`."""

    def __init__(
        self,
        change: Change,
        *,
        upward: bool = False,
        places: Places = quantities,
        avoid: frozenset[str] = frozenset(),
        scope: list[Term] | None = None,
    ) -> None:
        self.change, self.upward, self.places = change, upward, places
        self.avoid = avoid
        """Variables that the change looks for or brings in, which no index may hide or capture."""
        self.scope = [] if scope is None else scope
        """The sums and products around the part that is being changed."""

    def __call__(self, term: Term) -> Term:
        if not self.upward and (new := self.change(term)) not in (None, term):
            return new or term
        inner = term
        if term.op in BINDERS and term.args[0].name in self.avoid:
            inner = rebind(term, b.var(fresh_name(self.avoid | names(term))))
        args = list(inner.args)
        for place in self.places(inner):
            depth = len(self.scope)
            self.scope += [inner] * (place == BINDERS.get(inner.op))
            args[place] = self(args[place])
            del self.scope[depth:]
        if tuple(args) != inner.args:
            term = rebuilt(inner, args)
        return (self.change(term) or term) if self.upward else term


def names(term: Term) -> set[str]:
    return {part.name for part in term.walk()}


def unshadowed(term: Term, taken: frozenset[str]) -> Term:
    """`term` with no index named like one of `taken`, or like an index around it."""
    if not term.args:
        return term
    if term.op in BINDERS:
        if term.args[0].name in taken:
            term = rebind(term, b.var(fresh_name(taken | names(term))))
        taken |= term.args[0].free
    return term.with_args(*[unshadowed(arg, taken) for arg in term.args])
