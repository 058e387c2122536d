"""Put a step to the prover: its claim, the facts, and what writers leave unsaid."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from derive.documents.facts import Fact
from derive.documents.lowering import Lowering, constants_in
from derive.documents.notation import Notation
from derive.reader.context import slots
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import NAMED, substitute

_VARYING = frozenset({"gradient", "prime", "max", "min", "argmax", "argmin", "sup", "inf"})


class Posed(NamedTuple):
    claim: Term
    givens: list[Term]
    readings: list[Term]
    """The givens that the document does not state, which the report must show."""
    definitions: list[Term]
    """The givens that define functions."""
    lowering: Lowering


class Setting(NamedTuple):
    """What stays the same while one step is tried with more and more facts."""

    notation: Notation
    section: int
    functions: dict[str, Fact]
    hypotheses: tuple[Term, ...] = ()
    granted: Term | None = None
    """A side that an earlier line has already shown to have a value."""
    renaming: tuple[tuple[str, str], ...] = ()
    """Names to read as others, which differ from them only in case."""
    as_scalars: bool = False
    defines_conditionals: bool = False

    def renamed(self, term: Term) -> Term:
        return substitute(term, {old: b.var(new) for old, new in self.renaming})


def pose(claim: Term, facts: Sequence[Fact], setting: Setting) -> Posed:
    notation = setting.notation
    claim = setting.renamed(claim)
    constants = constants_in(claim, notation)
    heads = {
        fact.head.name: fact.head for fact in facts if setting.functions.get(fact.head.name) is fact
    }

    def lowering(fixed: frozenset[str]) -> Lowering:
        return Lowering(notation, setting.section, fixed, heads, as_scalars=setting.as_scalars)

    own = lowering(constants)
    lowered = own.statement(claim)
    hypotheses = (term for term in setting.hypotheses if not _pins(term, claim))
    givens = [own.statement(setting.renamed(term)) for term in hypotheses]
    definitions = []
    for fact in (fact for fact in facts if not _pins(fact.statement, claim)):
        is_function = fact.definition and setting.functions.get(fact.head.name) is fact
        statement = setting.renamed((is_function and fact.definition) or fact.statement)
        given = lowering(constants | constants_in(statement, notation)).statement(statement)
        givens.append(given if is_function else _for_every_index(_at_one_point(given), notation))
        definitions += [given] * bool(is_function)
    readings = list(_sample_means([lowered, *givens], facts, notation))
    if setting.defines_conditionals:
        readings += _conditioning(lowered)
    if setting.granted:
        givens.append(b.defined(own.quantity(setting.renamed(setting.granted))))
    ranges = [b.within(index, *span) for index, span in _free_indices(lowered, notation)]
    return Posed(lowered, [*ranges, *givens, *readings], readings, definitions, own)


def _pins(statement: Term, claim: Term) -> bool:
    """Whether `statement` sets a name that varies inside a gradient, a prime or a maximum."""
    if statement.op != "rel" or statement.name != "=" or statement.args[0].op != "var":
        return False
    name, value = statement.args
    is_number = not any(part.op in NAMED for part in value.walk())
    return any(
        name.name in (part if is_number else part.args[0]).free and (is_number or part.args[1:])
        for part in claim.walk()
        if part.op == "opaque" and part.name in _VARYING
    )


def _at_one_point(statement: Term) -> Term:
    """Keep the kernel from reading `H(X) = …` as the definition of a function."""
    if statement.op != "rel":
        return statement
    sides = (b.mul(b.ONE, side) if side.op == "call" else side for side in statement.args)
    return statement.with_args(*sides)


def _free_indices(statement: Term, notation: Notation) -> Iterator[tuple[Term, tuple[Term, Term]]]:
    for name in sorted(statement.free & notation.indices - notation.sizes):
        index = b.var(name)
        if any(part.op == "entry" and index in part.args for part in statement.walk()):
            span = notation.range_of(index, statement)
            if name not in span[0].free | span[1].free:
                yield index, span


def _for_every_index(statement: Term, notation: Notation) -> Term:
    for index, span in list(_free_indices(statement, notation)):
        if index.name in notation.bound or index.name in "ij":
            statement = b.forall(index, *span, statement)
    return statement


def _sample_means(
    statements: list[Term], facts: Sequence[Fact], notation: Notation
) -> Iterator[Term]:
    defined = {fact.head.name for fact in facts if fact.is_equation and fact.head.op == "var"}
    names = {name for statement in statements for name in statement.free if "bar:" in name}
    for name in sorted(names - defined):
        family, index = name.replace("bar:", "", 1), b.var("i")
        for member in (b.entry(family, index), b.entry(family + "^", index)):
            if (member.name, 1) in notation.families:
                own = _range_in(member, statements)
                lower, upper = own or notation.range_of(index, member)
                if lower == b.ONE:
                    total = Term("sum", (index, lower, upper, member))
                    yield b.rel(b.var(name), "=", b.mul(b.div(b.ONE, upper), total))
                break


def _range_in(member: Term, statements: list[Term]) -> tuple[Term, Term] | None:
    for part in (part for statement in statements for part in statement.walk()):
        is_whole = part.op == "sum" and part.args[1].op == "num" and part.args[2].op == "var"
        if is_whole and (member.name, 1, 0) in slots(part.args[0], part.args[3]):
            return part.args[1], part.args[2]
    return None


def in_context(
    term: Term, binders: tuple[Term, ...] = ()
) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Each part of a term, with the sums, products and `∀`s around it."""
    yield term, binders
    for place, arg in enumerate(term.args):
        binds = place == 3 and term.op in ("sum", "prod", "forall")
        yield from in_context(arg, (*binders, term) if binds else binders)


def throughout(statement: Term, binders: tuple[Term, ...]) -> Term:
    """`statement` for every value of those indices of `binders` that it mentions."""
    for binder in reversed(binders):
        if binder.args[0].name in statement.free:
            statement = b.forall(binder.args[0], binder.args[1], binder.args[2], statement)
    return statement


def _conditioning(claim: Term) -> list[Term]:
    """The definition of each conditional probability in the claim."""
    found: dict[Term, None] = {}
    for part, binders in in_context(claim):
        if part.op == "prob" and len(part.args) == 2:
            events = [e for arg in part.args for e in (arg.args if arg.op == "cap" else [arg])]
            joint = part.with_args(Term("cap", tuple(events), ","))
            quotient = b.div(joint, part.with_args(part.args[1]))
            found[throughout(b.rel(part, "=", quotient), binders)] = None
    return list(found)
