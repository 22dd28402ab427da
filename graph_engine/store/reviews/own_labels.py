"""What `label` keeps: the order in which a run's conversations are shown, and one person's answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, select, update

from graph_engine.store.database import insert_new, timestamp
from graph_engine.store.reviews.schema import own_labels


@dataclass(frozen=True)
class OwnLabel:
    conversation: str
    share: float
    """How strongly the draw favours it."""
    priority: float
    """The highest is shown first."""
    answers: Mapping[str, str]
    """Empty until it is labelled, and if it is skipped."""
    note: str = ""
    given_at: str | None = None


def insert_order(connection: Connection, run: str, questions: str, rows: Sequence[OwnLabel]) -> None:
    insert_new(connection, own_labels, [vars(row) | {"run": run, "questions": questions} for row in rows])


def read_order(connection: Connection, run: str, questions: str) -> list[OwnLabel]:
    query = (
        select(*(own_labels.c[name] for name in OwnLabel.__dataclass_fields__))
        .where(own_labels.c.run == run, own_labels.c.questions == questions)
        .order_by(own_labels.c.priority.desc())
    )
    return [OwnLabel(*row) for row in connection.execute(query)]


def save_answers(
    connection: Connection, run: str, questions: str, conversation: str, answers: Mapping[str, str], note: str
) -> None:
    row = update(own_labels).filter_by(run=run, questions=questions, conversation=conversation)
    connection.execute(row.values(answers=dict(answers), note=note, given_at=timestamp()))
