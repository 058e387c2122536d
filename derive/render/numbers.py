"""Sentences that give the values of an example or a counterexample."""

from derive.prover.decision import Instance, Value
from derive.render import text
from derive.render.page import Remark, Sentence, listed, sentence
from derive.terms import Term
from derive.terms.build import neg


def assignments(instance: Instance) -> tuple[Remark, ...]:
    lines = [(name, *equals(value, decimal=False)) for name, value in instance.values]
    lines += [(definition,) for definition in instance.functions]
    return (Remark("value", listed(lines, ",  ")),) if lines else ()


def in_one_line(instance: Instance) -> str:
    parts = [remark.sentence for remark in assignments(instance)]
    for name, value in zip(("left side", "right side"), instance.sides or (), strict=False):
        parts.append((name, *equals(value)))
    pieces = listed(parts, "; ")
    return "".join(text.formula(p) if isinstance(p, Term) else str(p) for p in pieces)


def equals(value: Value, *, decimal: bool = True) -> Sentence:
    """` = 1/3 ≈ 0.333`, to follow the thing that has this value."""
    return (" ≈ " if value.exact is None else " = ", *_amount(value, decimal=decimal))


def sides(values: list[Value], lang: str) -> tuple[Remark, ...]:
    if not values:
        return ()
    amounts = [("≈ ",) * (value.exact is None) + _amount(value, decimal=True) for value in values]
    if len({value.decimal for value in values}) == 1:
        return (Remark("value", sentence("example.same", lang, amounts[0])),)
    return (Remark("value", sentence("example.sides", lang, listed(amounts, ",  "))),)


def _amount(value: Value, *, decimal: bool) -> Sentence:
    digits = Term("num", (), value.decimal.removeprefix("-"))
    rounded = neg(digits) if value.decimal.startswith("-") else digits
    if value.exact is None:
        return (rounded,)
    operations = {part.op for part in value.exact.walk()} - {"num", "neg"}
    if not operations or (operations == {"div"} and not decimal):
        return (value.exact,)
    return value.exact, " ≈ ", rounded
