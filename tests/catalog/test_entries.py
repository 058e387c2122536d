import re
import subprocess
import sys
from pathlib import Path

import pytest

import derive
from derive import catalog, limits, registry
from derive.derivation import collecting
from derive.errors import DeriveError
from derive.proof import Proof
from derive.prover.example import example
from derive.reader import read_statement
from derive.render.language import say

each_entry = pytest.mark.parametrize("name", catalog.ENTRIES)


def test_softmax_reads_as_a_lecturer_would_write_it(records):
    (record,) = records("softmax")
    each, last, rest = r"\forall i \in \{1, \dots, K\}:", "P(C_K|X)", r"\sum_{j=1}^{K-1}"
    lines = [
        rf"{rest} \frac{{P(C_j|X)}}{{{last}}} = {rest} e^{{z_j}}",
        rf"\frac{{{rest} P(C_j|X)}}{{{last}}} = {rest} e^{{z_j}}",
        rf"\frac{{1 - {last}}}{{{last}}} = {rest} e^{{z_j}}",
        rf"{last} = \frac{{1}}{{1 + {rest} e^{{z_j}}}}",
        rf"{each} P(C_i|X) = e^{{z_i}} {last}",
        rf"{each} P(C_i|X) = \frac{{e^{{z_i}}}}{{1 + {rest} e^{{z_j}}}}",
        "e^{z_K} = 1",
        rf"{each} P(C_i|X) = \frac{{e^{{z_i}}}}{{e^{{z_K}} + {rest} e^{{z_j}}}}",
        rf"{each} P(C_i|X) = \frac{{e^{{z_i}}}}{{\sum_{{j=1}}^{{K}} e^{{z_j}}}}",
    ]
    assert [step.statement for step in record.steps] == list(map(read_statement, lines))
    assert len(record.assumptions) == 3


def test_sigmoid_reads_as_a_lecturer_would_write_it(records):
    lines = [
        r"\mathrm{Odds} = \frac{y}{1 - y}",
        r"z = \log \frac{y}{1 - y}",
        r"e^z = \frac{y}{1 - y}",
        r"y = \frac{e^z}{1 + e^z}",
        r"y = \frac{1}{1 + e^{-z}}",
    ]
    (record,) = records("sigmoid")
    assert [step.statement for step in record.steps] == list(map(read_statement, lines))


@each_entry
def test_no_line_is_typed_in(records, name):
    found = records(name)
    computed = {move.name for move in registry.moves()} | {"define"}
    assert all(step.move in computed for record in found for step in record.steps)


@each_entry
def test_entry_has_an_example_and_survives_saving(records, name):
    for record in records(name):
        assert example(record) is not None
        saved = Proof(record).to_json()
        assert derive.verify(saved).to_json() == saved


@each_entry
def test_entry_speaks_both_languages(records, name):
    phrases = [catalog.ENTRIES[name].title]
    for record in records(name):
        phrases += [record.title, *(step.note for step in record.steps)]
    for phrase in phrases:
        assert phrase.key not in say(phrase, "en")
        assert any("가" <= letter <= "힣" for letter in say(phrase, "ko"))


def test_lemmas_are_listed_but_not_collected():
    with collecting() as collected:
        proof = catalog.run("posterior-softmax")
    assert collected == [proof]
    assert [lemma.title.key for lemma in proof.record.lemmas] == [
        "title.total-probability",
        "title.bayes",
    ]


def test_entry_with_several_proofs():
    assert len(catalog.run("logit-inverse").parts) == 2


@pytest.mark.parametrize(
    ("name", "classes", "message"),
    [
        ("sofmax", None, "did you mean 'softmax'"),
        ("Bayes", None, "did you mean 'bayes'"),
        (None, None, "no derivation"),
        ("softmax", 1, "at least 2"),
        ("softmax", 2.5, "whole number"),
        ("softmax", limits.CLASSES + 1, "at most"),
        ("sigmoid", 3, "no number of classes"),
    ],
)
def test_bad_request_is_refused(name, classes, message):
    with pytest.raises(DeriveError, match=message):
        catalog.run(name, classes=classes)


def test_entry_with_nothing_to_plot():
    with pytest.raises(DeriveError, match="nothing to plot"):
        catalog.curves("bayes")


def test_listing_needs_no_sympy():
    script = "import sys; from derive.catalog import ENTRIES; sys.exit('sympy' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_manual_lists_each_entry_with_its_options():
    page = (Path(__file__).parents[2] / "docs" / "catalog.md").read_text(encoding="utf-8")
    listed = dict(re.findall(r"^\| `([a-z-]+)` .*\|([ cp]*)\|$", page, re.MULTILINE))
    assert {name: marks.split() for name, marks in listed.items()} == {
        name: ["c"] * bool(entry.classes) + ["p"] * bool(entry.plot)
        for name, entry in catalog.ENTRIES.items()
    }
