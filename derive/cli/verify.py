"""`derive verify`."""

import sys
from pathlib import Path

import click

from derive import limits
from derive.cli.commands import NOT_PROVED, report
from derive.cli.output import Destination, proof_options, show
from derive.errors import DeriveError, LimitExceeded, MalformedProof
from derive.kernel.errors import StepRejected
from derive.proof import Proof, unchecked_records
from derive.render.outline import verified_page, with_warning
from derive.render.text import formula


@click.command()
@click.argument("file", metavar="FILE.json")
@click.option("--steps", is_flag=True, help="Print the whole proof.")
@proof_options
def verify(
    file: str,
    steps: bool,
    form: str | None,
    output: str | None,
    lang: str | None,
    why: bool,
    example: bool,
) -> None:
    """Replay a saved proof through the kernel, and show what it assumes, defines and concludes.

    "-" reads standard input. Any option but --lang gives the whole proof.
    """
    destination = Destination.of(form, output)
    saved = sys.stdin.buffer.read(limits.PROOF_BYTES + 1) if file == "-" else Path(file)
    try:
        records = unchecked_records(saved)
    except (MalformedProof, LimitExceeded) as error:
        raise DeriveError(f"{file}: {error}") from None
    try:
        proof = Proof(*records, lang=lang or "en")
    except LimitExceeded:
        raise
    except DeriveError as error:
        report(f"{file} is refused: {_explained(error)}")
        raise click.exceptions.Exit(NOT_PROVED) from None
    is_whole = steps or why or example or not destination.is_terminal
    if not is_whole or destination.path:
        show([verified_page(record, proof.lang) for record in proof.records])
    if is_whole:
        pages = proof.pages(lang, why=why, example=example)
        destination.send(proof, lambda: list(map(with_warning, pages)))


def _explained(error: DeriveError) -> str:
    if not isinstance(error, StepRejected):
        return str(error)
    unproved = None if error.unproved == error.statement else error.unproved
    facts = {"line": error.statement, "not shown": unproved, "left over": error.residual}
    rows = (f"  {name + ':':<12}{formula(term)}" for name, term in facts.items() if term)
    # The move's name is the file's word, so it is kept short and on one line.
    return "\n".join([f"line ({error.label}), {error.move[:40]!r}: {error.cause}", *rows])
