"""Numbers that satisfy the assumptions of each catalog entry, made without `derive`."""

import random
from fractions import Fraction

import oracle

from derive.kernel.record import DEFINITION

mp = oracle.mp


class _Any(dict):
    """Whatever no assumption speaks of is any real number."""

    def __init__(self, seed):
        super().__init__()
        self.seed = seed

    def __missing__(self, key):
        return Fraction(random.Random(f"{self.seed} {key}").randint(-2000, 2000) * 2 + 1, 1999)


def _distribution(count, chance):
    weights = [chance.randint(1, 50) for _ in range(count)]
    return [Fraction(weight, sum(weights)) for weight in weights]


def _joint(values, event, part, count, chance):
    """One event, and a partition into `count` parts."""
    cells = _distribution(2 * count, chance)
    values[f"P({event})"] = sum(cells[:count])
    for n in range(count):
        name, both = part(n + 1), cells[n]
        values[f"P({name})"] = both + cells[count + n]
        values[f"P({'&'.join(sorted([event, name]))})"] = both
        values[f"P({event}|{name})"] = both / values[f"P({name})"]
        values[f"P({name}|{event})"] = both / values[f"P({event})"]


def world(record, size, seed=0):
    """Values for a proof with `size` classes, parts, samples and features."""
    title, chance = record.title.key.removeprefix("title."), random.Random(f"{size} {seed}")
    values = _Any(f"{size} {seed}")
    values.update(dict.fromkeys("KnND", size), **dict.fromkeys("ij", seed % size + 1))
    unit = _distribution(2, chance)[0]
    values["q"] = unit  # the argument in the definition of the logit
    if title in ("sigmoid", "odds-to-probability", "probability-to-logit", "logit-to-odds"):
        values["y"] = max(unit, 1 - unit) if seed % 2 else min(unit, 1 - unit)
    elif title in ("odds", "sigmoid-undoes-logit"):
        values["p"] = unit
    elif title == "sigmoid-increasing":
        values["b"] = values["a"] + unit
    elif title in ("softmax", "posterior-softmax"):
        _joint(values, "X", "C_{}".format, size, chance)
        if title == "softmax":
            ratios = [values[f"P(C_{n + 1}|X)"] / values[f"P(C_{size}|X)"] for n in range(size)]
            values["z"] = [mp.log(mp.mpf(r.numerator) / r.denominator) for r in ratios]
    elif title == "bayes":
        _joint(values, "X", lambda n: "Y" if n == 1 else "Z", 2, chance)
    elif title == "total-probability":
        _joint(values, "A", "B_{}".format, size, chance)
    elif title in ("true-odds", "odds-of-two-classes"):
        _joint(values, "X", "C_{}".format, size if title == "true-odds" else 2, chance)
    elif title == "odds-of-three-classes":
        values.update({f"P(C_{n + 1})": Fraction(3 - n, 6) for n in range(3)})
    elif title == "cross-entropy-gradient":
        values["y"] = _distribution(size, chance)
    elif title == "gaussian-logit":
        values.update({"σ": 1 + unit, "ϕ": unit})
    return values


def definitions(record):
    return [step.statement for step in record.steps if step.certificate[:1] == DEFINITION]
