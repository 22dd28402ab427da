"""One HTTP request through the OpenAI SDK's client, with no retries. This module is slow to import."""

from typing import Any

import aiohttp
import httpx2
import openai
from pydantic_core import to_json

from graph_engine.models.address import Address
from graph_engine.models.responses import Response, read_retry_after, read_within_limit
from graph_engine.models.usage import CallFailed

_CONNECT_SECONDS = 10
_EVERY_REQUEST = {"Content-Type": "application/json", "x-stainless-retry-count": "0"}


class Transport:
    """The SDK takes longer to build a request than to send one, so all but the body is built once."""

    def __init__(self, address: Address, timeout: float, plain: bool = False) -> None:
        self._http = openai.DefaultAioHttpClient(
            # A redirect or a proxy would take transcripts somewhere that the user did not name.
            follow_redirects=False,
            trust_env=not address.is_local,
            event_hooks={"response": [read_within_limit]},
        )
        sdk = openai.AsyncOpenAI(
            api_key=address.key or "none",
            base_url=address.base,
            default_headers=address.headers,
            http_client=self._http,
        )
        self._empty = self._http.build_request(
            "POST",
            address.route if plain else f"{address.base}/chat/completions",
            params=address.query or None,
            headers=_headers(sdk),
            # The library's timeout starts again with every byte, so the caller keeps the deadline.
            timeout=httpx2.Timeout(None, connect=min(_CONNECT_SECONDS, timeout / 10)),
        )
        del self._empty.headers["Content-Length"]

    async def post(self, body: dict[str, Any]) -> Response:
        request = httpx2.Request(
            "POST",
            self._empty.url,
            headers=self._empty.headers,
            cookies=self._http.cookies,
            content=to_json(body),
            extensions=self._empty.extensions,
        )
        try:
            response = await self._http.send(request)
        except (httpx2.RequestError, aiohttp.ClientError) as error:
            raise _no_response(error) from None
        if response.is_success:
            return Response(200, response.content.decode(errors="replace"))
        return Response(response.status_code, response.text, read_retry_after(response.headers))

    async def close(self) -> None:
        await self._http.aclose()


def _headers(sdk: openai.AsyncOpenAI) -> httpx2.Headers:
    """Those that the SDK would send, which include an organisation and a project from the environment."""
    headers = httpx2.Headers(sdk.auth_headers)
    for name, value in {**sdk.default_headers, **_EVERY_REQUEST}.items():
        if isinstance(value, str):
            headers[name] = value
    return headers


def _no_response(error: BaseException) -> CallFailed:
    while error.__cause__ and not isinstance(error, aiohttp.ClientError):
        error = error.__cause__
    never_connected = isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError)
    return CallFailed("unreachable" if never_connected else "connection_lost", str(error) or repr(error))
