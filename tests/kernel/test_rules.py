"""Each rule proves what it should, and refuses the nearest thing that it should not."""

import pytest
from kernel.records import INDEX, SIZE, by, define, record

from derive.errors import DeriveError
from derive.kernel.errors import StepRejected
from derive.kernel.replay import replay
from derive.kernel.sizes import written_out

COMMUTES = record(["a > 0"], r"\log(a^2) = 2 \log a")
SLOPE = record([], r"\frac{d}{dx} (a x) = a")
INSTANCE = by("instance", "∀j: z_j = 0", "K")
CLOSED_FORM = r"∀n: \sum_{k=1}^n \frac{1}{k(k+1)} = \frac{n}{n+%d}"
STEP = (
    by("fix", "m"),
    by("suppose"),
    by("rewrite", r"\sum_{k=1}^m \frac{1}{k(k+1)} = \frac{m}{m+1}"),
)

ACCEPTED = {
    "have": record(["x > 1"], ("x^2 > 1", by("have", "x > 0", proofs=[()]))),
    "fix": record([SIZE], ("∀j: j z_j^2 \\ge 0", by("fix", "m"))),
    "suppose": record([], (r"x > 1 \implies x > 0", by("suppose"))),
    "cases": record([], ("|x| + x = 2 \\max(x, 0)", by("cases", "x > 0", proofs=[(), ()]))),
    "instance": record([SIZE, "∀j: z_j = 0"], ("z_K = 0", INSTANCE)),
    "rewrite": record(["x = y"], ("f(x) = f(y)", by("rewrite", "x = y"))),
    "sum": record([SIZE, "∀j: a_j < c_j"], ("Σ_j a_j < Σ_j c_j", by("sum", "∀j: a_j < c_j"))),
    "prod": record(
        [SIZE, "∀j: a_j = c_j"],
        (r"\prod_{j=1}^K a_j = \prod_{j=1}^K c_j", by("prod", "∀j: a_j = c_j")),
    ),
    "combine": record(["a < c", "x > 0"], ("a/x < c/x", by("combine", "1/x", "a < c"))),
    "law": record([], (r"e^x \ge 1 + x", by("law", "x", name="tangent"))),
    "induct": record([SIZE], (CLOSED_FORM % 1, by("induct", proofs=[(), STEP]))),
    "lemma": record(
        [], (r"\log((e^x)^2) = 2x", by("lemma", "a", "e^x", name="L1")), lemmas=[COMMUTES]
    ),
    "define": record(["x > 0"], define("w = 1/x"), "w x = 1"),
    "define entries": record([], define("a_1 = x"), define("a_2 = a_1 + 1"), "a_2 > x"),
}

