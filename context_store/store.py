"""The context store: every business's facts, as they were at any time."""

import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import Any

import sqlalchemy as sa
from cachetools import LRUCache, cached

from context_store import blobs, known_files, schema, stored_indexes, timeline
from context_store.errors import refuse
from context_store.evidence import DEFAULT_BUDGET, Evidence, Passage
from context_store.selection import Corpus
from context_store.snapshots import Added, Contents, Diff, Snapshot, compare

_CACHED_CHARACTERS = 100_000_000
_CACHED_SNAPSHOTS = 256
_BUSY_SECONDS = 60


class ContextStore:
    """Opens a SQLite file, a database URL or a SQLAlchemy engine. Threads may share one."""

    def __init__(self, database: sa.Engine | str | Path) -> None:
        with _database_errors():
            self._engine = database if isinstance(database, sa.Engine) else _engine(database)
            schema.migrations.apply(self._engine)
        cache: LRUCache[object, Corpus] = LRUCache(_CACHED_CHARACTERS, getsizeof=_weight)
        self._corpus = cached(cache, condition=threading.Condition())(self._load)
        self._data = cached(LRUCache(_CACHED_SNAPSHOTS), condition=threading.Condition())(self._load_data)

    def add(
        self,
        folder: str | Path,
        *,
        valid_from: datetime | None = None,
        business: str | None = None,
        draft: bool = False,
    ) -> Added:
        """Stores a folder of businesses, or with `business` the folder of that one. All or nothing.

        A `draft` gives evidence and passages by its id, but never enters a business's history.
        """
        from context_store.packing import PackedFolder

        packed = PackedFolder(Path(folder), business, self._connect)
        snapshots, changed, replaced = {}, [], []
        with _database_errors(), self._engine.begin() as connection:
            schema.migrations.lock(connection)
            time = valid_from or datetime.now(UTC)
            blobs.write(connection, packed.new_blobs)
            known_files.write(connection, {} if draft else packed.new_files)
            for name, snapshot_id in packed.snapshots.items():
                current = timeline.valid_at(connection, name, time)
                if current and current.id == snapshot_id:
                    snapshots[name] = current
                elif draft:
                    snapshots[name] = timeline.dated(snapshot_id, name, time)
                else:
                    snapshots[name] = timeline.record(connection, snapshot_id, name, time)
                    changed.append(name)
                    replaced += [name] if current else []
        return Added(snapshots, tuple(changed), packed.warnings, tuple(replaced))

    def snapshot_at(self, business: str, time: datetime | None = None) -> Snapshot | None:
        """With no time, the newest. Before all history, the earliest. None for an unknown business."""
        name = unicodedata.normalize("NFC", business)
        with self._connect() as connection:
            return timeline.valid_at(connection, name, time or datetime.max) or timeline.earliest(
                connection, name
            )

    def businesses(self) -> tuple[str, ...]:
        with self._connect() as connection:
            return tuple(timeline.businesses(connection))

    def evidence(self, snapshot_id: str, queries: Sequence[str], budget: int = DEFAULT_BUDGET) -> Evidence:
        """Everything, if it fits in `budget` characters; else procedures, then what the queries retrieve."""
        return self._corpus(snapshot_id).evidence(queries, budget)

    def passages(self, snapshot_id: str, ids: Sequence[str] | None = None) -> tuple[Passage, ...]:
        """The passages with these ids, in this order; or all of them."""
        known = self._corpus(snapshot_id).by_id
        if missing := [name for name in ids or () if name not in known]:
            raise refuse(f"snapshot `{snapshot_id}` has no passage `{missing[0]}`")
        return tuple(known.values() if ids is None else (known[name] for name in ids))

    def data(self, snapshot_id: str) -> Mapping[str, Any]:
        """What the JSON and YAML documents hold, by file stem. Those that share a stem go by their paths."""
        return self._data(snapshot_id)

    def log(self, business: str | None = None) -> tuple[Snapshot, ...]:
        """Every change, by business and then oldest first."""
        with self._connect() as connection:
            return tuple(timeline.history(connection, business and unicodedata.normalize("NFC", business)))

    def show(self, snapshot: Snapshot | str) -> Contents:
        """The documents of a snapshot, which may be named by the start of its id."""
        with self._connect() as connection:
            found = timeline.find(connection, snapshot) if isinstance(snapshot, str) else snapshot
            return Contents(found, tuple(blobs.read_documents(connection, found.id)))

    def diff(self, old: Snapshot | str, new: Snapshot | str) -> Diff:
        return compare(self.show(old), self.show(new))

    def _load(self, snapshot_id: str) -> Corpus:
        with self._connect() as connection:
            snapshot_id = _whole_id(connection, snapshot_id)
            return stored_indexes.read(connection, snapshot_id) or Corpus.of(
                snapshot_id, blobs.read_passages(connection, snapshot_id), self._save_indexes
            )

    def _save_indexes(self, corpus: Corpus) -> None:
        # A store that cannot be written still gives evidence.
        with suppress(sa.exc.DBAPIError):
            stored_indexes.write(self._engine, corpus)

    def _load_data(self, snapshot_id: str) -> dict[str, Any]:
        with self._connect() as connection:
            documents = dict(blobs.read_data(connection, _whole_id(connection, snapshot_id)))
        stems = {path: PurePosixPath(path.removesuffix(".gz")).stem for path in documents}
        uses = Counter(stems.values())
        return {stem if uses[stem] == 1 else path: documents[path] for path, stem in stems.items()}

    @contextmanager
    def _connect(self) -> Iterator[sa.Connection]:
        with _database_errors(), self._engine.connect() as connection:
            yield connection


def _whole_id(connection: sa.Connection, start: str) -> str:
    # A draft is in no history, so only its whole id finds it.
    return timeline.find(connection, start).id if blobs.unstored(connection, {start: b""}) else start


def _weight(corpus: Corpus) -> int:
    # Even an empty snapshot takes room, and even the largest must be kept while it is in use.
    return min(corpus.size + 10_000, _CACHED_CHARACTERS * 3 // 4)


def _engine(database: str | Path) -> sa.Engine:
    if "://" in str(database):
        return sa.create_engine(str(database))
    Path(database).parent.mkdir(parents=True, exist_ok=True)
    url = sa.URL.create("sqlite", database=str(database))
    return sa.create_engine(url, connect_args={"timeout": _BUSY_SECONDS})


@contextmanager
def _database_errors() -> Iterator[None]:
    try:
        yield
    except (sa.exc.DBAPIError, OSError) as error:
        fix = "check that it is a store, that it can be reached and written, and that its disk has room"
        raise refuse(f"cannot use the store: {getattr(error, 'orig', error)}", fix) from error
