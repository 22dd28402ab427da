"""Conversations from Langfuse or Phoenix, and results back to them."""

from collections.abc import Callable, Iterator, Mapping
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from graph_engine.api.outputs import check_out
from graph_engine.api.storage import open_store
from graph_engine.api.sync import wait_for
from graph_engine.errors import did_you_mean, refuse
from graph_engine.integrations.labels import pull_labels
from graph_engine.integrations.langfuse import Langfuse
from graph_engine.integrations.langfuse_export import Export
from graph_engine.integrations.phoenix import Phoenix
from graph_engine.integrations.pulled_file import PulledFile
from graph_engine.integrations.pulling import Pull, Request
from graph_engine.integrations.pushing import Push
from graph_engine.integrations.service import Service, ServiceName
from graph_engine.integrations.spool import spooling
from graph_engine.options.project import resolve, validate
from graph_engine.options.settings import ReadOptions, SelectOptions
from graph_engine.results.judged import Judged, read_judged
from graph_engine.store.database import Store
from graph_engine.store.runs import find_run, run_graph, run_sizes
from graph_engine.tables.files import write_table

_SERVICES: dict[str, Callable[[str | None, str | None], Service]] = {"langfuse": Langfuse, "phoenix": Phoenix}
_IDLE_MINUTES = 30
_MOST_IDLE_MINUTES = 365 * 24 * 60


def pull(
    service: ServiceName,
    out: str | Path,
    *,
    url: str | None = None,
    project: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    update: bool = False,
    idle: float | None = None,
    export: str | Path | None = None,
    labels: str | Path | None = None,
    map: Mapping[str, str] | None = None,
    business: str | None = None,
    skip_invalid: bool | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> dict[str, Any]:
    """Write every session that was active from `since` to `until` to `out`, whole.

    `update` goes on from the last pull to `out`. A session has ended after `idle` minutes of silence.
    `export` is a copy of Langfuse's blob export, to read in place of the server. `labels` is a table to
    write people's annotations to. `progress` is told how many spans are done, and their total or 0.
    """
    server, file = _service(service, url, project), PulledFile(Path(out))
    times = validate(SelectOptions, {"since": since, "until": until})
    reading = resolve(ReadOptions, {"map": map, "business": business, "skip_invalid": skip_invalid})
    _check_labels(labels, file)
    copy = _export(server, export, project)
    if labels or not copy:
        server.client()  # A missing address or key is refused before any file is made.
    source = f"the export of {copy.project}" if copy else f"{server.base} {server.project}".strip()
    request = Request(server, source, copy, file, times.since, times.until, update, _idle(idle))
    with spooling(file.spool, request.identity) as spool:
        work = Pull(request, spool, progress or _no_progress)
        if copy:
            work.read(copy)
        else:
            wait_for(work.fetch())
        data = work.write(reading)
    if not labels:
        return data | {"labels": None}
    found = wait_for(pull_labels(server, file))
    write_table(found.table, Path(labels))
    written = {"out": str(labels), "conversations": found.table["id"].n_unique()}
    return data | {"labels": written, "warnings": data["warnings"] + found.warnings}


def push(
    run: str,
    service: ServiceName,
    *,
    url: str | None = None,
    verdicts: bool = False,
    on_traces: bool = False,
    dry_run: bool = False,
    store: str | Path | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> dict[str, Any]:
    """Show each conversation's end state and rates on its session or, with `on_traces`, on its traces.

    `verdicts` adds each verdict with its reason. The result's `refused` names what was not taken.
    """
    server = _service(service, url, None)
    with open_store(store) as opened:
        record = find_run(opened, run)
        work = Push(server, run_graph(opened, record.id), verdicts=verdicts, on_traces=on_traces)
        judged = _judged(opened, record.id, progress or _no_progress)
        if dry_run:
            work.count(judged)
        else:
            wait_for(work.send(judged))
    return {
        "run": record.id,
        "graph": record.label,
        "url": server.base or None,
        "dry_run": dry_run,
    } | work.to_dict()


def _service(name: str, url: str | None, project: str | None) -> Service:
    if name.lower() not in _SERVICES:
        raise refuse(
            f"there is no service `{name}`", did_you_mean(name, _SERVICES, "name langfuse or phoenix")
        )
    return _SERVICES[name.lower()](url, project)


def _export(server: Service, folder: str | Path | None, project: str | None) -> Export | None:
    if folder and not isinstance(server, Langfuse):
        raise refuse("only Langfuse has a blob export", "leave out --export; `convert` reads a file of spans")
    if project and not folder and isinstance(server, Langfuse):
        raise refuse("Langfuse's keys say which project is pulled", "leave out --project")
    return Export(Path(folder), project) if folder else None


def _check_labels(labels: str | Path | None, file: PulledFile) -> None:
    check_out(labels)
    if labels and Path(labels).resolve() == file.path.resolve():
        raise refuse("--labels and --out name the same file", "name another for the labels", file.place)


def _idle(minutes: float | None) -> timedelta:
    if minutes is not None and not 0 <= minutes <= _MOST_IDLE_MINUTES:
        raise refuse(f"`idle` cannot be `{minutes}`", "give a number of minutes, from 0 up to a year")
    return timedelta(minutes=_IDLE_MINUTES if minutes is None else minutes)


def _judged(store: Store, run: str, progress: Callable[[int, int], None]) -> Iterator[Judged]:
    total = run_sizes(store).get(run, 0)
    for done, judged in enumerate(read_judged(store, run)):
        progress(done, total)
        yield judged


def _no_progress(done: int, total: int) -> None:
    return
