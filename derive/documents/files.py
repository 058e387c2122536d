"""Files on disk: which ones are documents, and their text."""

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO
from unicodedata import normalize

from derive import limits
from derive.documents.blocks import Page, UnreadableDocument

MARKDOWN = frozenset({".md", ".markdown", ".mdx", ".qmd", ".rmd"})
ENDINGS = MARKDOWN | {".tex", ".ipynb", ".txt"}
_NOT_SEARCHED = frozenset({"node_modules", "__pycache__", "site-packages", "venv"})


def documents_in(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """The paths, with each folder replaced by the documents in it, and no file twice."""
    found: dict[str, Path] = {}
    for path in map(Path, paths):
        for file in _walk(path) if os.path.isdir(path) else [path]:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(f for f in folders if f[0] != "." and f not in _NOT_SEARCHED)
        for path in (Path(parent, name) for name in sorted(files) if name[0] != "."):
            if path.suffix.lower() in ENDINGS and path.is_file():
                yield path


def read_page(path: Path) -> Page:
    try:
        with path.open("rb") as file:
            return read_stream(file, str(path))
    except OSError as error:
        raise UnreadableDocument(error.strerror or str(error)) from error


def read_stream(stream: BinaryIO, name: str) -> Page:
    data = stream.read(limits.DOCUMENT_BYTES + 1)
    if len(data) > limits.DOCUMENT_BYTES:
        raise UnreadableDocument(f"it is larger than {limits.DOCUMENT_BYTES:,} bytes")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UnreadableDocument(f"line {line} is not UTF-8: save the file as UTF-8") from error
    if "\0" in text:
        raise UnreadableDocument("it holds NUL bytes, so it is not UTF-8 text: save it as UTF-8")
    return page_of(text, name)


def page_of(text: str, name: str, cell: int | None = None) -> Page:
    text = normalize("NFC", text)  # macOS may save Korean as separate jamo
    return Page(name, text.replace("\r\n", "\n").replace("\r", "\n"), cell)


def markdown_cells(notebook: Page) -> list[Page]:
    """A notebook's Markdown cells, numbered from 1 among all of its cells."""
    try:
        data = json.loads(notebook.text)
    except json.JSONDecodeError as error:
        cause = f"it is not a whole notebook: its JSON breaks off at line {error.lineno}"
        raise UnreadableDocument(cause) from error
    except (RecursionError, ValueError) as error:
        raise UnreadableDocument("it is not a notebook: its JSON is past all limits") from error
    if not isinstance(data, dict) or not isinstance(cells := data.get("cells"), list):
        raise UnreadableDocument("it is not a notebook of format 4: it has no list of cells")
    pages = []
    for number, cell in enumerate(cells, 1):
        match cell:
            case {"cell_type": "markdown", "source": str() | list() as source} if all(
                isinstance(line, str) for line in source
            ):
                text = "".join(source).encode("utf-8", "replace").decode()
                pages.append(page_of(text, notebook.file, number))
            case {"cell_type": str(kind)} if kind != "markdown":
                continue
            case _:
                raise UnreadableDocument(f"its cell {number} is malformed")
    return pages
