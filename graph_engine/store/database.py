"""Opening the database, and lending it to the context store."""

import json
import re
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from importlib import import_module
from operator import itemgetter
from pathlib import Path
from typing import Any, Self, TypeVar

import sqlalchemy as sa

from context_store import ContextStore
from context_store.migrating import Migrations
from graph_engine.errors import InputError, refuse, reported_as_input

_MIGRATIONS = Migrations("store", Path(__file__).parent / "migrations")
_BUSY_SECONDS = 60
_SCRUB_SECONDS = 5
_TRIES = 4
_LONGEST_SERVER_ID = 2000  # An entry of a PostgreSQL index holds 2,704 bytes, and ids share theirs.
_MEANT_FOR_A_SERVER = re.compile(
    r"^postgres(ql)?:|^[\w.-]+:[^/\\]*@|(^|\s)(host|dbname|user|password)\s*=", re.IGNORECASE
)

T = TypeVar("T")


class Store:
    """A SQLite file or a database URL. Use it in `with`; threads may share one."""

    def __init__(self, location: str | Path, *, create: bool = True) -> None:
        self._url = _url(str(location))
        self._is_sqlite = self._url.get_backend_name() == "sqlite"
        self.name = (self._url.database or "") if self._is_sqlite else _without_secrets(self._url)
        self.forgotten: set[str] = set()
        """Marks of what was forgotten during this command's earlier runs, for its later ones to leave out."""
        with self._named_errors(), reported_as_input():
            self._engine = self._sqlite_engine(create) if self._is_sqlite else self._server_engine()
            with self._engine.connect() as connection:
                is_current = _MIGRATIONS.is_current(connection)
            self.context = ContextStore(self._engine)
            if not is_current:
                self._share_with_readers()
                _MIGRATIONS.apply(self._engine)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._engine.dispose()

    @property
    def is_shared(self) -> bool:
        """Whether other machines can reach it."""
        return not self._is_sqlite

    @property
    def location(self) -> str:
        """What opens it from another process. It may hold a password: show `name` instead."""
        if self._is_sqlite:
            return str(Path(self.name).resolve())
        return self._url.render_as_string(hide_password=False)

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        with self._named_errors(), self._engine.connect() as connection:
            yield connection

    @contextmanager
    def writing(self, *, alone: bool = False) -> Iterator[sa.Connection]:
        """One transaction. No erasure comes between its steps. With `alone`, no other write does."""
        with self._named_errors(), self._engine.begin() as connection:
            if alone or self._is_sqlite:
                _MIGRATIONS.lock(connection)
            else:
                from graph_engine.store.postgres import share_lock

                share_lock(connection)
            yield connection

    def rows(self, query: sa.Executable) -> Sequence[sa.Row[Any]]:
        def read() -> Sequence[sa.Row[Any]]:
            with self.reading() as connection:
                return connection.execute(query).all()

        return self.retrying(read)

    def retrying(self, action: Callable[[], T]) -> T:
        """Do something that is safe to repeat, again if the server drops the connection half way."""
        for _ in range(_TRIES - 1):
            try:
                return action()
            except InputError as error:
                if not getattr(error.__cause__, "connection_invalidated", False):
                    raise
        return action()

    def require_room_for(self, ids: Iterable[str]) -> None:
        for name in ids if self.is_shared else ():
            if len(name.encode()) > _LONGEST_SERVER_ID:
                message = f"the id `{name[:40]}...` is longer than {_LONGEST_SERVER_ID:,} bytes"
                raise refuse(f"{message}, which PostgreSQL cannot index", "give conversations shorter ids")

    def scrub(self) -> bool:
        """Take what was deleted out of SQLite's files. False if a reader still needs the old pages."""
        if not self._is_sqlite:
            return True
        deadline = time.monotonic() + _SCRUB_SECONDS
        with self.reading() as connection:
            # A checkpoint that waits for a reader keeps every run from writing, so we wait between tries.
            connection.exec_driver_sql("PRAGMA busy_timeout=50")
            try:
                while connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy:
                    if time.monotonic() > deadline:
                        return False
                    time.sleep(0.05)
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout={_BUSY_SECONDS * 1000}")
        return True

    def _sqlite_engine(self, create: bool) -> sa.Engine:
        path = Path(self.name)
        if not (create or path.exists()):
            raise refuse(
                f"there is no store at {path}", "`graph-engine run` makes one; --store names another"
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        engine = _engine(self._url, connect_args={"timeout": _BUSY_SECONDS})
        sa.event.listen(engine, "connect", _tune_sqlite)
        return engine

    def _server_engine(self) -> sa.Engine:
        try:
            from graph_engine.store.postgres import prepare
        except ImportError as error:
            fix = "install the `postgres` extra of agent-graph-engine"
            raise refuse("a PostgreSQL store needs its driver", fix) from error
        url = self._url.set(drivername="postgresql+psycopg")
        # Under a stricter default, a transaction would not see what was written while it waited for its lock.
        return prepare(_engine(url, pool_pre_ping=True, isolation_level="READ COMMITTED"))

    def _share_with_readers(self) -> None:
        """Put a new SQLite file in write-ahead mode. SQLite does not wait its turn for this, so we do."""
        deadline = time.monotonic() + _BUSY_SECONDS
        while self._is_sqlite:
            try:
                with self._engine.connect() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                return
            except sa.exc.OperationalError as error:
                if "locked" not in str(error.orig) or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)

    @contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.DBAPIError, OSError) as error:
            raise _unusable(self.name, getattr(error, "orig", error)) from error


