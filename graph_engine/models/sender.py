"""Single requests: rate-limited, counted against the budget, and timed."""

import asyncio
from dataclasses import dataclass
from time import monotonic
from typing import Any, Protocol

from graph_engine.errors import RunStopped
from graph_engine.models import retries
from graph_engine.models.allowance import Allowance
from graph_engine.models.budget import Budget
from graph_engine.models.prices import Pricer
from graph_engine.models.rate_limit import RateLimit
from graph_engine.models.replies import read_json, status_within
from graph_engine.models.responses import Response
from graph_engine.models.retries import Tries
from graph_engine.models.settings import EndpointSettings
from graph_engine.models.statuses import explain_status, stop
from graph_engine.models.stop_signal import StopSignal
from graph_engine.models.usage import CallFailed, Usage

_MOST_PAUSES = 12
_MAY_BE_BILLED = ("timeout", "connection_lost", "reply_too_large", "not_a_completion")


class Transport(Protocol):
    async def post(self, body: dict[str, Any]) -> Response:
        """One request, with no retry. It raises `CallFailed` if no whole response comes."""

    async def close(self) -> None: ...


@dataclass(frozen=True, slots=True)
class Completion:
    body: dict[str, Any]
    raw: str
    tokens_read: int
    """How long the server says that the prompt was; 0 if it does not say."""
    tokens_cached: int = 0
    cost: float | None = None


class Sender:
    def __init__(self, settings: EndpointSettings, budget: Budget, stop_signal: StopSignal) -> None:
        self.usage = Usage()
        self.has_reached_server = False
        self._settings = settings
        self._budget = budget
        self._stop_signal = stop_signal
        self._rate_limit = RateLimit(settings)
        self._pricer = Pricer(settings)
        self._allowance = Allowance(settings)
        self._has_reply = False
        self._first_call = asyncio.Lock()
        self._transport: Transport | None = None

    async def send(self, body: dict[str, Any], estimated_tokens: int, tries: Tries) -> Completion:
        if self._budget.max_cost is not None and not self._has_reply:
            # Until a reply shows how much this model writes, no allowance can be trusted.
            async with self._first_call:
                if not self._has_reply:
                    return await self._send(body, estimated_tokens, tries)
        return await self._send(body, estimated_tokens, tries)

    async def _send(self, body: dict[str, Any], estimated_tokens: int, tries: Tries) -> Completion:
        transport = self._transport or self._connect()
        async with self._stop_signal.waiting():
            await self._rate_limit.wait(estimated_tokens)
            await self._budget.wait_for_room(lambda: self._allowed(estimated_tokens))
        self._stop_signal.check()
        cost = allowed = self._allowed(estimated_tokens)
        self._budget.start(estimated_tokens, allowed)
        try:
            completion = await self._exchange(transport, body, estimated_tokens, tries)
            if allowed and completion.cost is not None:
                cost = completion.cost
            return completion
        except CallFailed as failure:
            cost *= failure.cause in _MAY_BE_BILLED
            raise
        finally:
            self._budget.settle(cost - allowed)

    def _allowed(self, estimated_tokens: int) -> float:
        return 0 if self._budget.max_cost is None else self._allowance.dollars(estimated_tokens)

    def _count(self, usage: Usage) -> None:
        self.usage += usage
        self._budget.bill.add(usage)

    async def _exchange(
        self, transport: Transport, body: dict[str, Any], estimated_tokens: int, tries: Tries
    ) -> Completion:
        self._count(Usage(requests=1))
        sent_at = monotonic()
        response = await self._post(transport, body, tries)
        self.has_reached_server = True
        tries.retry_after = response.retry_after
        answer = read_json(self._settings.address.without_key(response.text))
        if (status := status_within(answer) or response.status) != 200:
            self._budget.correct(-estimated_tokens)
            raise self._failure(status, response, sent_at)
        return self._completion(answer, response.text, estimated_tokens)

    async def close(self) -> None:
        transport, self._transport = self._transport, None
        if transport:
            await transport.close()

    def _connect(self) -> Transport:
        settings = self._settings
        settings.check()
        if settings.is_compatible:
            from graph_engine.models import transport

            self._transport = transport.Transport(settings.address, settings.timeout, settings.plain)
        else:
            from graph_engine.models.providers.transport import ProviderTransport

            self._transport = ProviderTransport(settings)
        return self._transport

    async def _post(self, transport: Transport, body: dict[str, Any], tries: Tries) -> Response:
        started = monotonic()
        try:
            async with asyncio.timeout(tries.seconds):
                return await transport.post(body)
        except TimeoutError:
            self._count(Usage(unmetered=1))
            late = f"no answer in {self._settings.timeout:g} s; raise --timeout, or lower --concurrency"
            raise CallFailed("timeout", late) from None
        except CallFailed as failure:
            if failure.cause == "reply_too_large":
                self._count(Usage(unmetered=1))
            raise
        finally:
            tries.seconds -= monotonic() - started

    def _failure(self, status: int, response: Response, sent_at: float) -> CallFailed | RunStopped:
        failure = explain_status(status, response.text, self._settings)
        if isinstance(failure, RunStopped) or failure.cause != "rate_limited":
            return failure
        if (wait := response.retry_after or 0) > retries.PATIENCE:
            return stop(
                self._settings, f"asks for a wait of {wait:,.0f} s ({failure.detail})", "run again then"
            )
        self._rate_limit.slow_down(sent_at, response.retry_after)
        if self._rate_limit.pauses >= _MOST_PAUSES:
            what = f"turns every request away ({failure.detail})"
            return stop(self._settings, what, "run again later, with a lower --rpm or --tpm")
        return failure

    def _completion(self, body: dict[str, Any], raw: str, estimated_tokens: int) -> Completion:
        if not body:
            raise CallFailed("not_a_completion", "the reply is not a JSON object; check --base-url", raw)
        usage = self._pricer.read(body)
        self._count(usage)
        self._has_reply = True
        if usage.tokens:
            self._allowance.learn(estimated_tokens, usage)
            self._budget.correct(usage.tokens - estimated_tokens)
            self._rate_limit.correct(usage.tokens - estimated_tokens)
        self._rate_limit.speed_up()
        return Completion(body, raw, usage.input_tokens, usage.cached_tokens, _whole_cost(usage))


def _whole_cost(usage: Usage) -> float | None:
    """A reply that counts only its prompt, or only its answer, does not say what it cost."""
    return usage.cost if usage.input_tokens and usage.output_tokens else None
