"""The values of a formula along one of its variables, for drawing."""

from collections.abc import Iterable, Mapping

from flint import fmpq

from derive.errors import DeriveError
from derive.kernel import numeric
from derive.kernel.numeric import Number
from derive.kernel.sizes import at_sizes
from derive.terms import Term

_BITS = 128


def curve(
    term: Term, variable: Term, points: Iterable[float], fixed: Mapping[Term, float]
) -> list[float | None]:
    """None stands for a point at which the formula has no value."""
    sizes = [(name.name, int(n)) for name, n in fixed.items() if name.op == "var" and n == int(n)]
    formula = at_sizes(term, sizes)
    known = {name: _exactly(value) for name, value in fixed.items()}
    with numeric.precision(_BITS):
        return [_value(formula, {**known, variable: _exactly(point)}) for point in points]


def _exactly(value: float) -> Number:
    return fmpq(*float(value).as_integer_ratio())


def _value(formula: Term, known: dict[Term, Number]) -> float | None:
    try:
        return float(numeric.evaluate(formula, known))
    except DeriveError:
        return None
