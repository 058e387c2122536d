"""Cut a formula into tokens.

A token is a string: a sign or command in its one spelling, a letter, a word, a number, `@label`
for a subscript set upright, or `"words` for any other text.
"""

import re
from typing import NamedTuple
from unicodedata import normalize

from derive import limits
from derive.errors import LimitExceeded
from derive.reader.braces import with_usual_braces
from derive.reader.errors import ReadError
from derive.reader.vocabulary import NAMES, PHRASES, PLAIN_WORDS, SYNONYMS, UNSEEN
from derive.terms.names import ACCENT_MARKS, GREEK

END = ""
_ACCENTS = {mark: "\\" + accent for accent, mark in ACCENT_MARKS.items()}
_MARKS = "".join(_ACCENTS)
_UPRIGHT = r"\\(?:text(?:rm|it|sf|tt|sc|normal|up)?|math(?:rm|it|sf|tt)|[mh]box|operatorname\*?)"
_TOKEN = re.compile(
    rf"""(?P<letters>[A-Za-z]+(?![{_MARKS}]))|(?P<accented>[A-Za-zΑ-ω][{_MARKS}]|[À-ÖØ-öø-ȳḀ-ῼ])
    |(?P<number>(?:[0-9]{{1,3}}(?:(?:\\,|\{{,\}})[0-9]{{3}})+(?![0-9])|[0-9]+|(?=\.[0-9]))
        (?:\.[0-9]+)?(?:[eE][-+]?[0-9]+(?![0-9.]))?)
    |_\s*(?P<brace>\{{\s*)?{_UPRIGHT}\s*\{{\s*(?P<label>\\?[^\W_]+)\s*\}}(?(brace)\s*\}})
    |{_UPRIGHT}\s*\{{(?P<text>(?:[^{{}}\\_^]|\\[ ,;])*)\}}
    |(?P<gap>\\(?:left|right)\s*\.|\\\s|[\u200b-\u200d\u2060-\u2064\ufeff])
    |(?P<raised>[⁰¹²³⁴-⁹⁻ⁿ]+)|(?P<lowered>[₀-₉ᵢⱼₖₙ]+)
    |\\(?:left|right|[bB]ig[lr])(?:\||\\vert(?![A-Za-z]))|\\not=|\\operatorname\*
    |\\(?:begin|end)\{{[A-Za-z]+\*?\}}|\\[A-Za-z]+|\\.
    |<=>|==>|\*\*|[<>!=:]=|=>|->|<>|&&|\.\.\.?|\S""",
    re.VERBOSE,
)
_SCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿ₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ", "0123456789-n0123456789ijkn")
_FUNCTION_FIRST = re.compile("(log|ln|exp|tanh|sinh|cosh|sin|cos|tan|sqrt)(.+)")
_ODD_BRACES = re.compile(r"(?<!\^)\{\s*(?:\\left\s*)?\(|\\over\b")
_FACTORIAL = re.compile(r"(?<!\\)!(?!=)")
_NUMERAL = re.compile(r"(?<![_^*0-9.])[0-9]+\Z")
_WORDLIKE = re.compile(r".[aeiou].|.*(.)\1.*")


class Tokens(NamedTuple):
    text: str
    items: list[str]
    """The last is `END`."""
    spans: list[tuple[int, int]]


def tokenize(text: str, *, lenient: bool = False) -> Tokens:
    if len(text) > limits.FORMULA_LENGTH and not lenient:  # a display may hold many formulas
        raise LimitExceeded(f"a formula is longer than {limits.FORMULA_LENGTH:,} characters")
    items: list[str] = []
    spans: list[tuple[int, int]] = []
    for match in _TOKEN.finditer(text):
        item, kind = match[0], match.lastgroup
        if item == "!=" and _may_be_factorial(match, lenient):
            items += "!="
            spans += [(place, place + 1) for place in range(*match.span())]
        elif kind is None:
            if item not in UNSEEN:
                items.append(SYNONYMS.get(item, item))
                spans.append(match.span())
        elif len(item) == 1 and item.isascii():
            items.append(item)
            spans.append(match.span())
        elif kind == "letters":
            start = match.start()
            for piece in _split_letters(match, lenient):
                items.append(PLAIN_WORDS.get(piece, piece))
                spans.append((start, start := start + len(piece)))
        else:
            pieces = _pieces(match, lenient)
            items += pieces
            spans += [match.span()] * len(pieces)
    items.append(END)
    spans.append((len(text), len(text)))
    if _ODD_BRACES.search(text):
        items, spans = with_usual_braces(items, spans)
    return Tokens(text, items, spans)


