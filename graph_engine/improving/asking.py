"""The calls that an improvement makes, through the store's answers and any batch folder."""

import asyncio
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, cast

from pydantic import BaseModel

from graph_engine.definitions.judge import Judge
from graph_engine.fingerprint import fingerprint
from graph_engine.improving.labelled import Judgments, Labelled
from graph_engine.improving.private_text import PrivateText, words_of
from graph_engine.improving.rewrite_prompt import INSTRUCTIONS, Lesson, RewritePrompts, word_limit
from graph_engine.improving.search import Rewrite
from graph_engine.improving.version import as_written
from graph_engine.judging.assignments import Assignment
from graph_engine.judging.calls import Calls
from graph_engine.judging.conversation_judging import ConversationJudging
from graph_engine.judging.model import ChatModel, together
from graph_engine.models.settings import Prompt
from graph_engine.models.usage import WAITING, CallFailed
from graph_engine.running.lifecycle import Progress
from graph_engine.running.model_pool import ModelPool
from graph_engine.store.answers import AnswerCache
from graph_engine.verdict import Verdict

_SLACK = 1.25
"""Models count words badly, so a rewrite is refused only when it is this far over the limit."""


# The analysis comes first, so that a model thinks before it writes.
class RewriteReply(BaseModel):
    analysis: str
    guideline: str
    doubtful_cases: list[int]


def with_guideline(assignment: Assignment, guideline: str) -> Assignment:
    return assignment.with_judge(replace(assignment.judge, guideline=guideline))


@dataclass
class ModelAsking:
    pool: ModelPool
    assignment: Assignment
    rewriter: ChatModel
    prompts: RewritePrompts
    caches: Mapping[str, AnswerCache]
    """By the conversation's id."""
    progress: Progress | None = None
    calls: Calls = field(default_factory=Calls)
    failures: Counter[str] = field(default_factory=Counter)
    """By cause."""

    async def judge(self, guidelines: Sequence[str], part: Sequence[Labelled]) -> Mapping[str, Judgments]:
        assignments = {guideline: with_guideline(self.assignment, guideline) for guideline in guidelines}
        judgings = {
            one.id: ConversationJudging(one.input, assignments, self.caches[one.id], self.calls)
            for one in part
        }
        copies: dict[str, list[ConversationJudging]] = {}
        for one in part:
            copies.setdefault(one.digest, []).append(judgings[one.id])
        await self._judge_all(list(copies.values()), guidelines)
        found = {g: {id_: one.judge_results[g].judgment for id_, one in judgings.items()} for g in guidelines}
        causes = [
            j.cause or "error"
            for by_id in found.values()
            for j in by_id.values()
            if j.verdict is Verdict.ERROR
        ]
        self.failures.update([*causes, *(WAITING for one in judgings.values() if one.waiting)])
        self._stop_if_waiting()
        return found

    async def rewrite(self, lesson: Lesson) -> Sequence[Rewrite]:
        prompts, cases = self.prompts.build(lesson)
        rewrites = await together(self._rewrite(prompt, cases) for prompt in prompts)
        self._stop_if_waiting()
        return rewrites

    async def _judge_all(
        self, transcripts: Sequence[list[ConversationJudging]], names: Sequence[str]
    ) -> None:
        """Copies of a transcript take turns, so that the later ones pay nothing."""
        waiting, done = iter(transcripts), 0

        async def work() -> None:
            nonlocal done
            for copies in waiting:
                for judging in copies:
                    await judging.judge(names)
                self._report(done := done + 1, len(transcripts))
                await asyncio.sleep(0)  # Lets the recorder write, where no call has to wait.

        self._report(0, len(transcripts))
        at_once = 1 if self.pool.batch else max(voter.model.concurrency for voter in self.assignment.voters)
        await together(work() for _ in range(at_once))

    def _report(self, done: int, total: int) -> None:
        if self.progress:
            self.progress(done, total)

    def _stop_if_waiting(self) -> None:
        if self.pool.batch and self.failures[WAITING]:
            self.pool.batch.finish(self.pool.usage)

    async def _rewrite(self, prompt: Prompt, cases: Sequence[Labelled]) -> Rewrite:
        key = fingerprint("rewrite", [self.rewriter.endpoint.identity, prompt.text])
        cache = self.caches[cases[0].id]
        if body := cache.get(key):
            self.calls.reused += 1
        else:
            self.calls.made += 1
            try:
                reply = cast(RewriteReply, await self.rewriter.complete(prompt, RewriteReply))
            except CallFailed as failure:
                self.calls.failed += 1
                self.failures[failure.cause] += 1
                return Rewrite("", "The call failed.")
            # Only what passed the checks is stored, since `forget` finds it under one conversation alone.
            cache.put(key, body := _checked(reply, self.assignment.judge, self.prompts.learn))
        doubted = [one.id for number, one in enumerate(cases, 1) if number in body["doubtful_cases"]]
        return Rewrite(body["guideline"], body["fault"], body["removed"], doubted)


def _checked(reply: RewriteReply, judge: Judge, learn: Sequence[Labelled]) -> dict[str, Any]:
    private = PrivateText(learn, "\n".join([INSTRUCTIONS, judge.question, judge.guideline]))
    guideline, removed = private.removed_from(reply.guideline)
    words, limit, fault = len(words_of(guideline)), word_limit(judge.guideline), ""
    if words > _SLACK * limit:
        fault = f"It had {words:,} words, and the limit is {limit:,}."
    elif not words:
        fault = "All of it held words or details from the conversations." if removed else "It was empty."
    kept = "" if fault else as_written(guideline)
    return {"guideline": kept, "fault": fault, "removed": removed, "doubtful_cases": reply.doubtful_cases}
