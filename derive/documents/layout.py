"""Take a block apart into chains such as `a = b ≤ c`, whatever its rows and columns."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from derive.documents.blocks import blanked
from derive.documents.macros import argument_at
from derive.documents.scanner import ENVIRONMENTS
from derive.reader.cursor import CLOSING, OPENING
from derive.reader.tokens import END, Tokens, tokenize
from derive.reader.vocabulary import words
from derive.terms.tree import RELATIONS

LOOSE = words(r"\approx \propto \sim \ll \gg \lesssim \gtrsim \lessapprox \succeq \preceq \succ")
ASSIGNING = words(r":= \leftarrow \gets")
LINKS = LOOSE | ASSIGNING | RELATIONS.keys()
ARROWS = words(r"\implies \iff \therefore \to")
CONDITIONS = words("if when whenever provided")
REMARKS = words(r"where with since because by as so then thus hence otherwise else \because")

_SEPARATORS = ARROWS | CONDITIONS | REMARKS | words(r", ; : \quad \land \lor \forall \exists &")
_OPERATORS = words("+ - * /")
_COMMAND = re.compile(
    rf"""\\(?:(?P<hidden>label|tag\*?|[hv]?phantom|vspace\*?|color|textcolor|(?:short)?intertext)
        |(?P<space>hspace\*?)|(?P<brace>(?:under|over)(?:brace|bracket))|(?P<cancel>[bx]?cancel)
        |(?P<stacked>overset|underset|stackrel))(?![A-Za-z])
    |(?P<layout>\\(?:begin|end)\{{(?:{ENVIRONMENTS}|subequations)\*?\}}(?:\{{[0-9rclRCL]+\}}|\[[tbc]\])?
        |\\hfill|\\displaybreak|\\qed(?:here)?|\\blacksquare|\\square|\\lefteqn|\\hline|\{{\}})
    |\\\\(?P<skip>\*?\[[-0-9. ]+[a-z]{{2}}\])?|(?P<comment>(?<![\\0-9])%[^\n]*)""",
    re.VERBOSE,
)
_ARRAY = re.compile(r"\A\s*\\begin\{array\}\{[^{}]*\}|\\end\{array\}[\s.,]*\Z")
_LEADER = re.compile(r"  |~|--|dots|\.\.|\\[ ;:]|space|\\,\s*\\,")
_REFERENCE = re.compile(r"\\(?:eq|c|C|auto)?ref\{([^{}]*)\}|\(([0-9.]+[a-z]?)\)")


class Span(NamedTuple):
    """Some tokens of a block: those at `places`."""

    tokens: Tokens
    places: list[int]
    number: tuple[int, ...] = ()
    """A `(3)` after them, which is probably the equation's number but may be a factor."""

    @property
    def items(self) -> list[str]:
        return [self.tokens.items[place] for place in self.places]

    @property
    def ends(self) -> tuple[int, int]:
        return self.tokens.spans[self.places[0]][0], self.tokens.spans[self.places[-1]][1]

    def alone(self) -> Tokens:
        """These tokens as a formula of their own."""
        spans = [self.tokens.spans[place] for place in self.places]
        end = spans[-1][1] if spans else 0
        return Tokens(self.tokens.text, [*self.items, END], [*spans, (end, end)])

    def with_number(self) -> list["Span"]:
        """These tokens and their `number`: as written, where it may be a call, and as a product."""
        if not self.number:
            return []
        written, at = Span(self.tokens, [*self.places, *self.number]), len(self.places)
        product = written.alone()
        product.items.insert(at, "*")
        product.spans.insert(at, product.spans[at])
        return [written, Span(product, list(range(len(product.items) - 1)))]


class Link(NamedTuple):
    sign: str
    offset: int
    note: str
    """What was written above or below the sign."""


@dataclass
class Chain:
    sides: list[Span]
    """The first is empty if the chain goes on from an earlier block."""
    links: list[Link]
    lead: str = ""
    """The arrow or word before it."""
    row: int = 0
    remarks: dict[int, list[Span]] = field(default_factory=dict)
    """What stands beside each link without being a relation."""


