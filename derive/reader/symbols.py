"""The grammar of names: variables, entries, calls and probabilities."""

import re
from collections.abc import Collection

from derive.reader.arithmetic import Arithmetic
from derive.reader.tokens import Tokens
from derive.reader.vocabulary import ACCENT_TOKENS, BARS, FUNCTION_NAMES, FUNCTION_TOKENS
from derive.terms import Term
from derive.terms.build import PI, E, all_of, fn, power, rel
from derive.terms.names import GREEK, parse_name
from derive.terms.tree import FUNCTIONS, RELATIONS

LETTERS = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ") | {*GREEK.values()}
FUNCTION_LETTERS = frozenset("fghFGϕφψσℓ")
_CONSTANTS = {"e": E, "π": PI}
_PROBABILITIES = ("P", "Pr", "bb:P")
_SQUARE_CALLS = ("Pr", "bb:P", "E", "bb:E", "bb:V", "Var", "var", "Cov", "cov")
_OPERATOR = r"\operatorname"
_AFTER_NAME = frozenset({"_", "^", "'", "(", "["})


def is_word(item: str) -> bool:
    return len(item) > 1 and item.isalpha()


def key_of(name: str, indices: Collection[Term]) -> str:
    """What `p` and `p_i` are each known by when calls are told from factors."""
    return name + "_" if indices else name


