from hypothesis import given, settings
from hypothesis import strategies as st
from prover import claims


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 10**9))
def test_mpmath_confirms_every_proof_and_counterexample(seed):
    claims.check(seed)


def test_the_random_claims_reach_each_verdict():
    results = [claims.check(seed) for seed in range(60)]
    assert {"proved", "conditional", "refuted"} <= {status for status, points in results if points}
