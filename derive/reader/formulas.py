"""Read formulas that belong together, such as a claim and its givens."""

from collections.abc import Collection, Iterable

from derive.errors import LimitExceeded
from derive.reader.arithmetic import TOO_DEEP
from derive.reader.context import (
    RANGED,
    close_ranges,
    defined_call,
    settle_subscripts,
    supply_arguments,
)
from derive.reader.errors import ReadError
from derive.reader.ranges import OPEN
from derive.reader.statements import Statements
from derive.reader.tokens import Tokens, tokenize
from derive.terms import Term
from derive.terms.shape import fault_in


def read_statements(
    texts: Iterable[str], *, functions: Collection[str] = (), variables: Collection[str] = ()
) -> list[Term]:
    """Read statements that share their names.

    A letter before a bracket is a call if it is among `functions` or a text defines it, a factor
    if it is among `variables` or occurs without a bracket, and otherwise a call.
    """
    return _read(texts, functions, variables, statement=True)


def read_statement(
    text: str, *, functions: Collection[str] = (), variables: Collection[str] = ()
) -> Term:
    return _read([text], functions, variables, statement=True)[0]


def read_term(
    text: str, *, functions: Collection[str] = (), variables: Collection[str] = ()
) -> Term:
    return _read([text], functions, variables, statement=False)[0]


def _read(
    texts: Iterable[str], functions: Collection[str], variables: Collection[str], *, statement: bool
) -> list[Term]:
    formulas = [tokenize(text) for text in texts]
    try:
        terms = _parse(formulas, set(functions), set(variables), statement)
        for tokens, term in zip(formulas, terms, strict=True):
            if fault := fault_in(term, statement=statement):
                _refuse_open_range(tokens, term)
                raise ReadError(f"this is not a formula: {fault}", tokens.text, 0, len(tokens.text))
    except RecursionError:
        raise LimitExceeded(TOO_DEEP) from None
    return terms


def _parse(
    formulas: list[Tokens], functions: set[str], factors: set[str], statement: bool
) -> list[Term]:
    factors |= {name + "_" for name in factors}
    parsers = [Statements(tokens, functions, factors) for tokens in formulas]
    terms = [parser.whole(statement=statement) for parser in parsers]
    if any(parser.undecided for parser in parsers):
        calls = {call.name: call for term in terms if (call := defined_call(term))}
        functions |= calls.keys()
        factors = factors.union(*(parser.bare for parser in parsers)) - functions
        for place, parser in enumerate(parsers):
            if parser.undecided & factors or functions & {*parser.bare, *parser.raised_calls}:
                parser = Statements(formulas[place], functions, factors)
                terms[place] = parser.whole(statement=statement)
            for name, first in parser.raised_calls.items():
                cause = (
                    f"{name} could be a function or a factor: write ({name}(x))^2, or use \\cdot"
                )
                parser.fail(cause, first)
        if calls:
            terms = [supply_arguments(term, calls) for term in terms]
    if any(parser.has_open_range for parser in parsers):
        terms = close_ranges(terms)
    if any(parser.subscripted for parser in parsers):
        terms = settle_subscripts(terms)
    return terms


def _refuse_open_range(tokens: Tokens, term: Term) -> None:
    for part in term.walk():
        if part.op in RANGED and part.args[2] == OPEN:
            index, sign = part.args[0].name, "\\" + part.op
            starts = [at for at, item in enumerate(tokens.items) if item == sign]
            near = [at for at in starts if index in tokens.items[at + 1 : at + 4]]
            span = tokens.spans[(near or starts or [0])[0]]
            example = f"{sign}_{{{index}=1}}^K"
            if part.op == "forall":
                example = f"\\forall {index} \\in \\{{1, \\dots, K\\}}"
            raise ReadError(f"give the range of {index}, as in {example}", tokens.text, *span)
