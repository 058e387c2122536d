"""The sigmoid from the logit. Print it with `derive run examples/sigmoid_from_logit.py`."""

from derive import Derivation
from derive.steps import define_logit, define_odds, divide_through, exponentiate, solve_for

d = Derivation("Sigmoid from the logit")
d.assume(r"0 < y < 1")
d.apply(define_odds("y"))
d.apply(define_logit("z"))
d.apply(exponentiate())
d.apply(solve_for("y"))
d.apply(divide_through("e^z"))
proof = d.qed(r"y = \frac{1}{1+e^{-z}}")
