"""The notation of quantities: as written, with only the brackets that keep terms apart."""

from collections.abc import Collection, Sequence
from enum import IntEnum

from derive.render.layout import (
    BESIDE,
    COMMA,
    THIN,
    Binomial,
    Changed,
    Fence,
    Fraction,
    Limits,
    Node,
    Root,
    Scripts,
    Sign,
    bracketed,
    first_of,
    joined,
    row,
)
from derive.render.names import has_superscript, named, probability_brackets
from derive.terms import Term
from derive.terms.build import TWO, integer_value
from derive.terms.tree import FUNCTIONS


class Level(IntEnum):
    """How tightly a term holds together, or has to in some place."""

    SUM = 0
    SIGNED = 1
    PRODUCT = 2
    OPEN = 3
    """Takes in any factor after it: `Σ a`, `log x`."""
    FACTOR = 4
    BASE = 5


RELATION_SIGNS = {"!=": "≠", "<=": "≤", ">=": "≥"}
_CONSTANTS = {"e": Sign("letter", "e"), "pi": Sign("letter", "π"), "inf": Sign("sign", "∞")}
_PLUS, _MINUS, _EQUALS = Sign("operator", "+"), Sign("operator", "-"), Sign("relation", "=")
_SLASH = Sign("sign", "/")
_TRIGONOMETRIC = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
_Set = tuple[Node, Level]


