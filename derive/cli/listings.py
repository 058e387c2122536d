"""`derive list` and `derive steps`."""

import sys
from textwrap import indent

import click

from derive.catalog import ENTRIES
from derive.cli.output import columns, for_stream, language_option, require_language
from derive.errors import DeriveError
from derive.render.language import say


@click.command("list")
@language_option
def derivations(lang: str | None) -> None:
    """List the built-in derivations. `derive NAME` prints one."""
    require_language(lang or "en")
    print_table(catalog_rows(lang or "en"))


@click.command()
@click.argument("name", required=False)
def steps(name: str | None) -> None:
    """List the moves that a derivation can make, or describe the one called NAME."""
    from difflib import get_close_matches
    from importlib import import_module

    from derive.registry import moves

    import_module("derive.steps")
    known = {move.name: move for move in moves()}
    if name is None:
        print_table([(move.name, move.summary) for move in known.values()])
    elif move := known.get(name):
        parts = move.signature, indent(move.description, "  "), indent(move.example, "    ")
        click.echo(for_stream("\n\n".join(filter(None, parts))))
    else:
        (nearest,) = get_close_matches(name[:100], known, 1, 0)
        raise DeriveError(f"there is no move {name[:100]!r}; did you mean {nearest!r}?")


def catalog_rows(lang: str) -> list[tuple[str, str]]:
    return [(name, say(entry.title, lang)) for name, entry in ENTRIES.items()]


def print_table(rows: list[tuple[str, str]], indent: str = "") -> None:
    """Names and their summaries: wrapped on a terminal, and one to a line in a pipe."""
    from derive.render.terminal import wrapped

    margin = max(len(indent + name) for name, _ in rows) + 2
    for name, summary in rows:
        lines = [for_stream(summary)]
        if sys.stdout.isatty():
            lines = wrapped(lines[0], max(columns() - margin, 20))
        head = click.style((indent + name).ljust(margin), bold=True)
        click.echo(head + ("\n" + " " * margin).join(lines))
