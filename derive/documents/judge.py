"""Go through a document in order: give each step its status, and keep what it establishes."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from derive.documents import prose
from derive.documents.facts import Fact, Facts, is_name, keys_of
from derive.documents.layout import ASSIGNING, CONDITIONS, LOOSE, Chain, Link, references
from derive.documents.notation import Notation
from derive.documents.passages import Passage, Side
from derive.documents.report import CheckedStep
from derive.documents.steps import Step
from derive.documents.verdicts import Case, Verdict
from derive.documents.wording import source_of
from derive.prover.decision import Status
from derive.terms import Term
from derive.terms import build as b
from derive.terms.tree import RELATIONS

_SIGNS = {"!=": r"\ne", "<=": r"\le", ">=": r"\ge"}
_EXPLAINING = ("where", "with", "since", "because", r"\because")
_NEW_PARAGRAPH = re.compile(r"\n\s*\n\s*\w")


@dataclass
class _Thread:
    """A chain as far as it has been followed."""

    head: Side
    last: Side
    sound: Term | None = None
    """The last side that is not in doubt, if the chain has gone wrong since."""
    equal: bool = True
    """Whether every link so far is an equation, so that the head equals the last side."""
    fact: Fact | None = None
    """Its latest link that was kept."""


class Judge:
    def __init__(self, notation: Notation) -> None:
        self.notation = notation
        self.facts = Facts()
        self.steps: dict[Passage, list[CheckedStep]] = {}
        self.section = 0
        self.thread: _Thread | None = None
        """The latest displayed chain, which the next display may go on with."""
        self.passing: list[Term] = []
        """The cases that this paragraph has taken up, such as `i = j`."""
        self.supposing = False
        """They stand under an "if", and so end with their sentence."""

    def run(self, passages: list[Passage]) -> list[CheckedStep]:
        goals: list[Passage] = []
        for passage in _in_logical_order(passages):
            if goals and (passage.ends_goals or passage.block.section != goals[0].block.section):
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
        block = passage.block
        if block.section != self.section:
            self.section, self.facts.excused = block.section, set()
        self.facts.excused |= {k for k, cue in prose.EXCUSES.items() if cue.search(block.prose)}
        if _NEW_PARAGRAPH.search(block.prose) or (
            self.supposing and prose.ends_sentence(block.prose)
        ):
            self.passing, self.supposing = [], False
        for statement in passage.asides:
            self.state(statement, passage, 0)
        steps = [_unread_block(passage)] if passage.fault else []
        rows: dict[int, list[tuple[Chain, list[Side]]]] = defaultdict(list)
        for chain, sides in passage.chains:
            rows[chain.row].append((chain, sides))
        for row in rows.values():
            steps += self.row(passage, row)
        self.steps[passage] = sorted(steps, key=lambda step: step.line)
        if block.display and not passage.qualifies:
            self.facts.displays += 1
            self.passing = []

    def row(self, passage: Passage, row: list[tuple[Chain, list[Side]]]) -> Iterator[CheckedStep]:
        """An "if …" holds for the rest of its row alone. A "where …" is read first."""
        conditions = [item for item in row if item[0].lead in CONDITIONS and len(row) > 1]
        hypotheses = []
        for chain, sides in conditions:
            for link, left, right in zip(chain.links, sides, sides[1:], strict=False):
                yield replace(_blank(passage, left, link, right), status=Status.ASSUMED)
                if left.readings and right.readings and link.sign in RELATIONS:
                    hypotheses.append(b.rel(left.readings[0], link.sign, right.readings[0]))
        for chain, sides in sorted(row, key=lambda item: item[0].lead not in _EXPLAINING):
            if chain.lead not in CONDITIONS or not conditions:
                yield from self.chain(passage, chain, sides, hypotheses)

    def chain(
        self, passage: Passage, chain: Chain, sides: list[Side], hypotheses: list[Term]
    ) -> Iterator[CheckedStep]:
        block, thread = passage.block, _Thread(sides[0], sides[0])
        if self.thread and not sides[0].span.places and (block.display or not block.prose.strip()):
            thread = self.thread
        for number, (link, right) in enumerate(zip(chain.links, sides[1:], strict=True)):
            left, thread.last = thread.last, right
            checked = _blank(passage, left, link, right)
            thread.equal &= link.sign in ("=", ":=") and bool(left.readings and right.readings)
            if not (left.readings and right.readings):
                yield _unread(checked, passage, left, right)
            elif link.sign == r"\sim" or link.sign in ASSIGNING - {":="}:
                yield replace(checked, status=Status.ASSUMED)
            elif link.sign in LOOSE:
                yield replace(checked, reason="Only equations and inequalities are checked.")
            else:
                sign, remarked = link.sign.lstrip(":"), link.note and not references(link.note)
                step = Step(
                    self.notation,
                    self.facts,
                    passage,
                    [
                        b.rel(one, sign, other)
                        for one, other in product(left.readings, right.readings)
                    ],
                    continues=left is not thread.head,
                    head=(thread.head.readings or left.readings)[0],
                    lead=chain.lead,
                    note=link.note,
                    in_doubt=bool(
                        remarked or number in chain.remarks or left.doubtful or right.doubtful
                    ),
                    is_solved=sides[-1].readings == (b.ZERO,) and right is not sides[-1],
                    hypotheses=(*self.passing, *hypotheses),
                    sound=thread.sound,
                )
                if block.assumed or link.sign == ":=" or prose.LAYS_DOWN.fullmatch(link.note):
                    verdict = Verdict(replace(checked, status=Status.ASSUMED))
                else:
                    verdict = Case(step, checked).verdict()
                if not hypotheses:
                    self.remember(step, verdict, thread)
                yield verdict.checked
        if not hypotheses:
            self.conclude(passage, thread, checked)

    def state(self, statement: Term, passage: Passage, offset: int) -> None:
        for part in b.conjuncts(statement):
            is_listed = part.op == "in" and part.args[1].op == "num"
            if part.op == "rel" or (
                is_listed and (part.args[2].op == "num" or passage.block.assumed)
            ):
                keys = keys_of(part, self.notation)
                fact = Fact(part, keys, passage, passage.place(offset), self.facts.displays)
                self.facts.add(fact)
                self.facts.standing += [fact] * passage.block.assumed

    def fact(self, statement: Term, passage: Passage, checked: CheckedStep, derived: bool) -> Fact:
        keys = keys_of(statement, self.notation)
        return Fact(statement, keys, passage, checked.place, self.facts.displays, derived)

    def remember(self, step: Step, verdict: Verdict, thread: _Thread) -> None:
        is_supposed = _is_supposed(step)
        self.facts.seen |= step.keys(step.claim)
        if verdict.is_wrong:
            self.facts.mistakes |= {(step.head, step.right), (step.left, step.right)}
            thread.sound = thread.sound or step.start
            return
        if verdict.is_bridged:
            thread.sound = None
        checked = verdict.checked
        proved = checked.status in (Status.PROVED, Status.CONDITIONAL)
        heads = step.is_equation and not step.continues
        if step.passage.block.assumed:
            self.state(step.claim, step.passage, 0)
        elif is_supposed or _is_passing(step):
            self.supposing |= is_supposed
            self.passing, thread.equal = [*self.passing[-2:], step.claim], False
        elif (step.is_update and not proved) or verdict.needs_its_case:
            thread.equal = False
        elif not (thread.sound or verdict.is_bridged) and (heads or checked.uses or not proved):
            thread.fact = self.fact(step.claim, step.passage, checked, proved)
            self.facts.add(thread.fact, heads=heads and _can_head(step.left))

    def conclude(self, passage: Passage, thread: _Thread, checked: CheckedStep) -> None:
        """Keep what a chain comes to: that its head equals its last side."""
        is_main = passage.block.display and not passage.qualifies and not passage.is_goal
        if is_main:
            self.thread, self.facts.previous = thread, None
        if not thread.equal or passage.block.assumed:
            return
        head, last = thread.head.readings[0], thread.last.readings[0]
        statement, fact = b.rel(head, "=", thread.sound or last), thread.fact
        if fact is None or fact.statement != statement:
            fact = self.fact(statement, passage, checked, derived=True)
            self.facts.add(fact, heads=_can_head(head))
        fact.tainted = last if thread.sound else None
        for label in passage.layout.labels[:3]:
            self.facts.by_label[label] = [*self.facts.by_label.get(label, [])[-3:], fact]
        if is_main:
            self.facts.previous = fact


def _can_head(term: Term) -> bool:
    return any(part.op in ("var", "entry", "call", "opaque") for part in term.walk())


def _is_supposed(step: Step) -> bool:
    """Whether this stands under an "if" of the prose, and is more than a definition."""
    if step.passage.block.display or not prose.SUPPOSES.search(step.passage.sentence):
        return False
    is_formula = any(side.args for side in step.claim.args)
    return not (step.names_something and step.is_equation and is_formula)


def _is_passing(step: Step) -> bool:
    """Whether this is a case that the prose takes up in passing, such as `p = 1` or `i = j`."""
    if step.passage.block.display or not is_name(step.left):
        return False
    return step.claim.name in ("=", "!=") and not step.keys(step.right)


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


def _blank(passage: Passage, left: Side, link: Link, right: Side) -> CheckedStep:
    claim = f"{source_of(left.span)} {_SIGNS.get(link.sign, link.sign)} {source_of(right.span)}"
    start, end = right.span.ends if right.span.places else (link.offset, link.offset + 1)
    place, source = passage.place(start), passage.excerpt(start, end)
    return CheckedStep(place, passage.block.display, claim.strip(), Status.UNKNOWN, source)


def _unread(checked: CheckedStep, passage: Passage, left: Side, right: Side) -> CheckedStep:
    error = right.error or left.error
    if error and (right.error or left.span.tokens is right.span.tokens):
        checked = replace(
            checked, source=passage.excerpt(error.start, max(error.end, error.start + 1))
        )
    reason = f"{error.cause}." if error else "A side of this relation is missing."
    return replace(checked, status=Status.UNREAD, reason=reason)


def _unread_block(passage: Passage) -> CheckedStep:
    block = passage.block
    claim, source = " ".join(block.text[:200].split()), passage.excerpt(0, len(block.text))
    return CheckedStep(
        passage.place(0), block.display, claim, Status.UNREAD, source, f"{passage.fault}."
    )
