"""Another graph on a stored run's conversations, with the snapshots and weights that the run had."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from context_store import ContextStore
from graph_engine.conversations.transcript import Conversation
from graph_engine.diffing.pairs import DiffOptions
from graph_engine.errors import Problem, refuse
from graph_engine.judging.assignments import Assignments
from graph_engine.judging.descriptions import is_custom
from graph_engine.logic.decider import Decider
from graph_engine.options.project import validate
from graph_engine.options.settings import ReadOptions, SelectOptions
from graph_engine.planning.plan import DryRun, Plan, over_budget, planning_stores
from graph_engine.results.judged import read_judged
from graph_engine.results.lost import lost_in_reading
from graph_engine.results.run_info import RunInfo
from graph_engine.running.facts import Facts, needs_facts
from graph_engine.running.intake import Intake, ReadyConversation
from graph_engine.running.lifecycle import Progress
from graph_engine.running.model_pool import ModelPool
from graph_engine.running.run import assignments_for, record_runs
from graph_engine.store.database import Store
from graph_engine.store.runs import find_run

_INHERITED = ("evidence_budget", "trials", "lazy", *SelectOptions.model_fields)
_FACTS = ("context", "as_of")
_AS_STORED = dict(ReadOptions()) | dict(SelectOptions())


class Rejudging:
    """Only the options that the caller `typed` take the place of the run's own; defaults never do."""

    def __init__(
        self, store: Store, run: RunInfo, decider: Decider, settings: DiffOptions, typed: Collection[str]
    ) -> None:
        self._store, self._run, self._decider = store, run, decider
        self._any_model = "model" in typed
        own = validate(DiffOptions, {name: value for name, value in run.options.items() if value is not None})
        self._pinned = not any(name in typed for name in _FACTS) and _has_snapshots(store, run.id)
        kept = {
            name: getattr(own, name) for name in (*_INHERITED, *_FACTS * self._pinned) if name not in typed
        }
        recorded = find_run(store, run.id).setup["design"]
        design = {name: getattr(settings, name) or value for name, value in recorded.items()}
        self._settings = settings.model_copy(update=kept | design)
        self.warnings = [
            f"the project file's `{name}` is not applied: {run.id} keeps its own, unless a flag is given"
            for name, value in kept.items()
            if name in settings.model_fields_set and getattr(settings, name) != value
        ]

    async def judge(self, progress: Progress | None) -> str:
        """Make a run of the graph on the conversations of the stored one. Returns its id."""
        async with ModelPool(self._settings) as pool:
            graph_assignments = [(self._decider, self._assignments(pool))]
            pool.require_keys()
            with self._intake(self._store.context) as intake:
                intake.take(intake.conversations(self._store, self._run.id))
                intake.left_out.update(lost_in_reading(self._run.left_out))
                [made] = await record_runs(
                    self._store, graph_assignments, pool, intake, self._settings, progress
                )
                return made

    async def plan(self, progress: Progress | None) -> Plan:
        """What `judge` would cost."""
        settings, graph = self._settings, self._decider.graph
        async with ModelPool(settings) as pool:
            assignments = self._assignments(pool)
            dry_run = DryRun([self._decider], [assignments], settings)
            with planning_stores(settings) as (store, holder), self._intake(holder.context) as intake:
                intake.take(intake.conversations(store, self._run.id))
                await dry_run.judge(intake, store, holder, progress)
            warnings = [
                *graph.warnings,
                *pool.warnings(assignments),
                *intake.warnings,
                *map(Problem, self.warnings),
            ]
        return dry_run.plan((graph,), intake, [*warnings, *over_budget(dry_run.needs, pool)])

    def _assignments(self, pool: ModelPool) -> Assignments:
        assignments = assignments_for(self._decider.graph, pool, self._settings)
        if not self._any_model:
            _require_same_models(self._run, pool.describe(assignments))
        return assignments

    def _intake(self, context: ContextStore) -> "_StoredIntake":
        return _StoredIntake(
            context, self._decider, self._settings.model_copy(update=_AS_STORED), self._pinned
        )


class _StoredIntake(Intake):
    def __init__(self, context: ContextStore, decider: Decider, settings: DiffOptions, pinned: bool) -> None:
        judges = [use.judge for use in decider.graph.judges.values()]
        facts = Facts(context, settings) if needs_facts(judges) and not pinned else None
        super().__init__(judges, facts, settings)
        self._keeps_snapshots = pinned and needs_facts(judges)
        self._stored: dict[str, tuple[str | None, float | None]] = {}

    def __iter__(self) -> Iterator[ReadyConversation]:
        for item in super().__iter__():
            snapshot, weight = self._stored[item.conversation.id]
            yield replace(item, snapshot=snapshot if self._keeps_snapshots else item.snapshot, weight=weight)

    def conversations(self, store: Store, run: str) -> Iterator[Conversation]:
        for judged in read_judged(store, run):
            snapshot = judged.bundle["snapshot"] if judged.bundle else None
            self._stored[judged.conversation.id] = snapshot, judged.weight
            yield judged.conversation


def _has_snapshots(store: Store, run: str) -> bool:
    return any(judged.bundle for judged in read_judged(store, run))


def _require_same_models(run: RunInfo, models: Mapping[str, Mapping[str, Any]]) -> None:
    """A stored address is never called unasked, and a default must not pass for the run's model."""
    had = [{**model, "judges": None} for model in run.models.values()]
    if had and (others := [name for name, model in models.items() if {**model, "judges": None} not in had]):
        message = (
            f"{run.id} was judged by {', '.join(run.models)}, not by {', '.join(others)} as it is set up now"
        )
        again = "give the run's --model and --base-url"
        if any(map(is_custom, had)):
            again = "call `diff` from Python with the run's own object as `model=`"
        raise refuse(message, f"{again}, or name another model to compare them")
