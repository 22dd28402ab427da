"""A model for dry runs, which counts what it is asked and sends nothing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

from pydantic import BaseModel

from graph_engine.conversations.transcript import Role
from graph_engine.definitions.judge import Judge
from graph_engine.errors import Problem
from graph_engine.judging.assignments import Assignments
from graph_engine.judging.endpoint_model import AsksReply, reply_schema
from graph_engine.judging.judge_input import Ask, JudgeInput, Question
from graph_engine.judging.model import Deliver, Model
from graph_engine.judging.prompts import Prompts
from graph_engine.models.settings import Prompt
from graph_engine.planning.quotes import REPLY_TOKENS, Quoter
from graph_engine.verdict import Judgment, Verdict

ASKS_GUESSED = 2
"""For a conversation whose asks are not stored yet; fewer where the customer has fewer turns."""

_GUESS = "(an ask that has not been extracted from the conversation yet)"


@dataclass
class Need:
    """What a run needs of a model."""

    calls: int = 0
    guessed_calls: int = 0
    """The part of `calls` that is for asks not yet extracted."""
    reused: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    """Dollars, with no discount for cached input. None where the price is not known."""

    def __add__(self, other: "Need") -> "Need":
        pairs = zip(astuple(self), astuple(other), strict=True)
        sums: list[Any] = [None if None in pair else sum(pair) for pair in pairs]
        return Need(*sums)

    def to_dict(self) -> dict[str, Any]:
        return {
            "calls": {"needed": self.calls, "guessed": self.guessed_calls, "reused": self.reused},
            "tokens": {"input": self.input_tokens, "output": self.output_tokens},
            "cost": self.cost,
        }


def _skipped() -> Verdict:
    return Verdict.SKIPPED


class DryRunModel(Model):
    def __init__(self, model: Model, verdict: Callable[[], Verdict] = _skipped) -> None:
        self.name, self.concurrency = model.name, model.concurrency
        self.reads_failure_marks = model.reads_failure_marks
        self.need = Need()
        self.guessed_relevance = False
        self.relative_price = model.relative_price
        self._model, self._verdict = model, verdict
        chat = model.chat and model.chat.endpoint
        self.quoter = Quoter(chat.settings) if chat and chat.settings and chat.cost(1, 1) else None
        """None where calls are free, or have no known price."""

    def describe(self) -> dict[str, Any]:
        return self._model.describe()

    def identity(self, judge: Judge | None) -> str:
        return self._model.identity(judge)

    def check(self, judge: Judge) -> list[Problem]:
        return self._model.check(judge)

    async def asks(self, judge_input: JudgeInput) -> tuple[Ask, ...] | Judgment:
        self.need.calls += 1
        if self._model.free:
            return await self._model.asks(judge_input)  # It makes the count exact.
        if chat := self._model.chat:
            self._count_tokens(Prompts(chat.templates, judge_input).for_asks(), AsksReply)
        turns = [number for number, _ in judge_input.conversation.said_by(Role.CUSTOMER)]
        return tuple(Ask(_GUESS, number) for number in turns[:ASKS_GUESSED])

    async def answer(self, judge_input: JudgeInput, questions: Sequence[Question], deliver: Deliver) -> None:
        chat = self._model.chat
        prompts = Prompts(chat.templates, judge_input) if chat else None
        for question in questions:
            self.need.calls += 1
            guessed = bool(question.ask and question.ask.text == _GUESS)
            self.need.guessed_calls += guessed
            if prompts:
                self._count_tokens(prompts.for_question(question), reply_schema(question.judge), guessed)
            deliver(question, Judgment(self._verdict()))

    async def complete(self, prompt: Prompt, schema: type[BaseModel]) -> BaseModel:
        """For grades. It finds every unit relevant, which is the most that they can cost."""
        self.need.calls += 1
        self._count_tokens(prompt, schema)
        self.guessed_relevance |= "relevance" in schema.model_fields
        return schema.model_construct(reason=_GUESS, turns=[], score=0, relevance=1.0)

    def priced(self) -> Need:
        need = self.need
        if self._model.free or not need.calls:
            return need
        chat = self._model.chat
        # The average call is priced, since providers charge more for a single very long prompt.
        each = chat.endpoint.cost(round(need.input_tokens / need.calls), REPLY_TOKENS) if chat else None
        return replace(need, cost=None if each is None else each * need.calls)

    def _count_tokens(self, prompt: Prompt, schema: type[BaseModel], second_round: bool = False) -> None:
        self.need.input_tokens += prompt.estimated_tokens
        self.need.output_tokens += REPLY_TOKENS
        if self.quoter:
            self.quoter.add(prompt, schema, second_round=second_round)


def dry_run_models(
    run_assignments: Sequence[Assignments], verdict: Callable[[], Verdict] = _skipped
) -> dict[str, DryRunModel]:
    models = {
        voter.model.name: voter.model
        for assignments in run_assignments
        for assignment in assignments.values()
        for voter in assignment.voters
    }
    return {name: DryRunModel(model, verdict) for name, model in models.items()}


def with_models(assignments: Assignments, models: Mapping[str, DryRunModel]) -> Assignments:
    return {
        name: replace(
            one, voters=tuple(replace(voter, model=models[voter.model.name]) for voter in one.voters)
        )
        for name, one in assignments.items()
    }
