"""The requests behind a verdict, made again from what its run stored."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from pydantic import BaseModel

from graph_engine.errors import did_you_mean, refuse
from graph_engine.insights.explain import ConversationExplanation
from graph_engine.judging.descriptions import is_custom, takes_prompts
from graph_engine.judging.endpoint_model import AsksReply, reply_schema
from graph_engine.judging.judge_input import Ask, JudgeInput, Question
from graph_engine.judging.judge_result import JudgeResult
from graph_engine.judging.prompts import Prompts, Templates
from graph_engine.models.settings import EndpointSettings, Prompt, request_body

Models = Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class Request:
    model: str
    purpose: str
    """`asks`, to find the customer's asks, or `verdict`."""
    ask: Ask | None
    trials: int
    body: Mapping[str, Any]


@dataclass(frozen=True)
class Sent:
    judge: str
    requests: tuple[Request, ...]
    note: str
    """Why there is no request, or what else to know of them."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def requests_behind(explained: ConversationExplanation, judge: str, setup: Mapping[str, Any]) -> Sent:
    """`setup` is the run's, with its models and its templates."""
    if judge not in explained.graph.judges:
        fix = did_you_mean(judge, explained.graph.judges, f"use one of: {', '.join(explained.graph.judges)}")
        raise refuse(f"`{explained.graph.label}` has no judge `{judge}`", fix)
    judge = explained.graph.asked_as[judge]
    models = {name: model for name, model in setup["models"].items() if judge in model["judges"]}
    prompts = Prompts(Templates(setup["templates"]), JudgeInput(explained.conversation, explained.evidence))
    requests = tuple(_requests(explained, judge, models, prompts))
    return Sent(judge, requests, _note(explained.findings[judge], bool(requests), models))


def _requests(
    explained: ConversationExplanation, judge: str, models: Models, prompts: Prompts
) -> Iterator[Request]:
    judge_result, endpoints = (
        explained.findings[judge],
        {name for name, model in models.items() if takes_prompts(model)},
    )
    finder = judge_result.answers[0].model if judge_result.answers else next(iter(models), "")
    if judge_result.asks_key and finder in endpoints:
        yield Request(finder, "asks", None, 1, _body(models[finder], prompts.for_asks(), AsksReply))
    for (name, ask), trials in Counter((answer.model, answer.ask) for answer in judge_result.answers).items():
        if name in endpoints:
            prompt = prompts.for_question(Question(explained.graph.judges[judge].judge, ask))
            yield Request(
                name,
                "verdict",
                ask,
                trials,
                _body(models[name], prompt, reply_schema(explained.graph.asked[judge])),
            )


def _body(model: Mapping[str, Any], prompt: Prompt, schema: type[BaseModel]) -> dict[str, Any]:
    if is_custom(model):
        return {"model": model["model"], "messages": [{"role": "user", "content": prompt.text}]}
    settings = EndpointSettings(
        model["model"],
        model["url"],
        parameters=model["parameters"],
        mode=model["mode"],
        provider=model.get("provider", "openai"),
    )
    return request_body(settings, prompt, schema)


def _note(judge_result: JudgeResult, sent: bool, models: Models) -> str:
    if sent:
        causes = {judge_result.judgment.cause, *(answer.judgment.cause for answer in judge_result.answers)}
        return "A prompt was too long, and may have been held back unsent." * ("too_long" in causes)
    if judge_result.answers or judge_result.asks_key:
        if own := ", ".join(f"`{name}`" for name, model in models.items() if is_custom(model)):
            return f"No prompt was sent: your own model {own} was given the question and the turns."
        return "No prompt was sent: the embedded model answered, on this machine, and it takes none."
    judgment = judge_result.judgment
    return f"No prompt was sent: the verdict is `{judgment.verdict}` without a model. {judgment.reason}"