class Symbols(Arithmetic):
    def __init__(
        self, tokens: Tokens, functions: Collection[str], factors: Collection[str]
    ) -> None:
        super().__init__(tokens)
        self.functions, self.factors = functions, factors
        self.bare: set[str] = set()
        """The names that were met without a bracket."""
        self.undecided: set[str] = set()
        """The names before a bracket that nothing marked as function or factor."""
        self.raised_calls: dict[str, int] = {}
        """The places of those with a power between, as in `f^2(x)`."""
        self.subscripted = False

    def plain(self, name: str) -> Term:
        if name in _CONSTANTS:
            return _CONSTANTS[name]
        self.bare.add(name)
        return Term("var", (), name)

    def starts_name(self) -> bool:
        """Whether a name comes next, perhaps in braces of its own as in `{z}_{1}`."""
        braces = 0
        while self.peek(braces) == "{" and braces < 3:
            braces += 1
        item = self.peek(braces)
        if not braces:
            return item in LETTERS or item in ACCENT_TOKENS or item == r"\Pr" or is_word(item)
        end = braces
        while self.peek(end) in ACCENT_TOKENS or (end > braces and self.peek(end) == "{"):
            braces += self.peek(end) == "{"
            end += 1
        after = end + 1
        while braces > 1 and self.peek(after) == "}":
            after, braces = after + 1, braces - 1
        if self.peek(after) == "_" and self.peek(after + 1).startswith("@"):
            after += 2
        closed = all(self.peek(after + n) == "}" for n in range(braces))
        return closed and (self.peek(end) in LETTERS or is_word(self.peek(end)))

    def stem(self) -> tuple[str, list[Term]]:
        """A letter or word under its accents, and any subscript that they cover too."""
        item = self.items[self.at]
        if item in LETTERS or is_word(item) or item == r"\Pr":
            self.at += 1
            return item.lstrip("\\"), []
        self.descend()
        if item in ACCENT_TOKENS:
            self.at += 1
            name, indices = self.stem()
            name = f"{ACCENT_TOKENS[item]}:{name}"
        elif item == "{":
            opened = self.at
            self.at += 1
            name, indices = self.stem()
            while self.peek() in LETTERS and name.isascii() and name.isalpha():
                name += self.stem()[0]
            if not indices and self.take("_"):
                name, indices = self.subscript(name)
            self.close(opened, "}")
        else:
            self.unexpected("a letter")
        self.depth -= 1
        return name, indices

    def subscript(self, name: str) -> tuple[str, list[Term]]:
        """Read what follows `_`: a label that joins the name, or indices."""
        braced = self.peek() == "{" and self.peek(2) == "}"
        item = self.peek(braced)
        if item.startswith("@") or is_word(item) or item in FUNCTION_TOKENS:
            self.at += 3 if braced else 1
            return name + "_" + item.lstrip("@\\"), []
        self.subscripted = True
        if self.peek() != "{":
            return name, [self.script()]
        opened = self.at
        places, closed = self.inside(opened)
        self.at += 1
        if len(places) == closed - self.at > 1 and self.are_indices(places):
            indices = [self.single() for _ in places]
        else:
            outer, self.bar_closes = self.bar_closes, False
            indices = [self.expression()]
            while self.take(",") and self.peek() != "}":
                indices.append(self.expression())
            self.bar_closes = outer
        self.close(opened, "}")
        return name, indices

    def are_indices(self, places: list[int]) -> bool:
        """Whether these tokens are indices side by side, as in `ij` and `i1`, but not `2i`."""
        items = [self.items[place] for place in places]
        if items[0].isdigit() and items[0] != "1" and len(items) == 2:
            return False
        return all(item in LETTERS or item.isdigit() for item in items)

    def symbol(self) -> Term:
        first = self.at
        name = self.items[first]
        if name in LETTERS and self.items[first + 1] not in _AFTER_NAME:
            self.at += 1
            return self.plain(name)
        name, indices = self.stem()
        if name == "e" and self.peek() == "^":
            return E
        marks, upper, exponent = "", None, None
        while True:
            if not indices and self.take("_"):
                name, indices = self.subscript(name)
            elif self.take("'"):
                marks += "'"
            elif self.peek() != "^" or exponent is not None:
                break
            elif mark := self.mark():
                marks = "*" + marks if mark == "*" else marks + mark
            elif upper is None and (raised := self.upper_index()):
                upper = raised
            else:
                self.at += 1
                exponent = self.raised(Term("hole"))
        name += marks
        if name not in LETTERS and not parse_name(name):
            self.fail("this name is too long or has too many marks", first, self.at - 1)
        if upper is not None:
            name, indices = name + "^", [upper, *indices]
        if exponent is None:
            return self.applied(name, indices, first)
        if self.peek() in ("^", "**"):
            self.fail("it is unclear what this applies to: add brackets")
        key = key_of(name, indices)
        if self.peek() == "(" and key in self.functions:
            if exponent.args[-1].op == "neg":
                self.fail("an inverse function is not supported", first, self.at - 1)
            base = self.applied(name, indices, first)
        elif self.peek() == "(" and self.may_be_function(name) and not indices:
            self.undecided.add(key)
            self.raised_calls[key] = first
            base = Term("var", (), name)
        else:
            base = self.named(name, indices)
        return exponent.with_args(base, *exponent.args[1:])

    def may_be_function(self, name: str) -> bool:
        is_usual = name in FUNCTION_LETTERS or is_word(name)
        return is_usual and name not in self.factors and not self.is_spaced()

    def has_operand(self, name: str, first: int) -> bool:
        """Whether a function's name is followed by its argument, with no bracket."""
        is_function = name.lower() in FUNCTION_NAMES or self.written(first).startswith(_OPERATOR)
        return is_function and self.factor_follows() and self.peek() not in ("*", "/", "(", "[")

    def mark(self) -> str:
        """Read a star or primes written as a superscript."""
        braced = self.peek(1) == "{"
        count = 0
        while self.peek(1 + braced + count) in ("*", r"\star", r"\prime") and (braced or not count):
            count += 1
        if not count or (braced and self.peek(2 + count) != "}"):
            return ""
        mark = "'" * count if self.peek(1 + braced) == r"\prime" else "*"
        self.at += 1 + count + 2 * braced
        return mark

    def upper_index(self) -> Term | None:
        """Read the `(i)` of `x^{(i)}`."""
        if (self.peek(1), self.peek(2)) != ("{", "("):
            return None
        if self.items[self.inside(self.at + 2)[1] + 1] != "}":
            return None
        self.at += 1
        return self.group()

    def named(self, name: str, indices: list[Term]) -> Term:
        if not indices:
            return self.plain(name)
        self.bare.add(name + "_")
        if name == "δ" and len(indices) == 1 and re.fullmatch("[0-9]{2}", indices[0].name):
            indices = [Term("num", (), digit) for digit in indices[0].name]
        if name == "δ" and len(indices) == 2:
            return Term("delta", tuple(indices))
        return Term("entry", tuple(indices), name)

    def applied(self, name: str, indices: list[Term], first: int) -> Term:
        """The name, with the bracket after it if that holds its arguments."""
        is_square = self.peek() == "[" and name in _SQUARE_CALLS
        if self.peek() == "[" and not is_square:
            if not indices and self.peek(2) == "]" and not self.gap():
                self.subscripted = True
                return self.named(name, [self.group()])
            is_square = is_word(name)
        if self.has_operand(name, first):
            self.fail(f"put the argument of {name} in brackets", first, self.at)
        if self.peek() != "(" and not is_square:
            return self.named(name, indices)
        inside = [self.items[place] for place in self.inside(self.at)[0]]
        key = key_of(name, indices)
        conditioned = r"\mid" in inside or sum(item in BARS for item in inside) % 2 == 1
        is_sum = "+" in inside or "-" in inside
        if conditioned or (name in _PROBABILITIES and not (is_sum and key in self.factors)):
            if is_sum and not conditioned:
                self.undecided.add(key)
            return self.probability(name, indices, first)
        if key not in self.functions and "," not in inside and ";" not in inside:
            if self.is_factor(name, indices, inside):
                return self.named(name, indices)
            self.undecided.add(key)
        return self.call(name, indices, self.arguments(), first)

    def is_factor(self, name: str, indices: list[Term], inside: list[str]) -> bool:
        if key_of(name, indices) in self.factors or self.is_spaced():
            return True
        if not indices:
            return name in _CONSTANTS
        is_sum = "+" in inside or "-" in inside
        return len(indices) > 1 or (is_sum and name.rstrip("'^") not in FUNCTION_LETTERS)

    def arguments(self) -> list[Term]:
        opened, outer = self.at, self.bar_closes
        self.at += 1
        self.bar_closes = False
        found = [self.expression()]
        while self.take(",") or self.take(";"):
            found.append(self.expression())
        self.close(opened, {"(": ")", "[": "]"}.get(self.items[opened], r"\}"))
        self.bar_closes = outer
        return found

    def call(self, name: str, indices: list[Term], arguments: list[Term], first: int) -> Term:
        if len(indices) > 1:
            self.fail("a function can have only one subscript", first, self.at - 1)
        if indices:
            return Term("call", (*indices, *arguments), name if name[-1] == "^" else name + "_")
        if name == "Γ" and len(arguments) == 1:
            return fn("gamma", *arguments)
        if len(arguments) in FUNCTIONS.get(name, ()):
            return fn(name, *arguments)
        if name == "pow" and len(arguments) == 2:
            return power(*arguments)
        if name in FUNCTIONS or name in ("Γ", "e", "π", "sqrt"):
            self.fail(f"{name} cannot take these arguments", first, self.at - 1)
        return Term("call", tuple(arguments), name)

    def probability(self, name: str, indices: list[Term], first: int) -> Term:
        if indices:
            if len(indices) > 1 or indices[0].args or "_" in name + indices[0].name:
                self.fail("a probability cannot have this subscript", first, self.at - 1)
            if indices[0].name in "ijklmn" or not parse_name(f"{name}_{indices[0].name}"):
                self.fail("a probability cannot have an index", first, self.at - 1)
            name = f"{name}_{indices[0].name}"
        opened, outer = self.at, self.bar_closes
        self.at += 1
        self.bar_closes = True
        parts = [self.event()]
        if self.peek() in BARS or self.peek() == ";":
            self.at += 1
            parts.append(self.event())
        self.close(opened, ")" if self.items[opened] == "(" else "]")
        self.bar_closes = outer
        return Term("prob", tuple(parts), name)

    def event(self) -> Term:
        first = self.at
        events, name = [self.outcome()], ""
        while self.peek() in (",", r"\cap", r"\land"):
            name = "," if self.peek() == "," else name
            self.at += 1
            events.append(self.outcome())
        is_pair = name == "," and all(e.op == "var" and e.name in "ijkl" for e in events)
        if is_pair or (events[1:] and any(event.op == "num" for event in events)):
            self.fail("a number or an index is not an event: write it as X = 1", first, self.at - 1)
        return Term("cap", tuple(events), name) if len(events) > 1 else events[0]

    def outcome(self) -> Term:
        if self.peek() == "(" and r"\cap" in (self.items[at] for at in self.inside(self.at)[0]):
            opened = self.at
            self.at += 1
            self.descend()
            event = self.event()
            self.depth -= 1
            self.close(opened, ")")
            return event
        left, relations = self.expression(), []
        while (relation := self.peek()) in RELATIONS:
            self.at += 1
            relations.append(rel(left, relation, left := self.expression()))
        return Term("cap", tuple(relations), ",") if relations[1:] else all_of(*relations or [left])
