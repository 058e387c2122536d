"""The catalog's titles and notes, which are in the language files."""

from derive.derivation import Derivation
from derive.kernel.record import Phrase


def begin(title: str) -> Derivation:
    return Derivation(Phrase(f"title.{title}"))


def note(key: str) -> Phrase:
    return Phrase(f"note.{key}")
