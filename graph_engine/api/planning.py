"""What a run or a diff would cost, before anything is paid for."""

from typing import Unpack

from graph_engine.api.diffing import is_run, plan_on_run
from graph_engine.api.graphs import GraphSource, decider_for
from graph_engine.api.scoring import score_settings
from graph_engine.api.sync import wait_for
from graph_engine.api.tags import resolve_tag
from graph_engine.definitions.graph import Graph
from graph_engine.definitions.loading.rubric_file import is_rubric, load_rubric
from graph_engine.errors import refuse
from graph_engine.options.keywords import DiffKeywords, PlanKeywords, RunKeywords, keys
from graph_engine.options.project import resolve, warn_ignored
from graph_engine.options.settings import Settings
from graph_engine.planning.plan import Plan, plan_runs, plan_scores
from graph_engine.running.lifecycle import Progress
from graph_engine.running.sources import Source


def plan(
    graph: GraphSource,
    conversations: Source | None = None,
    *,
    against: GraphSource | None = None,
    progress: Progress | None = None,
    **options: Unpack[PlanKeywords],
) -> Plan:
    """The calls, tokens and money that `run` needs with these arguments; with `against`, that a diff needs.

    One side of a diff may be a stored run, which brings its conversations. Given a rubric in place of a
    graph, it plans `score`. It sends nothing, needs no key, and leaves the store as it is.
    """
    sides = [side for side in (graph, against) if side is not None]
    if against is not None:
        sides = [resolve_tag(side, options.get("store")) for side in sides]
        warn_ignored(options, keys(RunKeywords) - keys(DiffKeywords), "on the plan of a diff")
    if any(map(is_run, sides)):
        graphs = [side for side in sides if not is_run(side)]
        if conversations is not None or not graphs:
            raise refuse(
                "a stored run is planned against a graph, with no files", "write `plan RUN --against GRAPH`"
            )
        return plan_on_run(str(next(filter(is_run, sides))), graphs[0], progress, options)
    if conversations is None:
        raise refuse("there are no conversations to plan for", "name their files after the graph")
    if against is None and not isinstance(graph, Graph) and is_rubric(graph):
        warn_ignored(options, ["encoder"], "on grades, which need an endpoint")
        return wait_for(plan_scores(load_rubric(graph), conversations, score_settings(options), progress))
    settings = resolve(Settings, options)
    if against is None:
        warn_ignored(options, keys(DiffKeywords) - keys(RunKeywords), "on the plan of a run")
    deciders = [decider_for(one) for one in sides]
    return wait_for(plan_runs(deciders, conversations, settings, progress))
