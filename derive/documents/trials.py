"""Numbers for a posed step: points at which to try edits, and a counterexample to show."""

from random import Random

from flint import fmpq

from derive.documents.posing import Posed, in_context, throughout
from derive.errors import DeriveError
from derive.kernel import numeric
from derive.kernel.replay import Ledger
from derive.prover.conventions import Conventions
from derive.prover.decision import Instance
from derive.prover.grounding import Ground, without_definitions
from derive.prover.models import Problem, World
from derive.prover.points import Point
from derive.prover.solving import SIGN, leaves
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import substitute

_BITS = 128
_POINTS = 2
_MANY_EQUATIONS = 4
_PLAIN = [fmpq(top, bottom) for bottom in (7, 11, 13, 17) for top in range(1, bottom)]
_FRACTIONS = (fmpq(1, 10), fmpq(1, 2), fmpq(3, 4))


class Unknowns:
    """Stands an unknown number in for each probability and each call that is not defined."""

    def __init__(self, posed: Posed) -> None:
        self.notation = posed.lowering.notation
        self.functions = {definition.args[0].name for definition in posed.definitions}
        equations = (b.unquantified(given)[1] for given in posed.givens)
        self.defined = {e.args[0].name for e in equations if e.name == "=" and e.op == "rel"}
        self.meanings: dict[str, Term] = {}
        self.bounds: dict[Term, None] = {}
        self.claim = self.statement(posed.claim)
        self.givens = [
            given if given in posed.definitions else self.statement(given) for given in posed.givens
        ]
        self.givens += self.bounds

    def statement(self, term: Term) -> Term:
        result = self.replace(term)
        for part, binders in in_context(result) if self.meanings else ():
            if part.op in ("var", "entry") and self.meanings.get(part.name, part).op == "prob":
                within = b.all_of(b.rel(b.ZERO, "<", part), b.rel(part, "<", b.ONE))
                self.bounds[throughout(within, binders)] = None
        return result

    def replace(self, term: Term) -> Term:
        if not self.is_unknown(term):
            if term.op == "diff" or not term.args:
                return term
            return term.with_args(*map(self.replace, term.args))
        indices: list[Term] = []
        shape = self.hollowed(term, indices)
        name = self.notation.fresh(shape, "unknown")
        self.meanings[name] = shape
        return b.entry(name, *indices) if indices else b.var(name)

    def is_unknown(self, term: Term) -> bool:
        if term.op == "diff":
            body = term.args[0]
            if body.op in ("var", "entry"):
                return body.name not in self.defined and body.name != term.args[1].name
            return any(map(self.is_unknown, body.walk()))
        if term.op == "call":
            return term.name.rstrip("'") not in self.functions
        return term.op in ("prob", "limit") or (term.op == "sum" and b.INFINITY in term.args)

    def hollowed(self, term: Term, indices: list[Term], *, is_index: bool = False) -> Term:
        """`term` with a numbered hole for each index."""
        if is_index or (
            term.op == "var" and term.name in self.notation.indices - self.notation.sizes
        ):
            indices.append(term)
            return b.var(f"#{len(indices)}")
        if term.op == "cap":
            term = Term("cap", tuple(sorted(term.args, key=repr)), ",")
        if term.op in ("sum", "prod"):
            indices += map(b.var, sorted(term.free & self.notation.indices))
            return term
        inner = (self.hollowed(arg, indices, is_index=term.op == "entry") for arg in term.args)
        return term.with_args(*inner) if term.args else term

    def may_coincide(self) -> bool:
        """Whether two of the claim's unknowns might be one call, with its arguments rewritten."""
        sides = ({self.meanings.get(part.name) for part in side.walk()} for side in self.claim.args)
        left, right = ({call for call in side if call and call.op == "call"} for side in sides)
        rewritten = {call.name for call in left - right if any(arg.args for arg in call.args)}
        return any(call.name in rewritten for call in right - left)

    def restored(self, instance: Instance) -> Instance:
        """The instance in the document's own terms."""
        values = []
        for name, value in instance.values:
            holes = {f"#{n}": arg for n, arg in enumerate(name.args, 1)}
            meaning = self.meanings.get(name.name)
            values.append((substitute(meaning, holes) if meaning else name, value))
        return instance._replace(values=tuple(values))


class _PlainWorld(World):
    """Prefers numbers between 0 and 1 with nothing special about them."""

    def pool(self, unknown: Term, extreme: bool = False) -> list[fmpq]:
        if extreme or unknown.name == SIGN:
            return super().pool(unknown, extreme)
        if all(unknowns != {unknown} for _, unknowns in self.constraints):
            return _PLAIN
        allowed = super().pool(unknown)
        positive = [value for value in allowed if value > 0]
        return _PLAIN if all(value in positive for value in _FRACTIONS) else positive or allowed


class Trial:
    """A few points at which the givens hold and the claim has a value."""

    def __init__(self, claim: Term, givens: list[Term]) -> None:
        self.random = Random(0)
        self.points: list[tuple[World, Point]] = []
        self.fails = False
        givens = [*givens, *map(b.defined, claim.args)]
        try:
            assumptions = [*Conventions().needed_by(givens, [claim]), *givens]
            ledger = Ledger(assumptions)
            self.context = ledger.context(tuple(ledger.lines))
            with numeric.precision(_BITS):
                self.sample(Problem(self.context, assumptions, [claim]), _POINTS)
        except DeriveError:
            self.points = []

    def sample(self, problem: Problem, count: int) -> None:
        worlds: dict[int, World] = {}
        choices = _roomy(problem.integer_choices())
        for number in range(count if choices else 0):
            number %= len(choices)
            if number not in worlds:
                worlds[number] = _PlainWorld(problem, Ground(choices[number], set()))
            world = worlds[number]
            if (point := world.sample(self.random)) is None:
                break
            self.points.append((world, point))
            self.fails = point.truth(world.others[0]) is False
            if self.fails or len(world.equations) > _MANY_EQUATIONS:
                break

    def holds(self, statement: Term) -> bool:
        """Whether no point shows `statement` to fail, and it has a value at one."""
        valued = 0
        with numeric.precision(_BITS):
            try:
                statement = without_definitions(self.context, statement)
            except DeriveError:
                return False
            for world, point in self.points:
                try:
                    ground = world.real(world.ground.of(statement))
                    for unknown in leaves(ground):
                        point.known.setdefault(unknown, self.random.choice(_PLAIN))
                    if point.truth(ground) is False:
                        return False
                    valued += 1
                except DeriveError:
                    continue
        return valued > 0


def _roomy(choices: list[dict[str, int]]) -> list[dict[str, int]]:
    """Small sizes and indices, but not so small that sums have one term or all indices agree."""
    small = [choice for choice in choices if max(choice.values(), default=0) <= 3] or choices[:1]
    pairs = min(small, key=lambda c: sum(abs(n - 2) for n in c.values()), default=None)
    varied = max(small, key=lambda c: (len({*c.values()}), sum(c.values())), default=None)
    return [choice for choice in (pairs, varied) if choice is not None]
