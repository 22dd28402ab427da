"""The spans of an unfinished pull. They wait on disk, so that memory stays flat and the pull can resume."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from graph_engine.errors import Location, refuse
from graph_engine.integrations.service import Period, Record, Span

_TABLES = """
    PRAGMA locking_mode = EXCLUSIVE;
    BEGIN EXCLUSIVE;
    CREATE TABLE IF NOT EXISTS notes (name PRIMARY KEY, value);
    CREATE TABLE IF NOT EXISTS spans (trace, id, session, is_root, start, end, record, UNIQUE (trace, id));
    CREATE INDEX IF NOT EXISTS by_session ON spans (session);
    CREATE TABLE IF NOT EXISTS wanted (kind, id, done DEFAULT 0, UNIQUE (kind, id));
    CREATE INDEX IF NOT EXISTS waiting ON wanted (kind, done);
    CREATE TEMPORARY TABLE earlier (conversation, trace, UNIQUE (conversation, trace));
    COMMIT;
"""
_LATE_SPAN_SECONDS = 3600


@contextmanager
def spooling(path: Path, request: Record) -> Iterator["Spool"]:
    """It goes on from the same unfinished `request`, and is deleted once the block ends without an error."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=0, check_same_thread=False)) as database:
            database.executescript(_TABLES)
            yield Spool(database, request)
        path.unlink(missing_ok=True)
    except (sqlite3.DatabaseError, OSError) as error:
        fix = "wait for any other pull to the same file; otherwise free some space, or delete it"
        raise refuse(f"cannot keep the pull's spans here: {error}", fix, Location(str(path))) from None


class Spool:
    def __init__(self, database: sqlite3.Connection, request: Record) -> None:
        self._database = database
        if self.noted("request") != request:
            database.executescript("BEGIN; DELETE FROM notes; DELETE FROM spans; DELETE FROM wanted;")
            self.note(request=request)
        self.size: int = database.execute("SELECT count(*) FROM spans").fetchone()[0]
        self.resumed = self.size > 0

    def noted(self, name: str) -> Any:
        found = self._database.execute("SELECT value FROM notes WHERE name = ?", (name,)).fetchone()
        return found and json.loads(found[0])

    def note(self, **values: object) -> None:
        """Saves these together with all that was added before them."""
        rows = ((name, json.dumps(value)) for name, value in values.items())
        self._database.executemany("REPLACE INTO notes VALUES (?, ?)", rows)
        self._database.commit()

    def add(self, spans: Iterable[Span]) -> None:
        """A span that comes again takes the place of the first, since it may have ended meanwhile."""
        for span in spans:
            is_new = not self._has("spans WHERE trace = ? AND id = ?", span.trace, span.id)
            row = (*span[:-1], json.dumps(span.record))
            self._database.execute("REPLACE INTO spans VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            self.size += is_new

    def want(self, kind: str, ids: Iterable[str]) -> None:
        rows = ((kind, name) for name in ids)
        self._database.executemany("INSERT OR IGNORE INTO wanted (kind, id) VALUES (?, ?)", rows)

    def want_traces_at_edges(self, period: Period) -> None:
        """One with no root began earlier. One that ran near the period's end may have gone on."""
        self._database.execute(
            "INSERT OR IGNORE INTO wanted (kind, id) SELECT 'trace', trace FROM spans GROUP BY trace"
            " HAVING NOT max(is_root) OR max(end) >= ?",
            (period.until.timestamp() - _LATE_SPAN_SECONDS,),
        )

    def want_sessions(self) -> None:
        self._database.execute(
            "INSERT OR IGNORE INTO wanted (kind, id) SELECT 'session', session FROM spans WHERE session != ''"
        )

    def wanted(self, kind: str) -> Iterator[str]:
        query = (
            "SELECT rowid, id FROM wanted WHERE kind = ? AND done = 0 AND rowid > ? ORDER BY rowid LIMIT 500"
        )
        after = 0
        while rows := self._database.execute(query, (kind, after)).fetchall():
            yield from (name for _, name in rows)
            after = rows[-1][0]

    def mark_fetched(self, kind: str, ids: Iterable[str]) -> None:
        rows = ((kind, name) for name in ids)
        self._database.executemany("UPDATE wanted SET done = 1 WHERE kind = ? AND id = ?", rows)
        self._database.commit()

    def keep_active_in(self, period: Period) -> None:
        """Drop every session and lone trace that is neither wanted nor has a span in the period."""
        self._database.execute(
            """
            WITH active AS (
                SELECT trace FROM spans WHERE start >= ? AND start < ?
                UNION SELECT id FROM wanted WHERE kind = 'trace'
            ), sessions AS (SELECT session FROM spans WHERE trace IN active AND session != '')
            DELETE FROM spans
            WHERE trace NOT IN active AND trace NOT IN (SELECT trace FROM spans WHERE session IN sessions)
            """,
            (period.since.timestamp(), period.until.timestamp()),
        )
        self.size = self._database.execute("SELECT count(*) FROM spans").fetchone()[0]

    def records(self) -> Iterator[tuple[str, Record]]:
        """Each with its trace, oldest first."""
        order = "SELECT rowid FROM spans ORDER BY start, trace, id"
        for (row,) in self._database.execute(order):
            query = "SELECT trace, record FROM spans WHERE rowid = ?"
            trace, record = self._database.execute(query, (row,)).fetchone()
            yield trace, json.loads(record)

    def times_of(self, traces: Iterable[str]) -> tuple[float, float]:
        """When the first of them began, and when the last ended."""
        query = "SELECT min(start), max(end) FROM spans WHERE trace = ?"
        times = [self._database.execute(query, (trace,)).fetchone() for trace in traces]
        return min(start for start, _ in times), max(end for _, end in times)

    def spans_in(self, trace: str) -> int:
        return int(
            self._database.execute("SELECT count(*) FROM spans WHERE trace = ?", (trace,)).fetchone()[0]
        )

    def has_trace(self, trace: str) -> bool:
        return self._has("spans WHERE trace = ?", trace)

    def has_session(self, session: str) -> bool:
        return self._has("spans WHERE session = ?", session)

    def add_earlier(self, conversation: str, traces: Iterable[str]) -> None:
        """The traces that an earlier pull found for a conversation."""
        rows = ((conversation, trace) for trace in traces)
        self._database.executemany("INSERT OR IGNORE INTO earlier VALUES (?, ?)", rows)

    def take_earlier(self, conversation: str) -> list[str]:
        rows = self._database.execute("SELECT trace FROM earlier WHERE conversation = ?", (conversation,))
        traces = [trace for (trace,) in rows]
        self._database.execute("DELETE FROM earlier WHERE conversation = ?", (conversation,))
        return traces

    def has_earlier(self, conversation: str) -> bool:
        return self._has("earlier WHERE conversation = ?", conversation)

    def _has(self, rows: str, *values: str) -> bool:
        return bool(self._database.execute(f"SELECT 1 FROM {rows} LIMIT 1", values).fetchone())
