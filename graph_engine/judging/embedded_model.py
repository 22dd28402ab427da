"""Judging by the embedded model, a conversation on each core."""

import asyncio
import os
from collections.abc import Sequence
from typing import Any

from graph_engine.definitions.judge import Judge
from graph_engine.errors import Problem
from graph_engine.judging.descriptions import EMBEDDED
from graph_engine.judging.embedded.model import Embedded
from graph_engine.judging.judge_input import Ask, JudgeInput, Question
from graph_engine.judging.model import Deliver, Model
from graph_engine.verdict import Judgment


class EmbeddedModel(Model):
    reads_failure_marks = True
    answers_any_judge = False
    free = True
    relative_price = 1e-6

    def __init__(self, name: str, methods: Embedded) -> None:
        self.name = name
        self.concurrency = (
            len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        )
        self._methods = methods
        self._cores = asyncio.Semaphore(self.concurrency)

    def describe(self) -> dict[str, Any]:
        return {"model": EMBEDDED, "identity": self.identity(None)}

    def identity(self, judge: Judge | None) -> str:
        return self._methods.identity(judge)

    def check(self, judge: Judge) -> list[Problem]:
        return self._methods.check(judge)

    async def asks(self, judge_input: JudgeInput) -> tuple[Ask, ...] | Judgment:
        async with self._cores:
            return await asyncio.to_thread(self._methods.asks, judge_input.conversation)

    async def answer(self, judge_input: JudgeInput, questions: Sequence[Question], deliver: Deliver) -> None:
        async with self._cores:
            judgments = await asyncio.to_thread(self._answer, judge_input, questions)
        for question, judgment in zip(questions, judgments, strict=True):
            deliver(question, judgment)

    def _answer(self, judge_input: JudgeInput, questions: Sequence[Question]) -> list[Judgment]:
        # A judge without `evidence` has none in its key, so it must not see any.
        bare = JudgeInput(judge_input.conversation)
        return [self._methods.answer(judge_input if one.judge.evidence else bare, one) for one in questions]
