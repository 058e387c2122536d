"""The evidence for a verdict, as text."""

import re

from derive.documents.edits import Edit, Kind
from derive.documents.layout import Span
from derive.documents.notation import Notation
from derive.documents.report import Counterexample
from derive.prover.decision import Instance, Value
from derive.reader.context import mapped
from derive.render.text import formula
from derive.terms import Term
from derive.terms import build as b
from derive.terms.names import parse_name

_LAYOUT = re.compile(r"&|\\\\|\\(?:quad|qquad|nonumber|notag)\b")
_LONGEST_VALUE = 24


def source_of(span: Span) -> str:
    """The LaTeX of a side, on one line."""
    if not span.places:
        return ""
    start, end = span.ends
    before = re.search(
        r"(?:\\(?:left|mathrm|[bB]igg?l?)\s*)$", span.tokens.text[max(0, start - 9) : start]
    )
    text = (before[0] if before else "") + span.tokens.text[start:end]
    return " ".join((text if "\\begin" in text else _LAYOUT.sub(" ", text)).split())


class Wording:
    """Terms in plain text, with the names that lowering made up put back as they were written."""

    def __init__(self, notation: Notation) -> None:
        self.notation = notation

    def shown(self, term: Term) -> str:
        texts: dict[str, str] = {}

        def as_word(text: str) -> Term:
            word = "Qq" + "".join(chr(ord("a") + int(digit)) for digit in f"{len(texts):04}")
            texts[word] = text
            return b.var(word)

        def printable(part: Term) -> Term:
            match part:
                case Term("call", args, name) if name in self.notation.unknown:
                    op, name, count = self.notation.unknown[name]
                    return as_word(_written(name or op, [*map(plain, args[:count])]))
                case Term("entry", (*indices, outcome), name) if name in self.notation.outcomes:
                    name = self.notation.outcomes[name]
                    written = b.entry(name, *indices) if indices else printable(b.var(name))
                    return as_word(f"{plain(written)}[{plain(outcome)}]")
                case Term("opaque" | "integral", args, name):
                    return as_word(_written(name or part.op, [*map(plain, args)]))
                case Term("expect", (body, *_)):
                    return as_word(f"E[{plain(body)}]")
                case Term("prob", (event,), name):
                    return (
                        as_word(f"{formula(b.var(name))}({plain(event)})") if name in "pq" else part
                    )
                case Term("transpose", (operand,)):
                    return b.power(operand, b.var("T"))
                case Term("open"):
                    return as_word("…")
                case Term("var", _, name) if (parts := parse_name(name)) and parts.label:
                    if len(parts.label) <= 2 and not parts.marks:
                        return as_word(f"{formula(b.var(name.partition('_')[0]))}_{parts.label}")
            return part

        def plain(part: Term) -> str:
            return re.sub("Qq[a-j]{4}", lambda word: texts.get(word[0], word[0]), formula(part))

        return plain(mapped(term, printable))

    def counterexample(self, instance: Instance) -> Counterexample:
        values = [f"{self.shown(name)} = {_value(value)}" for name, value in instance.values]
        left, right = map(_value, instance.sides) if instance.sides else ("undefined",) * 2
        return Counterexample((*values, *map(self.shown, instance.functions)), left, right)

    def suggestion(self, edit: Edit, on_left: bool) -> str:
        where = ", on the left side" if on_left else ""
        if edit.kind == Kind.DIRECTION:
            return "reverse the inequality"
        if edit.kind == Kind.SIGN:
            term = edit.old.args[0] if edit.old.op == "neg" else edit.old
            return f"change the sign of {self.shown(term)}{where}"
        return f"write {self.shown(edit.new)} in place of {self.shown(edit.old)}{where}"


def _written(name: str, args: list[str]) -> str:
    if "·" in name or not args:
        filling = iter(args)
        return re.sub("·", lambda _: next(filling, "·"), name.replace(" ", "").lstrip('"'))
    if name.endswith("_"):
        return name.rpartition(":")[2] + ",".join(args)
    return f"{name.partition(' ')[0].rpartition(':')[2]}({', '.join(args)})"


def _value(value: Value) -> str:
    exact = formula(value.exact) if value.exact else ""
    if not exact or len(exact) > _LONGEST_VALUE or exact == value.decimal:
        return value.decimal
    is_fraction = value.exact is not None and all(
        part.op in ("num", "neg", "div") for part in value.exact.walk()
    )
    return exact if is_fraction else f"{exact} ≈ {value.decimal}"
