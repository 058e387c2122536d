"""Read each block's chains as terms, and place it in the argument around it."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from derive import limits
from derive.documents import prose
from derive.documents.blocks import Block
from derive.documents.document import Document
from derive.documents.layout import Chain, Layout, Span, lay_out
from derive.documents.report import Place, SourceLine, excerpt
from derive.errors import LimitExceeded
from derive.reader import ReadError
from derive.reader.arithmetic import TOO_DEEP
from derive.reader.context import mapped
from derive.reader.lenient import Lenient
from derive.reader.lenient_names import opaque
from derive.terms import Term

_CITATION = re.compile(r"\s*(?:\([0-9.]+\)|\\eqref\{[^{}]*\})\s*")
_CONSTANT = re.compile(r'"?(?:const|constant|cst|cte)s?\.?', re.IGNORECASE)
_DEEPEST = 60
"""Lowering adds levels, and what it makes must stay within the kernel's limit."""


class Side(NamedTuple):
    span: Span
    readings: tuple[Term, ...]
    """None if it could not be read, and two if it is ambiguous, the usual one first."""
    error: ReadError | None = None
    doubtful: bool = False


@dataclass(eq=False)
class Passage:
    block: Block
    layout: Layout
    sentence: str = ""
    """The words that lead up to it, back to the start of their sentence."""
    after: str = ""
    """The prose that follows it."""
    is_goal: bool = False
    """It states what a proof is going to derive."""
    ends_goals: bool = False
    """The proof of the goals so far ended before it."""
    qualifies: bool = False
    """It is in a "where …" that explains the display before it."""
    fault: str = ""
    chains: list[tuple[Chain, list[Side]]] = field(default_factory=list)
    asides: list[Term] = field(default_factory=list)
    """Ranges and memberships, as statements."""

    def place(self, offset: int) -> Place:
        page = self.block.page
        return Place(page.file, page.locate(self.block.origin(offset, offset)[0])[0], page.cell)

    def excerpt(self, start: int, end: int) -> tuple[SourceLine, ...]:
        return excerpt(self.block.page, *self.block.origin(start, end))


def read_passages(document: Document) -> list[Passage]:
    passages = [_laid_out(block) for block in document.blocks]
    _place(passages, document.last_prose)
    called: set[str] = set()
    undecided = [passage for passage in passages if _read(passage, (), called)]
    for passage in undecided:
        _read(passage, called, set())
    return passages


def _laid_out(block: Block) -> Passage:
    try:
        if not block.fault:
            return Passage(block, lay_out(block.text))
    except LimitExceeded as error:
        return Passage(block, Layout([], [], [], []), fault=str(error))
    return Passage(block, Layout([], [], [], []), fault=block.fault)


def _read(passage: Passage, functions: Collection[str], called: set[str]) -> bool:
    """Read a passage's sides. Returns whether that depends on which names are functions."""
    chains, factors = passage.layout.chains, set[str]()
    for _ in range(2):
        parsers: list[Lenient] = []
        passage.chains = [
            (chain, [_side(span, functions, factors, parsers) for span in chain.sides])
            for chain in chains
        ]
        undecided = set[str]().union(*(parser.undecided for parser in parsers))
        factors = set[str]().union(*(parser.bare for parser in parsers))
        if not functions or undecided.isdisjoint(factors):
            break
    called.update(*(parser.called for parser in parsers))
    passage.asides = [term for span in passage.layout.asides if (term := _aside(span))]
    return bool(undecided)


def _side(
    span: Span, functions: Collection[str], factors: Collection[str], parsers: list[Lenient]
) -> Side:
    if not span.places:
        return Side(span, ())
    tokens, readings = span.alone(), []
    if span.ends[1] - span.ends[0] > limits.FORMULA_LENGTH:
        cause = f"a formula is longer than {limits.FORMULA_LENGTH:,} characters"
        return Side(span, (), ReadError(cause, tokens.text, *span.ends))
    for unusual in (False, True):
        parser = Lenient(tokens, functions, factors, unusual)
        try:
            readings.append(_shallow(parser.whole(statement=False)))
        except ReadError as error:
            if not unusual:
                return Side(span, (), error)
        except (LimitExceeded, RecursionError) as error:
            cause = TOO_DEEP if isinstance(error, RecursionError) else str(error)
            return Side(span, (), ReadError(cause, tokens.text, *span.ends))
        parsers += [parser] * (not unusual)
        if not parser.doubtful:
            break
    readings = [_with_own_constant(term, span) for term in readings]
    for longer in span.with_number():
        readings += _side(longer, functions, factors, []).readings
    return Side(span, tuple(dict.fromkeys(readings)), None, parsers[-1].doubtful)


