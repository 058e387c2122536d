"""One goal in the course of a search, with the inferences made towards it so far."""

from __future__ import annotations

from derive.kernel import rules
from derive.kernel.context import Context
from derive.kernel.errors import NotEstablished, Undefined
from derive.kernel.ratio import Ratio
from derive.kernel.record import Certificate, Inference
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import fresh_name, rebind
from derive.terms.tree import BINDERS


class Branch:
    """The search runs the kernel's own rules as it goes, so it sees what a replay will see."""

    def __init__(self, context: Context, goal: Term, setting: rules.Setting) -> None:
        self.context, self.goal, self.setting = context, goal, setting
        self.inferences: list[Inference] = []
        self.handled: set[Term] = set()
        """The equations that have been put to use."""

    def towards(self, goal: Term) -> Branch:
        branch = Branch(self.context.child(), goal, self.setting)
        branch.handled = set(self.handled)
        return branch

    def infer(self, rule: str, *terms: Term, name: str = "") -> bool:
        inference = Inference(rule, terms, (), name)
        try:
            self.goal = rules.infer(self.context, self.goal, inference, self.setting) or self.goal
        except (NotEstablished, Undefined):
            return False
        self.inferences.append(inference)
        return True

    def have(self, statement: Term, proof: Certificate) -> None:
        self.context.add(statement)
        self.inferences.append(Inference("have", (statement,), (proof,)))

    def then(self, *more: Inference) -> Certificate:
        return (*self.inferences, *more)

    def new_index(self, *taken: Term) -> Term:
        names = {name for op, name, _ in self.setting.in_use.symbols if op == "var"}
        for statement in (self.goal, *self.context.stated, *taken):
            names |= statement.free
        return b.var(fresh_name(names))

    def term(self, value: Ratio) -> Term:
        return presentable(self.context.atoms.term(value))

    def relations(self) -> list[Term]:
        """The relations that are known, under `∀` or not."""
        return [s for s in self.context.stated if b.unquantified(s)[1].op == "rel"]


def presentable(term: Term) -> Term:
    """`term` with letters for the kernel's own bound names, which no certificate may hold."""
    if not term.args:
        return term
    if term.op in BINDERS and term.args[0].name[0] in "#%":
        term = rebind(term, b.var(fresh_name(term.free | term.args[BINDERS[term.op]].free)))
    args = tuple([presentable(arg) for arg in term.args])
    return term if args == term.args else term.with_args(*args)
