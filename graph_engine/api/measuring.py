"""From conversations, or from verdicts, to end states and rates."""

from pathlib import Path
from typing import Unpack

import polars as pl

from graph_engine.api.graphs import GraphSource, decider_for
from graph_engine.api.outputs import check_out, written
from graph_engine.api.sync import wait_for
from graph_engine.api.tags import require_tag
from graph_engine.errors import refuse
from graph_engine.options.keywords import RateKeywords, RunKeywords, StoredRunKeywords
from graph_engine.options.project import resolve
from graph_engine.options.settings import ChangeOptions, RateOptions, Settings, StoreOptions
from graph_engine.results.result import Result, decide_table
from graph_engine.results.stored import load_result
from graph_engine.running.lifecycle import Progress
from graph_engine.running.run import judge_conversations
from graph_engine.running.sources import Source
from graph_engine.store.audits import read_audits
from graph_engine.store.database import Store


class StoredRunOptions(StoreOptions, RateOptions):
    pass


def run(
    graph: GraphSource,
    conversations: Source,
    *,
    out: str | Path | None = None,
    tag: str | None = None,
    progress: Progress | None = None,
    **options: Unpack[RunKeywords],
) -> Result:
    """Judge conversations and decide them. Verdicts that are already stored are not paid for again.

    `conversations` is a file or folder, several of them, or records of the native format. `options` are
    the flags of `graph-engine run`, with `_` for `-`. `out` saves a row for each conversation.
    `tag` is a name for the run, which then stands for the newest run that has it.
    """
    return wait_for(run_async(graph, conversations, out=out, tag=tag, progress=progress, **options))


async def run_async(
    graph: GraphSource,
    conversations: Source,
    *,
    out: str | Path | None = None,
    tag: str | None = None,
    progress: Progress | None = None,
    **options: Unpack[RunKeywords],
) -> Result:
    """`run`, in the caller's event loop."""
    for name in sorted(options.keys() & ChangeOptions.model_fields.keys()):
        raise refuse(f"the option `{name}` is for `diff`", "gate a run with `fail_under` or `fail_over`")
    check_out(out, conversations)
    if tag is not None:
        require_tag(tag)
    settings, decider = resolve(Settings, options), decider_for(graph)
    with Store(settings.store) as store:
        [run_id] = await judge_conversations(store, [decider], conversations, settings, progress, tag)
        return written(with_audits(store, load_result(store, run_id, settings, decider)), out)


def aggregate(
    graph: GraphSource,
    verdicts: str | Path | pl.DataFrame,
    *,
    out: str | Path | None = None,
    **options: Unpack[RateKeywords],
) -> Result:
    """Decide a table of verdicts, with no model and no store."""
    check_out(out, verdicts)
    settings, decider = resolve(RateOptions, options), decider_for(graph)
    return written(decide_table(decider, verdicts, settings), out)


def load_run(
    run: str = "latest", *, out: str | Path | None = None, **options: Unpack[StoredRunKeywords]
) -> Result:
    """A stored run, by its id, its tag, `latest` or `latest~N`."""
    check_out(out)
    settings = resolve(StoredRunOptions, options)
    with Store(settings.store, create=False) as store:
        return written(with_audits(store, load_result(store, run, settings)), out)


def with_audits(store: Store, result: Result) -> Result:
    if read_audits(store):  # A store with none need not load the statistics.
        from graph_engine.audits.fidelity.status import audit_status

        result.audits = audit_status(store, result)
    return result
