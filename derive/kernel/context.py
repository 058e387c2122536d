"""What is known at one point of a proof, and what is evident from it."""

from __future__ import annotations

from collections.abc import Iterable

from derive.kernel import calculus, instances, ratio
from derive.kernel.atoms import Atom, Atoms
from derive.kernel.definitions import Definitions
from derive.kernel.domain import Domain, is_opaque
from derive.kernel.errors import NotEstablished, Undefined
from derive.kernel.facts import Facts
from derive.kernel.normal import normal_form
from derive.kernel.numeric import SETTLED, SIGNS_OF
from derive.kernel.polynomial import Poly
from derive.kernel.ratio import Ratio
from derive.kernel.signs import Signs
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import body_at, substitute, symbol_of, symbols


class Context:
    def __init__(self, atoms: Atoms, domain: Domain, parent: Context | None = None) -> None:
        self.atoms, self.domain, self.definitions = atoms, domain, domain.definitions
        self.stated: dict[Term, None] = dict(parent.stated) if parent else {}
        self.declared_integers: set[Term] = set(parent.declared_integers) if parent else set()
        self.supposed: bool = parent.supposed if parent else False
        """Whether a hypothesis is in force, so that a contradiction closes a case."""
        self.nestings: dict[tuple[str, tuple[Term, ...], Ratio], Atom] = (
            dict(parent.nestings) if parent else {}
        )
        self.facts: Facts = parent.facts.copy(self) if parent else Facts(self, [])
        settled: dict[Poly, int] = dict(parent.signs.settled) if parent else {}
        self.signs: Signs = Signs(self, settled)
        self._values: dict[int, Term] = dict(parent._values) if parent else {}
        self._families: list[Term] = list(parent._families) if parent else []
        self._normal: dict[Term, Ratio] = dict(parent._normal) if parent else {}
        self._subscripts: dict[Term, list[tuple[instances.Slot, Term]]] = (
            parent._subscripts if parent else {}
        )
        self._hedged: bool = parent._hedged if parent else False
        """Whether some normal form would be simpler if more were known."""
        self._evident: set[Term] = set(parent._evident) if parent else set()
        self._rewriting: set[int] = set()
        self._asking: set[Term] = set()

    def child(self) -> Context:
        return Context(self.atoms, self.domain, self)

    @staticmethod
    def empty(budget: int) -> Context:
        return Context(Atoms(budget), Domain(Definitions()))

    # What is known

    def add(self, statement: Term) -> None:
        """Take `statement` as true, and with it that its terms are defined."""
        self.add_definedness(statement)
        self._state(b.conjuncts(statement))

    def add_definedness(self, statement: Term) -> None:
        # "lim … = ∞" does not say that the limit is a number.
        finite = [part for part in b.conjuncts(statement) if not _has_infinite_side(part)]
        self._state(owed.statement for part in finite for owed in self.domain.of(part))

    def _state(self, statements: Iterable[Term]) -> None:
        new = [statement for statement in statements if statement not in self.stated]
        self.stated.update(dict.fromkeys(new))
        self.declared_integers.update(s.args[0] for s in new if s.op == "in" and not s.args[0].args)
        self.facts.pending += new
        if new and self._hedged:
            self._start_afresh()

    def rewrite(self, equation: Term) -> None:
        """From now on put the right side of a known equation for its left, which is an atom."""
        if equation.op == "forall":
            self._families.append(equation)
        elif (number := self.normal(equation.args[0]).atom) is not None:
            self._values[number] = equation.args[1]
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._normal, self._hedged = {}, False
        self.facts = Facts(self, list(self.stated))
        self.signs.forget_doubts()

    def facts_have_grown(self) -> None:
        if self._hedged:
            self._normal = {}

    @property
    def absurd(self) -> bool:
        self.facts.load()
        return self.facts.absurd

    # Normal forms

    def normal(self, term: Term) -> Ratio:
        if (value := self._normal.get(term)) is None:
            self.atoms.spend(1)
            before, self.signs.is_hurried = self.signs.is_hurried, False  # this result is kept
            try:
                value = self._normal[term] = normal_form(self, term)
            finally:
                self.signs.is_hurried = before
        return value

    def simplified(self, term: Term) -> Term:
        return self.atoms.term(self.normal(term))

    def gap(self, relation: Term) -> Ratio:
        left, right = map(self.normal, relation.args)
        return ratio.ZERO if left == right else self.atoms.reduced(left - right)

    def atom(self, atom: Atom) -> Ratio:
        """The normal form of an atom: itself, unless it has been rewritten."""
        number = self.atoms.number(atom)
        if (self._families or number in self._values) and number not in self._rewriting:
            self.facts.load()  # first, or the facts would be read while this atom stands for itself
            self._rewriting.add(number)
            try:
                if value := self._values.get(number) or self._value_in_family(number):
                    return self.normal(value)
            finally:
                self._rewriting.discard(number)
        return Ratio(self.atoms.polys[number])

    def _value_in_family(self, number: int) -> Term | None:
        term = self.atoms[number].term
        for family in self._families:
            if symbol_of(b.unquantified(family)[1].args[0]) == symbol_of(term):
                for values in instances.choices(self, family, [term]):
                    # The value must not rest on an index that the atom lacks.
                    if self.indices_in(b.add(*values).free) <= term.free:
                        equation = self.instance(family, values)
                        if equation and normal_form(self, equation.args[0]).atom == number:
                            return None if term in equation.args[1].walk() else equation.args[1]
        return None

    def canonical(self, term: Term) -> Term:
        """One spelling for a term whose definedness can only be assumed."""
        if term.op == "diff":
            return Term("diff", term.args, "d")
        known = term.op in ("call", "fn", "pow")
        return term.with_args(*map(self.simplified, term.args)) if known else term

    # Indices

    def indices_in(self, names: frozenset[str]) -> frozenset[str]:
        return names.intersection(self.atoms.indices) if self.atoms.indices else frozenset()

    def subscripts(self, term: Term) -> list[tuple[instances.Slot, Term]]:
        if (found := self._subscripts.get(term)) is None:
            found = self._subscripts[term] = list(instances.subscripts(term))
        return found

    def may_replace(self, body: Term, name: str, value: Term) -> bool:
        """Whether putting `value` for a bound name leaves every derivative meaning the same."""
        varied = {symbol_of(part.args[1]) for part in body.walk() if part.op == "diff"}
        if not varied:
            return True
        moving = varied | self.definitions.dependent
        reached = self.definitions.reach(symbols(value))
        return ("var", name, 0) not in varied and moving.isdisjoint(reached)

    def at(self, binder: Term, value: Term) -> Term:
        if not self.may_replace(binder.args[3], binder.args[0].name, value):
            raise NotEstablished("an index cannot be set to something that is differentiated")
        return body_at(binder, value)

    def instance(self, statement: Term, values: tuple[Term, ...]) -> Term | None:
        """A `∀` statement at `values`, if they are evidently in its ranges."""
        for value in values:
            index, lower, upper, body = statement.args
            if not self.may_replace(body, index.name, value):
                return None
            if not self.has(b.within(value, lower, upper)):
                return None
            statement = body_at(statement, value)
        return statement

    def is_declared_integer(self, term: Term) -> bool:
        return term in self.declared_integers or (
            term.op == "var" and term.name in self.atoms.indices
        )

    def is_integer(self, value: Ratio) -> bool:
        whole_terms = not value.den and all(
            coefficient.q == 1 and all(e > 0 and e.denominator == 1 for _, e in monomial)
            for monomial, coefficient in value.num.terms.items()
        )
        undeclared = [
            number
            for number in sorted(value.atoms)
            if not self.is_declared_integer((atom := self.atoms[number]).term)
            and atom.kind != "delta"
        ]
        if whole_terms and not undeclared:
            return True
        self.facts.load()
        if any(b.unquantified(statement)[1].op == "in" for statement in self.facts.general):
            self.facts.instantiate([self.atoms[number].term for number in undeclared])
        known = self.facts.integers
        return value in known or (
            whole_terms and all(ratio.single(((number, 1),)) in known for number in undeclared)
        )

    # What is evident

    def knows(self, value: Ratio, allowed: int) -> bool:
        """Whether `value`, which must be defined, has one of the `allowed` signs."""
        signs = self.signs.enough(self.signs.of, value, allowed)
        self._hedged |= signs not in SETTLED and signs | allowed != allowed
        return signs | allowed == allowed

    def has(self, statement: Term) -> bool:
        """Whether it is evident that the terms of `statement` are defined and that it holds."""
        if statement in self.stated or self.first_doubt(statement) is None:
            return True
        self._hedged = True
        return False

    def first_doubt(self, statement: Term) -> Term | None:
        """The first side condition or part of `statement` that is not evident."""
        for part in b.conjuncts(statement):
            if part not in self.stated:
                for _, owed in self.domain.of(part):
                    if not self.holds(owed):
                        return owed
                if not self.holds(part):
                    return part
        return None

    def holds(self, statement: Term) -> bool:
        """Whether `statement` is evident, given that its obligations are met."""
        if statement in self.stated or statement in self._evident:
            return True
        if statement in self._asking:
            return False
        self._asking.add(statement)
        try:
            if evident := self._decide(statement):
                self._evident.add(statement)
        except Undefined:
            evident = False
        finally:
            self._asking.discard(statement)
        return evident

    def _decide(self, statement: Term) -> bool:
        match statement.op, statement.args, statement.name:
            case "rel", (left, right), relation:
                allowed = SIGNS_OF[relation]
                if _has_infinite_side(statement):
                    return _is_true_of_infinity(left, right, allowed)
                if relation == "=":
                    return self.knows(self.gap(statement), allowed)
                if not left.args and not right.args:
                    return self.knows(self.gap(statement), allowed)
                gap = left if right == b.ZERO else b.sub(left, right)
                return self.signs.enough(self.signs.as_written, gap, allowed) | allowed == allowed
            case "and", parts, _:
                return all(map(self.holds, parts))
            case "implies", _, _:
                return self._follows(statement)
            case "forall", (_, lower, upper, _), _:
                index = self.atoms.index(lower, upper, statement.free)
                return self.holds(body_at(statement, index)) or self.holds(b.rel(upper, "<", lower))
            case "in", (term, lower, upper), _:
                return (
                    (self.is_declared_integer(term) or self.is_integer(self.normal(term)))
                    and (lower == b.MINUS_INFINITY or self._is_at_most(lower, term))
                    and (upper == b.INFINITY or self._is_at_most(term, upper))
                )
            case "defined", (term,), _:
                owed = (obligation.statement for obligation in self.domain.of(term))
                return statement not in owed or self._has_value(term)
        return False

    def is_impossible(self, relation: Term) -> bool:
        """Whether a relation that is known to hold can be seen not to."""
        if _has_infinite_side(relation):
            return False
        try:
            return self.has(b.negation(relation)) or self.signs.has_no_sign(self.gap(relation))
        except Undefined:
            return False

    def _follows(self, implication: Term) -> bool:
        """A hypothesis holds of one index, not of any, so each bound one gets a name of its own."""
        case, stem = self.child(), f"%{len(self.stated)}"
        names, pending = {}, sorted(self.indices_in(implication.free))
        for name in pending:
            _, lower, upper = self.atoms.indices[name]
            names[name] = b.var(stem + name)
            pending += sorted(self.indices_in(lower.free | upper.free).difference(pending))
        for name in names:
            case.add(substitute(b.within(b.var(name), *self.atoms.indices[name][1:]), names))
        hypothesis, conclusion = substitute(implication, names).args
        case.add(hypothesis)
        return case.holds(conclusion) or case.absurd

    def _is_at_most(self, small: Term, large: Term) -> bool:
        if b.is_infinite(small) or b.is_infinite(large):
            return False
        if (index := self.atoms.indices.get(small.name)) and index.upper == large:
            return True
        if (index := self.atoms.indices.get(large.name)) and index.lower == small:
            return True
        return self.knows(self.gap(b.rel(small, "<=", large)), SIGNS_OF["<="])

    def _has_value(self, term: Term) -> bool:
        if any(map(self.has, sufficient_for_value(self, term))):
            return True
        self.facts.load()
        self.facts.instantiate([term])
        return term != b.INFINITY and self.canonical(term) in self.facts.valued


