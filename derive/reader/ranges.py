"""The grammar of indices and the ranges that they run over."""

from itertools import pairwise
from typing import NamedTuple

from derive import limits
from derive.errors import LimitExceeded
from derive.reader.arithmetic import TOO_DEEP
from derive.reader.symbols import Symbols
from derive.reader.vocabulary import ACCENT_TOKENS
from derive.terms import Term
from derive.terms.build import INFINITY, MINUS_INFINITY, ONE, add, integer_value, number, sub, var

OPEN = Term("open")
"""The upper limit of a binder that was written without one."""


class Range(NamedTuple):
    indices: list[Term]
    lower: Term = ONE
    upper: Term = OPEN
    left_out: Term | None = None


class Ranges(Symbols):
    def lower_limit(self, first: int) -> Range:
        if not self.take("_"):
            self.fail("say what this runs over, as in \\sum_{i=1}^n", first)
        if self.peek() != "{":
            return Range([self.index(scripts=False)])
        opened = self.at
        self.at += 1
        stacked = self.take(r"\substack", "{")
        span = self.index_range()
        if span.left_out is None and (self.take(",") or self.take("\\\\") or self.take(";")):
            if [self.index()] != span.indices:
                self.fail("expected a condition on the same index, such as j \\ne i", self.at - 1)
            self.expect("!=")
            span = span._replace(left_out=self.expression())
        for _ in range(1 + stacked):
            self.close(opened, "}")
        return span

    def index(self, *, scripts: bool = True) -> Term:
        if not self.starts_name():
            self.unexpected("an index")
        first = self.at
        name, indices = self.stem()
        if scripts and self.peek() == "_" and self.peek(1).startswith("@"):
            self.at += 1
            name, _ = self.subscript(name)
        while scripts and self.take("'"):
            name += "'"
        if indices or name in ("e", "π"):
            self.fail("this cannot be an index", first, self.at - 1)
        return var(name)

    def index_range(self) -> Range:
        """`i`, `i, j = 1`, `i = 1, …, n`, `i ∈ {1, …, n}`, `1 ≤ i ≤ n` or `j ≠ i`."""
        if self.peek().isdigit():
            lower = self.expression()
            if self.take("<"):
                lower = _shifted(lower, 1)
            else:
                self.expect("<=")
            indices = self.indices()
            return Range(indices, lower, self.bounded_above())
        indices = self.indices()
        if self.take("!="):
            return Range(indices, left_out=self.expression())
        if self.peek() in ("<", "<="):
            return Range(indices, ONE, self.bounded_above())
        if self.take(r"\in"):
            span = Range(indices, *self.integers())
            if not self.take(r"\setminus"):
                return span
            return span._replace(left_out=self.group() if self.peek() == r"\{" else self.single())
        if not self.take("="):
            return Range(indices)
        if self.dots_follow():
            return Range(indices, *self.run_of_integers())
        return Range(indices, self.expression())

    def indices(self) -> list[Term]:
        found = [self.index()]
        while self.take(","):
            found.append(self.index())
        if len(found) > limits.NESTING:
            raise LimitExceeded(TOO_DEEP)
        return found

    def bounded_above(self) -> Term:
        if self.take("<"):
            return _shifted(self.expression(), -1)
        self.expect("<=")
        return self.expression()

    def dots_follow(self) -> bool:
        """Whether a list such as `1, 2, …, n` comes next."""
        for item in self.items[self.at : self.at + 8]:
            if item == r"\dots":
                return True
            if not (item.isalnum() or item in (",", "-")):
                break
        return False

    def integers(self) -> tuple[Term, Term]:
        """The ends of a set of consecutive integers."""
        first = self.at
        if self.take(r"\{"):
            ends = self.run_of_integers()
            self.close(first, r"\}")
            return ends
        if self.peek() == "[" and self.peek(2) == "]":
            return ONE, self.group()
        name = self.number_set()
        if name == "N":
            cause = "ℕ may or may not hold 0: write \\{0, 1, \\dots\\} or \\{1, 2, \\dots\\}"
            self.fail(cause, first, self.at - 1)
        lowest = {"Z": MINUS_INFINITY, "Z+": ONE, "N+": ONE, "N0": number(0), "Z0": number(0)}
        if name not in lowest:
            self.fail("expected a range of integers, such as \\{1, \\dots, K\\}", first)
        return lowest[name], INFINITY

    def number_set(self) -> str:
        """Read ℝ, ℤ or ℕ as its letter, with `+` if positive and `0` if from 0 up."""
        if self.peek() in ("ℝ", "ℤ", "ℕ"):
            name = "RZN"["ℝℤℕ".index(self.peek())]
            self.at += 1
        elif ACCENT_TOKENS.get(self.peek()) == "bb":
            name = self.stem()[0].removeprefix("bb:")
        else:
            return ""
        if self.peek() in ("_", "^"):
            end = self.inside(self.at + 1)[1] if self.peek(1) == "{" else self.at + 1
            script = "".join(self.items[self.at + 1 : end + 1]).strip("{}")
            self.at = min(end + 1, len(self.items) - 1)
            name += {"+": "+", ">0": "+", ">=1": "+", "0": "0", ">=0": "0"}.get(script, "?")
        return name

    def run_of_integers(self) -> tuple[Term, Term]:
        first = self.at
        members: list[Term | None] = []
        while True:
            if self.take(r"\dots"):
                members.append(None)
            elif self.peek(1) == r"\dots":
                members.append(self.single())
            else:
                members.append(self.expression())
            if self.peek() == "," and None in members[:-1] and self.peek(2) in ("=", r"\in"):
                break
            dotted = self.peek() == r"\dots" or (members[-1] is None and self.peek().isalnum())
            if not (dotted or self.take(",")):
                break
        for left, right in pairwise(members):
            if (left and right and not _follows(left, right)) or members.count(None) > 1:
                self.fail("these must be consecutive integers", first, self.at - 1)
        if members == [None] or any(m and m.op == "num" and "." in m.name for m in members):
            self.fail("expected integers", first, self.at - 1)
        if None not in members and integer_value(members[0] or OPEN) is None:
            self.fail("expected a range of integers, such as 1, \\dots, K", first, self.at - 1)
        lowest, highest = (integer_value(member or OPEN) for member in (members[0], members[-1]))
        descends = lowest is not None and highest is not None and highest < lowest
        if descends or members[0] == INFINITY or members[-1] == MINUS_INFINITY:
            self.fail("this range holds no integer", first, self.at - 1)
        return members[0] or MINUS_INFINITY, members[-1] or INFINITY


def _shifted(term: Term, by: int) -> Term:
    if (value := integer_value(term)) is not None:
        return number(value + by)
    return add(term, ONE) if by > 0 else sub(term, ONE)


def _follows(left: Term, right: Term) -> bool:
    (left_rest, left_shift), (right_rest, right_shift) = _split(left), _split(right)
    return left_rest == right_rest and left_shift + 1 == right_shift


def _split(term: Term) -> tuple[list[Term], int]:
    parts = term.args if term.op == "add" else (term,)
    rest = [part for part in parts if integer_value(part) is None]
    return rest, sum(integer_value(part) or 0 for part in parts)
