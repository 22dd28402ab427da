"""Structured answers from a chat endpoint."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, Self, TypeVar

from pydantic import BaseModel

from graph_engine.errors import RunStopped
from graph_engine.models import truncation
from graph_engine.models.budget import Budget
from graph_engine.models.caching import PrefixCache, should_cache
from graph_engine.models.prices import Pricer
from graph_engine.models.replies import read_answer
from graph_engine.models.retries import FAULTY_ANSWERS, Outage, Tries
from graph_engine.models.sender import Completion, Sender
from graph_engine.models.settings import EndpointSettings, Prompt, request_body
from graph_engine.models.statuses import stop
from graph_engine.models.stop_signal import StopSignal
from graph_engine.models.tokens import likely_tokens
from graph_engine.models.usage import CallFailed, Usage

T = TypeVar("T", bound=BaseModel)
Read = TypeVar("Read")


class Endpoint:
    """Use it in `async with`. Calls are served in the order in which they come."""

    def __init__(self, settings: EndpointSettings, budget: Budget | None = None) -> None:
        self.settings = settings
        self.budget = budget or Budget()
        self._slots = asyncio.Semaphore(settings.concurrency)
        self._stop_signal = StopSignal()
        self._outage = Outage()
        self._prefixes = PrefixCache(settings) if should_cache(settings) else None
        self._sender = Sender(settings, self.budget, self._stop_signal)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self._sender.close()

    @property
    def identity(self) -> str:
        return self.settings.identity

    @property
    def concurrency(self) -> int:
        return self.settings.concurrency

    @property
    def input_price(self) -> float | None:
        return self.settings.price.input if self.settings.price else None

    def describe(self) -> dict[str, Any]:
        return self.settings.describe()

    def cost(self, input_tokens: int, output_tokens: int) -> float | None:
        return Pricer(self.settings).cost(input_tokens, output_tokens)

    @property
    def usage(self) -> Usage:
        return self._sender.usage

    def check(self) -> None:
        """Raise InputError for a bad URL or a missing key. No request is made."""
        self.settings.check()

    async def complete(self, prompt: Prompt, schema: type[T]) -> T:
        """The model's answer. CallFailed spoils this call alone; RunStopped spoils all that follow."""
        async with self._slot():
            truncation.require_fit(prompt, self.settings.context_window)
            return await self._ask_until_answered(prompt, schema)

    async def exchange(self, body: dict[str, Any], read: Callable[[Completion], Read]) -> Read:
        """Post any body, with the same retries, rate limit and budget. `read` may raise CallFailed."""
        async with self._slot():
            tries = Tries(self.settings.timeout)
            while True:
                try:
                    completion = await self._sender.send(body, likely_tokens(str(body)), tries)
                    self._outage.end()
                    return read(completion)
                except CallFailed as failure:
                    if self.settings.plain and failure.cause == "not_a_completion":
                        raise self._give_up(failure) from None  # The agent has acted, and would act again.
                    await self._wait_or_give_up(failure, tries)

    @asynccontextmanager
    async def _slot(self) -> AsyncIterator[None]:
        async with self._stop_signal.waiting():
            await self._slots.acquire()
        try:
            yield
        except RunStopped as reason:
            self._stop_signal.stop(reason)
            raise
        finally:
            self._slots.release()

    async def _ask_until_answered(self, prompt: Prompt, schema: type[T]) -> T:
        tries = Tries(self.settings.timeout)
        asked = prompt
        while True:
            try:
                return await self._ask(asked, schema, tries)
            except CallFailed as failure:
                await self._wait_or_give_up(failure, tries)
                if self.settings.mode == "prompted" and failure.cause in FAULTY_ANSWERS:
                    from graph_engine.models.prompted import correction

                    asked = prompt.followed_by(correction(failure))

    async def _ask(self, prompt: Prompt, schema: type[T], tries: Tries) -> T:
        completion = await self._send(prompt, schema, tries)
        self._outage.end()
        try:
            if await self._was_cut(prompt, schema, completion.tokens_read, tries):
                raise truncation.cut(completion.tokens_read)
            return read_answer(completion.body, schema)
        except CallFailed as failure:
            raise CallFailed(failure.cause, failure.detail, failure.raw or completion.raw) from None

    async def _send(self, prompt: Prompt, schema: type[T], tries: Tries) -> Completion:
        body = request_body(self.settings, prompt, schema)
        repeated = self._prefixes.read(prompt, schema) if self._prefixes else 0
        completion = await self._sender.send(body, prompt.estimated_tokens, tries)
        if self._prefixes:
            self._prefixes.write(prompt, schema)
        if repeated and completion.tokens_read:
            self.budget.bill.add_repeat(self.settings.model, repeated, completion.tokens_cached)
        return completion

    async def _was_cut(self, prompt: Prompt, schema: type[T], read: int, tries: Tries) -> bool:
        if self.settings.refuses_long_prompts:
            return False
        if truncation.surely_cut(prompt, read, self.settings.context_window):
            return True
        if not truncation.perhaps_cut(prompt, read, self.settings.context_window):
            return False
        # A server that reads no more of a longer prompt is at its limit, whatever the language.
        try:
            longer = await self._send(prompt.followed_by(truncation.PADDING), schema, tries)
        except CallFailed as failure:
            if failure.cause == "too_long":
                return False
            raise
        return abs(longer.tokens_read - read) <= truncation.MARGIN

    async def _wait_or_give_up(self, failure: CallFailed, tries: Tries) -> None:
        wait = tries.wait_after(failure.cause, self._sender.has_reached_server)
        if wait is None:
            raise self._give_up(failure) from None
        async with self._stop_signal.waiting():
            await asyncio.sleep(wait)

    def _give_up(self, failure: CallFailed) -> CallFailed | RunStopped:
        if failure.cause == "unreachable":
            fix = "check --base-url, and that the server is running"
            return stop(self.settings, f"cannot be reached ({failure.detail})", fix)
        if self._outage.is_lasting(failure.cause):
            what = f"has failed every call for minutes ({failure.detail})"
            return stop(self.settings, what, "run again when the server is well")
        return failure.storable(self.settings.address.scrub)
