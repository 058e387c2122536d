"""The status of one step: premise or claim, and if a claim, proved, wrong or neither."""

from collections.abc import Iterator
from dataclasses import replace

from derive.documents import prose
from derive.documents.facts import Fact, Facts, Key, is_name, keys_of, without_loose
from derive.documents.layout import ARROWS, references
from derive.documents.lowering import is_random
from derive.documents.notation import Notation
from derive.documents.posing import Posed, Setting, pose
from derive.documents.report import CheckedStep, Place
from derive.documents.slips import Latitude, Slip, Trials, attempt, find_slip, is_proved, tried
from derive.documents.steps import Step
from derive.documents.warnings import Twins
from derive.documents.wording import Wording
from derive.prover.decision import Status
from derive.terms import Term
from derive.terms import build as b

_EVERY_KIND = frozenset({"sign", "index", "limit", "power", "factor", "derivative"})
_EFFORT = 0.05
_FEW = 2
"""Facts that are worth a search when numbers do not say that there is a proof to find."""
_NEARBY = 6
"""Displays after which an equation with the same left side may be about something else."""


class Verdicts:
    def __init__(self, notation: Notation, facts: Facts, twins: Twins) -> None:
        self.notation, self.facts, self.twins = notation, facts, twins

    def on(self, step: Step, checked: CheckedStep) -> CheckedStep:
        return _Case(self, step, checked).verdict()


