"""Which trees are formulas, and their JSON form: `[op, name, *args]`."""

import re

from derive import limits
from derive.errors import LimitExceeded, MalformedProof
from derive.terms.build import INFINITY, MINUS_INFINITY, integer_value
from derive.terms.names import parse_name
from derive.terms.tree import BINDERS, FUNCTIONS, RELATIONS, STATEMENTS, Term

_MANY = range(2, 1 << 30)
_PLAIN = ("",)

# op: (the names that it may carry, how many arguments it may have)
_SHAPES: dict[str, tuple[tuple[str, ...], range | tuple[int, ...]]] = {
    "const": (("e", "pi", "inf"), (0,)),
    "cap": (("", ","), _MANY),
    "add": (_PLAIN, _MANY),
    "neg": (_PLAIN, (1,)),
    "mul": (("", "dot"), _MANY),
    "div": (("", "/"), (2,)),
    "pow": (_PLAIN, (2,)),
    "root": (_PLAIN, (2,)),
    "delta": (_PLAIN, (2,)),
    "sum": (_PLAIN, (4, 5)),
    "prod": (_PLAIN, (4, 5)),
    "diff": (("d", "partial"), (2,)),
    "limit": (("", "+", "-"), (3,)),
    "rel": (tuple(RELATIONS), (2,)),
    "and": (_PLAIN, _MANY),
    "implies": (_PLAIN, (2,)),
    "forall": (_PLAIN, (4,)),
    "in": (_PLAIN, (3,)),
    "defined": (_PLAIN, (1,)),
}
_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")

# A user's name must not be printed exactly as something built in is.
_TAKEN = {
    "var": {"e", "π"},
    "entry": set[str](),
    "call": {"P", "Pr", "Γ", "sqrt", "e", "π", *FUNCTIONS},
}
_ROLES = {("diff", 1): "variable", ("root", 1): "degree", ("in", 1): "lower", ("in", 2): "upper"}


def fault_in(term: Term, *, statement: bool) -> str | None:
    """Why `term` is not a well-formed statement (or quantity), or None if it is one."""
    pending = [(term, "statement" if statement else "quantity", 1)]
    while pending:
        part, role, depth = pending.pop()
        if depth > limits.NESTING:
            raise LimitExceeded(f"a formula is nested more than {limits.NESTING} levels deep")
        if part.op not in _SHAPES and part.op not in ("num", "fn", "var", "entry", "call", "prob"):
            return f"{part.op[:20]!r} is not a kind of term"
        if not _has_its_shape(part):
            return f"{part.op!r} cannot have this name or {len(part.args)} arguments"
        if not _fits(part, role):
            return f"{part.op!r} stands where the {role} should be"
        for place, arg in enumerate(part.args):
            pending.append((arg, _role(part, place, role), depth + 1))
    return None


def _has_its_shape(term: Term) -> bool:
    op, name, count = term.op, term.name, len(term.args)
    if op in _SHAPES:
        names, counts = _SHAPES[op]
        return name in names and count in counts
    if op == "num":
        return count == 0 and len(name) <= limits.DIGITS and bool(_NUMBER.fullmatch(name))
    if op == "fn":
        return count in FUNCTIONS.get(name, ())
    if not (parts := parse_name(name)) or name in _TAKEN.get(op, ()):
        return False
    if op == "var":
        return count == 0 and not parts.first_argument
    if op == "entry":
        return count > 0 and parts.first_argument != "_" and (name, count) != ("δ", 2)
    if op == "call":
        return count > bool(parts.first_argument)
    return count in (1, 2) and not parts.first_argument


def _role(parent: Term, place: int, own_role: str) -> str:
    if parent.op in BINDERS and place == 0:
        return "index"
    if parent.op in ("and", "implies") or (parent.op, place) == ("forall", 3):
        return own_role
    if parent.op in ("prob", "cap"):
        return "event"
    return _ROLES.get((parent.op, place), "quantity")


def _fits(term: Term, role: str) -> bool:
    match role:
        case "statement":
            return term.op in STATEMENTS
        case "event":
            return term.op not in STATEMENTS or term.op == "rel"
        case "index":
            return term.op == "var"
        case "variable":
            return term.op in ("var", "entry")
        case "degree" if (degree := integer_value(term)) is not None:
            return degree > 0
        case "lower" if term == INFINITY:
            return False
        case "upper" if term == MINUS_INFINITY:
            return False
    return term.op not in STATEMENTS and term.op != "cap"


def term_to_json(term: Term) -> list[object]:
    return [term.op, term.name, *map(term_to_json, term.args)]


def term_from_json(data: object, depth: int = 1) -> Term:
    """The tree that `data` spells. Whether it is well formed is for `fault_in` to say."""
    if depth > limits.NESTING:
        raise LimitExceeded(f"a formula is nested more than {limits.NESTING} levels deep")
    match data:
        case [str(op), str(name), *args]:
            return Term(op, tuple(term_from_json(arg, depth + 1) for arg in args), name)
    raise MalformedProof("a term must be a list of an operation, a name and arguments")
