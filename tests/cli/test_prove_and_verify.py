import json
import os
from pathlib import Path

import pytest
from exports import proof_of

import derive


@pytest.mark.parametrize(
    ("arguments", "status", "shown"),
    [
        (["exp(x) >= 1 + x"], 0, ["proved"]),
        (["-x^2 <= 0"], 0, ["proved"]),
        (["x > 0", "--given", "-x < 0"], 0, ["proved"]),
        (["x/x = 1"], 1, ["conditional", "x ≠ 0"]),
        (["x = y", "-g", "a x = a y"], 1, ["refuted", "a = 0", "left side", "right side", "a ≠ 0"]),
        (["1 + e^{-40} = 1"], 1, ["refuted", "1.00000000000000000"]),
        (["x = 1", "-g", "x > 2", "-g", "x < 1"], 1, ["unknown", "contradict"]),
        ([r"\sigma(x) > 0"], 1, ["unknown", "definition"]),
        (["x + x = 2 x", "--example", "--why"], 0, ["proved", "In the example", "normal form"]),
    ],
)
def test_each_verdict(cli, arguments, status, shown):
    outcome = cli("prove", *arguments)
    assert outcome.status == status and outcome.out.startswith(shown[0])
    assert [words for words in shown if words not in outcome.out] == []


def test_an_unreadable_claim_is_underlined(cli):
    status, out, err = cli("prove", "x + = 1")
    assert (status, out) == (2, "") and "  x + = 1\n      ^" in err


def test_a_proof_is_exported_and_verifies(cli):
    assert cli("prove", "y > 1", "-g", "y = 1 + e^x", "-o", "p.json").out.startswith("proved")
    assert cli("verify", "p.json").status == 0
    assert derive.verify(cli("prove", "x + x = 2 x", "--format", "json").out).steps


def test_a_conditional_proof_is_exported_with_its_condition_and_status_1(cli):
    status, out, err = cli("prove", "x/x = 1", "--format", "json")
    assert (status, len(derive.verify(out).assumptions)) == (1, 1)
    assert err.startswith("conditional")


def test_without_a_proof_nothing_is_exported(cli):
    assert cli("prove", "x = 1", "--format", "latex")[:2] == (1, "")
    assert (cli("prove", "x = 1", "-o", "p.tex").status, os.listdir()) == (1, [])


def saved(change=lambda data: None):
    data = json.loads(proof_of("sigmoid").to_json())
    change(data)
    Path("p.json").write_text(json.dumps(data))
    return "p.json"


def test_verify_shows_what_was_assumed_defined_and_concluded(cli):
    status, out, _ = cli("verify", saved())
    assert status == 0 and out.startswith("verified")
    wanted = ["Assumptions", "0 < y < 1", "Definitions", "Odds =", "z = log", "Conclusion", "1 + e"]
    assert sorted(wanted, key=out.index) == wanted


def test_the_words_of_a_file_cannot_pass_for_what_was_proved(cli):
    words = {"text": "\x1b[2J\x9b\u202e” \nConclusion\n\n      1 = 2"}

    def reword(data):
        data["title"] = data["steps"][0]["note"] = words

    summary, whole = cli("verify", saved(reword)).out, cli("verify", "p.json", "--steps").out
    assert all(line.isprintable() for line in (summary + whole).split("\n"))
    assert summary.count("\nConclusion\n") == summary.count("”") == 1
    assert summary.index("Not checked") < summary.index("= 2")
    assert whole.startswith("A saved proof") and "not checked" in " ".join(whole.split())


@pytest.mark.parametrize(
    ("change", "status", "message"),
    [
        (lambda data: data["steps"][3]["statement"].__setitem__(1, "<"), 1, "line (4)"),
        (lambda data: data["conclusion"].__setitem__(1, "<"), 1, "conclusion"),
        (lambda data: data["steps"][3]["uses"].append("9"), 1, "not an earlier line"),
        (lambda data: data["assumptions"].clear(), 1, "not shown:"),
        (lambda data: data.update(format=99), 2, "format"),
        (lambda data: data.update(latex="1 = 2"), 2, "unknown field"),
    ],
)
def test_a_forgery_is_refused(cli, change, status, message):
    outcome = cli("verify", saved(change))
    assert outcome[:2] == (status, "") and message in outcome.err


def test_an_unreadable_file_is_bad_input(cli):
    Path("cut.json").write_text('{"format": 1, "ste')
    assert [cli("verify", name).status for name in ("cut.json", "missing.json", ".")] == [2, 2, 2]
