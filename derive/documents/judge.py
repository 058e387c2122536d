"""Go through a document in order, and give each step its status."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import product

from derive.documents import prose, wording
from derive.documents.facts import Fact, Facts, is_name, keys_of
from derive.documents.layout import ASSIGNING, CONDITIONS, LOOSE, Chain, references
from derive.documents.notation import Notation
from derive.documents.passages import Passage, Side
from derive.documents.posing import distinct_constants
from derive.documents.report import CheckedStep, excerpt
from derive.documents.steps import Step
from derive.documents.verdicts import Verdicts
from derive.documents.warnings import Twins, place_in
from derive.prover.decision import Status
from derive.terms import Term
from derive.terms import build as b

_SIGNS = {"!=": r"\ne", "<=": r"\le", ">=": r"\ge"}


@dataclass
class _Thread:
    """A chain as far as it has been followed."""

    head: Side
    last: Side
    sound: Term | None = None
    """The last side that is not in doubt, if the chain has gone wrong since."""
    derived: bool = True
    equal: bool = True
    """Whether every link so far is an equation, so that the head equals the last side."""
    facts: list[Fact] = field(default_factory=list)


class Judge:
    def __init__(self, notation: Notation, twins: Twins) -> None:
        self.notation = notation
        self.facts = Facts()
        self.verdicts = Verdicts(notation, self.facts, twins)
        self.steps: dict[Passage, list[CheckedStep]] = {}
        self.number = 0
        self.thread: _Thread | None = None
        self.previous: Fact | None = None
        """The latest displayed equation."""
        self.passing: list[Term] = []
        """What the prose has said since the last display, such as `i = j`, for the next one."""

    def run(self, passages: list[Passage]) -> list[CheckedStep]:
        goals: list[Passage] = []
        for passage in _in_logical_order(passages):
            if goals and (passage.ends_goals or passage.block.section != goals[0].block.section):
                if not prose.STARTS_PROOF.search(passage.block.prose) or passage.ends_goals:
                    self.settle(goals)
            if passage.is_goal:
                goals.append(passage)
            else:
                self.follow(passage)
        self.settle(goals)
        return [step for passage in passages for step in self.steps[passage]]

    def settle(self, goals: list[Passage]) -> None:
        """Judge what a theorem stated, now that its proof is over."""
        for goal in goals:
            self.follow(goal)
        goals.clear()

    def follow(self, passage: Passage) -> None:
        self.steps[passage] = steps = []
        if passage.fault:
            steps.append(_unread_block(passage))
        for statement in passage.asides:
            self.state(statement, passage, 0)
        hypotheses = list(self.passing)
        chains = sorted(passage.chains, key=lambda item: (item[0].row, not _explains(item[0])))
        for chain, sides in chains:
            if chain.lead in CONDITIONS and len(chains) > 1:
                steps += self.chain(passage, chain, sides, [], is_hypothesis=True)
                continue
            own = [
                b.rel(parts[0].readings[0], other.links[0].sign, parts[1].readings[0])
                for other, parts in chains
                if other.lead in CONDITIONS and other is not chain and other.row == chain.row
                if parts[0].readings and parts[1].readings and other.links[0].sign in _RELATIONS
            ]
            steps += self.chain(passage, chain, sides, hypotheses + own, local=bool(own))
        steps.sort(key=lambda step: step.line)
        if passage.block.display and not passage.qualifies:
            self.number += 1
            self.passing = []

    def state(self, statement: Term, passage: Passage, offset: int) -> None:
        for part in b.conjuncts(statement):
            fact = self.fact(part, passage, offset)
            if part.op == "rel" or (
                part.op == "in" and part.args[1].op == part.args[2].op == "num"
            ):
                self.facts.add(fact)
                self.facts.standing += [fact] * passage.block.assumed

    def fact(self, statement: Term, passage: Passage, offset: int) -> Fact:
        keys = keys_of(statement, self.notation)
        return Fact(statement, keys, passage, place_in(passage, offset), self.number)

    def chain(
        self,
        passage: Passage,
        chain: Chain,
        sides: list[Side],
        hypotheses: list[Term],
        *,
        local: bool = False,
        is_hypothesis: bool = False,
    ) -> Iterator[CheckedStep]:
        resumed = not sides[0].span.places and self.thread is not None
        if resumed and self.thread and (passage.block.display or not passage.block.prose.strip()):
            thread = self.thread
        else:
            thread, resumed = _Thread(sides[0], sides[0]), False
        for number, (link, right) in enumerate(zip(chain.links, sides[1:], strict=True)):
            left, thread.last = thread.last, right
            offset = right.span.ends[0] if right.span.places else link.offset
            checked = _blank(passage, left, link.sign, right, offset)
            if not (left.readings and right.readings):
                thread.equal = False
                yield _unread(checked, passage, left, right)
                continue
            claims = [
                b.rel(
                    distinct_constants(one, id(left.span)),
                    "=" if link.sign in ASSIGNING else link.sign,
                    distinct_constants(other, id(right.span)),
                )
                for one, other in product(left.readings, right.readings)
            ]
            step = Step(
                passage,
                claims,
                continues=number > 0 or resumed,
                head=thread.head.readings[0] if thread.head.readings else claims[0].args[0],
                lead=chain.lead,
                note=link.note,
                remarked=number in chain.remarks or bool(link.note and not references(link.note)),
                doubtful=left.doubtful or right.doubtful,
                hypotheses=tuple(hypotheses),
                previous=self.previous,
                sound=thread.sound,
                number=self.number,
                own=thread.facts,
            )
            if is_hypothesis or passage.block.assumed or link.sign in ASSIGNING or link.note == "!":
                checked = replace(checked, status=Status.ASSUMED)
            elif link.sign in LOOSE:
                checked = replace(checked, **_LOOSE.get(link.sign, _NOT_CHECKED))  # type: ignore[arg-type]
            else:
                checked = self.verdicts.on(step, checked)
            thread.equal &= link.sign in ("=", ":=")
            if not is_hypothesis and not local and link.sign in (*_RELATIONS, ":="):
                self.remember(step, checked, thread, offset)
            yield checked
        if not is_hypothesis and not local:
            self.conclude(passage, thread, offset)

    def remember(self, step: Step, checked: CheckedStep, thread: _Thread, offset: int) -> None:
        claim, passage = step.claims[0], step.passage
        self.facts.seen |= step.keys(self.notation)
        if checked.status is Status.REFUTED or step.is_tainted:
            self.facts.mistakes |= {(step.head, claim.args[1]), (claim.args[0], claim.args[1])}
            thread.sound = thread.sound or step.posed_left or claim.args[0]
            return
        proved = checked.status in (Status.PROVED, Status.CONDITIONAL)
        if step.is_bridged:
            thread.sound = None
        thread.derived &= proved
        if passage.block.assumed:
            self.state(claim, passage, offset)
        elif _is_passing(claim, passage, self.notation):
            self.passing = [*self.passing[-2:], claim]
            thread.equal = False
        elif step.is_update or thread.sound:
            thread.equal &= not step.is_update
        elif not (proved and not checked.uses) and (step.continues or claim.name != "="):
            fact = self.fact(claim, passage, offset)
            fact.derived = proved
            self.facts.add(fact)
            thread.facts.append(fact)
        elif not step.continues and claim.name == "=":
            fact = self.fact(claim, passage, offset)
            fact.derived = proved
            self.facts.add(fact, heads=_can_head(claim.args[0]))
            thread.facts.append(fact)

    def conclude(self, passage: Passage, thread: _Thread, offset: int) -> None:
        """Keep what a chain comes to: that its head equals its last side."""
        if passage.block.display and not passage.qualifies:
            self.thread = thread
        if not (thread.equal and thread.head.readings and thread.last.readings):
            self.previous = None if passage.block.display else self.previous
            return
        head = thread.head.readings[0]
        last = distinct_constants(thread.last.readings[0], id(thread.last.span))
        statement = b.rel(head, "=", thread.sound or last)
        if thread.facts and thread.facts[-1].statement == statement:
            fact = thread.facts[-1]
        else:
            fact = self.fact(statement, passage, offset)
            # The chain's own links say as much, so the earlier facts on its head stay.
            fact.derived = True
            if head != statement.args[1]:
                self.facts.add(fact, heads=_can_head(head))
        fact.tainted = last if thread.sound else None
        for label in passage.layout.labels:
            self.facts.by_label[label] = [*self.facts.by_label.get(label, [])[-3:], fact]
        if passage.block.display and not passage.qualifies and not passage.is_goal:
            self.previous = fact


_RELATIONS = ("=", "!=", "<", "<=", ">", ">=")
_NOT_CHECKED = {"status": Status.UNKNOWN, "reason": "Only equations and inequalities are checked."}
_LOOSE = {r"\sim": {"status": Status.ASSUMED, "reason": ""}}


def _can_head(term: Term) -> bool:
    return any(part.op in ("var", "entry", "call", "opaque") for part in term.walk())


def _explains(chain: Chain) -> bool:
    return chain.lead in ("where", "with", "since", "because", r"\because")


def _is_passing(claim: Term, passage: Passage, notation: Notation) -> bool:
    """Whether this is a case that the prose takes up in passing, such as `p = 1` or `i = j`."""
    if passage.block.display or not is_name(claim.args[0]):
        return False
    return claim.name in ("=", "!=") and not keys_of(claim.args[1], notation)


def _in_logical_order(passages: list[Passage]) -> list[Passage]:
    """A "where …" comes before the display that it explains."""
    ordered: list[Passage] = []
    held: list[Passage] = []
    for passage in passages:
        if not passage.qualifies:
            ordered += held
            held = []
        (held if passage.block.display and not passage.qualifies else ordered).append(passage)
    return ordered + held


def _blank(passage: Passage, left: Side, sign: str, right: Side, offset: int) -> CheckedStep:
    block = passage.block
    claim = (
        f"{wording.source_of(left.span)} {_SIGNS.get(sign, sign)} {wording.source_of(right.span)}"
    )
    ends = right.span.ends if right.span.places else (offset, offset + 1)
    source = excerpt(block.page, *block.origin(*ends))
    return CheckedStep(
        place_in(passage, offset), block.display, claim.strip(), Status.UNKNOWN, source
    )


def _unread(checked: CheckedStep, passage: Passage, left: Side, right: Side) -> CheckedStep:
    reason = "A side of this relation is missing."
    if error := right.error or left.error:
        reason = f"{error.cause}."
        if right.error or left.span.tokens is right.span.tokens:
            block = passage.block
            source = excerpt(
                block.page, *block.origin(error.start, max(error.end, error.start + 1))
            )
            checked = replace(checked, source=source)
    return replace(checked, status=Status.UNREAD, reason=reason)


def _unread_block(passage: Passage) -> CheckedStep:
    block = passage.block
    source = excerpt(block.page, *block.origin(0, len(block.text)))
    claim = " ".join(block.text[:200].split())
    return CheckedStep(
        place_in(passage, 0), block.display, claim, Status.UNREAD, source, f"{passage.fault}."
    )
