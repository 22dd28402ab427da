"""The HTTP client under every provider's library, so that our limits hold whatever the library does."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import aclosing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import httpx2

from graph_engine.models.address import HIDDEN
from graph_engine.models.responses import Response, read_retry_after, read_within_limit
from graph_engine.models.settings import EndpointSettings
from graph_engine.models.usage import CallFailed

_CONNECT_SECONDS = 10
_GOOGLE_DELAY = re.compile(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"')


@dataclass
class Exchange:
    """One try of a call, as it went over the network. The libraries' own errors leave parts of it out."""

    outcome: Response | CallFailed | None = None
    is_over: bool = False
    sending: asyncio.Task[Any] | None = None


_EXCHANGE: ContextVar[Exchange] = ContextVar("exchange")


@contextmanager
def one_exchange() -> Iterator[Exchange]:
    """Within it, the wire sends one request. A library's second would be outside the budget and retries."""
    exchange = Exchange()
    token = _EXCHANGE.set(exchange)
    try:
        yield exchange
    finally:
        _EXCHANGE.reset(token)
        exchange.is_over = True
        if exchange.sending:  # Bedrock's is in a task of its own, which a deadline does not reach.
            exchange.sending.cancel()


class Wire(httpx2.AsyncClient):
    def __init__(self, settings: EndpointSettings) -> None:
        # The caller keeps the deadline, since this client's starts again with every byte.
        self._timeouts = httpx2.Timeout(None, connect=min(_CONNECT_SECONDS, settings.timeout / 10))
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=settings.concurrency)
        super().__init__(timeout=self._timeouts, limits=limits, trust_env=not settings.address.is_local)

    async def send(self, request: httpx2.Request, **_: Any) -> httpx2.Response:
        exchange = _EXCHANGE.get()
        if exchange.is_over:
            raise CallFailed("rejected", "the provider's library tried to send a second request")
        exchange.is_over, exchange.sending = True, asyncio.current_task()
        try:
            response = await self._whole_response(request)
        except CallFailed as failure:
            exchange.outcome = failure
            raise
        finally:
            exchange.sending = None
        exchange.outcome = _as_read(response)
        return response

    async def _whole_response(self, request: httpx2.Request) -> httpx2.Response:
        request.extensions["timeout"] = self._timeouts.as_dict()
        try:
            # A redirect would take transcripts somewhere that the user did not name.
            response = await super().send(request, stream=True, follow_redirects=False)
            async with aclosing(response):
                await read_within_limit(response)
        except httpx2.HTTPError as error:
            never_connected = isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout)
            cause = "unreachable" if never_connected else "connection_lost"
            raise CallFailed(cause, str(error) or repr(error)) from None
        return response


def _as_read(response: httpx2.Response) -> Response:
    text = response.content.decode(errors="replace")
    if token := response.request.headers.get("x-amz-security-token"):
        text = text.replace(token, HIDDEN)  # AWS quotes the whole of a request whose signature it refuses.
    wait = read_retry_after(response.headers)
    if wait is None and not response.is_success and (delay := _GOOGLE_DELAY.search(text)):
        wait = float(delay[1])
    return Response(response.status_code, text, wait)
