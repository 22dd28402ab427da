"""A sampled conversation with all that was said of it, and what follows from that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import Connection

from graph_engine.definitions.judge import Judge
from graph_engine.logic.assumptions import readings
from graph_engine.review.samples import Sample
from graph_engine.store.reviews import jobs as stored_jobs
from graph_engine.store.reviews import samples as stored_samples
from graph_engine.store.reviews.samples import Label, Stage
from graph_engine.verdict import MINOR, Verdict, VerdictOrMinor, Verdicts, from_columns

ANSWERS: tuple[VerdictOrMinor, ...] = (Verdict.YES, Verdict.NO, MINOR, Verdict.NOT_APPLICABLE)
"""What a person can say. A judge that says anything else has given no opinion."""


def answers_to(judge: Judge) -> list[VerdictOrMinor]:
    return [answer for answer in ANSWERS if judge.severity or answer is not MINOR]


@dataclass(frozen=True)
class ReviewItem:
    sample: Sample
    conversation: str
    weight: float
    """1 over its chance of being drawn from the run. Tables carry this, and `fidelity` adds the run's own."""
    run_weight: float
    lot: float
    verdicts: Verdicts
    labels: Sequence[Label]
    waiting: frozenset[Stage]
    cluster: str | None = None
    reached: bool = True
    """Whether anyone has been shown it, or a later item. `review stop` drops the others."""

    def at(self, *stages: Stage) -> dict[str, Label]:
        """The label of each judge at the last of these stages that has one, and the newest there."""
        return {label.judge: label for stage in stages for label in self.labels if label.stage is stage}

    def same(self, judge: str, one: VerdictOrMinor, other: VerdictOrMinor) -> bool:
        """Whether the graph reads two answers alike: `not_applicable` may be assumed to be a yes."""
        graph = self.sample.graph
        each = (readings(graph.judges[name]) for name in graph.readers[judge])
        return all(values.get(one, one) == values.get(other, other) for values in each)

    def judge_differs(self, label: Label) -> bool:
        verdict = self.verdicts[label.judge]
        return verdict in ANSWERS and not self.same(label.judge, verdict, label.answer)

    @cached_property
    def disputed(self) -> list[str]:
        """The judges with which the first reviewer disagrees."""
        return [judge for judge, label in self.at(Stage.FIRST).items() if self.judge_differs(label)]

    @property
    def audit_chance(self) -> float:
        design = self.sample.design
        return design.audit_disagreements if self.disputed else design.audit_agreements

    @property
    def drawn_for_audit(self) -> bool:
        return Stage.FIRST not in self.waiting and self.lot < self.audit_chance

    @property
    def combined(self) -> dict[str, Label]:
        """What the judge and the reviewers arrive at together, before any audit."""
        return self.at(Stage.FIRST, Stage.ESCALATION)

    @property
    def final(self) -> dict[str, Label]:
        return self.at(Stage.FIRST, Stage.ESCALATION, Stage.OVERRIDE)

    @property
    def reference(self) -> dict[str, Label]:
        """An override corrects an audit. Alone it is no reference: the expert chose the item, not chance."""
        return self.at(Stage.AUDIT, Stage.OVERRIDE) if self.at(Stage.AUDIT) else {}

    @property
    def reference_weight(self) -> float:
        return self.weight / self.audit_chance

    @property
    def contested(self) -> list[str]:
        """The judges on which the auditor contradicts the reviewers, and no expert has ruled."""
        final = self.final
        return [
            judge
            for judge, audit in self.at(Stage.AUDIT).items()
            if final[judge].stage is not Stage.OVERRIDE
            and not self.same(judge, audit.answer, final[judge].answer)
        ]


def read_items(connection: Connection, sample: Sample, conversation: str | None = None) -> list[ReviewItem]:
    """All of a sample's items in their order, or the one that is named."""
    # Jobs are read before labels, so that an item which finishes meanwhile is at worst seen as waiting.
    waiting: dict[str, set[Stage]] = {}
    for job in stored_jobs.open_jobs(connection, sample.id, conversation):
        waiting.setdefault(job.conversation, set()).add(job.stage)
    labels = stored_samples.labels_by_item(connection, sample.id, conversation)
    last = stored_jobs.last_started(connection, sample.id)
    return [
        ReviewItem(
            sample,
            row.conversation,
            row.weight,
            row.run_weight or 1.0,
            row.lot,
            from_columns(row.verdicts),
            labels.get(row.conversation, ()),
            frozenset(waiting.get(row.conversation, ())),
            reached=last is not None and row.place <= last,
        )
        for row in stored_samples.item_rows(connection, sample.id, conversation)
    ]


def answers(labels: Mapping[str, Label]) -> dict[str, VerdictOrMinor]:
    return {judge: label.answer for judge, label in labels.items()}
