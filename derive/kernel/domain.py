"""What has to hold for a term to have a value."""

from collections.abc import Iterator
from typing import NamedTuple

from derive.kernel.calculus import is_derivative
from derive.kernel.definitions import Definitions
from derive.terms import Term
from derive.terms import build as b
from derive.terms.build import ZERO
from derive.terms.substitution import body_at, fresh_name
from derive.terms.tree import STATEMENTS

_TOTAL = frozenset({"num", "var", "entry", "add", "neg", "mul", "delta", "cap", "prob"})
_RANGED = frozenset({"sum", "prod", "forall"})


class Obligation(NamedTuple):
    kind: str
    statement: Term


class Domain:
    """The obligations of terms, innermost first.

    Together they hold exactly when the term is defined, so an assumption supplies them and a claim
    owes them. Where no one relation says it, the obligation is `defined(part)` itself.
    """

    def __init__(self, definitions: Definitions) -> None:
        self.definitions = definitions
        self._found: dict[Term, tuple[Obligation, ...]] = {}

    def forget(self) -> None:
        """Call this when a function gets a definition, as its calls then owe more."""
        self._found.clear()

    def of(self, term: Term) -> tuple[Obligation, ...]:
        if not term.args and term.op != "const" and term.op in _TOTAL:
            return ()
        if (found := self._found.get(term)) is None:
            found = self._found[term] = tuple(dict.fromkeys(self._obligations(term)))
        return found

    def _obligations(self, term: Term) -> Iterator[Obligation]:
        if is_opaque(term):
            yield Obligation("value", b.defined(term))
        elif term.op in _RANGED:
            yield from self._ranged(term)
        elif term.op == "implies":
            hypothesis, conclusion = term.args
            yield from self.of(hypothesis)
            for kind, statement in self.of(conclusion):
                yield Obligation(kind, b.implies(hypothesis, statement))
        else:
            for arg in term.args:
                if term.op not in ("rel", "in") or not b.is_infinite(arg):
                    yield from self.of(arg)
            if term.op not in _TOTAL:
                yield from self._own(term)

    def _ranged(self, term: Term) -> Iterator[Obligation]:
        index, lower, upper, body, *skipped = term.args
        for limit in (lower, upper, *skipped):
            if not b.is_infinite(limit):
                yield from self.of(limit)
                if b.integer_value(limit) is None:
                    yield Obligation("range", b.integer(limit))
        # Neither the value left out nor the body of a called function may be captured.
        if skipped or any(part.op == "call" for part in body.walk()):
            taken = term.free | self.definitions.variables_of_functions
            if index.name in taken:
                index = b.var(fresh_name(taken | body.free))
                body = body_at(term, index)
        for kind, statement in self.of(body):
            if skipped:
                statement = b.implies(b.rel(index, "!=", skipped[0]), statement)
            yield Obligation(kind, b.forall(index, lower, upper, statement))

    def _own(self, term: Term) -> Iterator[Obligation]:
        match term.op, term.args, term.name:
            case "div", (_, denominator), _:
                if not b.integer_value(denominator):
                    yield Obligation("denominator", b.rel(denominator, "!=", ZERO))
            case "pow", (base, exponent), _ if base != b.E:
                yield from _of_power(term, base, exponent)
            case "root", (radicand, degree), _:
                if (whole := b.integer_value(degree)) is None or whole < 1:
                    yield Obligation("root", b.defined(term))
                elif whole % 2 == 0:
                    yield Obligation("root", b.rel(radicand, ">=", ZERO))
            case "fn", args, "log" | "ln":
                yield from (Obligation("logarithm", b.rel(arg, ">", ZERO)) for arg in args)
                yield from (Obligation("logarithm", b.rel(base, "!=", b.ONE)) for base in args[1:])
            case "fn", args, "tan":
                yield Obligation("denominator", b.rel(b.fn("cos", *args), "!=", ZERO))
            case "fn", _, "gamma" | "factorial" | "binom":
                yield Obligation("value", b.defined(term))
            case "call", _, _ if (body := self.definitions.unfold(term)) is not None:
                yield from self.of(body)
            case _ if is_derivative(term):
                if term.op == "call":
                    yield from self.of(Term("call", term.args, term.name.replace("'", "", 1)))
                yield Obligation("derivative", b.defined(term))


_UNDERSTOOD = _TOTAL | _RANGED | STATEMENTS | {"const", "div", "pow", "root", "fn", "call", "diff"}


def is_opaque(term: Term) -> bool:
    """Whether the kernel has no theory of `term`: a limit, an infinite series, infinity."""
    if term.op in ("sum", "prod"):
        return b.is_infinite(term.args[1]) or b.is_infinite(term.args[2])
    return term.op not in _UNDERSTOOD or (term.op == "const" and term.name == "inf")


def _of_power(term: Term, base: Term, exponent: Term) -> Iterator[Obligation]:
    if (whole := b.integer_value(exponent)) is not None:
        if whole <= 0:
            yield Obligation("power", b.rel(base, "!=", ZERO))
        return
    negative = exponent.op == "neg"
    size = exponent.args[0] if negative else exponent
    top, bottom = map(b.integer_value, size.args) if size.op == "div" else (None, None)
    if top and bottom and top % bottom:
        relation = ">=" if (top * bottom > 0) != negative else ">"
        yield Obligation("power", b.rel(base, relation, ZERO))
    else:
        yield Obligation("power", b.defined(term))
