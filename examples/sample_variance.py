"""A calculation with sums of symbolic length: the shortcut for the sum of squared deviations."""

from derive import Derivation
from derive.steps import expand, pull_out, simplify, solve_for, split_sum, substitute

d = Derivation("The sum of squared deviations")
d.define(r"m = \frac{1}{n} \sum_{i=1}^n x_i", note="Define the mean")
total = d.apply(solve_for(r"\sum_{i=1}^n x_i"))
d.start(r"\sum_{i=1}^n (x_i - m)^2")
d.apply(expand())
d.apply(split_sum())
d.apply(pull_out())
d.apply(substitute(total))
d.apply(simplify())
proof = d.qed(r"\sum_{i=1}^n (x_i - m)^2 = \sum_{i=1}^n x_i^2 - n m^2")
