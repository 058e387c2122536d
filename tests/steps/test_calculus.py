import pytest
from applying import begun, gives, table

from derive.errors import DeriveError
from derive.steps import differentiate, work_out_derivatives


@table(
    ("let y = x^3 + 2 x", differentiate("x"), r"\frac{dy}{dx} = 3 x^2 + 2"),
    ("(x - a)^2", differentiate("x"), "= 2 (x - a)"),
    ("x e^{a x}", differentiate("x"), "= e^{a x} + a x e^{a x}"),
    ("x > 0; x^c", differentiate("x"), "= c x^{c - 1}"),
    (r"x > 0; \sqrt{x}", differentiate("x"), r"= \frac{1}{2 \sqrt{x}}"),
    (r"x > 0; \sqrt[3]{x}", differentiate("x"), r"= \frac{\sqrt[3]{x}}{3 x}"),
    ("x > 0; |x|", differentiate("x"), r"= \frac{x}{|x|}"),
    (r"\log(1 + x^2)", differentiate("x"), r"= \frac{2 x}{1 + x^2}"),
    ("let f(t) = t^2; f(3 x)", differentiate("x"), "= 3 f'(3 x)"),
    (r"let u = x^2; let y = \sin u", differentiate("x"), r"\frac{dy}{dx} = \cos(u) \frac{du}{dx}"),
    (r"\sum_{k=1}^{n} (x_k - m)^2", differentiate("m"), r"= -\sum_{k=1}^{n} 2 (x_k - m)"),
    (
        r"j \in \{1, \dots, n\}; \sum_{k=1}^{n} w_k^2",
        differentiate("w_j"),
        r"= \sum_{k=1}^{n} 2 w_k \delta_{kj}",
    ),
    (
        r"k \in \{1, \dots, n\}; \sum_{k=1}^{n} a_k w_k",
        differentiate("w_k"),
        r"= \sum_{i=1}^{n} a_i \delta_{ik}",
    ),
    (
        r"\prod_{k=1}^{n} (x - r_k)",
        differentiate("x"),
        r"= \sum_{k=1}^{n} \prod_{i=1, i \ne k}^{n} (x - r_i)",
    ),
    (r"\frac{d}{dx} \tanh(a x)", work_out_derivatives(), r"= a (1 - \tanh(a x)^2)"),
    (r"\frac{d}{dx} \frac{d}{dx} x^3", work_out_derivatives(), "= 6 x"),
)
def test_move_writes_the_line(lines, move, expected):
    gives(lines, move, expected)


@table(
    ("x^2 = 4", differentiate("x"), "failed"),
    ("x < 4", differentiate("x"), "only an equation"),
    ("x^2", differentiate("2 x"), "not a variable"),
    ("|x|", differentiate("x"), "failed"),
    (r"\frac{dy}{dx}", work_out_derivatives(), "no derivative"),
)
def test_move_is_refused(lines, move, expected):
    d = begun(lines)
    with pytest.raises(DeriveError, match=expected):
        d.apply(move)
