"""LaTeX macros: their definitions, and their expansion with a map back to the source."""

import re
from typing import NamedTuple

from derive import limits
from derive.documents.blocks import Piece
from derive.errors import LimitExceeded

DEFINERS = (
    r"(?:(?:re)?new|provide)command\*?|DeclareMathOperator\*?|DeclarePairedDelimiter|[gex]?def|let"
)
_DEFINER = re.compile(rf"\\({DEFINERS})(?![A-Za-z])")
_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)", re.DOTALL)
_NAME = re.compile(r"\s*(\{\s*)?(\\(?:[A-Za-z]+|.))(?(1)\s*\})")
_COUNTS = re.compile(r"(?:\s*\[([0-9])\](?:\s*\[([^\]]{0,200})\])?|((?:\s*#[1-9]){0,9}))")
_OPTION = re.compile(r"\s*\[([^\]]{0,200})\]")
_BRACES = re.compile(r"\\.|[{}]", re.DOTALL)
_NEXT = re.compile(r"\s*=?\s*(\\[A-Za-z]+|\\.|\S|$)")
_ARGUMENT = re.compile(r"\s*(\\[A-Za-z]+|\\.|\S|$)")


class Macro(NamedTuple):
    body: str
    arity: int = 0
    default: str | None = None


def argument_at(text: str, start: int) -> tuple[str, int]:
    """The group or single token at `start`, without its braces, and where it ends."""
    token = _ARGUMENT.match(text, start)
    if token is None or token[1] != "{":
        return (token[1], token.end()) if token else ("", start)
    depth = 0
    for brace in _BRACES.finditer(text, token.start(1), token.end() + limits.FORMULA_LENGTH):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if not depth:
            return text[token.end() : brace.start()], brace.end()
    return "", token.end()


class Macros:
    def __init__(self, known: dict[str, Macro] | None = None) -> None:
        self.known = dict(known or {})
        self.budget = 0

    def define(self, text: str, start: int) -> int:
        """Learn the definition that begins at `start`, and return where it ends."""
        definer = _DEFINER.match(text, start)
        name = definer and _NAME.match(text, definer.end())
        if not definer or not name:
            return start + 1
        kind = definer[1].rstrip("*")
        if kind == "let":
            other = _NEXT.match(text, name.end())
            if other and other[1] != name[2]:
                self.known[name[2]] = self.known.get(other[1], Macro(other[1]))
            return other.end() if other else name.end()
        counts = _COUNTS.match(text, name.end())
        body, end = argument_at(text, counts.end() if counts else name.end())
        count = int(counts[1] or counts[3].count("#")) if counts else 0
        if kind == "DeclareMathOperator" and "\\" not in body.replace("\\,", ""):
            body = "\\operatorname{" + body.replace("\\,", "") + "}"
        elif kind == "DeclarePairedDelimiter":
            closer, end = argument_at(text, end)
            body, count = f"{body} #1 {closer}", 1
        if kind != "providecommand" or name[2] not in self.known:
            self.known[name[2]] = Macro(body, count, counts[2] if counts and count else None)
        return end

    def expand(self, text: str, offset: int = 0, depth: int = 0) -> tuple[str, list[Piece]]:
        """`text` without macros, and where its pieces stand on a page that has it at `offset`."""
        if depth > limits.MACRO_DEPTH:
            cause = f"macros are nested more than {limits.MACRO_DEPTH} deep"
            raise LimitExceeded(f"{cause}: does one call itself?")
        if not depth:
            self.budget = limits.FORMULA_LENGTH + 10 * len(text)
        parts: list[str] = []
        pieces, length, done = [], 0, 0
        place = 0
        while command := _COMMAND.search(text, place):
            place = command.end()
            if command[0] in self.known:
                body, place = self._body(self.known[command[0]], text, place)
                self.budget -= len(body) + 1
                if self.budget < 0:
                    cause = f"macros expand to more than {limits.FORMULA_LENGTH:,} characters"
                    raise LimitExceeded(cause)
                body = f" {self.expand(body, 0, depth + 1)[0]} "
                if text[command.start() - 1 : command.start()] in ("_", "^"):
                    body = f"{{{body}}}"
            elif _DEFINER.match(text, command.start()):
                body, place = " ", self.define(text, command.start())
            else:
                continue
            before = text[done : command.start()]
            pieces.append(Piece(length, offset + done, offset + command.start(), True))
            pieces.append(
                Piece(length + len(before), offset + command.start(), offset + place, False)
            )
            parts += (before, body)
            length, done = length + len(before) + len(body), place
        pieces.append(Piece(length, offset + done, offset + len(text), True))
        return "".join(parts) + text[done:], pieces

    def _body(self, macro: Macro, text: str, place: int) -> tuple[str, int]:
        arguments = []
        if macro.default is not None:
            option = _OPTION.match(text, place)
            arguments.append(option[1] if option else macro.default)
            place = option.end() if option else place
        elif macro.arity and text.startswith("*", place):
            place += 1
        while len(arguments) < macro.arity:
            argument, place = argument_at(text, place)
            arguments.append(argument)
        if macro.body.count("#") * max(map(len, arguments), default=0) > limits.FORMULA_LENGTH:
            raise LimitExceeded(f"macros expand to more than {limits.FORMULA_LENGTH:,} characters")

        def filled(mark: re.Match[str]) -> str:
            number = int(mark[1])
            return f" {arguments[number - 1]} " if number <= len(arguments) else mark[0]

        return re.sub("#([1-9])", filled, macro.body), place