def sufficient_for_value(context: Context, term: Term) -> list[Term]:
    """Statements, any one of which gives a value to a term whose arguments have values."""
    if is_opaque(term):
        return []
    if calculus.is_derivative(term):
        result = calculus.worked_out(context, term)
        return [] if result is None else [b.defined(result)]
    match term:
        case Term("pow", (base, exponent)):
            return [
                b.rel(base, ">", b.ZERO),
                b.all_of(b.integer(exponent), b.rel(exponent, ">", b.ZERO)),
                b.all_of(b.integer(exponent), b.rel(base, "!=", b.ZERO)),
                b.all_of(b.rel(base, ">=", b.ZERO), b.rel(exponent, ">", b.ZERO)),
            ]
        case Term("fn", (argument,), "gamma"):
            return [b.rel(argument, ">", b.ZERO)]
        case Term("fn"):
            return [b.defined(calculus.spelled_out(term))]
    return []


def _has_infinite_side(statement: Term) -> bool:
    if statement.op in ("forall", "and", "implies"):
        return any(map(_has_infinite_side, statement.args))
    return statement.op == "rel" and any(map(b.is_infinite, statement.args))


def _is_true_of_infinity(left: Term, right: Term, allowed: int) -> bool:
    """A side that is defined and not infinite lies between -∞ and ∞."""
    first, second = ((side == b.INFINITY) - (side == b.MINUS_INFINITY) for side in (left, right))
    return bool(allowed & SIGNS_OF["<" if first < second else ">" if first > second else "="])
