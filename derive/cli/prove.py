"""`derive prove`."""

import click

from derive import verdict
from derive.cli.commands import NOT_PROVED
from derive.cli.output import Destination, proof_options, show


class _TakesMinus(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A claim such as `-x^2 <= 0` is not an option."""
        shielded = (" " + arg if _is_formula(arg) else arg for arg in args)
        return super().parse_args(ctx, list(shielded))


def _is_formula(argument: str) -> bool:
    is_signed = argument.startswith("-") and not argument.startswith("--")
    return is_signed and any(sign in argument for sign in "=<>\\≤≥≠∈")


@click.command(cls=_TakesMinus)
@click.argument("claim")
@click.option("-g", "--given", multiple=True, metavar="FORMULA", help="Assume this. Repeatable.")
@proof_options
def prove(
    claim: str,
    given: tuple[str, ...],
    form: str | None,
    output: str | None,
    lang: str | None,
    why: bool,
    example: bool,
) -> None:
    """Decide CLAIM, which is LaTeX or plain typing such as "exp(x) >= 1 + x".

    The verdict is proved, conditional, refuted or unknown, and the exit status is 0 only for
    proved. --format and -o export the proof, if there is one.
    """
    destination = Destination.of(form, output)
    found = verdict.prove(claim, given, lang=lang or "en")
    wants_proof = example or not destination.is_terminal
    proof = found.proof if wants_proof else None
    exports_to_stdout = destination.path is None and not destination.is_terminal
    if not (exports_to_stdout and found):
        show([found.page(why=why and proof is None)], err=exports_to_stdout)
    if proof is not None:
        if destination.is_terminal:
            click.echo()
        destination.send(proof, lambda: proof.pages(lang, why=why, example=example))
    elif destination.path is not None:
        click.echo("There is no proof, so no file was written.", err=True)
    if not found:
        raise click.exceptions.Exit(NOT_PROVED)
