"""The page of a proof: assumptions, lemmas, steps and result."""

from zlib import crc32

from derive.kernel.record import DEFINITION, Phrase, Record, Step
from derive.prover.decision import Instance, Value
from derive.render import numbers
from derive.render.changes import highlighted
from derive.render.conditions import remarks_on
from derive.render.language import pieces, say
from derive.render.page import Item, Page, Remark, Section, Sentence, listed, references, sentence
from derive.render.why import explained
from derive.terms import Term
from derive.terms.build import number, rel, var
from derive.terms.unrolling import whole_number

Example = tuple[Instance | None, list[list[Value]]]
"""Numbers that satisfy the assumptions, if any were found, and the sides of each step at them."""

_QUOTED_TITLE = 60


def proof_page(record: Record, lang: str, *, why: bool, example: Example | None) -> Page:
    lines = {item.label: item.formula for item in assumed(record.assumptions)}
    values = example[1] if example else []
    steps = []
    for n, step in enumerate(record.steps):
        remarks = list(remarks_on(step, lang))
        remarks += explained(step.certificate, lang) if why else ()
        remarks += numbers.sides(values[n], lang) if values else ()
        sources = () if _defines(step) else filter(None, map(lines.get, step.uses))
        formula, changed = highlighted(step.statement, sources)
        note = _counted(step.note) if record.sizes else step.note
        caption = pieces(note, lang) or sentence("move.claim", lang)
        source = sentence("page.from", lang, references(step.uses)) if step.uses else ()
        steps.append(Item(str(n + 1), caption, source, formula, changed, tuple(remarks)))
        lines[str(n + 1)] = step.statement
    sections = present(
        assumptions=assumed(record.assumptions),
        lemmas=[_lemma(f"L{n}", lemma, lang) for n, lemma in enumerate(record.lemmas, 1)],
        example=[_example(example[0], record, lang)] if example else [],
        steps=steps,
        result=[_result(record, lang)],
    )
    title = pieces(record.title, lang) or sentence("title.untitled", lang)
    content = lang, record.title, record.assumptions, [step.statement for step in record.steps]
    return Page(title, sections, lang, f"{crc32(repr(content).encode(errors='replace')):08x}")


def verified_page(record: Record, lang: str) -> Page:
    """All that a saved proof's conclusion rests on, and nothing that its author could word."""
    title = say(record.title, lang)
    title = title if len(title) <= _QUOTED_TITLE else title[:_QUOTED_TITLE] + "…"
    quoted = title.translate(dict.fromkeys(map(ord, '"“”'), "'"))
    aside = Remark("aside", sentence("page.called", lang, quoted))
    result = _result(record, lang)
    sections = present(
        assumptions=assumed(record.assumptions),
        definitions=[Item(label, formula=term) for label, term in _definitions(record)],
        conclusion=[result._replace(remarks=result.remarks + (aside,) * bool(title))],
    )
    counts = str(len(record.steps)), str(len(record.lemmas))
    key = "page.verified_with_lemmas" if record.lemmas else "page.verified"
    return Page(sentence(key, lang, *counts), sections, lang, tone="good")


def with_warning(page: Page) -> Page:
    """The page of a saved proof, opening with the fact that its words are the file's own."""
    warning = Item(remarks=(Remark("aside", sentence("page.unchecked", page.lang, page.title)),))
    title = sentence("page.saved", page.lang)
    return page._replace(title=title, sections=(Section("caution", (warning,)), *page.sections))


def present(**sections: list[Item]) -> tuple[Section, ...]:
    return tuple(Section(role, tuple(items)) for role, items in sections.items() if items)


def assumed(assumptions: tuple[Term, ...]) -> list[Item]:
    return [Item(f"A{n}", formula=term) for n, term in enumerate(assumptions, 1)]


def _defines(step: Step) -> bool:
    return step.certificate[:1] == DEFINITION


def _counted(note: Phrase) -> Phrase:
    """A note at a fixed size says 2, not 3 - 1."""
    values = zip(note.terms, map(whole_number, note.terms), strict=True)
    return note._replace(terms=tuple(term if n is None else number(n) for term, n in values))


def _definitions(record: Record) -> list[tuple[str, Term]]:
    return [(str(n), step.statement) for n, step in enumerate(record.steps, 1) if _defines(step)]


def _lemma(label: str, lemma: Record, lang: str) -> Item:
    groups = {"page.given": lemma.assumptions, "page.where": [d for _, d in _definitions(lemma)]}
    remarks = (
        Remark("aside", sentence(key, lang, listed([(term,) for term in terms], ";  ")))
        for key, terms in groups.items()
        if terms
    )
    return Item(label, pieces(lemma.title, lang), (), lemma.conclusion, remarks=tuple(remarks))


def _example(instance: Instance | None, record: Record, lang: str) -> Item:
    if instance is None:
        return Item(remarks=(Remark("aside", sentence("example.none", lang)),))
    constant = (Remark("aside", sentence("example.constant", lang)),)
    remarks = numbers.assignments(instance) or constant
    if any(step.statement.op == "forall" for step in record.steps):
        remarks += (Remark("aside", sentence("example.first_index", lang)),)
    return Item(remarks=remarks)


def _result(record: Record, lang: str) -> Item:
    given = references([item.label for item in assumed(record.assumptions)])
    defined = references([label for label, _ in _definitions(record)])
    key = "result.checked" + "_given" * bool(given) + "_defined" * bool(defined)
    remarks = [Remark("checked", sentence(key, lang, given, defined))]
    if record.sizes:
        sizes: list[Sentence] = [(rel(var(name), "=", number(n)),) for name, n in record.sizes]
        remarks.append(Remark("aside", sentence("result.written_out", lang, listed(sizes))))
    return Item(formula=record.conclusion, remarks=tuple(remarks))
