"""Write docs/moves.md from the registry: `python docs/generate_moves.py`."""

from itertools import groupby
from pathlib import Path
from sys import modules

import derive.steps
from derive.registry import Move, moves
from derive.render.text import formula

INTRODUCTION = """\
# Moves

A move computes the next line of a derivation, and the kernel checks that line. A move that does not
apply raises `MoveRefused`; a line that does not follow raises `StepRejected`. Both are
`DeriveError`s. [The tutorial](tutorial.md) shows how to apply moves and how to write one.

- A move acts on the last line, or `on=` an earlier one, under that line's `∀`s and hypotheses.
- A move on both sides, such as `exponentiate`, also acts on all the sides of a chain.
- A move that rewrites does so wherever it applies. `side="left"` or `side="right"` keeps it to one
  side, and `at=` to one part. After `start`, the left side stays as it is.
- A formula is LaTeX, SymPy or a number. A line is what `assume`, `define` or `apply` returned, its
  label, or its formula.

This page is generated from the registry by `python docs/generate_moves.py`. Each example ends with
the line that it gives.

```python
from derive import Derivation
from derive.steps import *
```
"""


def _entry(move: Move) -> str:
    setup, _, last = move.example.rpartition("\n")
    names: dict[str, object] = {}
    exec(setup, names)
    line = eval(last, names)
    shown = move.example.partition("\n\n")[2]
    return (
        f"### {move.name}\n\n`{move.signature}`\n\n{move.description}\n\n"
        f"```python\n{shown}\n# {formula(line.term)}\n```\n"
    )


def page() -> str:
    own = [move for move in moves() if getattr(derive.steps, move.name, None) is move]
    own.sort(key=lambda move: move.subject)
    index, sections = ["| Subject | Moves |", "|---|---|"], []
    for subject, found in groupby(own, lambda move: move.subject):
        group = list(found)
        links = ", ".join(f"[{move.name}](#{move.name})" for move in group)
        index.append(f"| {subject} | {links} |")
        about = (modules[f"derive.steps.{subject}"].__doc__ or "").splitlines()[0]
        sections += [f"## {subject}\n\n{about}\n", *map(_entry, group)]
    return "\n".join([INTRODUCTION, *index, "", *sections])


if __name__ == "__main__":
    Path(__file__).with_name("moves.md").write_text(page(), encoding="utf-8")
