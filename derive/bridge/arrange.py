"""The order in which a lecturer would write a term. SymPy forgets order, so it is restored here.

Whatever an earlier formula already holds comes back as it was written there. What is new follows
the order in which its letters first appeared, leads with a term that has no minus, and has its
constant first only beside something that is not a polynomial: `1 + e^z`, but `x + 1`.
"""

from collections import Counter
from collections.abc import Sequence
from math import inf

from derive.bridge import parts
from derive.bridge.parts import Factors, outline, signed, whole_power
from derive.bridge.walking import quantities
from derive.terms import Term
from derive.terms import build as b

_LETTERS = ("var", "entry", "call", "prob")
_FACTOR_ORDER = {
    "num": 0,
    "const": 1,
    "fn": 4,
    "prob": 4,
    "diff": 5,
    "sum": 6,
    "prod": 6,
    "limit": 6,
}

Place = tuple[float, str]
"""Where a letter first stood, and its spelling for when that does not decide."""


def arrange(term: Term, *sources: Term) -> Term:
    """`term` with its sums and products ordered, as in `sources` where those have a say."""
    return _Layout(sources).arranged(term)


def _core(summand: Term) -> Term:
    """What a summand is a numerical multiple of."""
    _, above, below = parts.factors(summand)
    above, below = (tuple(f for f in part if f.op != "num") for part in (above, below))
    return outline(Factors(False, above, below).joined())


def _is_polynomial(term: Term) -> bool:
    if term.op in _LETTERS or parts.is_number(term):
        return True
    if term.op in ("pow", "div"):
        return term.args[1].op == "num" and _is_polynomial(term.args[0])
    return term.op in ("add", "neg", "mul") and all(map(_is_polynomial, term.args))


def by_degree(terms: Sequence[Term]) -> list[Term]:
    """The terms of a polynomial by falling degree, or rising after a leading number."""

    def degree(term: Term) -> int:
        return sum(whole_power(f)[1] for f in parts.factors(term).above if f.op != "num")

    if not all(map(_is_polynomial, terms)):
        return list(terms)
    return sorted(terms, key=degree, reverse=not parts.is_number(terms[0]))


class _Layout:
    def __init__(self, sources: tuple[Term, ...]) -> None:
        self.written: dict[Term, Term] = {}
        self.first: dict[Term, int] = {}
        self.sums: list[dict[Term, tuple[float, bool]]] = []
        self.sums_with: dict[Term, list[int]] = {}
        self.products: list[list[Term]] = []
        self.spellings: set[str] = set()
        self.letters = 0
        for source in sources:
            self._learn(source)

    def _learn(self, term: Term) -> None:
        self.written.setdefault(outline(term), term)
        if term.op in _LETTERS:
            self.letters += 1
            self.first.setdefault(outline(term), self.letters)
        elif term.op == "fn":
            self.spellings.add(term.name)
        elif term.op == "mul":
            self.products.append([outline(whole_power(factor)[0]) for factor in term.args])
        if term.op != "add":
            for place in quantities(term):
                self._learn(term.args[place])
            return
        number, places = len(self.sums), dict[Term, tuple[float, bool]]()
        self.sums.append(places)
        for summand in term.args:
            core = _core(summand)
            places.setdefault(
                core, (self.letters + (0.5 if core == b.ONE else 1), signed(summand)[0])
            )
            self.sums_with.setdefault(core, []).append(number)
            self._learn(summand)

    def arranged(self, term: Term) -> Term:
        if (written := self.written.get(outline(term))) is not None:
            return written
        if not term.args:
            return term
        if self.written and term.op in ("neg", "mul", "div"):
            term = self._with_familiar_brackets(term)
        args = [self.arranged(arg) for arg in term.args]
        if term.op == "add":
            args = self._summands(args)
        elif term.op == "mul":
            args = self._factors(args)
        elif term.op == "pow" and args[0] == b.E and "exp" in self.spellings:
            return b.fn("exp", args[1])
        elif term.op == "fn" and (term.name, len(args)) == ("log", 1) and "ln" in self.spellings:
            return b.fn("ln", *args)
        return term.with_args(*args)

    def _with_familiar_brackets(self, term: Term) -> Term:
        """`-p (p - 1)` as `p (1 - p)`: a bracket is turned round to look as it did before."""
        negative, above, below = parts.factors(term)
        found = [*above, *below]
        spare = None
        for place, factor in enumerate(found):
            base, power = whole_power(factor)
            if base.op != "add" or outline(base) in self.written:
                continue
            turned = parts.opposite(base)
            if turned.op != "add":
                continue
            turned_factor = turned if factor is base else factor.with_args(turned, factor.args[1])
            if outline(turned) in self.written or not parts.is_difference(base):
                found[place], negative = turned_factor, negative ^ (power % 2 == 1)
            elif power % 2 and spare is None:
                spare = place, turned_factor
        if negative and spare:
            found[spare[0]], negative = spare[1], False
        if found == [*above, *below]:
            return term
        return Factors(negative, tuple(found[: len(above)]), tuple(found[len(above) :])).joined()

    def _place(self, term: Term) -> Place:
        if term.op in _LETTERS:
            return self.first.get(outline(term), inf), repr(term)
        return min(map(self._place, term.args), default=(inf, "~"))

    def _summands(self, terms: list[Term]) -> list[Term]:
        cores = {term: _core(term) for term in terms}
        votes = Counter(n for core in set(cores.values()) for n in self.sums_with.get(core, ()))
        model = self.sums[min(votes, key=lambda n: (-votes[n], n))] if votes else {}
        if b.ONE in model:
            constant_leads = next(iter(model)) == b.ONE
        else:
            constant_leads = not all(map(_is_polynomial, terms))
        # After a leading constant the powers rise; otherwise they fall.
        end: Place = (-inf if constant_leads and b.ONE in cores.values() else inf, "~")

        def key(term: Term) -> tuple[list[Place], int, str]:
            core = cores[term]
            if core == b.ONE and (len(model.keys() & cores.values()) < 2 or core not in model):
                return [end], 0, ""
            _, above, below = parts.factors(core)
            powers = map(whole_power, above or below)
            places = sorted(p for base, n in powers for p in [self._place(base)] * min(abs(n), 50))
            if core in model:
                places = [(model[core][0], places[0][1] if places else ""), *places[1:]]
            return [*places, end], parts.size(core), repr(term)

        terms = sorted(terms, key=key)
        if not self.written:
            terms = by_degree(terms)
        kept = model.get(cores[terms[0]], (0, False))[1] and cores[terms[0]] == next(iter(model))
        return terms if kept else parts.positive_first(terms)

    def _factors(self, factors: list[Term]) -> list[Term]:
        def key(factor: Term) -> tuple[int, Place, int]:
            base = whole_power(factor)[0]
            kind = _FACTOR_ORDER.get(base.op, 3 if base.op in ("pow", "root") else 2)
            if kind == 2 and base.op == "add" and not self.written:
                kind = 3
            return kind, self._place(base), parts.size(base)

        factors = sorted(factors, key=key)
        bases = [outline(whole_power(factor)[0]) for factor in factors]
        model = max(self.products, key=lambda old: len(set(old) & set(bases)), default=[])
        slots = [n for n, base in enumerate(bases) if base in model and base.op != "num"]
        moved = dict(zip(slots, sorted(slots, key=lambda n: model.index(bases[n])), strict=True))
        return [factors[moved.get(n, n)] for n in range(len(factors))]
