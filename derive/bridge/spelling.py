"""Our names in SymPy's spelling (`hat:θ` is `thetahat`), and back."""

import re

from derive.errors import DeriveError
from derive.terms.names import ACCENTS, GREEK, parse_name

_COMMANDS = {letter: command for command, letter in GREEK.items()}
_LETTERS = {**GREEK, "lamda": "λ"}
_SUFFIXES = {**{accent: accent for accent in ACCENTS}, "bold": "bm"}
_ACCENTS = {**{suffix: accent for accent, suffix in _SUFFIXES.items()}, "bold": "bold"}
_FIRST_ARGUMENTS = {"": "", "^": "^()", "_": "_()"}

_ACCENT = "|".join(_ACCENTS)
_NAME = re.compile(
    rf"(?P<base>(?:{'|'.join(_LETTERS)}|[^\W\d_])(?=(?:_?(?:{_ACCENT}))+(?![^\W\d_]))|[^\W\d_]+)"
    rf"(?P<accents>(?:_?(?:{_ACCENT})(?=(?:{_ACCENT})*(?![^\W\d_])))*)"
    r"(?:(?:_|(?=\d))(?P<label>[^\W_]+))?(?P<marks>\*?'*)(?:(?P<first>[\^_])\(\))?"
)
_LATEX_ACCENT = re.compile(rf"\\({_ACCENT})\{{\\?(\w+)\}}")


def sympy_name(name: str) -> str:
    if (parts := parse_name(name)) is None:
        return name
    accents = "".join(_SUFFIXES[accent] for accent in reversed(parts.accents))
    label = parts.label and "_" + _COMMANDS.get(parts.label, parts.label)
    base = _COMMANDS.get(parts.base, parts.base)
    return base + accents + label + parts.marks + _FIRST_ARGUMENTS[parts.first_argument]


def our_name(name: str) -> str:
    """The name that a SymPy symbol's name stands for. A trailing number becomes its label."""
    plain = re.sub(r"[\\{}]", "", _LATEX_ACCENT.sub(r"\2\1", name[:200]))
    head, *labels = plain.split("_")
    # A name has one label, so learning_rate_2 keeps its parts in that one.
    joined = f"{head}_{''.join(labels)}" if len(labels) > 1 else plain
    for spelling in (plain, joined):
        if found := _NAME.fullmatch(spelling):
            base, suffixes, label, marks, first = found.groups("")
            accents = "".join(f"{_ACCENTS[s]}:" for s in reversed(re.findall(_ACCENT, suffixes)))
            label = label and "_" + _LETTERS.get(label, label)
            ours = accents + _LETTERS.get(base, base) + label + marks + first
            if parse_name(ours):
                return ours
    raise DeriveError(
        f"the SymPy name {name[:40]!r} cannot be written in a formula; "
        "use Latin or Greek letters, with a subscript after an underscore"
    )