def _with_own_constant(term: Term, span: Span) -> Term:
    """The "const" of one side need not be that of the next."""
    if not any(map(_CONSTANT.fullmatch, span.items)):
        return term
    own = opaque(f"const {id(span)}")
    return mapped(
        term, lambda part: own if _CONSTANT.fullmatch(part.name) and not part.args else part
    )


def _shallow(term: Term) -> Term:
    level = [term]
    for _ in range(_DEEPEST):
        if not (level := [arg for part in level for arg in part.args]):
            return term
    raise LimitExceeded(f"a formula in a document is nested more than {_DEEPEST} levels deep")


def _aside(span: Span) -> Term | None:
    """`i = 1, …, n` or `y ∈ {0, 1}` as a statement."""
    tokens = span.alone()
    if r"\in" not in tokens.items and tokens.items[1:2] != ["="]:
        return None
    parser = Lenient(tokens, (), (), False)
    try:
        if tokens.items[1] != "=":
            return _shallow(parser.whole(statement=True))
        found = parser.index_range()
        return _shallow(Term("in", (found.indices[0], found.lower, found.upper)))
    except (ReadError, LimitExceeded, RecursionError):
        return None


def _place(passages: list[Passage], last_prose: str) -> None:
    sentence, stating, qualifying, section = "", False, False, 0
    statement: list[Passage] = []
    previous: Passage | None = None
    for passage in passages:
        words, block = passage.block.prose, passage.block
        carried = "" if previous and previous.block.display else sentence
        cited = (
            previous.block.text if previous and _CITATION.fullmatch(previous.block.text) else "∙"
        )
        passage.sentence = sentence = prose.last_sentence(f"{carried} {cited} {words}")
        if previous and previous.block.display:
            qualifying = bool(prose.QUALIFIES.match(words)) and not previous.qualifies
        qualifying &= not prose.ends_sentence(words.strip(" \n,."))
        passage.qualifies = qualifying
        goal, proof = prose.STATES_GOAL.search(words), prose.STARTS_PROOF.search(words)
        passage.ends_goals = bool(goal or prose.ENDS_PROOF.search(words))
        if stating and (goal or proof or block.section != section or _is_over(statement, words)):
            _mark_goals(statement)
            stating = False
        if goal and not (proof and proof.start() > goal.start()):
            stating, statement = True, []
        if stating:
            statement.append(passage)
        if previous:
            previous.after = words
        previous, section = passage, block.section
    if previous:
        previous.after = last_prose
    if stating:
        _mark_goals(statement)


def _is_over(statement: list[Passage], words: str) -> bool:
    """Whether "we show that" has had its sentence, or a theorem has gone on without any proof."""
    goal = prose.STATES_GOAL.search(statement[0].block.prose)
    if goal and goal[0].endswith("that"):
        last = statement[-1].block
        if last.display:
            return last.text.rstrip()[-1:] == "." or words.lstrip(" \n.")[:1].isupper()
        return bool(statement[-1].layout.chains) and prose.ends_sentence(words)
    return len(statement) > 60 or sum(passage.block.display for passage in statement) > 8


def _mark_goals(statement: list[Passage]) -> None:
    """A theorem's equations are its goals, but for those that its wording sets up."""
    for passage in statement:
        last_words = passage.sentence
        cues = [*prose.SETS_UP.finditer(last_words), *prose.STATES_RESULT.finditer(last_words)]
        is_setting = bool(cues) and max(cues, key=lambda cue: cue.start()).re is prose.SETS_UP
        passage.is_goal = not (is_setting or passage.qualifies or passage.block.assumed)
    displays = [p for p in statement if p.block.display and p.layout.chains and not p.qualifies]
    if displays and not any(passage.is_goal for passage in displays):
        displays[-1].is_goal = True
