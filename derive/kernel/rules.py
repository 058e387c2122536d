"""What a certificate may infer.

A certificate is a list of inferences. Each adds to the context or changes the goal, and at the end
the goal has to be evident (see `Context.has`). Whatever a rule takes as a premise has to be evident
too, so a certificate can point the way but cannot assert anything.

| Rule | Terms | Does |
|---|---|---|
| have | S | Proves S by its own certificate, then knows it. |
| fix | v | Turns a `∀` goal into its instance at a new variable v. |
| suppose | | Turns the goal `H ⟹ C` into C, knowing H. |
| cases | R | Proves the goal once knowing the relation R, and once its negation. |
| induct | | Proves a `∀` goal at its first index, and at each index from the one before. |
| absurd | R | Closes a case in which the evident relation R is evidently false too. |
| instance | S, t | Knows the `∀` statement S at t, which is in its range. |
| rewrite | `a = t` | Puts t for the atom a, in every context and under sums. It may be a `∀`. |
| sum, prod | S | Adds up, or multiplies, both sides of the `∀` relation S over its range. |
| combine | m, R, … | Knows the sign of the sum of each m times the gap of its relation R. |
| law | t, … | Knows an entry of `laws`. |
| lemma | name, t, … | Knows the conclusion of a lemma, with each t for its name. |
"""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from derive.kernel import lemmas
from derive.kernel.context import Context
from derive.kernel.definitions import Usage
from derive.kernel.errors import NotEstablished, Undefined
from derive.kernel.laws import LAWS
from derive.kernel.numeric import SIGNS_OF, ZERO, signs_of_product, signs_of_sum
from derive.kernel.record import Certificate, Inference, Record
from derive.terms import Term
from derive.terms import build as b
from derive.terms.shape import fault_in
from derive.terms.substitution import body_at
from derive.terms.tree import STATEMENTS

_RELATION_OF = {signs: relation for relation, signs in SIGNS_OF.items()}


class Setting(NamedTuple):
    """What the rules need of the proof around a step."""

    in_use: Usage
    lemmas: Sequence[Record]


def establish(context: Context, goal: Term, certificate: Certificate, setting: Setting) -> None:
    """Check that `certificate` proves `goal`. The context is used up."""
    remaining: Term | None = goal
    if certificate:
        # What is evident stays so, and side conditions are often plainer before any rewriting.
        context.signs.quickly(context.has, b.defined(goal))
    for inference in certificate:
        if remaining is None:
            raise NotEstablished("the certificate goes on after its goal is proved")
        for term in inference.terms:
            if fault := fault_in(term, statement=term.op in STATEMENTS):
                raise NotEstablished(f"the certificate holds a malformed formula: {fault}")
        remaining = infer(context, remaining, inference, setting)
    if remaining is not None and not (context.supposed and context.absurd):
        require(context, remaining)
    if not context.supposed and context.facts.absurd:
        raise NotEstablished("the assumptions contradict each other")


def require(context: Context, statement: Term) -> None:
    if statement.op not in STATEMENTS:
        raise NotEstablished("a premise is not a statement")
    if (doubt := context.first_doubt(statement)) is not None:
        is_own = doubt in b.conjuncts(statement)
        cause = "it does not follow" if is_own else "a side condition does not follow"
        raise NotEstablished(cause, doubt, _residual(context, doubt) if is_own else None)


def _residual(context: Context, statement: Term) -> Term | None:
    relation = b.unquantified(statement)[1]
    try:
        return context.atoms.term(context.gap(relation)) if relation.op == "rel" else None
    except Undefined:
        return None


def infer(context: Context, goal: Term, inference: Inference, setting: Setting) -> Term | None:
    """Apply one rule. Returns the goal that remains, if any does."""
    match inference:
        case Inference("have", (statement,), (proof,), "") if statement.op in STATEMENTS:
            establish(context.child(), statement, proof, setting)
            context.add(statement)
        case Inference("fix", (Term("var") as new,), (), "") if goal.op == "forall":
            return _fix(context, goal, new, setting)
        case Inference("suppose", (), (), "") if goal.op == "implies":
            require(context, b.defined(goal.args[0]))
            suppose(context, goal.args[0])
            return goal.args[1]
        case Inference("cases", (Term("rel") as relation,), (_, _) as proofs, ""):
            require(context, b.defined(relation))
            for hypothesis, proof in zip((relation, b.negation(relation)), proofs, strict=True):
                establish(suppose(context.child(), hypothesis), goal, proof, setting)
            return None
        case Inference("induct", (), (_, _) as proofs, "") if goal.op == "forall":
            for part, proof in zip(induction_goals(context, goal), proofs, strict=True):
                establish(context.child(), part, proof, setting)
            return None
        case Inference("absurd", (Term("rel") as relation,), (), ""):
            require(context, relation)
            if not context.is_impossible(relation):
                raise NotEstablished("this case has not been shown impossible", relation)
            if not context.supposed:
                raise NotEstablished("the assumptions contradict each other")
            return None
        case Inference("instance", (Term("forall") as statement, value), (), ""):
            _require_quantities(value)
            require(context, b.all_of(statement, b.within(value, *statement.args[1:3])))
            context.add(context.at(statement, value))
        case Inference("rewrite", (equation,), (), "") if _is_equation(equation):
            require(context, equation)
            context.rewrite(equation)
        case Inference("sum" | "prod" as op, (Term("forall") as statement,), (), ""):
            require(context, statement)
            context.add(_over_range(context, op, statement))
        case Inference("combine", terms, (), "") if terms and len(terms) % 2 == 0:
            context.add(_combination(context, terms[::2], terms[1::2]))
        case Inference("law", terms, (), name) if (name, len(terms)) in LAWS:
            context.add(_law(context, name, terms))
        case Inference("lemma", terms, (), name):
            premises, conclusion = lemmas.applied(context, setting.lemmas, name, terms)
            for premise in (*premises, b.defined(conclusion)):
                require(context, premise)
            context.add(conclusion)
        case _:
            raise NotEstablished(f"the rule {inference.rule[:20]!r} does not apply in this form")
    return goal


