"""What is said about a proof or a claim, in one language and in no format yet."""

from typing import Literal, NamedTuple

from derive.render.language import template, word
from derive.render.layout import Node
from derive.render.notation import notation
from derive.terms import Term


class Reference(NamedTuple):
    """A mention of a labelled line."""

    label: str


Piece = str | Term | Reference
Sentence = tuple[Piece, ...]


class Remark(NamedTuple):
    kind: Literal["checked", "rule", "value", "aside"]
    sentence: Sentence
    depth: int = 0


class Item(NamedTuple):
    label: str = ""
    caption: Sentence = ()
    source: Sentence = ()
    """Which lines it comes from."""
    formula: Term | None = None
    changed: frozenset[int] = frozenset()
    """The identities of the parts of `formula` to highlight."""
    remarks: tuple[Remark, ...] = ()


class Section(NamedTuple):
    role: str
    """Its heading is the entry `heading.ROLE`."""
    items: tuple[Item, ...]


class Page(NamedTuple):
    title: Sentence
    sections: tuple[Section, ...]
    lang: str
    key: str = ""
    """Sets this page's labels apart from those of other derivations."""
    tone: Literal["plain", "good", "bad", "doubtful"] = "plain"

    def heading(self, section: Section) -> Sentence:
        return sentence(f"heading.{section.role}", self.lang)

    def set(
        self,
        term: Term,
        changed: frozenset[int] = frozenset(),
        *,
        flat: bool = False,
        stacks_scripts: bool = True,
    ) -> Node:
        """Lay a formula out, with the words of this page's language."""
        words = word("formula.is_defined", self.lang)
        return notation(
            term, flat=flat, stacks_scripts=stacks_scripts, changed=changed, is_defined=words
        )


def sentence(key: str, lang: str, *values: Piece | list[Piece] | Sentence) -> Sentence:
    """The entry `key`, with `values` in its places."""
    filled: list[Piece] = []
    for part in template(key, lang):
        value = values[part] if isinstance(part, int) else part
        filled += [value] if isinstance(value, Piece) else value
    return tuple(filled)


def listed(parts: list[Sentence], separator: str = ", ") -> Sentence:
    return tuple(piece for part in parts for piece in (separator, *part))[1:]


def references(labels: list[str] | tuple[str, ...]) -> Sentence:
    return listed([(Reference(label),) for label in labels])


def running_text(item: Item, lang: str) -> Sentence:
    """An item's caption and source as running text."""
    *words, last = item.caption
    caption = (*words, last.rstrip(".:") if isinstance(last, str) else last)
    return sentence("page.step" if item.source else "page.alone", lang, caption, item.source)
