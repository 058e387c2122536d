"""Formulas as one line of plain text."""

import unicodedata

from derive.render.layout import (
    Accent,
    Binomial,
    Changed,
    Fence,
    Fraction,
    Limits,
    Node,
    Root,
    Row,
    Scripts,
    Sign,
    Stack,
)
from derive.render.notation import notation
from derive.terms import Term
from derive.terms.names import ACCENT_MARKS, GREEK

_ASCII = {letter: command for command, letter in GREEK.items()} | {
    "≠": "!=", "≤": "<=", "≥": ">=", "∈": "in", "→": "->", "·": "*", "∩": "&", "∞": "inf",
    "∂": "d", "…": "...", "∀": "forall", "∧": "and", "⟹": "==>", "⟺": "<==>", "≈": "~",
    "√": "sqrt", "✓": "ok:", "─": "-", "━": "=", "•": "-",
    "“": '"', "”": '"',
}  # fmt: skip
_TO_ASCII = str.maketrans(_ASCII)
_ASCII_LIMITS = {"Σ": "sum", "Π": "prod"}
_SPACES = {"beside": " ", "thin": " ", "wide": "    "}
_FONTS = {"bold": "BOLD", "cal": "SCRIPT", "bb": "DOUBLE-STRUCK"}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_USUAL_LABELS = frozenset("xyzwXYZαβγθλμσϕφ")
"""`σ_x` is one name. Where x is an index, it is written `σ_{x}`."""


def formula(term: Term, *, unicode: bool = True) -> str:
    return Plain(unicode).line(notation(term, flat=True))


def printable(text: str) -> str:
    """The text on one line, with nothing that could steer a terminal or reorder what it shows."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text)


def in_ascii(text: str) -> str:
    return text.translate(_TO_ASCII)


def in_font(accent: str, letter: str) -> str | None:
    """The one character that is `letter` in bold, script or blackboard bold, if there is one."""
    if accent not in _FONTS or len(letter) != 1:
        return None
    case_and_letter = " ".join(unicodedata.name(letter, "").replace("LETTER ", "").split()[1:])
    for prefix in ("MATHEMATICAL ", ""):
        try:
            return unicodedata.lookup(f"{prefix}{_FONTS[accent]} {case_and_letter}")
        except KeyError:
            continue
    return None


class Plain:
    def __init__(self, unicode: bool) -> None:
        self.unicode = unicode

    def spelt(self, text: str) -> str:
        return text if self.unicode else in_ascii(text)

    def line(self, node: Node, *, tight: bool = False) -> str:
        match node:
            case Sign():
                return self._sign(node, tight)
            case Row(parts) | Stack(parts):
                return "".join([self.line(part, tight=tight) for part in parts])
            case Scripts(base, below, above):
                return self.line(base, tight=tight) + self.lowered(below) + self._raised(above)
            case Fence(left, body, right):
                return left + self.line(body, tight=tight) + right
            case Limits(sign, below, above):
                top = "" if above is None else f"^{{{self.line(above, tight=True)}}}"
                return f"{self.big_sign(sign)}_{{{self.line(below, tight=True)}}}{top}"
            case Root(body, degree):
                return f"{self.root_sign(degree)}({self.line(body, tight=tight)})"
            case Accent(name, body):
                return self._accented(name, self.line(body))
            case Changed(body):
                return self.line(body, tight=tight)
            case Fraction(above, below):
                return f"(({self.line(above)})/({self.line(below)}))"
            case Binomial(above, below):
                return f"binom({self.line(above)}, {self.line(below)})"

    def big_sign(self, sign: str) -> str:
        return sign if self.unicode else _ASCII_LIMITS.get(sign, sign)

    def root_sign(self, degree: Node | None) -> str:
        return self.spelt("√") if degree is None else f"root[{self.line(degree, tight=True)}]"

    def lowered(self, script: Node | None) -> str:
        while isinstance(script, Changed):
            script = script.body
        if script is None:
            return ""
        text = self.line(script, tight=True)
        if isinstance(script, Sign) and script.kind == "label":
            is_clear = script.text in _USUAL_LABELS or (
                len(script.text) > 1 and not text.isdecimal()
            )
            return f"_{text}" if is_clear else f'_"{text}"'
        is_short = len(text) == 1 and text not in _USUAL_LABELS
        return f"_{text}" if is_short or text.isdecimal() else f"_{{{text}}}"

    def small_digits(self, script: Node) -> str | None:
        """An exponent that needs no line of its own."""
        if isinstance(script, Sign) and script.text == "*":
            return "*" if self.unicode else "^*"
        if self.unicode and isinstance(script, Sign) and script.text.isdecimal():
            return script.text.translate(_RAISED)
        return None

    def _raised(self, script: Node | None) -> str:
        if script is None:
            return ""
        text = self.line(script, tight=True)
        is_short = len(text) == 1 or text.isdecimal()
        return self.small_digits(script) or (f"^{text}" if is_short else f"^{{{text}}}")

    def _sign(self, sign: Sign, tight: bool) -> str:
        if sign.kind == "space":
            return _SPACES[sign.text]
        text = self.spelt(printable(sign.text))
        match sign.kind:
            case "operator" | "relation" if sign.text != "|":
                return text if tight and not text.isalpha() else f" {text} "
            case "connective":
                return f"  {text}  "
            case "comma":
                return text if tight else text + "  " if text == ":" else text + " "
        return text

    def _accented(self, accent: str, body: str) -> str:
        if self.unicode and len(body) == 1:
            if accent in ACCENT_MARKS:
                return unicodedata.normalize("NFC", body + ACCENT_MARKS[accent])
            if letter := in_font(accent, body):
                return letter
        return f"{accent}{{{body}}}"
