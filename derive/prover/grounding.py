"""Statements at fixed sizes and indices, as arithmetic on finitely many real unknowns.

A counterexample has to be a real instance. So an opaque function becomes a polynomial, and
probabilities become shares of one finite distribution. Anything else that is opaque is refused.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from math import perm, prod

from flint import fmpq

from derive.errors import DeriveError
from derive.kernel import calculus, numeric
from derive.kernel.context import Context
from derive.kernel.definitions import Definitions, as_definition
from derive.kernel.domain import is_opaque
from derive.kernel.errors import Undefined
from derive.kernel.replay import is_equation
from derive.terms import Term
from derive.terms import build as b
from derive.terms.names import parse_name
from derive.terms.substitution import NAMED, rebind, substitute, symbol_of, symbols
from derive.terms.tree import BINDERS
from derive.terms.unrolling import whole_number

_CONVENTIONAL_LETTERS = frozenset("σΦϕφψδζΓE")
_CONVENTIONAL_WORDS = frozenset({"softmax", "sigmoid", "logit", "softplus", "relu", "expit"})
_MOST_TERMS = 20_000
_MOST_OUTCOMES = 96
_DEGREE = 3


class Ungroundable(DeriveError):
    """A statement holds something that cannot be given a real instance."""

    def __init__(self, term: Term, *, conventional: bool = False) -> None:
        super().__init__("no instance")
        self.term, self.conventional = term, conventional


class TooLarge(DeriveError):
    """At these sizes there is too much to write out."""


def without_definitions(context: Context, term: Term) -> Term:
    """`term` with defined functions unfolded and derivatives worked out."""
    if not term.args:
        return term
    if is_opaque(term):
        raise Ungroundable(term)
    if term.op in BINDERS:
        term = rebind(term, context.atoms.index(term.args[1], term.args[2], term.free))
    if term.op == "call" and (body := context.definitions.unfold(term)) is not None:
        return without_definitions(context, body)
    if calculus.is_derivative(term) and (result := calculus.worked_out(context, term)) is not None:
        if term in result.walk():
            raise Ungroundable(term)
        original = term.args[0] if term.op == "diff" else Term("call", term.args, term.name[:-1])
        # The rules give the derivative only where the original is defined as well.
        return without_definitions(context, b.add(result, b.mul(b.ZERO, original)))
    if term.op == "diff":
        raise Ungroundable(term)
    return term.changed_to([without_definitions(context, arg) for arg in term.args])


def implicit_derivative(
    definitions: Definitions, givens: Sequence[Term], claim: Term
) -> Term | None:
    """A derivative whose writer may well mean a name in it to vary, as y in `x² + y² = 1` does.

    The kernel holds such a name fixed, so a counterexample would be to another claim.
    """
    derivatives = [part for part in claim.walk() if part.op == "diff"]
    stated = [part for given in givens for part in b.conjuncts(given)] if derivatives else []
    integers = {
        symbol_of(part.args[0]) for part in stated if part.op == "in" and not part.args[0].args
    }
    ties = [definitions.reach(symbols(part)) for part in stated if _is_implicit(part)]
    for derivative in derivatives:
        body, variable = derivative.args[0], symbol_of(derivative.args[1])
        names = definitions.reach(symbols(body)) | integers
        fixed = {name for name in names - integers - {variable} if not definitions.of_symbol(name)}
        # A defined function has named its variables, so only a tie among its own names counts.
        is_function = body.op == "call" and definitions.of(body)
        counted = (tied for tied in ties if tied <= names or not is_function)
        if any(variable in tied and tied & fixed for tied in counted):
            return derivative
    return None


def _is_implicit(given: Term) -> bool:
    is_explicit = as_definition(given) or as_definition(given, flipped=True)
    return is_equation(given) and not is_explicit and all(p.op != "diff" for p in given.walk())


class Scene:
    """What is opaque in some statements, and how it is to be made real."""

    def __init__(self, context: Context, givens: Sequence[Term], others: Sequence[Term]) -> None:
        self.partitions: set[str] = set()
        """Families of events that are read as the classes of one outcome."""
        members: dict[str, set[Term]] = {}
        letters, calls = set(), dict[tuple[str, int], Term]()
        events, quantities = set[tuple[str, str]](), set[tuple[str, str]]()
        pending = [(statement, False) for statement in (*givens, *others)]
        while pending:
            term, in_event = pending.pop()
            if term.op in NAMED and context.definitions.is_shorthand(term):
                raise Ungroundable(term)
            if term.op == "prob":
                letters.add(term.name)
            elif term.op == "call":
                calls[term.name, len(term.args)] = term
            elif term.op in ("var", "entry"):
                if _base(term.name).lower() in _CONVENTIONAL_WORDS and not context.definitions.of(
                    term
                ):
                    raise Ungroundable(term, conventional=True)
                if not context.is_declared_integer(term):
                    (events if in_event else quantities).add((term.op, term.name))
                if in_event and term.op == "entry":
                    members.setdefault(term.name, set()).add(term)
            inside = term.op == "prob" or (in_event and term.op != "entry")
            pending += ((arg, inside) for arg in term.args)
        for given in givens:
            if head := _general_call(given):
                raise Ungroundable(head)
        for call in calls.values():
            base = _base(call.name)
            if (
                len(base) > 1
                or base in _CONVENTIONAL_LETTERS
                or "cal:" in call.name
                or "bb:" in call.name
            ):
                raise Ungroundable(call, conventional=True)
            plain = Term("call", call.args, call.name.replace("'", ""))
            is_overloaded = sum(name == call.name for name, _ in calls) > 1
            if context.definitions.of(plain) or is_overloaded:
                raise Ungroundable(call)
            is_unsettled = "'" in call.name and context.definitions.varies_unseen(call)
            if call.name in letters or is_unsettled:
                raise Ungroundable(call)
            if "'" in call.name and len(call.args) > 1:
                raise Ungroundable(call)
        for op, name in sorted(events):
            parts = parse_name(name)
            # Ā and A' may be the complement of A, and Ω everything.
            is_derived = parts and (parts.accents or parts.marks) and (op, parts.base) in events
            if (op, name) in quantities or is_derived or name == "Ω":
                raise Ungroundable(Term(op, (b.var("i"),) * (op == "entry"), name))
        self.partitions = {
            name
            for name, found in members.items()
            if len(found) > 1 or any(context.indices_in(member.free) for member in found)
        }


def _general_call(given: Term) -> Term | None:
    """The left side of a given such as `f_1(x) = x^2`, which may be meant for every x."""
    equation = b.unquantified(given)[1]
    if equation.op != "rel" or equation.name != "=" or equation.args[0].op != "call":
        return None
    head, body = equation.args
    parameters = head.args[head.name[-1] in "_^" :]
    is_general = any(arg.op == "var" and arg.name in body.free & given.free for arg in parameters)
    return head if is_general else None


def _base(name: str) -> str:
    parts = parse_name(name)
    return parts.base if parts else name


class Ground:
    """The statements at one choice of integers. Its unknowns are the leaves of the results."""

    def __init__(self, integers: dict[str, int], partitions: set[str]) -> None:
        self.integers, self.partitions = integers, partitions
        self.unknowns: dict[Term, None] = {}
        self.functions: dict[tuple[str, int], Term] = {}
        """The definition that each opaque function is given."""
        self.probabilities: dict[Term, Term] = {}
        self.weights: set[Term] = set()
        self._terms = 0

    def of(self, term: Term, bound: dict[str, int] | None = None) -> Term:
        bound = self.integers if bound is None else bound
        self._terms += 1
        match term.op:
            case "num" | "const":
                return term
            case "var" if term.name in bound:
                return b.number(bound[term.name])
            case "var":
                return self._unknown(term)
            case "entry":
                return self._unknown(self._entry(term, bound))
            case "sum" | "prod" | "forall":
                return self._spelled(term, bound)
            case "call":
                return self._polynomial(term.name, [self.of(arg, bound) for arg in term.args])
            case "prob":
                share = term.with_args(*(self._event(arg, bound) for arg in term.args))
                return self.probabilities.setdefault(share, share)
        return term.changed_to([self.of(arg, bound) for arg in term.args])

    def _unknown(self, term: Term) -> Term:
        self.unknowns[term] = None
        return term

    def _whole(self, term: Term, bound: dict[str, int]) -> int:
        if term.op == "var" and term.name in bound:
            return bound[term.name]
        values = {name: b.number(bound[name]) for name in term.free if name in bound}
        if (value := whole_number(closed := substitute(term, values))) is None:
            value = _integer(closed)
        return value

    def _entry(self, term: Term, bound: dict[str, int]) -> Term:
        return term.with_args(*[b.number(self._whole(arg, bound)) for arg in term.args])

    def _spelled(self, term: Term, bound: dict[str, int]) -> Term:
        index, _, _, body, *_ = term.args
        lower, upper, *skipped = (
            self._whole(arg, bound) for arg in (*term.args[1:3], *term.args[4:])
        )
        if self._terms + upper - lower > _MOST_TERMS:
            raise TooLarge
        points = (n for n in range(lower, upper + 1) if n not in skipped)
        parts = [self.of(body, {**bound, index.name: n}) for n in points]
        if term.op == "forall":
            return Term("and", tuple(parts))
        return b.add(*parts) if term.op == "sum" else b.mul(*parts)

    def _polynomial(self, name: str, args: list[Term]) -> Term:
        plain, order = name.replace("'", ""), name.count("'")
        if (plain, len(args)) not in self.functions:
            names = [b.var(letter) for letter in "xyzuvw"[: len(args)]]
            if len(names) < len(args):
                raise Ungroundable(Term("call", tuple(args), name))
            head = Term("call", tuple(names), plain)
            self.functions[plain, len(args)] = b.rel(head, "=", self._terms_of(plain, names, 0))
        return self._terms_of(plain, args, order)

    def _terms_of(self, name: str, args: list[Term], order: int) -> Term:
        if len(args) == 1:
            powers = range(order, _DEGREE + 1)
            parts = [
                (n, [b.number(perm(n, order))] * bool(order) + args * (n - order)) for n in powers
            ]
        else:
            parts = list(enumerate([[], *([arg] for arg in args), args, args[-1:] * 2]))
        stem = f"%{name}{len(args)}"
        terms = [b.mul(self._unknown(b.entry(stem, b.number(n))), *factors) for n, factors in parts]
        return b.add(*terms) if terms else b.mul(b.ZERO, *args)

    def _event(self, event: Term, bound: dict[str, int]) -> Term:
        match event:
            case Term("cap", parts):
                return event.with_args(*(self._event(part, bound) for part in parts))
            case Term("var") if event.name not in bound:
                return event
            case Term("entry"):
                return self._entry(event, bound)
            case Term("rel", (Term("var" | "entry") as name, value), "="):
                return b.rel(self._event(name, bound), "=", b.number(self._whole(value, bound)))
        raise Ungroundable(event)

    def distribution(self) -> dict[Term, Term]:
        """Each probability met so far, as a share of positive weights, one for each outcome."""
        choices: dict[str | tuple[str, Term] | Term, dict[Term | None, None]] = {}
        for event in (
            e for share in self.probabilities for arg in share.args for e in _simple(arg)
        ):
            is_class = event.op == "entry" and event.name in self.partitions
            key = (
                event.name if is_class else ("value", event.args[0]) if event.op == "rel" else event
            )
            choices.setdefault(key, {})[event] = None
        for key, options in choices.items():
            if isinstance(key, tuple) and (key[1] in choices or key[1].name in choices):
                raise Ungroundable(key[1])
            if not isinstance(key, str) and len(options) == 1:
                options[None] = None
        counts = [len(options) for options in choices.values()]
        if prod(counts) > max(_MOST_OUTCOMES, 2 * max(counts)):
            raise TooLarge
        outcomes = [set(outcome) for outcome in product(*choices.values())]

        @cache
        def mass(letter: str, *events: Term) -> Term:
            needed = {simple for event in events for simple in _simple(event)}
            family = "%weight" + {"pr": "p"}.get(letter.lower(), letter.lower())
            weights = [b.entry(family, b.number(n)) for n, o in enumerate(outcomes) if needed <= o]
            self.weights.update(weights)
            return b.add(*map(self._unknown, weights))

        return {
            share: b.div(mass(share.name, *share.args), mass(share.name, *share.args[1:]))
            for share in self.probabilities
        }


def _integer(term: Term) -> int:
    try:
        value = numeric.evaluate(term, {})
    except (Undefined, numeric.Inexact):
        raise Ungroundable(term) from None
    if not isinstance(value, fmpq) or value.q != 1:
        raise Ungroundable(term)
    if value.height_bits() > 64:
        raise TooLarge
    return int(value.p)


def _simple(event: Term) -> Iterator[Term]:
    if event.op == "cap":
        for part in event.args:
            yield from _simple(part)
    else:
        yield event
