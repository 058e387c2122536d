"""`--plot`: evaluates the proved formulas of a catalog entry, and has them drawn."""

import os

from derive import catalog, limits
from derive.cli.output import write_file
from derive.errors import DeriveError, LimitExceeded
from derive.prover.sampling import curve
from derive.render.plot import FORMATS, Curve, Panel, figure
from derive.terms import Term
from derive.terms import build as b

_STEPS = 240
_LOGITS = [-6 + 12 * n / _STEPS for n in range(_STEPS + 1)]
_PROBABILITIES = [n / _STEPS for n in range(1, _STEPS)]
_SHORT_LIST = 5


def draw(name: str, classes: int | None, path: str) -> None:
    kind = os.path.splitext(path)[1].lower()[1:]
    if kind not in FORMATS:
        raise DeriveError(f"cannot tell what to draw {path} as: end it with .png, .svg or .pdf")
    if (classes or 0) > limits.PLOTTED_CLASSES:
        raise LimitExceeded(f"a plot shows at most {limits.PLOTTED_CLASSES} classes")
    equations = catalog.curves(name, classes)
    if catalog.find(name).plot == "sigmoid":
        panels = list(map(_function, equations, (_LOGITS, _PROBABILITIES)))
    else:
        panels = [_classes(equations)]
    write_file(path, figure(panels, kind))


def _function(equation: Term, points: list[float]) -> Panel:
    left, right = equation.args
    (variable,) = map(b.var, right.free)
    return Panel(equation, variable, points, [Curve(left, curve(right, variable, points, {}))])


def _classes(equations: tuple[Term, ...]) -> Panel:
    """The first logit varies. The others count down to 0 by halves, so that no two curves meet."""
    entries = (part for part in equations[0].args[1].walk() if part.op == "entry")
    first, *others = dict.fromkeys(entries)
    fixed = {logit: n / 2 for n, logit in enumerate(reversed(others))}
    points = [point + len(others) / 2 for point in _LOGITS]
    curves = [Curve(eq.args[0], curve(eq.args[1], first, points, fixed)) for eq in equations]
    values = [b.rel(logit, "=", Term("num", (), f"{fixed[logit]:g}")) for logit in others]
    if len(values) > _SHORT_LIST:
        values[2:-1] = [Term("num", (), "…")]
    title = equations[0] if len(others) <= _SHORT_LIST else equations[0].args[0]
    return Panel(title, first, points, curves, b.all_of(*values))
