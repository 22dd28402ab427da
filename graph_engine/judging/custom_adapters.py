"""A user's own model, behind the interfaces of the built-in ones. Nothing that it returns is trusted."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from inspect import isawaitable
from reprlib import repr as brief
from typing import Any

from pydantic import BaseModel, ValidationError

from graph_engine.conversations.transcript import Conversation, Role
from graph_engine.definitions.judge import Judge
from graph_engine.errors import Problem, RunStopped
from graph_engine.fingerprint import fingerprint
from graph_engine.judging.custom_model import JudgeQuestion
from graph_engine.judging.endpoint_model import EndpointModel, failed
from graph_engine.judging.judge_input import Ask, JudgeInput, Question
from graph_engine.judging.model import Deliver, Model, together
from graph_engine.judging.prompts import Templates
from graph_engine.judging.references import reference_for
from graph_engine.models.bill import billed_to
from graph_engine.models.budget import Budget
from graph_engine.models.chat import T
from graph_engine.models.settings import Prompt
from graph_engine.models.usage import CallFailed, Usage
from graph_engine.verdict import SEVERITY_WORDS, Judgment, Verdict

_CAUSE = "model_failed"
_ONE_CALL = Usage(requests=1, unmetered=1)
_ADD_ASKS = "give it an `asks(turns)` method"


def adapt(name: str, custom: Any, concurrency: int, budget: Budget, templates: Templates) -> Model:
    if hasattr(custom, "complete"):
        return EndpointModel(name, _CustomChat(custom, "complete", concurrency, budget), templates)
    return _AnsweringModel(name, _Caller(custom, "answer", concurrency, budget))


class _Caller:
    """Calls the object's methods, plain or async, within its concurrency and the run's budget."""

    def __init__(self, custom: Any, method: str, concurrency: int, budget: Budget) -> None:
        self.custom, self.concurrency, self.budget = custom, concurrency, budget
        self.usage = Usage()
        # With the class, a subclass that inherits a name and a version does not inherit the answers too.
        self._description = {
            "model": custom.name,
            "version": custom.version,
            "class": type(custom).__name__,
            "method": method,
        }
        self.identity = fingerprint("custom", self._description)
        self._slots = asyncio.Semaphore(concurrency)
        self._threads = ThreadPoolExecutor(concurrency)
        self._stop: RunStopped | None = None

    def describe(self) -> dict[str, Any]:
        return dict(self._description)

    async def call(self, method: str, *arguments: object, tokens: int = 0) -> object:
        async with self._slots:
            if self._stop:
                raise self._stop
            self.budget.spend(tokens)
            self.usage += _ONE_CALL
            self.budget.bill.add(_ONE_CALL)
            try:
                result = await asyncio.wrap_future(self._threads.submit(self._invoke, method, arguments))
                return await result if isawaitable(result) else result
            except RunStopped as stop:
                self._stop = stop
                raise
            except Exception as error:  # The user's code can raise anything, and spoils only this answer.
                raise self.failure(method, f"raised {error!r}") from error

    def _invoke(self, method: str, arguments: Sequence[object]) -> object:
        try:
            return getattr(self.custom, method)(*arguments)
        except StopIteration as error:  # A future cannot carry it, and would never finish.
            raise RuntimeError("StopIteration") from error

    def failure(self, method: str, what: str) -> CallFailed:
        return CallFailed(_CAUSE, f"`{method}` of the model `{self.custom.name}` {what}.")

    async def aclose(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)


class _CustomChat(_Caller):
    input_price = None
    settings = None

    def cost(self, input_tokens: int, output_tokens: int) -> None:
        return None

    def check(self) -> None:
        """It was checked when it was given."""

    async def complete(self, prompt: Prompt, schema: type[T]) -> T:
        reply = await self.call("complete", prompt.text, schema, tokens=prompt.estimated_tokens)
        try:
            if isinstance(reply, str):
                return schema.model_validate_json(reply)
            # An instance is checked too, since it can be built or changed without validation.
            return schema.model_validate(dict(reply) if isinstance(reply, BaseModel) else reply)
        except ValidationError as error:
            fault = error.errors()[0]
            why = ": ".join([*map(str, fault["loc"]), fault["msg"]])
            raise self.failure("complete", f"returned {brief(reply)}, against the schema ({why})") from None


class _AnsweringModel(Model):
    reads_failure_marks = True

    def __init__(self, name: str, caller: _Caller) -> None:
        self.name, self.concurrency = name, caller.concurrency
        self._caller = caller
        self._finds_asks = hasattr(caller.custom, "asks")

    @property
    def usage(self) -> Usage:
        return self._caller.usage

    def describe(self) -> dict[str, Any]:
        return self._caller.describe()

    def identity(self, judge: Judge | None) -> str:
        shown = judge and [judge.name, judge.question, judge.guideline, *["severity"] * judge.severity]
        return fingerprint("custom", [self._caller.identity, shown])

    def check(self, judge: Judge) -> list[Problem]:
        if self._finds_asks or not judge.per_ask:
            return []
        message = f"`{judge.name}` is judged for each of the customer's asks, which `{self.name}` cannot find"
        return [Problem(message, f"{_ADD_ASKS}, or choose another model for that judge with `judges=`")]

    async def asks(self, judge_input: JudgeInput) -> tuple[Ask, ...] | Judgment:
        conversation = judge_input.conversation
        try:
            if not self._finds_asks:
                raise self._caller.failure("asks", f"is missing: {_ADD_ASKS}")
            return self._read_asks(await self._caller.call("asks", conversation.turns), conversation)
        except CallFailed as failure:
            return failed(failure)

    async def answer(self, judge_input: JudgeInput, questions: Sequence[Question], deliver: Deliver) -> None:
        async def put(question: Question) -> None:
            try:
                with billed_to(question.asked_as):
                    result = await self._caller.call("answer", _shown(judge_input, question))
                judgment = self._read_answer(result, question.judge)
            except CallFailed as failure:
                judgment = failed(failure)
            deliver(question, judgment)

        await together(map(put, questions))

    async def aclose(self) -> None:
        await self._caller.aclose()

    def _read_answer(self, result: object, judge: Judge) -> Judgment:
        match result:
            case bool(holds):
                return Judgment(Verdict.of(holds), f"Answered by the model `{self._caller.custom.name}`.")
            case (bool(holds), str(reason)):
                return Judgment(Verdict.of(holds), reason)
            case (bool(holds), str(reason), str(word)) if word in SEVERITY_WORDS:
                severity = SEVERITY_WORDS[word] if judge.severity and not holds else None
                return Judgment(Verdict.of(holds), reason, severity=severity)
        raise self._caller.failure("answer", f"returned {brief(result)}, not a bool or (bool, reason)")

    def _read_asks(self, result: object, conversation: Conversation) -> tuple[Ask, ...]:
        if not isinstance(result, list | tuple):
            raise self._caller.failure("asks", f"returned {brief(result)}, not a list of (text, turn)")
        customer_turns = {number for number, _ in conversation.said_by(Role.CUSTOMER)}
        asks = (self._read_ask(one, customer_turns) for one in result)
        return tuple(sorted(set(asks), key=lambda ask: (ask.turn, ask.text)))

    def _read_ask(self, one: object, customer_turns: set[int]) -> Ask:
        match one:
            case (str(text), int(turn)) if text.strip() and turn in customer_turns:
                return Ask(text.strip(), int(turn))
        wanted = "a text and the number of a customer's turn, counted from 1"
        raise self._caller.failure("asks", f"listed {brief(one)}, not {wanted}")


def _shown(judge_input: JudgeInput, question: Question) -> JudgeQuestion:
    """Only what the answer's key covers."""
    judge, evidence = question.judge, judge_input.evidence
    passages = evidence.passages if evidence and judge.evidence else ()
    return JudgeQuestion(
        judge=judge.name,
        text=judge.question,
        guideline=judge.guideline,
        turns=judge_input.conversation.turns,
        tools=judge_input.conversation.tools,
        evidence="\n\n".join(f"# {one.title} ({one.kind})\n{one.text}" for one in passages),
        ask=question.ask.text if question.ask else None,
        severity=judge.severity,
        reference=reference_for(judge, judge_input.conversation),
    )
