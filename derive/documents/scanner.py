"""What Markdown and LaTeX share: finding the mathematics in running text."""

import re

from derive.documents.blocks import Block, Page, Piece
from derive.documents.macros import Macros
from derive.errors import LimitExceeded

ENVIRONMENTS = (
    "equation|align|aligned|alignat|flalign|gather|gathered|multline|eqnarray|split|displaymath"
    "|dmath|IEEEeqnarray"
)
OPENERS = rf"\$\$|\$|\\\[|\\\(|\\begin\{{(?:{ENVIRONMENTS})\*?\}}"
DIRECTIVE = re.compile(r"\s*derive:\s*(skip|off|on|assume)\b(.*)", re.DOTALL)

_CLOSERS = {"\\[": "\\]", "\\(": "\\)", "\\\\[": "\\\\]", "\\\\(": "\\\\)"}
_INLINE_END = re.compile(r"\\.|\$|\n[ \t>]*\n|[{}]", re.DOTALL)
_INLINE_LENGTH = 2_000
_SIGNS = re.compile(r"[\\=<>^_]")


class Scanner:
    """Collects the blocks of one document, which may have many pages."""

    def __init__(self, macros: Macros) -> None:
        self.macros = macros
        self.blocks: list[Block] = []
        self.prose: list[str] = []
        self.section = 0
        self.skipping = ""
        """`skip` until the next block has passed, or `off` until further notice."""
        self.problems: list[tuple[Page, int, str, str]] = []
        self.unclosed: set[tuple[Page, str]] = set()

    def directive(self, page: Page, start: int, end: int) -> None:
        """Obey the comment `page.text[start:end]`, if it is meant for us."""
        if not (found := DIRECTIVE.match(page.text, start, end)):
            return
        if found[1] != "assume":
            self.skipping = "" if found[1] == "on" else found[1]
            return
        skipping, self.skipping = self.skipping, ""
        self.add(page, found[2].replace("$", " "), found.start(2), display=False)
        self.blocks[-1].assumed = True
        self.skipping = skipping

    def closing(self, page: Page, text: str, opener: str, start: int) -> tuple[int, int] | None:
        """Where the delimiter stands that closes the mathematics that begins at `start`."""
        if opener == "$":
            return _closing_dollar(text, start)
        closer = _CLOSERS.get(opener) or opener.replace("\\begin", "\\end")
        if (page, closer) in self.unclosed:
            return None
        end = text.find(closer, start)
        if end < 0:
            self.unclosed.add((page, closer))
            if opener == "$$" or opener.startswith("\\begin"):
                problem = f"{opener} is never closed"
                self.problems.append((page, start - len(opener), "unbalanced-brackets", problem))
            return None
        if opener.endswith("(") and (end - start > _INLINE_LENGTH or "\n\n" in text[start:end]):
            return None
        return end, end + len(closer)

    def add(self, page: Page, text: str, start: int, *, display: bool) -> None:
        """Take `text`, which stands at `start` on the page but for what was blanked in it."""
        fault, pieces = "", [Piece(0, start, start + len(text), True)]
        try:
            text, pieces = self.macros.expand(text, start)
        except LimitExceeded as error:
            fault = str(error)
        if self.skipping == "off" or (self.skipping and (display or "=" in text)):
            self.skipping = "off" if self.skipping == "off" else ""
            self.prose.append(" … ")
            return
        prose, self.prose = "".join(self.prose), []
        self.blocks.append(Block(page, text, pieces, display, prose, self.section, fault=fault))


def _closing_dollar(text: str, start: int) -> tuple[int, int] | None:
    depth = 0
    for mark in _INLINE_END.finditer(text, start, start + _INLINE_LENGTH):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if mark[0].startswith("\n"):
            break
        if mark[0] == "$" and (depth <= 0 or "\\text" not in text[start : mark.start()]):
            inside, after = text[start : mark.start()], text[mark.end() : mark.end() + 1]
            is_price = inside[:1].isdigit() and (after.isdigit() or inside[-1:].isspace())
            return None if is_price and not _SIGNS.search(inside) else mark.span()
    return None
