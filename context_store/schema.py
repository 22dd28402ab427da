"""The store's tables."""

from pathlib import Path

import sqlalchemy as sa

from context_store.migrating import Migrations

metadata = sa.MetaData()

blobs = sa.Table(
    "context_blobs",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

timeline = sa.Table(
    "context_timeline",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("business", sa.Text, nullable=False),
    sa.Column("valid_from", sa.DateTime, nullable=False),
    sa.Column("snapshot", sa.String(32), nullable=False),
    sa.Index("context_timeline_by_time", "business", "valid_from", "id"),
    sa.Index("context_timeline_by_snapshot", "snapshot"),
)

# These two tables only save work. A row counts if its `code` is that of `code_identity`.
files = sa.Table(
    "context_files",
    metadata,
    sa.Column("business", sa.Text, primary_key=True),
    sa.Column("code", sa.String(32), nullable=False),
    sa.Column("files", sa.JSON, nullable=False),
)

indexes = sa.Table(
    "context_indexes",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("business", sa.Text, nullable=False),
    sa.Column("snapshot", sa.String(32), nullable=False, unique=True),
    sa.Column("code", sa.String(32), nullable=False),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

migrations = Migrations("context", Path(__file__).parent / "migrations")
