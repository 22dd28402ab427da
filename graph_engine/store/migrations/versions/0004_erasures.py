"""Erasures under way, the end of rows written after one, marks on failed calls, sessions and own labels."""

from alembic import op
from sqlalchemy import (
    JSON,
    Column,
    Float,
    ForeignKey,
    ForeignKeyConstraint,
    Text,
    column,
    select,
    table,
    text,
    update,
)

revision = "0004"
down_revision = "0003"

_JUDGED_ORPHAN = """
    run NOT IN (SELECT id FROM runs)
    OR NOT EXISTS (SELECT 1 FROM transcripts t WHERE t.id = judged.id AND t.transcript = judged.transcript)
"""
_TRANSCRIPT_ORPHAN = """
    first_run NOT IN (SELECT id FROM runs)
    AND NOT EXISTS (
        SELECT 1 FROM judged j JOIN runs ON runs.id = j.run
        WHERE j.id = transcripts.id AND j.transcript = transcripts.transcript
    )
"""


def upgrade() -> None:
    op.create_table(
        "forgotten",
        Column("run", Text, ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
        Column("mark", Text, primary_key=True),
    )
    op.create_table("unscrubbed", Column("mark", Text, primary_key=True))
    op.add_column("judged", Column("failure_marks", JSON))
    _add_review_tables()
    _warn_of_orphans()
    _clear_orphans()


def _add_review_tables() -> None:
    op.create_table(
        "review_sessions",
        Column("secret_hash", Text, primary_key=True),
        Column("person", Text, ForeignKey("review_people.name"), nullable=False),
        Column("expires_at", Text, nullable=False),
    )
    op.create_table(
        "own_labels",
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


def _warn_of_orphans() -> None:
    # Deleting one run could take a transcript from another that was going on, so not all were forgotten.
    connection, runs = op.get_bind(), table("runs", column("id"), column("outcome", JSON))
    losses = text(f"SELECT run, count(*) FROM judged WHERE {_JUDGED_ORPHAN} GROUP BY run")
    for run, count in connection.execute(losses).all():
        if outcome := connection.scalar(select(runs.c.outcome).where(runs.c.id == run)):
            warning = (
                f"upgrading the store took {count:,} of this run's conversations out of its figures: "
                "`forget` or `runs delete` had erased their transcripts while it was going on"
            )
            outcome["warnings"] = [*outcome.get("warnings", ()), warning]
            connection.execute(update(runs).where(runs.c.id == run).values(outcome=outcome))


def _clear_orphans() -> None:
    # Answers are found through the orphans alone: those on judges' own examples have no transcript either.
    op.execute(f"""
        DELETE FROM answers
        WHERE transcript IN (
            SELECT transcript FROM judged WHERE {_JUDGED_ORPHAN}
            UNION SELECT transcript FROM transcripts WHERE {_TRANSCRIPT_ORPHAN}
        )
        AND NOT EXISTS (
            SELECT 1 FROM transcripts
            WHERE transcripts.transcript = answers.transcript AND NOT ({_TRANSCRIPT_ORPHAN})
        )
    """)
    op.execute(f"DELETE FROM judged WHERE {_JUDGED_ORPHAN}")
    op.execute(f"DELETE FROM transcripts WHERE {_TRANSCRIPT_ORPHAN}")
