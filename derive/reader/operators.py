"""The grammar of fractions, roots, functions, sums, limits and derivatives."""

from derive import limits
from derive.errors import LimitExceeded
from derive.reader.arithmetic import TOO_DEEP
from derive.reader.ranges import OPEN, Range, Ranges
from derive.reader.symbols import LETTERS, is_word
from derive.reader.vocabulary import FUNCTION_TOKENS, OPEN_BAR
from derive.terms import Term
from derive.terms.build import (
    INFINITY,
    TWO,
    fn,
    integer_value,
    mul,
    power,
)
from derive.terms.tree import FUNCTIONS

BIG_OPERATORS = {r"\sum": "sum", r"\prod": "prod", "Σ": "sum", "Π": "prod"}
ENDS_OPERAND = frozenset({"*", "/", r"\sum", r"\prod", r"\lim", r"\dots", *FUNCTION_TOKENS})
_DIFFERENTIALS = {"d": "d", "δ": "partial", r"\partial": "partial"}


class Operators(Ranges):
    has_open_range = False
    pair_sums: tuple[tuple[str, range], ...] = ()
    """Each sum such as `Σ_{i≠j} a_i a_j`: its second index, and its places."""

    def atom(self) -> Term:
        item = self.items[self.at]
        if item in BIG_OPERATORS and (item[0] == "\\" or self.is_typed_operator()):
            return self.big_operator()
        if item in LETTERS:
            return self.symbol()
        if item[:1].isdigit() and item.isascii():
            if item[0] == "0" and item[1:2].isdigit():
                self.fail("a number cannot start with 0; group digits as 1\\,000")
            self.at += 1
            return Term("num", (), item)
        if item == r"\frac":
            return self.fraction()
        if item == "(" or item == "[" or item == r"\{":
            return self.group()
        if item in FUNCTION_TOKENS:
            return self.function()
        if self.starts_name():
            return self.symbol()
        if item == "{":
            return self.group()
        if item == "|" or item == OPEN_BAR:
            return self.absolute()
        if self.take(r"\sqrt"):
            return self.root()
        if self.take(r"\binom"):
            return fn("binom", self.argument(), self.argument())
        if self.take(r"\infty"):
            return INFINITY
        if self.take(r"\lim"):
            return self.limit()
        return self.unknown()

    def unknown(self) -> Term:
        self.unexpected("a term")

    def single(self) -> Term:
        item = self.items[self.at]
        if item in LETTERS or is_word(item):
            self.at += 1
            return self.plain(item)
        self.descend()
        term = self.named(*self.stem()) if self.starts_name() else self.atom()
        self.depth -= 1
        return term

    def root(self) -> Term:
        first = self.at
        degree = self.group() if self.peek() == "[" else TWO
        if (value := integer_value(degree)) is not None and value < 1:
            self.fail("the degree of a root must be positive", first, self.at - 1)
        whole = self.peek() == "(" or self.peek()[:1].isdigit()
        return Term("root", (self.atom() if whole else self.argument(), degree))

    def function(self) -> Term:
        first = self.at
        name, typed = FUNCTION_TOKENS[self.items[first]], self.written(first)[0] != "\\"
        self.at += 1
        base, exponent = [], None
        if typed and name == "log" and self.peek() in ("2", "10") and not self.gap():
            base = [self.atom()]
        for _ in range(2):
            if name == "log" and not base and self.take("_"):
                base = [self.script()]
            elif exponent is None and self.take("^"):
                exponent = self.script()
                if exponent.op == "neg":
                    self.fail("an inverse function is not supported", first, self.at - 1)
        if self.peek() in ("(", "[", r"\{"):
            arguments = self.bracketed_operand(name, typed, first)
        else:
            arguments = [self.operand(first)]
        arguments += base
        while name in ("max", "min") and len(arguments) > 2:
            if len(arguments) > limits.NESTING:
                raise LimitExceeded(TOO_DEEP)
            arguments[:2] = [fn(name, *arguments[:2])]
        if len(arguments) not in FUNCTIONS[name]:
            self.fail(f"{name} cannot take this many arguments", first, self.at - 1)
        term = fn(name, *arguments)
        return term if exponent is None else power(term, exponent)

    def bracketed_operand(self, name: str, typed: bool, first: int) -> list[Term]:
        arguments = self.arguments()
        if name in ("log", "ln") and not typed and self.peek() == "^" and len(arguments) == 1:
            needs_brackets = arguments[0].op in ("add", "mul", "div", "neg")
            cause = "this power could be inside or outside the logarithm: add brackets"
            if needs_brackets and not self.doubt(cause, first):
                return [self.suffixed(arguments[0])]
        return arguments

    def operand(self, first: int) -> Term:
        """The argument of a function without brackets: `\\log 2\\pi x`, up to the next operator."""
        if self.peek() == "-":
            return self.signed()
        braced = self.peek() == "{" and not self.starts_name()
        factors = [self.factor()]
        cause = "it is unclear where this function's argument ends: add brackets"
        while self.factor_follows() and self.peek() not in ENDS_OPERAND and not self.is_spaced():
            if braced or self.ends_operand(factors, cause, first):
                break
            self.refuse_stray_number()
            factors.append(self.factor())
        if self.peek() == "/" and self.peek(1) not in ENDS_OPERAND and self.doubt(cause, first):
            self.at += 1
            return Term("div", (mul(*factors), self.denominator()), "/")
        return mul(*factors)

    def ends_operand(self, factors: list[Term], cause: str, first: int) -> bool:
        unclear = factors[-1].op == "div" or self.peek() in ("(", "[", r"\frac")
        return unclear and self.doubt(cause, first)

    def is_typed_operator(self) -> bool:
        """Whether a Greek capital is a sum or product sign, as in `Σ_{i=1}^n`."""
        return (self.peek(1), self.peek(2), self.peek(4)) == ("_", "{", "=")

    def big_operator(self) -> Term:
        first = self.at
        op = BIG_OPERATORS[self.items[first]]
        self.at += 1
        upper = self.upper_limit()
        span = self.lower_limit(first)
        if (upper := upper or self.upper_limit()) is not None:
            span = span._replace(upper=upper)
        self.has_open_range |= span.upper == OPEN
        limit = self.items[first + 2 : self.at]
        if span.upper == OPEN and limit[2:] == ["=", "1", "}"]:
            self.doubt("say where this range ends", first)
        body = self.body(op, span)
        if len(limit) == 5 and limit[2] in ("!=", "<", "<=") and limit[3] in body.free:
            self.pair_sums += ((limit[3], range(first, self.at)),) * (limit[3] in "ijklm")
        return self.bound(op, span, body, first)

    def doubt_sums_over_pairs(self) -> None:
        """A second index that stands nowhere else is probably summed over too."""
        for index, places in self.pair_sums[:1]:
            inside = {place for _, places in self.pair_sums for place in places}
            if all(item != index or at in inside for at, item in enumerate(self.items)):
                self.at = places[0]
                self.doubt(f"if this runs over {index} too, write two sums with limits", self.at)

    def upper_limit(self) -> Term | None:
        return self.script() if self.take("^") else None

    def body(self, op: str, span: Range) -> Term:
        return self.signed()

    def bound(self, op: str, span: Range, body: Term, first: int) -> Term:
        if body.op == "mul" and op == "prod":
            # The second product of `∏_i a_i ∏_i b_i` stands beside the first, not inside it.
            *factors, last = body.args
            if last.op == "prod" and last.args[0] in span.indices:
                return mul(self.bound(op, span, mul(*factors), first), last)
        if body.op == "div" and op == "prod" and body.name == "/":
            above, below = body.args
            if below.op == "prod" and below.args[0] in span.indices:
                return body.with_args(self.bound(op, span, above, first), below)
        left_out = () if span.left_out is None else (span.left_out,)
        for index in reversed(span.indices):
            body = Term(op, (index, span.lower, span.upper, body, *left_out))
        return body

    def limit(self) -> Term:
        self.expect("_")
        opened = self.at
        self.expect("{")
        variable = self.index()
        self.expect(r"\to")
        closed = self.inside(opened)[1]
        side = ""
        for ending in (["^", "+"], ["^", "-"], ["^", "{", "+", "}"], ["^", "{", "-", "}"]):
            if self.items[closed - len(ending) : closed] == ending:
                side = "+" if "+" in ending else "-"
                self.items[closed - len(ending)] = "}"
        destination = self.expression()
        self.close(opened, "}")
        self.at = closed + 1
        return Term("limit", (variable, destination, self.signed()), side)

    def fraction(self) -> Term:
        self.at += 1
        if self.peek() == "{" and self.peek(1) in _DIFFERENTIALS:
            middle = self.inside(self.at)[1]
            repeated = self.items[middle + 1 : middle + 3] == ["{", self.peek(1)]
            if repeated and (self.peek(1) == r"\partial" or self.is_differential(middle + 1)):
                cause = r"δ could be a factor or stand for ∂: write \partial, or δ \cdot"
                if self.peek(1) != "δ" or not self.doubt(cause, self.at + 1):
                    return self.derivative()
        return Term("div", (self.argument(), self.argument()))

    def is_differential(self, opened: int) -> bool:
        """Whether a denominator that starts with `d` is `dx` or `dx dy`, and not `d + 1`."""
        inside = [self.items[place] for place in self.inside(opened)[0]]
        return self.items[opened + 2] not in ("}", "^", "_", "(") and not {*inside} & {*"+-*/"}

    def derivative(self) -> Term:
        first, sign = self.at, self.peek(1)
        self.at += 2
        order = self.order() if self.take("^") else 1
        body = None if self.peek() == "}" else self.differentiated()
        self.close(first, "}")
        opened = self.at
        self.at += 1
        variables: list[Term] = []
        while self.take(sign):
            times = self.order() if self.take("^") else 1
            variable, more = self.differential()
            variables += [variable] * max(times, more)
            if len(variables) > limits.NESTING:
                raise LimitExceeded(TOO_DEEP)
        self.close(opened, "}")
        if len(variables) != order:
            self.fail("the orders above and below the line differ", first, self.at - 1)
        body = body or self.derivative_body()
        for variable in reversed(variables):
            body = Term("diff", (body, variable), _DIFFERENTIALS[sign])
        return body

    def differentiated(self) -> Term:
        # The f of df/dx says nothing about whether f(x) is a call.
        bare = self.bare.copy() if self.peek(1) == "}" else self.bare
        term = self.expression()
        self.bare = bare
        return term

    def derivative_body(self) -> Term:
        if self.peek() in ("(", "[") and self.may_end_at_bracket():
            cause = (
                "this derivative could end with its bracket or take in what follows: add brackets"
            )
            if self.doubt(cause, self.at):
                return self.factor()
        return self.signed()

    def may_end_at_bracket(self) -> bool:
        """Whether more factors follow a bracket that a product would have no need of."""
        places, closed = self.inside(self.at)
        after = self.items[closed + 1]
        is_sum = self.peek() == "(" and any(self.items[at] in ("+", "-") for at in places)
        return after not in self.ends_product and after != "^" and (after == "*" or not is_sum)

    def order(self) -> int:
        first = self.at
        return self.checked_order(self.script(), first)

    def checked_order(self, term: Term, first: int) -> int:
        order = integer_value(term)
        if order is None or not 0 < order <= limits.NESTING:
            self.fail("the order of a derivative must be a small whole number", first, self.at - 1)
        return order

    def differential(self) -> tuple[Term, int]:
        """The variable after a `d` or `∂`, and how many times it is meant."""
        first = self.at
        term, times = self.factor(), 1
        if term.op == "pow":
            term, times = term.args[0], self.checked_order(term.args[1], first)
        if term.op not in ("var", "entry"):
            self.fail("a derivative must be with respect to a variable", first, self.at - 1)
        return term, times
