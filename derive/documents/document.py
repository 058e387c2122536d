"""Open a document of any kind as a list of blocks."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from derive.documents.blocks import Block, Page
from derive.documents.files import markdown_cells, read_page
from derive.documents.macros import Macro, Macros
from derive.documents.markdown import scan_markdown
from derive.documents.scanner import Scanner
from derive.documents.tex import TexScanner

_TEX_ENDINGS = (".tex", ".ltx", ".sty")


class Document(NamedTuple):
    blocks: list[Block]
    last_prose: str
    problems: list[tuple[Page, int, str, str]]
    """Warnings: a page, an offset, a code and a message."""


def read_macros(path: Path, known: dict[str, Macro]) -> dict[str, Macro]:
    scanner = Scanner(Macros(known))
    TexScanner(scanner, path.parent).scan(read_page(path))
    return scanner.macros.known


def open_document(page: Page, macros: dict[str, Macro]) -> Document:
    """The file's ending gives its kind. Without a known one, the way that its text starts does."""
    scanner, path = Scanner(Macros(macros)), Path(page.file)
    ending = path.suffix.lower()
    if ending == ".ipynb" or (
        not ending and page.text.lstrip()[:1] == "{" and '"cells"' in page.text
    ):
        for cell in markdown_cells(page):
            scan_markdown(scanner, cell)
    elif ending in _TEX_ENDINGS or (not ending and "\\begin{document}" in page.text):
        TexScanner(scanner, path.parent).scan(page)
    else:
        scan_markdown(scanner, page, plain=ending == ".txt")
    return Document(scanner.blocks, "".join(scanner.prose), scanner.problems)


def formula_texts(path: Path, macros: dict[str, Macro] | None = None) -> Iterator[str]:
    """The text of each formula in a file, inline ones too, with its macros expanded."""
    return (block.text for block in open_document(read_page(path), macros or {}).blocks)
