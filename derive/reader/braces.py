"""Respell the braces that would hide a call or a derivative from the grammar."""

from derive.reader.vocabulary import FUNCTION_TOKENS

Spans = list[tuple[int, int]]


def with_usual_braces(items: list[str], spans: Spans) -> tuple[list[str], Spans]:
    """`f{(x)}`, as SymPy prints a call, becomes `f(x)`, and `{d \\over dx}` a `\\frac`."""
    opened: list[int] = []
    partner: dict[int, int] = {}
    respelt: dict[int, list[str]] = {}
    for place, item in enumerate(items):
        if item in ("{", "("):
            opened.append(place)
        elif item == r"\over" and opened and _is_derivative(items, opened[-1], place):
            respelt |= {opened[-1]: [r"\frac", "{"], place: ["}", "{"]}
        elif item in ("}", ")") and opened:
            start = partner[place] = opened.pop()
            if items[start : start + 2] != ["{", "("] or partner.get(place - 1) != start + 1:
                continue
            before = items[start - 1]
            is_script = before == "}" and items[partner.get(start - 1, 0) - 1] in ("_", "^")
            if is_script or before.isalpha() or before == "'" or before in FUNCTION_TOKENS:
                respelt |= {start: ["("], start + 1: [], place - 1: [], place: [")"]}
    kept = [(new, at) for at, item in enumerate(items) for new in respelt.get(at, [item])]
    return [item for item, _ in kept], [spans[at] for _, at in kept]


def _is_derivative(items: list[str], opened: int, over: int) -> bool:
    is_free = items[opened] == "{" and items[opened - 1] not in ("_", "^", r"\frac", r"\sqrt")
    return is_free and items[opened + 1] == items[over + 1] in ("d", r"\partial")
