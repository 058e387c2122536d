"""What a proved record says once its names are given new meanings."""

from collections.abc import Sequence

from derive.kernel.context import Context
from derive.kernel.definitions import Definition, Definitions, as_definition, names_in
from derive.kernel.errors import NotEstablished
from derive.kernel.record import DEFINITION, Record
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import NAMED, Symbol, alike, instantiate, substitute, symbol_of
from derive.terms.tree import STATEMENTS


def applied(
    context: Context, lemmas: Sequence[Record], label: str, terms: Sequence[Term]
) -> tuple[list[Term], Term]:
    """The premises and the conclusion of a lemma. `terms` alternates names and meanings."""
    lemma = {f"L{n}": lemma for n, lemma in enumerate(lemmas, 1)}.get(label)
    if lemma is None or len(terms) % 2:
        raise NotEstablished(f"there is no lemma {label[:20]!r} to use in this way")
    if lemma.general is not None:
        raise NotEstablished("a proof that is written out cannot be a lemma; use the general one")
    meanings = dict(zip(terms[::2], terms[1::2], strict=True))
    replaced = _replaced(meanings)
    definitions, statements = _hypotheses(lemma)
    used = set[Symbol]().union(*map(names_in, (*statements, lemma.conclusion)))
    parts = [part for statement in (*statements, lemma.conclusion) for part in statement.walk()]
    used |= {symbol_of(part) for part in parts if part.op == "prob"}
    # The lemma took its names to be finite, but here one may stand for a limit that is not.
    assumed = (part for statement in statements for part in statement.walk())
    if any(part.op == "rel" and any(map(b.is_infinite, part.args)) for part in assumed):
        raise NotEstablished("a proof that assumes something of ∞ cannot be a lemma")
    # A derivative looks through definitions, so then every name must mean just what it meant.
    has_derivative = any(part.op == "diff" for part in parts)
    has_prime = any(part.op == "call" and "'" in part.name for part in parts)
    for symbol in used:
        own = definitions.of_symbol(symbol)
        if has_derivative or (symbol[0] == "call" and own):
            theirs = context.definitions.of_symbol(symbol)
            same = len(own) == len(theirs) and all(map(_same, own, theirs))
            same &= (symbol in definitions.dependent) == (symbol in context.definitions.dependent)
            if not same or not replaced.isdisjoint(definitions.reach({symbol})):
                raise NotEstablished(f"{symbol[1]} must be defined here as it is in the lemma")
        elif has_prime and symbol[0] == "call" and symbol in replaced:
            raise NotEstablished(f"{symbol[1]} cannot be replaced where there are derivatives")
    if definitions.is_of_a_function(lemma.conclusion):
        raise NotEstablished("a definition cannot be used as a lemma")
    premises = [s for s in statements if not definitions.is_of_a_function(s)]
    return [instantiate(s, meanings) for s in premises], instantiate(lemma.conclusion, meanings)


def _replaced(meanings: dict[Term, Term]) -> set[Symbol]:
    for name, value in meanings.items():
        distinct = len({arg for arg in name.args if arg.op == "var"}) == len(name.args)
        is_odd = any(part.op == "diff" or part == b.INFINITY for part in value.walk())
        if name.op not in NAMED or not distinct or is_odd or value.op in STATEMENTS:
            raise NotEstablished("a lemma's name is given something that it cannot mean")
    return set(map(symbol_of, meanings))


def _hypotheses(lemma: Record) -> tuple[Definitions, list[Term]]:
    """The lemma's assumptions, and those of its definitions that its conclusion rests on."""
    definitions, named = Definitions(lemma.assumptions), []
    for step in lemma.steps:
        if step.certificate[:1] == DEFINITION and (definition := as_definition(step.statement)):
            definitions.define(definition)
            named.append((symbol_of(definition.head), step.statement))
    needed = definitions.reach(names_in(lemma.conclusion))
    needed |= {(op, name.replace("'", ""), count) for op, name, count in needed if op == "call"}
    assumed = [part for assumption in lemma.assumptions for part in b.conjuncts(assumption)]
    return definitions, assumed + [statement for symbol, statement in named if symbol in needed]


def _same(first: Definition, second: Definition) -> bool:
    return alike(_spelling(first), _spelling(second))


def _spelling(definition: Definition) -> Term:
    head, body, binders = definition
    statement = b.quantified(list(binders), b.rel(head, "=", body))
    if head.op != "call":
        return statement
    return substitute(statement, {arg.name: b.var(f"%{n}") for n, arg in enumerate(head.args)})
