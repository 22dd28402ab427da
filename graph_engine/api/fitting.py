"""Refitting an embedded judge on labels."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from graph_engine.api.sync import wait_for
from graph_engine.audits.fidelity.label_warnings import label_warnings
from graph_engine.audits.fidelity.sample import Sample
from graph_engine.audits.fitting.fit import JudgeFit, Part, fit_judge, fittable
from graph_engine.audits.fitting.training_data import training_examples
from graph_engine.definitions.graph import Graph, JudgeUse
from graph_engine.definitions.judge import Judge
from graph_engine.definitions.loading.load import load_judge
from graph_engine.errors import refuse
from graph_engine.judging.descriptions import is_embedded
from graph_engine.logic.decider import Decider
from graph_engine.models.encoder import Encoder
from graph_engine.options.keywords import FitKeywords, StoredFitKeywords, keys
from graph_engine.options.project import resolve, warn_ignored
from graph_engine.options.settings import EMBEDDED, RateOptions, Settings
from graph_engine.results.judged import read_judged
from graph_engine.results.stored import load_result
from graph_engine.running.run import judge_conversations
from graph_engine.running.sources import Source
from graph_engine.store.database import Store
from graph_engine.store.erasure import remove_run
from graph_engine.store.runs import RunRecord, find_run, run_graph
from graph_engine.tables.labels import LabelSource, read_labels


class FitOptions(Settings):
    refit: Part | None = None


def fit(
    judge: str | Path,
    *,
    run: str | None = None,
    conversations: Source | None = None,
    labels: LabelSource,
    **options: Unpack[FitKeywords],
) -> JudgeFit:
    """Refit a judge's head or threshold, and write its next version in `judges/`."""
    if (run is None) == (conversations is None):
        raise refuse(
            "a fit needs one source of conversations", "give either --run ID or --conversations FILE"
        )
    settings, base = resolve(FitOptions, {**options, "model": EMBEDDED, "judges": {}}), load_judge(judge)
    warn_ignored(options, options.keys() - keys(FitKeywords), "on a fit")
    if run is not None:
        warn_ignored(options, keys(FitKeywords) - keys(StoredFitKeywords), "on a fit to a stored run")
    fittable(base, settings.refit)
    with Store(settings.store, create=run is None) as store:
        record = find_run(store, run) if run is not None else None
        name = _name_in_run(store, record, base) if record else base.name
        counts = run_graph(store, record.id).judges[name].counts if record else "any"
        alone = Graph(base.name, base.version, {name: JudgeUse(base, counts=counts)})
        table = read_labels(labels, alone, excerpt=True)
        ids = set(table.rows.drop_nulls(name)["id"])
        source = [] if conversations is None else conversations
        with _judged(store, record, alone, source, settings) as run_id:
            sample = Sample(
                load_result(store, run_id, RateOptions(cluster=settings.cluster), Decider(alone)), table
            )
            training_data = training_examples(read_judged(store, run_id, ids), sample, name, base.examples)
    found = fit_judge(base, training_data, settings.refit, Encoder(settings.encoder), len(ids))
    return replace(found, doubts=[*label_warnings(sample)])


@contextmanager
def _judged(
    store: Store, record: RunRecord | None, graph: Graph, conversations: Source, settings: Settings
) -> Iterator[str]:
    """A run that is made only for its scores is removed, so that it never becomes `latest`."""
    if record:
        yield record.id
        return
    whole = settings.model_copy(update={"lazy": False, "fail_under": {}, "fail_over": {}, "sample": None})
    [run] = wait_for(judge_conversations(store, [Decider(graph)], conversations, whole))
    try:
        yield run
    finally:
        remove_run(store, run)


def _name_in_run(store: Store, record: RunRecord, judge: Judge) -> str:
    """What the run's graph calls the judge, which the embedded model alone must have answered."""
    models = record.setup["models"].values()
    by_others = {name for model in models if not is_embedded(model) for name in model["judges"]}
    for name, asked in run_graph(store, record.id).asked.items():
        if asked.fingerprint == judge.fingerprint and name not in by_others:
            return name
    message = f"{record.id} did not put `{judge.name}@{judge.version}` to the embedded model"
    raise refuse(message, "name the version that it used, as NAME@VERSION, or give --conversations FILE")