class Layout(NamedTuple):
    chains: list[Chain]
    asides: list[Span]
    """What is in no chain: ranges, memberships, remarks and lone terms."""
    labels: list[str]
    unbalanced: list[tuple[int, str]]
    """The offsets of brackets that have no partner, and those brackets."""


def references(text: str) -> list[str]:
    return [label or number for label, number in _REFERENCE.findall(text)]


def lay_out(text: str) -> Layout:
    text, labels, notes = _undecorated(text)
    tokens = tokenize(text, lenient=True)
    splitter = _Splitter(tokens, notes)
    for number, row in enumerate(_rows(tokens)):
        splitter.read(row, number)
    return Layout(splitter.chains, splitter.asides, labels + splitter.labels, splitter.unbalanced)


def _undecorated(text: str) -> tuple[str, list[str], list[tuple[int, int, str]]]:
    """`text` with labels, colours and annotations blanked; its labels; and the annotations."""
    if len(_ARRAY.findall(text)) == 2 and text.count("{array}") == 2:
        text = _ARRAY.sub(blanked, text)
    letters, labels, notes = list(text), [], []

    def write(start: int, end: int, new: str = "") -> None:
        letters[start:end] = new.ljust(end - start)

    for found in _COMMAND.finditer(text):
        start, end = found.span()
        if letters[start] == " ":
            continue
        if found["layout"] or found["comment"] or found["cancel"]:
            if found[0] != "{}" or text[max(start - 9, 0) : start].rstrip()[-1:] not in ("_", "^"):
                write(start, end)
        elif found["skip"]:
            write(start + 2, end)
        elif found["hidden"] or found["space"]:
            argument, end = argument_at(text, end)
            labels += [argument.strip()] if found[0].startswith(("\\label", "\\tag")) else []
            write(start, end, "\\quad" if found["space"] else "")
        elif found["brace"]:
            write(start, end)
            end = argument_at(text, end)[1]
            if script := re.compile(r"\s*[_^]").match(text, end):
                write(end, argument_at(text, script.end())[1])
        elif found["stacked"]:
            note, middle = argument_at(text, end)
            main, end = argument_at(text, middle)
            if len(items := tokenize(main, lenient=True).items) == 2 and items[0] in LINKS | ARROWS:
                write(start, end, main.strip())
                notes.append((start, end, note))
            elif found["stacked"] == "underset" and len(main) + len(note) + 3 <= end - start:
                write(start, end, f"{main}_{{{note}}}")
    return "".join(letters), labels, notes


def _rows(tokens: Tokens) -> list[list[int]]:
    """The places of each row's tokens. A side that goes on in the next row makes them one."""
    items = tokens.items
    hidden = _wrappers(items)
    rows: list[list[int]] = [[]]
    depth = 0
    for place, item in enumerate(items[:-1]):
        if place in hidden:
            continue
        depth += (item == "{" or item[:6] == r"\begin") - (item == "}" or item[:5] == r"\end{")
        if depth <= 0 and item in ("\\\\", r"\newline", r"\cr"):
            rows.append([])
        else:
            rows[-1].append(place)
    joined: list[list[int]] = []
    last: list[str] = []
    for row in rows:
        seen = [items[place] for place in row if items[place] not in ("&", r"\quad")]
        if not seen:
            continue
        if last and _goes_on(last, seen, indented=items[row[0]] in ("&", r"\quad")):
            repeats = last[-1] == seen[0] and seen[0] in _OPERATORS | LINKS
            start = next(n for n, place in enumerate(row) if items[place] == seen[0]) + repeats
            while items[joined[-1][-1]] in ("&", r"\quad"):
                joined[-1].pop()
            joined[-1] += row[start:]
        else:
            joined.append(row)
        last = seen
    return joined


