"""Two graphs or two runs, compared."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

import polars as pl

from graph_engine.api.diff_labels import DiffLabels
from graph_engine.api.graphs import GraphSource, decider_for
from graph_engine.api.outputs import check_out, written
from graph_engine.api.sync import wait_for
from graph_engine.api.tags import resolve_tag
from graph_engine.definitions.graph import Graph
from graph_engine.diffing.diff import Diff
from graph_engine.diffing.drop_gate import NDR_SUFFIX
from graph_engine.diffing.gating import settle_gates
from graph_engine.diffing.meaning import Meaning
from graph_engine.diffing.ndr_gates import ndr_limits
from graph_engine.diffing.pairs import DiffOptions
from graph_engine.diffing.rejudge import Rejudging
from graph_engine.diffing.results import diff_results, require_drops
from graph_engine.errors import refuse
from graph_engine.files import require_not_input, write_text
from graph_engine.judging.calls import Calls
from graph_engine.logic.decider import Decider
from graph_engine.models.usage import Usage
from graph_engine.options.keywords import DiffKeywords
from graph_engine.options.project import resolve
from graph_engine.options.settings import (
    BatchOptions,
    ChangeOptions,
    ContextOptions,
    ExecutorOptions,
    JudgingOptions,
    RateOptions,
    ReadOptions,
    SelectOptions,
)
from graph_engine.planning.plan import Plan
from graph_engine.report.junit import diff_junit
from graph_engine.results.result import Result, decide_table
from graph_engine.results.stored import load_result
from graph_engine.running.lifecycle import Progress
from graph_engine.running.run import judge_conversations
from graph_engine.running.sources import Source
from graph_engine.store.database import Store
from graph_engine.store.runs import RUN_REFERENCE, find_run, run_graph
from graph_engine.tables.labels import LabelSource

_READING = {*ReadOptions.model_fields, *SelectOptions.model_fields}
_JUDGING = {
    *ContextOptions.model_fields,
    *JudgingOptions.model_fields,
    *BatchOptions.model_fields,
    *ExecutorOptions.model_fields,
    "lazy",
}
_MEASURING = {*RateOptions.model_fields, *ChangeOptions.model_fields}
_ON_A_RUN = "on a stored run", "give it to `graph-engine run`"
_NEEDS_DATA = "add --verdicts TABLE or --conversations FILE, or compare two runs"


def diff(
    old: GraphSource,
    new: GraphSource,
    *,
    verdicts: str | Path | pl.DataFrame | None = None,
    conversations: Source | None = None,
    labels: LabelSource | None = None,
    out: str | Path | None = None,
    junit: str | Path | None = None,
    progress: Progress | None = None,
    **options: Unpack[DiffKeywords],
) -> Diff:
    """Compare two graphs, two runs (an id, a tag, `latest` or `latest~N`), or a run and a graph.

    Graphs are compared in meaning and, given `verdicts` or `conversations`, on those too. `options` are
    the flags of `graph-engine diff`, with `_` for `-`. `out` saves the conversations that changed.
    With `labels`, the result's `fidelity` has each judge's and rate's NDR on both sides.
    `junit` saves the gates as JUnit XML.
    """
    check_out(out, verdicts, conversations, labels)
    settings = _resolved(options)
    if junit:
        _check_junit(Path(junit), settings, old, new, verdicts, conversations, labels)
    names = old, new
    old, new = (resolve_tag(side, settings.store) for side in names)
    if (settings.max_drop or settings.max_broken) and names[0] != names[1] and is_run(old) and is_run(new):
        _require_two_runs(str(old), str(new), settings)
    limits = ndr_limits(settings.max_drop)
    if labels is None:
        untried = _untried(limits, options)
        found = _compare(old, new, verdicts, conversations, progress, settings, _typed(options))
        return _finished(replace(found, warnings=(*found.warnings, *untried)), settings, out, junit)
    if verdicts is None and conversations is None and not (is_run(old) or is_run(new)):
        raise refuse("--labels has no verdicts to be compared with", _NEEDS_DATA)
    scoring = DiffLabels(labels, _graph(old, settings), _graph(new, settings), limits)
    found = _compare(old, new, verdicts, conversations, progress, settings, _typed(options))
    return _finished(scoring.added_to(found, settings.store), settings, out, junit)


def _require_two_runs(old: str, new: str, settings: DiffOptions) -> None:
    """When the candidate's run fails, `latest` is still the baseline, which would pass any gate."""
    with Store(settings.store, create=False) as store:
        if (run := find_run(store, old).id) == find_run(store, new).id:
            fix = "the new run may have failed: mend it and run it again"
            raise refuse(f"both sides are {run}, so the gate has nothing to compare", fix)


def _check_junit(path: Path, settings: DiffOptions, *inputs: object) -> None:
    require_not_input(path, *inputs)
    if path.is_dir():
        raise refuse(f"--junit names the folder `{path}`", "name a file, such as gate.xml")
    if not (settings.max_drop or settings.max_broken):
        raise refuse("--junit has no gate to report", "add --max-broken RATE=N or --max-drop RATE=X")


def _finished(found: Diff, settings: DiffOptions, out: str | Path | None, junit: str | Path | None) -> Diff:
    found = settle_gates(found, settings)
    if junit:
        write_text(Path(junit), diff_junit(found))
    return written(found, out)


def _untried(limits: Collection[str], options: Mapping[str, Any]) -> list[str]:
    """A limit on NDR needs labels. One in the project file must not stop every diff that has none."""
    if limits and "max_drop" in _typed(options):
        raise refuse("--max-drop limits an NDR, which only labels can measure", "add --labels TABLE")
    return [
        f"the project file's limit on `{name}{NDR_SUFFIX}` was not tried: add --labels" for name in limits
    ]


