"""Which lines give a name its meaning, and what each name stands for.

This matters in two places only: a call of a defined function is its body, and under a derivative a
defined name depends on the variables of its definition. Everywhere else a definition is an
equation like any other. What counts as one is read off the statement, so a saved proof cannot
show an equation and have a definition checked.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from derive.kernel.errors import BadDefinition
from derive.terms import Term
from derive.terms.build import conjuncts, integer_value, is_infinite, unquantified
from derive.terms.substitution import NAMED, Symbol, substitute, symbol_of, symbols


class Definition(NamedTuple):
    head: Term
    body: Term
    binders: tuple[tuple[Term, Term, Term], ...]
    """For a family, the range of each index."""

    @property
    def parameters(self) -> frozenset[str]:
        if self.head.op == "call":
            return self.head.free
        return frozenset(index.name for index, _, _ in self.binders)

    def mentions(self) -> set[Symbol]:
        limits = [limit for binder in self.binders for limit in binder[1:]]
        found = symbols(self.body).union(*map(symbols, (*limits, *self.head.args)))
        return found - {("var", name, 0) for name in self.parameters}


def as_definition(statement: Term, *, flipped: bool = False) -> Definition | None:
    """`statement` as a definition, if it has the shape of one."""
    binders, equation = unquantified(statement)
    if equation.op != "rel" or equation.name != "=":
        return None
    head, body = equation.args[::-1] if flipped else equation.args
    indices = [index for index, _, _ in binders]
    if head.op not in NAMED or len(set(indices)) < len(indices):
        return None
    for place, (_, lower, upper) in enumerate(binders):
        if any(index.name in lower.free | upper.free for index in indices[place:]):
            return None  # the one letter would be both an index and a size
    if head.op == "call":
        names = {arg.name for arg in head.args if arg.op == "var"}
        # f(a) = 0 speaks of one point, and a derivative's variable cannot be replaced.
        general = len(names) == len(head.args) and not names.isdisjoint(body.free)
        if binders or not general or any(part.op == "diff" for part in body.walk()):
            return None
    elif any(index not in head.args for index in indices):
        return None
    return Definition(head, body, tuple(binders))


def heads_in(statement: Term) -> list[Term]:
    """The names that `statement` could be read as giving in terms of other names."""
    found = (
        as_definition(part, flipped=flipped)
        for part in conjuncts(statement)
        for flipped in (False, True)
    )
    return [definition.head for definition in found if definition and symbols(definition.body)]


def _given_without_definition(statement: Term) -> Iterator[Symbol]:
    """What an equation such as `f(x_i) = w x_i`, `P(A) = p^2` or `f'(x) = a x` shows to vary."""
    equation = unquantified(statement)[1]
    if equation.op != "rel" or equation.name != "=":
        return
    for flipped, (side, other) in ((False, equation.args), (True, equation.args[::-1])):
        own = symbol_of(side)
        is_tied = side.op in (*NAMED, "prob") and symbols(other) - symbols(side)
        if _unprimed(own) != own and symbols(other):
            yield _unprimed(own)
        elif is_tied and not as_definition(statement, flipped=flipped):
            yield own


class Definitions:
    def __init__(self, assumptions: Iterable[Term] = ()) -> None:
        self._of: dict[Symbol, list[Definition]] = {}
        self._kinds: dict[str, set[str]] = {}
        self.dependent: set[Symbol] = set()
        """Names that vary in some way that no definition tells, as y does in `dy/dx = 2`."""
        self.variables_of_functions: frozenset[str] = frozenset()
        """The variables, other than parameters, that unfolding a call can bring in."""
        statements = [part for assumption in assumptions for part in conjuncts(assumption)]
        self.heads: dict[Term, Symbol] = {}
        """The assumptions that were taken as definitions, and what each defines."""
        found = [
            (statement, definition)
            for flipped in (False, True)
            for statement in statements
            if (definition := as_definition(statement, flipped=flipped))
        ]
        # Of y = 4 and y = x^2, it is the second that says how y varies.
        for statement, definition in sorted(found, key=lambda item: not symbols(item[1].body)):
            head = definition.head
            if statement in self.heads or _unprimed(symbol_of(head)) != symbol_of(head):
                continue
            if earlier := self.of(head):
                if symbols(definition.body):  # after y = z, it is z that y = x^2 speaks of
                    self.dependent.update(symbol_of(d.body) for d in earlier if d.body.op in NAMED)
                is_wider = head.op == "entry" and all(d.head != head for d in earlier)
                if is_wider and symbols(definition.body) - _own_symbols(definition):
                    self.dependent.add(symbol_of(head))  # a_0 = c leaves out the other a_i
                continue
            # After y = x^2, the c of y = c may follow y or may be a level that y reaches.
            is_second = (
                statement.op == "rel" and head != statement.args[0] and as_definition(statement)
            )
            if not is_second and not self._is_circular(definition):
                self.define(definition)
                self.heads[statement] = symbol_of(head)
            elif head.op != "call" and symbols(definition.body) - _own_symbols(definition):
                self.dependent.add(symbol_of(head))
        for statement in statements:
            if statement not in self.heads:
                self.dependent.update(_given_without_definition(statement))
        for part in (part for statement in statements for part in statement.walk()):
            if part.op == "implies":
                self.dependent.update(map(symbol_of, heads_in(part.args[1])))
            elif part.op == "forall" and part.args[3].op == "rel" and part.args[3].name == "=":
                self.dependent.update(  # a recurrence, such as h_{t+1} = w h_t
                    symbol_of(side)
                    for side in part.args[3].args
                    if side.op == "entry" and any(arg.op == "add" for arg in side.args)
                )
            elif part.op == "diff":
                names = self.reach(symbols(part.args[0]))
                if symbol_of(part.args[1]) not in names:
                    self.dependent |= {name for name in names if name[0] != "call"}
        self._check_parameters(d for group in self._of.values() for d in group)

    def check_new(self, definition: Definition, in_use: "Usage") -> None:
        """Refuse a definition unless it is of a name that nothing has mentioned yet."""
        head, own = definition.head, Usage()
        if head.op == "call" and "'" in head.name:
            raise BadDefinition(f"{head.name} is a derivative, which cannot be defined")
        if is_infinite(definition.body):
            raise BadDefinition(f"{head.name} is a real number, so it cannot be infinite")
        limits = (limit for binder in definition.binders for limit in binder[1:])
        for term in (definition.body, *limits, *head.args):
            own.note(term)
        if own.covers(head):
            raise BadDefinition(f"the definition of {head.name} is circular")
        if in_use.covers(head):
            raise BadDefinition(f"{head.name} is already in use, so it cannot be defined")
        if head.op == "entry" and not _is_plain_family(definition):
            raise BadDefinition(f"each bound index must stand alone in {head.name}'s subscript")
        self._check_parameters([definition])

    def of(self, term: Term) -> list[Definition]:
        """The definitions that may cover a variable, an entry or a call."""
        return [d for d in self._of.get(symbol_of(term), ()) if not _differ(d.head, term)]

    def of_symbol(self, symbol: Symbol) -> list[Definition]:
        return self._of.get(symbol, [])

    def is_of_a_function(self, statement: Term) -> bool:
        """Whether `statement` defines a function. Such a line says nothing of its parameters."""
        definition = as_definition(statement) or as_definition(statement, flipped=True)
        return bool(
            definition and definition.head.op == "call" and definition in self.of(definition.head)
        )

    def hides_a_definition(self, statement: Term) -> bool:
        """Whether a hypothesis looks as if it said how something under a derivative varies."""
        for implication in (part for part in statement.walk() if part.op == "implies"):
            bodies = (part.args[0] for part in implication.walk() if part.op == "diff")
            varied = self.reach(set[Symbol]().union(*map(symbols, bodies)))
            if any(symbol_of(head) in varied for head in heads_in(implication.args[0])):
                return True
        return False

    def unfold(self, call: Term) -> Term | None:
        """The body of a defined function at the arguments of `call`."""
        for head, body, _ in self._of.get(symbol_of(call), ()):
            return substitute(body, {p.name: a for p, a in zip(head.args, call.args, strict=True)})
        return None

    def varies_unseen(self, call: Term) -> bool:
        symbol = _unprimed(symbol_of(call))
        return symbol in self.dependent and symbol not in self._of

    def has_hidden_variables(self, call: Term) -> bool:
        """Whether the function, or the one that it is a derivative of, is defined through names."""
        return any(d.mentions() for d in self.of_symbol(_unprimed(symbol_of(call))))

    def is_shorthand(self, term: Term) -> bool:
        """Whether an undefined name may be short for a defined one: f for f(x), y' for dy/dx."""
        stem = term.name.replace("'", "").removesuffix("^")
        kinds = self._kinds.get(stem, set())
        is_kin = ("call" in kinds and term.op == "var") or (bool(kinds) and "'" in term.name)
        return (is_kin or ("call" in kinds and "^" in term.name)) and not self.of(term)

    def reach(self, start: set[Symbol]) -> set[Symbol]:
        """`start`, and all that the definitions of those names lead to."""
        found, pending = set(start), list(start)
        while pending:
            symbol = pending.pop()
            for definition in self._of.get(_unprimed(symbol), []):
                pending += (new := definition.mentions() - found)
                found |= new
        return found

    def define(self, definition: Definition) -> None:
        self._of.setdefault(symbol_of(definition.head), []).append(definition)
        self._kinds.setdefault(definition.head.name, set()).add(definition.head.op)
        if definition.head.op == "call":
            self.variables_of_functions |= definition.body.free - definition.parameters

    def _is_circular(self, definition: Definition) -> bool:
        head, seen, pending = definition.head, set(), [definition]
        while pending:
            current = pending.pop()
            variables = current.body.free - current.parameters
            for part in current.body.walk():
                if part.op not in NAMED or (part.op == "var" and part.name not in variables):
                    continue
                parent = Term(part.op, part.args, _unprimed(symbol_of(part))[1])
                for name in (part, parent):
                    if symbol_of(name) == symbol_of(head) and not _differ(name, head):
                        return True
                    pending += (new := [d for d in self.of(name) if d not in seen])
                    seen.update(new)
        return False

    def _check_parameters(self, definitions: Iterable[Definition]) -> None:
        """With `y = 2x` and `f(x) = x + y`, nobody can say whether `f(3)` changes `y`."""
        for definition in definitions:
            if definition.head.op == "call":
                hidden = self.reach(definition.mentions())
                for name in sorted(definition.parameters):
                    if ("var", name, 0) in hidden:
                        raise BadDefinition(
                            f"the definition of {definition.head.name} uses a name that is defined "
                            f"through {name}; write that name as a function of {name}"
                        )


