"""What a term is worth at given numbers, by mpmath. It shares only the term tree with `derive`.

    value(term, {"x": 2, "z": [0.5, -1], "K": 2})        an mpf
    holds(statement, values, definitions=[...])          a bool

Keys of `values` are a letter (`"x"`), an entry (`"z_1"`, `"A_1,2"`), a probability (`"P(C_1|X)"`,
`"P(A&B)"`, events sorted), or the name of a family or function: a list counted from 1, or a
callable. A dict with `__missing__` is asked for any single key. `definitions` are equations that
give names their meaning, also under a derivative, when `values` does not.
"""

import operator
from fractions import Fraction

import mpmath

mp = mpmath.mp.clone()
mp.dps = 150

NOTHING = mp.mpf(10) ** -110
"""Below this, a number is a rounded 0."""
CLOSE = mp.mpf(10) ** -30
"""Two sides this near, for their size, are equal. A numerical derivative is no better."""
STEP = mp.mpf(10) ** -36
HUGE = mp.mpf(10) ** 60


class Undefined(Exception):
    """The term has no value here."""


class Unable(Exception):
    """The oracle cannot tell: a name has no value, a number is too large, or it is a limit."""


def value(term, values, definitions=()):
    return _World(values, definitions).value(term, {})


def holds(statement, values, definitions=()):
    """Whether the statement is true. It raises `Undefined` if one of its terms has no value."""
    return _World(values, definitions).holds(statement, {})


def is_true(statement, values, definitions=()):
    """`holds`, where a statement with an undefined term is false."""
    try:
        return holds(statement, values, definitions)
    except Undefined:
        return False


def _number(given):
    if isinstance(given, Fraction):
        return mp.mpf(given.numerator) / given.denominator
    return mp.mpf(repr(given) if isinstance(given, float) else given)


def _sign(x):
    return 0 if abs(x) < NOTHING else 1 if x > 0 else -1


def _is_whole(x):
    return abs(x - mp.nint(x)) < NOTHING


def _whole(x):
    if not _is_whole(x):
        raise Undefined("an index or a limit is not an integer")
    return int(mp.nint(x))


def _divide(top, bottom):
    if not _sign(bottom):
        raise Undefined("division by 0")
    return top / bottom


def _power(base, exponent):
    if abs(exponent) > 10**6:
        raise Unable("a huge power")
    if not _sign(base):
        if _sign(exponent) <= 0:
            raise Undefined("0 to a power that is not positive")
        return mp.zero
    if abs(base) ** exponent < 1 / HUGE:
        raise Unable("a power that could be taken for a rounded 0")
    if _is_whole(exponent):
        return base ** _whole(exponent)
    if base < 0:
        raise Undefined("a negative base")
    return base**exponent


def _root(radicand, degree):
    if radicand < 0 and _is_whole(degree) and _whole(degree) % 2:
        return -_root(-radicand, degree)
    return _power(radicand, _divide(mp.one, degree))


def _log(x, base=None):
    if _sign(x) <= 0:
        raise Undefined("the logarithm of what is not positive")
    return mp.log(x) if base is None else _divide(mp.log(x), _log(base))


def _gamma(x):
    if _is_whole(x) and _whole(x) <= 0:
        raise Undefined("a pole of gamma")
    return mp.gamma(x)


def _tanh(x):
    if abs(x) > 50:
        raise Unable("a tanh that could be taken for a rounded 1")
    return mp.tanh(x)


_FUNCTIONS = {
    **{name: getattr(mp, name) for name in ("sinh", "cosh", "sin", "cos", "erf")},
    "tanh": _tanh,
    "log": _log,
    "ln": _log,
    "abs": abs,
    "max": max,
    "min": min,
    "gamma": _gamma,
    "exp": lambda x: _power(+mp.e, x),
    "tan": lambda x: _divide(mp.sin(x), mp.cos(x)),
    "factorial": lambda x: _gamma(x + 1),
    "binom": lambda n, k: _gamma(n + 1) / (_gamma(k + 1) * _gamma(n - k + 1)),
}
_OPERATIONS = {
    "add": lambda *terms: mp.fsum(terms),
    "mul": lambda *factors: mp.fprod(factors),
    "neg": operator.neg,
    "div": _divide,
    "pow": _power,
    "root": _root,
    "delta": lambda i, j: mp.mpf(not _sign(i - j)),
}
_RELATIONS = {"=": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}


def _slope(function, point):
    middle = function(point)
    left, right = (middle - function(point - STEP)) / STEP, (function(point + STEP) - middle) / STEP
    if abs(left - right) > mp.mpf(10) ** -12 * (1 + abs(left)):
        raise Undefined("a corner")
    return (left + right) / 2


