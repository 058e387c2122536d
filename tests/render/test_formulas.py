import pytest

from derive.reader import read_statement
from derive.render import latex, text
from derive.render.changes import highlighted
from derive.terms import Term
from derive.terms import build as b


@pytest.mark.parametrize(
    ("source", "plain"),
    [
        (r"0 < y < 1", "0 < y < 1"),
        (r"a \ne b \;\land\; b \ne c", "a ≠ b  ∧  b ≠ c"),
        (r"x > 0 \iff e^{x} > 1", "x > 0  ⟺  e^x > 1"),
        (r"K \in \{2, 3, \dots\}", "K ∈ {2, 3, …}"),
        (r"i \in \{1, \dots, K\}", "i ∈ {1, …, K}"),
        (r"n \in \mathbb{Z}", "n ∈ ℤ"),
        (r"s = 1 + \sum_{j=1}^{K-1} e^{z_{j}}", "s = 1 + Σ_{j=1}^{K-1} e^{z_j}"),
        (r"s = \left( \sum_{j=1}^{K} a_{j} \right) c", "s = (Σ_{j=1}^{K} a_j) c"),
        (r"s = y\,(1 - y)", "s = y (1 - y)"),
        (r"s = f(1 - y)", "s = f(1 - y)"),
        (r"s = \log(x)\,y - \log(x y)", "s = log(x) y - log(x y)"),
        (r"\frac{\partial p_{i}}{\partial z_{j}} = \delta_{ij}", "∂p_i/∂z_j = δ_{ij}"),
        (r"\mathrm{Odds} = \frac{\hat{y}}{1 - \hat{y}}", "Odds = ŷ/(1 - ŷ)"),
        (r"p_{i} > 0 \qquad \forall i \in \{1, \dots, K\}", "p_i > 0    ∀ i ∈ {1, …, K}"),
    ],
)
def test_a_formula_prints_as_it_was_written(source, plain):
    term = read_statement(source)
    assert (latex.formula(term), text.formula(term)) == (source, plain)


def test_ascii_spells_every_sign():
    term = read_statement(r"\sum_{i=1}^K \sigma_i^2 \le \sqrt{\pi} \implies K \ne \infty")
    expected = "sum_{i=1}^{K} sigma_i^2 <= sqrt(pi)  ==>  K != inf"
    assert text.formula(term, unicode=False) == expected


def test_unknown_operations_and_names_still_print():
    term = b.add(Term("integral", (b.var("%1"),), "dx"), Term("div", (b.ONE,)), b.var("\x1b[2J"))
    assert text.formula(term) == 'integral[dx]("%1") + div(1) + "?[2J"'


@pytest.mark.parametrize(
    ("sources", "line", "changed"),
    [
        (["p = a/(1 + s)"], "p = a/(u + s)", ["u"]),
        (["p = a + b c"], "p = c b + a + 1", ["c b", "1"]),
        (["a = b"], "b = a + 0", ["0"]),
        (["x = y/z"], "x = y/y", ["y"]),
        (["q = 1/s", "p = a q"], "p = a/s", ["a/s"]),
        (["x > 0 \\implies a < b"], "x > 0 \\implies a < c", ["c"]),
        (["a = b"], "c = d", []),
        ([], "c = d", []),
    ],
)
def test_the_change_is_found_in_the_tree(sources, line, changed):
    original = read_statement(line)
    term, marked = highlighted(original, map(read_statement, sources))
    assert term == original
    found = [text.formula(part).removeprefix("-") for part in term.walk() if id(part) in marked]
    assert found == changed
