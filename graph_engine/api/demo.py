"""The shipped example, judged by the embedded model, audited, and diffed against its first graph."""

import shutil
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import polars as pl

from graph_engine.api.graphs import decider_for
from graph_engine.api.measuring import with_audits
from graph_engine.api.reporting import diff_report
from graph_engine.api.storage import open_store
from graph_engine.api.sync import wait_for
from graph_engine.audits.fidelity.audit import Fidelity, FidelityOptions
from graph_engine.audits.fidelity.records import record_fidelity
from graph_engine.diffing.diff import Diff
from graph_engine.diffing.pairs import DiffOptions
from graph_engine.diffing.results import diff_results
from graph_engine.errors import Location, refuse, reported_as_input
from graph_engine.files import write_text
from graph_engine.insights.report_data import run_report_data
from graph_engine.options.settings import RateOptions, Settings
from graph_engine.report.html.page import run_page
from graph_engine.resources import EXAMPLE, SHIPPED
from graph_engine.results.result import Result
from graph_engine.results.stored import load_result
from graph_engine.running.lifecycle import Progress
from graph_engine.running.run import judge_conversations
from graph_engine.store.database import Store
from graph_engine.tables.labels import read_labels

_BEFORE_THE_CONVERSATIONS = datetime(2026, 1, 1, tzinfo=UTC)
_LABELS = EXAMPLE / "labels.csv"


@dataclass(frozen=True)
class Demo:
    result: Result
    diff: Diff
    matched: int
    """How many of the example's labelled end states the run has."""
    labelled: int
    pages: tuple[Path, Path]


def run_example(folder: Path, location: str | None = None, progress: Progress | None = None) -> Demo:
    """The project file gives only the store, so that the example is never sent to a model that it names."""
    with open_store(location, create=True) as store, reported_as_input():
        store.context.add(EXAMPLE / "context", valid_from=_BEFORE_THE_CONVERSATIONS)
        old = _run(store, 1, progress)
        result = _run(store, 3, progress)
        assert result.run
        audit = Fidelity(result, read_labels(_LABELS, result.graph), FidelityOptions())
        # Invented conversations say nothing of the judges' errors on a user's own.
        record_fidelity(store, result.run.id, audit, carries_over=False)
        diff = diff_results(old, with_audits(store, result), DiffOptions(), store)
        pages = folder / "report.html", folder / "diff.html"
        write_text(pages[0], run_page(run_report_data(store, result)))
        write_text(pages[1], diff_report(store, diff).page)
    expected = pl.read_csv(_LABELS, glob=False)
    matched = expected.join(result.frame, on=["id", "state"], how="semi")
    return Demo(result, diff, matched.height, expected.height, pages)


def _run(store: Store, version: int, progress: Progress | None) -> Result:
    decider = decider_for(SHIPPED / "graphs" / "support_outcomes" / f"v{version}.yaml")
    source, settings = EXAMPLE / "conversations.jsonl", Settings(context=EXAMPLE / "context")
    [run] = wait_for(judge_conversations(store, [decider], source, settings, progress))
    return load_result(store, run, RateOptions(), decider)


def copy_example(folder: Path) -> None:
    try:
        shutil.copytree(EXAMPLE, folder, ignore=shutil.ignore_patterns("__pycache__"))
    except OSError as error:
        message = f"cannot copy the example here: {error.strerror or error}"
        raise refuse(message, "name a folder that does not exist yet", Location(str(folder))) from error
