"""A derivative, and a proof from the catalog as a lemma."""

import derive
from derive.steps import differentiate, divide_through, recognize, substitute, use_lemma

d = derive.Derivation("The second derivative of softplus")
sigma = d.define(r"\sigma(t) = \frac{1}{1 + e^{-t}}", note="Define the sigmoid")
slope = d.apply(use_lemma(derive.run("sigmoid-derivative"), {"z": "x"}, sigma))
d.define(r"f(x) = \log(1 + e^x)", note="Define softplus")
d.apply(differentiate("x"))
d.apply(divide_through("e^x"))
d.apply(recognize(sigma))
d.apply(differentiate("x"))
d.apply(substitute(slope))
proof = d.qed(r"f''(x) = \sigma(x) (1 - \sigma(x))")
