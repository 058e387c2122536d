"""The reader for documents, which takes the notation that the kernel has no theory of.

Beside the ops of `derive.terms.tree` it makes these, which `derive.documents` lowers:

| op | name | args |
|---|---|---|
| opaque | what was written, without its arguments | the terms that it depends on |
| expect | the distribution, as written | the body, then the names in the distribution |
| integral | | variable, body and, if they were written, the limits |
| transpose | | the operand |
| open | | in place of an upper limit: the set that the index runs over, if one was written |

A derivative may be with respect to any term.
"""

from collections.abc import Callable, Collection
from typing import TypeVar

from derive.reader.arithmetic import ENDS_PRODUCT
from derive.reader.ellipsis import DOTS, fold_dots
from derive.reader.errors import ReadError
from derive.reader.ranges import Range
from derive.reader.statements import Statements
from derive.reader.symbols import FUNCTION_LETTERS, LETTERS, is_word, key_of
from derive.reader.tokens import END, Tokens
from derive.reader.vocabulary import ACCENT_TOKENS, BARS, words
from derive.terms import Term
from derive.terms.build import ONE, add, mul, power, var

T = TypeVar("T")

MALFORMED_LIMITS = "these limits do not give an index and its range"

_NAMED_FUNCTIONS = words(
    r"""\det \arctan \arcsin \arccos \sec \csc \cot \coth \dim \ker \deg \gcd \Re \Im \lg \# \sgn
    \tr \Tr \diag \Var \var \Cov \cov \KL \sign \softmax \sigmoid"""
)
_OPTIMA = words(r"\max \min \sup \inf \argmax \argmin \arg \limsup \liminf argmax argmin arg sup")
_SIGNS = words(r"\emptyset \varnothing \R \N \Z ? \vdots \ddots \hbar \star \dagger \bullet")
_OPERATIONS = words(r"\odot \otimes \oplus \circ \cup \bmod \mod")
_TRANSPOSES = (["T"], [r"\top"], ["{", "T", "}"], ["{", r"\top", "}"], ["{", "{", "T", "}", "}"])
_DOUBLE_BARS = (["|", "|"], [r"\mid", r"\mid"])
_EXPECTATIONS = ("E", "bb:E", "bold:E")
_DENSITIES = ("p", "q", "P", "Pr", "bb:P")


def opaque(name: str, *args: Term) -> Term:
    return Term("opaque", args, name)


