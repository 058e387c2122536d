"""The names, calls and expectations of documents. See `derive.reader.lenient`."""

from collections.abc import Callable, Collection
from typing import TypeVar

from derive.reader.arithmetic import ENDS_PRODUCT
from derive.reader.ellipsis import DOTS, fold_dots
from derive.reader.errors import ReadError
from derive.reader.statements import Statements
from derive.reader.symbols import FUNCTION_LETTERS, LETTERS, is_word, key_of
from derive.reader.tokens import END, Tokens
from derive.reader.vocabulary import ACCENT_TOKENS, BARS, words
from derive.terms import Term
from derive.terms.build import add, neg, power, var

T = TypeVar("T")

_OPERATIONS = words(r"\odot \otimes \oplus \circ \cup \bmod \mod")
_TRANSPOSES = (["T"], [r"\top"], ["{", "T", "}"], ["{", r"\top", "}"], ["{", "{", "T", "}", "}"])
_DOUBLE_BARS = (["|", "|"], [r"\mid", r"\mid"])
_EXPECTATIONS = ("E", "bb:E", "bold:E")
_DENSITIES = ("p", "q", "P", "Pr", "bb:P")


def opaque(name: str, *args: Term) -> Term:
    return Term("opaque", args, name)


class LenientNames(Statements):
    ends_product = ENDS_PRODUCT | _OPERATIONS | {r"\rfloor", r"\rceil"}

    def __init__(
        self, tokens: Tokens, functions: Collection[str], factors: Collection[str], unusual: bool
    ) -> None:
        super().__init__(tokens, functions, factors)
        self.unusual = unusual
        """Whether to take the less usual reading wherever there are two."""
        self.doubtful = False
        self.called: set[str] = set()
        """The names that were met before a bracket that can only hold arguments."""
        self.integrals = 0
        self.in_norm = False
        self.failures = 0

    def doubt(self, cause: str, first: int) -> bool:
        self.doubtful = True
        return self.unusual

    def attempt(self, read: Callable[[], T]) -> T | None:
        """What `read` gives, or None, from the same place as before, if it cannot read."""
        state = self.at, self.depth, self.bar_closes, self.integrals, self.in_norm
        try:
            return read()
        except ReadError:
            self.failures += 1
            if self.failures > 50:  # nested attempts would otherwise take exponential time
                raise
            self.at, self.depth, self.bar_closes, self.integrals, self.in_norm = state
            return None

    def verbatim(self, end: int) -> Term:
        """The tokens up to `end` as one unknown quantity that depends on each name in them."""
        shape, names = [], []
        while self.at < end:
            item = self.items[self.at]
            named = item in LETTERS or item in ACCENT_TOKENS
            if named and (stem := self.attempt(self.stem)):
                names += [var(stem[0]), *stem[1]]
                shape.append("·")
            else:
                shape.append(item)
                self.at += 1
        return opaque(" ".join(shape), *names)

    def script_end(self) -> int:
        """The place after the script that starts here."""
        place = self.at
        while self.items[place] in ACCENT_TOKENS:
            place += 1
        if self.items[place] == END:
            self.unexpected("a term")
        return (self.inside(place)[1] if self.items[place] == "{" else place) + 1

    def verbatim_group(self) -> Term:
        return self.verbatim(self.inside(self.at)[1] + 1)

    def signed(self) -> Term:
        term = super().signed()
        while (operation := self.peek()) in _OPERATIONS:
            self.at += 1
            term = opaque(operation, term, self.product())
        return term

    def expression(self) -> Term:
        term = super().expression()
        if term.op != "add" or (usual := _extend_sums(term, signs_stay=False)) == term:
            return term
        other = _extend_sums(term, signs_stay=True)
        return other if other != usual and self.doubt("", self.at) else usual

    def contents(self) -> Term:
        parts = [self.expression()]
        while self.take(","):
            parts.append(opaque("…") if self.take(r"\dots") else self.expression())
        return opaque("tuple", *parts) if len(parts) > 1 else parts[0]

    def without_dots(self, op: str, parts: list[Term], first: int) -> list[Term]:
        written = (opaque("…") if part == DOTS else part for part in parts)
        return fold_dots(op, parts) or [opaque("series" + op, *written)]

    def factor_follows(self) -> bool:
        item = self.items[self.at]
        if (self.integrals and self.at_differential()) or (self.in_norm and item == r"\|"):
            return False
        return super().factor_follows()

    def at_differential(self) -> bool:
        follows = self.peek(1)
        return self.peek() == "d" and (follows in LETTERS or follows in (*ACCENT_TOKENS, "{"))

    def suffixed(self, term: Term) -> Term:
        for _ in range(6):
            if self.take("_"):
                term = opaque("at", term, self.verbatim(self.script_end()))
            elif self.take("'"):
                term = opaque("prime", term)
            elif self.take("!"):
                term = Term("fn", (term,), "factorial")
            elif self.take("^") or self.take("**"):
                term = self.raised(term)
        return term

    def raised(self, base: Term) -> Term:
        for spelling in _TRANSPOSES:
            if self.take(*spelling):
                return Term("transpose", (base,))
        if exponent := self.attempt(self.script):
            return power(base, exponent)
        return opaque("raised", base, self.verbatim(self.script_end()))

    def subscript(self, name: str) -> tuple[str, list[Term]]:
        found = self.attempt(lambda: Statements.subscript(self, name))
        return found or (name, [self.verbatim(self.script_end())])

    def are_indices(self, places: list[int]) -> bool:
        return all(self.items[at] in LETTERS or self.items[at].isdigit() for at in places)

    def symbol(self) -> Term:
        first = self.at
        if self.peek() == "Δ" and (self.peek(1) in LETTERS or self.peek(1) in ACCENT_TOKENS):
            self.at += 1
            return opaque("Δ", self.single_name())
        if self.peek() in ("E", r"\mathbb", r"\mathbf", "{") and (stem := self.attempt(self.stem)):
            if stem[0] in _EXPECTATIONS and self.is_expectation(stem[0]):
                return self.expectation()
            self.at = first
        return super().symbol()

    def single_name(self) -> Term:
        name, indices = self.stem()
        if not indices and self.take("_"):
            name, indices = self.subscript(name)
        return self.named(name, indices)

    def is_expectation(self, name: str) -> bool:
        first = self.at
        if self.take("_"):
            self.at = self.script_end()
        scripted, after = self.items[first : self.at], self.peek()
        self.at = first
        if name == "bb:E" or r"\sim" in scripted:
            return True
        return after in ("[", r"\{") or (after == "(" and not scripted and name == "E")

    def applied(self, name: str, indices: list[Term], first: int) -> Term:
        base = name.rpartition(":")[2].partition("_")[0].rstrip("'*^")
        square = self.peek() == "[" and (is_word(base) or name in _DENSITIES or "bb:" in name)
        if self.has_operand(name, first):
            return opaque(name, *indices, self.operand(first))
        if self.peek() != "(" and not square:
            if self.peek() == "[" and self.holds_list():
                return opaque("element", self.named(name, indices), self.verbatim_group())
            return self.named(name, indices)
        places, closed = self.inside(self.at)
        inside, key = [self.items[place] for place in places], key_of(name, indices)
        conditioned = r"\mid" in inside or sum(item in BARS for item in inside) % 2 == 1
        if any(self.items[at : at + 2] in _DOUBLE_BARS for at in places) and inside.count("|") < 4:
            return opaque(name, *indices, self.verbatim_group())
        if not (square or conditioned or self.holds_list()):
            if closed > self.at + 1 and not self.holds_one_name(inside):
                self.undecided.add(key)
                known = key in self.functions or is_word(base) or base in FUNCTION_LETTERS | {"Γ"}
                if key in self.factors or not known or self.is_spaced():
                    return self.named(name, indices)
            elif name in ("e", "π") and not indices:
                return self.named(name, indices)
        self.called.add(key)
        found = None
        if (conditioned and not is_word(base) and base not in "HIDE") or base in _DENSITIES:
            found = self.attempt(lambda: self.density(name, indices, first))
        found = found or self.attempt(lambda: self.call(name, indices, self.arguments(), first))
        return found or opaque(name, *indices, self.verbatim_group())

    def holds_list(self) -> bool:
        inside = {self.items[place] for place in self.inside(self.at)[0]}
        return not inside.isdisjoint((",", ";", "=", "<", ">", "<=", ">=", r"\|", r"\in", r"\cap"))

    def holds_one_name(self, inside: list[str]) -> bool:
        bare = [item for item in inside if item not in ACCENT_TOKENS and item != "'"]
        count = len(bare) - sum(
            1 + (after not in (END, "_", "^") and (at == len(bare) - 2 or bare[at + 2] in "_^"))
            for at, (item, after) in enumerate(zip(bare, [*bare[1:], END], strict=False))
            if item in ("_", "^")
        )
        return count <= 1 and r"\frac" not in inside and (bool(inside) or self.peek(1) == "{")

    def density(self, name: str, indices: list[Term], first: int) -> Term:
        """A probability. Its subscript and any parameters count as conditions."""
        opened, outer = self.at, self.bar_closes
        self.at += 1
        self.bar_closes = True
        event, given = self.event(), list(indices)
        while self.peek() in BARS or self.peek() == ";":
            self.at += 1
            condition = self.event()
            given += condition.args if condition.op == "cap" else [condition]
        self.close(opened, ")" if self.items[opened] == "(" else "]")
        self.bar_closes = outer
        if indices:
            return opaque(name + "_", *(event.args if event.op == "cap" else [event]), *given)
        conditions = [Term("cap", tuple(given), ",")] if len(given) > 1 else given
        return Term("prob", (event, *conditions), name)

    def outcome(self) -> Term:
        bare = self.bare.copy()
        outcome = opaque("…") if self.take(r"\dots") else super().outcome()
        self.bare = bare
        return outcome

    def arguments(self) -> list[Term]:
        in_norm, integrals = self.in_norm, self.integrals
        self.in_norm, self.integrals = False, 0
        found = super().arguments()
        self.in_norm, self.integrals = in_norm, integrals
        return found

    def expectation(self) -> Term:
        measure = self.verbatim(self.script_end()) if self.take("_") else opaque("")
        name = " ".join([measure.name.strip("{ }"), *(arg.name for arg in measure.args)]).strip()
        if self.take("^"):
            return power(Term("expect", (self.group(), *measure.args), name), self.script())
        bracketed = self.peek() in ("(", "[", r"\{")
        if not (body := self.attempt(self.group) if bracketed else self.operand_of_expectation()):
            return opaque("E", measure, self.verbatim_group())
        return Term("expect", (body, *measure.args), name)

    def operand_of_expectation(self) -> Term:
        body = self.product()
        if body.op == "mul" and body.args[-1].op == "expect":
            self.doubtful = True
        return body


