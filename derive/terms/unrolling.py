"""Sums and products of a fixed length, spelled term by term."""

from derive import limits
from derive.errors import LimitExceeded
from derive.terms import build as b
from derive.terms.substitution import body_at
from derive.terms.tree import Term

_INDEX_PLACES = {"sum": (1, 2, 4), "prod": (1, 2, 4), "forall": (1, 2), "in": (1, 2)}


def whole_number(term: Term) -> int | None:
    """The value of a sum or product of whole numbers, such as `3 - 1`."""
    if term.op not in ("add", "neg", "mul"):
        return b.integer_value(term)
    result = 1 if term.op == "mul" else 0
    for arg in term.args:
        if (value := whole_number(arg)) is None or value.bit_length() > 64:
            return None
        result = result * value if term.op == "mul" else result + value
    return -result if term.op == "neg" else result


def unrolled(term: Term) -> Term:
    return _Unroller().of(term)


class _Unroller:
    def __init__(self) -> None:
        self.terms = 0

    def of(self, term: Term) -> Term:
        if not term.args:
            return term
        if (parts := self._parts(term)) is not None:
            return (b.add if term.op == "sum" else b.mul)(*parts)
        places = (
            range(len(term.args))
            if term.op in ("entry", "delta")
            else _INDEX_PLACES.get(term.op, ())
        )
        args: list[Term] = []
        for place, arg in enumerate(term.args):
            value = whole_number(arg) if place in places else None
            new = self.of(arg) if value is None else b.number(value)
            # 1 + Σ becomes one flat sum, as a person would write it.
            is_flat = (term.op, arg.op, new.op) in (("add", "sum", "add"), ("mul", "prod", "mul"))
            args += new.args if is_flat else (new,)
        return term.with_args(*args)

    def _parts(self, term: Term) -> list[Term] | None:
        if term.op not in ("sum", "prod"):
            return None
        lower, upper, *skipped = map(whole_number, (*term.args[1:3], *term.args[4:]))
        varies_index = any(
            part.op == "diff" and part.args[1] == term.args[0] for part in term.walk()
        )
        if lower is None or upper is None or None in skipped or varies_index:
            return None
        self.terms += max(upper - lower + 1, 0)
        if upper - lower >= limits.SUM_LENGTH or self.terms > limits.EXPANSION * 10:
            raise LimitExceeded(
                f"too much to write out: a sum may have {limits.SUM_LENGTH:,} terms, "
                f"and a formula {limits.EXPANSION * 10:,}"
            )
        points = (n for n in range(lower, upper + 1) if n not in skipped)
        return [self.of(body_at(term, b.number(n))) for n in points]
