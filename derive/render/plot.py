"""Figures of formulas. The caller works out the points; every label is a formula."""

from collections.abc import Sequence
from io import BytesIO
from typing import NamedTuple

from derive.errors import DeriveError
from derive.render import latex
from derive.terms import Term

FORMATS = ("png", "svg", "pdf")


class Curve(NamedTuple):
    name: Term
    values: Sequence[float | None]


class Panel(NamedTuple):
    title: Term
    variable: Term
    points: Sequence[float]
    curves: Sequence[Curve]
    fixed: Term | None = None
    """The values of whatever does not vary."""


def figure(panels: Sequence[Panel], kind: str) -> bytes:
    """The panels side by side, as a file of one of `FORMATS`."""
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise DeriveError(
            "plots need matplotlib, which is in the extra 'plot': "
            'run pip install ".[plot]" in a clone of derive, or pip install matplotlib'
        ) from None
    drawing = Figure(figsize=(9, 4.2), layout="constrained")
    for place, panel in enumerate(panels, 1):
        axes = drawing.add_subplot(1, len(panels), place)
        for curve in panel.curves:
            heights = [float("nan") if value is None else value for value in curve.values]
            axes.plot(panel.points, heights, label=_label(curve.name), linewidth=2)
        fixed = "" if panel.fixed is None else f"      ({_label(panel.fixed)})"
        axes.set_title(_label(panel.title), fontsize=15, pad=22)
        axes.set_xlabel(_label(panel.variable) + fixed, fontsize=12)
        axes.grid(alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
        if len(panel.curves) > 1:
            axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
        else:
            axes.set_ylabel(_label(panel.curves[0].name), fontsize=12)
    file = BytesIO()
    drawing.savefig(file, format=kind, dpi=150)
    return file.getvalue()


def _label(term: Term) -> str:
    """Matplotlib reads a part of LaTeX, in which these are spelt otherwise."""
    formula = latex.formula(term).replace(r"\frac", r"\dfrac").replace(r"\;\land\;", r",\;")
    return f"${formula}$"
