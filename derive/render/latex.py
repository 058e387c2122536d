"""Formulas in LaTeX. They need amsmath and amssymb, and KaTeX and MathJax read them too."""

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
    first_of,
    is_tall,
)
from derive.render.notation import notation
from derive.terms import Term
from derive.terms.names import GREEK

_SPELLINGS = {letter: "\\" + command for command, letter in GREEK.items()} | {
    "≠": r"\ne", "≤": r"\le", "≥": r"\ge", "∈": r"\in", "|": r"\mid", "→": r"\to",
    "·": r"\cdot", "∩": r"\cap", "∞": r"\infty", "∂": r"\partial", "…": r"\dots",
    "∀": r"\forall", "∧": r"\;\land\;", "⟹": r"\implies", "⟺": r"\iff", "≈": r"\approx",
    "√": r"\surd", "^": r"\uparrow", ":": r":\;",
}  # fmt: skip
_SPACES = {"beside": "", "thin": r"\,", "wide": r"\qquad"}
_LIMITS = {"Σ": r"\sum", "Π": r"\prod", "lim": r"\lim"}
_ACCENTS = {"bold": "boldsymbol", "cal": "mathcal", "bb": "mathbb"}
_BRACES = {"{": r"\{", "}": r"\}"}
_ESCAPES = str.maketrans(
    {letter: "\\" + letter for letter in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


def formula(term: Term) -> str:
    """The term in LaTeX, which `derive.reader` reads as the same term."""
    return written(notation(term))


def escaped(text: str) -> str:
    return text.translate(_ESCAPES)


def spelling(letter: str) -> str | None:
    """The command for a Greek letter or a mathematical sign."""
    return None if letter.isascii() else _SPELLINGS.get(letter)


def written(node: Node) -> str:
    match node:
        case Sign():
            return _sign(node)
        case Row(parts):
            return _row(parts)
        case Scripts(base, below, above):
            head = written(base)
            inner = base.parts[0] if isinstance(base, Row) else base
            if below is not None and isinstance(inner, Scripts) and inner.below is not None:
                # A label and an index are two subscripts, which TeX needs kept apart.
                label = written(inner)
                head = f"{{{label}}}{head.removeprefix(label)}"
            if head.endswith("'"):
                return head + _script("^", above) + _script("_", below)
            return head + _script("_", below) + _script("^", above)
        case Fraction(above, below):
            return rf"\frac{{{written(above)}}}{{{written(below)}}}"
        case Fence(left, body, right):
            left, right = _BRACES.get(left, left), _BRACES.get(right, right)
            if left == "|" or is_tall(body):
                return rf"\left{left} {written(body)} \right{right}"
            return f"{left}{written(body)}{right}"
        case Limits(sign, below, above):
            return f"{_LIMITS[sign]}_{{{_tight(below)}}}{_script('^', above)}"
        case Root(body, degree):
            index = "" if degree is None else written(degree)
            index = f"[{{{index}}}]" if "]" in index else f"[{index}]" if index else ""
            return rf"\sqrt{index}{{{written(body)}}}"
        case Binomial(above, below):
            return rf"\binom{{{written(above)}}}{{{written(below)}}}"
        case Accent(name, body):
            is_latin = name == "bold" and isinstance(body, Sign) and body.text.isascii()
            return rf"\{'mathbf' if is_latin else _ACCENTS.get(name, name)}{{{written(body)}}}"
        case Changed(body):
            return rf"{{\color{{teal}} {written(body)}}}"
        case Stack(lines):
            stacked = r" \\ {} ".join(map(written, lines))
            return rf"\begin{{gathered}} {{}} {stacked} \end{{gathered}}"


def _sign(sign: Sign) -> str:
    kind, text = sign
    match kind:
        case "space":
            return _SPACES[text]
        case "word":
            return rf"\mathrm{{{text}}}"
        case "label":
            # Upright digits would look like an index.
            return rf"\math{'tt' if text.isdigit() else 'rm'}{{{_label(text)}}}"
        case "function":
            return rf"\operatorname{{{text}}}" if text in ("erf", "binom") else "\\" + text
        case "text":
            return rf"\text{{{escaped(text)}}}"
        case "open" | "close":
            return (r"\bigl" if kind == "open" else r"\bigr") + _BRACES.get(text, text)
    return _SPELLINGS.get(text, text)


def _label(text: str) -> str:
    return "".join(f"{_SPELLINGS[c]} " if c in _SPELLINGS else c for c in text).rstrip()


def _row(parts: tuple[Node, ...]) -> str:
    pieces: list[str] = []
    previous: Node | None = None
    for part in parts:
        text = written(part)
        is_argument = isinstance(part, Fence) and previous is not None and _is_head(previous)
        if is_argument and text.startswith(r"\left"):
            text = r"\!" + text  # \left adds the space that marks a factor
        if isinstance(part, Sign) and part.kind in ("operator", "relation", "connective"):
            text = f" {text} "
        elif isinstance(part, Sign) and part.kind == "comma":
            text += " "
        elif isinstance(part, Sign) and part.kind == "space":
            text = f" {text} " if part.text == "wide" else text or " "
        elif pieces and text[:1].isalpha() and _ends_in_command(pieces[-1], previous):
            text = " " + text
        pieces.append(text)
        previous = part
    return "".join(pieces).strip()


def _is_head(node: Node) -> bool:
    first = first_of(node)
    names = ("letter", "word", "function")
    return isinstance(first, Accent) or (isinstance(first, Sign) and first.kind in names)


def _ends_in_command(text: str, node: Node | None) -> bool:
    """Whether a letter straight after it would be taken as more of the same word."""
    is_letter = isinstance(node, Sign) and node.kind == "letter" and len(text) == 1
    return text[-1:].isalpha() and not is_letter


def _script(mark: str, script: Node | None) -> str:
    return "" if script is None else f"{mark}{{{_tight(script)}}}"


def _tight(script: Node) -> str:
    text = written(script)
    # `2e - 1` without its spaces would be a number.
    return text if "e" in text else text.replace(" = ", "=").replace(" - ", "-").replace(" + ", "+")