def _may_be_factorial(match: re.Match[str], lenient: bool) -> bool:
    """Whether `!=` ends a factorial. Typed plainly, `n!=1` says that n is not 1."""
    text, start = match.string, match.start()
    if not text[max(start - 1, 0) : start].strip():
        return False
    if not lenient and (
        _FACTORIAL.search(text) or _NUMERAL.search(text[max(start - 9, 0) : start])
    ):
        cause = "this could be a factorial or ≠: write ! = or \\ne"
        raise ReadError(cause, text, *match.span())
    return lenient


def _pieces(match: re.Match[str], lenient: bool) -> list[str]:
    match match.lastgroup:
        case "number":
            return [_number(match, lenient)]
        case "label":
            label = match["label"]
            return ["_", "@" + (GREEK.get(label[1:], label[1:]) if label[0] == "\\" else label)]
        case "text":
            words = " ".join(re.sub(r"\\.|~", " ", match["text"]).split())
            if words.isascii() and words.isalpha():
                return [PHRASES.get(words, words)]
            return [PHRASES.get(words, '"' + words)] if words else []
        case "accented":
            spelt = normalize("NFD", match[0])
            return [_ACCENTS[spelt[1:]], spelt[0]] if spelt[1:] in _ACCENTS else [match[0]]
        case "raised" | "lowered" as kind:
            script = re.findall(r"[0-9]+|.", match[0].translate(_SCRIPTS))
            return ["^" if kind == "raised" else "_", "{", *script, "}"]
    return []


def _number(match: re.Match[str], lenient: bool) -> str:
    """The number in plain digits, with no separator and no power of ten."""
    if len(match[0]) > limits.DIGITS:
        raise LimitExceeded(f"a number has more than {limits.DIGITS:,} digits")
    digits, _, power = re.sub(r"[\\,{}]", "", match[0]).lower().partition("e")
    whole, _, fraction = digits.partition(".")
    if not power:
        return digits if whole else "0" + digits
    if not lenient and power[0] in "+-" and digits in tuple("23456789"):
        cause = f"this could be a power of ten or use the constant e: write {digits}.0e{power}, "
        raise ReadError(f"{cause}or put spaces around the sign", match.string, *match.span())
    if abs(int(power)) + len(digits) + 2 > limits.DIGITS:
        raise LimitExceeded(f"a number has more than {limits.DIGITS:,} digits")
    point = len(whole) + int(power)
    padded = ("0" * -point + whole + fraction).ljust(point, "0")
    point = max(point, 0)
    return f"{padded[:point].lstrip('0') or 0}.{padded[point:]}".rstrip(".")


def _split_letters(match: re.Match[str], lenient: bool) -> list[str]:
    """A run of letters as one word, or as the letters of a product."""
    run, text, (start, end) = match[0], match.string, match.span()
    before, after = text[max(start - 2, 0) : start], text[end : end + 1]
    is_subscript = before == "_{" and after == "}"
    if is_subscript and len(run) == 2:
        return list(run)
    known = run in PLAIN_WORDS or run in NAMES or run.lower() in NAMES
    if before.endswith(("_", "^")) and not (known and len(run) > 2):
        if not lenient and before[-1] == "_" and after != "_" and set(run) <= set("ijklmn"):
            raise ReadError(f"write _{{{run}}}, or a space after the index", text, start, end)
        return [run[0], *_split_run(run[1:], match, lenient)]
    if is_subscript and not known:
        is_indices = set(run) <= set("ijklmn") or (len(run) == 3 and not _WORDLIKE.fullmatch(run))
        return list(run) if is_indices else [run]
    return _split_run(run, match, lenient)


def _split_run(run: str, match: re.Match[str], lenient: bool) -> list[str]:
    if len(run) == 1 or run in PLAIN_WORDS or run in NAMES or run.lower() in NAMES:
        return [run]
    if (function := _FUNCTION_FIRST.fullmatch(run)) and len(function[2]) == 1:
        return list(function.groups())
    if run[1:] in PLAIN_WORDS and len(run) > 3 and PLAIN_WORDS[run[1:]].startswith("\\"):
        return [run[0], run[1:]]
    called = match.string.startswith("(", match.end())
    in_order = list(run) == sorted(set(run))
    holds_word = bool(re.search("log|ln|exp|sin|cos|tan|pi", run))
    if len(run) == 2 or re.fullmatch("(d[a-z])+", run):
        return list(run)
    if not holds_word and (
        in_order or (len(run) == 3 and not (called or _WORDLIKE.fullmatch(run)))
    ):
        return list(run)
    if lenient or (called and len(run) > 3 and not holds_word):
        return [run]
    shown = run[:20]
    cause = f"{shown} could be a name or a product: write \\mathrm{{{shown}}} or {' '.join(shown)}"
    raise ReadError(cause, match.string, *match.span())
