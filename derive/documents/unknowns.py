"""Plain unknowns in place of the terms that numbers cannot be put into."""

from derive.documents.posing import Posed, in_context, throughout
from derive.prover.decision import Instance
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import substitute


class Unknowns:
    """Stands an unknown number in for each probability and each call that is not defined."""

    def __init__(self, posed: Posed) -> None:
        self.notation = posed.lowering.notation
        self.functions = {definition.args[0].name for definition in posed.definitions}
        equations = (b.unquantified(given)[1] for given in posed.givens)
        self.defined = {e.args[0].name for e in equations if e.name == "=" and e.op == "rel"}
        self.meanings: dict[str, Term] = {}
        self.bounds: dict[Term, None] = {}
        self.claim = self.statement(posed.claim)
        self.givens = [
            given if given in posed.definitions else self.statement(given) for given in posed.givens
        ]
        self.givens += self.bounds

    def statement(self, term: Term) -> Term:
        result = self.replace(term)
        for part, binders in in_context(result) if self.meanings else ():
            if part.op in ("var", "entry") and self.meanings.get(part.name, part).op == "prob":
                within = b.all_of(b.rel(b.ZERO, "<", part), b.rel(part, "<", b.ONE))
                self.bounds[throughout(within, binders)] = None
        return result

    def replace(self, term: Term) -> Term:
        if not self.is_unknown(term):
            if term.op == "diff" or not term.args:
                return term
            return term.changed_to([self.replace(arg) for arg in term.args])
        indices: list[Term] = []
        shape = self.hollowed(term, indices)
        name = self.notation.fresh(shape, "unknown")
        self.meanings[name] = shape
        return b.entry(name, *indices) if indices else b.var(name)

    def is_unknown(self, term: Term) -> bool:
        if term.op == "diff":
            body = term.args[0]
            if body.op in ("var", "entry"):
                return body.name not in self.defined and body.name != term.args[1].name
            return any(map(self.is_unknown, body.walk()))
        if term.op == "call":
            return term.name.rstrip("'") not in self.functions
        return term.op in ("prob", "limit") or (term.op == "sum" and b.INFINITY in term.args)

    def hollowed(self, term: Term, indices: list[Term], *, is_index: bool = False) -> Term:
        """`term` with a numbered hole for each index."""
        if is_index or (
            term.op == "var" and term.name in self.notation.indices - self.notation.sizes
        ):
            indices.append(term)
            return b.var(f"#{len(indices)}")
        if term.op == "cap":
            term = Term("cap", tuple(sorted(term.args, key=repr)), ",")
        if term.op in ("sum", "prod"):
            indices += map(b.var, sorted(term.free & self.notation.indices))
            return term
        inner = (self.hollowed(arg, indices, is_index=term.op == "entry") for arg in term.args)
        return term.with_args(*inner) if term.args else term

    def may_coincide(self) -> bool:
        """Whether two of the claim's unknowns might be one call, with its arguments rewritten."""
        sides = ({self.meanings.get(part.name) for part in side.walk()} for side in self.claim.args)
        left, right = ({call for call in side if call and call.op == "call"} for side in sides)
        rewritten = {call.name for call in left - right if any(arg.args for arg in call.args)}
        return any(call.name in rewritten for call in right - left)

    def restored(self, instance: Instance) -> Instance:
        """The instance in the document's own terms."""
        values = []
        for name, value in instance.values:
            holes = {f"#{n}": arg for n, arg in enumerate(name.args, 1)}
            meaning = self.meanings.get(name.name)
            values.append((substitute(meaning, holes) if meaning else name, value))
        return instance._replace(values=tuple(values))
