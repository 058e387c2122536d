"""Turn a document's terms into the kernel's.

Whatever the kernel proves of the result holds of the original. An expectation becomes the mean
over equally likely outcomes and a sum over a set a sum over its members, so their counterexamples
are real too. All else that is unknown becomes a call with a long name, which never gets a value.
"""

from collections.abc import Iterator, Mapping

from derive.documents.matrices import Matrices
from derive.documents.notation import Notation, base_of, index_names, is_bold
from derive.reader.context import mapped, slots
from derive.reader.lenient_names import opaque
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import replaced, substitute

_RANDOM_LETTERS = frozenset("XYZ")
_CONSTANT_LETTERS = frozenset("abcdnNKαβγλμσθ")
_MOMENTS = {"Var": 1, "var": 1, "bb:V": 1, "Cov": 2, "cov": 2}


def is_random(term: Term) -> bool:
    return term.op == "expect" or (term.op != "var" and _MOMENTS.get(term.name) == len(term.args))


def constants_in(statement: Term, notation: Notation) -> frozenset[str]:
    """The names that an expectation leaves alone: those that also stand outside every one."""
    outside: set[str] = set()
    alone: set[str] = set()
    pending = [statement]
    while pending:
        term = pending.pop()
        if is_random(term):
            for part in filter(is_random, term.walk()):
                names = {name.name for name in _names(part.args[0])} - notation.indices
                alone |= names if len(names) == 1 else set()
                if not names.isdisjoint(notation.random | _RANDOM_LETTERS):
                    outside |= names & _CONSTANT_LETTERS
        else:
            outside |= {term.name} if term.op in ("var", "entry") else set()
            pending += term.args if term.op not in ("prob", "opaque", "call") else ()
    alone = {name for name in alone if name.partition("_")[0] not in _CONSTANT_LETTERS}
    random = {name for name in outside if name in notation.random or name in _RANDOM_LETTERS}
    return frozenset(outside - alone - random)


def _names(term: Term) -> Iterator[Term]:
    return (part for part in term.walk() if part.op in ("var", "entry"))


