"""Where output goes: the options that choose it, the terminal, and files."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import click

from derive.errors import DeriveError
from derive.render.language import languages, word
from derive.render.text import in_ascii, printable

if TYPE_CHECKING:
    from derive.proof import Proof
    from derive.render.page import Page

FORMATS = ("terminal", "latex", "markdown", "html", "json")
_ENDINGS = {
    ".txt": "terminal", ".tex": "latex", ".md": "markdown", ".qmd": "markdown",
    ".markdown": "markdown", ".html": "html", ".htm": "html", ".json": "json",
}  # fmt: skip
_WRITERS = {
    "terminal": ("terminal", "plain"),
    "latex": ("tex", "document"),
    "markdown": ("markdown", "document"),
    "html": ("html", "document"),
}
_Command = TypeVar("_Command", bound=Callable[..., None])

language_option = click.option("--lang", type=click.Choice(languages()), help="Default: en.")


def proof_options(command: _Command) -> _Command:
    for option in (
        click.option("--example", is_flag=True, help="Add numbers, and each line's value at them."),
        click.option("--why", is_flag=True, help="Add the kernel's rules for each step."),
        language_option,
        click.option("-o", "--output", metavar="FILE", help="Write a .tex, .md, .html or .json."),
        click.option("--format", "form", type=click.Choice(FORMATS), help="Default: terminal."),
    ):
        command = option(command)
    return command


class Destination(NamedTuple):
    form: str
    path: str | None

    @classmethod
    def of(cls, form: str | None, path: str | None) -> Destination:
        if path is None or path == "-":
            return cls(form or "terminal", None)
        if not (form := form or _ENDINGS.get(os.path.splitext(path)[1].lower())):
            raise DeriveError(
                f"cannot tell the format of {path} from its ending: "
                "use .tex, .md, .html, .json or .txt, or give --format"
            )
        return cls(form, path)

    @property
    def is_terminal(self) -> bool:
        return self == ("terminal", None)

    def send(self, proof: Proof, pages: Callable[[], Sequence[Page]]) -> None:
        if self.is_terminal:
            show(pages())
            return
        text = proof.to_json() if self.form == "json" else self._written(pages())
        if self.path is None:
            sys.stdout.flush()
            sys.stdout.buffer.write(text.encode())  # a file's text is UTF-8 in any locale
        else:
            write_file(self.path, text.encode())

    def _written(self, pages: Sequence[Page]) -> str:
        module, name = _WRITERS[self.form]
        name = "fragment" if self == ("latex", None) else name
        text: str = getattr(import_module(f"derive.render.{module}"), name)(pages)
        return text


def show(pages: Sequence[Page], *, err: bool = False) -> None:
    from derive.render import terminal

    stream = sys.stderr if err else sys.stdout
    require_language(pages[0].lang)
    if not stream.isatty() and not os.environ.get("FORCE_COLOR"):
        stream.write(terminal.plain(pages, columns(), unicode=has_unicode(err=err)))
        return
    from rich.console import Console

    console = Console(file=stream)
    with console.capture() as captured:  # rich would answer a closed pipe with status 1
        console.print(
            terminal.styled(pages, columns(), unicode=has_unicode(err=err)), soft_wrap=True
        )
    stream.write(captured.get())


def columns() -> int:
    from shutil import get_terminal_size

    return get_terminal_size().columns


def has_unicode(*, err: bool = False) -> bool:
    return ((sys.stderr if err else sys.stdout).encoding or "utf-8").lower().startswith("utf")


def for_stream(text: str, *, err: bool = False) -> str:
    """Text that cannot steer the terminal, in the characters that it has."""
    text = "\n".join(map(printable, text.split("\n")))
    return text if has_unicode(err=err) else in_ascii(text)


def require_language(lang: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    try:
        word("heading.result", lang).encode(encoding)
    except UnicodeEncodeError:
        raise DeriveError(
            f"this terminal's encoding ({encoding}) cannot show the language {lang!r}: "
            "use a UTF-8 locale, set PYTHONIOENCODING=utf-8, or write a file with -o"
        ) from None


def write_file(path: str, content: bytes) -> None:
    """Write all of `content`, or leave what was there."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe
            with open(path, "wb") as file:
                file.write(content)
        else:
            _replace(os.path.realpath(path), content)
    except OSError as error:
        raise DeriveError(f"cannot write {path}: {error.strerror}") from None


def _replace(path: str, content: bytes) -> None:
    draft = os.path.join(os.path.dirname(path), f".derive-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            os.chmod(draft, os.stat(path).st_mode)
        os.replace(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)
