"""A record as JSON. Loading checks the shape only: `replay` decides whether to believe it."""

from typing import TypeVar

from derive import limits
from derive.errors import LimitExceeded, MalformedProof
from derive.kernel.record import Certificate, Inference, Phrase, Record, Step
from derive.terms import Term
from derive.terms.shape import fault_in, term_from_json, term_to_json
from derive.terms.tree import STATEMENTS

FORMAT = 1

_Json = dict[str, object]
_T = TypeVar("_T")


def record_to_json(record: Record) -> _Json:
    return {
        "format": FORMAT,
        "title": _phrase_to_json(record.title),
        "assumptions": list(map(term_to_json, record.assumptions)),
        "steps": [
            {
                "move": step.move,
                "statement": term_to_json(step.statement),
                "note": _phrase_to_json(step.note),
                "uses": list(step.uses),
                "certificate": _certificate_to_json(step.certificate),
            }
            for step in record.steps
        ],
        "conclusion": term_to_json(record.conclusion),
        **_present(
            lemmas=list(map(record_to_json, record.lemmas)),
            general=record.general and record_to_json(record.general),
            sizes=dict(record.sizes),
        ),
    }


def _present(**fields: object) -> _Json:
    return {name: value for name, value in fields.items() if value}


def _phrase_to_json(phrase: Phrase) -> _Json:
    return _present(key=phrase.key, terms=list(map(term_to_json, phrase.terms)), text=phrase.text)


def _certificate_to_json(certificate: Certificate) -> list[_Json]:
    return [
        _present(
            rule=inference.rule,
            name=inference.name,
            terms=list(map(term_to_json, inference.terms)),
            proofs=list(map(_certificate_to_json, inference.proofs)),
        )
        for inference in certificate
    ]


def record_from_json(data: object, depth: int = 0) -> Record:
    _check_depth(depth)
    version = data.get("format") if isinstance(data, dict) else None
    if type(version) is not int:
        raise MalformedProof('a proof is a JSON object with an integer "format"')
    if version != FORMAT:
        raise MalformedProof(f"this proof is not in format {FORMAT}; a newer derive may read it")
    known = ("format", "title", "assumptions", "steps", "conclusion", "lemmas", "general", "sizes")
    fields = _Fields(data, "the proof", known)
    sizes = fields.get("sizes", dict)
    if any(type(size) is not int for size in sizes.values()):
        raise MalformedProof("each size must be an integer")
    general = fields.get("general", dict)
    return Record(
        _phrase(fields.get("title", dict)),
        tuple(_term(term, "an assumption") for term in fields.get("assumptions", list)),
        tuple(_step(step, f"step {n}") for n, step in enumerate(fields.get("steps", list), 1)),
        _term(fields.get("conclusion", list), "the conclusion"),
        tuple(record_from_json(lemma, depth + 1) for lemma in fields.get("lemmas", list)),
        record_from_json(general, depth + 1) if general else None,
        tuple(sorted(sizes.items())),
    )


class _Fields:
    """A JSON object that may hold nothing unchecked. An absent field is empty."""

    def __init__(self, data: object, place: str, known: tuple[str, ...]) -> None:
        if not isinstance(data, dict):
            raise MalformedProof(f"{place} must be a JSON object")
        for name in data:
            if name not in known:
                raise MalformedProof(f"{place} has an unknown field {str(name)[:40]!r}")
        self.data, self.place = data, place

    def get(self, name: str, kind: type[_T]) -> _T:
        if not isinstance(value := self.data.get(name, kind()), kind):
            raise MalformedProof(f'"{name}" in {self.place} has the wrong type')
        return value


def _check_depth(depth: int) -> None:
    if depth > limits.NESTING:
        raise LimitExceeded(f"a proof is nested more than {limits.NESTING} levels deep")


def _term(data: object, place: str) -> Term:
    try:
        term = term_from_json(data)
    except MalformedProof as error:
        raise MalformedProof(f"in {place}, {error}") from None
    if fault := fault_in(term, statement=term.op in STATEMENTS):
        raise MalformedProof(f"in {place}, {fault}")
    return term


def _phrase(data: object) -> Phrase:
    fields = _Fields(data, "a title or note", ("key", "terms", "text"))
    terms = tuple(_term(term, "a title or note") for term in fields.get("terms", list))
    return Phrase(fields.get("key", str), terms, fields.get("text", str))


def _step(data: object, place: str) -> Step:
    fields = _Fields(data, place, ("move", "statement", "note", "uses", "certificate"))
    if not all(isinstance(label, str) for label in fields.get("uses", list)):
        raise MalformedProof(f'"uses" in {place} must be a list of labels')
    return Step(
        fields.get("move", str),
        _term(fields.get("statement", list), place),
        _phrase(fields.get("note", dict)),
        tuple(fields.get("uses", list)),
        _certificate(fields.get("certificate", list), f"the certificate of {place}", 0),
    )


def _certificate(data: object, place: str, depth: int) -> Certificate:
    _check_depth(depth)
    if not isinstance(data, list):
        raise MalformedProof(f"{place} must be a list of inferences")
    inferences = [_Fields(item, place, ("rule", "name", "terms", "proofs")) for item in data]
    return tuple(
        Inference(
            fields.get("rule", str),
            tuple(_term(term, place) for term in fields.get("terms", list)),
            tuple(_certificate(proof, place, depth + 1) for proof in fields.get("proofs", list)),
            fields.get("name", str),
        )
        for fields in inferences
    )
