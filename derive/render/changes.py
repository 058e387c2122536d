"""Which parts of a line are new, by comparing its tree with that of the line it came from."""

from collections.abc import Iterable

from derive.terms import Term
from derive.terms.substitution import alike

_WHOLE = frozenset({"entry", "prob", "delta", "call"})
_Path = tuple[int, ...]


def highlighted(line: Term, sources: Iterable[Term]) -> tuple[Term, frozenset[int]]:
    """An equal term, and the identities of its parts that differ from the nearest source."""
    options = [_in_statement(line, source) for source in sources]
    paths = min(filter(None, options), key=lambda found: _distance(line, found), default=[])
    marked: set[int] = set()
    return _with_own_parts(line, paths, marked), frozenset(marked)


def _distance(line: Term, paths: list[_Path]) -> tuple[bool, int]:
    """Of two sources, the one that was rewritten is the one whose left side was kept."""
    left: _Path = (0,)
    body = line
    while body.op in ("forall", "implies"):
        left, body = (*left[:-1], len(body.args) - 1, 0), body.args[-1]
    return left in paths, _size(line, paths)


def _in_statement(new: Term, old: Term) -> list[_Path]:
    """Empty if nothing is new, or if everything is."""
    if new.op in ("forall", "implies"):
        return _under(len(new.args) - 1, _in_statement(new.args[-1], old))
    while old.op in ("forall", "implies"):
        old = old.args[-1]
    olds = [part for part in (old.args if old.op == "and" else (old,)) if part.op == "rel"]
    if new.op == "and" and len(new.args) == len(olds):
        pairs = enumerate(zip(new.args, olds, strict=True))
        return [path for n, pair in pairs for path in _under(n, _in_statement(*pair))]
    if new.op != "rel" or not olds:
        return []
    readings = (
        _in_arguments(new.args, sides)
        for relation in olds
        for sides in (relation.args, relation.args[::-1])
    )
    paths = min(readings, key=lambda found: _size(new, found))
    return [] if paths == [(0,), (1,)] else paths


def _in_term(new: Term, old: Term) -> list[_Path]:
    if alike(new, old):
        return []
    paths: list[_Path] = [()]
    if new.op == old.op and new.op in ("add", "mul"):
        paths = _in_list(new.args, old.args)
    elif new.op not in _WHOLE and _head(new) == _head(old) and new.args:
        paths = _in_arguments(new.args, old.args)
    elif new.op not in _WHOLE and old in new.args:
        paths = [(n,) for n, arg in enumerate(new.args) if arg != old]
    is_all_new = len(new.args) > 1 and paths == [(n,) for n in range(len(new.args))]
    return [()] if is_all_new or not paths else paths


def _head(term: Term) -> tuple[object, ...]:
    index = term.args[:1] if term.op in ("sum", "prod", "limit") else ()
    return term.op, term.name, len(term.args), index


def _in_arguments(new: tuple[Term, ...], old: tuple[Term, ...]) -> list[_Path]:
    pairs = enumerate(zip(new, old, strict=True))
    return [path for n, pair in pairs for path in _under(n, _in_term(*pair))]


def _in_list(new: tuple[Term, ...], old: tuple[Term, ...]) -> list[_Path]:
    """Terms and factors may move about without being new."""
    before, after = set(old), set(new)
    added = [n for n, part in enumerate(new) if part not in before]
    removed = [part for part in old if part not in after]
    if len(added) != len(removed):
        return [(n,) for n in added]
    pairs = zip(added, removed, strict=True)
    return [path for n, part in pairs for path in _under(n, _in_term(new[n], part))]


def _under(place: int, paths: list[_Path]) -> list[_Path]:
    return [(place, *path) for path in paths]


def _size(term: Term, paths: list[_Path]) -> int:
    size = 0
    for path in paths:
        part = term
        for place in path:
            part = part.args[place]
        size += sum(1 for _ in part.walk())
    return size


def _with_own_parts(term: Term, paths: list[_Path], marked: set[int]) -> Term:
    """Equal parts are often one object, so each highlighted part is made an object of its own."""
    by_place: dict[int, list[_Path]] = {}
    for path in filter(None, paths):
        by_place.setdefault(path[0], []).append(path[1:])
    own = term.with_args(
        *[
            _with_own_parts(arg, by_place[n], marked) if n in by_place else arg
            for n, arg in enumerate(term.args)
        ]
    )
    if () in paths:
        marked.add(id(own))
    return own
