"""Judging a stream of conversations, a bounded number at a time."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any

from graph_engine.errors import Problem
from graph_engine.judging.assignments import Assignments
from graph_engine.judging.calls import Calls
from graph_engine.judging.conversation_judging import ConversationJudging
from graph_engine.judging.judge_input import JudgeInput
from graph_engine.judging.judge_result import JudgeResult
from graph_engine.logic.decider import Decider
from graph_engine.models.usage import Usage
from graph_engine.results.judged import judged_row, transcript_row
from graph_engine.running.facts import evidence_for
from graph_engine.running.intake import ReadyConversation
from graph_engine.running.lazy import judge_lazily
from graph_engine.store import schema
from graph_engine.store.answers import Recorder, recording
from graph_engine.store.database import Store
from graph_engine.verdict import Verdict

_BATCH = 16
"""No call starts until the first batch has its evidence, so it is small."""


@dataclass
class Work:
    """What judging has done so far."""

    conversations: int = 0
    calls: Calls = field(default_factory=Calls)
    failures: Counter[str] = field(default_factory=Counter)
    disagreement: Counter[str] = field(default_factory=Counter)

    def count(self, judge_results: dict[str, JudgeResult]) -> None:
        self.conversations += 1
        self.disagreement.update(
            name for name, judge_result in judge_results.items() if judge_result.disputed
        )
        failed = {
            key: judgment.cause or "error"
            for name, judge_result in judge_results.items()
            for key, judgment in [(answer.key, answer.judgment) for answer in judge_result.answers]
            or [(judge_result.asks_key or name, judge_result.judgment)]
            if judgment.verdict is Verdict.ERROR
        }
        self.failures.update(failed.values())


@dataclass(frozen=True)
class Done:
    work: Work
    usage: Usage
    warnings: tuple[Problem, ...] = ()


@dataclass
class _Transcript:
    """Shared by conversations with the same transcript. They take turns, so the later ones pay nothing."""

    answers: dict[str, Any] = field(default_factory=dict)
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    users: int = 0


@dataclass
class Pipeline:
    store: Store
    run: str
    assignments: Assignments
    evidence_budget: int
    lazy: Decider | None = None
    """With a decider, only the judges that can still change its decision are asked."""
    batched: bool = False
    """Whether requests go to files. Conversations then go one by one, so that their requests are adjacent."""
    on_progress: Callable[[Work], None] = lambda work: None
    work: Work = field(default_factory=Work)
    _open: dict[str, _Transcript] = field(default_factory=dict)

    async def judge(self, items: Iterable[ReadyConversation]) -> None:
        """After a failure nothing new starts, but the calls in flight finish and are stored."""
        models = {voter.model for assignment in self.assignments.values() for voter in assignment.voters}
        window = 1 if self.batched else sum(model.concurrency for model in models) + 1
        active: set[asyncio.Task[None]] = set()
        async with recording(self.store, self.run) as recorder:
            try:
                source = iter(items)
                while batch := await self._next_batch(source, recorder):
                    for item, judge_input in batch:
                        await _drain(active, window - 1, recorder)
                        active.add(asyncio.create_task(self._judge_one(item, judge_input, recorder)))
                await _drain(active, 0, recorder)
            except asyncio.CancelledError:
                for task in active:
                    task.cancel()
                raise
            finally:
                await asyncio.gather(*active, return_exceptions=True)

    async def _next_batch(
        self, items: Iterator[ReadyConversation], recorder: Recorder
    ) -> list[tuple[ReadyConversation, JudgeInput]]:
        batch = await asyncio.to_thread(self._prepare, items)
        digests = [item.conversation.digest for item, _ in batch]
        # Held before the store is read, so that each earlier answer is either here or already written.
        for digest in digests:
            self._open.setdefault(digest, _Transcript()).users += 1
        for digest, answers in (await recorder.answers(digests)).items():
            self._open[digest].answers.update(answers)
        return batch

    def _prepare(self, items: Iterator[ReadyConversation]) -> list[tuple[ReadyConversation, JudgeInput]]:
        return [
            (item, judge_input_for(self.store, item, self.evidence_budget)) for item in islice(items, _BATCH)
        ]

    async def _judge_one(self, item: ReadyConversation, judge_input: JudgeInput, recorder: Recorder) -> None:
        digest = item.conversation.digest
        transcript, filed = self._open[digest], transcript_row(self.run, item.conversation)
        if not self.batched:
            recorder.file(filed)
        async with transcript.turn:
            cache = recorder.cache(digest, transcript.answers, of=filed)
            judging = ConversationJudging(judge_input, self.assignments, cache, self.work.calls)
            await (
                judge_lazily(judging, self.assignments, self.lazy)
                if self.lazy
                else judging.judge(self.assignments)
            )
        if not (self.batched and judging.waiting):
            row = judged_row(
                self.run, item.conversation, item.weight, judge_input.evidence, judging.judge_results
            )
            recorder.add(schema.judged, row, of=filed)
        transcript.users -= 1
        if not transcript.users:
            del self._open[digest]
        self.work.count(judging.judge_results)
        self.on_progress(self.work)


def judge_input_for(store: Store, item: ReadyConversation, budget: int) -> JudgeInput:
    if not item.snapshot:
        return JudgeInput(item.conversation)
    evidence = evidence_for(store.context, item.conversation, item.snapshot, budget)
    return JudgeInput(item.conversation, evidence, partial(store.context.data, item.snapshot))


async def _drain(active: set[asyncio.Task[None]], most: int, recorder: Recorder) -> None:
    """Wait until at most this many are active, and raise the first failure."""
    while len(active) > most:
        done, _ = await asyncio.wait(active, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            active.remove(task)
            task.result()
    recorder.require_health()
