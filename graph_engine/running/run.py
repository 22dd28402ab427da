"""A run: read, check, judge, store, decide, tally."""

from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from itertools import chain
from typing import Any

from graph_engine.definitions.graph import Graph
from graph_engine.definitions.judge import Judge
from graph_engine.definitions.stored import dump_graph
from graph_engine.errors import Problem, refuse
from graph_engine.judging.assignments import Assignments
from graph_engine.judging.rule_code import source_digests
from graph_engine.logic.decider import Decider
from graph_engine.models.bill import Bill
from graph_engine.models.budget import Budget
from graph_engine.options.settings import Settings
from graph_engine.results.gates import require_gates
from graph_engine.running.executor import open_executor, require_executor
from graph_engine.running.facts import Facts, needs_facts
from graph_engine.running.intake import Intake
from graph_engine.running.lifecycle import OpenRun, Progress, stored_run
from graph_engine.running.model_pool import ModelPool
from graph_engine.running.pipeline import Done
from graph_engine.running.sources import Source
from graph_engine.store.database import Store
from graph_engine.store.runs import Subject

_RECORDED = {"since", "until", "sample", "seed", "stratify", "as_of", "evidence_budget", "trials", "lazy"}


async def judge_conversations(
    store: Store,
    deciders: Sequence[Decider],
    source: Source,
    settings: Settings,
    progress: Progress | None = None,
    tag: str | None = None,
    budget: Budget | None = None,
) -> list[str]:
    """Make a run of each graph on the same conversations and snapshots. Returns the runs' ids.

    Every graph, model and record is checked before the first call.
    """
    require_executor(store, settings)
    async with ModelPool(settings, budget=budget) as pool:
        graph_assignments = [
            (decider, assignments_for(decider.graph, pool, settings)) for decider in deciders
        ]
        pool.require_keys()
        judges = [use.judge for decider in deciders for use in decider.graph.judges.values()]
        with open_intake(store, judges, settings) as intake:
            intake.take(source)
            return await record_runs(store, graph_assignments, pool, intake, settings, progress, tag)


def assignments_for(graph: Graph, pool: ModelPool, settings: Settings) -> Assignments:
    require_gates(graph, settings)
    for name in settings.judges.keys() & graph.judges.keys() - graph.asked.keys():
        asked = graph.asked_as[name]
        message = f"a model is chosen for `{name}`, which only reads the verdict of `{asked}`"
        raise refuse(message, f"choose it for `{asked}`")
    return pool.assignments(graph.asked)


def open_intake(store: Store, judges: Collection[Judge], settings: Settings) -> Intake:
    return Intake(judges, Facts(store.context, settings) if needs_facts(judges) else None, settings)


async def record_runs(
    store: Store,
    graph_assignments: Sequence[tuple[Decider, Assignments]],
    pool: ModelPool,
    intake: Intake,
    settings: Settings,
    progress: Progress | None,
    tag: str | None = None,
) -> list[str]:
    """Judge conversations that are already checked, as one stored run for each graph. Returns their ids."""
    require_executor(store, settings)
    start_job(pool, [decider.graph.fingerprint for decider, _ in graph_assignments], intake)
    runs = []
    async with open_executor(
        store, pool, [assignments for _, assignments in graph_assignments], settings
    ) as executor:
        with ExitStack() as unfinished:
            for decider, assignments in graph_assignments:
                subject, setup = _subject(decider.graph), _setup(assignments, pool, settings, tag)
                if digests := source_digests(decider.graph):
                    setup["rules"] = digests
                ids = (item.conversation.id for item in intake)
                run = unfinished.enter_context(stored_run(store, subject, setup, ids, len(intake), progress))
                before = pool.budget.bill.copy()
                done = await executor.judge(run.id, decider, assignments, intake, run.report)
                warnings = [*decider.graph.warnings, *pool.warnings(assignments)]
                run.outcome = outcome_of(done, pool.budget.bill.since(before), intake, warnings)
                runs.append(run)
                if not pool.batch:  # In a batch, no run finishes while another waits.
                    unfinished.close()
            finish_round(pool, runs)
    return [run.id for run in runs]


def start_job(pool: ModelPool, fingerprints: Sequence[str], intake: Intake) -> None:
    """The rounds of a batch are one job while they judge the same conversations by the same definitions."""
    if pool.batch:
        pool.batch.start_job(chain(fingerprints, (item.conversation.digest for item in intake)))


def finish_round(pool: ModelPool, runs: Sequence[OpenRun]) -> None:
    """Raise `BatchPending` if a request waits. Otherwise the runs warn of what was wrong with the results."""
    if pool.batch:
        warnings = dict.fromkeys(warning for run in runs for warning in run.outcome["warnings"])
        found = pool.batch.finish(pool.usage, list(warnings))
        for run in runs:
            # A later diff repeats a run's warnings, beside its own batch's cost and results.
            run.outcome["warnings"] += [f"{runs[-1].id}: {warning}" for warning in found]


def outcome_of(done: Done, bill: Bill, intake: Intake, warnings: Sequence[Problem]) -> dict[str, Any]:
    work = done.work
    return {
        "calls": asdict(work.calls),
        "usage": asdict(done.usage),
        "usage_by_judge": {name: asdict(usage) for name, usage in sorted(bill.judges.items())},
        "left_out": dict(sorted(intake.left_out.items())),
        "disagreement": dict(sorted(work.disagreement.items())),
        "failures": dict(sorted(work.failures.items())),
        "warnings": [
            str(warning) for warning in (*warnings, *intake.warnings, *done.warnings, *bill.warnings())
        ],
    }


def _subject(graph: Graph) -> Subject:
    return Subject("graph", graph.label, graph.fingerprint, dump_graph(graph))


def _setup(assignments: Assignments, pool: ModelPool, settings: Settings, tag: str | None) -> dict[str, Any]:
    """How the run was made. No key, and no URL that could hold one."""
    return {
        "models": pool.describe(assignments),
        "templates": pool.templates.sources,
        "design": settings.model_dump(include={"weight", "cluster"}),
        "options": settings.model_dump(mode="json", include=_RECORDED),
        **({"tag": tag} if tag else {}),
    }