class _World:
    def __init__(self, values, definitions, moved=None):
        self.values, self.definitions = values, list(definitions)
        self.moved = moved or {}
        """The variables of the derivatives being taken, at their displaced values."""
        self.known = {}

    def holds(self, statement, bound):
        op, args = statement.op, statement.args
        if op == "and":
            return all([self.holds(part, bound) for part in args])  # noqa: C419 (each must be defined)
        if op == "implies":
            try:
                supposed = self.holds(args[0], bound)
            except Undefined:
                return True
            return not supposed or self.holds(args[1], bound)
        if op == "forall":
            return all(self.holds(args[3], inner) for inner in self._range(statement, bound))
        numbers = [self.value(arg, bound) for arg in args]
        if op == "in":
            return _is_whole(numbers[0]) and numbers[1] - 0.5 < numbers[0] < numbers[2] + 0.5
        if op == "defined":
            return True
        left, right = numbers
        inexact = any(part.op == "diff" or "'" in part.name for part in statement.walk())
        slack = (CLOSE if inexact else NOTHING * HUGE) * (1 + abs(left) + abs(right))
        order = 0 if left == right or abs(left - right) < slack < mp.inf else mp.sign(left - right)
        return order in _RELATIONS[statement.name]

    def value(self, term, bound):
        result = self._value(term, bound)
        if abs(result) > HUGE and not (term.op in ("const", "neg") and mp.isinf(result)):
            raise Unable("a huge number")
        return result

    def _value(self, term, bound):
        op, name, args = term.op, term.name, term.args
        if op == "num":
            return mp.mpf(name)
        if op == "const":
            return +getattr(mp, name)
        if op == "var" and name in bound:
            return bound[name]
        if op in ("var", "entry", "prob"):
            return self._named(term, bound)
        if op in ("sum", "prod"):
            terms = [self.value(args[3], inner) for inner in self._range(term, bound)]
            return mp.fsum(terms) if op == "sum" else mp.fprod(terms)
        if op == "diff":
            return self._derivative(*args, bound)
        if op not in (*_OPERATIONS, "fn", "call"):
            raise Unable(op)
        numbers = [self.value(arg, bound) for arg in args]
        if op == "call":
            return self._call(name, numbers)
        return (_FUNCTIONS[name] if op == "fn" else _OPERATIONS[op])(*numbers)

    def _range(self, binder, bound):
        index, lower, upper, _, *skipped = binder.args
        lower, upper, *skipped = (self.value(limit, bound) for limit in (lower, upper, *skipped))
        if upper - lower > 10_000:
            raise Unable("a long range")
        for n in range(_whole(lower), _whole(upper) + 1):
            if not any(_sign(n - other) == 0 for other in skipped):
                yield {**bound, index.name: mp.mpf(n)}

    def _key(self, term, bound):
        if term.op == "var":
            return term.name
        if term.op == "entry":
            return f"{term.name}_{','.join(map(str, self._indices(term, bound)))}"
        if term.op == "cap":
            return "&".join(sorted(self._key(event, bound) for event in term.args))
        if term.op == "prob":
            return f"{term.name}({'|'.join(self._key(event, bound) for event in term.args)})"
        if term.op == "rel":
            return f"{term.args[0]}{term.name}{mp.nstr(self.value(term.args[1], bound), 20)}"
        return mp.nstr(self.value(term, bound), 20)

    def _indices(self, entry, bound):
        return [_whole(self.value(index, bound)) for index in entry.args]

    def _named(self, term, bound):
        key = self._key(term, bound)
        if key in self.moved:
            return self.moved[key]
        if key not in self.known:
            self.known[key] = self._look_up(key, term, bound)
        return self.known[key]

    def _look_up(self, key, term, bound):
        indices = self._indices(term, bound) if term.op == "entry" else []
        defined = self._defined(term.op, term.name, indices)
        if defined and (self.moved or key not in self.values):
            return self.value(*defined)
        family = self.values.get(term.name) if indices else None
        if key not in self.values and callable(family):
            return _number(family(*indices))
        if key not in self.values and isinstance(family, list | tuple):
            for index in indices:
                if not 1 <= index <= len(family):
                    raise Unable(f"{key} is outside its family")
                family = family[index - 1]
            return _number(family)
        try:
            return _number(self.values[key])
        except KeyError:
            raise Unable(f"{key} has no value") from None

    def _defined(self, op, name, numbers):
        """The body of the definition that covers a name at these arguments, and its bindings."""
        for statement in self.definitions:
            ranges = []
            while statement.op == "forall":
                ranges.append(statement)
                statement = statement.args[3]
            head, body = statement.args
            if (head.op, head.name, len(head.args)) != (op, name, len(numbers)):
                continue
            letters = [part.args[0] for part in ranges] if op == "entry" else head.args
            pairs = list(zip(head.args, numbers, strict=True))
            bound = {arg.name: mp.mpf(n) for arg, n in pairs if arg in letters}
            limits = [[self.value(arg, bound) for arg in part.args[:3]] for part in ranges]
            if all(low <= n <= high for n, low, high in limits) and all(
                self.value(arg, bound) == n for arg, n in pairs
            ):
                return body, bound
        return None

    def _call(self, name, numbers):
        if defined := self._defined("call", name, numbers):
            return self.value(*defined)
        if callable(function := self.values.get(name)):
            return _number(function(*numbers))
        if "'" in name and len(numbers) == 1:
            return _slope(lambda x: self._call(name.replace("'", "", 1), [x]), numbers[0])
        raise Unable(f"{name} has no meaning")

    def _derivative(self, body, variable, bound):
        def at(point):
            if variable.op == "var" and variable.name in bound:
                return self.value(body, {**bound, variable.name: point})
            moved = {**self.moved, self._key(variable, bound): point}
            return _World(self.values, self.definitions, moved).value(body, bound)

        return _slope(at, self.value(variable, bound))
