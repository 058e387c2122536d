"""The page of a verdict on one claim."""

from typing import Literal

from derive.prover.decision import Decision, Instance, Status
from derive.render import numbers
from derive.render.language import pieces
from derive.render.outline import assumed, present
from derive.render.page import Item, Page, Remark, sentence
from derive.render.why import explained
from derive.terms.shape import fault_in

_TONES: dict[Status, Literal["good", "bad"]] = {Status.PROVED: "good", Status.REFUTED: "bad"}


def verdict_page(decision: Decision, lang: str, *, why: bool = False) -> Page:
    remarks: list[Remark] = []
    if why and decision.record:
        remarks += explained(decision.record.steps[-1].certificate, lang)
    if decision.reason:
        remarks.append(Remark("aside", pieces(decision.reason, lang)))
    conditions = [Item(formula=condition) for condition in decision.conditions]
    is_refuted = decision.status == Status.REFUTED
    sections = present(
        givens=assumed(decision.assumptions),
        claim=[Item(formula=decision.claim, remarks=tuple(remarks))],
        counterexample=[_counterexample(decision, found, lang)]
        if (found := decision.counterexample)
        else [],
        mending=conditions if is_refuted else [],
        conditions=[] if is_refuted else conditions,
    )
    key = "contradictory" if decision.contradictory else decision.status.value
    title = sentence(f"verdict.{key}", lang)
    return Page(title, sections, lang, tone=_TONES.get(decision.status, "doubtful"))


def _counterexample(decision: Decision, instance: Instance, lang: str) -> Item:
    remarks, failing = list(numbers.assignments(instance)), instance.failing
    is_news = failing != decision.claim or not instance.sides
    if failing is not None and is_news and not fault_in(failing, statement=True):
        key = "verdict.fails" if instance.sides else "verdict.does_not_hold"
        remarks.append(Remark("value", sentence(key, lang, failing)))
    for key, value in zip(("left", "right"), instance.sides or (), strict=False):
        remarks.append(Remark("value", sentence(f"verdict.{key}", lang, numbers.equals(value))))
    return Item(remarks=tuple(remarks))