REFUSED = {
    "have of something false": record([], ("x > 0", by("have", "x > 0", proofs=[()]))),
    "a hypothesis outlives its proof": record(
        [], ("x > 0", by("have", r"x > 1 \implies x > 0", proofs=[(by("suppose"),)]))
    ),
    "fix of a name in use": record([SIZE, INDEX, "z_i = 0"], ("∀j: z_j = 0", by("fix", "i"))),
    "suppose of something undefined": record([], (r"1/x > 0 \implies x > 0", by("suppose"))),
    "one case left open": record([], ("|x| = x", by("cases", "x > 0", proofs=[(), ()]))),
    "cases on something undefined": record(
        [], (r"x \ne 0", by("cases", "1/x > 0", proofs=[(), ()]))
    ),
    "a possible case called absurd": record(
        [], ("x > 0", by("cases", "x > 0", proofs=[(), (by("absurd", r"x \le 0"),)]))
    ),
    "an instance out of range": record(
        [SIZE, "∀j: z_j = 0"], ("z_{K+1} = 0", by("instance", "∀j: z_j = 0", "K + 1"))
    ),
    "an instance between integers": record(
        [SIZE, r"1 \le x \le K", "∀j: z_j = 0"], ("z_x = 0", by("instance", "∀j: z_j = 0", "x"))
    ),
    "an instance of something unknown": record([SIZE], ("z_K = 0", INSTANCE)),
    "a rewrite with something unknown": record([], ("x = y", by("rewrite", "x = y"))),
    "a strict sum that may be empty": record(
        [SIZE, r"\forall j \in \{2, \dots, K\}: a_j < c_j"],
        (
            r"\sum_{j=2}^K a_j < \sum_{j=2}^K c_j",
            by("sum", r"\forall j \in \{2, \dots, K\}: a_j < c_j"),
        ),
    ),
    "a sum of disequalities": record(
        [SIZE, r"∀j: a_j \ne 0"], (r"Σ_j a_j \ne 0", by("sum", r"∀j: a_j \ne 0"))
    ),
    "a product of inequalities": record(
        [SIZE, "∀j: a_j < c_j"],
        (r"\prod_{j=1}^K a_j < \prod_{j=1}^K c_j", by("prod", "∀j: a_j < c_j")),
    ),
    "a multiplier that is undefined somewhere": record(
        ["a x = a y"], ("x = y", by("combine", "1/a", "a x = a y"))
    ),
    "a multiplier of unknown sign": record(["a < c"], ("a x < c x", by("combine", "x", "a < c"))),
    "a law at an undefined term": record([], ("x > 0", by("law", r"\log x", name="tangent"))),
    "the tangent taken as strict": record([], ("e^x > 1 + x", by("law", "x", name="tangent"))),
    "a law that is not listed": record([], ("x = x", by("law", "x", name="magic"))),
    "the last term of an empty sum": record(
        [SIZE],
        (
            r"\sum_{j=2}^K z_j = \sum_{j=2}^{K-1} z_j + z_K",
            by("law", r"\sum_{j=2}^K z_j", name="end_terms"),
        ),
    ),
    "the other triangle": record(
        [SIZE],
        (
            r"Σ_i \sum_{j=1}^i a_{ij} = Σ_j \sum_{i=1}^j a_{ij}",
            by("law", r"Σ_i \sum_{j=1}^i a_{ij}", name="triangle"),
        ),
    ),
    "a factor outside the product": record(
        [SIZE],
        (
            r"\prod_{j=1}^K z_j = z_0 \prod_{j=1}^K z_j",
            by("law", r"\prod_{j=1}^K z_j", "0", name="one_factor"),
        ),
    ),
    "induction with a false start": record(
        [SIZE], (CLOSED_FORM % 2, by("induct", proofs=[(), STEP]))
    ),
    "induction with a false step": record([SIZE], ("∀n: n^2 = n", by("induct", proofs=[(), ()]))),
    "a lemma without its assumption": record(
        [], (r"\log(x^2) = 2 \log x", by("lemma", "a", "x", name="L1")), lemmas=[COMMUTES]
    ),
    "a lemma that is not there": record([], ("x = x", by("lemma", name="L1"))),
    "a substitution under a lemma's derivative": record(
        [], (r"\frac{d}{dx} (x x) = x", by("lemma", "a", "x", name="L1")), lemmas=[SLOPE]
    ),
    "a lemma's constant that is defined here": record(
        ["a = x"], (r"\frac{d}{dx} (a x) = a", by("lemma", name="L1")), lemmas=[SLOPE]
    ),
    "a false lemma": record([], ("1 = 2", by("lemma", name="L1")), lemmas=[record([], "1 = 2")]),
    "a rule that does not exist": record([], ("x = x", by("trust"))),
    # Where such kernels go wrong
    "cancelling hides a zero denominator": record([], "x/x = 1"),
    "a zero factor hides a zero denominator": record([], r"0 \cdot \frac{1}{x} = 0"),
    "a fact about one index is used under a sum": record(
        [SIZE, INDEX, "z_i = 0"], ("Σ_i z_i = 0", by("rewrite", "z_i = 0"))
    ),
    "a hypothesis about one index is used under a sum": record(
        [SIZE], r"∀j: (z_j > 0 \implies Σ_k z_k > 0)"
    ),
    "a rewrite captures an index": record(
        [SIZE, INDEX, "x = z_i"], ("Σ_i x z_i = Σ_i z_i^2", by("rewrite", "x = z_i"))
    ),
    "two indices are taken as different": record(
        [SIZE, INDEX, r"j \in \{1, \dots, K\}"], r"\frac{\partial z_i}{\partial z_j} = 0"
    ),
    "an equation at one point is used under a derivative": record(
        ["x = 2"], (r"\frac{d}{dx} x^2 = 0", by("rewrite", "x = 2"))
    ),
    "an index is set to the variable of a derivative": record(
        ["x = 1", r"\forall j \in \{1, \dots, 2\}: \frac{d}{dx} (j x) = j"],
        (
            r"\frac{d}{dx} (x x) = x",
            by("rewrite", "x = 1"),
            by("instance", r"\forall j \in \{1, \dots, 2\}: \frac{d}{dx} (j x) = j", "x"),
        ),
    ),
    "a corner is differentiated": record([], r"\frac{d}{dx} |x| = \frac{d}{dx} |x|"),
    "a circular definition": record([], define("x = x + 1")),
    "a circular family": record([SIZE], define("∀j: a_j = a_1 + 1")),
    "a circular function": record([], define("f(x) = f(x) + x")),
    "a name is defined twice": record([], define("w = 1"), define("w = 2")),
    "an assumed name is defined": record(["w > 0"], define("w = -1")),
    "an entry of a family in use is defined": record([SIZE, "Σ_j a_j = 1"], define("a_1 = 2")),
    "a definition smuggles in a condition": record([], define("w = 1/x")),
    "a function makes its parameter positive": record([r"f(x) = \log x"], "x > 0"),
    "a call does not owe its body's condition": record([r"f(x) = \log x"], "f(y) = f(y)"),
    "contradictory assumptions": record(["x > 1", "x < 0"], "1 = 2"),
    "a cycle of inequalities": record(["a < x", "x < c", "c < a"], "a < x"),
    "an empty range teaches something": record(
        [SIZE, r"\forall j \in \{2, \dots, K\}: c z_j^2 > 0"],
        r"Σ_j 1 + \sum_{j=2}^K |z_j| \cdot 0 \ge 1",
        "c > 0",
    ),
    "an empty sum makes a denominator non-zero": record(
        [SIZE, r"\sum_{j=2}^K \frac{z_j}{c} = 0"], r"c \ne 0"
    ),
    "an empty product of zeros": record([SIZE], r"\prod_{j=2}^K 0 = 0"),
    "zero to the zero": record([SIZE], "x x^{K-1} = x^K"),
    "a lemma's name is infinity": record(
        [],
        (r"\infty < \infty", by("lemma", "x", r"\infty", name="L1")),
        lemmas=[record([], r"x < \infty")],
    ),
    "a lemma forgets the definition of a subscript": record(
        [],
        ("2 = 1", by("lemma", "x_i", "i", "k", "1", name="L1")),
        lemmas=[
            record([], define("k = 2"), define("x_k = 1"), ("x_2 = 1", by("rewrite", "k = 2")))
        ],
    ),
    "a definition's index is also its limit": record(
        [r"n \in \{1, 2, \dots\}"], define(r"\forall n \in \{1, \dots, n\}: x_n = 1")
    ),
    "a lemma's name is an infinite limit": record(
        [r"c > 0 \implies \lim_{x \to 0} 1/x^2 = \infty"],
        (r"c \le 0", by("lemma", "a", r"\lim_{x \to 0} 1/x^2", name="L1")),
        lemmas=[
            record(
                [r"c > 0 \implies a = \infty"], (r"c \le 0", by("cases", "c > 0", proofs=[(), ()]))
            )
        ],
    ),
    "a lemma holds a probability fixed that varies here": record(
        ["P(A) = z^2"],
        (r"\frac{d}{dz} (2 P(A)) = 0", by("lemma", name="L1")),
        lemmas=[record([], r"\frac{d}{dz} (2 P(A)) = 0")],
    ),
    "a hypothesis defines what is differentiated": record(
        [], r"y = x^2 \implies \frac{d}{dx} (2y) = 0"
    ),
    "a rewrite empties a sum of meaning": record(
        [SIZE, r"\sum_{j=2}^K \frac{1}{x} = y"],
        (r"x \ne 0", by("cases", "x = 0", proofs=[(by("rewrite", "x = 0"),), ()])),
    ),
    "infinity is a number": record([r"x < \infty"], r"\infty - \infty = 0"),
}


