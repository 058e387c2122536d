"""Finds the command that was asked for, and turns its outcome into an exit status."""

from importlib import import_module

import click

from derive import __version__
from derive.errors import DeriveError

NOT_PROVED, BAD_INPUT = 1, 2

# name: (module, attribute, one line of help). The help is here so that --help imports none of them.
_COMMANDS = {
    "run": ("run", "run", "Print a derivation of the catalog, or those that a Python file builds."),
    "prove": ("prove", "prove", "Decide one claim, with a proof or a counterexample."),
    "check": ("check", "check", "Find the wrong line in Markdown, LaTeX or notebooks."),
    "verify": ("verify", "verify", "Replay a saved proof through the kernel."),
    "list": ("listings", "derivations", "List the built-in derivations."),
    "steps": ("listings", "steps", "List the moves, or describe one."),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, attribute, _ = _COMMANDS[cmd_name]
        command: click.Command = getattr(import_module(f"derive.cli.{module}"), attribute)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """`derive NAME` is `derive run NAME`."""
        from derive.catalog import ENTRIES

        name = args[0]
        if name in ENTRIES or name.endswith(".py"):
            args = ["run", *args]
        elif name not in _COMMANDS and not ctx.resilient_parsing:
            from difflib import get_close_matches

            (nearest,) = get_close_matches(name[:100].lower(), [*ENTRIES, *_COMMANDS], 1, 0)
            ctx.fail(f"there is no derivation or command {name[:100]!r}; did you mean {nearest!r}?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            rows = [(name, summary) for name, (_, _, summary) in _COMMANDS.items()]
            formatter.write_dl([("NAME", "Print that derivation step by step."), *rows])


@click.group(
    "derive",
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, message="derive %(version)s")
@click.pass_context
def derive(ctx: click.Context) -> None:
    """Derive machine learning formulas step by step, with every step checked.

    \b
      derive softmax
      derive sigmoid --lang ko -o sigmoid.html
      derive prove "y = 1/(1 + e^{-z})" --given "z = \\log(y/(1 - y))"
      derive check notes.md
    """
    if ctx.invoked_subcommand is None:
        from derive.cli.listings import catalog_rows, print_table

        click.echo(f"{ctx.get_help()}\n\nDerivations:")
        print_table(catalog_rows("en"), indent="  ")


def exit_status(arguments: list[str]) -> int:
    # Click's own main would report Ctrl-C and a closed pipe as status 1, which means "not proved".
    try:
        with derive.make_context("derive", list(arguments)) as context:
            derive.invoke(context)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except DeriveError as error:
        report(str(error))
        return BAD_INPUT
    return 0


def report(message: str) -> None:
    from derive.cli.output import for_stream

    click.echo(for_stream(f"error: {message}", err=True), err=True)
