"""The tables of the review loop. A change here needs a migration in `migrations/versions`."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Float,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    Table,
    Text,
)

from graph_engine.store.schema import METADATA


def _of_an_item() -> ForeignKeyConstraint:
    item = ["review_items.sample", "review_items.conversation"]
    return ForeignKeyConstraint(["sample", "conversation"], item, ondelete="CASCADE")


people = Table(
    "review_people",
    METADATA,
    Column("name", Text, primary_key=True),
    Column("role", Text, nullable=False),
    Column("tier", Integer, nullable=False),
    Column("token_hash", Text, unique=True),
)

sessions = Table(
    "review_sessions",
    METADATA,
    Column("secret_hash", Text, primary_key=True),
    Column("person", Text, ForeignKey("review_people.name"), nullable=False),
    Column("expires_at", Text, nullable=False),
)

samples = Table(
    "review_samples",
    METADATA,
    Column("id", Text, primary_key=True),
    Column("run", Text, ForeignKey("runs.id", ondelete="CASCADE"), nullable=False),
    Column("drawn_at", Text, nullable=False),
    Column("form", Text, nullable=False),
    Column("design", JSON, nullable=False),
)

items = Table(
    "review_items",
    METADATA,
    Column("sample", Text, ForeignKey("review_samples.id", ondelete="CASCADE"), primary_key=True),
    Column("conversation", Text, primary_key=True),
    Column("run", Text, nullable=False),
    Column("weight", Float, nullable=False),
    Column("place", Integer, nullable=False),
    Column("lot", Float, nullable=False),
    ForeignKeyConstraint(["run", "conversation"], ["judged.run", "judged.id"], ondelete="CASCADE"),
    Index("review_items_by_conversation", "conversation", "run"),
)

jobs = Table(
    "review_jobs",
    METADATA,
    Column("id", Text, primary_key=True),
    Column("sample", Text, nullable=False),
    Column("conversation", Text, nullable=False),
    Column("stage", Text, nullable=False),
    Column("above_tier", Integer, nullable=False),
    Column("holder", Text),
    Column("held_until", Text),
    Column("done_at", Text),
    _of_an_item(),
    Index("review_jobs_by_item", "conversation", "sample"),
)

handouts = Table(
    "review_handouts",
    METADATA,
    # Who has been shown which job, whether or not they answered it.
    Column("job", Text, ForeignKey("review_jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("person", Text, primary_key=True),
    Column("passed", Boolean, nullable=False),
)

labels = Table(
    "review_labels",
    METADATA,
    # Rows are only ever added. They go when their conversation or run does.
    Column("number", Integer, primary_key=True),
    Column("sample", Text, nullable=False),
    Column("conversation", Text, nullable=False),
    Column("judge", Text, nullable=False),
    Column("stage", Text, nullable=False),
    Column("answer", Text, nullable=False),
    Column("ambiguous", Boolean, nullable=False),
    Column("note", Text, nullable=False),
    Column("person", Text, ForeignKey("review_people.name"), nullable=False),
    Column("given_at", Text, nullable=False),
    _of_an_item(),
    Index("review_labels_by_item", "sample", "conversation"),
)

golden_versions = Table(
    "review_golden_versions",
    METADATA,
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("made_at", Text, nullable=False),
)

golden = Table(
    "review_golden",
    METADATA,
    Column("version", Integer, ForeignKey("review_golden_versions.version"), primary_key=True),
    Column("conversation", Text, primary_key=True),
    Column("judge", Text, primary_key=True),
    Column("sample", Text, nullable=False),
    Column("answer", Text, nullable=False),
    Column("tier", Text, nullable=False),
    Column("weight", Float),
    _of_an_item(),
    Index("review_golden_by_item", "sample", "conversation"),
)

own_labels = Table(
    "own_labels",
    METADATA,
    Column("run", Text, primary_key=True),
    Column("conversation", Text, primary_key=True),
    Column("questions", Text, primary_key=True),
    Column("share", Float, nullable=False),
    Column("priority", Float, nullable=False),
    Column("answers", JSON, nullable=False),
    Column("note", Text, nullable=False),
    Column("given_at", Text),
    ForeignKeyConstraint(["run", "conversation"], ["judged.run", "judged.id"], ondelete="CASCADE"),
)
