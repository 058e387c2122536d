"""The grammar of sums, products, powers and brackets."""

import re
from abc import ABC, abstractmethod

from derive import limits
from derive.errors import LimitExceeded
from derive.reader.cursor import CLOSING, Cursor
from derive.reader.ellipsis import DOTS, fold_dots
from derive.reader.tokens import END, Tokens
from derive.reader.vocabulary import CLOSE_BAR, CLOSERS, OPEN_BAR, words
from derive.terms import Term
from derive.terms.build import add, fn, neg, power
from derive.terms.names import parse_name
from derive.terms.tree import RELATIONS

ENDS_PRODUCT = words(
    r"""+ - , ; : . & := \mid \in \to \cap \land \lor \implies \iff \forall \defined \quad \over
    \choose \setminus \\ """
) | {END, CLOSE_BAR, *CLOSING, *RELATIONS}
_MIXED_NUMBER = re.compile(r"[0-9]+\\frac\{([0-9]+)\}\{([0-9]+)\}")
TOO_DEEP = f"a formula is nested more than {limits.NESTING} levels deep"


class Arithmetic(Cursor, ABC):
    ends_product = ENDS_PRODUCT

    def __init__(self, tokens: Tokens) -> None:
        super().__init__(tokens)
        self.depth = 0
        self.bar_closes = False
        """Whether a `|` after a factor ends what is being read, or opens an absolute value."""

    @abstractmethod
    def atom(self) -> Term: ...

    def doubt(self, cause: str, first: int) -> bool:
        """Meet notation with two readings. True asks for the less usual one."""
        self.fail(cause, first, self.at)

    def descend(self) -> None:
        self.depth += 1
        if self.depth > limits.NESTING:
            raise LimitExceeded(TOO_DEEP)

    def expression(self) -> Term:
        first = self.at
        term = self.signed()
        sign = self.items[self.at]
        if sign != "+" and sign != "-":
            return term
        terms, dotted = [term], False
        while sign == "+" or sign == "-":
            self.at += 1
            if self.take(r"\dots"):
                if self.peek() in "+-" and self.peek() not in (sign, END):
                    self.fail("the signs around these dots differ: write a \\sum", self.at - 1)
                terms.append(DOTS)
                dotted = True
            else:
                terms.append(neg(self.signed()) if sign == "-" else self.signed())
            sign = self.items[self.at]
        return add(*(self.without_dots("sum", terms, first) if dotted else terms))

    def without_dots(self, op: str, parts: list[Term], first: int) -> list[Term]:
        folded = fold_dots(op, parts)
        if folded is None:
            self.fail(f"cannot tell what the dots stand for: write a \\{op}", first, self.at - 1)
        return folded

    def signed(self) -> Term:
        """A product, after any number of signs."""
        if self.items[self.at] not in ("+", "-"):
            return self.product()
        minuses = self.minuses()
        return _negated(self.product(), minuses)

    def minuses(self) -> int:
        count = 0
        while (sign := self.items[self.at]) in ("+", "-"):
            count += sign == "-"
            self.at += 1
        if count > limits.NESTING:
            raise LimitExceeded(TOO_DEEP)
        return count

    def factor_follows(self) -> bool:
        item = self.items[self.at]
        if item in self.ends_product:
            return False
        return not (self.bar_closes and (item == "|" or self.is_lone_bar()))

    def is_lone_bar(self) -> bool:
        return self.items[self.at] == OPEN_BAR and CLOSE_BAR not in self.items[self.at :]

    def product(self) -> Term:
        first = self.at
        term = self.factor()
        if self.items[self.at] in self.ends_product:
            return term
        factors, name, dotted, slashes = [term], "", False, 0
        while self.factor_follows():
            if self.take("/"):
                slashes += 1
                if slashes > limits.NESTING:
                    raise LimitExceeded(TOO_DEEP)
                numerator = self.multiplied(factors, name, dotted, first)
                factors = [Term("div", (numerator, self.denominator()), "/")]
                name, dotted = "", False
                continue
            explicit = self.take("*")
            if self.take(r"\dots"):
                factors.append(DOTS)
                dotted = True
            elif explicit:
                name = "dot"
                minuses = self.minuses()
                factors.append(_negated(self.factor(), minuses))
            else:
                self.refuse_stray_number()
                factors.append(self.factor())
        return self.multiplied(factors, name, dotted, first)

    def refuse_stray_number(self) -> None:
        if self.items[self.at] == r"\frac" and self.items[self.at - 2] not in ("^", "_"):
            written = "".join(self.items[self.at - 1 : self.at + 7])
            if (mixed := _MIXED_NUMBER.match(written)) and int(mixed[1]) < int(mixed[2]):
                self.doubt(
                    "this could be a mixed number or a product: add + or \\cdot", self.at - 1
                )
        if not self.items[self.at][0].isdigit() or self.items[self.at - 2] in ("^", "_", "**"):
            return
        before = self.items[self.at - 1]
        if before[0].isdigit():
            self.fail("two numbers in a row: put a sign between them", self.at - 1, self.at)
        if before.isalpha() and not self.gap():
            self.doubt("write a subscript with _ or a product with *", self.at - 1)

    def multiplied(self, factors: list[Term], name: str, dotted: bool, first: int) -> Term:
        if dotted:
            factors = self.without_dots("prod", factors, first)
        return Term("mul", tuple(factors), name) if len(factors) > 1 else factors[0]

    def denominator(self) -> Term:
        slash = self.at - 1
        minuses = self.minuses()
        factors = [self.factor()]
        while self.factor_follows() and self.peek() not in ("*", "/", r"\sum", r"\prod"):
            if not self.doubt("it is unclear how far this / reaches: add brackets", slash):
                break
            factors.append(self.factor())
        return _negated(self.multiplied(factors, "", False, slash), minuses)

    def factor(self) -> Term:
        self.descend()
        term = self.atom()
        if self.items[self.at] in ("^", "**", "!", "_", "'"):
            term = self.suffixed(term)
        self.depth -= 1
        return term

    def suffixed(self, term: Term) -> Term:
        if self.take("!"):
            term = fn("factorial", term)
        if self.take("^"):
            term = self.raised(term)
        elif self.take("**"):
            minuses = self.minuses()
            term = power(term, _negated(self.factor(), minuses))
        if self.peek() in ("^", "**", "!", "_", "'"):
            self.fail("it is unclear what this applies to: add brackets")
        return term

    def raised(self, base: Term) -> Term:
        return power(base, self.script())

    def script(self) -> Term:
        """What follows a `^` or a `_`."""
        if self.items[self.at] in ("{", "("):
            return self.group()
        if (label := self.items[self.at]).startswith("@") and parse_name(label[1:]):
            self.items[self.at] = label[1:]  # an upright word here is a name, as a logarithm's base
        first = self.at
        minuses = self.minuses()
        term = self.single()
        if minuses and self.peek().isalnum() and not self.gap():
            self.doubt("it is unclear how far this exponent reaches: add braces", first)
        return _negated(term, minuses)

    @abstractmethod
    def single(self) -> Term:
        """One token as a term, or one command with its arguments."""

    def argument(self) -> Term:
        """The argument of a command such as `\\frac`: a group, or a single character."""
        item = self.items[self.at]
        if item == "{":
            return self.group()
        if len(item) > 1 and item.isdigit():
            self.items[self.at] = item[1:]
            return Term("num", (), item[0])
        return self.single()

    def group(self) -> Term:
        opened, outer = self.at, self.bar_closes
        self.at += 1
        self.bar_closes = False
        term = self.contents()
        if self.take(r"\over"):
            term = Term("div", (term, self.expression()))
        elif self.take(r"\choose"):
            term = fn("binom", term, self.expression())
        self.close(opened, CLOSERS[self.items[opened]])
        self.bar_closes = outer
        return term

    contents = expression

    def absolute(self) -> Term:
        opened, outer = self.at, self.bar_closes
        self.at += 1
        self.bar_closes = self.items[opened] == "|"
        term = self.expression()
        self.close(opened, "|" if self.peek() == "|" else CLOSE_BAR)
        self.bar_closes = outer
        return fn("abs", term)


def _negated(term: Term, times: int) -> Term:
    for _ in range(times):
        term = neg(term)
    return term
