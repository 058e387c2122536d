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

from collections.abc import Callable

from derive.reader.lenient_names import LenientNames, opaque
from derive.reader.ranges import Range
from derive.reader.statements import Statements
from derive.reader.vocabulary import ACCENT_TOKENS, words
from derive.terms import Term
from derive.terms.build import ONE, mul

MALFORMED_LIMITS = "these limits do not give an index and its range"

_NAMED_FUNCTIONS = words(
    r"""\det \arctan \arcsin \arccos \sec \csc \cot \coth \dim \ker \deg \gcd \Re \Im \lg \# \sgn
    \tr \Tr \diag \Var \var \Cov \cov \KL \sign \softmax \sigmoid"""
)
_OPTIMA = words(r"\max \min \sup \inf \argmax \argmin \arg \limsup \liminf argmax argmin arg sup")
_SIGNS = words(r"\emptyset \varnothing \R \N \Z ? \vdots \ddots \hbar \star \dagger \bullet")


class Lenient(LenientNames):
    second_powers = False
    """Whether the derivative being read is of a higher order, so that `dx^2` is `dx dx`."""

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

    def angled(self) -> Term:
        opened = self.at - 1
        body = self.contents()
        self.close(opened, r"\rangle")
        if body.op == "opaque" and body.name == "tuple":
            return opaque("inner", *body.args)
        if self.take("_"):
            self.at = self.script_end()  # writers drop this subscript after its first use
        return Term("expect", (body,))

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
        return super().derivative_body()

    def may_end_at_bracket(self) -> bool:
        return self.items[self.inside(self.at)[1] + 1] not in (*self.ends_product, "^")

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
