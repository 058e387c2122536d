"""A move of one's own. It only proposes the next line, which the kernel then checks."""

import sympy

import derive
from derive.steps import solve_for


@derive.step
def partial_fractions(line, variable: sympy.Symbol):
    """Split the right side into partial fractions."""
    return sympy.Eq(line.lhs, sympy.apart(line.rhs, variable))


d = derive.Derivation("The slope of the logit, in partial fractions")
d.assume("0 < p < 1")
d.assume("s p (1 - p) = 1")
d.apply(solve_for("s"))
d.apply(partial_fractions("p"))
proof = d.qed(r"s = \frac{1}{p} + \frac{1}{1 - p}")
