"""Grouping on disk, so that memory stays flat however the input is ordered."""

import pickle
import sqlite3
from collections.abc import Iterator
from typing import Generic, TypeVar

from graph_engine.conversations import limits

T = TypeVar("T")


class DiskGroups(Generic[T]):
    """Items by key, in a private temporary database that vanishes when it is closed."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(
            "PRAGMA journal_mode = OFF; CREATE TABLE items (key, item); CREATE INDEX by_key ON items (key)"
        )

    def add(self, key: str, item: T) -> None:
        self._database.execute("INSERT INTO items VALUES (?, ?)", (key, pickle.dumps(item)))

    def get(self, key: str) -> list[T]:
        """In the order of adding. Raises InputError for more than a conversation may hold."""
        items, size = [], 0
        for (item,) in self._database.execute("SELECT item FROM items WHERE key = ? ORDER BY rowid", (key,)):
            if (size := size + len(item)) > limits.MAX_GROUP_BYTES:
                raise limits.group_too_large()
            items.append(pickle.loads(item))
        return items

    def take(self, key: str) -> T | None:
        """Removes the first item of a key."""
        query = "SELECT rowid, item FROM items WHERE key = ? ORDER BY rowid LIMIT 1"
        if found := self._database.execute(query, (key,)).fetchone():
            self._database.execute("DELETE FROM items WHERE rowid = ?", found[:1])
        return pickle.loads(found[1]) if found else None

    def __contains__(self, key: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM items WHERE key = ? LIMIT 1", (key,)).fetchone())

    def __iter__(self) -> Iterator[tuple[str, T]]:
        """Each key with its first item, in the order in which the keys first came."""
        firsts = "SELECT key, item FROM items WHERE rowid IN (SELECT min(rowid) FROM items GROUP BY key)"
        return ((key, pickle.loads(item)) for key, item in self._database.execute(f"{firsts} ORDER BY rowid"))

    def close(self) -> None:
        self._database.close()
