"""From conversations, or from verdicts, to end states and rates."""

from pathlib import Path
from typing import Any

import polars as pl

from graph_engine.api.graphs import GraphSource, decider_for
from graph_engine.api.sync import wait_for
from graph_engine.errors import refuse
from graph_engine.options.project import resolve
from graph_engine.options.settings import ChangeOptions, RateOptions, Settings, StoreOptions
from graph_engine.results.result import Result, decide_table
from graph_engine.results.stored import load_result
from graph_engine.running.run import Progress, judge_conversations
from graph_engine.running.sources import Source
from graph_engine.store.audits import read_audits
from graph_engine.store.database import Store


class StoredRunOptions(StoreOptions, RateOptions):
    pass


def run(
    graph: GraphSource, conversations: Source, *, progress: Progress | None = None, **options: Any
) -> Result:
    """Judge conversations and decide them. Verdicts that are already stored are not paid for again.

    `conversations` is a file or folder, several of them, or records of the native format. `options` are
    the flags of `graph-engine run`, with `_` for `-`: `context`, `model`, `base_url`, `store`, `by`, ...
    """
    return wait_for(run_async(graph, conversations, progress=progress, **options))


async def run_async(
    graph: GraphSource, conversations: Source, *, progress: Progress | None = None, **options: Any
) -> Result:
    """`run`, in the caller's event loop."""
    for name in sorted(options.keys() & ChangeOptions.model_fields.keys()):
        raise refuse(f"the option `{name}` is for `diff`", "gate a run with `fail_under` or `fail_over`")
    settings, decider = resolve(Settings, options), decider_for(graph)
    with Store(settings.store) as store:
        [run_id] = await judge_conversations(store, [decider], conversations, settings, progress)
        return with_audits(store, load_result(store, run_id, settings, decider))


def aggregate(graph: GraphSource, verdicts: str | Path | pl.DataFrame, **options: Any) -> Result:
    """Decide a table of verdicts, with no model and no store. `options`: `by`, `weight`, `cluster`, gates."""
    settings, decider = resolve(RateOptions, options), decider_for(graph)
    return decide_table(decider, verdicts, settings)


def load_run(run: str = "latest", **options: Any) -> Result:
    """A stored run, by its id, `latest` or `latest~N`. `options`: `store`, and those of `aggregate`."""
    settings = resolve(StoredRunOptions, options)
    with Store(settings.store, create=False) as store:
        return with_audits(store, load_result(store, run, settings))


def with_audits(store: Store, result: Result) -> Result:
    if read_audits(store):  # A store with none need not load the statistics.
        from graph_engine.audits.fidelity.status import audit_status

        result.audits = audit_status(store, result)
    return result
