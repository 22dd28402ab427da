"""Samples, their items and their labels. Labels can be added and read, and that is all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, Row, delete, func, insert, select, update

from graph_engine.store.database import timestamp
from graph_engine.store.reviews.schema import golden, golden_versions, items, labels, own_labels, samples
from graph_engine.store.schema import judged
from graph_engine.verdict import VerdictOrMinor, verdict_or_minor


class Stage(StrEnum):
    FIRST = "first"
    ESCALATION = "escalation"
    AUDIT = "audit"
    OVERRIDE = "override"
    GOLDEN = "golden"
    """An answer to a golden job. It measures the person, and says nothing of the conversation."""


@dataclass(frozen=True)
class Label:
    judge: str
    answer: VerdictOrMinor
    stage: Stage
    person: str
    given_at: str
    ambiguous: bool = False
    note: str = ""


@dataclass(frozen=True)
class GoldenLabel:
    conversation: str
    judge: str
    sample: str
    answer: str
    tier: str
    weight: float | None
    """How many conversations it stands for; None unless it was audited by chance."""


def insert_sample(connection: Connection, sample: Mapping[str, Any], rows: Sequence[dict[str, Any]]) -> None:
    connection.execute(insert(samples), dict(sample))
    connection.execute(insert(items), [row | {"sample": sample["id"], "run": sample["run"]} for row in rows])


def sample_rows(connection: Connection) -> Sequence[Row[Any]]:
    """Oldest first."""
    return connection.execute(select(samples).order_by(samples.c.drawn_at)).all()


def item_rows(connection: Connection, sample: str, conversation: str | None = None) -> Sequence[Row[Any]]:
    """In the order in which they are handed out, each with the run's verdicts."""
    same = (judged.c.run == items.c.run) & (judged.c.id == items.c.conversation)
    query = (
        select(items, judged.c.verdicts, judged.c.weight.label("run_weight"))
        .join(judged, same)
        .where(items.c.sample == sample)
    )
    if conversation is not None:
        query = query.where(items.c.conversation == conversation)
    return connection.execute(query.order_by(items.c.place)).all()


def cut_items(connection: Connection, sample: str, last_place: int, scale: float) -> None:
    ours = items.c.sample == sample
    connection.execute(delete(items).where(ours, items.c.place > last_place))
    connection.execute(update(items).where(ours).values(weight=items.c.weight * scale))


def append_labels(connection: Connection, sample: str, conversation: str, given: Sequence[Label]) -> None:
    item = {"sample": sample, "conversation": conversation}
    words = [{"answer": label.answer.value, "stage": label.stage.value} for label in given]
    connection.execute(insert(labels), [item | vars(a) | b for a, b in zip(given, words, strict=True)])


def labels_by_item(
    connection: Connection, sample: str, conversation: str | None = None
) -> dict[str, list[Label]]:
    """Oldest first."""
    query = select(labels).where(labels.c.sample == sample).order_by(labels.c.number)
    if conversation is not None:
        query = query.where(labels.c.conversation == conversation)
    found: dict[str, list[Label]] = {}
    for row in connection.execute(query):
        given = (
            verdict_or_minor(row.answer),
            Stage(row.stage),
            row.person,
            row.given_at,
            row.ambiguous,
            row.note,
        )
        found.setdefault(row.conversation, []).append(Label(row.judge, *given))
    return found


def count_labels(connection: Connection, *, run: str | None = None, conversation: str | None = None) -> int:
    """The labels on a run, or on a conversation, from the review loop and from `label`."""
    chosen = samples.c.run == run if conversation is None else labels.c.conversation == conversation
    joined = labels.join(samples, samples.c.id == labels.c.sample)
    reviewed = connection.execute(select(func.count()).select_from(joined).where(chosen)).scalar_one()
    own = own_labels.c.run == run if conversation is None else own_labels.c.conversation == conversation
    return reviewed + sum(map(len, connection.scalars(select(own_labels.c.answers).where(own))))


def golden_dates(connection: Connection) -> dict[int, str]:
    """When each version was made."""
    return {
        row.version: row.made_at for row in connection.execute(select(golden_versions).order_by("version"))
    }


def golden_labels(connection: Connection, version: int) -> list[GoldenLabel]:
    columns = [golden.c[name] for name in GoldenLabel.__dataclass_fields__]
    query = select(*columns).where(golden.c.version == version).order_by("conversation", "judge")
    return [GoldenLabel(*row) for row in connection.execute(query)]


def insert_golden(connection: Connection, version: int, entries: Sequence[GoldenLabel]) -> None:
    connection.execute(insert(golden_versions), {"version": version, "made_at": timestamp()})
    connection.execute(insert(golden), [vars(entry) | {"version": version} for entry in entries])
