"""The status of one step: premise or claim, and if a claim, proved, wrong or neither."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from derive.documents.edits import Kind
from derive.documents.facts import Fact, is_name, without_loose
from derive.documents.layout import references
from derive.documents.lowering import is_random
from derive.documents.posing import Setting, pose
from derive.documents.report import CheckedStep, Place
from derive.documents.slips import Slip, SlipFinder
from derive.documents.steps import Latitude, Step
from derive.documents.trials import Trials
from derive.documents.wording import Wording
from derive.prover.decision import Status
from derive.terms import Term
from derive.terms import build as b

_MOST_CONDITIONALS = 8
_SPECIAL = "It holds at special values given above, but elsewhere only with a sign changed."


class Verdict(NamedTuple):
    checked: CheckedStep
    is_wrong: bool = False
    """It is refuted, or carries on a mistake that has been reported."""
    is_bridged: bool = False
    """It follows from the side before a mistake, which leaves its chain sound again."""
    needs_its_case: bool = False
    """It was proved under a passing hypothesis, so it is no fact afterwards."""


class Case:
    def __init__(self, step: Step, checked: CheckedStep) -> None:
        self.step, self.checked, self.facts = step, checked, step.facts
        self.wording, self.trials = Wording(step.notation), Trials()
        granted = step.start if step.continues or step.restated else None
        self.setting = Setting(
            step.notation, step.section, self.facts.functions, step.hypotheses, granted
        )
        self.claims = [
            claim.with_args(step.start, claim.args[1]) if step.restated else claim
            for claim in step.readings
        ]

    def verdict(self) -> Verdict:
        step, assumed = self.step, replace(self.checked, status=Status.ASSUMED)
        if step.names_something:
            return Verdict(assumed)
        zeroed = step.zeroed
        for claim in self.claims if not (zeroed and is_name(zeroed.args[0])) else ():
            if found := self.proof(claim, self.setting):
                if (found.uses or found.assumptions) and self.hides_a_slip(claim):
                    return Verdict(replace(self.checked, reason=_SPECIAL))
                case = map(self.wording.shown, step.hypotheses)
                return Verdict(found, needs_its_case=not set(case).isdisjoint(found.assumptions))
        if zeroed:
            return Verdict(replace(assumed, reason="A derivative is set to 0."))
        if step.sound:
            bridge = step.claim.with_args(step.sound, step.right)
            if found := self.proof(bridge, self.setting._replace(granted=step.sound)):
                reason = "It follows from the side before the refuted one."
                return Verdict(replace(found, reason=reason), is_bridged=True)
        if step.sound or self.follows_a_mistake():
            reason = "It goes on from a line that is refuted."
            return Verdict(replace(self.checked, reason=reason), is_wrong=True)
        if refuted := self.refutation():
            return Verdict(refuted, is_wrong=True)
        return Verdict(assumed if step.is_premise else replace(self.checked, reason=self.why()))

    def hides_a_slip(self, claim: Term) -> bool:
        """Whether a link that needed facts is plain algebra but for a sign, which they cancel."""
        left, right = map(self.step.keys, claim.args)
        if not self.step.continues or left != right:
            return False
        finder = SlipFinder(claim, [], [], self.setting._replace(hypotheses=()), self.trials)
        return finder.slip(Latitude(frozenset([Kind.SIGN])), set()) is not None

    def fact_sets(self, claim: Term) -> Iterator[list[Fact]]:
        """Ever more facts: the signs of its names, those it points to, definitions, all near it."""
        step, twins = self.step, self.step.notation.twins
        keys = step.keys(claim)
        keys |= {("var", twins[name]) for _, name in keys if name in twins}
        keys |= {("call", name) for _, name in keys if name in self.facts.functions}
        base = self.facts.constraints(keys, step.section)
        cited = self.facts.cited(references(f"{step.note} {step.passage.sentence}"))
        named = [
            f for f in (*cited, step.neighbour) if f and f is not step.restated and f.keys & keys
        ]
        reach = keys.union(*(fact.keys for fact in named))
        likely = near = [
            *dict.fromkeys([*base, *named, *self.facts.definitions(reach, step.section)])
        ]
        if step.passage.block.display:
            near = self.facts.around(keys, step.section, likely)
        for more in ([], named, without_loose(likely, keys), without_loose(near, keys)):
            yield [*dict.fromkeys([*base, *more])]

    def spellings(self, claim: Term, facts: list[Fact], setting: Setting) -> Iterator[Setting]:
        """The names as written, and then with each misspelt one as it was meant."""
        yield setting
        free = claim.free.union(*(fact.statement.free for fact in facts))
        if renaming := tuple(pair for pair in self.step.notation.twins.items() if pair[0] in free):
            yield setting._replace(renaming=renaming)

    def places(self, facts: list[Fact]) -> tuple[Place, ...]:
        places = {fact.place for fact in (*facts, self.step.restated) if fact}
        return tuple(sorted(places, key=lambda place: place.order))

    def proof(self, claim: Term, setting: Setting) -> CheckedStep | None:
        """A proof from as few facts as will do. Numbers rule out most attempts at little cost."""
        sets = [[*facts] for facts in dict.fromkeys(map(tuple, self.fact_sets(claim)))]
        plain = setting._replace(hypotheses=())
        if found := self.proof_from(claim, sets[0], plain):
            return found
        for spelling in self.spellings(claim, sets[-1], setting):
            useful = [facts for facts in sets if self.covers(facts, claim, spelling)]
            if useful and not self.trials.rule_out(pose(claim, useful[-1], spelling)):
                for facts in useful:
                    for reading in dict.fromkeys((spelling.hypotheses[:0], spelling.hypotheses)):
                        if found := self.proof_from(
                            claim, facts, spelling._replace(hypotheses=reading)
                        ):
                            return found
        conditionals = sum(part.op == "prob" and len(part.args) == 2 for part in claim.walk())
        if 0 < conditionals <= _MOST_CONDITIONALS:
            return self.proof_from(claim, sets[0], plain._replace(defines_conditionals=True))
        return None

    def covers(self, facts: list[Fact], claim: Term, setting: Setting) -> bool:
        """Whether the facts speak of the names that only one side has."""
        left, right = (self.step.keys(setting.renamed(side)) for side in claim.args)
        statements = (*(fact.statement for fact in facts), *setting.hypotheses)
        known = {name for s in statements for _, name in self.step.keys(setting.renamed(s))}
        unlinked = {name for _, name in left ^ right if "bar:" not in name} - known
        return not unlinked or (len(facts) < 4 and len(unlinked) < len(left ^ right))

    def proof_from(self, claim: Term, facts: list[Fact], setting: Setting) -> CheckedStep | None:
        posed = pose(claim, facts, setting)
        if (decision := self.trials.proof(posed, len(facts))) is None:
            return None
        same = [f"{old} is {new}" for old, new in setting.renaming]
        conditions = (*same, *map(self.wording.shown, decision.conditions))
        means = (part for part in claim.walk() if is_random(part))
        names = posed.lowering.constants & {name for part in means for name in part.args[0].free}
        shown = (
            self.wording.shown(b.var(name)) for name in sorted(names - setting.notation.indices)
        )
        fixed = [f"{name} is not random" for name in shown]
        return replace(
            self.checked,
            status=Status.CONDITIONAL if conditions else Status.PROVED,
            conditions=conditions,
            assumptions=(*map(self.wording.shown, (*setting.hypotheses, *posed.readings)), *fixed),
            uses=self.places(facts),
        )

    def follows_a_mistake(self) -> bool:
        """Whether the step holds if a wrong line before it is taken at its word."""
        step, setting = self.step, self.setting._replace(granted=None)
        if not self.facts.mistakes or (step.left, step.right) in self.facts.mistakes:
            return bool(self.facts.mistakes)
        *_, near = self.fact_sets(step.claim)
        for fact in (*near, step.restated, None if step.continues else self.facts.previous):
            if fact and fact.tainted:
                wrong = replace(fact, statement=fact.statement.with_args(fact.head, fact.tainted))
                keys = step.keys(step.claim) | step.keys(wrong.statement)
                others = [
                    f for f in self.facts.definitions(keys, step.section) if f.head != fact.head
                ]
                for facts in ([wrong], [wrong, *others]):
                    if self.trials.of(pose(step.claim, facts, setting)).is_promising:
                        return True
        return False

    def refutation(self) -> CheckedStep | None:
        """The step must fail under every reading, and the likeliest must show the slip."""
        if not (latitude := self.step.latitude()):
            return None
        *_, fewer, facts = (
            [fact for fact in some if fact.holds_in(self.step.section)]
            for some in self.fact_sets(self.claims[0])
        )
        slip: Slip | None = None
        for claim in self.claims:
            for setting in reversed([*self.spellings(claim, facts, self.setting)]):
                finder = SlipFinder(claim, facts, fewer, setting, self.trials)
                if slip is None:
                    slip = finder.slip(latitude, self.facts.excused)
                elif finder.counterexample() is None:
                    return None
                if slip is None:
                    return None
        return slip and replace(
            self.checked,
            status=Status.REFUTED,
            counterexample=self.wording.counterexample(slip.counterexample),
            suggestion=self.wording.suggestion(slip.edit, slip.on_left) if slip.edit else "",
            assumptions=tuple(map(self.wording.shown, slip.readings)),
            uses=self.places(slip.facts),
        )

    def why(self) -> str:
        keys = self.step.keys(self.claims[0]) - self.facts.seen
        if new := sorted(name for kind, name in keys if kind == "var"):
            names = ", ".join(self.wording.shown(b.var(name)) for name in new[:3])
            return f"No proof was found, and no earlier line explains {names}."
        return "No proof was found from the earlier lines. It may rest on a fact from elsewhere."
