"""Short ways to build terms, and to take statements apart."""

from collections.abc import Iterator
from functools import lru_cache

from derive import limits
from derive.errors import LimitExceeded
from derive.terms.tree import RELATIONS, Term

_PRINTABLE_DIGITS = 4_000  # Python converts between int and str up to 4,300


@lru_cache(maxsize=256)
def var(name: str) -> Term:
    return Term("var", (), name)


@lru_cache(maxsize=256)
def number(numerator: int, denominator: int = 1) -> Term:
    if numerator < 0:
        return neg(number(-numerator, denominator))
    if numerator.bit_length() > 3 * _PRINTABLE_DIGITS:
        raise LimitExceeded(f"an index or an exponent has more than {limits.DIGITS:,} digits")
    whole = Term("num", (), str(numerator))
    return whole if denominator == 1 else div(whole, number(denominator))


def entry(name: str, *indices: Term) -> Term:
    return Term("entry", indices, name)


def fn(name: str, *args: Term) -> Term:
    return Term("fn", args, name)


def add(*terms: Term) -> Term:
    return Term("add", terms) if len(terms) > 1 else terms[0] if terms else ZERO


def neg(term: Term) -> Term:
    return Term("neg", (term,))


def sub(left: Term, right: Term) -> Term:
    return Term("add", (left, neg(right)))


def mul(*factors: Term) -> Term:
    return Term("mul", factors) if len(factors) > 1 else factors[0] if factors else ONE


def div(numerator: Term, denominator: Term) -> Term:
    return Term("div", (numerator, denominator))


def power(base: Term, exponent: Term) -> Term:
    return Term("pow", (base, exponent))


def exp(exponent: Term) -> Term:
    return Term("pow", (E, exponent))


def rel(left: Term, relation: str, right: Term) -> Term:
    return Term("rel", (left, right), relation)


def negation(relation: Term) -> Term:
    return Term("rel", relation.args, RELATIONS[relation.name])


def all_of(*statements: Term) -> Term:
    return statements[0] if len(statements) == 1 else Term("and", statements)


def implies(hypothesis: Term, conclusion: Term) -> Term:
    return Term("implies", (hypothesis, conclusion))


def forall(index: Term, lower: Term, upper: Term, statement: Term) -> Term:
    return Term("forall", (index, lower, upper, statement))


def throughout(series: Term, statement: Term) -> Term:
    """That `statement` holds for every index of a sum or a product."""
    return Term("forall", (*series.args[:3], statement))


def within(term: Term, lower: Term, upper: Term) -> Term:
    return Term("in", (term, lower, upper))


def integer(term: Term) -> Term:
    return within(term, MINUS_INFINITY, INFINITY)


def defined(term: Term) -> Term:
    return Term("defined", (term,))


def integer_value(term: Term) -> int | None:
    """The value of a term that is written as a whole number, with or without a minus."""
    if term.op == "neg":
        inner = integer_value(term.args[0])
        return None if inner is None else -inner
    is_whole = term.op == "num" and "." not in term.name and len(term.name) < _PRINTABLE_DIGITS
    return int(term.name) if is_whole else None


def is_infinite(term: Term) -> bool:
    """Whether `term` is ∞ or -∞."""
    inner = term.args[0] if term.op == "neg" else term
    return inner.name == "inf" and inner.op == "const"


def conjuncts(statement: Term) -> Iterator[Term]:
    """The statements that `statement` joins with "and", those under a `∀` included."""
    if statement.op == "and":
        for part in statement.args:
            yield from conjuncts(part)
    elif statement.op == "forall":
        *binder, body = statement.args
        for part in conjuncts(body):
            yield statement if part is body else statement.with_args(*binder, part)
    else:
        yield statement


def unquantified(statement: Term) -> tuple[list[tuple[Term, Term, Term]], Term]:
    """The leading `∀`s of a statement, as (index, lower, upper), and what they govern."""
    binders = []
    while statement.op == "forall":
        index, lower, upper, statement = statement.args
        binders.append((index, lower, upper))
    return binders, statement


def quantified(binders: list[tuple[Term, Term, Term]], statement: Term) -> Term:
    """The inverse of `unquantified`."""
    for binder in reversed(binders):
        statement = forall(*binder, statement)
    return statement


ZERO, ONE, TWO = number(0), number(1), number(2)
E, PI, INFINITY = (Term("const", (), name) for name in ("e", "pi", "inf"))
MINUS_INFINITY = neg(INFINITY)
INFINITIES = (INFINITY, MINUS_INFINITY)
