"""A short way to write statements in tests: `∀i:` and `Σ_i` run from 1 to K."""

import re

from derive.prover.decide import decide
from derive.reader import read_statements


def statements(*texts):
    spelled = (re.sub(r"∀(\w):", r"\\forall \1 \\in \\{1,\\dots,K\\}:", text) for text in texts)
    return read_statements([re.sub(r"Σ_(\w)", r"\\sum_{\1=1}^K", text) for text in spelled])


def sequent(text):
    """The claim and the givens of `given ;; given |- claim`."""
    givens, claim = text.split("|- ", 1)
    *givens, claim = statements(*filter(str.strip, givens.split(";;")), claim)
    return claim, givens


def decided(text, **options):
    return decide(*sequent(text), **options)
