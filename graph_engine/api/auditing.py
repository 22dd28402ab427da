"""How far judges can be trusted, and rates corrected for their errors."""

from pathlib import Path
from typing import Unpack

import polars as pl

from graph_engine.api.graphs import GraphSource, decider_for
from graph_engine.api.outputs import check_out, written
from graph_engine.audits.fidelity.audit import Fidelity, FidelityOptions
from graph_engine.audits.fidelity.label_warnings import judges_fitted_on, rewritten_on
from graph_engine.audits.fidelity.records import record_fidelity
from graph_engine.definitions.graph import Graph
from graph_engine.errors import refuse
from graph_engine.options.keywords import FidelityKeywords
from graph_engine.options.project import resolve
from graph_engine.options.settings import RateOptions
from graph_engine.results.judged import read_judged
from graph_engine.results.result import decide_table
from graph_engine.results.stored import load_result
from graph_engine.store.database import Store
from graph_engine.store.runs import find_run, run_graph
from graph_engine.tables.labels import LabelSource, read_labels


def fidelity(
    graph: GraphSource | None = None,
    *,
    verdicts: str | Path | pl.DataFrame | None = None,
    run: str | None = None,
    labels: LabelSource,
    golden: bool = False,
    out: str | Path | None = None,
    **options: Unpack[FidelityKeywords],
) -> Fidelity:
    """Score a table of verdicts, or a stored run, against labels, and correct its rates.

    The labels are a random sample of the conversations unless `golden`. An audit of a run is stored.
    `disagreements=True` lists each miss and false alarm, and `out` saves that list.
    """
    if (verdicts is None) == (run is None):
        raise refuse("an audit needs one source of verdicts", "give either --verdicts TABLE or --run ID")
    check_out(out, verdicts, labels)
    given = {**options, "golden": golden, **({"disagreements": True} if out else {})}
    settings = resolve(FidelityOptions, given)
    decider = decider_for(graph or _graph_of(run, settings))
    design = RateOptions(weight=settings.weight, cluster=settings.cluster)
    reference = read_labels(labels, decider.graph)
    if verdicts is not None:
        return written(Fidelity(decide_table(decider, verdicts, design), reference, settings), out)
    with Store(settings.store, create=False) as store:
        run = find_run(store, str(run)).id
        _require_same_judges(decider.graph, run_graph(store, run), run)
        labelled = [judged.conversation for judged in read_judged(store, run, set(reference.rows["id"]))]
        taught = judges_fitted_on(decider.graph, labelled)
        found = Fidelity(load_result(store, run, design, decider), reference, settings, taught, store)
        found.warnings += rewritten_on(store, decider.graph, labelled)
        record_fidelity(store, run, found)
        return written(found, out)


def _graph_of(run: str | None, settings: FidelityOptions) -> Graph:
    if run is None:
        raise refuse(
            "a table of verdicts needs a graph", "write: fidelity GRAPH --verdicts TABLE --labels TABLE"
        )
    with Store(settings.store, create=False) as store:
        return run_graph(store, find_run(store, str(run)).id)


def _require_same_judges(graph: Graph, ran: Graph, run: str) -> None:
    """The logic may differ from the run's, since verdicts do not depend on it."""
    for name, judge in graph.asked.items():
        if name not in ran.asked or ran.asked[name].fingerprint != judge.fingerprint:
            message = f"{run}, of {ran.label}, did not ask `{name}` as {graph.label} now defines it"
            raise refuse(message, "run this graph first, and audit that run")