class Usage:
    """The names that some statements mention."""

    def __init__(self) -> None:
        self.symbols: set[Symbol] = set()
        self._entries: dict[Symbol, set[tuple[int | None, ...]]] = {}

    def note(self, statement: Term) -> None:
        self.symbols.update(("var", name, 0) for name in statement.free)
        for part in statement.walk():
            if part.op == "call":
                self.symbols.add(_unprimed(symbol_of(part)))
            elif part.op == "entry":
                self._entries.setdefault(symbol_of(part), set()).add(_literal_indices(part))

    def covers(self, name: Term) -> bool:
        """Whether a variable, function or entry may have been mentioned. `f_1` is not `f_2`."""
        if name.op != "entry":
            return symbol_of(name) in self.symbols
        own = _literal_indices(name)
        return not all(_apart(own, other) for other in self._entries.get(symbol_of(name), ()))


def names_in(statement: Term) -> set[Symbol]:
    """The symbols that a statement uses. Using `f'` is using `f`."""
    found = symbols(statement)
    return found | set(map(_unprimed, found))


def _unprimed(symbol: Symbol) -> Symbol:
    op, name, count = symbol
    return (op, name.replace("'", ""), count) if op == "call" else symbol


def _literal_indices(entry: Term) -> tuple[int | None, ...]:
    return tuple(map(integer_value, entry.args))


def _apart(first: tuple[int | None, ...], second: tuple[int | None, ...]) -> bool:
    return any(None not in pair and pair[0] != pair[1] for pair in zip(first, second, strict=True))


def _differ(first: Term, second: Term) -> bool:
    """Whether two entries of one family have different literal indices."""
    return first.op == "entry" and _apart(_literal_indices(first), _literal_indices(second))


def _own_symbols(definition: Definition) -> set[Symbol]:
    """`A_ij = A_ji` mentions nothing else, so it ties A to nothing."""
    return {symbol_of(definition.head), *(("var", name, 0) for name in definition.parameters)}


def _is_plain_family(definition: Definition) -> bool:
    bound = definition.parameters
    return all(arg.op == "var" or bound.isdisjoint(arg.free) for arg in definition.head.args)
