"""Judging on Ray. Workers write to the store themselves, and send back only counts."""

import asyncio
import re
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from itertools import count
from math import ceil

from graph_engine.errors import GraphEngineError, InputError, Problem, RunStopped, refuse
from graph_engine.judging.assignments import Assignments
from graph_engine.logic.decider import Decider
from graph_engine.models.bill import Bill
from graph_engine.models.settings import EndpointSettings
from graph_engine.models.usage import Usage, dollars
from graph_engine.options.settings import Settings
from graph_engine.running.intake import Intake, ReadyConversation
from graph_engine.running.model_pool import ModelPool
from graph_engine.running.pipeline import Done, Work
from graph_engine.running.ray.chunks import Chunks
from graph_engine.running.ray.connection import cluster
from graph_engine.running.ray.handles import REPORT_SECONDS, WorkerHandle, stop_all
from graph_engine.running.ray.shares import left_of, share_of
from graph_engine.running.ray.worker import Job, Report, endpoint_models, job_for
from graph_engine.store.database import Store
from graph_engine.store.runs import require_run, take_back

_WORKERS = 2
_CHUNK = 64
_CHUNKS_EACH = 2  # While one drains, the next keeps the endpoint busy.
_MOST_LOSSES = 3
_SPENT = re.compile(r"^the budget of (?:[\d,]+ (calls|tokens)|\$[\d,.]+)")


@asynccontextmanager
async def on_ray(
    store: Store, pool: ModelPool, run_assignments: list[Assignments], settings: Settings
) -> AsyncIterator["_RayExecutor"]:
    workers = settings.workers or _WORKERS
    for model in dict.fromkeys(model for one in run_assignments for model in endpoint_models(one)):
        if model.concurrency < workers:
            message = (
                f"{workers} workers cannot share the concurrency of {model.concurrency} of `{model.name}`"
            )
            raise refuse(message, "lower --workers, or raise --concurrency")
        await _warn_of_dropped_parameters(model.endpoint.settings)
    settings = settings.model_copy(update={"store": store.location})
    with cluster(settings.ray_address, workers):
        handles = [WorkerHandle(share_of(settings, index, workers)) for index in range(workers)]
        executor = _RayExecutor(store, pool, settings, handles)
        try:
            yield executor
        finally:
            try:
                await stop_all(handles, at_once=True)
            finally:
                executor.gather_bills()
                for handle in handles:
                    handle.dismiss()


@dataclass
class _RayExecutor:
    store: Store
    pool: ModelPool
    settings: Settings
    handles: list[WorkerHandle]
    lost: list[WorkerHandle] = field(default_factory=list)

    @property
    def usage(self) -> Usage:
        return sum((handle.usage for handle in (*self.handles, *self.lost)), Usage())

    async def judge(
        self,
        run: str,
        decider: Decider,
        assignments: Assignments,
        intake: Intake,
        on_progress: Callable[[int], None],
    ) -> Done:
        before, lost = self.usage, len(self.lost)
        job = job_for(run, decider.graph, assignments, self.pool.templates)
        work = await _Dispatch(self, job, Chunks(intake, self._chunk_size(assignments, intake))).finish(
            on_progress
        )
        self.gather_bills()
        warnings = (_undercount(len(self.lost) - lost),) if len(self.lost) > lost else ()
        return Done(work, self.usage.since(before), warnings)

    def gather_bills(self) -> None:
        self.pool.budget.bill = sum((handle.bill for handle in (*self.handles, *self.lost)), Bill())

    def replace(self, handle: WorkerHandle) -> None:
        if handle in self.handles:
            handle.dismiss()
            self.lost.append(handle)
            left = left_of(handle.share, handle.usage, handle.dollars)
            self.handles[self.handles.index(handle)] = WorkerHandle(left)

    def _chunk_size(self, assignments: Assignments, intake: Intake) -> int:
        """Enough to fill a worker's requests, and few enough that every worker gets some."""
        at_once = sum(model.concurrency for model in endpoint_models(assignments)) // len(self.handles)
        return min(max(_CHUNK, at_once), ceil(len(intake) / len(self.handles) / _CHUNKS_EACH))


