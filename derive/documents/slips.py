"""Decide whether a step that has no proof is wrong. A false alarm costs more than a miss.

A counterexample alone is not enough, since the prose may supply a fact that no formula states.
The step must also be one small edit away from a proved one, or be plain algebra on the same names.
"""

import re
from collections.abc import Iterator, Set
from itertools import islice, product
from typing import NamedTuple

from derive.documents import habits
from derive.documents.edits import Edit, Kind, edits_of
from derive.documents.facts import Fact, keys_of
from derive.documents.lowering import is_random
from derive.documents.posing import Setting, pose
from derive.documents.steps import Latitude
from derive.documents.trials import Trial, Trials
from derive.prover.decision import Instance
from derive.reader.context import mapped
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import replaced

_LARGEST = 400
"""Nodes of a claim that edits are tried on."""
_CANDIDATES = 6
"""Edits that hold numerically, for which a proof is looked for."""
_PLAIN_FUNCTION = re.compile("[a-zAFGJLRSUVZℓ]_?'*")
_REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


class Slip(NamedTuple):
    counterexample: Instance
    facts: list[Fact]
    readings: list[Term]
    edit: Edit | None
    """An edit after which the step is proved."""
    on_left: bool


class SlipFinder:
    def __init__(
        self, claim: Term, facts: list[Fact], fewer: list[Fact], setting: Setting, trials: Trials
    ) -> None:
        """`facts` all bear on the claim; `fewer` will do if no numbers can be found for them."""
        self.claim, self.fewer, self.setting, self.trials = claim, fewer, setting, trials
        self.parts = list(claim.walk())
        self.as_scalars = setting._replace(as_scalars=True)
        self.facts, self.has_all_facts = facts, True
        self.trial = None
        if len(self.parts) <= _LARGEST and not habits.is_beyond_numbers(claim):
            left, right = (keys_of(side, setting.notation) for side in claim.args)
            for some in (facts, fewer, *[[]] * (left == right)):
                self.facts, self.has_all_facts = some, some is facts
                self.trial = trials.of(pose(claim, some, self.as_scalars))
                if self.trial.points:
                    break

    def varies_a_defined_name(self) -> bool:
        """In a derivative by a defined name, what the writer holds fixed is anyone's guess."""
        heads = (fact.head for fact in self.facts if fact.is_equation)
        names = {head.name for head in heads if head.op in ("var", "entry")}
        return any(part.op == "diff" and part.args[1].name in names for part in self.parts)

    def counterexample(self) -> Instance | None:
        return self.trial.counterexample() if self.trial and self.trial.fails else None

    def slip(self, latitude: Latitude, excused: Set[Kind]) -> Slip | None:
        trial = self.trial
        if not trial or not trial.fails or self.is_loosely_true(trial):
            return None
        kinds, algebra = latitude.kinds, latitude.algebra and self.has_all_facts
        if self.varies_a_defined_name():
            kinds, algebra = kinds & {Kind.SIGN, Kind.POWER, Kind.FACTOR}, False
        if pose(self.claim, [], self.setting).claim != pose(self.claim, [], self.as_scalars).claim:
            kinds, algebra = kinds & {Kind.SIGN}, False
        if any(map(is_random, self.parts)):
            kinds, algebra = kinds - {Kind.INDEX, Kind.NAME}, False
        candidates = (
            (edit, edited)
            for edit, edited in self.edited(kinds, copies=latitude.copies)
            if not (edit.kind in excused and habits.is_excusable(edit))
            if trial.allows(self.setting.renamed(edited))
        )
        proved = (pair for pair in islice(candidates, _CANDIDATES) if self.is_proved(pair[1]))
        edit, mended = next(proved, (None, self.claim))
        if not (self.has_real_values(trial) if edit else algebra and self.is_algebra(trial)):
            return None
        if not (found := trial.counterexample()):
            return None
        on_left = mended.args[0] != self.claim.args[0]
        return Slip(self.to_the_point(found), self.facts, trial.posed.readings, edit, on_left)

    def edited(self, kinds: Set[Kind], *, copies: bool) -> Iterator[tuple[Edit, Term]]:
        claim, statements = self.claim, [fact.statement for fact in self.facts]
        left, right = claim.args
        written = {side for statement in statements for side in statement.args}
        if claim.name != "=":
            if Kind.DIRECTION in kinds and claim.name in _REVERSED and not {left, right} <= written:
                turned = b.rel(left, _REVERSED[claim.name], right)
                yield Edit(Kind.DIRECTION, claim, turned, turned), turned
            return
        for side, other in ((right, left), (left, right)):
            edits = edits_of(side, other, statements) if kinds else []
            # If one edit copies the other side, any other edit that holds is that copy in disguise.
            is_near = any(edit.result == other for edit in edits)
            for edit in edits:
                is_copy = is_near or {edit.result, other} <= written
                # An edit that makes something cancel is how a fact such as p(a) = p(b) looks.
                cancels = edit.kind != Kind.SIGN and _cancelling(edit.result) > _cancelling(side)
                if edit.kind in kinds and (copies or not is_copy) and not cancels:
                    sides = (other, edit.result) if side is right else (edit.result, other)
                    yield edit, claim.with_args(*sides)

    def is_proved(self, claim: Term) -> bool:
        is_kept = self.setting.granted == claim.args[0]
        setting = self.setting if is_kept else self.setting._replace(granted=None)
        for facts in ([], self.fewer, self.facts):
            decision = self.trials.proof(pose(claim, facts, setting), 0)
            # Under a condition on signs, either direction of an inequality can be made to hold.
            if decision and (claim.name == "=" or not decision.conditions):
                return True
        return False

    def has_real_values(self, trial: Trial) -> bool:
        """Whether the claim's failure is the same whatever its opaque terms are worth.

        Probabilities, subscripted names and the values of a plain f can be any numbers.
        """
        meanings = trial.unknowns.meanings
        fixed = {name for name, meaning in meanings.items() if not self.is_free(meaning)}
        gap = b.sub(*trial.claim.args)
        moved = mapped(gap, lambda part: b.mul(b.TWO, part) if part.name in fixed else part)
        return moved == gap or trial.holds(b.rel(gap, "=", moved))

    def is_free(self, term: Term) -> bool:
        if term.name in self.setting.notation.unknown:
            op, name, _ = self.setting.notation.unknown[term.name]
            return op == "entry" or name.endswith("_")
        return term.op == "prob" or (
            term.op == "call" and bool(_PLAIN_FUNCTION.fullmatch(term.name))
        )

    def is_loosely_true(self, trial: Trial) -> bool:
        """Whether the claim holds but for rounding, or if a sum reaches further than it seems."""
        rounded = habits.up_to_rounding(trial.claim)
        wider = islice(habits.with_wider_sums(self.setting.renamed(self.claim)), _CANDIDATES)
        return bool(rounded and trial.holds(rounded)) or any(map(trial.allows, wider))

    def is_algebra(self, trial: Trial) -> bool:
        """Whether the sides speak of the same numbers, and no usual unstated fact joins them."""
        left, right = (keys_of(side, self.setting.notation) for side in self.claim.args)
        if self.claim.args[0].op == "diff":
            right |= left if right <= left else set()
        is_link = self.setting.granted is not None or self.claim.args[0].op == "diff"
        if is_link and (left != right or not habits.have_same_indices(*self.claim.args)):
            return False
        parts = list(trial.claim.walk())
        if habits.may_rest_on_convention(self.claim):
            return False
        if any(part.name in trial.unknowns.meanings for part in parts):
            return False
        sums = dict.fromkeys(part for part in parts if part.op == "sum")
        for total, value in product(sums, (b.ZERO, b.ONE)):
            if trial.holds(replaced(trial.claim, {total: value})):
                return False
        usual = [[b.rel(b.var(name), ">", b.ZERO) for name in sorted(trial.claim.free)]]
        usual += [[b.rel(b.add(b.var("p"), b.var("q")), "=", b.ONE)]] * ({*"pq"} <= self.claim.free)
        usual += (
            [b.rel(total.with_args(*total.args[:3], entry), "=", b.ONE)]
            for total in sums
            for entry in dict.fromkeys(total.args[3].walk())
            if entry.op == "entry" and entry.args == total.args[:1]
        )
        return all(map(trial.fails_with, usual))

    def to_the_point(self, instance: Instance) -> Instance:
        """Leave out the values that only remote facts need."""
        posed = pose(self.claim, self.fewer, self.as_scalars)
        names = {p.name.rstrip("'") for term in (posed.claim, *posed.givens) for p in term.walk()}
        return instance._replace(
            values=tuple(pair for pair in instance.values if pair[0].name.rstrip("'") in names),
            functions=tuple(f for f in instance.functions if f.args[0].name in names),
        )


def _cancelling(term: Term) -> int:
    """How often `term` divides something by itself or takes it from itself."""
    count = 0
    for part in term.walk():
        if part.op == "div":
            unsigned = (arg.args[0] if arg.op == "neg" else arg for arg in part.args)
            top, bottom = ({*arg.args} if arg.op == "mul" else {arg} for arg in unsigned)
            count += len(top & bottom)
        elif part.op == "add":
            count += any(arg.op == "neg" and arg.args[0] in part.args for arg in part.args)
    return count