@pytest.mark.parametrize("name", ACCEPTED)
def test_accepts(name):
    assert replay(ACCEPTED[name]) is None


@pytest.mark.parametrize("name", REFUSED)
def test_refuses(name):
    with pytest.raises(StepRejected):
        replay(REFUSED[name])


@pytest.mark.parametrize(
    "general",
    [
        record([SIZE, r"f(x) = 7 + \sum_{i=2}^K x"], r"f(5) = 7 + 5 \cdot (K-1)"),
        record([SIZE, "Σ_i f(x) = 1/x"], r"x \ne 0"),
        record([SIZE], r"\frac{d}{dx} Σ_i y = 0"),
        record([SIZE, "Σ_i y = x^2", r"\frac{d}{dx}(x y) = 3"], r"\frac{d}{dx}(x y) = 3"),
        record([SIZE, "y = 2 K", "y = x^2"], r"\frac{d}{dx}(2 y) = 0"),
        record([SIZE, r"f(x) = x + \sum_{i=2}^K f(1)", "f(x) = 1/x"], "f(5) = 1/5"),
        record([SIZE, r"f(x) = 1/x + \sum_{i=2}^K f(1)"], r"x \ne 0"),
        record([SIZE, "Σ_i P(A_i) = z^2"], r"\frac{d}{dz} (2 P(A_1)) = 0"),
    ],
)
def test_writing_out_never_changes_what_a_line_means(general):
    replay(general)
    with pytest.raises(DeriveError, match="at this size"):
        written_out(general, [("K", 1)])


def test_a_refusal_says_what_is_left_over():
    with pytest.raises(StepRejected) as refusal:
        replay(record([], "(a + c)^2 = a^2 + c^2"))
    assert (refusal.value.label, repr(refusal.value.residual)) == ("1", "mul(2, a, c)")


def test_an_equation_has_to_be_cited():
    proof = record(["x = 2"], "x + 1 = 3")
    replay(proof)
    with pytest.raises(StepRejected):
        replay(proof._replace(steps=(proof.steps[0]._replace(uses=()),)))
