"""Using one line in another: substitution, special cases and lemmas."""

from collections.abc import Iterable, Mapping

from derive.bridge import parts
from derive.bridge.matching import occurrence
from derive.bridge.walking import Walk, quantities
from derive.context import Context, shown
from derive.kernel.record import Phrase
from derive.line import unframed
from derive.proof import Proof
from derive.registry import Proposal
from derive.steps._arithmetic import cancelled, has_common_factor, with_plain_indices
from derive.steps._move import move, noted, rewriting
from derive.terms import Term, substitution
from derive.terms import build as b
from derive.terms.substitution import NAMED
from derive.terms.tree import BINDERS


def _everywhere(term: Term) -> Iterable[int]:
    """Subscripts and limits too, but not a bound index or the variable of a derivative."""
    return (0,) if term.op == "diff" else range(term.op in BINDERS, len(term.args))


def _not_exponents(term: Term) -> Iterable[int]:
    return (0,) if term.op == "pow" else quantities(term)


def _replace(context: Context, line: object, *, reverse: bool) -> tuple[Term, Term, bool]:
    """The rewritten statement, the equation that was used, and whether that is a definition."""
    frame, equation = unframed(context.cite(line))
    if equation.op != "rel" or equation.name != "=":
        context.refuse(f"{shown(equation)} is not an equation")
    old, new = equation.args[::-1] if reverse else equation.args
    definition = context.definition(line)
    variables = frozenset(part.args[0].name for part in frame if part.op == "forall") & old.free
    if definition and definition.head.op == "call":
        variables = definition.parameters & old.free
    if old.op == "var" and variables:
        context.refuse(f"{shown(old)} stands for every index, so it would match anything")
    context.extend(p for p in frame if p.op != "forall" or p.args[0].name not in variables)

    instances = set()

    def change(term: Term) -> Term | None:
        if (found := occurrence(old, term, variables)) is None:
            return None
        values, put = found
        instances.add(with_plain_indices(substitution.substitute(equation, values)))
        return put(with_plain_indices(substitution.substitute(new, values)) if values else new)

    places = (
        _not_exponents if parts.is_number(old) else _everywhere if old.op == "var" else quantities
    )
    statement = context.rewrite(
        change,
        "{} does not occur in it",
        old,
        upward=True,
        places=places,
        avoid=equation.free - variables,
    )
    if len(instances) == 1 and equation.args[0].op != "call":  # the note names p_i, not p_k
        (equation,) = instances
    return statement, equation, definition is not None


@move(r"""
area = d.assume(r"A = \pi r^2")
d.assume(r"V = A h")
d.apply(substitute(area))
""")
def substitute(context: Context, equation: object, *more: object) -> Proposal:
    """Put the right side of the line `equation` wherever its left side occurs, then `more` of them.

    The definition of a function is used at any argument, and a `∀` line at any index, under sums
    too. The left side may be some of the terms of a sum or some of the factors of a product.
    """
    for line in (equation, *more):
        statement, used, defines = _replace(context, line, reverse=False)
    hint = rewriting(context, equation, *more)
    if more:
        return noted(statement, "substitute_several", hint=hint)
    key = "unfold" if defines and used.args[0].op == "call" else "substitute"
    return noted(statement, key, used.args[0], hint=hint)


@move(r"""
mean = d.define(r"m = \frac{a + b}{2}")
d.start(r"\left(\frac{b + a}{2}\right)^2 - a b")
d.apply(recognize(mean))
""")
def recognize(context: Context, equation: object) -> Proposal:
    """Put the left side of the line `equation` wherever its right side occurs.

    This is `substitute` the other way round. A number is not replaced in an exponent, a subscript
    or a limit.
    """
    statement, used, defines = _replace(context, equation, reverse=True)
    hint = rewriting(context, equation)
    if parts.is_number(used.args[1]):
        return noted(statement, "replace_number", *used.args, hint=hint)
    key = "recognize" if defines or used.args[0].op in NAMED else "rewrite"
    return noted(statement, key, used.args[0], hint=hint)


@move(r"""
d.assume(r"\forall k \in \{1, \dots, n\}: a_{k+1} = 2 a_k")
d.apply(set_index("k", "1"))
""")
def set_index(context: Context, index: object, value: object) -> Proposal:
    """Take a `∀` line at one `value` of its index. A fraction that becomes `x/x` is cancelled."""
    name, term = context.name(index), context.term(value)
    before = set(context.statement.walk())
    context.release(name, term)

    def tidy(part: Term) -> Term | None:
        new = part.op == "div" and part not in before and has_common_factor(part)
        return cancelled(part) if new else None

    statement = Walk(tidy, upward=True)(with_plain_indices(context.statement))
    if statement.name == "=" and parts.is_number(statement.args[0]):
        statement = statement.with_args(*statement.args[::-1])
    return noted(statement, "set_index", b.rel(name, "=", term), hint=())


@move(r"""
lemma = Derivation("A square is not negative")
lemma.apply(state_sign("t^2"))
d.apply(use_lemma(lemma.qed(), {"t": "a - b"}))
""")
def use_lemma(
    context: Context, proof: Proof, meanings: Mapping[object, object] | None = None, *lines: object
) -> Proposal:
    """State the conclusion of another proof, with `meanings` for its names.

    A name is a letter or a whole family, as in `{"B_i": "C_i"}`. The lemma's assumptions and
    definitions must follow from `lines` and from the assumptions that are not equations.
    """
    if not isinstance(proof, Proof) or len(proof.records) != 1:
        context.refuse("a lemma is one Proof, from qed or from the `parts` of several")
    given = {context.term(name): context.term(value) for name, value in (meanings or {}).items()}
    for name in given:
        if name.op not in NAMED or any(arg.op != "var" for arg in name.args):
            context.refuse(f"{shown(name)} is not a letter, a family such as z_i, or a function")
    for line in lines:
        context.cite(line)
    statement = substitution.instantiate(proof.record.conclusion, given)
    statement = Walk(_plain_signs, upward=True)(with_plain_indices(statement))
    return Proposal(statement, Phrase("move.use_lemma"), lemma=(proof.record, given))


def _plain_signs(term: Term) -> Term | None:
    return parts.total(term.args) if term.op == "add" else None
