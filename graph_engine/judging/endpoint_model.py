"""Judging by a chat endpoint."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, model_validator

from graph_engine.conversations.transcript import Conversation
from graph_engine.definitions.judge import Judge
from graph_engine.errors import Problem
from graph_engine.fingerprint import fingerprint
from graph_engine.judging.judge_input import Ask, JudgeInput, Question
from graph_engine.judging.model import ChatModel, Deliver, together
from graph_engine.judging.prompts import Prompts, Templates
from graph_engine.models.bill import billed_to
from graph_engine.models.chat import Chat
from graph_engine.models.settings import Prompt
from graph_engine.models.usage import CallFailed, Usage
from graph_engine.verdict import SEVERITY_WORDS, Judgment, Verdict


# The reason comes first, so that a model writes it before it commits to a verdict.
class VerdictReply(BaseModel):
    reason: str
    turns: list[int]
    verdict: Annotated[Literal["yes", "no"], BeforeValidator(lambda word: str(word).lower())]


class SeverityReply(VerdictReply):
    severity: Annotated[
        Literal["major", "minor", "none"], BeforeValidator(lambda word: str(word or "none").lower())
    ]

    @model_validator(mode="before")
    @classmethod
    def _none_if_left_out(cls, reply: object) -> object:
        # A default would make the key optional, which a strict schema does not allow.
        return {"severity": "none", **reply} if isinstance(reply, dict) else reply


def reply_schema(judge: Judge) -> type[VerdictReply]:
    return SeverityReply if judge.severity else VerdictReply


class AskReply(BaseModel):
    text: str
    turn: int


class AsksReply(BaseModel):
    asks: list[AskReply]


class EndpointModel(ChatModel):
    reads_failure_marks = False

    def __init__(self, name: str, endpoint: Chat, templates: Templates) -> None:
        self.name = name
        self.endpoint = endpoint
        self.templates = templates
        self.concurrency = endpoint.concurrency
        self.relative_price = 1.0 if endpoint.input_price is None else endpoint.input_price

    @property
    def chat(self) -> ChatModel:
        return self

    @property
    def usage(self) -> Usage:
        return self.endpoint.usage

    def describe(self) -> dict[str, Any]:
        return self.endpoint.describe()

    async def aclose(self) -> None:
        await self.endpoint.aclose()

    def identity(self, judge: Judge | None) -> str:
        server = self.endpoint.identity
        if judge is None:
            return fingerprint("endpoint", [server, self.templates.identity("asks")])
        prompt = self.templates.identity(
            *["evidence"] * judge.evidence,
            "question",
            *["severity"] * judge.severity,
            *["reference"] * bool(judge.reference),
        )
        return fingerprint("endpoint", [server, prompt, judge.question, judge.guideline])

    def check(self, judge: Judge) -> list[Problem]:
        return []

    async def complete(self, prompt: Prompt, schema: type[BaseModel]) -> BaseModel:
        return await self.endpoint.complete(prompt, schema)

    async def asks(self, judge_input: JudgeInput) -> tuple[Ask, ...] | Judgment:
        try:
            reply = await self.endpoint.complete(Prompts(self.templates, judge_input).for_asks(), AsksReply)
        except CallFailed as failure:
            return failed(failure, "The customer's asks could not be found: ")
        last = len(judge_input.conversation.turns)
        asks = [Ask(ask.text.strip(), min(max(ask.turn, 1), last)) for ask in reversed(reply.asks)]
        distinct = {ask.text.casefold(): ask for ask in asks if ask.text}
        return tuple(sorted(distinct.values(), key=lambda ask: (ask.turn, ask.text)))

    async def answer(self, judge_input: JudgeInput, questions: Sequence[Question], deliver: Deliver) -> None:
        prompts = Prompts(self.templates, judge_input)

        async def put(question: Question) -> None:
            try:
                with billed_to(question.asked_as):
                    prompt = prompts.for_question(question)
                    reply = await self.endpoint.complete(prompt, reply_schema(question.judge))
            except CallFailed as failure:
                deliver(question, failed(failure))
            else:
                deliver(question, _judgment(reply, judge_input.conversation))

        async def put_alike(schema: type[VerdictReply]) -> None:
            # Requests sent together all miss the provider's cache, so the longest prefix goes ahead alone.
            alike = (question for question in questions if reply_schema(question.judge) is schema)
            first, *rest = sorted(alike, key=lambda question: not question.judge.evidence)
            await put(first)
            await together(map(put, rest))

        # The schema is part of the prefix, so each one has its own entry in the cache.
        await together(map(put_alike, dict.fromkeys(reply_schema(question.judge) for question in questions)))


def _judgment(reply: VerdictReply, conversation: Conversation) -> Judgment:
    cited = sorted({number for number in reply.turns if 1 <= number <= len(conversation.turns)})
    severity = (
        SEVERITY_WORDS[reply.severity] if isinstance(reply, SeverityReply) and reply.verdict == "no" else None
    )
    return Judgment(Verdict(reply.verdict), reply.reason, tuple(cited), severity=severity)


def failed(failure: CallFailed, lead: str = "") -> Judgment:
    return Judgment(Verdict.ERROR, lead + failure.detail, cause=failure.cause, raw=failure.raw)
