"""Substitution that never captures a variable."""

from collections.abc import Callable, Collection, Mapping
from itertools import count

from derive.terms.build import var
from derive.terms.tree import BINDERS, NO_NAMES, Term

_INDEX_LETTERS = "ijklmnrstuv"


def fresh_name(taken: Collection[str]) -> str:
    """A name for an index that is not among `taken`."""
    names = (f"{letter}_{n}" if n else letter for n in count() for letter in _INDEX_LETTERS)
    return next(name for name in names if name not in taken)


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Put each value in place of the free variable of that name, all at once."""
    if term.free.isdisjoint(values):
        return term
    if term.op == "var":
        return values[term.name]
    if term.op not in BINDERS:
        return Term(term.op, tuple([substitute(arg, values) for arg in term.args]), term.name)
    index, scope = term.args[0], BINDERS[term.op]
    body = term.args[scope]
    inner = {name: values[name] for name in body.free - index.free if name in values}
    incoming = NO_NAMES.union(*(value.free for value in inner.values()))
    if index.name in incoming:
        inner[index.name] = index = var(fresh_name(incoming | term.free | body.free))
    rest = (
        substitute(arg, inner if place == scope else values)
        for place, arg in enumerate(term.args)
        if place
    )
    return term.with_args(index, *rest)


def rebind(binder: Term, index: Term) -> Term:
    """The same sum, product, limit or `∀` with another index, which must not be free in it."""
    scope = BINDERS[binder.op]
    args = [index, *binder.args[1:]]
    args[scope] = substitute(args[scope], {binder.args[0].name: index})
    return binder.with_args(*args)


def body_at(binder: Term, value: Term) -> Term:
    """The body of a sum, product, limit or `∀` with `value` in place of its index."""
    return substitute(binder.args[BINDERS[binder.op]], {binder.args[0].name: value})


def rewrite(term: Term, change: Callable[[Term], Term], incoming: frozenset[str]) -> Term:
    """Apply `change` to every part of `term`, from the leaves up.

    `incoming` holds the variables that `change` looks for or brings in. A binder with one of
    those names is renamed first, so it neither hides nor captures them.
    """
    if term.op in BINDERS and term.args[0].name in incoming:
        term = rebind(term, var(fresh_name(incoming | term.free)))
    if term.args:
        term = term.with_args(*[rewrite(arg, change, incoming) for arg in term.args])
    return change(term)


def replaced(term: Term, values: Mapping[Term, Term]) -> Term:
    """Put values for whole parts of a term that binds nothing."""
    if (value := values.get(term)) is not None:
        return value
    return term.changed_to([replaced(arg, values) for arg in term.args]) if term.args else term


def instantiate(term: Term, meanings: Mapping[Term, Term]) -> Term:
    """Give variables and whole families new meanings, all at once.

    A key is a variable, or an entry or call whose arguments are distinct variables:
    `{z_i: z_i + c}` replaces `z_K` with `z_K + c` too.
    """
    by_symbol = {symbol_of(pattern): (pattern, value) for pattern, value in meanings.items()}

    def change(part: Term) -> Term:
        if part.op not in NAMED or (found := by_symbol.get(symbol_of(part))) is None:
            return part
        pattern, value = found
        return substitute(value, {p.name: a for p, a in zip(pattern.args, part.args, strict=True)})

    incoming = NO_NAMES.union(
        *(pattern.free for pattern in meanings if pattern.op == "var"),
        *(value.free - {a.name for a in pattern.args} for pattern, value in meanings.items()),
    )
    return rewrite(term, change, incoming)


Symbol = tuple[str, str, int]
"""What a name stands for: `x`, `x_i`, `x_{ij}` and `x(t)` are four unrelated things."""

NAMED = frozenset({"var", "entry", "call"})


def symbol_of(term: Term) -> Symbol:
    return term.op, term.name, len(term.args)


def symbols(term: Term) -> set[Symbol]:
    """The free variables, families and functions that `term` mentions."""
    found = {symbol_of(part) for part in term.walk() if part.op in ("entry", "call")}
    return found | {("var", name, 0) for name in term.free}


def alike(first: Term, second: Term) -> bool:
    """Whether two terms are written the same but for the names of their bound variables."""
    if first == second:
        return True
    if (first.op, first.name, len(first.args)) != (second.op, second.name, len(second.args)):
        return False
    if first.op in BINDERS and first.args[0] != second.args[0]:
        index = var(fresh_name(first.free | second.free))
        first, second = rebind(first, index), rebind(second, index)
    return all(map(alike, first.args, second.args))
