import re

import pytest
from exports import catalog_pages, proof_of

import derive
from derive.catalog import ENTRIES
from derive.kernel import rules
from derive.kernel.laws import LAWS
from derive.kernel.record import Phrase
from derive.render.language import entries, languages, say
from derive.terms import build as b


def places(line):
    return set(re.findall(r"\{[0-9]+\}", line))


@pytest.mark.parametrize("lang", languages())
def test_every_language_has_every_entry_with_the_same_places(lang):
    english, other = entries("en"), entries(lang)
    assert set(other) == set(english)
    assert [key for key in english if places(english[key]) != places(other[key])] == []


def test_every_phrase_of_the_catalog_and_every_rule_has_an_entry():
    records = [record for name in ENTRIES for record in proof_of(name).records]
    steps = [step for record in records for step in record.steps]
    phrases = [record.title for record in records] + [step.note for step in steps]
    phrases += [condition.reason for step in steps for condition in step.conditions]
    keys = {phrase.key for phrase in phrases} | {f"law.{name}" for name, _ in LAWS}
    table = re.findall(r"^\| ([a-z, ]+) \|", rules.__doc__, re.MULTILINE)
    keys |= {f"rule.{name}" for row in table for name in row.split(", ") if name != "law"}
    assert keys - set(entries("en")) == set()


def test_every_korean_step_and_heading_is_in_korean():
    for page in catalog_pages("ko"):
        captions = [item.caption for section in page.sections for item in section.items]
        for words in filter(None, [page.title, *captions, *map(page.heading, page.sections)]):
            assert re.search("[가-힣]", "".join(map(str, words)))


def test_a_phrase_is_filled_with_its_formulas():
    phrase = Phrase("move.solve_for", (b.entry("z", b.var("K")),))
    assert (say(phrase), say(phrase, "ko")) == ("Solve for z_K", "z_K에 대해 정리한다")


def test_phrases_from_a_file_cannot_break_the_printer():
    assert say(Phrase("move.solve_for")) == "Solve for ?"
    assert say(Phrase("move.from_a_later_release")) == "from a later release"
    assert say(Phrase(text="{0} {x.__class__}\n\x1b[2J")) == "{0} {x.__class__} ?[2J"


@pytest.mark.parametrize("lang", ["xx", "../en"])
def test_an_unknown_language_is_refused(lang):
    with pytest.raises(derive.DeriveError, match="choose from en, ko"):
        proof_of("sigmoid").to_markdown(lang=lang)
