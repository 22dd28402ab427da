"""Ray's workers, as the command that started them sees them."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from operator import attrgetter
from typing import Any

import ray
from ray.exceptions import RayActorError

from graph_engine.errors import RunStopped, refuse
from graph_engine.models.bill import Bill
from graph_engine.models.usage import Usage
from graph_engine.options.settings import Settings
from graph_engine.running.intake import ReadyConversation
from graph_engine.running.pipeline import Work
from graph_engine.running.ray.worker import Job, Report, Worker

REPORT_SECONDS = 0.1
_START_SECONDS = 300
_LAST_WRITE_SECONDS = 60


class WorkerHandle:
    """One worker process, with its latest report."""

    def __init__(self, share: Settings) -> None:
        self.share = share
        self.usage, self.bill, self.dollars = Usage(), Bill(), 0.0
        self.work: dict[int, Work] = {}
        """For each chunk that it holds."""
        self.has_budget = True
        self._actor: Any = ray.remote(num_cpus=1, scheduling_strategy="SPREAD")(Worker).remote()
        self._started = False
        self._listening = asyncio.create_task(self._listen())

    async def judge(self, job: Job, number: int, items: list[ReadyConversation]) -> Report | None:
        """None if the worker was lost."""
        await self._wait_until_started()
        try:
            report: Report = await self._actor.judge.remote(self.share, job, number, items)
        except RayActorError:
            return None
        self._note(report)
        return report

    async def stop(self, *, at_once: bool) -> None:
        with suppress(RayActorError, TimeoutError):
            if self._started:
                async with asyncio.timeout(_LAST_WRITE_SECONDS if at_once else None):
                    self._note(await self._actor.stop.remote(at_once=at_once))

    def dismiss(self) -> None:
        self._listening.cancel()
        ray.kill(self._actor)

    async def _wait_until_started(self) -> None:
        try:
            async with asyncio.timeout(_START_SECONDS):
                while not self._started:
                    await self._actor.report.remote()
                    self._started = True
        except TimeoutError:
            fix = "each needs a free CPU: lower --workers"
            raise RunStopped(f"Ray found no room for a worker in {_START_SECONDS} s\n  {fix}") from None
        except RayActorError as error:
            fix = "install agent-graph-engine[ray,postgres] on every machine"
            raise refuse(f"a Ray worker cannot start: {error}", fix) from error

    async def _listen(self) -> None:
        with suppress(RayActorError):
            while True:
                self._note(await self._actor.report.remote())
                await asyncio.sleep(REPORT_SECONDS)

    def _note(self, report: Report) -> None:
        # Reports can overtake one another.
        progress = attrgetter("requests", "tokens", "unmetered")
        if progress(report.usage) >= progress(self.usage):
            self.usage, self.bill, self.dollars = report.usage, report.bill, report.dollars
        self.work.update((number, work) for number, work in report.work.items() if number in self.work)


async def stop_all(handles: Sequence[WorkerHandle], *, at_once: bool) -> None:
    await asyncio.gather(*(handle.stop(at_once=at_once) for handle in handles))