def _graph(side: GraphSource, settings: DiffOptions) -> Graph:
    if not is_run(side):
        return decider_for(side).graph
    with Store(settings.store, create=False) as store:
        return run_graph(store, find_run(store, str(side)).id)


def _compare(
    old: GraphSource,
    new: GraphSource,
    verdicts: str | Path | pl.DataFrame | None,
    conversations: Source | None,
    progress: Progress | None,
    settings: DiffOptions,
    given: set[str],
) -> Diff:
    _refuse_unused(given, {"fail_under", "fail_over"}, "in a diff", "use --max-drop RATE=X")
    settings = _without_ndr_limits(settings)
    if verdicts is not None and conversations is not None:
        raise refuse("--verdicts and --conversations are both given", "leave out one")
    if is_run(old) or is_run(new):
        if verdicts is not None or conversations is not None:
            fix = "leave out --verdicts and --conversations, or name two graphs"
            raise refuse("a run brings its own conversations", fix)
        return _of_runs(old, new, settings, given, progress)
    before, after = decider_for(old), decider_for(new)
    if verdicts is not None or conversations is not None:
        require_drops(before.graph, after.graph, settings)
    if conversations is not None:
        return _on_conversations([before, after], conversations, settings, progress)
    _refuse_unused(given, _READING | _JUDGING, "without --conversations", "leave it out, or add them")
    if verdicts is not None:
        design = RateOptions(weight=settings.weight, cluster=settings.cluster)
        was, now = (decide_table(side, verdicts, design) for side in (before, after))
        return diff_results(was, now, settings)
    _refuse_unused(given, _MEASURING, "with no conversations to compare on", _NEEDS_DATA)
    warnings = [str(warning) for side in (before, after) for warning in side.graph.warnings]
    for gate in (name for name in ("max_drop", "max_broken") if getattr(settings, name)):
        warnings.append(f"the project file's `{gate}` was not tried: {_NEEDS_DATA}")
    return replace(Meaning(before, after).diff(), warnings=tuple(dict.fromkeys(warnings)))


def plan_on_run(run: str, graph: GraphSource, progress: Progress | None, options: Mapping[str, Any]) -> Plan:
    """What the diff of a stored run and a graph would cost."""
    given, settings = _typed(options), _ungated(_without_ndr_limits(_resolved(options)))
    _refuse_unused(given, _READING, *_ON_A_RUN)
    with Store(settings.store, create=False) as store:
        stored = load_result(store, run).run
        assert stored
        return wait_for(Rejudging(store, stored, decider_for(graph), settings, given).plan(progress))


def _typed(options: Mapping[str, Any]) -> set[str]:
    return {name for name, value in options.items() if value is not None}


def _without_ndr_limits(settings: DiffOptions) -> DiffOptions:
    """They are tried apart from the limits on rates."""
    of_rates = {name: limit for name, limit in settings.max_drop.items() if not name.endswith(NDR_SUFFIX)}
    return settings.model_copy(update={"max_drop": of_rates})


def _resolved(options: Mapping[str, Any]) -> DiffOptions:
    """The project file's other gates are on a run's rates, not on changes."""
    return resolve(DiffOptions, {**options, "fail_under": {}, "fail_over": {}}, gates=["max_drop"])


def _ungated(settings: DiffOptions) -> DiffOptions:
    return settings.model_copy(update={"gate_slices": False})


def is_run(side: GraphSource) -> bool:
    return isinstance(side, str) and bool(RUN_REFERENCE.fullmatch(side))


def _refuse_unused(given: set[str], unused: Collection[str], when: str, fix: str) -> None:
    for name in sorted(given.intersection(unused)):
        raise refuse(f"--{name.replace('_', '-')} has no effect {when}", fix)


def _on_conversations(
    deciders: list[Decider], conversations: Source, settings: DiffOptions, progress: Progress | None
) -> Diff:
    with Store(settings.store) as store:
        runs = wait_for(judge_conversations(store, deciders, conversations, _ungated(settings), progress))
        old, new = (load_result(store, run, decider=one) for run, one in zip(runs, deciders, strict=True))
        return _charged(diff_results(old, new, settings, store), old, new)


def _of_runs(
    old: GraphSource, new: GraphSource, settings: DiffOptions, given: set[str], progress: Progress | None
) -> Diff:
    _refuse_unused(given, _READING, *_ON_A_RUN)
    with Store(settings.store, create=False) as store:
        runs = [load_result(store, str(side)) for side in (old, new) if is_run(side)]
        if len(runs) == 2:
            _refuse_unused(given, _JUDGING, "on two stored runs", "name a graph as one side, to judge again")
            require_drops(runs[0].graph, runs[1].graph, settings)
            return diff_results(runs[0], runs[1], settings, store)
        [stored], decider = runs, decider_for(new if is_run(old) else old)
        require_drops(stored.graph, decider.graph, settings)
        assert stored.run
        again = Rejudging(store, stored.run, decider, _ungated(settings), given)
        fresh = load_result(store, wait_for(again.judge(progress)), decider=decider)
        before, after = (stored, fresh) if is_run(old) else (fresh, stored)
        found = diff_results(before, after, settings, store)
        return replace(_charged(found, fresh), warnings=(*again.warnings, *found.warnings))


def _charged(found: Diff, *made: Result) -> Diff:
    """With the calls and tokens of the runs that were made for it."""
    runs = [result.run for result in made if result.run]
    calls, usage = sum((run.calls for run in runs), Calls()), sum((run.usage for run in runs), Usage())
    return replace(found, calls=calls, usage=usage)
