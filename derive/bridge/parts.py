"""Taking sums and products apart, and putting them together as a person would write them."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from derive.terms import Term
from derive.terms import build as b
from derive.terms.build import ONE, ZERO
from derive.terms.substitution import rebind
from derive.terms.tree import BINDERS


class Factors(NamedTuple):
    """A term as a sign, and the factors above and below one fraction bar."""

    negative: bool
    above: tuple[Term, ...]
    below: tuple[Term, ...] = ()

    def joined(self) -> Term:
        if ZERO in self.above:
            return ZERO
        above, below = (
            dotted(b.mul(*sorted((f for f in part if f != ONE), key=lambda f: f.op != "num")))
            for part in (self.above, self.below)
        )
        term = above if below == ONE else b.div(above, below)
        return b.neg(term) if self.negative else term


def dotted(term: Term) -> Term:
    """A product with a sign between its factors if one of them, after the first, is a number."""
    digits = ((f.args[0] if f.op == "pow" else f).op == "num" for f in term.args[1:])
    return Term("mul", term.args, "dot") if term.op == "mul" and any(digits) else term


def factors(term: Term) -> Factors:
    if term.op == "neg":
        inner = factors(term.args[0])
        return inner._replace(negative=not inner.negative)
    if term.op == "mul":
        return _merged(map(factors, term.args))
    if term.op == "div":
        negative, above, below = factors(term.args[1])
        return _merged([factors(term.args[0]), Factors(negative, below, above)])
    return Factors(False, () if term == ONE else (term,))


def _merged(parts: Iterable[Factors]) -> Factors:
    signs, aboves, belows = zip(*parts, strict=True)
    return Factors(sum(signs) % 2 == 1, sum(aboves, ()), sum(belows, ()))


def product(*terms: Term) -> Term:
    """The product over one fraction bar, with the sign in front and no factor 1."""
    return factors(b.mul(*terms)).joined()


def quotient(numerator: Term, denominator: Term) -> Term:
    return factors(b.div(numerator, denominator)).joined()


def beside(*terms: Term) -> Term:
    """The product with its factors side by side: a fraction among them stays one."""
    signs, sizes = zip(*map(signed, terms), strict=True)
    flat = (part for size in sizes for part in (size.args if size.op == "mul" else (size,)))
    return Factors(sum(signs) % 2 == 1, tuple(flat)).joined()


def signed(term: Term) -> tuple[bool, Term]:
    """Whether `term` is written with a minus in front, and what follows it."""
    if term.op == "neg":
        negative, size = signed(term.args[0])
        return not negative, size
    if term.op in ("mul", "div") and (first := signed(term.args[0]))[0]:
        return True, term.with_args(first[1], *term.args[1:])
    return False, term


def summands(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "add" else (term,)


def total(terms: Iterable[Term]) -> Term:
    """The sum, with no inner brackets and no term 0."""
    return b.add(*(part for term in terms for part in summands(term) if part != ZERO))


def is_difference(term: Term) -> bool:
    return len({signed(part)[0] for part in summands(term)}) == 2


def opposite(term: Term) -> Term:
    """Minus `term`: the opposite of `a - b` is `b - a`, and that of `-a` is `a`."""
    if term.op == "add" and any(signed(part)[0] for part in term.args):
        return total(positive_first([opposite(part) for part in term.args]))
    negative, size = signed(term)
    return size if negative or size == ZERO else b.neg(size)


def positive_first(terms: list[Term]) -> list[Term]:
    """The same terms, led by the first that has no minus."""
    lead = next((n for n, term in enumerate(terms) if not signed(term)[0]), 0)
    return terms[lead : lead + 1] + terms[:lead] + terms[lead + 1 :]


def is_number(term: Term) -> bool:
    return term.op == "num" or (term.op in ("neg", "div") and all(map(is_number, term.args)))


def exponent_of_e(term: Term) -> Term | None:
    """The `u` of `e^u` or `exp(u)`."""
    if term.op == "pow" and term.args[0] == b.E:
        return term.args[1]
    return term.args[0] if (term.op, term.name) == ("fn", "exp") else None


def argument_of_log(term: Term) -> Term | None:
    """The `u` of a natural logarithm."""
    natural = term.op == "fn" and term.name in ("log", "ln") and len(term.args) == 1
    return term.args[0] if natural else None


def respelled(term: Term) -> Term:
    """`term` with its outermost operation in one spelling: `e^u`, `log`, one kind of bar."""
    if (exponent := exponent_of_e(term)) is not None:
        return b.exp(exponent)
    if (term.op, term.name) == ("fn", "ln"):
        return b.fn("log", *term.args)
    return Term(term.op, term.args) if term.op in ("mul", "div", "diff", "cap") else term


@lru_cache(maxsize=4096)
def outline(term: Term) -> Term:
    """What two terms share if they differ only in order, spelling and the names of indices."""
    if not term.args:
        return term
    term = respelled(term)
    if term.op in BINDERS:
        height = sum(part.op in BINDERS for part in term.walk())
        term = rebind(term, b.var(f"#{height}"))
    args = [outline(arg) for arg in term.args]
    if term.op in ("mul", "div") and args[0].op == "neg":
        return b.neg(outline(term.with_args(args[0].args[0], *args[1:])))
    if term.op == "mul":
        args = [part for arg in args for part in (arg.args if arg.op == "mul" else (arg,))]
    if term.op in ("add", "mul", "cap", "delta"):
        args.sort(key=hash)
    return term.with_args(*args)


def same(first: Term, second: Term) -> bool:
    return first == second or outline(first) == outline(second)


def size(term: Term) -> int:
    return sum(1 for _ in term.walk())


def whole_power(factor: Term) -> tuple[Term, int]:
    """A factor as a base and a whole exponent, which is 1 if it has none."""
    if factor.op == "pow" and factor.args[0] != b.E and (n := b.integer_value(factor.args[1])):
        return factor.args[0], n
    return factor, 1


def exponential(term: Term) -> Term:
    """`e^term`, which undoes a logarithm."""
    return ONE if term == ZERO else b.E if term == ONE else argument_of_log(term) or b.exp(term)


def logarithm(term: Term) -> Term:
    """`log term`, which undoes an exponential."""
    return ZERO if term == ONE else ONE if term == b.E else exponent_of_e(term) or b.fn("log", term)