def _goes_on(last: list[str], row: list[str], *, indented: bool) -> bool:
    if last[-1] in _OPERATORS or last[-1] in LINKS:
        return True
    if row[0] in ("+", "*"):
        return True
    if row[0] in LINKS or row[0] in _SEPARATORS or row[0][0] == '"' or last[-1] in ",.;":
        return False
    depth = 0
    for item in row:
        depth += (item in OPENING) - (item in CLOSING)
        if depth == 0 and item in LINKS:
            return False
    return row[0] == "-" or (indented and row[0] not in (r"\vdots", r"\dots"))


def _wrappers(items: list[str]) -> set[int]:
    """The braces that only style whole relations, as in `\\large{a = b}`."""
    found: set[int] = set()
    opened: list[list[int]] = []
    for place, item in enumerate(items):
        if item in OPENING or item[:6] == r"\begin":
            opened.append([place, False])
        elif opened and (item in CLOSING or item[:5] == r"\end{"):
            start, relates = opened.pop()
            before = items[start - 1] if start else "&"
            free = before in _SEPARATORS or before in LINKS or before in ("\\\\", "{")
            is_outermost = all(items[at] == "{" for at, _ in opened[:9])
            if relates and (items[start], item) == ("{", "}") and free and is_outermost:
                found |= {start, place}
                if opened:
                    opened[-1][1] = True
        elif opened and item in LINKS:
            opened[-1][1] = True
    return found


