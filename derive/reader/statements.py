"""The grammar of statements: relations, connectives and quantifiers."""

import re

from derive.reader.operators import Operators
from derive.reader.ranges import OPEN, Range
from derive.reader.tokens import END
from derive.terms import Term
from derive.terms.build import (
    INFINITY,
    MINUS_INFINITY,
    ZERO,
    all_of,
    defined,
    forall,
    implies,
    rel,
    within,
)
from derive.terms.tree import RELATIONS

_SEPARATORS = (",", r"\quad", r"\land", ";")
_AFTER_STATEMENT = (END, ")", "]", r"\implies", r"\iff", r"\forall", r"\land", r"\quad")


class Statements(Operators):
    def whole(self, *, statement: bool) -> Term:
        """Read the formula to its end."""
        term = self.statement() if statement else self.expression()
        while self.peek() in (".", ",", ";", r"\quad"):
            self.at += 1
        if self.peek() in (")", "]", "}", r"\}"):
            self.fail("this bracket was never opened")
        if self.peek() != END:
            self.unexpected("the end of the formula")
        self.doubt_sums_over_pairs()
        return term

    def skip(self, *tokens: str) -> bool:
        first = self.at
        while self.items[self.at] in tokens:
            self.at += 1
        return self.at > first

    def statement(self) -> Term:
        self.descend()
        term = self.conjunction()
        if self.take(r"\implies"):
            term = implies(term, self.statement())
        elif self.take(r"\iff"):
            sides = [term, self.conjunction()]
            while self.take(r"\iff"):
                sides.append(self.conjunction())
            pairs = [(sides[n], sides[n + 1]) for n in range(len(sides) - 1)]
            term = all_of(*(part for a, b in pairs for part in (implies(a, b), implies(b, a))))
        self.depth -= 1
        return term

    def conjunction(self) -> Term:
        self.skip(r"\quad")
        parts = self.clause()
        while self.items[self.at] != END:
            separated = self.skip(*_SEPARATORS)
            joined = self.items[self.at - 1] == r"\land"
            if not joined and self.range_follows():
                first = self.at
                parts = [self.quantify(self.trailing_range(), all_of(*parts), first, self.at)]
            elif joined or (separated and self.peek() not in _AFTER_STATEMENT):
                comma = self.at - 1
                self.refuse_grouped_digits()
                clause = self.clause()
                if self.items[comma] == "," and _may_share_bounds(parts[-1], clause[0]):
                    self.fail("both bounds could be meant for both names: use \\land", comma)
                parts += clause
            else:
                break
        return all_of(*parts)

    def refuse_grouped_digits(self) -> None:
        before, comma, after = self.items[self.at - 2 : self.at + 1]
        if before.isdigit() and comma == "," and re.fullmatch("[0-9]{3}", after) and not self.gap():
            self.fail("group digits as 1\\,000", self.at - 2, self.at)

    def range_follows(self) -> bool:
        """Whether `∀ i` or `i = 1, …, n` comes next, to govern what was just read."""
        if self.peek() == r"\forall":
            return ":" not in self.items[self.at :]
        first = self.at
        self.take("(")
        while self.peek(1) == "," and self.peek().isalpha():
            self.at += 2
        found = self.peek(1) == "=" and self.peek().isalpha()
        if found:
            self.at += 2
            found = self.dots_follow()
        self.at = first
        return found

    def trailing_range(self) -> Range:
        self.take(r"\forall")
        opened = self.at
        bracketed = self.take("(")
        span = self.quantifier_range()
        if bracketed:
            self.close(opened, ")")
        return span

    def quantifier_range(self) -> Range:
        first = self.at
        span = self.index_range()
        if span.upper == OPEN and "=" in self.items[first : self.at]:
            self.fail("say where this range ends, as in i = 1, \\dots, n", first, self.at - 1)
        return span

    def quantify(self, span: Range, statement: Term, first: int, end: int) -> Term:
        """`statement` for each index of the range that was read from `first` up to `end`."""
        self.has_open_range |= span.upper == OPEN
        is_inequality = not {"<", "<="}.isdisjoint(self.items[first:end])
        subscripts = {arg for part in statement.walk() if part.op == "entry" for arg in part.args}
        for index in reversed(span.indices):
            if is_inequality and index.name not in "ijklmn" and index not in subscripts:
                cause = "only an index can run over a range: write a condition on a real number "
                self.fail(f"{cause}as a given, or before \\implies", first, end - 1)
            if span.left_out is not None:
                statement = implies(rel(index, "!=", span.left_out), statement)
            statement = forall(index, span.lower, span.upper, statement)
        return statement

    def clause(self) -> list[Term]:
        if self.take(r"\forall"):
            first, span, end = self.at, self.quantifier_range(), self.at
            self.skip(":", ",", ".", r"\quad")
            return [self.quantify(span, self.statement(), first, end)]
        if (
            self.peek() in ("(", "[")
            and self.items[self.inside(self.at)[1] + 1] in _AFTER_STATEMENT
        ):
            opened = self.at
            self.at += 1
            statement = self.statement()
            self.close(opened, ")" if self.items[opened] == "(" else "]")
            return [statement]
        subjects = [self.expression()]
        while self.take(","):
            self.refuse_grouped_digits()
            subjects.append(self.expression())
        if self.take(r"\defined"):
            return [defined(subject) for subject in subjects]
        if self.take(r"\in"):
            return self.membership(subjects)
        relations: list[Term] = []
        while (relation := self.peek()) in RELATIONS or relation == ":=":
            self.at += 1
            right = self.expression()
            relations += (rel(left, relation.lstrip(":"), right) for left in subjects)
            subjects = [right]
        if not relations:
            self.unexpected("a relation such as = or <")
        return relations

    def membership(self, subjects: list[Term]) -> list[Term]:
        first = self.at
        if self.peek() in ("(", "[") and self.peek(2) != "]":
            self.at += 1
            lower = self.expression()
            self.expect(",")
            upper = self.expression()
            if not (self.take(")") or self.take("]")):
                self.unexpected(") or ]")
            above = "<" if self.items[first] == "(" else "<="
            below = "<" if self.items[self.at - 1] == ")" else "<="
            bounds = [[rel(lower, above, x), rel(x, below, upper)] for x in subjects]
            finite = slice(lower == MINUS_INFINITY, 1 if upper == INFINITY else 2)
            return [part for pair in bounds for part in pair[finite]] or [*map(defined, subjects)]
        match self.number_set():
            case "R":
                return [defined(subject) for subject in subjects]
            case "R+" | "R0" as name:
                return [rel(subject, ">" if name == "R+" else ">=", ZERO) for subject in subjects]
        self.at = first
        lower, upper = self.integers()
        return [within(subject, lower, upper) for subject in subjects]


def _may_share_bounds(first: Term, second: Term) -> bool:
    """Whether two relations, with a comma between them, read as `0 < x, y < 1`."""
    if (
        first.op != "rel"
        or second.op != "rel"
        or first.name[0] + second.name[0] not in ("<<", ">>")
    ):
        return False
    names = ("var", "entry")
    return first.args[1].op in names and second.args[0].op in names and not first.args[0].free
