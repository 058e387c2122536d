"""A step's certificate, rule by rule."""

from collections.abc import Iterator

from derive.kernel.record import DEFINITION, Certificate, Inference
from derive.render.page import Reference, Remark, Sentence, listed, sentence
from derive.terms.build import negation

_CLOSING = ("cases", "induct", "absurd", "write_out")


def explained(certificate: Certificate, lang: str, depth: int = 0) -> Iterator[Remark]:
    for inference in certificate:
        yield Remark("rule", (f"{inference.rule}: ", *_said(inference, lang)), depth)
        if branches := _branches(inference, lang):
            for branch, proof in zip(branches, inference.proofs, strict=True):
                yield Remark("rule", branch, depth + 1)
                yield from explained(proof, lang, depth + 2)
        else:
            for proof in inference.proofs:
                yield from explained(proof, lang, depth + 1)
    is_closed = bool(certificate) and certificate[-1].rule in _CLOSING
    if not is_closed:
        key = "rule.defined" if certificate[:1] == DEFINITION else "rule.evident"
        yield Remark("rule", sentence(key, lang), depth)


def _branches(inference: Inference, lang: str) -> list[Sentence]:
    if inference.rule == "cases":
        (relation,) = inference.terms
        return [sentence("rule.case", lang, case) for case in (relation, negation(relation))]
    keys = ("rule.base", "rule.next") if inference.rule == "induct" else ()
    return [sentence(key, lang) for key in keys]


def _said(inference: Inference, lang: str) -> Sentence:
    rule, terms = inference.rule, inference.terms
    pairs = list(zip(terms[::2], terms[1::2], strict=False))
    match rule:
        case "combine":
            multiples = [sentence("rule.multiple", lang, *pair) for pair in pairs]
            return sentence("rule.combine", lang, listed(multiples, "; "))
        case "lemma":
            meanings = listed([(name, " → ", meaning) for name, meaning in pairs])
            key = "rule.lemma_with" if pairs else "rule.lemma"
            return sentence(key, lang, Reference(inference.name), meanings)
        case "law":
            return sentence(f"law.{inference.name}", lang, *terms)
    return sentence(f"rule.{rule}", lang, *terms)
