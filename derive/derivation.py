"""The runner: moves propose lines, and each is checked before the next."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import TYPE_CHECKING

from derive import bridge
from derive.bridge.parts import same
from derive.context import Context, shown
from derive.errors import DeriveError
from derive.kernel.definitions import Definition, as_definition
from derive.kernel.errors import StepRejected
from derive.kernel.record import Inference, Phrase
from derive.line import Line, unframed
from derive.proof import Proof
from derive.prover.draft import Draft
from derive.reader import read_statement, read_term
from derive.registry import Call, Move, Proposal
from derive.terms import Term
from derive.terms import build as b
from derive.terms.shape import fault_in
from derive.terms.substitution import Symbol, symbol_of, symbols

if TYPE_CHECKING:
    from inspect import Parameter

_DEFINITIONS_TRIED = 4
"""How many definitions are offered to the prover unasked. Each one that it unfolds costs more."""

_UNTITLED = Phrase("title.untitled")

_COLLECTED: ContextVar[list[Proof] | None] = ContextVar("collected", default=None)


@contextmanager
def collecting() -> Iterator[list[Proof]]:
    """Gather the proofs that this thread finishes inside the block."""
    proofs: list[Proof] = []
    token = _COLLECTED.set(proofs)
    try:
        yield proofs
    finally:
        _COLLECTED.reset(token)


def collect(proof: Proof) -> Proof:
    if (proofs := _COLLECTED.get()) is not None:
        # A catalog entry that was run only to be cited is listed as a lemma, and not shown again.
        lemmas = (lemma for record in proof.records for lemma in record.lemmas)
        cited = [(lemma,) for lemma in lemmas if lemma.title.key not in ("", _UNTITLED.key)]
        proofs[:] = [known for known in proofs if known.records not in cited] + [proof]
    return proof


class StepFailed(StepRejected):
    """The kernel did not accept the line that a move proposed."""

    def __str__(self) -> str:
        body = unframed(self.statement)[1]
        facts = {"line": self.statement}
        if body.op == "rel":
            facts |= {"left side": body.args[0], "right side": body.args[1]}
        if self.unproved is not None and self.unproved not in (self.statement, body):
            facts["not shown"] = self.unproved
        if self.residual is not None:
            facts["left over"] = self.residual
        rows = (f"  {name + ':':<12}{shown(term)}" for name, term in facts.items())
        return "\n".join([f"step ({self.label}), {self.move}, failed: {self.cause}", *rows])


def _phrase(words: Phrase | str | None, otherwise: Phrase) -> Phrase:
    if words is None:
        return otherwise
    return words if isinstance(words, Phrase) else Phrase(text=str(words))


class Derivation:
    """A proof under way. A formula is LaTeX or SymPy; a line is a `Line` or its label."""

    def __init__(self, title: Phrase | str = "", *, lang: str = "en") -> None:
        self._draft = Draft(_phrase(title or None, _UNTITLED))
        self._lang = lang
        self._lines: dict[str, Line] = {}
        self._last: Line | None = None
        self._assumed: set[Term] = set()
        self._definitions: dict[Symbol, list[tuple[str, Definition]]] = {}
        self._functions: set[str] = set()
        self._variables: set[str] = set()

    def assume(self, formula: object) -> Line:
        """Add an assumption."""
        term, declared = self._parse(formula, statement=True)
        line = self._record(self._draft.assume(term), term, may_define=True)
        self._assumed.add(term)
        self._declare(declared)
        return line

    def define(self, formula: object, *, note: Phrase | str | None = None) -> Line:
        """Give a new name a meaning: `z = …`, `f(x) = …` or `\\forall i \\in …: p_i = …`."""
        term, declared = self._parse(formula, statement=True)
        if (definition := as_definition(term)) is None:
            raise DeriveError(
                f"{shown(term)} is not a definition: its left side must be a new name"
            )
        self._declare(declared, symbol_of(definition.head))
        words = _phrase(note, Phrase("move.define", (definition.head,)))
        return self._add(Proposal(term, defines=True), term, "define", words, [])

    def start(self, formula: object) -> Line:
        """Begin a calculation: the next moves rewrite this expression, giving `it = …`."""
        term = self.read(formula, statement=False)
        self._last = Line("", b.rel(term, "=", term), self, calculation=True)
        return self._last

    def suppose(self, formula: object) -> Line:
        """Begin an implication: the next moves act on this hypothesis, giving `it ⟹ …`."""
        term = self.read(formula)
        self._last = Line("", b.implies(term, term), self)
        return self._last

    def apply(
        self,
        move: Call | Move,
        *,
        on: object = None,
        side: str | None = None,
        at: object = None,
        using: Iterable[object] = (),
        note: Phrase | str | None = None,
    ) -> Line:
        """Make a move on the last line, or `on` an earlier one, and check the result.

        A move that rewrites can be kept to one `side` ("left" or "right"), or to the part written
        `at`. `using` names more lines to rest on, and `note` replaces the move's sentence.
        """
        call = move() if isinstance(move, Move) else move
        if not isinstance(call, Call):
            raise DeriveError("apply takes a move, such as solve_for('y'); see @derive.step")
        line = self._last if on is None else self.line(on)
        context = Context(self, call.move.name, line, side, at)
        for other in _several(using):
            context.cite(other)
        proposal = _as_proposal(self._run(call, context), call.move)
        if not context.aimed:
            raise DeriveError(f"{call.move.name} acts on a whole line: it takes no side= or at=")
        if isinstance(proposal.statement, str | Term):
            body = self.read(proposal.statement)
        else:  # the assumptions on a move's symbols are not the derivation's
            body = self.read(bridge.from_sympy(proposal.statement, *([line.term] if line else [])))
        if not call.move.takes_context:  # it may have written the line's own ∀ again
            frame, body = unframed(body)
            context.extend(frame)
        term = context.framed(body)
        words = _phrase(note or proposal.note, Phrase(text=call.move.summary.removesuffix(".")))
        continues = line is not None and line.calculation and body.op == "rel"
        continues = continues and line is not None and body.args[0] == _left(line.term)
        return self._add(proposal, term, call.move.name, words, context.uses, continues)

    def claim(
        self, formula: object, *, using: Iterable[object] | None = None, note: str | None = None
    ) -> Line:
        """Add a typed line, which the prover must justify from `using`, or any earlier lines."""
        term = self.read(formula)
        uses = None if using is None else [self.line(line).label for line in _several(using)]
        return self._add(Proposal(term), term, "claim", _phrase(note, Phrase("move.claim")), uses)

    def qed(self, goal: object = None) -> Proof:
        """Finish. The last step must state `goal`, or give its left side an equal value."""
        if not self._draft.steps:
            raise DeriveError(
                "there is no step yet, so nothing is proved; add one with claim or apply"
            )
        last = self._lines[str(len(self._draft.steps))]
        if goal is not None and not _states(last.term, wanted := self.read(goal)):
            context = Context(self, "qed", last, None, None)
            if not _restates(context.statement, unframed(wanted)[1]):
                raise DeriveError(
                    f"the last step is {last!r}, which is not the goal {shown(wanted)}; "
                    "go on with more moves, or let the prover try with claim(goal)"
                )
            wanted = wanted if wanted.op in ("forall", "implies") else context.framed(wanted)
            last = self._add(Proposal(wanted), wanted, "qed", Phrase("move.qed"), [last.label])
        return collect(Proof._of_audited(self._draft.finish(last.term), lang=self._lang))

    def line(self, line: object) -> Line:
        """The line with a label such as `"A1"` or `2`, or the one that states a formula."""
        if isinstance(line, Line):
            if line.owner is not self:
                raise DeriveError(f"{line!r} is a line of another derivation; see use_lemma")
            return line
        if isinstance(line, int | str) and str(line) in self._lines:
            return self._lines[str(line)]
        with suppress(DeriveError):
            term = self._parse(line, statement=True)[0]
            for known in self._lines.values():
                if _states(known.term, term):
                    return known
        raise DeriveError(
            f"there is no line {str(line)[:60]!r}; give what assume, define or apply returned, "
            "a label such as 'A1' or 2, or the formula of an earlier line"
        )

    def read(self, formula: object, *, statement: bool = True) -> Term:
        """A formula as a term. What its SymPy symbols were declared to be is assumed."""
        term, declared = self._parse(formula, statement=statement)
        self._declare(declared)
        return term

    def definitions(self, term: Term) -> Iterator[tuple[str, Definition]]:
        """The definitions that the names in `term` lead to, with their labels, nearest first."""
        seen = symbols(term)
        pending = sorted(seen)
        for name in pending:
            for label, definition in self._definitions.get(name, ()):
                yield label, definition
                pending += sorted(new := definition.mentions() - seen)
                seen |= new

    def holds(self, statement: Term, uses: list[str]) -> bool:
        """Whether the prover can show `statement` from `uses` and the definitions of its names."""
        return self._draft.holds(statement, self._with_definitions(statement, uses))

    def _with_definitions(self, term: Term, uses: list[str]) -> list[str]:
        nearest = islice(self.definitions(term), _DEFINITIONS_TRIED)
        return list(dict.fromkeys([*uses, *(label for label, _ in nearest)]))

    def _parse(self, formula: object, *, statement: bool) -> tuple[Term, list[Term]]:
        if isinstance(formula, int | float | Decimal | Fraction) and not isinstance(formula, bool):
            formula = f"{Decimal(str(formula)):f}" if isinstance(formula, float) else str(formula)
        if isinstance(formula, str):
            read = read_statement if statement else read_term
            return read(formula, functions=self._functions, variables=self._variables), []
        declared: list[Term] = []
        if isinstance(formula, Term):
            term = formula
        else:
            (term,), declared = bridge.read_sympy([formula])
        if fault := fault_in(term, statement=statement):
            kind = "an equation or inequality" if statement else "an expression"
            raise DeriveError(f"{kind} is needed here: {fault}")
        return term, declared

    def _declare(self, statements: list[Term], *defining: Symbol) -> None:
        for statement in statements:
            about = symbols(statement)
            # A defined name is what its definition makes it, whatever its symbol says.
            if statement in self._assumed or not about.isdisjoint(defining):
                continue
            labels = (label for name in about for label, _ in self._definitions.get(name, ()))
            if not any(label.isdecimal() for label in labels):
                last = self._last
                self.assume(statement)
                self._last = last

    def _run(self, call: Call, context: Context) -> object:
        move, (_, *args), options = call.move, call.arguments.args, call.arguments.kwargs
        if move.takes_context:
            return move.function(context, *args, **options)
        relation = bridge.to_sympy(context.statement)
        arguments = call.arguments.signature.bind(relation, *args, **options)
        for name, value in list(arguments.arguments.items())[1:]:
            arguments.arguments[name] = _as_sympy(
                value, arguments.signature.parameters[name], context
            )
        return move.function(*arguments.args, **arguments.kwargs)

    def _add(
        self,
        proposal: Proposal,
        term: Term,
        move: str,
        note: Phrase,
        uses: list[str] | None,
        calculation: bool = False,
    ) -> Line:
        def attempt(uses: list[str] | None) -> str:
            draft, labels = self._draft, tuple(sorted(filter(None, uses or ()), key=_position))
            if proposal.defines:
                return draft.define(term, move=move, note=note, uses=labels)
            if proposal.lemma:
                return draft.cite(*proposal.lemma, term, move=move, note=note, uses=labels)
            chosen = None if uses is None else labels
            certificate, hint = proposal.certificate, proposal.hint
            return draft.add(
                term, move=move, note=note, uses=chosen, certificate=certificate, hint=hint
            )

        try:
            label = attempt(uses)
        except StepRejected as error:
            label = ""
            # A side condition may rest on what a name means: that the odds are not 0, say.
            if uses is not None and (wider := self._with_definitions(term, uses)) != uses:
                with suppress(StepRejected):
                    label = attempt(wider)
            if not label:
                raise StepFailed(*error.args) from None
        return self._record(label, term, may_define=proposal.defines, calculation=calculation)

    def _record(
        self, label: str, term: Term, *, may_define: bool, calculation: bool = False
    ) -> Line:
        for part in b.conjuncts(term) if may_define else ():
            if definition := as_definition(part):
                known = self._definitions.setdefault(symbol_of(definition.head), [])
                known.append((label, definition))
        for op, name, _ in symbols(term):
            if op != "entry":
                (self._functions if op == "call" else self._variables).add(name)
        defines = may_define and as_definition(term) is not None
        self._last = self._lines[label] = Line(label, term, self, calculation, defines)
        return self._last


def _position(label: str) -> tuple[bool, int, str]:
    return label.isdecimal(), len(label), label


def _several(lines: Iterable[object]) -> Iterable[object]:
    return [lines] if isinstance(lines, Line | str | int) else lines


def _left(statement: Term) -> Term:
    return unframed(statement)[1].args[0]


def _states(line: Term, goal: Term) -> bool:
    """Whether `line` is `goal` as written in another order, or that for every index."""
    return same(line, goal) or (line.op == "forall" and _states(line.args[3], goal))


def _restates(line: Term, goal: Term) -> bool:
    if line.op == "and":
        return any(_restates(part, goal) for part in line.args) or goal.op == "and"
    return line.op == goal.op == "rel" and any(same(goal.args[0], side) for side in line.args)


def _as_sympy(value: object, parameter: Parameter, context: Context) -> object:
    """An argument of a SymPy move: a line, or a formula where the annotation asks for one."""
    if isinstance(value, Line):
        return bridge.to_sympy(context.joined(value))
    annotation = getattr(parameter.annotation, "__name__", str(parameter.annotation))
    if annotation.rpartition(".")[2] in ("Basic", "Expr", "Symbol"):
        return bridge.to_sympy(context.term(value))
    return value


def _as_proposal(result: object, move: Move) -> Proposal:
    match result:
        case Proposal():
            return result
        case None:
            raise DeriveError(f"{move.name} returned nothing; a move returns the next statement")
        case (statement, [*given]):
            certificate = tuple(part for part in given if isinstance(part, Inference))
            if len(certificate) < len(given):
                raise DeriveError(f"{move.name} returned a certificate that is not Inferences")
            return Proposal(statement, certificate=certificate)
    return Proposal(result)
