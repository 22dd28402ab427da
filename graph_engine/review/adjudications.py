"""Where each settled disagreement goes: to the reviewer, the guideline or the judge."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from graph_engine.review.items import ReviewItem
from graph_engine.store.reviews.samples import Label, Stage


class AdjudicationKind(StrEnum):
    """What an expert's decision showed to be at fault."""

    LABEL_ERROR = "label_error"
    GUIDELINE_AMBIGUITY = "guideline_ambiguity"
    JUDGE_ERROR = "judge_error"


@dataclass(frozen=True)
class Adjudication:
    sample: str
    conversation: str
    judge: str
    verdict: str
    first: str
    reviewer: str
    decision: str
    decided_by: str
    decided_at: str
    note: str


def routed(items: Iterable[ReviewItem]) -> dict[AdjudicationKind, list[Adjudication]]:
    """An override replaces an escalation. A mistake that judge and reviewer share is on both their lists."""
    lists: dict[AdjudicationKind, list[Adjudication]] = {route: [] for route in AdjudicationKind}
    for item in items:
        for decision in item.at(Stage.ESCALATION, Stage.OVERRIDE).values():
            first = item.at(Stage.FIRST)[decision.judge]
            for route in _routes(item, first, decision):
                lists[route].append(_adjudication(item, first, decision))
    return lists


def _routes(item: ReviewItem, first: Label, decision: Label) -> Iterator[AdjudicationKind]:
    if decision.ambiguous:
        yield AdjudicationKind.GUIDELINE_AMBIGUITY
        return
    if not item.same(decision.judge, first.answer, decision.answer):
        yield AdjudicationKind.LABEL_ERROR
    if item.judge_differs(decision):
        yield AdjudicationKind.JUDGE_ERROR


def _adjudication(item: ReviewItem, first: Label, decision: Label) -> Adjudication:
    return Adjudication(
        sample=item.sample.id,
        conversation=item.conversation,
        judge=decision.judge,
        verdict=item.verdicts[decision.judge].value,
        first=first.answer.value,
        reviewer=first.person,
        decision=decision.answer.value,
        decided_by=decision.person,
        decided_at=decision.given_at,
        note=decision.note,
    )