class Quantities:
    def __init__(self, *, flat: bool, stacks_scripts: bool, changed: Collection[int]) -> None:
        self.flat = flat
        """Whether everything has to stay on one line."""
        self.stacks_scripts = stacks_scripts
        self.changed = changed
        """The identities of the parts to highlight."""

    def at(self, term: Term, level: Level = Level.SUM) -> Node:
        """`term` for a place that needs `level`."""
        node, own = self._set(term, closed=level > Level.OPEN)
        return self.marked(term, node if own >= level else bracketed(node))

    def marked(self, term: Term, node: Node) -> Node:
        return Changed(node) if id(term) in self.changed else node

    def relation(self, term: Term) -> list[Node]:
        """A relation without its left side."""
        return [Sign("relation", RELATION_SIGNS.get(term.name, term.name)), self.at(term.args[1])]

    def _set(self, term: Term, *, closed: bool) -> _Set:
        op, name, args = term.op, term.name, term.args
        match op, len(args):
            case "var", 0:
                return named(name), Level.FACTOR if has_superscript(name) else Level.BASE
            case "num", 0:
                return Sign("number", name), Level.BASE
            case "const", 0 if name in _CONSTANTS:
                return _CONSTANTS[name], Level.BASE
            case "entry", count if count:
                level = Level.FACTOR if has_superscript(name) else Level.BASE
                return self._indexed(name, args), level
            case "delta", 2:
                return self._indexed("δ", args), Level.BASE
            case "call", count if count:
                split = name.endswith(("^", "_"))
                return row(self._indexed(name, args[:split]), self._list(args[split:])), Level.BASE
            case "prob", 1 | 2:
                events = joined(Sign("relation", "|"), [self._event(arg) for arg in args])
                fence = probability_brackets(name, events, conditional=len(args) == 2)
                return row(named(name), fence), Level.BASE
            case "add", count if count > 1:
                return self._sum(args), Level.SUM
            case "neg", 1:
                return row(Sign("sign", "-"), self.at(args[0], Level.PRODUCT)), Level.SIGNED
            case "mul", count if count > 1:
                return self._product(term, closed=False), Level.PRODUCT
            case "div", 2:
                return self._quotient(term)
            case "pow", 2:
                return self._power(*args), Level.FACTOR
            case "root", 2:
                degree = None if args[1] == TWO else self._script(args[1])
                return Root(self.at(args[0]), degree), Level.FACTOR
            case "fn", count if count in FUNCTIONS.get(name, ()):
                return self._function(name, args, closed=closed)
            case "sum" | "prod", 4 | 5:
                return self._series(term), Level.OPEN
            case "limit", 3:
                return self._limit(term), Level.OPEN
            case "diff", 2:
                return self._derivative(term)
            case "cap" | "rel", count if count > 1:
                return self._event(term), Level.SUM
        head = Sign("text", f"{op}[{name}]" if name else op)
        return row(head, self._list(args)) if args else head, Level.BASE

    def _script(self, term: Term, level: Level = Level.SUM) -> Node:
        outer, self.flat = self.flat, self.flat or not self.stacks_scripts
        node = self.at(term, level)
        self.flat = outer
        return node

    def _list(self, terms: Sequence[Term]) -> Node:
        return bracketed(joined(COMMA, [self.at(term) for term in terms]))

    def _indexed(self, name: str, indices: Sequence[Term]) -> Node:
        above = None
        if name.endswith("^"):
            above, indices = bracketed(self._script(indices[0])), indices[1:]
        below = [self._index(index) for index in indices]
        if all(index.op == "var" and index.name in tuple("ijklmn") for index in indices):
            return named(name, row(*below) if below else None, above)
        return named(name, joined(COMMA, below), above)

    def _index(self, index: Term) -> Node:
        """Brackets tell a word from a label, and a product from two indices."""
        node = self._script(index)
        is_multiple = len(index.args) == 2 and (integer_value(index.args[0]) or 0) > 1
        is_product = (index.op, index.name) == ("mul", "") and not is_multiple
        return bracketed(node) if is_product or _begins_with(node, "word") else node

    def _event(self, term: Term) -> Node:
        if term.op == "rel" and len(term.args) == 2:
            return row(self.at(term.args[0]), *self.relation(term))
        if term.op != "cap":
            return self.at(term)
        parts = [bracketed(self._event(a)) if a.op == "cap" else self._event(a) for a in term.args]
        return self.marked(term, joined(COMMA if term.name else Sign("operator", "∩"), parts))

    def _sum(self, terms: Sequence[Term]) -> Node:
        parts = [self.at(terms[0], Level.SIGNED)]
        for term in terms[1:]:
            if term.op == "neg" and len(term.args) == 1:
                parts += (_MINUS, self.marked(term, self.at(term.args[0], Level.PRODUCT)))
            else:
                parts += (_PLUS, self.at(term, Level.PRODUCT))
        return row(*parts)

    def _product(self, term: Term, *, closed: bool) -> Node:
        *leading, last = factors = term.args
        closed = closed or any(factor.op == last.op and len(factor.args) > 3 for factor in leading)
        nodes = [self.at(factor, Level.FACTOR) for factor in leading]
        nodes.append(self.at(last, Level.FACTOR if closed else Level.OPEN))
        if term.name:
            return joined(Sign("operator", "·"), nodes)
        parts = [nodes[0]]
        for before, factor, node in zip(factors, factors[1:], nodes[1:], strict=False):
            is_mixed_number = (before.op, factor.op) == ("num", "div") and not factor.free
            is_mixed_number = is_mixed_number and factor.args[0].op == "num" and not self.flat
            if _begins_with(node, "number") or (is_mixed_number and not factor.name):
                node = bracketed(node)
            start = first_of(node)
            could_be_call = before.op in ("var", "entry") and isinstance(start, Fence)
            if could_be_call and before.name in ("P", "Pr", "bb:P"):
                parts[-1] = bracketed(parts[-1])
            is_worded = _begins_with(node, "word") or _begins_with(parts[-1], "word")
            spaced = could_be_call or is_worded or before.op in ("call", "prob", "fn")
            parts += (THIN if spaced else BESIDE, node)
        return row(*parts)

    def _quotient(self, term: Term) -> _Set:
        top, bottom = term.args
        stacked = not (self.flat or term.name)
        if stacked:
            above, below = self.at(top), self.at(bottom)
        else:
            below = self.at(bottom, Level.FACTOR)
            if top.op == "mul" and len(top.args) > 1:
                above = self.marked(top, self._product(top, closed=True))
            else:
                above = self.at(top, Level.FACTOR)
        if all(isinstance(s := first_of(n), Sign) and s.text[:1] == "d" for n in (above, below)):
            above = bracketed(above)  # or it would pass for dy/dx
        if stacked:
            return Fraction(above, below), Level.FACTOR
        return row(above, _SLASH, below), Level.PRODUCT

    def _power(self, base: Term, exponent: Term) -> Node:
        above = self._script(exponent)
        is_trigonometric = base.op == "fn" and base.name in _TRIGONOMETRIC
        if is_trigonometric and (integer_value(exponent) or 0) > 1:
            return row(Scripts(Sign("function", base.name), None, above), self._list(base.args))
        node = self.at(base, Level.BASE)
        if isinstance(node, Scripts) and node.above is None:
            return node._replace(above=above)
        return Scripts(node, None, above)

    def _function(self, name: str, args: Sequence[Term], *, closed: bool) -> _Set:
        if name == "abs":
            # In |a|b|c| nothing says which bars are a pair.
            factors = (f for part in args[0].walk() if part.op == "mul" for f in part.args[1:])
            is_unclear = any(part.name == "abs" for factor in factors for part in factor.walk())
            body = self.at(args[0])
            return Fence("|", bracketed(body) if is_unclear else body, "|"), Level.BASE
        if name == "factorial":
            return row(self.at(args[0], Level.BASE), Sign("sign", "!")), Level.FACTOR
        if name == "binom" and not self.flat:
            return Binomial(*map(self.at, args)), Level.BASE
        if name == "gamma":
            return row(Sign("letter", "Γ"), self._list(args)), Level.BASE
        head: Node = Sign("function", name)
        if name == "log" and len(args) == 2:
            head, args = Scripts(head, self._script(args[1])), args[:1]
        if name in ("log", "ln") and not closed and self._needs_no_bracket(args[0]):
            return row(head, BESIDE, self.at(args[0])), Level.OPEN
        return row(head, self._list(args)), Level.FACTOR

    def _needs_no_bracket(self, operand: Term) -> bool:
        if operand.op == "div":
            return not (self.flat or operand.name)
        if operand.op == "pow":
            return operand.args[0].op == "const"
        if operand.op == "entry" and "_" in operand.name:
            return False
        return operand.op in ("var", "num", "const", "entry", "call", "prob", "sum", "prod")

    def _series(self, term: Term) -> Node:
        index, lower, upper, body, *left_out = term.args
        below = [self._script(index), _EQUALS, self._script(lower)]
        for value in left_out:
            below += (COMMA, self._script(index), Sign("relation", "≠"), self._script(value))
        sign = Limits("Σ" if term.op == "sum" else "Π", row(*below), self._script(upper))
        # `Π_i a_i Π_i b_i` is read as two products side by side.
        restarts = body.op == "mul" and body.args[-1].args[:1] == (index,)
        restarts = restarts and body.args[-1].op == term.op
        return row(sign, BESIDE, self.at(body, Level.OPEN if restarts else Level.PRODUCT))

    def _limit(self, term: Term) -> Node:
        variable, destination, body = term.args
        target = self._script(destination, Level.BASE if term.name else Level.SUM)
        if term.name:
            target = Scripts(target, None, Sign("sign", term.name))
        sign = Limits("lim", row(self._script(variable), Sign("relation", "→"), target))
        return row(sign, BESIDE, self.at(body, Level.PRODUCT))

    def _derivative(self, term: Term) -> _Set:
        d = Sign("sign", "d" if term.name == "d" else "∂")
        body, variables = term.args[0], [term.args[1]]
        while (body.op, body.name, len(body.args)) == ("diff", term.name, 2):
            variables.append(body.args[1])
            body = body.args[0]
        order = Sign("number", str(len(variables)))
        above: Node = d if len(variables) == 1 else Scripts(d, None, order)
        if len(variables) > 1 and len(set(variables)) == 1:
            below = row(d, Scripts(self.at(variables[0], Level.BASE), None, order))
        else:
            below = joined(THIN, [row(d, self.at(variable)) for variable in variables])
            below = bracketed(below) if self.flat and len(variables) > 1 else below
        if body.op in ("var", "entry"):
            above = row(above, self.at(body))
            if self.flat:
                return row(above, _SLASH, below), Level.PRODUCT
            return Fraction(above, below), Level.FACTOR
        operand = self.at(body, Level.OPEN)
        if self.flat:
            return row(above, _SLASH, below, BESIDE, operand), Level.PRODUCT
        return row(Fraction(above, below), BESIDE, operand), Level.OPEN


def _begins_with(node: Node, kind: str) -> bool:
    return isinstance(first := first_of(node), Sign) and first.kind == kind