class _Case:
    def __init__(self, verdicts: Verdicts, step: Step, checked: CheckedStep) -> None:
        self.notation, self.facts, self.twins = verdicts.notation, verdicts.facts, verdicts.twins
        self.step, self.checked, self.passage = step, checked, step.passage
        self.section = step.passage.block.section
        self.claim = step.claims[0]
        self.wording = Wording(self.notation)
        self.trials: Trials = {}
        self.left, self.right = self.claim.args
        self.is_equation = self.claim.name == "="
        self.restated = None if step.continues else self.facts.by_head.get(self.left)
        if self.restated and not self.is_equation:
            self.restated = None
        self.introduced = not step.passage.is_goal and (
            prose.introduces(step.passage.sentence) or step.lead in ("where", "with")
        )
        self.setting = Setting(
            self.notation,
            self.section,
            self.facts.functions,
            step.hypotheses,
            self.left if step.continues else None,
        )
        if self.restated:
            step.posed_left = self.restated.statement.args[1]
            self.setting = self.setting._replace(granted=step.posed_left)

    def keys(self, term: Term) -> frozenset[Key]:
        return keys_of(term, self.notation)

    def verdict(self) -> CheckedStep:
        step = self.step
        if not step.continues and self.names_something() and not self.passage.is_goal:
            return replace(self.checked, status=Status.ASSUMED)
        if self.is_set_to_zero():
            return replace(self.checked, status=Status.ASSUMED, reason="A derivative is set to 0.")
        claims = [self.continued(claim) for claim in step.claims]
        for claim in claims:
            if found := self.proof(claim):
                return found
        if step.sound:
            setting = self.setting._replace(granted=step.sound)
            if found := self.proof(self.claim.with_args(step.sound, self.right), setting):
                step.is_bridged = True
                return replace(found, reason="It follows from the side before the refuted one.")
        if step.sound or (self.left, self.right) in self.facts.mistakes or self.follows_a_mistake():
            step.is_tainted = True
            return replace(self.checked, reason="It goes on from a line that is refuted.")
        if refuted := self.refutation(claims):
            return refuted
        step.is_update = (
            is_name(self.left) and self.left in self.right.walk() and not step.continues
        )
        if not step.continues and not self.passage.is_goal and self.is_premise():
            return replace(self.checked, status=Status.ASSUMED)
        return replace(self.checked, reason=self.why_unknown(claims[0]))

    def continued(self, claim: Term) -> Term:
        """A step that restates a left side goes on from the last value of that side."""
        return claim.with_args(self.step.posed_left or claim.args[0], claim.args[1])

    def names_something(self) -> bool:
        """Whether one side is a new name, so that the step can only be its definition."""
        for side, other in (self.claim.args, self.claim.args[::-1]):
            if (
                side.op in ("var", "entry", "call")
                and not is_random(side)
                and side not in other.walk()
            ):
                key = side.op, side.name.replace("'", "")
                is_new = key in self.keys(side) and key not in self.facts.seen
                if is_new and (side is self.left or "bar:" not in side.name) and not self.restated:
                    if side.name not in self.twins:
                        return True
        return False

    def is_set_to_zero(self) -> bool:
        sides = (self.step.head, self.right)
        if not self.is_equation or b.ZERO not in sides:
            return False
        other = sides[sides[0] == b.ZERO]
        if other.op == "opaque":
            return other.name == "gradient"
        said = prose.supposes(self.passage.sentence)
        return (
            other.op == "diff"
            and (is_name(other.args[0]) or said)
            and not (self.step.continues and self.proof(self.claim))
        )

    def is_premise(self) -> bool:
        if self.introduced or self.step.is_update or self.passage.qualifies:
            return True
        if self.restated:
            return self.restated.passage.block.section != self.section
        named = (side for side in self.claim.args if is_name(side))
        return any(not self.keys(side) <= self.facts.seen for side in named) or (
            not self.passage.block.display and not self.keys(self.right)
        )

    # Facts

    def neighbour(self) -> list[Fact]:
        """The equation before this one, if this one may be a rearrangement of it."""
        previous = self.step.previous
        if self.step.continues or not previous or previous.tainted or not previous.keys:
            return []
        return [previous] if previous.passage.block.section == self.section else []

    def fact_sets(self, claim: Term) -> Iterator[list[Fact]]:
        """Ever more facts: what the claim cannot do without, the likely ones, then all near it."""
        keys = self.keys(self.setting.renamed(claim)) | self.keys(claim)
        keys |= {("var", self.twins[name]) for _, name in keys if name in self.twins}
        keys |= {("call", name) for _, name in keys if name in self.facts.functions}
        signs = [
            fact
            for key in sorted(keys)
            for fact in self.facts.about(key, self.section)
            if not fact.is_equation and fact.keys <= keys
        ]
        base = [*self.facts.standing[-10:], *signs[:6]]
        yield _unique(base)
        labels = references(f"{self.step.note} {self.passage.sentence}")
        named = _unique([*self.facts.cited(labels), *self.neighbour()])
        named = [fact for fact in named if fact is not self.restated and fact.keys & keys]
        if named:
            yield _unique([*base, *named])
        reach = keys.union(*(fact.keys for fact in named))
        likely = self.usable([*base, *named, *self.facts.definitions(reach, self.section)])
        yield _unique([*base, *without_loose(likely, keys)])
        if self.passage.block.display:
            likely = self.usable(self.facts.around(keys, self.section, likely))
        yield _unique([*base, *without_loose(likely, keys)])

    def usable(self, facts: list[Fact]) -> list[Fact]:
        return [fact for fact in _unique(facts) if fact.statement.args[0] != fact.statement.args[1]]

    def settings(self, claim: Term, facts: list[Fact], setting: Setting) -> Iterator[Setting]:
        """The names as written, and then with each misspelt one as it was meant."""
        yield setting
        free = claim.free.union(*(fact.statement.free for fact in facts))
        if renaming := tuple((old, new) for old, new in self.twins.items() if old in free):
            yield setting._replace(renaming=renaming)

    def places(self, facts: list[Fact]) -> tuple[Place, ...]:
        places = {fact.place for fact in (*facts, self.restated) if fact}
        return tuple(sorted(places, key=lambda place: place.order))

    # Proof

    def proof(self, claim: Term, setting: Setting | None = None) -> CheckedStep | None:
        """A proof from as few facts as will do. Numbers rule out most attempts at little cost."""
        setting = setting or self.setting
        first, *others = dict.fromkeys(map(tuple, self.fact_sets(claim)))
        if found := self.proof_from(claim, [*first], setting):
            return found
        widest = [*(others or [first])[-1]]
        for reading in self.settings(claim, widest, setting):
            sets = [[*facts] for facts in [first] * bool(reading.renaming) + others]
            sets = [facts for facts in sets if self.covers(facts, claim, reading)]
            if sets and not self.fails(pose(claim, sets[-1], reading)):
                for facts in sets:
                    if found := self.proof_from(claim, facts, reading):
                        return found
        conditionals = sum(part.op == "prob" and len(part.args) == 2 for part in claim.walk())
        if 0 < conditionals < 9:
            return self.proof_from(claim, [*first], setting, bayes=True)
        return None

    def covers(self, facts: list[Fact], claim: Term, setting: Setting) -> bool:
        """Whether the facts speak of some name that only one side has, if there is such a name."""
        left, right = (self.keys(setting.renamed(side)) for side in claim.args)
        known = {name for fact in facts for _, name in self.keys(setting.renamed(fact.statement))}
        known.update(name for term in setting.hypotheses for _, name in self.keys(term))
        unlinked = {name for _, name in left ^ right if "bar:" not in name} - known
        return not unlinked or (len(facts) < 4 and len(unlinked) < len(left ^ right))

    def fails(self, posed: Posed) -> bool:
        unknowns, trial = tried(posed, self.trials)
        return trial.fails and not unknowns.may_coincide()

    def proof_from(
        self, claim: Term, facts: list[Fact], setting: Setting, *, bayes: bool = False
    ) -> CheckedStep | None:
        posed = pose(claim, facts, setting, bayes=bayes)
        if self.fails(posed):
            return None
        trial = tried(posed, self.trials)[1]
        is_promising = bool(trial.points) and not trial.fails
        if not is_promising and len(facts) > _FEW:
            return None
        decision = attempt(posed.claim, posed.givens, _EFFORT if is_promising else _EFFORT / 10)
        if decision is None or not is_proved(decision):
            return None
        same = [f"{old} is {new}" for old, new in setting.renaming]
        conditions = (*same, *map(self.wording.shown, decision.conditions))
        return replace(
            self.checked,
            status=Status.CONDITIONAL if conditions else Status.PROVED,
            conditions=conditions,
            assumptions=tuple(map(self.wording.shown, (*setting.hypotheses, *posed.readings))),
            uses=self.places(facts),
        )

    # Refutation

    def follows_a_mistake(self) -> bool:
        """Whether the step holds if the wrong line before it is taken at its word."""
        if not self.facts.mistakes:
            return False
        *_, near = self.fact_sets(self.claim)
        for fact in (*near, self.restated, None if self.step.continues else self.step.previous):
            if fact and fact.tainted:
                wrong = replace(fact, statement=fact.statement.with_args(fact.head, fact.tainted))
                keys = self.keys(self.claim) | self.keys(wrong.statement)
                facts = [
                    wrong,
                    *(f for f in self.facts.definitions(keys, self.section) if f.head != fact.head),
                ]
                setting = self.setting._replace(granted=None)
                trials = (
                    tried(pose(self.claim, some, setting), self.trials)[1]
                    for some in (facts[:1], facts)
                )
                if any(trial.points and not trial.fails for trial in trials):
                    return True
        return False

    def latitude(self) -> Latitude | None:
        step, passage = self.step, self.passage
        concluded = step.lead in ARROWS - {r"\to"} or bool(prose.CONCLUDES.search(passage.sentence))
        explained = (
            step.remarked
            or step.doubtful
            or bool(prose.SUPPLIES.search(passage.sentence) or prose.QUALIFIES.match(passage.after))
        )
        if not self.is_equation:
            is_numeric = not self.claim.free and not self.keys(self.claim)
            return Latitude(frozenset(), False, not explained) if is_numeric else None
        if step.continues:
            return Latitude(_EVERY_KIND, True, not explained)
        if self.restated:
            earlier = self.restated.passage
            is_near = step.number - self.restated.number <= _NEARBY or passage.is_goal
            if self.introduced or earlier.block.section != self.section or not is_near:
                return None
            if earlier is passage and not passage.block.display:
                return None
            copies = passage.is_goal or (concluded and earlier is not passage)
            return Latitude(_EVERY_KIND - {"factor"}, copies, False)
        if (self.introduced or passage.qualifies) and (is_name(self.left) or is_name(self.right)):
            return None
        works_out = (self.left.op == "diff" and not is_name(self.left.args[0])) or not (
            self.claim.free or self.keys(self.claim)
        )
        is_sum = any(side.args for side in self.claim.args)
        rearranges = step.lead == r"\implies" or bool(prose.REARRANGES.search(passage.sentence))
        same_names = any(fact.keys == self.keys(self.claim) for fact in self.neighbour())
        algebra = (works_out and is_sum) or (rearranges and same_names)
        copies = concluded and not any(fact.passage is passage for fact in self.neighbour())
        return Latitude(
            _EVERY_KIND, copies and bool(self.neighbour()) and same_names, algebra and not explained
        )

    def refutation(self, claims: list[Term]) -> CheckedStep | None:
        if not (latitude := self.latitude()):
            return None
        *_, fewer, facts = (
            [
                fact
                for fact in some
                if fact.passage.block.section == self.section
                or fact.definition
                or fact.passage.block.assumed
            ]
            for some in self.fact_sets(claims[0])
        )
        slips: list[Slip] = []
        for claim in claims:
            for setting in list(self.settings(claim, facts, self.setting))[::-1]:
                # One reading has to show the slip. The others need only fail.
                slip = find_slip(
                    claim, facts, fewer, setting, latitude, self.trials, must_explain=not slips
                )
                if slip is None:
                    return None
                slips.append(slip)
        counterexample, edit, on_left = slips[0]
        return replace(
            self.checked,
            status=Status.REFUTED,
            counterexample=self.wording.counterexample(counterexample),
            suggestion=self.wording.suggestion(edit, on_left=on_left) if edit else "",
            uses=self.places(facts),
        )

    def why_unknown(self, claim: Term) -> str:
        left, right = map(self.keys, claim.args)
        if new := sorted(name for kind, name in (left | right) - self.facts.seen if kind == "var"):
            names = ", ".join(self.wording.shown(b.var(name)) for name in new[:3])
            return f"No proof was found. No earlier line says what {names} {'is' if len(new) == 1 else 'are'}."
        return (
            "No proof was found from the earlier lines; the step may rest on a fact from elsewhere."
        )


def _unique(facts: list[Fact]) -> list[Fact]:
    return list(dict.fromkeys(facts))
