"""The tables. A change here needs a migration in `migrations/versions`."""

from sqlalchemy import JSON, Column, Float, ForeignKey, Index, MetaData, Table, Text

METADATA = MetaData()

answers = Table(
    "answers",
    METADATA,
    # Filed under the transcript, so that one query finds, or forgets, all that was said of it.
    Column("transcript", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("body", JSON, nullable=False),
)

transcripts = Table(
    "transcripts",
    METADATA,
    # Written ahead of any answer, so that `forget` finds what a killed run left.
    Column("id", Text, primary_key=True),
    Column("transcript", Text, primary_key=True),
    Column("first_run", Text, nullable=False),
    Column("body", JSON, nullable=False),
    Index("transcripts_by_digest", "transcript"),
)

runs = Table(
    "runs",
    METADATA,
    Column("id", Text, primary_key=True),
    Column("started_at", Text, nullable=False),
    Column("finished_at", Text),
    Column("kind", Text, nullable=False),
    Column("label", Text, nullable=False),
    Column("fingerprint", Text, nullable=False),
    Column("definition", JSON, nullable=False),
    Column("setup", JSON, nullable=False),
    Column("outcome", JSON),
)

judged = Table(
    "judged",
    METADATA,
    Column("run", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("transcript", Text, nullable=False),
    Column("business", Text),
    Column("started_at", Text),
    Column("scope", Text, nullable=False),
    Column("weight", Float),
    Column("verdicts", JSON, nullable=False),
    Column("metadata", JSON, nullable=False),
    Column("evidence", JSON),
    Column("findings", JSON, nullable=False),
    Column("failure_marks", JSON),
    Index("judged_by_id", "id"),
    Index("judged_by_transcript", "transcript"),
)

forgotten = Table(
    "forgotten",
    METADATA,
    # The conversations that were forgotten while a run was unfinished.
    Column("run", Text, ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Column("mark", Text, primary_key=True),
)

unscrubbed = Table(
    "unscrubbed",
    METADATA,
    # The conversations and runs that are deleted, and whose bytes may still be in SQLite's files.
    Column("mark", Text, primary_key=True),
)
