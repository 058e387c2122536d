"""Random claims, and a check of their verdicts that shares no arithmetic with the kernel.

`python tests/prover/claims.py COUNT [FIRST_SEED]` checks many more than the suite does.
"""

import sys
from collections import Counter
from fractions import Fraction
from pathlib import Path
from random import Random

sys.path.append(str(Path(__file__).parents[1]))

import oracle

from derive.errors import DeriveError
from derive.kernel.replay import replay
from derive.prover.decide import decide
from derive.render.latex import formula
from derive.terms import Term
from derive.terms import build as b
from derive.terms.substitution import body_at, substitute

X, Y, K, FREE = (b.var(name) for name in "xyKi")
VALUES = [
    0,
    0,
    1,
    1,
    -1,
    2,
    -2,
    3,
    Fraction(1, 2),
    Fraction(-1, 2),
    Fraction(5, 7),
    Fraction(-7, 3),
]


def random_term(random, depth, indices=(FREE,)):
    def inner(more=()):
        return random_term(random, depth - random.randint(1, 2), (*indices, *more))

    if depth <= 0:
        index = random.choice([indices[-1], indices[-1], *indices, K, b.ONE])
        entries = [b.entry(random.choice("ac"), index) for _ in range(3)]
        return random.choice([X, X, Y, b.number(random.randint(0, 3)), *entries, index])
    kind = random.choice("++--***//^^elatrssspdD@")
    if kind in "+-*/":
        return {"+": b.add, "-": b.sub, "*": b.mul, "/": b.div}[kind](inner(), inner())
    if kind == "^":
        exponents = [b.TWO, b.TWO, b.number(3), b.number(-1), b.number(1, 2), b.ZERO, K, Y]
        return b.power(inner(), random.choice([*exponents, b.sub(K, b.ONE), indices[-1]]))
    if kind in "elat":
        return b.fn({"e": "exp", "l": "log", "a": "abs", "t": "tanh"}[kind], inner())
    if kind == "r":
        return Term("root", (inner(), b.number(random.choice([2, 2, 3]))))
    if kind in "sp":
        index = b.var(random.choice("ijk"))
        lower = random.choice([b.ONE] * 4 + [b.ZERO, b.TWO, indices[-1]])
        upper = random.choice([K] * 4 + [b.sub(K, b.ONE), b.add(K, b.ONE), b.TWO, indices[-1]])
        skipped = [indices[-1]] * (random.random() < 0.1)
        return Term(
            "sum" if kind == "s" else "prod", (index, lower, upper, inner([index]), *skipped)
        )
    if kind == "d":
        return Term("delta", (indices[-1], random.choice([*indices, K, b.ONE])))
    if kind == "D":
        body = b.mul(b.ONE, inner())  # a bare name under a derivative would be opaque
        return Term("diff", (body, random.choice([X, b.entry("a", indices[0])])), "d")
    return b.neg(inner())


def textbook_rewrites(random, t):
    """What a person might turn `t` into: some always right, some only under a condition."""
    other = random_term(random, 0)
    yield from (b.div(b.mul(t, other), other), b.sub(b.add(t, other), other))
    yield from (
        b.exp(b.fn("log", t)),
        b.fn("log", b.exp(t)),
        Term("root", (b.power(t, b.TWO), b.TWO)),
    )
    for _ in range(4):
        match t:
            case Term("mul", (u, Term("add", parts))):
                yield b.add(*(b.mul(u, part) for part in parts))
            case Term("add" | "mul", parts):
                yield t.with_args(*parts[::-1])
            case Term("div", (Term("add", parts), v)):
                yield b.add(*(b.div(part, v) for part in parts))
            case Term("div", (u, v)):
                yield b.div(b.ONE, b.div(v, u))
            case Term("fn", (Term("mul", parts),), "log"):
                yield b.add(*(b.fn("log", part) for part in parts))
            case Term("fn", (Term("pow", (u, v)),), "log"):
                yield b.mul(v, b.fn("log", u))
            case Term("fn", (Term("add", parts),), "exp"):
                yield b.mul(*map(b.exp, parts))
            case Term("fn" | "root" | "pow", (Term("mul" | "div" | "prod") as u, *rest)):
                places = [3] if u.op == "prod" else [0, 1]
                yield u.with_args(
                    *(t.with_args(a, *rest) if n in places else a for n, a in enumerate(u.args))
                )
            case Term("pow", (Term("pow", (u, v)), w)):
                yield b.power(u, b.mul(v, w))
            case Term("pow", (u, v)):
                yield b.mul(u, b.power(u, b.sub(v, b.ONE)))
            case Term("sum" | "prod", (index, lower, upper, body, *skipped)):
                join = b.add if t.op == "sum" else b.mul
                shifted = body_at(t, b.add(index, b.ONE))
                rest = t.with_args(index, lower, b.sub(upper, b.ONE), body, *skipped)
                yield join(rest, body_at(t, upper))
                yield t.with_args(
                    index, b.sub(lower, b.ONE), b.sub(upper, b.ONE), shifted, *skipped
                )
                if body.op in ("add", "mul", "div"):
                    yield body.with_args(
                        *(t.with_args(index, lower, upper, a, *skipped) for a in body.args)
                    )
                    yield body.with_args(
                        t.with_args(index, lower, upper, body.args[0], *skipped), body.args[1]
                    )
                if body.op == t.op:
                    yield body.with_args(*body.args[:3], t.with_args(*t.args[:3], body.args[3]))


def slips(random, t):
    yield from (b.neg(t), b.add(t, b.ONE), random_term(random, 1), b.fn("abs", t))
    yield substitute(t, {"K": b.add(K, b.ONE)})
    yield substitute(t, {"i": K})


