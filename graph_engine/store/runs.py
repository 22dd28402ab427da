"""The record of each run, and its conversations as they were judged."""

import re
import secrets
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, Select, delete, exists, func, insert, select, update

from graph_engine.definitions.graph import Graph
from graph_engine.definitions.stored import restore_graph
from graph_engine.errors import refuse
from graph_engine.store.database import Store, in_pages, timestamp
from graph_engine.store.forgotten import add_marks, take_marks
from graph_engine.store.schema import answers, judged, runs, transcripts

RUN_REFERENCE = re.compile(r"latest(?:~(\d{1,6}))?|run-[0-9a-f]+")
"""A run's id or the start of it; `latest`; or `latest~1` for the finished run before that."""

TAG = re.compile(r"(?!latest|run-|[0-9a-f]{1,8}$|.*\.(?i:ya?ml)$)[A-Za-z0-9][A-Za-z0-9._-]*")
"""No tag can be read as another name of a run, so none falls back on a run that was never given it."""

_PAGE = 500


@dataclass(frozen=True)
class Subject:
    """What a run applies to conversations, whole, so that the run outlives its files."""

    kind: str
    label: str
    fingerprint: str
    definition: Mapping[str, Any]


@dataclass(frozen=True)
class RunRecord:
    id: str
    started_at: str
    finished_at: str | None
    kind: str
    label: str
    fingerprint: str
    setup: Mapping[str, Any]
    outcome: Mapping[str, Any] | None

    @property
    def tag(self) -> str | None:
        return self.setup.get("tag")


_RECORD = select(*(runs.c[name] for name in RunRecord.__dataclass_fields__)).order_by(
    runs.c.started_at.desc()
)


def start_run(store: Store, subject: Subject, setup: Mapping[str, Any]) -> str:
    run = f"run-{secrets.token_hex(4)}"
    with store.writing() as connection:
        connection.execute(
            insert(runs), {"id": run, "started_at": timestamp(), "setup": setup, **vars(subject)}
        )
        add_marks(connection, run, store.forgotten)
    return run


def finish_run(store: Store, run: str, outcome: Mapping[str, Any]) -> None:
    def write() -> None:
        with writing_to(store, run) as connection:
            connection.execute(
                update(runs).where(runs.c.id == run).values(finished_at=timestamp(), outcome=outcome)
            )
            store.forgotten |= take_marks(connection, run)

    store.retrying(write)


def discard_run(store: Store, run: str) -> None:
    """Drop an unfinished run. Its answers stay, with the transcripts by which `forget` finds them."""
    answered = exists().where(answers.c.transcript == transcripts.c.transcript)
    held = exists().where(judged.c.transcript == transcripts.c.transcript, judged.c.id == transcripts.c.id)
    with store.writing(alone=True) as connection:
        connection.execute(delete(judged).where(judged.c.run == run))
        connection.execute(delete(transcripts).where(transcripts.c.first_run == run, ~answered, ~held))
        connection.execute(delete(runs).where(runs.c.id == run))


def take_back(store: Store, run: str, ids: Collection[str]) -> None:
    """Drop these conversations from a run that is about to judge them again. Their answers stay."""

    def write() -> None:
        with store.writing() as connection:
            connection.execute(delete(judged).where(judged.c.run == run, judged.c.id.in_(ids)))

    store.retrying(write)


@contextmanager
def writing_to(store: Store, run: str) -> Iterator[Connection]:
    """One transaction, throughout which the run exists."""
    with store.writing() as connection:
        require_run(connection, run)
        yield connection


def require_run(connection: Connection, run: str) -> None:
    if not connection.scalar(select(runs.c.id).where(runs.c.id == run)):
        fix = "nothing more of it was stored; `graph-engine runs` lists the runs that are left"
        raise refuse(f"{run} was deleted while this command was working on it", fix)


def list_runs(store: Store) -> list[RunRecord]:
    """Newest first."""
    with store.reading() as connection:
        return [RunRecord(*row) for row in connection.execute(_RECORD)]


def run_sizes(store: Store) -> dict[str, int]:
    with store.reading() as connection:
        counts = connection.execute(select(judged.c.run, func.count()).group_by(judged.c.run))
        return dict(counts.all())


