import copy
import json
import pickle

import pytest
import sympy
from exports import proof_of

import derive
from derive import limits
from derive.errors import LimitExceeded, MalformedProof
from derive.kernel.errors import StepRejected
from derive.reader import read_statement


def test_a_proof_shows_its_parts_in_sympy():
    proof, (y, z) = proof_of("sigmoid"), sympy.symbols("y z")
    assert proof.conclusion == sympy.Eq(y, 1 / (1 + sympy.exp(-z)))
    assert proof.assumptions[0].subs(y, 2) == sympy.false
    step = proof.steps[3]
    assert (step.move, step.note, step.uses) == ("solve_for", "Solve for y", ("3",))
    assert step.statement.rhs == sympy.exp(z) / (1 + sympy.exp(z))
    (condition,) = step.conditions
    assert (condition.kind, condition.statement.lhs) == ("denominator", 1 + sympy.exp(z))
    assert [line.move for line in proof.definitions] == ["define_odds", "define_logit"]


def test_a_proof_cannot_be_changed():
    proof = proof_of("sigmoid")
    for name in ("records", "steps", "anything"):
        with pytest.raises(AttributeError):
            setattr(proof, name, ())
    with pytest.raises(AttributeError):
        del proof.records
    assert pickle.loads(pickle.dumps(proof)) == copy.deepcopy(proof) == proof


def test_an_unchecked_record_does_not_become_a_proof():
    record, false = proof_of("sigmoid").record, read_statement("y = 2")
    steps = (*record.steps[:-1], record.steps[-1]._replace(statement=false))
    with pytest.raises(StepRejected):
        derive.Proof(record._replace(steps=steps, conclusion=false))
    with pytest.raises(derive.DeriveError):
        derive.Proof()


def test_several_proofs_are_one_proof_with_parts_and_save_as_a_list():
    proof = proof_of("logit-inverse")
    first, second = proof.parts
    assert proof.steps == first.steps + second.steps
    assert proof.conclusion == second.conclusion
    assert json.loads(proof.to_json()) == [json.loads(part.to_json()) for part in proof.parts]
    assert derive.verify(proof.to_json()) == proof
    with pytest.raises(derive.DeriveError, match="2 parts"):
        _ = proof.record


def test_verify_takes_text_bytes_data_and_paths(tmp_path):
    proof, path = proof_of("softmax"), tmp_path / "증명.json"
    saved = proof.to_json()
    path.write_text(saved, "utf-8-sig")
    forms = [saved, "\ufeff" + saved, saved.encode("utf-16"), json.loads(saved), path, str(path)]
    assert {derive.verify(form) for form in forms} == {proof}


@pytest.mark.parametrize(
    "saved",
    [
        "",
        "{",
        "[]",
        "[[]]",
        "null",
        "1" * 9000,
        b"\xff\xfe\xff",
        None,
        3,
        '{"format": 1, "format": 1}',
    ],
    ids=lambda saved: repr(saved)[:20],
)
def test_what_is_not_a_proof_is_refused(saved):
    with pytest.raises(MalformedProof):
        derive.verify(saved)


def test_size_and_nesting_are_bounded(monkeypatch, tmp_path):
    with pytest.raises(LimitExceeded, match="nested"):
        derive.verify("[" * 200_000 + "]" * 200_000)
    saved = proof_of("sigmoid").to_json()
    (tmp_path / "proof.json").write_text(saved)
    monkeypatch.setattr(limits, "PROOF_BYTES", 100)
    for form in (saved, tmp_path / "proof.json"):
        with pytest.raises(LimitExceeded, match="100 bytes"):
            derive.verify(form)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(derive.DeriveError, match=r"cannot read .*none\.json"):
        derive.verify(tmp_path / "none.json")
