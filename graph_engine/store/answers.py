"""The models' answers, kept as they arrive so that none is paid for twice."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Collection, Mapping, MutableMapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, select

from graph_engine.store import schema
from graph_engine.store.database import Store, in_pages, insert_new
from graph_engine.store.forgotten import barred
from graph_engine.store.runs import require_run

FLUSH_SECONDS = 0.1
"""A killed run loses the answers of at most about this long."""

Row = Mapping[str, Any]
Body = dict[str, Any]


class _Entry(NamedTuple):
    table: Table
    row: Row
    of: Row | None


@dataclass(frozen=True)
class AnswerCache:
    """The answers on one transcript, by key."""

    bodies: MutableMapping[str, Body]
    write: Callable[[str, Body], None] | None = None
    """How a new answer reaches the store. A dry run has none."""

    def get(self, key: str) -> Body | None:
        return self.bodies.get(key)

    def put(self, key: str, body: Body) -> None:
        """Never give it a failed call, which the next run must try again."""
        self.bodies[key] = body
        if self.write:
            self.write(key, body)


def stored_answers(store: Store, transcripts: Collection[str]) -> dict[str, dict[str, Any]]:
    """For each of these transcripts, its answers by key."""
    found: dict[str, dict[str, Any]] = {transcript: {} for transcript in transcripts}
    for page in in_pages(found):
        for row in store.rows(select(schema.answers).where(schema.answers.c.transcript.in_(page))):
            found[row.transcript][row.key] = row.body
    return found


class Recorder:
    """Writes rows behind the event loop's back, a transaction every tenth of a second."""

    def __init__(self, store: Store, thread: ThreadPoolExecutor, run: str | None) -> None:
        self._store = store
        self._thread = thread
        self._run = run
        self._entries: list[_Entry] = []
        self._failure: BaseException | None = None

    def file(self, transcript: Row) -> None:
        """Store a conversation's row in `transcripts`, by which `forget` and `runs delete` find the rest."""
        self.add(schema.transcripts, transcript, of=transcript)

    def add(self, table: Table, row: Row, *, of: Row | None = None) -> None:
        """`of` is the conversation's transcript, which is filed too. A forgotten one's rows are dropped."""
        self._entries.append(_Entry(table, row, of))

    def require_health(self) -> None:
        """Raise what kept an earlier write from being stored: judging on would only waste money."""
        if self._failure:
            raise self._failure

    async def flush(self) -> None:
        rows, self._entries = self._entries, []
        # Shielded, since these rows are nowhere else: Ctrl-C must not cancel a write that is queued.
        await asyncio.shield(asyncio.get_running_loop().run_in_executor(self._thread, self._write, rows))
        self.require_health()

    async def answers(self, transcripts: Collection[str]) -> dict[str, dict[str, Any]]:
        """The stored answers, with all that was added before this call."""
        await self.flush()
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._thread, stored_answers, self._store, transcripts)

    async def read_cache(self, transcript: str, *, of: Row | None = None) -> AnswerCache:
        return self.cache(transcript, (await self.answers([transcript]))[transcript], of=of)

    def cache(self, transcript: str, bodies: dict[str, Body], *, of: Row | None) -> AnswerCache:
        """A cache over answers that are already read. New ones are added as rows `of` that conversation."""

        def write(key: str, body: Body) -> None:
            self.add(schema.answers, {"transcript": transcript, "key": key, "body": body}, of=of)

        return AnswerCache(bodies, write)

    async def keep_flushing(self) -> None:
        while not self._failure:
            await asyncio.sleep(FLUSH_SECONDS)
            with suppress(Exception):  # It is kept in `_failure`, for the run to raise.
                await self.flush()

    def _write(self, rows: Sequence[_Entry]) -> None:
        if not rows or self._failure:
            return
        try:
            self._store.retrying(lambda: self._insert(rows))
        except Exception as failure:
            self._failure = failure

    def _insert(self, entries: Sequence[_Entry]) -> None:
        with self._store.writing() as connection:
            if self._run:
                require_run(connection, self._run)
                gone = barred(connection, self._run, {entry.of["id"] for entry in entries if entry.of})
                entries = [entry for entry in entries if not (entry.of and entry.of["id"] in gone)]
            rows: dict[Table, list[Row]] = defaultdict(list)
            for table, row, _ in entries:
                if table is not schema.transcripts:
                    rows[table].append(row)
            if missing := _missing_transcripts(connection, [entry.of for entry in entries if entry.of]):
                rows[schema.transcripts] = missing
            for table in sorted(rows, key=lambda table: table.name):
                insert_new(connection, table, rows[table])


def _missing_transcripts(connection: Connection, rows: Sequence[Row]) -> list[Row]:
    """Asked at every write, since deleting another run can take away one that was there."""
    wanted = {(row["id"], row["transcript"]): row for row in rows}
    columns = schema.transcripts.c
    for page in in_pages({digest for _, digest in wanted}):
        among = columns.transcript.in_(page)
        for id, digest in connection.execute(select(columns.id, columns.transcript).where(among)):
            wanted.pop((id, digest), None)
    return list(wanted.values())


@asynccontextmanager
async def recording(store: Store, run: str | None = None) -> AsyncIterator[Recorder]:
    """A recorder whose rows are written by the end of the block, however it ends, unless `run` is deleted."""
    with ThreadPoolExecutor(1, thread_name_prefix="store") as thread:
        recorder = Recorder(store, thread, run)
        flushing = asyncio.create_task(recorder.keep_flushing())
        try:
            yield recorder
        finally:
            flushing.cancel()
            await recorder.flush()
