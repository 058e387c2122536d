"""What a move may ask of the derivation that it is applied to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn

from derive.bridge import parts
from derive.bridge.matching import occurrence
from derive.bridge.walking import Change, Places, Walk, quantities, unshadowed
from derive.errors import DeriveError
from derive.kernel.definitions import Definition, as_definition
from derive.line import Line, unframed
from derive.registry import MoveRefused
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import substitute

if TYPE_CHECKING:
    from derive.derivation import Derivation


def shown(term: Term) -> str:
    """A term, for a message."""
    from derive.render.text import formula

    return formula(term)


class Context:
    """One application of one move.

    The move works on `statement`, which is its line without the leading `∀`s and hypotheses. Those
    are the `frame`, and are put back around whatever the move returns.
    """

    def __init__(
        self, derivation: Derivation, move: str, line: Line | None, side: str | None, at: object
    ) -> None:
        self._derivation, self._move, self._line = derivation, move, line
        self._side, self._at = side, at
        self._scope: list[Term] = []
        self._statement: Term | None = None
        self.frame: list[Term] = []
        self.uses: list[str] = []
        self.aimed = side is None and at is None
        """Whether nothing is left of `side=` and `at=` for the move to heed."""

    def refuse(self, reason: str) -> NoReturn:
        subject = f" to {self._line!r}" if self._statement is not None else ""
        raise MoveRefused(f"{self._move} does not apply{subject}: {reason}")

    @property
    def statement(self) -> Term:
        if self._statement is None:
            if self._line is None:
                self.refuse("there is no line yet; begin with assume, define or start")
            cited, self.frame = self.frame, []
            self._statement = self.joined(self._line)
            self.extend(cited)  # the line's own frame comes first
        return self._statement

    @property
    def relation(self) -> tuple[Term, str, Term]:
        if self.statement.op != "rel":
            self.refuse("it is not one equation or inequality")
        return self.statement.args[0], self.statement.name, self.statement.args[1]

    @property
    def calculation(self) -> bool:
        return self._line is not None and self._line.calculation

    def focus(self, statement: Term) -> None:
        """Go on with `statement`, such as one link of a chain, in place of the line's own."""
        self._statement = statement

    def term(self, formula: object) -> Term:
        """A quantity that was given as LaTeX, SymPy, a number or a term."""
        return self._derivation.read(formula, statement=False)

    def name(self, formula: object) -> Term:
        """A variable that was given as a move's argument."""
        if (term := self.term(formula)).op != "var":
            self.refuse(f"{shown(term)} is not a single letter")
        return term

    def cite(self, line: object) -> Term:
        """The whole statement of an earlier line, which the new one is then said to use."""
        found = self._derivation.line(line)
        if found.label and found.label not in self.uses:
            self.uses.append(found.label)
        return found.term

    def joined(self, line: object) -> Term:
        """Cite a line and take its frame into this one; what is left of it."""
        frame, statement = unframed(self.cite(line))
        self.extend(frame)
        return unshadowed(statement, statement.free)

    def extend(self, frame: Iterable[Term]) -> None:
        for part in frame:
            if any(part.args[:-1] == known.args[:-1] for known in self.frame):
                continue
            if any(k.op == part.op == "forall" and k.args[0] == part.args[0] for k in self.frame):
                self.refuse(f"the lines give {shown(part.args[0])} different ranges")
            self.frame.append(part)

    def release(self, index: Term, value: Term | None = None) -> tuple[Term, Term]:
        """Take the `∀` of `index` out of the frame, and return its limits."""
        statement = self.statement
        for place, part in enumerate(self.frame):
            if part.op == "forall" and part.args[0] == index:
                inner = self.frame[place + 1 :]
                if value is None and any(index.name in a.free for p in inner for a in p.args[:-1]):
                    self.refuse(f"a later range or hypothesis depends on {shown(index)}")
                rest = substitute(part.args[3], {index.name: value or index})
                self.frame[place:], self._statement = unframed(rest)
                return part.args[1], part.args[2]
        name = shown(index)
        if index.name not in statement.free:
            self.refuse(f"it has no index {name}")
        self.refuse(
            f"it is about one {name}, not every {name}; "
            f"state it with \\forall {name} \\in \\{{1, \\dots, n\\}}: in front"
        )

    def framed(self, statement: Term) -> Term:
        for part in reversed(self.frame):
            idle = part.op == "forall" and part.args[0].name not in statement.free
            if not (idle and part.args[1] == b.ONE and part.args[2].op == "var"):
                statement = part.with_args(*part.args[:-1], statement)
        return unshadowed(statement, statement.free)

    def definitions(self, term: Term) -> Iterator[Definition]:
        """The definitions of the names in `term`, then of the names in those."""
        return (definition for _, definition in self._derivation.definitions(term))

    def definition(self, line: object) -> Definition | None:
        """What an earlier line defines, if it is a definition."""
        found = self._derivation.line(line)
        return as_definition(found.term) if found.defines else None

    def holds(self, statement: Term) -> bool:
        """Whether `statement` can be proved here, inside the sums that are being rewritten."""
        for series in reversed(self._scope):
            if series.op != "limit" and series.args[0].name in statement.free:
                statement = Term("forall", (*series.args[:3], statement))
        return self._derivation.holds(self.framed(statement), self.uses)

    @contextmanager
    def inside(self, series: Term) -> Iterator[None]:
        """Have `holds` and `sign` speak of every term of a sum or product."""
        self._scope.append(series)
        try:
            yield
        finally:
            self._scope.pop()

    def sign(self, term: Term, relations: tuple[str, ...] = (">", "<")) -> str | None:
        """The first of `relations` in which `term` is known to stand to 0."""
        return next((name for name in relations if self.holds(b.rel(term, name, b.ZERO))), None)

    def rewrite(
        self,
        change: Change,
        complaint: str,
        *about: Term,
        upward: bool = False,
        places: Places = quantities,
        avoid: frozenset[str] = frozenset(),
    ) -> Term:
        """The statement with `change` made wherever it applies, within `side=` and `at=`.

        If it applies nowhere, the move refuses with `complaint`, in which `{}` stands for `about`.
        A second call goes on from the result of the first.
        """
        walk = Walk(change, upward=upward, places=places, avoid=avoid, scope=self._scope)
        if self._at is not None:
            walk, complaint = self._within(walk), f"{complaint}, at the place given"
        self.aimed = True
        if (statement := self._sides(self.statement, walk)) == self.statement:
            self.refuse(complaint.format(*map(shown, about)))
        self.focus(statement)
        return statement

    def _within(self, walk: Walk) -> Walk:
        target = self.term(self._at)

        def change(term: Term) -> Term | None:
            if parts.same(term, target):
                return walk(term)
            found = occurrence(target, term)
            return found[1](new) if found and (new := walk(target)) != target else None

        return Walk(change, scope=self._scope, avoid=walk.avoid - target.free)

    def _sides(self, statement: Term, walk: Walk) -> Term:
        if statement.op == "and":
            return statement.with_args(*(self._sides(part, walk) for part in statement.args))
        if statement.op != "rel":
            return statement
        if self._side not in (None, "left", "right", "both"):
            raise DeriveError(f'side is "left", "right" or "both", not {self._side!r}')
        left, right = statement.args
        if self._side != "left":
            right = walk(right)
        # The left of `dy/dx = …` names what is being worked out, like a starting expression.
        named = self.calculation or (left.op == "diff" and right != statement.args[1])
        if self._side in ("left", "both") or not (self._side or named):
            left = walk(left)
        return statement.with_args(left, right)
