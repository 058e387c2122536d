"""`derive run`, and `derive NAME`."""

import os
import sys
from contextlib import nullcontext, redirect_stdout

import click

from derive import catalog
from derive.cli.commands import BAD_INPUT, NOT_PROVED, report
from derive.cli.output import Destination, proof_options
from derive.errors import DeriveError
from derive.proof import Proof


@click.command()
@click.argument("name", metavar="NAME|FILE.py")
@proof_options
@click.option("--classes", type=int, metavar="K", help="Write the sums out for K classes.")
@click.option("--plot", metavar="FILE", help="Also draw the formula, as .png, .svg or .pdf.")
def run(
    name: str,
    form: str | None,
    output: str | None,
    lang: str | None,
    why: bool,
    example: bool,
    classes: int | None,
    plot: str | None,
) -> None:
    """Print a derivation step by step. `derive list` has the names.

    FILE.py is run as a Python program, and each proof that it finishes is printed.
    """
    destination = Destination.of(form, output)
    if name.endswith(".py"):
        if classes is not None or plot is not None:
            raise DeriveError("--classes and --plot are for the derivations of the catalog")
        # What the program prints must not end up inside an export.
        with nullcontext() if destination.form == "terminal" else redirect_stdout(sys.stderr):
            proof = _built_by(name)
    else:
        proof = catalog.run(name, classes=classes)
    if plot is not None:
        from derive.cli.figures import draw

        draw(name, classes, plot)
    destination.send(proof, lambda: proof.pages(lang, why=why, example=example))


def _built_by(path: str) -> Proof:
    import runpy

    from derive.derivation import collecting

    if not os.path.isfile(path):
        raise DeriveError(f"there is no file {path}")
    outer = sys.argv, sys.path
    sys.argv, sys.path = [path], [os.path.dirname(os.path.abspath(path)), *sys.path]
    with collecting() as proofs:
        try:
            runpy.run_path(path, run_name="__main__")
        except SystemExit as stop:
            if stop.code:
                raise DeriveError(f"{path} exited with {stop.code!r}") from None
        except BrokenPipeError:
            raise
        except Exception as error:
            raise click.exceptions.Exit(_reported(error, path)) from None
        finally:
            sys.argv, sys.path = outer
    if not proofs:
        raise DeriveError(f"{path} finished no proof: end each Derivation with qed()")
    records = (record for proof in proofs for record in proof.records)
    return Proof._of_audited(*records, lang=proofs[0].lang)


def _reported(error: Exception, path: str) -> int:
    """Name the line of the user's program that failed. Returns the exit status."""
    from traceback import extract_tb

    from derive.kernel.errors import StepRejected
    from derive.registry import MoveRefused

    lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == path]
    kind = "" if isinstance(error, DeriveError) else f"{type(error).__name__}: "
    report(f"{path}{f':{lines[-1]}' if lines else ''}: {kind}{error}")
    return NOT_PROVED if isinstance(error, StepRejected | MoveRefused) else BAD_INPUT
