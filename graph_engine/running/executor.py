"""Where a run's conversations are judged: in this process, or on Ray."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Protocol

from graph_engine.errors import refuse
from graph_engine.judging.assignments import Assignments
from graph_engine.logic.decider import Decider
from graph_engine.options.settings import Settings
from graph_engine.running.intake import Intake
from graph_engine.running.model_pool import ModelPool
from graph_engine.running.pipeline import Done, Pipeline
from graph_engine.store.database import Store


class Executor(Protocol):
    """The runs that it judges share one budget."""

    async def judge(
        self,
        run: str,
        decider: Decider,
        assignments: Assignments,
        intake: Intake,
        on_progress: Callable[[int], None],
    ) -> Done: ...


@dataclass
class _Local:
    store: Store
    pool: ModelPool
    settings: Settings

    async def judge(
        self,
        run: str,
        decider: Decider,
        assignments: Assignments,
        intake: Intake,
        on_progress: Callable[[int], None],
    ) -> Done:
        lazy = decider if self.settings.lazy else None
        budget, batched = self.settings.evidence_budget, bool(self.pool.batch)
        pipeline = Pipeline(self.store, run, assignments, budget, lazy, batched)
        pipeline.on_progress = lambda work: on_progress(work.conversations)
        before = self.pool.usage
        await pipeline.judge(intake)
        return Done(pipeline.work, self.pool.usage.since(before))


def require_executor(store: Store, settings: Settings) -> None:
    if settings.executor == "local":
        if settings.ray_address or settings.workers:
            _refuse_flags_for_ray(settings)
    elif settings.batch or settings.batch_dir:
        raise refuse(
            f"{settings.batch_flag} writes its files from one process, not from Ray", "give --executor local"
        )
    elif own := [name for name, model in settings.models.items() if model.custom is not None]:
        message = f"your own model `{own[0]}` lives in this process, and Ray's workers cannot call it"
        raise refuse(message, 'give executor="local", or serve the model as an OpenAI-compatible endpoint')
    elif settings.ray_address and not store.is_shared:
        message = f"a cluster's machines cannot share the SQLite file {store.name}"
        raise refuse(message, "give --store postgresql://..., or leave out --ray-address")
    elif not find_spec("ray"):
        raise refuse("--executor ray needs Ray", "install the `ray` extra of agent-graph-engine")


def _refuse_flags_for_ray(settings: Settings) -> None:
    # `--executor local` sets aside a project file's cluster. Leaving the flag out is a slip.
    if "executor" not in settings.model_fields_set:
        raise refuse("--ray-address and --workers have no effect here", "add --executor ray")


def open_executor(
    store: Store, pool: ModelPool, run_assignments: list[Assignments], settings: Settings
) -> AbstractAsyncContextManager[Executor]:
    if settings.executor == "local":
        return nullcontext(_Local(store, pool, settings))
    from graph_engine.running.ray.executor import on_ray

    return on_ray(store, pool, run_assignments, settings)
