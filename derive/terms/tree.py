"""The immutable term tree: a formula as it was written.

| op | name | args |
|---|---|---|
| num | the digits, unsigned: `12`, `0.5` | |
| const | `e`, `pi` or `inf` | |
| var | see `names` | |
| entry | see `names` | the indices: `z_i`, `A_{ij}` |
| call | see `names` | the arguments of a user's function; `f'` is the derivative of `f` |
| prob | `P`, `Pr`, `p`, `q`, … | the event and, if there is one, the condition |
| cap | empty for `∩`, or `,` | events that all happen |
| add | | the terms; `a - b` is `add(a, neg(b))` |
| neg | | the operand |
| mul | empty, or `dot` when a sign was written | the factors |
| div | empty for a stacked fraction, or `/` | numerator, denominator |
| pow | | base, exponent; `e^x` is a power of the constant |
| root | | radicand, degree |
| fn | a key of `FUNCTIONS` | the arguments; a logarithm's second one is its base |
| delta | | two indices |
| sum, prod | | index, lower, upper, body and, for `j ≠ i`, the value left out |
| diff | `d` or `partial` | body, variable |
| limit | empty, `+` or `-` | variable, destination, body |
| rel | a key of `RELATIONS` | left, right |
| and | | statements; `0 < y < 1` is two relations |
| implies | | hypothesis, conclusion |
| forall | | index, lower, upper, statement |
| in | | an integer, lower, upper; a limit may be infinite |
| defined | | a term that has a value |

Brackets are not stored: a sum inside a sum, or a product inside a product, had them.
"""

from __future__ import annotations

from operator import is_
from typing import Final

FUNCTIONS = {
    **dict.fromkeys(("exp", "ln", "abs", "tanh", "sinh", "cosh", "sin", "cos", "tan"), (1,)),
    **dict.fromkeys(("gamma", "erf", "factorial"), (1,)),
    **dict.fromkeys(("max", "min", "binom"), (2,)),
    "log": (1, 2),
}
"""The built-in functions, and how many arguments each takes."""

RELATIONS = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
"""Each relation, and its negation."""

STATEMENTS = frozenset({"rel", "and", "implies", "forall", "in", "defined"})

BINDERS = {"sum": 3, "prod": 3, "forall": 3, "limit": 2}
"""The ops whose first argument is a bound variable, and the one argument that it is bound in."""

NO_NAMES: frozenset[str] = frozenset()


class Term:
    """A node of a formula. Equal terms are written alike, bound names included."""

    __slots__ = ("_free", "_hash", "args", "name", "op")
    __match_args__ = ("op", "args", "name")

    def __init__(self, op: str, args: tuple[Term, ...] = (), name: str = "") -> None:
        # Final, not a __setattr__ guard: that would triple the cost of the commonest operation.
        self.op: Final = op
        self.args: Final = args
        self.name: Final = name
        self._hash = hash((op, args, name))
        self._free: frozenset[str] | None = None

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Term)
            and self._hash == other._hash
            and self.op == other.op
            and self.name == other.name
            and self.args == other.args
        )

    def __repr__(self) -> str:
        if not self.args:
            return self.name
        head = f"{self.op}[{self.name}]" if self.name else self.op
        return f"{head}({', '.join(map(repr, self.args))})"

    def __reduce__(self) -> tuple[type[Term], tuple[str, tuple[Term, ...], str]]:
        return Term, (self.op, self.args, self.name)  # string hashes differ between processes

    @property
    def free(self) -> frozenset[str]:
        """The names of the variables that no binder holds. Entries and calls are not variables."""
        if self._free is None:
            if self.op == "var":
                self._free = frozenset((self.name,))
            elif self.op in BINDERS:
                scope, bound = BINDERS[self.op], self.args[0].free
                parts = (
                    arg.free - bound if place == scope else arg.free
                    for place, arg in enumerate(self.args)
                    if place
                )
                self._free = NO_NAMES.union(*parts)
            elif len(self.args) == 1:
                self._free = self.args[0].free
            else:
                self._free = NO_NAMES.union(*[arg.free for arg in self.args])
        return self._free

    def with_args(self, *args: Term) -> Term:
        return Term(self.op, args, self.name)

    def changed_to(self, args: list[Term]) -> Term:
        """`with_args`, but this very term if they are its own: it is then cheap to compare."""
        return self if all(map(is_, args, self.args)) else Term(self.op, tuple(args), self.name)

    def walk(self) -> list[Term]:
        """This term and all that are inside it, in the order written."""
        found, pending = [], [self]
        while pending:
            found.append(term := pending.pop())
            if term.args:
                pending += term.args[::-1]
        return found