def insert_new(connection: sa.Connection, table: sa.Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert the rows that are not there yet. Another run may have stored the same ones first."""
    dialect = import_module(f"sqlalchemy.dialects.{connection.dialect.name}")
    # In one order, so that two writers of the same rows cannot each wait for the other.
    ordered = sorted(rows, key=itemgetter(*table.primary_key.columns.keys()))
    connection.execute(dialect.insert(table).on_conflict_do_nothing(), ordered)


def in_pages(keys: Iterable[str], size: int = 500) -> Iterator[list[str]]:
    """Sorted, and few enough at a time for `IN`, since a statement takes only so many values."""
    ordered = sorted(keys)
    return (ordered[start : start + size] for start in range(0, len(ordered), size))


def timestamp(later: timedelta = timedelta()) -> str:
    return (datetime.now(UTC) + later).isoformat(timespec="microseconds")


def _url(location: str) -> sa.URL:
    if "://" not in location and not _MEANT_FOR_A_SERVER.search(location):
        return sa.URL.create("sqlite", database=str(Path(location).expanduser()))
    fix = "give a file's path, or postgresql://user@host/database; in a password, write @ as %40"
    try:
        url = sa.make_url(location.strip())
    except (sa.exc.ArgumentError, ValueError):
        raise refuse("the store's URL cannot be read", fix) from None
    if url.password and "@" in location.split(":", 2)[-1].partition("@")[2]:
        raise refuse("the store's URL cannot be read", fix)  # Part of the password would pass for the host.
    url = url.set(drivername=url.drivername.lower())
    backend = url.get_backend_name()
    if not (backend in ("postgresql", "postgres") or (backend == "sqlite" and url.database)):
        raise refuse(f"{_without_secrets(url)} is not a SQLite or PostgreSQL database", fix)
    return url


def _without_secrets(url: sa.URL) -> str:
    return url.difference_update_query(["password", "sslpassword"]).render_as_string(hide_password=True)


def _engine(url: sa.URL, **options: Any) -> sa.Engine:
    compact = partial(json.dumps, separators=(",", ":"))
    return sa.create_engine(url, json_serializer=compact, hide_parameters=True, **options)


def _tune_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA synchronous=NORMAL")  # Safe from corruption in write-ahead mode.
    connection.execute("PRAGMA foreign_keys=ON")
    connection.execute("PRAGMA secure_delete=ON")  # What `forget` deletes is overwritten.


def _unusable(name: str, cause: object) -> InputError:
    fix = "check that it is a store, that it can be reached and written, and that its disk has room"
    return refuse(f"cannot use the store {name}: {cause}", f"{fix}; what it already holds is safe")
