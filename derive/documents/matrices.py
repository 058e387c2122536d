"""Products that may be of matrices, multiplied out without ever changing their order."""

from collections.abc import Callable
from itertools import product
from math import prod
from typing import NamedTuple

from derive.terms import Term
from derive.terms.build import ONE, add, div, integer_value, mul, neg

_MOST_WORDS = 64


class Letter(NamedTuple):
    matrix: Term
    transposed: bool = False
    inverted: bool = False


class Word(NamedTuple):
    """A scalar multiple of a product of matrices."""

    scalars: tuple[Term, ...]
    letters: tuple[Letter, ...]


class Matrices:
    def __init__(self, is_name: Callable[[Term], bool]) -> None:
        self.is_name = is_name

    def is_matrix(self, term: Term) -> bool:
        if term.op in ("var", "entry", "call"):
            return self.is_name(term)
        if term.op in ("add", "neg", "mul", "tuple"):
            return any(map(self.is_matrix, term.args))
        if self.in_exponent(term):
            return True
        if term.op in ("div", "pow", "expect"):
            return self.is_matrix(term.args[0])
        if term.op in ("sum", "prod"):
            return self.is_matrix(term.args[3])
        if term.op == "diff":
            return any(map(self.is_matrix, term.args))
        if term.op == "opaque":
            return term.name in ("matrix", "gradient", "diag", r"\odot", r"\otimes", "prime")
        return term.op == "transpose"

    def is_ordered(self, term: Term) -> bool:
        """Whether reading `term` as arithmetic on numbers could prove something false."""
        if term.op == "mul":
            return sum(map(self.is_matrix, term.args)) > 1
        if term.op == "pow":
            return self.is_matrix(term.args[0]) and not self._is_number(term.args[0])
        return term.op == "transpose"

    def in_exponent(self, term: Term) -> int:
        """How many matrices an exponent adds up: `e^{A+B}` is `e^A e^B` only if they commute."""
        if term.op != "pow" and (term.op, term.name) != ("fn", "exp"):
            return 0
        return len(self._summed(term.args[-1]))

    def _summed(self, term: Term) -> set[Term]:
        """The matrices that `term` is a linear combination of."""
        if term.op in ("var", "entry"):
            return {term} if self.is_name(term) else set()
        if term.op == "mul" and any(factor.op == "transpose" for factor in term.args):
            return set()  # such as wᵀx, which is a number
        parts = term.args[: {"add": None, "neg": None, "mul": None, "div": 1}.get(term.op, 0)]
        return set().union(*map(self._summed, parts))

    def _is_number(self, term: Term) -> bool:
        """A lone name commutes with itself, and `xᵀAy` is a number."""
        if term.op in ("var", "entry", "call"):
            return True
        inner = [p for p in term.args if self.is_matrix(p)] if term.op == "add" else [term]
        products = [part.args[0] if part.op == "neg" else part for part in inner]
        return all(
            p.op == "mul" and p.args[0].op == "transpose" and _is_small(p.args[-1])
            for p in products
        )

    def in_order(self, term: Term) -> Term:
        """`term` as a sum of scalars times opaque products."""
        return add(*(mul(*word.scalars, _spelt(word.letters)) for word in self._words(term)))

    def _words(self, term: Term) -> list[Word]:
        if not self.is_matrix(term):
            return [Word((term,), ())]
        match term:
            case Term("add", parts):
                return [word for part in parts for word in self._words(part)]
            case Term("neg", (operand,)):
                return [Word((neg(ONE), *w.scalars), w.letters) for w in self._words(operand)]
            case Term("div", (top, bottom)) if not self.is_matrix(bottom):
                return [Word((div(ONE, bottom), *w.scalars), w.letters) for w in self._words(top)]
            case Term("transpose", (operand,)):
                return [_transposed(word) for word in self._words(operand)]
            case Term("pow", (base, exponent)) if integer_value(exponent) == -1:
                return [Word((), (Letter(base, inverted=True),))]
            case Term("pow", (base, exponent)) if integer_value(exponent) in (2, 3):
                return self._product([base] * int(exponent.name), term)
            case Term("pow", args) if self.is_matrix(args[0]):
                return [Word((), (Letter(Term("opaque", args, "power")),))]
            case Term("mul", factors, "dot"):
                return list(map(_as_inner_product, self._product(list(factors), term)))
            case Term("mul", factors):
                return self._product(list(factors), term)
        return [Word((), (Letter(term),))]

    def _product(self, factors: list[Term], whole: Term) -> list[Word]:
        choices = [self._words(factor) for factor in factors]
        if prod(map(len, choices)) > _MOST_WORDS:
            return [Word((), (Letter(Term("opaque", whole.args, whole.op)),))]
        return [
            Word(sum((w.scalars for w in words), ()), sum((w.letters for w in words), ()))
            for words in product(*choices)
        ]


def _is_small(term: Term) -> bool:
    return term.op in ("var", "entry") and term.name.rpartition(":")[2][0].islower()


def _as_inner_product(word: Word) -> Word:
    """`u · v` is a number, which must not be joined to the vectors beside it."""
    vectors = [_is_small(letter.matrix) and not letter.transposed for letter in word.letters]
    return Word((*word.scalars, _spelt(word.letters)), ()) if vectors == [True, True] else word


def _transposed(word: Word) -> Word:
    flipped = (letter._replace(transposed=not letter.transposed) for letter in word.letters[::-1])
    return Word(word.scalars, tuple(flipped))


def _spelt(letters: tuple[Letter, ...]) -> Term:
    if all(not (letter.transposed or letter.inverted) for letter in letters) and len(letters) < 2:
        return letters[0].matrix if letters else ONE
    marks = ("T" * letter.transposed + "I" * letter.inverted for letter in letters)
    return Term("opaque", tuple(letter.matrix for letter in letters), "product " + ",".join(marks))
