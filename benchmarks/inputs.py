"""Inputs of any size."""


def derivation(steps: int) -> str:
    """A Python file that builds a derivation of so many steps."""
    return f"""
from derive import Derivation
from derive.steps import add_to_both_sides, subtract_from_both_sides

d = Derivation("A long derivation")
d.assume("y = a x + c")
for n in range({steps // 2}):
    d.apply(add_to_both_sides(f"{{n + 1}} x^2"))
    d.apply(subtract_from_both_sides(f"{{n + 1}} x^2"))
proof = d.qed("y = a x + c")
"""


def document(equations: int) -> str:
    """Markdown with so many equations: definitions, and chains that use them."""
    section = r"""
## Part {n}

Let

$$u_{{{n}}} = \frac{{1}}{{1 + e^{{-{n} x}}}}$$

Then

$$
\begin{{aligned}}
\frac{{u_{{{n}}}}}{{1 - u_{{{n}}}}} &= \frac{{1}}{{e^{{-{n} x}}}} \\
&= e^{{{n} x}}
\end{{aligned}}
$$

and

$$\sum_{{i=1}}^K (z_i + {n})^2 = \sum_{{i=1}}^K z_i^2 + 2 \cdot {n} \sum_{{i=1}}^K z_i + {n}^2 K$$
"""
    return "".join(section.format(n=n + 1) for n in range(equations // 4))


CLAIMS = {
    "one line": ("x + x = 2x", []),
    "a false step": (r"\log(a + c) = \log a + \log c", []),
    "softmax Jacobian": (
        r"\frac{\partial p_i}{\partial z_j} = p_i (\delta_{ij} - p_j)",
        [r"\forall i \in \{1, \dots, K\}: p_i = \frac{e^{z_i}}{\sum_{k=1}^K e^{z_k}}"],
    ),
    "1,771 terms": ("(a + b + c + d)^{20} = ((a + b + c + d)^2)^{10}", []),
}
