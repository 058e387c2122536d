import copy

import pytest
from formulas import statements
from kernel.records import SIZE, by, record

from derive.errors import DeriveError, LimitExceeded, MalformedProof
from derive.kernel.errors import StepRejected
from derive.kernel.replay import replay
from derive.kernel.sizes import write_out_record
from derive.kernel.storage import record_from_json, record_to_json
from derive.terms.shape import term_to_json

PROOF = record(
    [r"K \in \{2, 3, \dots\}", "∀j: a_j = 2 c_j"],
    ("Σ_j a_j = 2 Σ_j c_j", by("rewrite", "∀j: a_j = 2 c_j")),
)
FALSE = term_to_json(statements("Σ_j a_j = 3 Σ_j c_j")[0])


def forged(proof, change):
    data = copy.deepcopy(record_to_json(proof))
    change(data)
    return data


@pytest.mark.parametrize("proof", [PROOF, write_out_record(PROOF, {"K": 3})])
def test_a_record_survives_json(proof):
    loaded = record_from_json(record_to_json(proof))
    replay(loaded)
    assert loaded == proof


@pytest.mark.parametrize(
    ("change", "error"),
    [
        (lambda data: data.update(conclusion=FALSE), MalformedProof),
        (
            lambda data: data.update(conclusion=FALSE) or data["steps"][0].update(statement=FALSE),
            StepRejected,
        ),
        (lambda data: data["steps"][0].update(uses=["A2", "1"]), StepRejected),
        (lambda data: data["steps"][0].update(uses=["A9"]), StepRejected),
        (lambda data: data["steps"][0]["certificate"][0].update(terms=[FALSE]), StepRejected),
        (lambda data: data["steps"][0].update(certificate=[{"rule": "define"}]), StepRejected),
        (lambda data: data["steps"][0].update(certificate=[{"rule": "write_out"}]), StepRejected),
        (lambda data: data["steps"][0].update(latex="1 = 2"), MalformedProof),
        (lambda data: data["steps"][0].update(statement=["var", "x"]), MalformedProof),
        (lambda data: data.update(steps=[]), MalformedProof),
        (lambda data: data.update(format=2), MalformedProof),
        (lambda data: data.update(format=True), MalformedProof),
        (lambda data: data.update(assumptions="x > 0"), MalformedProof),
        (lambda data: data.update(sizes={"K": 3}), MalformedProof),
    ],
)
def test_a_forgery_is_refused(change, error):
    with pytest.raises(error):
        replay(record_from_json(forged(PROOF, change)))


def test_a_proof_is_written_out():
    written = write_out_record(PROOF, {"K": 2})
    assert written.conclusion == statements("a_1 + a_2 = 2 (c_1 + c_2)")[0]
    assert len(written.assumptions) == 1


@pytest.mark.parametrize(
    "change",
    [
        lambda data: data.update(conclusion=FALSE) or data["steps"][0].update(statement=FALSE),
        lambda data: data.update(assumptions=[]),
        lambda data: data.update(sizes={"K": 4}),
        lambda data: data["general"]["steps"][0].update(certificate=[]),
    ],
)
def test_a_forged_written_out_proof_is_refused(change):
    with pytest.raises(DeriveError):
        replay(record_from_json(forged(write_out_record(PROOF, {"K": 3}), change)))


@pytest.mark.parametrize("sizes", [{"K": 1}, {"K": 10**6}, {"N": 3}, {}])
def test_a_size_that_the_proof_does_not_allow_is_refused(sizes):
    with pytest.raises(DeriveError):
        write_out_record(PROOF, sizes)


def test_a_size_that_is_differentiated_cannot_be_fixed():
    with pytest.raises(DeriveError, match="varied"):
        write_out_record(record([SIZE], r"\frac{d}{dK} K^2 = 2K"), {"K": 3})


def test_writing_out_may_not_make_a_definition():
    proof = record([SIZE, "Σ_j p_j = x^2"], r"\frac{d}{dx} (2 p_1) = 0")
    with pytest.raises(DeriveError, match="mean something else"):
        write_out_record(proof, {"K": 1})


def test_a_deeply_nested_certificate_is_refused():
    certificate = []
    for _ in range(300):
        certificate = [{"rule": "have", "proofs": [certificate]}]
    data = record_to_json(PROOF)
    data["steps"][0]["certificate"] = certificate
    with pytest.raises(LimitExceeded):
        record_from_json(data)
