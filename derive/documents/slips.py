"""Decide whether a step that has no proof is wrong. A false alarm costs more than a miss.

A counterexample alone is not enough, since the prose may supply a fact that no formula states.
The step must also be one small edit away from a true one, or be plain algebra on the same names.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from derive.documents.edits import Edit, edits_of
from derive.documents.facts import Fact, keys_of
from derive.documents.lowering import is_random
from derive.documents.posing import Posed, Setting, pose
from derive.documents.trials import Trial, Unknowns
from derive.errors import DeriveError
from derive.prover.decide import decide
from derive.prover.decision import Decision, Instance, Status
from derive.reader.context import mapped
from derive.terms import Term
from derive.terms import build as b

_LARGEST = 400
"""Nodes of a claim that edits are tried on."""
_FUNCTIONS = frozenset("fghFG")


class Latitude(NamedTuple):
    """How much it takes to call a step wrong, given its place in the argument."""

    kinds: frozenset[str]
    """The kinds of edit that count as undoing a slip."""
    copies: bool
    """Whether an edit counts if all that it makes is a copy of the other side, or of a fact."""
    algebra: bool
    """Whether the step can be wrong with no edit at hand."""


class Slip(NamedTuple):
    counterexample: Instance
    edit: Edit | None
    """An edit after which the step is proved."""
    on_left: bool = False


def attempt(
    claim: Term, givens: list[Term], effort: float = 0.1, *, refute: bool = False
) -> Decision | None:
    try:
        return decide(claim, givens, prefer_conditions=True, effort=effort, refute=refute)
    except DeriveError:
        return None


def is_proved(decision: Decision | None) -> bool:
    return decision is not None and decision.status in (Status.PROVED, Status.CONDITIONAL)


Trials = dict[tuple[Term, ...], tuple[Unknowns, Trial]]


def tried(posed: Posed, trials: Trials) -> tuple[Unknowns, Trial]:
    if (key := (posed.claim, *posed.givens)) not in trials:
        unknowns = Unknowns(posed)
        trials[key] = unknowns, Trial(unknowns.claim, unknowns.givens)
    return trials[key]


def find_slip(
    claim: Term,
    facts: list[Fact],
    fewer: list[Fact],
    setting: Setting,
    latitude: Latitude,
    trials: Trials,
    *,
    must_explain: bool,
) -> Slip | None:
    """`facts` all bear on the claim; `fewer` will do if no numbers can be found for them all."""
    parts = list(claim.walk())
    if len(parts) > _LARGEST or any(map(_is_beyond_numbers, parts)):
        return None
    heads = {fact.head.name for fact in facts if fact.is_equation}
    if any(p.op == "diff" and p.args[1].name in heads for p in parts):
        return None  # which of its definitions a writer holds fixed is anyone's guess
    if pose(claim, [], setting).claim != pose(claim, [], setting, as_scalars=True).claim:
        latitude = latitude._replace(kinds=latitude.kinds & {"sign"}, algebra=False)
    for chosen in (facts, fewer)[: 1 + (facts != fewer)]:
        posed = pose(claim, chosen, setting, as_scalars=True)
        unknowns, trial = tried(posed, trials)
        if trial.points:
            break
        latitude = latitude._replace(algebra=False)
    if not trial.fails or _is_rounding(claim, posed):
        return None
    if not must_explain:
        found = _counterexample(posed, unknowns)
        return found and Slip(found, None)
    edits = (
        (edit, edited)
        for edit, edited in _edited(claim, chosen, setting, latitude)
        if trial.holds(unknowns.replace(posed.lowering.statement(setting.renamed(edited))))
    )
    true = (pair for pair in islice(edits, 6) if _is_true(pair[1], chosen, setting))
    mending, mended = next(true, (None, claim))
    if mending and not _has_real_values(unknowns, trial):
        return None
    if not mending and not (latitude.algebra and _is_algebra(claim, unknowns, trial, setting)):
        return None
    if not (found := _counterexample(posed, unknowns)):
        return None
    return Slip(
        _to_the_point(found, pose(claim, fewer, setting, as_scalars=True)),
        mending,
        mended.args[0] != claim.args[0],
    )


def _to_the_point(instance: Instance, posed: Posed) -> Instance:
    """Leave out the values that only remote facts need."""
    names = {p.name.replace("'", "") for term in (posed.claim, *posed.givens) for p in term.walk()}
    return instance._replace(
        values=tuple(pair for pair in instance.values if pair[0].name.replace("'", "") in names),
        functions=tuple(f for f in instance.functions if f.args[0].name in names),
    )


def _is_true(claim: Term, facts: list[Fact], setting: Setting) -> bool:
    # Facts that the claim does not need can hide a proof of it.
    for some in ([], facts)[: 1 + bool(facts)]:
        posed = pose(claim, some, setting._replace(granted=None))
        if not tried(posed, {})[1].fails and is_proved(attempt(posed.claim, posed.givens)):
            return True
    return False


def _is_beyond_numbers(part: Term) -> bool:
    if part.op == "opaque":
        return part.name.startswith(("const", "series", "…", "?", "integral", '"'))
    return part.op in ("integral", "limit") or part == b.INFINITY


def _edited(
    claim: Term, facts: list[Fact], setting: Setting, latitude: Latitude
) -> Iterator[tuple[Edit, Term]]:
    left, right = claim.args
    written = {side for fact in facts for side in fact.statement.args}
    everything = Term("add", (claim, *(fact.statement for fact in facts)))
    kinds = latitude.kinds - ({"index"} if any(map(is_random, claim.walk())) else set())
    for side, other in ((right, left), (left, right)):
        for edit in edits_of(side, everything, setting.notation):
            is_copy = edit.result == other or {edit.result, other} <= written
            if edit.kind == "index" and _cancellations(edit.result) > _cancellations(side):
                continue  # that is how a fact such as p(a) = p(b) looks
            if edit.kind in kinds and (latitude.copies or not is_copy):
                yield edit, claim.with_args(*((other, edit.result)[:: 1 if side is right else -1]))


def _cancellations(term: Term) -> int:
    """How often `term` divides something by itself or takes it from itself."""
    return sum(
        (part.op == "div" and part.args[0] == part.args[1])
        or (part.op == "add" and any(b.neg(arg) in part.args for arg in part.args))
        for part in term.walk()
    )


def _has_real_values(unknowns: Unknowns, trial: Trial) -> bool:
    """Whether the claim's failure is the same whatever its opaque terms are worth.

    Probabilities and the values of a function such as f can be any numbers. Other notation cannot.
    """
    fixed = {
        name
        for name, meaning in unknowns.meanings.items()
        if meaning.op != "prob" and meaning.name.rstrip("'") not in _FUNCTIONS
    }
    gap = b.sub(*unknowns.claim.args)
    moved = mapped(gap, lambda part: b.mul(b.TWO, part) if part.name in fixed else part)
    return moved == gap or trial.holds(b.rel(gap, "=", moved))


def _is_rounding(claim: Term, posed: Posed) -> bool:
    """Whether a claim with decimals holds to as many places as they show, or very nearly."""
    places = [
        len(p.name.partition(".")[2]) for p in claim.walk() if p.op == "num" and "." in p.name
    ]
    if not places:
        return False
    left, right = posed.claim.args
    slack = b.add(b.number(1, 10 ** min(places)), b.div(b.fn("abs", right), b.number(50)))
    return not Trial(b.rel(b.fn("abs", b.sub(left, right)), "<=", slack), posed.givens).fails


def _is_algebra(claim: Term, unknowns: Unknowns, trial: Trial, setting: Setting) -> bool:
    """Whether both sides speak of the same numbers, and no usual unstated fact would join them."""
    left, right = (keys_of(side, setting.notation) for side in claim.args)
    is_derivative = claim.args[0].op == "diff" and claim.args[0].args[0].op not in ("var", "call")
    if setting.granted is not None or is_derivative or not (left | right):
        if left != right and not (is_derivative and right <= left):
            return False
    parts = list(unknowns.claim.walk())
    if any(part.name in unknowns.meanings for part in parts) or any(map(is_random, claim.walk())):
        return False
    if _may_use_another_base(parts) or any(p.op in ("transpose", "open") for p in claim.walk()):
        return False
    sums = {part: None for part in parts if part.op == "sum"}
    for total, value in ((total, value) for total in sums for value in (b.ZERO, b.ONE)):
        if trial.holds(mapped(unknowns.claim, lambda p, t=total, v=value: v if p == t else p)):  # type: ignore[misc]
            return False
    usual = [b.rel(b.var(name), ">", b.ZERO) for name in sorted(unknowns.claim.free)]
    for total in sums:
        index, _, _, body = total.args[:4]
        for entry in {p: None for p in body.walk() if p.op == "entry" and p.args == (index,)}:
            to_one = b.rel(total.with_args(*total.args[:3], entry), "=", b.ONE)
            if not Trial(unknowns.claim, [*unknowns.givens, to_one]).fails:
                return False
    return Trial(unknowns.claim, [*unknowns.givens, *usual]).fails


def _may_use_another_base(parts: list[Term]) -> bool:
    if not any(part.name == "log" and len(part.args) == 1 for part in parts):
        return False
    logarithms = [part for part in parts if part.op == "fn" and part.name in ("log", "ln")]
    powers = any(part.op == "pow" and part.args[0].op == "num" for part in parts)
    return powers or any(len(log.args) == 2 or not log.free for log in logarithms)


def _counterexample(posed: Posed, unknowns: Unknowns) -> Instance | None:
    for claim, givens in dict.fromkeys(
        [(posed.claim, tuple(posed.givens)), (unknowns.claim, tuple(unknowns.givens))]
    ):
        decision = attempt(claim, list(givens), refute=True)
        if is_proved(decision):
            return None
        if decision and decision.counterexample:
            return unknowns.restored(decision.counterexample)
    return None
