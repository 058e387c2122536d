"""Times every feature, through the command line and the library, on small and large inputs."""

import argparse
import compileall
import contextlib
import os
import runpy
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import inputs
from measure import DERIVE, call, given_up_after, megabytes, process, processes

import derive
import derive.steps
from derive.catalog import ENTRIES

RUNS = 3
PARSING_SECONDS = 5.0
"""ANTLR takes minutes over some formulas. Giving them up makes its time a lower bound."""


def row(name: str, arguments: list[str | Path], function: Callable[[], object] | None) -> None:
    command = [DERIVE, *arguments]
    (seconds,) = processes([command], RUNS)
    library = f"{call(function, RUNS) * 1000:,.1f}" if function else ""
    print(f"| {name} | {seconds * 1000:,.0f} | {megabytes(command):.0f} | {library} |", flush=True)


def features(folder: Path) -> None:
    print("| Feature | CLI, ms | CLI, MB | Library, ms |\n|---|--:|--:|--:|")
    row("`--help`", ["--help"], None)
    row("`list`", ["list"], None)
    for name in ENTRIES:
        row(f"`{name}`", [name], partial(derive.run, name))
    proof = derive.run("softmax")
    for form in ("latex", "markdown", "html", "json"):
        row(f"`softmax` as {form}", ["softmax", "--format", form], getattr(proof, f"to_{form}"))
    row("`softmax --example`", ["softmax", "--example"], partial(proof.to_text, example=True))
    row("`softmax --plot`", ["softmax", "--plot", folder / "softmax.png"], None)
    for classes in (3, 20, 200):
        run = partial(derive.run, "softmax", classes=classes)
        row(f"`softmax --classes {classes}`", ["softmax", "--classes", str(classes)], run)
    for name, (claim, givens) in inputs.CLAIMS.items():
        options = [word for given in givens for word in ("--given", given)]
        row(f"`prove`, {name}", ["prove", claim, *options], partial(derive.prove, claim, givens))
    (saved := folder / "proof.json").write_text(proof.to_json(), "utf-8")
    row("`verify`, softmax", ["verify", saved], partial(derive.verify, saved))
    for steps in (100, 1000):
        (script := folder / "long.py").write_text(inputs.derivation(steps), "utf-8")
        row(f"`run`, {steps:,} steps", ["run", script], partial(runpy.run_path, str(script)))
        process([DERIVE, "run", script, "-o", saved])
        row(f"`verify`, {steps:,} steps", ["verify", saved], partial(derive.verify, saved))
    for equations in (200, 2000):
        (notes := folder / "notes.md").write_text(inputs.document(equations), "utf-8")
        row(f"`check`, {equations:,} equations", ["check", notes], partial(derive.check, notes))


def goal(name: str, ours: float, theirs: float) -> None:
    print(
        f"| {name} | {ours * 1000:,.0f} | {theirs * 1000:,.0f} | {theirs / ours:.2f} |", flush=True
    )


def goals(peer: Path | None, corpus: Path | None, macros: Path | None) -> None:
    print("| Goal | derive, ms | Baseline, ms | Times as fast |\n|---|--:|--:|--:|")
    pairs: dict[str, list[list[str | Path]]] = {
        "`derive prove` against `import sympy`": [
            [DERIVE, "prove", "x + x = 2x"],
            [sys.executable, "-c", "import sympy"],
        ]
    }
    if peer:
        pairs["`derive softmax` against plain SymPy"] = [
            [DERIVE, "softmax"],
            [sys.executable, peer],
        ]
    for name, commands in pairs.items():
        goal(name, *processes(commands, 15))
    if corpus:
        goal("`derive check` against `parse_latex`", *checking_and_parsing(corpus, macros))


def checking_and_parsing(corpus: Path, macros: Path | None) -> tuple[float, float]:
    """The whole process on one core, against nothing but SymPy's parsing of the same formulas."""
    from sympy.parsing.latex import parse_latex

    from derive.documents.checking import load_macros
    from derive.documents.document import formula_texts

    def parse_all() -> None:
        for text in texts:
            with contextlib.suppress(Exception), given_up_after(PARSING_SECONDS):
                parse_latex(text, backend="antlr")

    files = sorted(path for path in corpus.rglob("*") if path.is_file())
    known = load_macros([macros] if macros else [])
    texts = [text for path in files for text in formula_texts(path, known)]
    parse_latex("x", backend="antlr")  # a missing ANTLR should fail here, not be timed
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        options: list[str | Path] = ["--macros", macros] if macros else []
        (ours,) = processes([[DERIVE, "check", *options, corpus]], RUNS)
        return ours, call(parse_all, 1)
    finally:
        os.sched_setaffinity(0, cores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, help="a plain SymPy script that derives softmax")
    parser.add_argument(
        "--corpus", type=Path, help="a folder of documents (needs the extra `bench`)"
    )
    parser.add_argument("--macros", type=Path, help="LaTeX macros that the documents use")
    parser.add_argument("--goals", action="store_true", help="only the comparisons")
    options = parser.parse_args()
    # pip compiles SymPy as it installs it, but not an editable derive.
    for package in (derive, derive.steps):
        compileall.compile_dir(package.__path__[0], quiet=1)
    goals(options.peer, options.corpus, options.macros)
    if not options.goals:
        print()
        with tempfile.TemporaryDirectory() as folder:
            features(Path(folder))


if __name__ == "__main__":
    main()