class _Dispatch:
    """One run's chunks. One that a worker could not finish goes to another, who reuses its answers."""

    def __init__(self, executor: _RayExecutor, job: Job, chunks: Chunks) -> None:
        self._executor = executor
        self._job = job
        self._chunks = chunks
        self._numbers = count()
        self._out: dict[asyncio.Task[Report | None], tuple[WorkerHandle, int, list[ReadyConversation]]] = {}
        self._losses: Counter[str] = Counter()
        self._work = Work()

    async def finish(self, on_progress: Callable[[int], None]) -> Work:
        try:
            while self._hand_out():
                done, _ = await asyncio.wait(
                    self._out, timeout=REPORT_SECONDS, return_when=asyncio.FIRST_COMPLETED
                )
                for task in done:
                    self._take_in(task)
                on_progress(self._conversations)
        except GraphEngineError:
            await stop_all(self._executor.handles, at_once=False)
            raise
        finally:
            for task in self._out:
                task.cancel()
            await asyncio.gather(*self._out, return_exceptions=True)
        self._work.calls.reused = max(0, self._work.calls.reused)
        return self._work

    @property
    def _conversations(self) -> int:
        return self._work.conversations + sum(
            handle.work[number].conversations for handle, number, _ in self._out.values()
        )

    def _hand_out(self) -> bool:
        """Whether any chunk is out."""
        for held in range(_CHUNKS_EACH):
            for handle in self._executor.handles:
                if handle.has_budget and len(handle.work) == held and (items := self._chunks.take()):
                    number = next(self._numbers)
                    handle.work[number] = Work()
                    self._out[asyncio.create_task(handle.judge(self._job, number, items))] = (
                        handle,
                        number,
                        items,
                    )
        return bool(self._out)

    def _take_in(self, task: asyncio.Task[Report | None]) -> None:
        handle, number, items = self._out.pop(task)
        report, last_report = task.result(), handle.work.pop(number)
        if report is None:
            self._count_loss(items)
            self._executor.replace(handle)
            self._put_back(items, last_report)
        elif report.error:
            self._retire(handle, report.error)
            self._put_back(items, report.work[number])
        else:
            self._chunks.finish(items)
            self._add(report.work[number])

    def _retire(self, handle: WorkerHandle, error: GraphEngineError) -> None:
        """Others may go on when one worker's share of the budget is spent. Any other error stops them all."""
        if isinstance(error, InputError):
            # A worker that starts after the run was deleted cannot tell this from having the wrong store.
            with self._executor.store.reading() as connection:
                require_run(connection, self._job.run)
            raise InputError(Problem("a Ray worker cannot go on:"), *error.problems)
        if not (spent := _SPENT.match(str(error))):
            raise error
        handle.has_budget = False
        if not any(other.has_budget for other in self._executor.handles):
            whole = getattr(self._executor.settings, f"max_{spent[1] or 'cost'}")
            limit = f"{whole:,} {spent[1]}" if spent[1] else f"{dollars(whole)}, shared among the workers,"
            raise RunStopped(_SPENT.sub(f"the budget of {limit}", str(error)))

    def _count_loss(self, items: list[ReadyConversation]) -> None:
        self._losses.update(item.conversation.id for item in items)
        if max(self._losses.values()) >= _MOST_LOSSES:
            what = f"Ray lost {_MOST_LOSSES} workers on the same conversations"
            raise RunStopped(f"{what}\n  check the workers' memory, and Ray's logs")

    def _put_back(self, items: list[ReadyConversation], begun: Work) -> None:
        # Or a row with a failed call would stay, while the counts told of its second, successful try.
        take_back(self._executor.store, self._job.run, [item.conversation.id for item in items])
        self._chunks.put_back(items)
        self._work.calls.made += begun.calls.made
        # The next worker will find these answers stored, but it is this run that paid for them.
        self._work.calls.reused -= max(0, begun.calls.made - begun.calls.failed)

    def _add(self, work: Work) -> None:
        self._work.conversations += work.conversations
        self._work.calls += work.calls
        self._work.failures += work.failures
        self._work.disagreement += work.disagreement


async def _warn_of_dropped_parameters(endpoint: EndpointSettings | None) -> None:
    """A provider's transport does so when it is opened, but a worker's warnings never reach the user."""
    if endpoint and endpoint.parameters and not endpoint.is_compatible:
        from graph_engine.models.providers.transport import ProviderTransport

        await ProviderTransport(endpoint).close()


def _undercount(lost: int) -> Problem:
    message = f"Ray workers that were lost, and whose conversations others judged: {lost}"
    return Problem(message, "the rates are whole, but the calls and tokens lack those workers' last moments")
