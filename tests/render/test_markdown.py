import json
import re
from html import escape
from pathlib import Path

from exports import HOSTILE, catalog_pages, proof_of, worded
from markdown_it import MarkdownIt

from derive.render import markdown

FORMULA = re.compile(r"\$\$\n(.*)\n\$\$|\$([^$\n]+)\$")


def test_markdown_leaves_every_formula_of_the_catalog_as_it_is():
    """GitHub reads the Markdown first, so an escape or an emphasis would damage a formula."""
    source = markdown.document(catalog_pages("en", why=True))
    page = MarkdownIt().render(source)
    formulas = [found[0] for found in FORMULA.finditer(source)]
    assert len(formulas) > 300
    assert [formula for formula in formulas if escape(formula, quote=False) not in page] == []


def test_no_letter_touches_a_dollar_sign():
    source = proof_of("softmax").to_markdown(lang="ko")
    assert r"$P(C_{K} \mid X)$ 에 대해 정리한다" in source


def test_markup_in_a_title_is_text():
    page = MarkdownIt().render(worded(HOSTILE).to_markdown())
    assert page.count(escape(HOSTILE, quote=False)) == 2


def test_a_notebook_shows_a_proof_and_a_line():
    proof = proof_of("sigmoid")
    assert r"{\color{teal}" in proof._repr_markdown_()
    assert r"\color" not in proof.to_markdown()
    assert r"y = \frac{1}{1 + e^{-z}}" in proof.steps[-1]._repr_latex_()


def test_the_example_notebook_runs_and_each_cell_ends_in_something_to_display():
    notebook = json.loads((Path(__file__).parents[2] / "examples/tour.ipynb").read_text("utf-8"))
    cells = ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
    names = {}
    assert cells
    for cell in cells:
        body, _, last = cell.rpartition("\n")
        exec(body, names)
        value = eval(last, names)
        assert "$" in (getattr(value, "_repr_markdown_", None) or value._repr_latex_)()
