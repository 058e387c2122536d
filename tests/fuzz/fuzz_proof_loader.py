"""Fuzzes `derive.verify`, and the printing of whatever it accepts. Needs atheris.

    python tests/fuzz/fuzz_proof_loader.py -max_total_time=600

Changed bytes rarely get past the JSON parser, so most inputs are a list of edits to the tree of
a real proof. Anything but a `DeriveError` is a crash.
"""

import json
import sys

import atheris

with atheris.instrument_imports(include=["derive"]):
    import derive.kernel.storage
    import derive.proof
    import derive.prover.audit
    import derive.render.html
    import derive.render.markdown
    import derive.render.outline
    import derive.render.terminal
    import derive.render.tex

from derive.terms.tree import FUNCTIONS, RELATIONS, STATEMENTS

NAMES = [
    "sigmoid",
    "softmax",
    "bayes",
    "logit-range",
    "decision-rule",
    "softmax-jacobian",
    "tanh-sigmoid",
]
SAVED = [derive.run(name).to_json() for name in NAMES]
SAVED.append(derive.run("softmax", classes=3).to_json())
RULES = "have fix suppose cases induct absurd instance rewrite sum prod combine law lemma define"
OPS = "num const var entry call prob cap add neg mul div pow root fn delta diff limit inf pi"
WORDS = [*FUNCTIONS, *RELATIONS, *sorted(STATEMENTS), *RULES.split(), *OPS.split()]
WORDS += ["", "0", "0.5", "9" * 900, "x^", "f_", "f'", "L1", "A9", "tangent", "\ud800", "\x1b[2J"]


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def edited(choices):
    proof = [json.loads(choices.PickValueInList(SAVED))]
    for _ in range(choices.ConsumeIntInRange(1, 3)):
        everywhere = list(places(proof))
        parent, key = choices.PickValueInList(everywhere)
        match choices.ConsumeIntInRange(0, 6):
            case 0 if parent is not proof:
                del parent[key]
            case 1:
                parent[key] = choices.PickValueInList([None, True, -1, 2, 10**30, 0.5, [], {}])
            case 2:
                parent[key] = choices.PickValueInList(WORDS)
            case 3:
                parent[key] = [choices.PickValueInList(WORDS), "", parent[key]]
            case _:
                alike = [p[k] for p, k in everywhere if type(p[k]) is type(parent[key])]
                parent[key] = json.loads(json.dumps(choices.PickValueInList(alike)))
    return json.dumps(proof[0])


def one_input(data):
    choices = atheris.FuzzedDataProvider(data)
    try:
        proof = derive.verify(data if data[:1] in b"{[" else edited(choices).encode())
    except derive.DeriveError:
        return
    for export in (proof.to_text, proof.to_latex, proof.to_markdown, proof.to_html):
        export(why=True).encode()


if __name__ == "__main__":
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