class Lowering:
    def __init__(
        self,
        notation: Notation,
        section: int,
        constants: frozenset[str],
        functions: Mapping[str, Term],
        *,
        as_scalars: bool = False,
    ) -> None:
        self.notation, self.constants, self.functions = notation, constants, functions
        self.section, self.as_scalars = section, as_scalars
        """Whether to read every matrix as 1 by 1, which is an instance but proves nothing."""
        self.matrices = Matrices(lambda name: notation.may_be_matrix(name, section))
        self.depth = 0

    def statement(self, term: Term) -> Term:
        if term.op in ("and", "implies"):
            return term.with_args(*map(self.statement, term.args))
        if term.op == "forall":
            return term.with_args(*term.args[:3], self.statement(term.args[3]))
        return term.with_args(*map(self.quantity, term.args))

    def quantity(self, term: Term) -> Term:
        op = term.op
        if not term.args and op != "opaque":
            return term
        if op == "transpose" and self.as_scalars:
            return self.quantity(term.args[0])
        if not self.as_scalars and self.matrices.is_ordered(term):
            return self.ordered(self.matrices.in_order(term))
        if not self.as_scalars and self.matrices.in_exponent(term) > 1:
            return self.unknown(term)
        if op in ("call", "opaque") and is_random(term):
            return self.covariance(term.args[0], term.args[-1])
        match op:
            case "sum" | "prod":
                return self.series(term)
            case "expect":
                return self.expectation(term)
            case "integral":
                return self.integral(term)
            case "diff":
                return self.derivative(term)
            case "prob" if term.name == "q" and len(term.args) == 1 and term.args[0].name == ",":
                return self.unknown(opaque("q", *term.args[0].args))  # a proposal has an order
            case "prob":
                return term.with_args(*map(self.event, term.args))
            case "opaque" | "rel" | "cap" | "open":
                return self.unknown(term)
            case "entry" | "delta" if any(index_names(arg) is None for arg in term.args):
                return self.unknown(term)
            case "fn" if term.name == "abs" and self.matrices.is_matrix(term.args[0]):
                if not self.as_scalars and not any(p.name in "XY" for p in _names(term)):
                    return self.unknown(term)
        return term.changed_to([self.quantity(arg) for arg in term.args])

    def ordered(self, term: Term) -> Term:
        """Lower what `Matrices.in_order` made, whose own products are of numbers."""
        words = term.args if term.op == "add" else (term,)
        parts = (word.args if word.op == "mul" else (word,) for word in words)
        return b.add(*(b.mul(*map(self.quantity, factors)) for factors in parts))

    def event(self, term: Term) -> Term:
        if term.op == "cap":
            return term.with_args(*map(self.event, term.args))
        return self.statement(term) if term.op == "rel" else self.quantity(term)

    def unknown(self, term: Term, *, lowered: bool = False) -> Term:
        args = term.args if lowered else tuple(map(self.quantity, term.args))
        key = term.op, term.name, len(args)
        name = self.notation.fresh(key, "Opaque")
        self.notation.unknown[name] = key
        return Term("call", args or (b.ZERO,), name)

    def series(self, term: Term) -> Term:
        index, lower, upper, body, *left_out = term.args
        body = self.varying(body, index)
        is_plain = all(index_names(limit) is not None for limit in (lower, *left_out))
        is_closed = index_names(upper) is not None or upper == b.INFINITY
        if is_plain and is_closed and index.op == "var":
            return term.with_args(index, lower, upper, self.quantity(body), *left_out)
        counts = index.op == "var" and (index.name in "ijklmn" or any(slots(index, body)))
        counts &= index.name in self.notation.indices
        domains = self.notation.domains.get(base_of(index.name), set())
        domain = upper.args[0] if upper.op == "open" and upper.args else None
        if upper.op != "open" or not is_plain:
            domain = opaque("range", lower, *([upper] if upper.op != "open" else []), *left_out)
        elif domain and len(domains) == 1 and domain.name == r"{ · \in · }":
            domain = domain if self.notation.written_ranges(index, body) else None
        if counts:
            start, upper = self.notation.range_of(index, body)
            lower = start if lower == b.ONE or domain else lower
        else:
            outcome = self.outcome()
            member = b.entry(
                self.notation.fresh(("member", base_of(index.name)), "member"), outcome
            )
            self.notation.outcomes[member.name] = index.name
            size = self.notation.fresh(("members", base_of(index.name)), "S")
            body = replaced(body, {index: member})
            domain = domain and opaque("member", member, replaced(domain, {index: member}))
            if left_out and not domain:
                domain = opaque("other", member, *left_out)
            index, lower, upper, left_out = outcome, b.ONE, b.var(size), []
        self.depth += 1
        body = self.quantity(body)
        if domain:
            inside, left_out = self.quantity(opaque("inside", index, domain)), []
            weighted = opaque("factor", inside, body)
            body = b.mul(inside, body) if term.op == "sum" else self.unknown(weighted, lowered=True)
        self.depth -= 1
        return term.with_args(index, lower, upper, body, *left_out)

    def varying(self, body: Term, variable: Term) -> Term:
        """`body`, where a name that was given a formula in a bound variable is no constant."""
        formulas, others = self.notation.formulas, body.free - self.notation.indices - variable.free
        names = [name for name in others if variable.name in formulas.get((self.section, name), ())]
        return substitute(body, {name: opaque(f"{name} at", variable) for name in names})

    def outcome(self) -> Term:
        name = self.notation.fresh(("outcome", self.depth), "ω")
        self.notation.indices |= {name}
        return b.var(name)

    def covariance(self, first: Term, second: Term) -> Term:
        if any(is_bold(name.name) for name in (*_names(first), *_names(second))):
            return self.unknown(opaque("covariance", first, second))
        means = (Term("expect", (term,)) for term in (first, second))
        moment = Term("expect", (b.mul(first, second),))
        return b.sub(self.quantity(moment), b.mul(*map(self.quantity, means)))

    def expectation(self, term: Term) -> Term:
        body, *measure = term.args

        def apart(part: Term) -> Term:
            foreign = part.op == "expect" and part.name != term.name
            return opaque(f"mean {part.name}", *part.args) if foreign else part

        outcome = self.outcome()
        self.depth += 1
        body = self.quantity(mapped(body, apart))
        self.depth -= 1
        size = b.var(self.notation.fresh(("outcomes", term.name), "outcomes"))
        fixed = (self.constants - {name.name for name in measure[:1] if "sim" in term.name}) | (
            self.notation.indices
        )
        self.notation.indices |= {size.name}

        def at_outcome(part: Term) -> Term:
            if part.op == "sum" and part.args[2] == size:
                return part
            if part.op in ("var", "entry") and part.name not in fixed and part.name != size.name:
                name = self.notation.fresh(("value", part.name, term.name), "value")
                self.notation.outcomes[name] = part.name
                return b.entry(name, *part.args, outcome)
            if part.op in ("sum", "prod", "limit", "diff"):
                kept = part.args[part.op == "diff"]
                held = b.var(kept.name) if kept.op == "var" else kept
                if held.name not in fixed:
                    return at_outcome(self.unknown(opaque(repr(part), *_names(part)), lowered=True))
            return part.with_args(*map(at_outcome, part.args)) if part.args else part

        return b.div(Term("sum", (outcome, b.ONE, size, at_outcome(body))), size)

    def integral(self, term: Term) -> Term:
        """A weighted sum at unknown points: all that it keeps of an integral is linearity."""
        variable, body, *limits = term.args
        outcome = self.outcome()
        point, weight = (opaque(name, outcome, *limits) for name in ("point", "weight"))
        if not limits:
            point, weight = (opaque(f"{p.name} {variable.name}", outcome) for p in (point, weight))
        if limits[1:] and limits[0] == b.ZERO and limits[1] in (b.ONE, b.INFINITY):
            point = b.exp(point)  # the points inside these limits are positive
        self.depth += 1
        body = self.quantity(replaced(self.varying(body, variable), {variable: point}))
        self.depth -= 1
        size = b.var(self.notation.fresh("points", "Q"))
        self.notation.indices |= {size.name}
        return Term("sum", (outcome, b.ONE, size, b.mul(self.quantity(weight), body)))

    def derivative(self, term: Term) -> Term:
        body, variable = term.args
        if body.op == "var" and body.name in self.functions:
            body = self.functions[body.name]
        if variable.op == "pow" and variable.args[0].op == "var" and variable.args[1] == b.TWO:
            root = variable.args[0]
            return b.div(self.derivative(term.with_args(body, root)), b.mul(b.TWO, root))
        lowered = Term("diff", (self.quantity(body), self.quantity(variable)), "partial")
        if lowered.args[1].op not in ("var", "entry") or self.hides(body, variable):
            return self.unknown(opaque("derivative", *lowered.args), lowered=True)
        return lowered

    def hides(self, body: Term, variable: Term) -> bool:
        """Whether `body` may depend on `variable` in a way that the kernel would not see."""
        if not self.as_scalars and is_bold(variable.name):
            return True
        letter = base_of(variable.name)
        for part in body.walk():
            if part.op in ("expect", "prob", "integral"):
                return True
            kin = part.op in ("var", "entry") and base_of(part.name) == letter
            if kin and part.name != variable.name and is_bold(part.name):
                return True
            if kin and part.name == variable.name and part.op != variable.op:
                return True
        names = {name.name for name in _names(body)}
        known = body.op in ("var", "entry") or variable.name in names
        return not known and names.isdisjoint(self.functions) and body.op != "call" and bool(names)