class Lenient(Statements):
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

    # Sums and products

    def signed(self) -> Term:
        term = super().signed()
        while (operation := self.peek()) in _OPERATIONS:
            self.at += 1
            term = opaque(operation, term, self.product())
        return term

    def expression(self) -> Term:
        term = super().expression()
        return _extend_sums(term) if term.op == "add" else term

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

    # Names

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

    # Operators

    def atom(self) -> Term:
        item = self.items[self.at]
        if item in _OPTIMA and self.peek(1) != "(":
            return self.optimum()
        if item in ACCENT_TOKENS and not self.attempt(self.peek_stem):
            return self.accented()
        if item in ("(", r"\{", "[", "{") and not self.starts_name():
            integrals, self.integrals = self.integrals, 0
            found = self.group() if item == "{" else self.bracketed()
            self.integrals = integrals
            return found
        if item == "|" and self.peek(1) == "|" and self.items[self.at + 2 :].count("|") == 2:
            return self.norm("|", "|")
        return super().atom()

    def bracketed(self) -> Term:
        if self.peek() == r"\{" or self.holds_list():
            return self.attempt(self.group) or self.verbatim_group()
        return self.group()

    def peek_stem(self) -> bool:
        first = self.at
        self.stem()
        self.at = first
        return True

    def accented(self) -> Term:
        """An accent on something that is not a name, such as the bold 0 and the indicator 1."""
        accent = ACCENT_TOKENS[self.items[self.at]]
        self.at += 1
        term = self.argument()
        if accent == "bold" and term != ONE:
            return term
        term = opaque(accent, term)
        if self.peek() == "_":
            term = self.suffixed(term)
        if self.peek() in ("(", "[", r"\{") and term.args[0].op != "mul":
            return opaque("of", term, self.verbatim_group())
        return term

    def unknown(self) -> Term:
        item = self.items[self.at]
        if item in _SIGNS or item[:1] == '"':
            self.at += 1
            return opaque(item)
        if item.startswith(r"\begin"):
            return self.environment()
        if item == r"\|":
            return self.norm(item)
        if item not in (*_NAMED_FUNCTIONS, *self.readers()):
            if item[:1] == "\\" and item[1:].isalpha() and item not in self.ends_product:
                self.fail(f"{self.written(self.at)[:30]} is not known")
            self.unexpected("a term")
        self.at += 1
        if item in self.readers():
            return self.readers()[item]()
        scripts = self.scripts()
        if self.peek() in ("(", "["):
            arguments = self.attempt(self.arguments) or [self.verbatim_group()]
        else:
            arguments = [self.operand(self.at)]
        return opaque(item[1:], *scripts, *arguments)

    def readers(self) -> dict[str, Callable[[], Term]]:
        return {
            r"\E": self.expectation,
            r"\langle": self.angled,
            r"\int": self.integral,
            r"\iint": self.integral,
            r"\nabla": lambda: opaque("gradient", *self.scripts(), self.derivative_body()),
            r"\partial": self.partial,
            r"\lfloor": lambda: self.enclosed("floor", r"\rfloor"),
            r"\lceil": lambda: self.enclosed("ceil", r"\rceil"),
        }

    def scripts(self) -> list[Term]:
        found = []
        while self.peek() in ("_", "^"):
            self.at += 1
            found.append(self.verbatim(self.script_end()))
        return found

    def enclosed(self, name: str, closer: str) -> Term:
        term = opaque(name, self.expression())
        self.expect(closer)
        return term

    def environment(self) -> Term:
        depth = 0
        for place in range(self.at, len(self.items)):
            depth += self.items[place].startswith(r"\begin") - self.items[place].startswith(r"\end")
            if not depth:
                is_cases = "cases" in self.items[place]
                return opaque("cases" if is_cases else "matrix", self.verbatim(place + 1))
        self.fail("this environment is never closed")

    def norm(self, *bars: str) -> Term:
        opened, outer = self.at, (self.in_norm, self.bar_closes)
        self.at += len(bars)
        self.in_norm, self.bar_closes = True, len(bars) > 1
        term = opaque("norm", self.expression())
        for bar in bars:
            self.close(opened, bar)
        self.in_norm, self.bar_closes = outer
        return opaque("norm", term, self.verbatim(self.script_end())) if self.take("_") else term

    def optimum(self) -> Term:
        name = ""
        while self.peek() in _OPTIMA:
            name += self.peek().lstrip("\\")
            self.at += 1
        scripts = self.scripts()
        if not scripts and self.peek() in (r"\{", "[") and name in ("max", "min"):
            return opaque(name, self.verbatim_group())
        return opaque(name, *scripts, self.expression())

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

    def angled(self) -> Term:
        opened = self.at - 1
        body = self.contents()
        self.close(opened, r"\rangle")
        if body.op == "opaque" and body.name == "tuple":
            return opaque("inner", *body.args)
        if self.take("_"):
            self.at = self.script_end()  # writers drop this subscript after its first use
        return Term("expect", (body,))

    def at_differential(self) -> bool:
        follows = self.peek(1)
        return self.peek() == "d" and (follows in LETTERS or follows in (*ACCENT_TOKENS, "{"))

    def integral(self) -> Term:
        first, limits = self.at - 1, {}
        while (side := self.peek()) in ("_", "^") and side not in limits:
            self.at += 1
            limits[side] = self.attempt(self.script) or self.verbatim(self.script_end())
        if self.peek() == "{" and "d" in (self.items[at] for at in self.inside(self.at)[0]):
            self.at += 1
            term = self.integrand(first, limits)
            self.expect("}")
            return term
        return self.integrand(first, limits)

    def integrand(self, first: int, limits: dict[str, Term]) -> Term:
        self.integrals += 1
        body = ONE if self.at_differential() else self.expression()
        self.integrals -= 1
        ends = [limits[side] for side in "_^" if side in limits]
        variables: list[Term] = []
        while self.at_differential() and not (variables and self.integrals):
            self.at += 1
            variables.append(self.single_name())
        if not variables:
            return opaque("integral", body, *ends)
        for variable in variables:
            body = Term("integral", (variable, body, *ends))
        return body

    def partial(self) -> Term:
        if self.take("_"):
            variable = self.script()
            order = self.order() if self.take("^") else 1
            body = self.derivative_body()
            for _ in range(order):
                body = Term("diff", (body, variable), "partial")
            return body
        body = self.factor()
        if not self.take("/", r"\partial"):
            self.unexpected("/ and the rest of the derivative")
        return Term("diff", (body, self.factor()), "partial")

    def fraction(self) -> Term:
        self.second_powers = self.peek(2) in ("d", r"\partial") and self.peek(3) == "^"
        return super().fraction()

    second_powers = False

    def derivative(self) -> Term:
        higher, self.second_powers = self.second_powers, self.peek(2) == "^"
        term = super().derivative()
        self.second_powers = higher
        return term

    def differential(self) -> tuple[Term, int]:
        term = self.factor()
        if term.op == "pow" and self.second_powers:
            return term.args[0], self.checked_order(term.args[1], self.at - 1)
        return term, 1

    def derivative_body(self) -> Term:
        if not self.factor_follows() and self.peek() != "-":
            return opaque("…")
        first = self.at
        if self.peek() in ("(", "["):
            closed = self.inside(first)[1]
            more = self.items[closed + 1] not in (*self.ends_product, "^")
            if more and self.doubt("", first):
                return self.factor()
        return self.signed()

    # Binders

    def lower_limit(self, first: int) -> Range:
        if self.peek() != "_":
            return Range([])
        if span := self.attempt(lambda: Statements.lower_limit(self, first)):
            return span
        self.at += 1
        end = self.script_end()
        start = self.at
        self.take("{")
        self.take(r"\substack", "{")
        index = self.attempt(self.single_name)
        if index is None:
            self.fail("cannot tell which index this runs over", first, end - 1)
        if index.op == "const" or (self.peek() == "-" and self.items[end] == "^"):
            self.fail(MALFORMED_LIMITS, first, end - 1)
        self.at = start
        return Range([index], ONE, Term("open", (self.verbatim(end),)))

    def index(self, *, scripts: bool = True) -> Term:
        index = super().index(scripts=scripts)
        if scripts and self.peek() in ("_", "("):
            self.unexpected("a range")
        return index

    def bound(self, op: str, span: Range, body: Term, first: int) -> Term:
        if not span.indices:
            entries = [part for part in body.walk() if part.op == "entry"]
            indices = {a for entry in entries for a in entry.args if a.name in body.free}
            if len(indices) != 1:
                return opaque(op, body)
            span, self.doubtful = span._replace(indices=[*indices]), True
        if op == "prod" and body.op == "mul":
            names = {index.name for index in span.indices}
            *factors, last = body.args
            if names.isdisjoint(last.free) and last.op != "prod" and self.doubt("", first):
                return mul(self.bound(op, span, mul(*factors), first), last)
        return super().bound(op, span, body, first)


def _extend_sums(total: Term) -> Term:
    """Let each sum reach over the following terms that use its index."""
    terms: list[Term] = []
    for term in reversed(total.args):
        while terms and (longer := _with_next(term, terms[-1])):
            term = longer
            terms.pop()
        terms.append(term)
    return add(*reversed(terms))


def _with_next(term: Term, following: Term) -> Term | None:
    if term.op in ("neg", "mul"):
        longer = _with_next(term.args[-1], following)
        return longer and term.with_args(*term.args[:-1], longer)
    if term.op != "sum":
        return None
    index, lower, upper, body, *rest = term.args
    inner = _with_next(body, following)
    if not inner and index.name not in following.free:
        return None
    parts = body.args if body.op == "add" else (body,)
    return term.with_args(index, lower, upper, inner or add(*parts, following), *rest)
