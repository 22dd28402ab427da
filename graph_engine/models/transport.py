"""One HTTP request through the OpenAI SDK, with no retries of its own. This module is slow to import."""

from typing import Any

import aiohttp
import openai
from pydantic_core import to_json

from graph_engine.models.address import Address
from graph_engine.models.responses import Response, read_retry_after, read_within_limit
from graph_engine.models.usage import CallFailed

_CONNECT_SECONDS = 10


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
                event_hooks={"response": [read_within_limit]},
            ),
        )

    async def post(self, body: dict[str, Any]) -> Response:
        try:
            content = await self._client.post(self._url, cast_to=bytes, content=to_json(body), options=_JSON)
        except openai.APIStatusError as error:
            return Response(error.status_code, error.response.text, read_retry_after(error.response.headers))
        except (openai.APIConnectionError, aiohttp.ClientError) as error:
            raise _no_response(error) from None
        return Response(200, content.decode(errors="replace"))

    async def close(self) -> None:
        await self._client.close()


_JSON: openai.RequestOptions = {"headers": {"Content-Type": "application/json"}}


def _no_response(error: BaseException) -> CallFailed:
    while error.__cause__ and not isinstance(error, aiohttp.ClientError):
        error = error.__cause__
    never_connected = isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError)
    return CallFailed("unreachable" if never_connected else "connection_lost", str(error) or repr(error))