def as_definition(head: Term, body: Term) -> Term | None:
    """`f(x) = …` with plain parameters, if it defines `f` and does not just speak of one point."""
    if head.op != "call" or is_random(head) or len(set(head.args)) < len(head.args):
        return None
    if any(part.op == "call" and part.name == head.name for part in body.walk()):
        return None
    parameters = []
    for place, arg in enumerate(head.args):
        if arg.op == "pow" and arg.args[0].op == "var" and arg.args[1] == b.TWO:
            parameter = b.var(f"v_{place}")
            body = replaced(body, {arg: parameter})
            body = substitute(body, {arg.args[0].name: Term("root", (parameter, b.TWO))})
        elif arg.op == "entry":
            parameter = b.var(f"v_{place}")
            body = replaced(body, {arg: parameter})
        else:
            parameter = arg
        parameters.append(parameter)
    visible = _visible(body)
    if any(p.op != "var" or p.name not in visible or p.name in _RANDOM_LETTERS for p in parameters):
        return None
    return b.rel(head.with_args(*parameters), "=", body)


def _visible(term: Term) -> frozenset[str]:
    """The variables that stand in `term` as numbers, outside all that is opaque."""
    if term.op in ("opaque", "expect", "integral", "diff"):
        return frozenset()
    if term.op == "var":
        return term.free
    return term.free & frozenset[str]().union(*map(_visible, term.args))