def suppose(context: Context, hypothesis: Term) -> Context:
    context.supposed = True
    context.add(hypothesis)
    return context


def _fix(context: Context, goal: Term, new: Term, setting: Setting) -> Term:
    known = (goal, *context.stated)
    if setting.in_use.covers(new) or any(new.name in statement.free for statement in known):
        raise NotEstablished(f"{new.name} is already in use, so it cannot stand for any index")
    _, lower, upper, _ = goal.args
    for limit in (lower, upper):
        if not b.is_infinite(limit):
            require(context, b.integer(limit))
    suppose(context, b.within(new, lower, upper))
    return body_at(goal, new)


def induction_goals(context: Context, goal: Term) -> tuple[Term, Term]:
    index, lower, upper, body = goal.args
    require(context, b.integer(lower))
    last = upper if upper == b.INFINITY else b.sub(upper, b.ONE)
    following = context.at(goal, b.add(index, b.ONE))
    return context.at(goal, lower), b.forall(index, lower, last, b.implies(body, following))


def _is_equation(statement: Term) -> bool:
    body = b.unquantified(statement)[1]
    return body.op == "rel" and body.name == "=" and not any(map(b.is_infinite, body.args))


def _require_quantities(*terms: Term) -> None:
    if any(term.op in STATEMENTS for term in terms):
        raise NotEstablished("a statement stands where a quantity should be")


def _over_range(context: Context, op: str, statement: Term) -> Term:
    binders, body = b.unquantified(statement)
    finite = not {*body.args, *(limit for binder in binders for limit in binder)} & {*b.INFINITIES}
    allowed = ("=",) if op == "prod" else ("=", "<", "<=", ">", ">=")
    if body.op != "rel" or body.name not in allowed or not finite:
        raise NotEstablished("this statement cannot be taken over its whole range", statement)
    has_terms = len(binders) == 1 and context.has(b.rel(binders[0][1], "<=", binders[0][2]))
    left, right = body.args
    for binder in reversed(binders):
        left, right = Term(op, (*binder, left)), Term(op, (*binder, right))
    return b.rel(left, _RELATION_OF[SIGNS_OF[body.name] | (0 if has_terms else ZERO)], right)


def _combination(context: Context, multipliers: Sequence[Term], relations: Sequence[Term]) -> Term:
    _require_quantities(*multipliers)
    terms, signs = [], []
    for multiplier, relation in zip(multipliers, relations, strict=True):
        if relation.op != "rel" or any(map(b.is_infinite, relation.args)):
            raise NotEstablished("only relations between numbers can be combined")
        require(context, b.all_of(b.defined(multiplier), relation))
        terms.append(b.mul(multiplier, b.sub(*relation.args)))
        own = SIGNS_OF[relation.name]
        signs.append(
            own if own == ZERO else signs_of_product(own, context.signs.as_written(multiplier))
        )
    if (result := _RELATION_OF.get(reduce(signs_of_sum, signs))) is None:
        raise NotEstablished("the combination has no definite sign")
    return b.rel(b.add(*terms), result, b.ZERO)


def _law(context: Context, name: str, terms: tuple[Term, ...]) -> Term:
    _require_quantities(*terms)
    # Laws move terms in and out of a binder's scope, which a derivative does not allow.
    has_derivative = any(part.op == "diff" for term in terms for part in term.walk())
    statement = None if has_derivative else LAWS[name, len(terms)](*terms)
    if statement is None or any(b.INFINITY in term.walk() for term in terms):
        raise NotEstablished(f"the law {name!r} does not apply to these terms")
    require(context, b.defined(statement))
    return statement