def changed(random, term, options):
    """`term` with one part, chosen at random, replaced by one of its `options`."""
    places = {"sum": [3], "prod": [3], "diff": [0], "root": [0], "entry": [], "delta": []}
    inner = places.get(term.op, range(len(term.args)))
    if inner and random.random() < 0.5:
        place, args = random.choice(inner), list(term.args)
        args[place] = changed(random, args[place], options)
        return term.with_args(*args)
    return random.choice(list(options(random, term)))


def random_claim(seed):
    random = Random(seed)
    left = right = random_term(random, random.randint(1, 4))
    for options in [textbook_rewrites] * random.randint(1, 2) + [slips] * (random.random() < 0.3):
        right = changed(random, right, options)
    relations = ["<", "<=", ">", ">=", "!="]
    each = b.var("j")
    givens = [b.within(K, b.ONE, b.INFINITY), b.within(FREE, b.ONE, K)]
    for _ in range(random.choice([0, 1, 1, 2, 3])):
        side = random.choice([X, Y, random_term(random, 1), random.choice([*left.args[-1:], left])])
        side = side if side.free <= {*"xyKi"} and side.op != "diff" else X
        given = b.rel(
            side, random.choice([">", *relations]), random.choice([b.ZERO, b.ZERO, b.ONE, Y])
        )
        family = b.rel(b.entry("a", each), random.choice([">", *relations]), b.ZERO)
        upper = random.choice([K, K, b.sub(K, b.ONE)])
        givens.append(random.choice([given, given, b.forall(each, b.ONE, upper, family)]))
    shape = random.random()
    if shape < 0.2:  # one relation from another, which differs by the same operation on each side
        other, relation = random_term(random, 1), random.choice(["=", "=", *relations])
        factor = random_term(random, 0)
        operate = random.choice(
            [b.mul, b.div, b.add, lambda u, _: b.power(u, b.TWO), lambda u, _: b.fn("log", u)]
        )
        pair = [b.rel(b.mul(b.ONE, left), relation, b.mul(b.ONE, other))]
        pair.insert(
            random.randint(0, 1), b.rel(operate(right, factor), relation, operate(other, factor))
        )
        return pair[0], [*givens, pair[1]]
    if shape < 0.4:
        return b.rel(left, random.choice(relations), random.choice([b.ZERO, b.ONE, right])), givens
    return b.rel(left, "=", right), givens


class RandomValues(dict):
    def __init__(self, random, **fixed):
        super().__init__(fixed)
        self.random = random

    def __missing__(self, key):
        return self.setdefault(key, self.random.choice(VALUES))


def check(seed):
    """The verdict on one random claim, and at how many points mpmath confirmed it."""
    claim, givens = random_claim(seed)
    try:
        decision = decide(claim, givens, effort=0.2)
    except DeriveError:
        return "refused", 0
    place = f"seed {seed}: {[formula(given) for given in givens[2:]]} |- {formula(claim)}"
    if decision.record:
        replay(decision.record)
    if decision.counterexample:
        return "refuted", _confirm_counterexample(decision, place)
    assumptions = decision.record.assumptions if decision.record else decision.assumptions
    random, confirmed = Random(seed), 0
    for _ in range(12 if decision.status != "unknown" or decision.contradictory else 0):
        size = random.randint(1, 3)
        values = RandomValues(random, K=size, i=random.randint(1, size))
        try:
            if all(oracle.is_true(assumption, values) for assumption in assumptions):
                assert not decision.contradictory, f"{place}: the givens hold at {values}"
                if decision.record:
                    assert _is_true_or_too_close(claim, values), f"{place}: false at {values}"
                elif decision.reason.key == "reason.always_false":
                    assert not oracle.is_true(claim, values), f"{place}: true at {values}"
                else:
                    assert not oracle.is_true(b.defined(b.sub(*claim.args)), values), place
                confirmed += 1
        except oracle.Unable:
            continue
    return "contradictory" if decision.contradictory else str(decision.status), confirmed


def _is_true_or_too_close(claim, values):
    """The oracle calls two sides equal when they are within its tolerance."""
    if oracle.is_true(claim, values):
        return True
    sides = b.sub(*claim.args)
    return (
        oracle.is_true(b.rel(sides, "=", b.ZERO), values)
        and abs(oracle.value(sides, values)) > oracle.NOTHING
        and claim.name != "="
    )


def _confirm_counterexample(decision, place):
    values = RandomValues(Random(0))
    try:
        for name, number in decision.counterexample.values:
            if number.exact is None:
                return 0
            indices = ",".join(str(b.integer_value(index)) for index in name.args)
            values[name.name + f"_{indices}" * bool(indices)] = oracle.value(number.exact, {})
        for assumption in decision.assumptions:
            assert (
                _is_true_or_too_close(assumption, values)
                if assumption.op == "rel"
                else oracle.is_true(assumption, values)
            ), f"{place}: a given fails at {values}"
        if oracle.holds(decision.claim, values):
            gap = oracle.value(b.sub(*decision.claim.args), values)
            assert oracle.NOTHING < abs(gap) < oracle.CLOSE, f"{place}: true at {values}"
            return 0
    except oracle.Unable:
        return 0
    except oracle.Undefined:
        raise AssertionError(f"{place}: undefined at {values}") from None
    return 1


if __name__ == "__main__":
    count, first = (*map(int, sys.argv[1:]), 0)[:2]
    verdicts, confirmed = Counter(), Counter()
    for seed in range(first, first + count):
        try:
            status, points = check(seed)
        except Exception as error:
            status, points = "failed", 0
            print(f"seed {seed}: {error!r}", flush=True)
        verdicts[status] += 1
        confirmed[status] += points > 0
    print("verdicts:", dict(verdicts), "\nconfirmed by mpmath:", dict(confirmed))
