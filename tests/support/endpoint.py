"""Calls to a scripted server, for the endpoint's own tests."""

import asyncio
from typing import Literal

from pydantic import BaseModel

from graph_engine.models.endpoint import Endpoint
from graph_engine.models.settings import EndpointSettings, Prompt
from tests.support.providers import MODELS

YES = {"reason": "It was refunded.", "verdict": "yes"}


class Answer(BaseModel):
    reason: str
    verdict: Literal["yes", "no"]


def prompt(transcript="Customer: Refund me.", question="Was it refunded?"):
    return Prompt("Judge the conversation.", (transcript,), question)


def numbered(count):
    return [prompt(question=str(number)) for number in range(count)]


def number_in(body):
    return int(body["messages"][1]["content"].split("\n\n")[1])


def settings_for(url, **settings):
    """A scripted server's URL shows whose API it has."""
    provider = next((name for name in MODELS if url.endswith(f"/{name}")), "openai")
    return EndpointSettings(MODELS.get(provider, "model"), url, provider=provider, **settings)


def ask_all(url, prompts, budget=None, **settings):
    """Each prompt's answer or exception, and the usage."""

    async def run():
        async with Endpoint(settings_for(url, **settings), budget) as endpoint:
            calls = (endpoint.complete(each, Answer) for each in prompts)
            return await asyncio.gather(*calls, return_exceptions=True), endpoint.usage

    return asyncio.run(run())


def ask(url, asked=None, **settings):
    return ask_all(url, [asked or prompt()], **settings)[0][0]


def in_turn(*replies):
    """A script that gives these replies in order, and then the last for ever."""
    left = list(replies)
    return lambda body: left.pop(0) if len(left) > 1 else left[0]
