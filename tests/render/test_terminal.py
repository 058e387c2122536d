import re
from collections import Counter

import pytest
from exports import HOSTILE, catalog_pages, claimed, proof_of, worded
from rich.cells import cell_len
from rich.console import Console

from derive import Proof
from derive.kernel.record import Inference, Phrase, Record, Step
from derive.reader import read_statement
from derive.render import terminal

STEP = """
(4)   Solve for P(C_K|X)                                                from (3)

                       1
      P(C_K|X) = ──────────────
                      K-1  z_j
                  1 +  Σ  e
                      j=1

      ✓ The denominator is not 0: it is a sum of positive terms.
"""
RULES = """
      • have: first show x² ≥ 0
        • cases: either x > 0 or not
          • if x > 0
            • the normal form and the sign check settle it
          • if x ≤ 0
            • the normal form and the sign check settle it
      • the normal form and the sign check settle it
"""


def test_a_step_reads_like_a_textbook():
    assert STEP in str(proof_of("softmax"))


@pytest.mark.parametrize(("lang", "width"), [("en", 80), ("ko", 80), ("ko", 40)])
def test_the_catalog_fits_the_width(lang, width):
    shown = terminal.plain(catalog_pages(lang, why=True), width)
    assert max(map(cell_len, shown.splitlines())) == width


def test_korean_sources_line_up():
    lines = proof_of("softmax").to_text("ko").splitlines()
    assert {cell_len(line) for line in lines if line.endswith(")에서")} == {80}


def test_the_catalog_needs_no_unicode():
    assert terminal.plain(catalog_pages("en", why=True), unicode=False).isascii()


@pytest.mark.parametrize("classes", [12, 90])
def test_long_lines_break_and_lose_nothing(classes):
    shown = proof_of("softmax", classes=classes).to_text()
    assert max(map(cell_len, shown.splitlines())) <= 80
    result = shown.partition("\nResult\n")[2]
    assert re.findall(r"z_([0-9]+)", result) == [str(n + 1) for n in range(classes)]


def test_long_exponents_roots_numbers_and_subscripts_fit():
    long = " + ".join(f"x_{{{n}}}^2" for n in range(40))
    sides = [f"e^{{{long}}}", f"2^{{{long}}}", rf"\sqrt{{{long}}}", f"({long})^2", "7" * 200]
    sides.append(f"z_{{{' + '.join(['1'] * 90)}}}")
    shown = claimed(*(f"{side} = {side}" for side in sides)).to_text()
    assert max(map(cell_len, shown.splitlines())) <= 80
    counts = Counter(re.findall(r"x_[0-9]+", shown))
    assert len(counts) == 40 and len(set(counts.values())) == 1
    assert shown.count("7" * 10) == 40


def test_a_sum_stays_with_its_terms():
    lines = proof_of("logistic-gradient").to_text().splitlines()
    assert [line for line in lines if line.endswith("Σ")] == []


def test_the_changed_part_is_highlighted():
    lines = terminal.lines(proof_of("sigmoid").pages("en"), 80)
    marked = [words.strip() for line in lines for words, style in line if style == "changed"]
    assert "-z" in marked[-2:] and "y" not in marked[-4:]


def test_markup_in_a_title_is_text():
    console = Console(width=100, record=True)
    console.print(terminal.styled(worded(HOSTILE).pages("en"), 100))
    assert console.export_text().count(HOSTILE) == 2


def test_why_nests_the_rules_of_a_certificate():
    split = Inference("cases", (read_statement("x > 0"),), ((), ()))
    certificate = (Inference("have", (read_statement("x^2 >= 0"),), ((split,),)),)
    claim = read_statement("x^2 + 1 > 0")
    proof = Proof(Record(Phrase(), (), (Step("claim", claim, Phrase(), (), certificate),), claim))
    assert RULES in proof.to_text(why=True)
    assert "normal form" not in proof.to_text()


def test_an_example_gives_every_line_a_value():
    shown = proof_of("softmax").to_text(example=True)
    assert "K = 3" in shown
    assert shown.count("In the example, each side is") == len(proof_of("softmax").steps)
