"""One HTTP request through the OpenAI SDK, with no retries of its own. This module is slow to import."""

import time
from collections.abc import Mapping
from contextlib import aclosing, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any

import aiohttp
import openai
from pydantic_core import to_json

from graph_engine.models.address import Address
from graph_engine.models.usage import MAX_REPLY_BYTES, CallFailed, reply_too_large

if TYPE_CHECKING:
    import httpx2

_CONNECT_SECONDS = 10


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    text: str
    retry_after: float | None = None
    """The seconds that the server asks us to wait."""


class Transport:
    def __init__(self, address: Address, timeout: float, plain: bool = False) -> None:
        # Given whole, the URL is parsed once for a request instead of three times.
        self._url = address.route if plain else f"{address.base}/chat/completions"
        self._client = openai.AsyncOpenAI(
            api_key=address.key or "none",
            base_url=address.base,
            default_query=address.query,
            default_headers=address.headers,
            max_retries=0,
            # The SDK's timeout starts again with every byte, so the caller keeps the deadline.
            timeout=openai.Timeout(None, connect=min(_CONNECT_SECONDS, timeout / 10)),
            http_client=openai.DefaultAioHttpClient(
                # A redirect or a proxy would take transcripts somewhere that the user did not name.
                follow_redirects=False,
                trust_env=not address.is_local,
                event_hooks={"response": [_read_within_limit]},
            ),
        )

    async def post(self, body: dict[str, Any]) -> Response:
        try:
            content = await self._client.post(self._url, cast_to=bytes, content=to_json(body), options=_JSON)
        except openai.APIStatusError as error:
            return Response(error.status_code, error.response.text, _retry_after(error.response.headers))
        except (openai.APIConnectionError, aiohttp.ClientError) as error:
            raise _no_response(error) from None
        return Response(200, content.decode(errors="replace"))

    async def close(self) -> None:
        await self._client.close()


_JSON: openai.RequestOptions = {"headers": {"Content-Type": "application/json"}}


async def _read_within_limit(response: "httpx2.Response") -> None:
    """Read the body before the SDK does, which takes any size. Bytes are counted once decompressed."""
    body = bytearray()
    async with aclosing(response.aiter_bytes()) as parts:
        async for part in parts:
            body += part
            if len(body) > MAX_REPLY_BYTES:
                body.clear()  # The error's traceback keeps this frame alive.
                raise reply_too_large()
    response._content = bytes(body)  # Where `aread` keeps it: there is no public way to hand a body back.


def _no_response(error: BaseException) -> CallFailed:
    while error.__cause__ and not isinstance(error, aiohttp.ClientError):
        error = error.__cause__
    never_connected = isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError)
    return CallFailed("unreachable" if never_connected else "connection_lost", str(error) or repr(error))


def _retry_after(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
