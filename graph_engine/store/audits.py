"""Audits of runs. They hold counts and fingerprints, and nothing of any one conversation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Table, Text, delete, insert, select

from graph_engine.store.database import Store, timestamp
from graph_engine.store.runs import require_run
from graph_engine.store.schema import METADATA, runs

audits = Table(
    "audits",
    METADATA,
    Column("run", Text, ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Column("graph", Text, primary_key=True),
    Column("labeller", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("independent", Boolean, nullable=False),
    Column("body", JSON, nullable=False),
    Column("audited_at", Text, nullable=False),
)


@dataclass(frozen=True)
class Audit:
    run: str
    graph: str
    labeller: str
    kind: str
    name: str
    independent: bool
    body: Mapping[str, Any]


@dataclass(frozen=True)
class StoredAudit(Audit):
    audited_at: str
    run_started_at: str


def save_audits(store: Store, found: Sequence[Audit]) -> None:
    now = timestamp()
    with store.writing(alone=True) as connection:
        for audit in found:
            require_run(connection, audit.run)
            same = [column == getattr(audit, column.name) for column in audits.primary_key]
            connection.execute(delete(audits).where(*same))
            connection.execute(insert(audits), vars(audit) | {"audited_at": now})


def read_audits(store: Store, *, kind: str | None = None) -> list[StoredAudit]:
    """The latest audited first."""
    query = select(audits, runs.c.started_at).join(runs).order_by(audits.c.audited_at.desc())
    with store.reading() as connection:
        rows = connection.execute(query.where(audits.c.kind == kind) if kind else query)
        return [StoredAudit(*row) for row in rows]