def _extend_sums(total: Term, *, signs_stay: bool) -> Term:
    """Let each sum reach over the following terms that use its index.

    `-Σ a + b` is `-Σ (a + b)`, or with `signs_stay` it is `Σ (-a + b)`.
    """
    terms: list[Term] = []
    for term in reversed(total.args):
        while terms and (longer := reaching_over(term, terms[-1], signs_stay, if_used=True)):
            term = longer
            terms.pop()
        terms.append(term)
    return add(*reversed(terms))


def reaching_over(
    term: Term, following: Term, signs_stay: bool = False, *, if_used: bool = False
) -> Term | None:
    """`term` with `following` inside the sum that it ends in, or only if that uses the index."""
    if term.op in ("neg", "mul"):
        if term.op == "neg" and signs_stay:
            following = following.args[0] if following.op == "neg" else neg(following)
        longer = reaching_over(term.args[-1], following, signs_stay, if_used=if_used)
        return longer and term.with_args(*term.args[:-1], longer)
    if term.op != "sum":
        return None
    index, lower, upper, body, *rest = term.args
    inner = reaching_over(body, following, signs_stay, if_used=True)
    if if_used and not inner and index.name not in following.free:
        return None
    parts = body.args if body.op == "add" else (body,)
    return term.with_args(index, lower, upper, inner or add(*parts, following), *rest)
