"""The statements of a context, turned into signs of polynomials.

A bound variable stands for any index in its range, and that range may be empty. So whatever was
learnt through such a variable is marked with it, and serves only questions that hold it too.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import TYPE_CHECKING

from derive.errors import LimitExceeded
from derive.kernel import instances
from derive.kernel.errors import Undefined
from derive.kernel.numeric import (
    ANY,
    NEGATIVE,
    NON_NEGATIVE,
    NON_ZERO,
    POSITIVE,
    SIGNS_OF,
    ZERO,
    flipped,
)
from derive.kernel.polynomial import Poly
from derive.kernel.ratio import Ratio
from derive.terms import Term
from derive.terms import build as b

if TYPE_CHECKING:
    from derive.kernel.context import Context

Indices = frozenset[str]
_NONE: Indices = frozenset()
_PLAIN = frozenset({"rel", "in", "var", "num", "entry", "add", "neg", "mul", "div", "const"})
_NESTED_INSTANCES = 2


class Facts:
    def __init__(self, context: Context, pending: list[Term]) -> None:
        self.context = context
        self.pending = pending
        self.absurd = False
        self.bounds: dict[Poly, dict[Indices, int]] = {}
        """The signs that each monic polynomial may have."""
        self.mentioning: dict[int, tuple[Poly, ...]] = {}
        self.integers: set[Ratio] = set()
        self.valued: set[Term] = set()
        self.general: dict[Term, None] = {}
        self._tried: set[tuple[Term, tuple[Term, ...]]] = set()
        self._waiting: list[tuple[Term, Indices]] = []
        """Implications and products, which later facts may let us take further."""
        self._loading = False
        self._nesting = 0

    def copy(self, context: Context) -> Facts:
        other = Facts(context, list(self.pending))
        other.absurd = self.absurd
        other.bounds, other.mentioning = dict(self.bounds), dict(self.mentioning)
        other.integers, other.valued = set(self.integers), set(self.valued)
        other.general, other._tried = dict(self.general), set(self._tried)
        other._waiting = list(self._waiting)
        return other

    def load(self) -> None:
        """Take in the pending statements, plain ones first: the others' normal forms use them."""
        if self._loading or not self.pending:
            return
        self._loading = True
        statements, self.pending = sorted(self.pending, key=_difficulty), []
        try:
            for statement in statements:
                self._learn(statement, _NONE)
            waiting, self._waiting = self._waiting, []
            for statement, indices in waiting:
                self._learn(statement, indices)
        except LimitExceeded:
            self.pending = statements + self.pending  # out of budget; a later question may go on
            raise
        finally:
            self._loading = False
        self.context.facts_have_grown()

    def instantiate(self, targets: list[Term]) -> None:
        """Learn the instances of `∀` statements that speak of the same entries as `targets`."""
        if self._nesting >= _NESTED_INSTANCES:
            return
        self._nesting += 1
        # An instance is tried only once, so whether it is in range must not be judged in a hurry.
        signs = self.context.signs
        before, signs.is_hurried = signs.is_hurried, False
        try:
            for statement in list(self.general):
                for values in instances.choices(self.context, statement, targets):
                    self._learn_instance(statement, values)
        finally:
            self._nesting -= 1
            signs.is_hurried = before

    def signs(self, poly: Poly, indices: Indices) -> int:
        signs = ANY
        for needed, bound in self.bounds.get(poly, {}).items():
            if needed <= indices:
                signs &= bound
        return signs

    def about(self, poly: Poly) -> Iterator[Poly]:
        """The bounded polynomials that share an atom with `poly`."""
        return iter({p: None for atom in sorted(poly.atoms) for p in self.mentioning.get(atom, ())})

    def _learn_instance(self, statement: Term, values: tuple[Term, ...]) -> None:
        if (statement, values) in self._tried:
            return
        self._tried.add((statement, values))
        if (instance := self.context.instance(statement, values)) is not None:
            names = self.context.indices_in(b.add(*values).free)
            self._learn(instance, frozenset(filter(self._may_be_empty, names)))

    def _may_be_empty(self, index: str) -> bool:
        _, lower, upper = self.context.atoms.indices[index]
        nested = self.context.indices_in(lower.free | upper.free)
        return bool(nested) or not self.context.has(b.rel(lower, "<=", upper))

    def _learn(self, statement: Term, indices: Indices) -> None:
        context = self.context
        try:
            match statement.op, statement.args, statement.name:
                case "rel", sides, _ if any(map(b.is_infinite, sides)):
                    if context.has(b.negation(statement)):
                        self.absurd |= not indices
                    else:
                        self._waiting.append((statement, indices))
                case "rel", _, relation:
                    if not self._bound(context.gap(statement), SIGNS_OF[relation], indices):
                        self._waiting.append((statement, indices))
                case "in", (term, lower, upper), _:
                    if indices <= context.atoms.free((value := context.normal(term)).atoms):
                        self.integers.add(value)
                    if value.value is not None and value.whole is None and not indices:
                        self.absurd = True
                    if (b.integer_value(lower) or 0) > 0:  # the commonest question of all
                        self._bound(value, POSITIVE, indices, mirror=False)
                    if lower != b.MINUS_INFINITY:
                        self._learn(b.rel(term, ">=", lower), indices)
                    if upper != b.INFINITY:
                        self._learn(b.rel(term, "<=", upper), indices)
                case "defined", (term,), _:
                    if indices <= (key := context.canonical(term)).free:
                        self.valued.add(key)
                case "and", parts, _:
                    for part in parts:
                        self._learn(part, indices)
                case "implies", (hypothesis, conclusion), _:
                    if context.has(hypothesis):
                        self._learn(conclusion, indices | context.indices_in(hypothesis.free))
                    else:
                        self._waiting.append((statement, indices))
                case "forall", (index, lower, _, body), _ if not context.indices_in(statement.free):
                    if indices:
                        return
                    self.general[statement] = None
                    context.signs.forget_doubts()
                    if index.name not in body.free and not b.is_infinite(lower):
                        if (instance := context.instance(statement, (lower,))) is None:
                            self._waiting.append((statement, indices))
                        else:
                            self._learn(instance, indices)
        except Undefined:
            return  # its obligations are stated too, and they will clash by themselves

    def _bound(self, value: Ratio, signs: int, indices: Indices, mirror: bool = True) -> bool:
        """Note that `value` has one of `signs`. False if two factors or more stay tangled."""
        oracle = self.context.signs
        if not value:
            self.absurd |= not signs & ZERO and not indices
            return True
        if not any(map(self._has_unknowns, value.num.atoms)):
            self.absurd |= not signs & oracle.of(value) and not indices
        number, factors = value.factors()
        signs = signs if number > 0 else flipped(signs)
        for factor, exponent in factors:
            if exponent < 0 or not signs & ZERO:
                self._note(factor, NON_ZERO, indices)
        if signs == NON_ZERO:
            rest = [factor for factor, _ in factors]
        else:
            rest = []
            for factor, exponent in factors:
                squared = exponent % 2 == 0
                useful = NON_ZERO if squared or signs == ZERO else POSITIVE
                own = ANY if len(factors) == 1 else oracle.quickly(oracle.of, Ratio(factor))
                if len(factors) > 1 and len(factor.terms) <= (1 if signs == ZERO else 3):
                    own = oracle.enough(oracle.of, Ratio(factor), useful)
                if own in (POSITIVE, NEGATIVE) or (not own & ZERO and (squared or signs == ZERO)):
                    signs = flipped(signs) if own == NEGATIVE and not squared else signs
                else:
                    rest += [factor] * (2 if squared and signs != ZERO else 1)
            if len(rest) == 2 and rest[0] is rest[1]:
                signs &= NON_NEGATIVE
                rest, signs = rest[:1], signs | flipped(signs)
            self._note_product(rest, signs, indices)
        if mirror and (len(rest) == 1 or signs == NON_ZERO):
            for factor in rest:
                if (other := oracle.quickly(oracle.counterpart, factor)) is not None:
                    self._bound(other, signs, indices, mirror=False)
        return len(rest) < 2 or signs == NON_ZERO

    def _has_unknowns(self, atom: int) -> bool:
        term = self.context.atoms[atom].term
        return bool(term.free) or any(part.op == "entry" for part in term.walk())

    def _note_product(self, factors: list[Poly], signs: int, indices: Indices) -> None:
        if len(factors) == 1:
            self._note(factors[0], signs, indices)
        elif factors:
            product = reduce(Poly.__mul__, factors)
            leading, monic = product.monic()
            self._note(monic, signs if leading > 0 else flipped(signs), indices)
        else:
            self.absurd |= not signs & POSITIVE and not indices

    def _note(self, poly: Poly, signs: int, indices: Indices) -> None:
        indices |= self.context.indices_in(self.context.atoms.free(poly.atoms))
        if poly not in self.bounds:
            for atom in poly.atoms:
                self.mentioning[atom] = (*self.mentioning.get(atom, ()), poly)
        known = self.bounds.get(poly, {})
        self.bounds[poly] = {**known, indices: known.get(indices, ANY) & signs}
        self.absurd |= self.bounds[poly].get(_NONE) == 0
        self.context.signs.forget_doubts()


def _difficulty(statement: Term) -> int:
    if statement.op in ("in", "forall"):
        return statement.op == "forall"
    return 1 if all(part.op in _PLAIN for part in statement.walk()) else 2
