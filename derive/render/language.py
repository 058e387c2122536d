"""The words of each language, which are in one file under `languages/`."""

import os
import re
from collections.abc import Mapping
from functools import cache

from derive.errors import DeriveError
from derive.kernel.record import Phrase
from derive.render import text
from derive.terms import Term

_FOLDER = os.path.join(os.path.dirname(__file__), "languages")
_PLACE = re.compile(r"\{([0-9]{1,2})\}")


@cache
def languages() -> tuple[str, ...]:
    files = (os.path.splitext(name) for name in sorted(os.listdir(_FOLDER)))
    return tuple(code for code, ending in files if ending == ".toml")


def checked_language(lang: str) -> str:
    if lang not in languages():
        raise DeriveError(f"there is no language {lang!r}; choose from {', '.join(languages())}")
    return lang


@cache
def entries(lang: str) -> Mapping[str, str]:
    """Every `section.key` of a language, with its text."""
    import tomllib

    with open(os.path.join(_FOLDER, f"{checked_language(lang)}.toml"), "rb") as file:
        tables = tomllib.load(file)
    return {f"{name}.{key}": line for name, table in tables.items() for key, line in table.items()}


def template(key: str, lang: str) -> list[str | int]:
    """An entry cut at its places, which are given as numbers. An unknown key stands for itself."""
    line = entries(lang).get(key) or entries("en").get(key)
    if line is None:
        return [text.printable(key.rpartition(".")[2].replace("_", " "))]
    return [int(piece) if n % 2 else piece for n, piece in enumerate(_PLACE.split(line)) if piece]


def word(key: str, lang: str) -> str:
    return "".join(map(str, template(key, lang)))


def pieces(phrase: Phrase, lang: str = "en") -> tuple[str | Term, ...]:
    """A phrase as words and the formulas between them."""
    if not phrase.key:
        return (text.printable(phrase.text),) if phrase.text else ()
    terms = dict(enumerate(phrase.terms))
    return tuple(
        piece if isinstance(piece, str) else terms.get(piece, "?")
        for piece in template(phrase.key, lang)
    )


def say(phrase: Phrase, lang: str = "en") -> str:
    """A phrase as one line of plain text."""
    return "".join(p if isinstance(p, str) else text.formula(p) for p in pieces(phrase, lang))
