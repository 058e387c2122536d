"""Records and certificates made by hand, so that the kernel is tested without the prover."""

from formulas import statements

from derive.kernel.record import DEFINITION, Inference, Phrase, Record, Step
from derive.reader import ReadError, read_term

SIZE = r"K \in \{1, 2, \dots\}"
INDEX = r"i \in \{1, \dots, K\}"


def by(rule, *texts, proofs=(), name=""):
    return Inference(rule, tuple(map(_formula, texts)), tuple(map(tuple, proofs)), name)


def _formula(text):
    try:
        return statements(text)[0]
    except ReadError:
        return read_term(text.replace("Σ_i", r"\sum_{i=1}^K"))


def define(text):
    return text, *DEFINITION


def record(assumptions, *lines, lemmas=()):
    """Each line is a formula, or a formula and its inferences. It cites all that comes before."""
    lines = [(line,) if isinstance(line, str) else line for line in lines]
    terms = statements(*assumptions, *(line[0] for line in lines))
    labels = [f"A{n + 1}" for n in range(len(assumptions))]
    steps = []
    for statement, (_, *certificate) in zip(terms[len(assumptions) :], lines, strict=True):
        steps.append(Step("claim", statement, Phrase(), tuple(labels), tuple(certificate)))
        labels.append(str(len(steps)))
    return Record(
        Phrase(), tuple(terms[: len(assumptions)]), tuple(steps), terms[-1], tuple(lemmas)
    )
