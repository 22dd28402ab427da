"""Labels as tables. Only those drawn by chance get the form that `fidelity` reads, with their weights."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import polars as pl

from graph_engine.definitions.graph import Graph
from graph_engine.definitions.judge import Judge
from graph_engine.errors import refuse
from graph_engine.review.adjudications import Adjudication
from graph_engine.review.items import ReviewItem
from graph_engine.review.progress import audited, require_finished
from graph_engine.review.samples import Sample
from graph_engine.store.reviews.samples import GoldenLabel, Label, Stage
from graph_engine.tables.columns import SAMPLE_WEIGHT
from graph_engine.verdict import (
    Severity,
    Verdict,
    VerdictOrMinor,
    severity_column,
    to_columns,
    verdict_or_minor,
)

_HISTORY = ("id", "judge", "answer", "stage", "person", "given_at", "ambiguous", "note")


def reference_table(sample: Sample, items: Sequence[ReviewItem]) -> pl.DataFrame:
    return _wide(
        [_row(item, item.reference, item.reference_weight) for item in audited(sample, items)], sample
    )


def first_table(sample: Sample, items: Sequence[ReviewItem]) -> pl.DataFrame:
    require_finished(sample, items, [Stage.FIRST])
    return _wide([_row(item, item.at(Stage.FIRST), item.weight) for item in items], sample)


def final_table(sample: Sample, items: Sequence[ReviewItem]) -> pl.DataFrame:
    require_finished(sample, items, [Stage.FIRST, Stage.ESCALATION])
    return _wide([_row(item, item.final, item.weight) for item in items], sample)


def blank_table(sample: Sample, items: Sequence[ReviewItem], stage: Stage) -> pl.DataFrame:
    """The conversations that wait at a blind stage, to be filled in elsewhere and imported."""
    rows = [{"id": item.conversation} for item in items if stage in item.waiting]
    return pl.DataFrame(rows, dict.fromkeys(["id", "rater", *label_columns(sample.judges)], pl.String))


def history_table(items: Sequence[ReviewItem]) -> pl.DataFrame:
    """A row for every label that was ever given."""
    rows = [
        vars(label) | {"id": item.conversation, "answer": label.answer.value, "stage": label.stage.value}
        for item in items
        for label in item.labels
    ]
    schema = {name: pl.Boolean if name == "ambiguous" else pl.String for name in _HISTORY}
    return pl.DataFrame(rows, schema).sort("given_at", maintain_order=True)


def adjudication_table(lists: Mapping[Any, Sequence[Adjudication]]) -> pl.DataFrame:
    rows = [{"route": str(route)} | asdict(one) for route, found in lists.items() for one in found]
    return pl.DataFrame(rows, dict.fromkeys(["route", *Adjudication.__dataclass_fields__], pl.String))


def golden_table(entries: Sequence[GoldenLabel], samples: Sequence[Sample]) -> pl.DataFrame:
    """The part that was audited by chance. The rest was picked because the judge was disputed there."""
    rows: dict[str, dict[str, Any]] = {}
    by_id = {sample.id: sample for sample in samples}
    for entry in entries:
        if entry.weight is not None:
            row = rows.setdefault(entry.conversation, {"id": entry.conversation, SAMPLE_WEIGHT: entry.weight})
            row |= judge_cells(by_id[entry.sample].graph, entry.judge, verdict_or_minor(entry.answer))
    if not rows:
        fix = "finish a sample's audits, then `graph-engine review renew`; --all lists the other labels"
        raise refuse("no label of this version was drawn by chance, so it cannot measure a judge", fix)
    return pl.DataFrame(list(rows.values()), infer_schema_length=None)


def golden_listing(entries: Sequence[GoldenLabel]) -> pl.DataFrame:
    schema = {
        name: pl.Float64 if name == "weight" else pl.String for name in GoldenLabel.__dataclass_fields__
    }
    return pl.DataFrame([vars(entry) for entry in entries], schema).rename({"conversation": "id"})


def _row(item: ReviewItem, labels: Mapping[str, Label], weight: float) -> dict[str, Any]:
    row = {"id": item.conversation, SAMPLE_WEIGHT: weight}
    for judge, label in labels.items():
        row |= judge_cells(item.sample.graph, judge, label.answer)
    return row


def judge_cells(graph: Graph, judge: str, answer: VerdictOrMinor) -> dict[str, str]:
    major = answer is Verdict.NO and judge in graph.with_severity
    return to_columns({judge: answer}) | ({severity_column(judge): Severity.MAJOR.value} if major else {})


def label_columns(judges: Mapping[str, Judge]) -> list[str]:
    return [
        column
        for name, judge in judges.items()
        for column in (name, *[severity_column(name)] * judge.severity)
    ]


def _wide(rows: Sequence[Mapping[str, Any]], sample: Sample) -> pl.DataFrame:
    schema = {
        "id": pl.String,
        SAMPLE_WEIGHT: pl.Float64,
        **dict.fromkeys(label_columns(sample.judges), pl.String),
    }
    return pl.DataFrame(rows, schema).sort("id")
