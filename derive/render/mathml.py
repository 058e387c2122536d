"""Formulas in MathML Core, which browsers set with no script."""

from html import escape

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
    is_tall,
)
from derive.render.text import in_font

_SPELLINGS = {"-": "−", "·": "⋅", "*": "∗", "Σ": "∑", "Π": "∏"}
_SPACES = {"beside": "0.05em", "thin": "0.17em", "wide": "2em"}
_MARKS = {"hat": "^", "bar": "¯", "tilde": "~", "vec": "→", "dot": "˙"}
_PADDING = {"operator": "0.22em", "relation": "0.28em", "connective": "0.7em"}


def written(node: Node, *, tight: bool = False) -> str:
    def of(part: Node) -> str:
        return written(part, tight=tight)

    match node:
        case Sign():
            return _sign(node, tight)
        case Row(parts):
            return f"<mrow>{''.join(map(of, parts))}</mrow>"
        case Stack(lines):
            rows = "".join(f"<mtr><mtd>{of(line)}</mtd></mtr>" for line in lines)
            return f"<mtable>{rows}</mtable>"
        case Fraction(above, below):
            return f"<mfrac>{of(above)}{of(below)}</mfrac>"
        case Binomial(above, below):
            both = f'<mfrac linethickness="0">{of(above)}{of(below)}</mfrac>'
            return f"<mrow><mo>(</mo>{both}<mo>)</mo></mrow>"
        case Scripts(base, below, above):
            tag = "msup" if below is None else "msub" if above is None else "msubsup"
            return f"<{tag}>{of(base)}{_scripts(below, above)}</{tag}>"
        case Limits(sign, below, above):
            tag = "munder" if above is None else "munderover"
            head = f'<mo movablelimits="true">{_SPELLINGS.get(sign, sign)}</mo>'
            return f"<{tag}>{head}{_scripts(below, above)}</{tag}>"
        case Fence(left, body, right):
            grows = "true" if is_tall(body) else "false"
            opening, closing = (_bare(sign, f' stretchy="{grows}"') for sign in (left, right))
            return f"<mrow>{opening}{of(body)}{closing}</mrow>"
        case Root(body, degree):
            if degree is None:
                return f"<msqrt>{of(body)}</msqrt>"
            return f"<mroot>{of(body)}{_scripts(degree)}</mroot>"
        case Accent(name, body):
            if name in _MARKS:
                return f'<mover accent="true">{of(body)}{_bare(_MARKS[name])}</mover>'
            if isinstance(body, Sign) and (letter := in_font(name, body.text)):
                return f"<mi>{letter}</mi>"
            return f'<mrow class="{name}">{of(body)}</mrow>'
        case Changed(body):
            return f'<mrow class="changed">{of(body)}</mrow>'


def _scripts(*scripts: Node | None) -> str:
    return "".join(written(script, tight=True) for script in scripts if script is not None)


def _bare(text: str, attributes: str = ' stretchy="false"', space: str = "0") -> str:
    return f'<mo{attributes} lspace="{space}" rspace="{space}">{text}</mo>'


def _sign(sign: Sign, tight: bool) -> str:
    kind, text = sign.kind, escape(_SPELLINGS.get(sign.text, sign.text.replace("'", "′")))
    match kind:
        case "space":
            return f'<mspace width="{_SPACES[text]}"></mspace>'
        case "letter" | "word":
            return f"<mi>{text}</mi>"
        case "function":
            return f'<mi class="function">{text}</mi>'
        case "label":
            return f"<mtext>{text}</mtext>"
        case "text":
            return f"<mtext>{text.replace(' ', '&nbsp;')}</mtext>"
        case "number":
            return f"<mn>{text}</mn>"
        case "comma":
            return f'<mo lspace="0" rspace="{"0.6em" if text == ":" else "0.17em"}">{text}</mo>'
        case "sign" if text in ("d", "∂"):
            return f"<mi>{text}</mi>"
    return _bare(text, space="0" if tight else _PADDING.get(kind, "0"))