class _Splitter:
    def __init__(self, tokens: Tokens, notes: list[tuple[int, int, str]]) -> None:
        self.tokens = tokens
        self.notes = {start: note for start, _, note in notes}
        self.chains: list[Chain] = []
        self.asides: list[Span] = []
        self.labels: list[str] = []
        self.unbalanced: list[tuple[int, str]] = []
        self.has_blank_bracket = bool(re.search(r"\\(?:left|right)\s*\.", tokens.text))
        """`\\left\\{ … \\right.` is balanced as LaTeX sees it."""
        self.pending: Span | None = None
        """A lone term, which the next row may make the head of a chain."""
        self.main: Chain | None = None
        """The chain that a row goes on with if it starts with a relation."""

    def read(self, row: list[int], number: int) -> None:
        items = self.tokens.items
        outer = self.outermost(row)
        clause: list[int] = []
        lead, first, relates = "", True, False
        for n, place in enumerate(row):
            item = items[place]
            if place not in outer or not self.separates(row, n, clause, relates):
                if item not in ("&", r"\quad") or (place not in outer and self.in_table(clause)):
                    clause.append(place)
                    relates |= place in outer and item in LINKS
                continue
            if clause:
                first &= not self.finish(clause, outer, lead, number, first)
                lead = "," if item == "," and not relates else ""
            if item not in ("&", r"\quad", ",", ";"):
                lead = item if lead in ("", ",", ":") or item != ":" else lead
            clause, relates = [], False
        if clause:
            self.finish(clause, outer, lead, number, first)

    def in_table(self, clause: list[int]) -> bool:
        return any(self.tokens.items[place][:6] == r"\begin" for place in clause[:200])

    def outermost(self, row: list[int]) -> set[int]:
        """The places that no pair of brackets holds. Brackets without a partner are noted."""
        items, opened = self.tokens.items, []
        outer: list[int] = []
        for place in row:
            item = items[place]
            if item in OPENING or item[:6] == r"\begin":
                opened.append((place, len(outer)))
            elif item in CLOSING or item[:5] == r"\end{":
                if opened:
                    del outer[opened.pop()[1] :]
                else:
                    self.note_unbalanced(place)
            else:
                outer.append(place)
        for place, _ in opened:
            self.note_unbalanced(place)
        return set(outer)

    def note_unbalanced(self, place: int) -> None:
        start, end = self.tokens.spans[place]
        if not self.has_blank_bracket:
            self.unbalanced.append((start, self.tokens.text[start:end]))

    def separates(self, row: list[int], n: int, clause: list[int], relates: bool) -> bool:
        items = self.tokens.items
        item = items[row[n]]
        is_text = item[0] == '"' or (item.isalpha() and not item.isascii() and len(item) > 1)
        if item not in _SEPARATORS and not is_text:
            return False
        rest = (items[place] for place in row[n + 1 : n + 12])
        after = next((other for other in rest if other not in ("&", r"\quad")), END)
        before = items[clause[-1]] if clause else END
        joins = before in _OPERATORS or before in LINKS or after in _OPERATORS - {"-"}
        if is_text:
            return not joins and not (after in LINKS and not clause)
        if item in ("&", r"\quad"):
            if after == "-":
                return relates and any(items[place] in LINKS for place in row[n:])
            return not (joins or after in LINKS) and (relates or item != "&" or not clause)
        if item == "," and r"\dots" in (before, after):
            return False
        if item == "," and r"\dots" in (items[place] for place in row[n + 2 : n + 4]):
            return items[row[n + 2]] != ","
        return True

    def take_typed_number(self, clause: list[int]) -> tuple[int, ...]:
        """Move a final `(3)` to the labels, if space, dots or dashes set it off.

        Returns its places if it was mere space, which may also stand in a product.
        """
        items, spans = self.tokens.items, self.tokens.spans
        number = tuple(clause[-3:])
        tail = [items[place] for place in number]
        if len(clause) < 4 or tail[::2] != ["(", ")"] or not tail[1][0].isdigit():
            return ()
        end = len(clause) - 3
        while end > 1 and items[clause[end - 1]] in ("-", r"\dots", "."):
            end -= 1
        marks = [items[place] for place in clause[end:-3]]
        leader = self.tokens.text[spans[clause[end - 1]][1] : spans[clause[-3]][0]]
        joins = items[clause[end - 1]] in _OPERATORS | LINKS or marks == ["-"]
        if joins or not _LEADER.search(leader):
            return ()
        self.labels.append(tail[1])
        del clause[end:]
        return () if marks else number

    def finish(self, clause: list[int], outer: set[int], lead: str, row: int, first: bool) -> bool:
        """File a clause under its chain. Returns whether it is a relation of its own."""
        items = self.tokens.items
        while clause and items[clause[-1]] in (".", "。"):
            clause.pop()
        if not clause:
            return False
        number = self.take_typed_number(clause)
        whole = Span(self.tokens, clause)
        signs = [n for n, place in enumerate(clause) if place in outer and items[place] in LINKS]
        if not signs or _is_range(whole.items) or items[clause[0]] == r"\not":
            self.asides.append(whole)
            if self.chains and self.chains[-1].row == row:
                chain = self.chains[-1]
                chain.remarks.setdefault(len(chain.links) - 1, []).append(whole)
            elif not signs:
                self.pending = whole
            return False
        ends = zip([-1, *signs], [*signs, len(clause)], strict=True)
        sides = [
            Span(self.tokens, [p for p in clause[a + 1 : b] if items[p] != "." or p not in outer])
            for a, b in ends
        ]
        sides[-1] = sides[-1]._replace(number=number)
        starts = (self.tokens.spans[clause[n]][0] for n in signs)
        links = [
            Link(items[clause[n]], start, self.notes.get(start, ""))
            for n, start in zip(signs, starts, strict=True)
        ]
        if not sides[0].places and self.pending:
            sides[0] = self.pending
            self.asides.pop()
        if not sides[0].places and self.main:
            self.main.sides += sides[1:]
            self.main.links += links
            self.main.row = row
        else:
            self.chains.append(Chain(sides, links, lead, row))
            if first or lead in ARROWS or lead in CONDITIONS or lead == ":":
                self.main = self.chains[-1]
        self.pending = None
        return True


def _is_range(items: list[str]) -> bool:
    """Whether a clause is like `i = 1, …, n`."""
    short = len(items) < 16 and items[1:2] == ["="] and r"\dots" in items
    return short and items[items.index(r"\dots") - 1] not in _OPERATORS and "_" not in items[:6]
