"""What was read from each file, and the indexes of large snapshots."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "context_files",
        sa.Column("business", sa.Text, primary_key=True),
        sa.Column("code", sa.String(32), nullable=False),
        sa.Column("files", sa.JSON, nullable=False),
    )
    op.create_table(
        "context_indexes",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("business", sa.Text, nullable=False),
        sa.Column("snapshot", sa.String(32), nullable=False, unique=True),
        sa.Column("code", sa.String(32), nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
