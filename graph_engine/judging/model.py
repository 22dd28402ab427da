"""What judging needs from a model."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any, Protocol, TypeVar

from pydantic import BaseModel

from graph_engine.definitions.judge import Judge
from graph_engine.errors import Problem
from graph_engine.judging.judge_input import Ask, JudgeInput, Question
from graph_engine.judging.prompts import Templates
from graph_engine.models.chat import Chat
from graph_engine.models.settings import Prompt
from graph_engine.models.usage import Usage
from graph_engine.verdict import Judgment

T = TypeVar("T")

Deliver = Callable[[Question, Judgment], None]


class Model(Protocol):
    """Subclass it to take the defaults."""

    name: str
    concurrency: int
    """How many conversations keep it busy."""
    reads_failure_marks: bool
    answers_any_judge: bool = True
    """False where it needs a method that the judge names."""
    free: bool = False
    """Whether a call costs nothing and has no effect, so that a plan may make it."""
    relative_price: float = 1.0
    """Of one call. A lazy run asks the cheapest first."""

    @property
    def chat(self) -> "ChatModel | None":
        """The same model, if it takes prompts."""
        return None

    @property
    def usage(self) -> Usage:
        return Usage()

    def describe(self) -> dict[str, Any]:
        """What a run stores of it, and `descriptions` reads. It holds no key."""

    def identity(self, judge: Judge | None) -> str:
        """All of the model, and of the judge, that an answer depends on. None stands for finding asks."""

    def check(self, judge: Judge) -> list[Problem]:
        """What would keep it from answering this judge, found before any call."""

    async def asks(self, judge_input: JudgeInput) -> tuple[Ask, ...] | Judgment:
        """The customer's distinct asks or, where they cannot be had, the verdict that says why."""

    async def answer(self, judge_input: JudgeInput, questions: Sequence[Question], deliver: Deliver) -> None:
        """Answer many questions on one conversation, delivering each judgment as it arrives."""

    async def aclose(self) -> None:
        return None


class ChatModel(Model, Protocol):
    """A model that takes any prompt, as grades, scenarios and the simulated user need."""

    endpoint: Chat
    templates: Templates

    async def complete(self, prompt: Prompt, schema: type[BaseModel]) -> BaseModel:
        """Raises `CallFailed`."""


async def together(work: Iterable[Awaitable[T]]) -> list[T]:
    """Await all at once. One failure does not cancel the rest, which may already be paid for."""
    pending = list(work)
    if not pending:
        return []
    if len(pending) == 1:
        return [await pending[0]]
    results = []
    for result in await asyncio.gather(*pending, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result
        results.append(result)
    return results