def find_run(store: Store, reference: str, *, kind: str | None = "graph", finished: bool = True) -> RunRecord:
    """With no `kind`, a run of any kind."""
    found = _named(store, reference, kind)
    if kind and not found and not reference.startswith("latest"):
        other = find_run(store, reference, kind=None, finished=False)
        fix = "`graph-engine runs` lists each run's kind; `graph-engine report` shows a score run too"
        raise refuse(f"{other.id} is a {other.kind} run, and a {kind} run is needed here", fix)
    if len(found) != 1:
        message = f"`{reference}` names {len(found) or 'no'} {kind or 'stored'} runs in {store.name}"
        raise refuse(message, "`graph-engine runs` lists them; `latest` is the newest")
    if finished and not found[0].finished_at:
        fix = "give the same `run` command again: it pays only for what is missing"
        raise refuse(f"{found[0].id} did not finish, so it has no rates", fix)
    return found[0]


def find_run_to_delete(store: Store, reference: str) -> RunRecord:
    """`latest~N` is taken only if `runs show` means the same run by it or, failing that, `calibrate` does."""
    found = find_run(store, reference, kind=None, finished=False)
    shown = _named(store, reference, "graph") or _named(store, reference, "score")
    if shown and shown[0].id != found.id:
        each = "; ".join(f"{run.id}, a {run.kind} run of {run.label}" for run in (found, *shown))
        message = f"`{reference}` means different runs to different commands: {each}"
        raise refuse(message, "nothing was deleted; name the run by its id")
    return found


def split_tag(reference: str) -> tuple[str, int] | None:
    """The tag and the number in `TAG` or `TAG~N`."""
    match = re.fullmatch(r"([^~]+)(?:~(\d{1,6}))?", reference)
    return (match[1], int(match[2] or 0)) if match and TAG.fullmatch(match[1]) else None


def _named(store: Store, reference: str, kind: str | None) -> list[RunRecord]:
    among = _RECORD.where(runs.c.kind == kind) if kind else _RECORD
    match = RUN_REFERENCE.fullmatch(reference)
    if match and reference.startswith("latest"):
        query = among.where(runs.c.finished_at.is_not(None)).offset(int(match[1] or 0)).limit(1)
    elif tagged := split_tag(reference):
        # An unfinished run counts: the one before it must not pass for what was just run.
        query = among.where(runs.c.setup["tag"].as_string() == tagged[0]).offset(tagged[1]).limit(1)
    elif start := reference.removeprefix("run-"):
        query = among.where(runs.c.id.startswith(f"run-{start}", autoescape=True))
    else:
        return []  # A script's unset variable is the start of every id.
    with store.reading() as connection:
        return [RunRecord(**row) for row in connection.execute(query).mappings()]


def run_definition(store: Store, run: str) -> Any:
    with store.reading() as connection:
        return connection.execute(select(runs.c.definition).where(runs.c.id == run)).scalar_one()


def run_graph(store: Store, run: str) -> Graph:
    return restore_graph(run_definition(store, run))


def verdict_pages(store: Store, run: str) -> Iterator[Sequence[Row[Any]]]:
    """What a run's table is made of, by id."""
    names = ("id", "business", "started_at", "scope", "weight", "verdicts", "metadata")
    return _pages(store, select(*(judged.c[name] for name in names)).where(judged.c.run == run))


def judged_rows(store: Store, run: str, ids: Collection[str] | None = None) -> Iterator[Row[Any]]:
    """A run's conversations in full, by id: all of them, or those of `ids` that it has."""
    same = (transcripts.c.id == judged.c.id) & (transcripts.c.transcript == judged.c.transcript)
    query = select(judged, transcripts.c.body).join(transcripts, same).where(judged.c.run == run)
    chosen = [query.where(judged.c.id.in_(page)) for page in in_pages(ids or (), _PAGE)]
    for part in [query] if ids is None else chosen:
        for page in _pages(store, part):
            yield from page


def _pages(store: Store, query: Select[Any]) -> Iterator[Sequence[Row[Any]]]:
    """Page by id, so that memory stays flat and no transaction is held while the caller works."""
    first = page = query.order_by(judged.c.id).limit(_PAGE)
    while True:
        rows = store.rows(page)
        if rows:
            yield rows
        if len(rows) < _PAGE:
            return
        page = first.where(judged.c.id > rows[-1].id)
