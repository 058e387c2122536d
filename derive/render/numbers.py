"""Sentences that give the values of an example or a counterexample."""

from fractions import Fraction

from derive.prover.decision import Instance, Value
from derive.render import text
from derive.render.page import Remark, Sentence, listed, sentence
from derive.terms import Term
from derive.terms.build import neg, number, power
from derive.terms.unrolling import whole_number


def assignments(instance: Instance) -> tuple[Remark, ...]:
    lines = [(name, *equals(value, decimal=False)) for name, value in _in_order(instance.values)]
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
    digits = value.decimal.removeprefix("-")
    mantissa, _, exponent = digits.partition("e")
    rounded = Term("num", (), mantissa)
    if exponent:
        rounded = Term("mul", (rounded, power(number(10), number(int(exponent)))), "dot")
    if digits != value.decimal:
        rounded = neg(rounded)
    if value.exact is None:
        return (rounded,)
    operations = {part.op for part in value.exact.walk()} - {"num", "neg"}
    if not operations or (operations == {"div"} and not decimal):
        return (value.exact,)
    return value.exact, " = " if _ends(value.exact, digits) else " ≈ ", rounded


def _ends(exact: Term, digits: str) -> bool:
    """Whether `digits` are all that a fraction has, apart from its sign."""
    operations = [part.op for part in exact.walk() if part.op != "neg"]
    numbers = [Fraction(part.name) for part in exact.walk() if part.op == "num"]
    is_plain = operations == ["div", "num", "num"] and "e" not in digits
    return is_plain and numbers[0] == Fraction(digits) * numbers[1]


def _in_order(values: tuple[tuple[Term, Value], ...]) -> list[tuple[Term, Value]]:
    """Each family where it first appears, with its members by their numbers."""
    places: dict[tuple[str, str], int] = {}

    def place(pair: tuple[Term, Value]) -> tuple[int, list[int]]:
        indices = [whole_number(part) or 0 for part in pair[0].walk() if part.op == "num"]
        return places.setdefault((pair[0].op, pair[0].name), len(places)), indices

    return sorted(values, key=place)
