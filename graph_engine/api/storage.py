"""Looking into the store, and removing things from it."""

from typing import Any

from graph_engine.options.project import resolve
from graph_engine.options.settings import StoreOptions
from graph_engine.store.database import Store
from graph_engine.store.runs import list_runs as stored_runs
from graph_engine.store.runs import run_sizes


def open_store(store: object = None, *, create: bool = False) -> Store:
    """The store that is named, or else the environment's, the project's or the default."""
    return Store(resolve(StoreOptions, {"store": store}).store, create=create)


def list_runs(store: Store) -> list[dict[str, Any]]:
    sizes = run_sizes(store)
    return [
        {
            "run": run.id,
            "tag": run.tag,
            "started_at": run.started_at,
            "finished_at": run.finished_at,
            "kind": run.kind,
            "of": run.label,
            "fingerprint": run.fingerprint,
            "models": list(run.setup["models"]),
            "conversations": sizes.get(run.id, 0),
        }
        for run in stored_runs(store)
    ]
