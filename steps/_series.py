"""Small things about `Σ` and `Π`, which are called series here."""

from derive.terms import Term


def is_series(term: Term) -> bool:
    return term.op in ("sum", "prod")


def with_body(series: Term, body: Term) -> Term:
    return series.with_args(*series.args[:3], body, *series.args[4:])
