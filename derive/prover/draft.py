"""A proof in the making: each line is checked by the kernel as it is added."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from derive import limits
from derive.errors import DeriveError, LimitExceeded
from derive.kernel import lemmas
from derive.kernel.definitions import as_definition, names_in
from derive.kernel.errors import NotEstablished, OutOfBudget, StepRejected, Undefined
from derive.kernel.record import DEFINITION, Certificate, Phrase, Record, Step
from derive.kernel.replay import Ledger, is_equation, replay
from derive.prover import search
from derive.prover.audit import examined
from derive.prover.branch import Branch
from derive.prover.conventions import Conventions
from derive.terms import Term
from derive.terms import build as b
from derive.terms.shape import fault_in
from derive.terms.substitution import Symbol, alike, substitute

_Labels = tuple[str, ...]
_RELATED_LINES = 12


class Draft:
    def __init__(self, title: Phrase) -> None:
        self.title = title
        self.assumptions: list[Term] = []
        self.steps: list[Step] = []
        self._lemmas: list[Record] = []
        self._conventions = Conventions()
        self._unexamined: list[Term] = []
        self._ledger: Ledger | None = None
        self._lines_with: dict[Symbol, list[str]] = {}

    def statement(self, label: str) -> Term:
        if label[0] == "A":
            return self.assumptions[int(label[1:]) - 1]
        return self.steps[int(label) - 1].statement

    def assume(self, statement: Term) -> str:
        _check_shape(statement)
        self._unexamined.append(statement)
        return self._append_assumption(statement)

    def define(self, statement: Term, *, move: str, note: Phrase, uses: Iterable[str] = ()) -> str:
        _check_shape(statement)
        definition = as_definition(statement)
        is_function = definition is not None and definition.head.op == "call"
        ledger = self._ready([statement] * is_function, [statement] * (not is_function))
        if definition and definition.head.op == "var":
            self._conventions.settled.add(definition.head.name)
        cited, proof = tuple(uses), None
        if definition and not is_function:
            cited, proof = self._justified(b.defined(statement), cited, widen=True)
        return self._accept(ledger, Step(move, statement, note, cited, DEFINITION + (proof or ())))

    def add(
        self,
        statement: Term,
        *,
        move: str,
        note: Phrase,
        uses: Iterable[str] | None,
        certificate: Certificate | None = None,
        hint: Certificate | None = None,
    ) -> str:
        _check_shape(statement)
        ledger = self._ready([], [statement])
        cited = tuple(uses or ())
        if hint is not None:
            with suppress(LimitExceeded, NotEstablished, Undefined, RecursionError):
                ledger.check(statement, cited, hint, limits.SEARCH)
                certificate = hint
        if certificate is None:
            cited, certificate = self._justified(statement, cited, widen=uses is None)
        if certificate is None and uses is not None:
            # A side condition may rest on a line that the move itself had no need of.
            wider, _ = self._justified(b.defined(statement), cited, widen=True)
            if wider != cited:
                cited, certificate = self._justified(statement, wider, widen=False)
        if certificate is None:
            certificate = self._best_attempt(statement, cited)
        return self._accept(ledger, Step(move, statement, note, cited, certificate))

    def cite(
        self,
        lemma: Record,
        meanings: Mapping[Term, Term],
        statement: Term,
        *,
        move: str,
        note: Phrase,
        uses: Iterable[str] | None,
    ) -> str:
        _check_shape(statement)
        is_new = lemma not in self._lemmas
        if is_new:
            replay(lemma)
            self._lemmas.append(lemma)
        label = f"L{self._lemmas.index(lemma) + 1}"
        try:
            ledger = self._ready([], [statement])
            cited = (*(self._related(statement) if uses is None else uses), label)
            certificate = self._through_lemma(self._branch(statement, cited), label, meanings)
            return self._accept(ledger, Step(move, statement, note, cited, certificate))
        except DeriveError as error:
            if is_new:
                self._lemmas.pop()
            if isinstance(error, NotEstablished):
                details = error.cause, error.unproved, error.residual
                raise StepRejected(str(len(self.steps) + 1), move, statement, *details) from None
            raise

    def holds(self, statement: Term, uses: Iterable[str] = ()) -> bool:
        self._ready([], [statement])
        return self._justified(statement, tuple(uses), widen=False)[1] is not None

    def finish(self, conclusion: Term) -> Record:
        if not self.steps or not alike(conclusion, self.steps[-1].statement):
            last = [str(len(self.steps))] if self.steps else None
            self.add(conclusion, move="conclude", note=Phrase("reason.conclude"), uses=last)
        record = Record(self.title, tuple(self.assumptions), tuple(self.steps), conclusion)
        self._ready([], []).refuse_contradiction()  # each step has been accepted already
        return examined(record._replace(lemmas=tuple(self._lemmas)))

    def _append_assumption(self, statement: Term) -> str:
        self.assumptions.append(statement)
        self._ledger = None
        return self._index(f"A{len(self.assumptions)}", statement)

    def _index(self, label: str, statement: Term) -> str:
        for symbol in names_in(statement):
            self._lines_with.setdefault(symbol, []).append(label)
        return label

    def _ready(self, definitions: list[Term], claims: list[Term]) -> Ledger:
        """The ledger, once the conventions that new statements need are assumed."""
        needed = self._conventions.needed_by([*self._unexamined, *definitions], claims)
        self._unexamined = []
        for convention in needed:
            self._append_assumption(convention)
        if self._ledger is None:
            ledger = Ledger(self.assumptions, self._lemmas)
            for step in self.steps:
                ledger.accept(step)
            self._ledger = ledger
        return self._ledger

    def _accept(self, ledger: Ledger, step: Step) -> str:
        label = ledger.accept(step)
        self.steps.append(step)
        return self._index(label, step.statement)

    def _branch(self, goal: Term, uses: tuple[str, ...]) -> Branch:
        ledger = self._ready([], [])
        return Branch(ledger.context(uses, limits.SEARCH), goal, ledger.setting)

    def _justified(
        self, goal: Term, kept: _Labels, *, widen: bool
    ) -> tuple[_Labels, Certificate | None]:
        """A certificate from the lines `kept` and, with `widen`, as few others as will do."""
        options = [kept]
        if widen:
            last = (str(len(self.steps)),) if self.steps else ()
            options += (
                _in_order({*kept, *more})
                for more in (*self._defining(goal), last, self._related(goal))
            )
        for depth in (search.DIRECT, search.DEEP):
            for uses in dict.fromkeys(options[-1:] if depth else options):
                if (certificate := self._search(goal, uses, depth)) is None:
                    continue
                for label in (label for label in uses if label not in kept):
                    fewer = tuple(other for other in uses if other != label)
                    if (shorter := self._search(goal, fewer, depth)) is not None:
                        uses, certificate = fewer, shorter
                return uses, certificate
        return options[-1], None

    def _search(self, goal: Term, uses: _Labels, depth: int) -> Certificate | None:
        """A certificate that the kernel has accepted."""
        ledger = self._ready([], [])
        try:
            branch = self._branch(goal, uses)
            if depth == search.DIRECT and branch.context.signs.quickly(branch.context.has, goal):
                with suppress(NotEstablished):
                    ledger.check(goal, uses, ())
                    return ()
            if (certificate := search.solve(branch, depth)) is not None:
                ledger.check(goal, uses, certificate)
            return certificate
        except (OutOfBudget, NotEstablished, Undefined):
            return None
        except RecursionError:
            raise LimitExceeded("a line, with its definitions, nests too deeply") from None

    def _best_attempt(self, goal: Term, uses: tuple[str, ...]) -> Certificate:
        """Inferences after which the kernel's refusal shows what is really left over."""
        try:
            branch = self._branch(goal, uses)
            search.solve(branch, search.DIRECT)
        except (OutOfBudget, NotEstablished):
            return ()
        return branch.then()

    def _defining(self, statement: Term) -> list[list[str]]:
        """The lines that first mention its defined names; then those behind them as well."""
        definitions, names = self._ready([], []).definitions, names_in(statement)
        rings = (names, definitions.reach(names))
        found = (
            [self._lines_with[n][0] for n in ring if definitions.of_symbol(n)] for ring in rings
        )
        return [labels for labels in found if len(labels) <= _RELATED_LINES]

    def _related(self, statement: Term) -> tuple[str, ...]:
        """The last line, and the latest lines that share names with `statement` or with those."""
        found = {str(len(self.steps)): None} if self.steps else {}
        pending = sorted(names_in(statement))
        for symbol in pending:
            labels = self._lines_with.get(symbol, [])
            for label in (*labels[:3], *labels[-3:]):
                line = self.statement(label)
                is_silent = label[0] == "A" and not any(map(is_equation, b.conjuncts(line)))
                if label not in found and not is_silent and len(found) < _RELATED_LINES:
                    found[label] = None
                    pending += sorted(names_in(line).difference(pending))
        return _in_order(found)

    def _through_lemma(
        self, branch: Branch, label: str, meanings: Mapping[Term, Term]
    ) -> Certificate:
        # A lemma may be used for each index of a ∀ line, with its meanings in terms of that index.
        while branch.goal.op == "forall" and any(
            branch.goal.args[0].name in v.free for v in meanings.values()
        ):
            index, new = branch.goal.args[0], branch.new_index(*meanings.values(), *meanings)
            branch.infer("fix", new)
            meanings = {
                name: value if index in name.args else substitute(value, {index.name: new})
                for name, value in meanings.items()
            }
        terms = [term for pair in meanings.items() for term in pair]
        premises, conclusion = lemmas.applied(branch.context, self._lemmas, label, terms)
        for premise in (
            *premises,
            *(own.statement for own in branch.context.domain.of(conclusion)),
        ):
            if not branch.context.has(premise):
                if (proof := search.solve(branch.towards(premise), search.DEEP)) is None:
                    raise NotEstablished("an assumption of the lemma does not follow", premise)
                branch.have(premise, proof)
        if not branch.infer("lemma", *terms, name=label):
            raise NotEstablished("the lemma does not apply")
        return search.solve(branch, search.DEEP) or branch.then()


def _in_order(labels: Iterable[str]) -> _Labels:
    return tuple(sorted(labels, key=lambda label: (label[0] != "A", int(label.lstrip("A")))))


def _check_shape(statement: Term) -> None:
    if fault := fault_in(statement, statement=True):
        raise DeriveError(f"a line has to be a well-formed statement, such as an equation: {fault}")
