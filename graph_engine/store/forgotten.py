"""What a run may not store: the conversations that were forgotten while it went on.

`forget` does not wait for runs, since a killed one cannot be told from a slow one on another machine. It
leaves a mark for each unfinished run, which every write of that run looks at in its own transaction.
"""

from collections.abc import Collection

from sqlalchemy import Connection, delete, select

from graph_engine.fingerprint import fingerprint
from graph_engine.store.database import insert_new
from graph_engine.store.schema import forgotten, judged, runs


def mark_of(name: str) -> str:
    # An id can be an e-mail address, so it is not kept as it is.
    return fingerprint("erased", name)


def names_of(id: str) -> set[str]:
    """The ids whose `forget` takes this conversation: its own, and that of which it is a simulated repeat."""
    original, tilde, repeat = id.rpartition("~")
    return {id, original} if tilde and repeat.isdigit() else {id}


def bar_from_unfinished_runs(connection: Connection, conversation: str) -> None:
    for run in connection.scalars(select(runs.c.id).where(runs.c.finished_at.is_(None))).all():
        add_marks(connection, run, [mark_of(conversation)])


def add_marks(connection: Connection, run: str, marks: Collection[str]) -> None:
    if marks:
        insert_new(connection, forgotten, [{"run": run, "mark": mark} for mark in marks])


def take_marks(connection: Connection, run: str) -> set[str]:
    marks = _marks(connection, run)
    connection.execute(delete(forgotten).where(forgotten.c.run == run))
    return marks


def barred(connection: Connection, run: str, ids: Collection[str]) -> set[str]:
    """Those of `ids` of which `run` may store nothing. A finished run takes no conversation that it lacks."""
    if connection.scalar(select(runs.c.finished_at).where(runs.c.id == run)):
        held = select(judged.c.id).where(judged.c.run == run)
        return {id for id in ids if connection.scalar(held.where(judged.c.id == id)) is None}
    marks = _marks(connection, run)
    return {id for id in ids if marks and not marks.isdisjoint(map(mark_of, names_of(id)))}


def _marks(connection: Connection, run: str) -> set[str]:
    return set(connection.scalars(select(forgotten.c.mark).where(forgotten.c.run == run)))
