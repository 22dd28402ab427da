"""An HTTP response, however the request was made."""

import time
from collections.abc import Mapping
from contextlib import aclosing, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING

from graph_engine.models.usage import MAX_REPLY_BYTES, reply_too_large

if TYPE_CHECKING:
    import httpx2


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    text: str
    retry_after: float | None = None
    """The seconds that the server asks us to wait."""


async def read_within_limit(response: "httpx2.Response") -> None:
    """Read the body before the SDK does, which takes any size. Bytes are counted once decompressed."""
    body = bytearray()
    async with aclosing(response.aiter_bytes()) as parts:
        async for part in parts:
            body += part
            if len(body) > MAX_REPLY_BYTES:
                body.clear()  # The error's traceback keeps this frame alive.
                raise reply_too_large()
    response._content = bytes(body)  # Where `aread` keeps it: there is no public way to hand a body back.


def read_retry_after(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
