"""JSON over HTTP to a tracing service, tried again as a model's call is."""

import asyncio
import os
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import quote

import aiohttp
from pydantic_core import to_json

from graph_engine.errors import InputError, RunStopped, refuse
from graph_engine.models import retries
from graph_engine.models.address import HIDDEN, Address
from graph_engine.models.replies import read_json
from graph_engine.models.responses import read_retry_after
from graph_engine.models.usage import CallFailed

Query = Mapping[str, str | int | list[str] | None]

_TIMEOUT = aiohttp.ClientTimeout(total=120, sock_connect=10)
_PAUSE = 5
"""The seconds to wait after a 429 that names none."""
_IDS_IN_URL = 5000
"""In characters. Proxies commonly refuse a request line of more than 8,192."""
_AROUND_AN_ID = 20


@dataclass(frozen=True)
class Reply:
    status: int
    body: dict[str, Any]
    said: str
    """The status and the server's words, with no key in them."""
    retry_after: float | None


@dataclass(frozen=True)
class Page:
    records: list[dict[str, Any]]
    cursor: str | None
    """Of the next page. Only its absence ends a listing: a page before the last may be empty."""


def find_address(url: str | None, variables: Iterable[str], key_variable: str) -> Address | None:
    """There is no default, since nothing is sent to a place that the user did not name."""
    given = next(filter(None, (url, *(os.environ.get(name, "").strip() for name in variables))), None)
    try:
        address = Address(given, key_variable) if given else None
        return address if address and address.route else None
    except InputError:
        fix = f"give --url (or {next(iter(variables))}) in the form https://HOST"
        raise refuse("the server's address is not an http:// or https:// address", fix) from None


def in_batches(ids: Iterable[str]) -> Iterator[list[str]]:
    """As many at a time as fit in a URL."""
    batch: list[str] = []
    size = 0
    for name in ids:
        batch.append(name)
        if (size := size + len(quote(name, safe="")) + _AROUND_AN_ID) > _IDS_IN_URL:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class Client:
    """`advice` says what to do about a status."""

    def __init__(self, address: Address, base: str, authorization: str, advice: Mapping[int, str]) -> None:
        self._address, self._base, self._advice = address, base, advice
        self._headers = {"Authorization": authorization} if authorization else address.headers
        self._has_reached_server = False

    async def __aenter__(self) -> Self:
        self._session = aiohttp.ClientSession(timeout=_TIMEOUT, trust_env=not self._address.is_local)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    async def page(self, path: str, query: Query) -> Page:
        return self.as_page(await self.send(path, query))

    def as_page(self, reply: Reply) -> Page:
        records = self.accepted(reply).get("data")
        if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
            raise self.stop("did not answer with a list of records", "check --url")
        return Page(records, reply.body.get("next_cursor") or (reply.body.get("meta") or {}).get("cursor"))

    async def pages(self, path: str, query: Query, *, may_be_absent: bool = False) -> AsyncIterator[Page]:
        cursor = None
        while True:
            reply = await self.send(path, {**query, "cursor": cursor})
            if may_be_absent and reply.status == 404:
                return
            yield (page := self.as_page(reply))
            if not (cursor := self.advanced(cursor, page)):
                return

    def advanced(self, cursor: str | None, page: Page) -> str | None:
        if cursor and page.cursor == cursor:
            raise self.stop("gives the same page again", "check that no proxy drops or caches the query")
        return page.cursor

    async def send(self, path: str, query: Query, body: object = None) -> Reply:
        """A POST if there is a body. Every request here is safe to repeat."""
        tries = retries.Tries(retries.PATIENCE)
        while True:
            try:
                return self._unless_passing_fault(await self._request(path, query, body), tries)
            except CallFailed as failure:
                await asyncio.sleep(self._wait(failure, tries))

    def accepted(self, reply: Reply) -> dict[str, Any]:
        if reply.status // 100 != 2:
            raise self.stop(
                f"refused the request ({reply.said})", self._advice.get(reply.status, "check --url")
            )
        return reply.body

    def stop(self, what: str, fix: str) -> RunStopped:
        return RunStopped(self.scrub(f"{self._base} {what}\n  {fix}"))

    def scrub(self, text: str) -> str:
        for value in self._headers.values():
            text = text.replace(value, HIDDEN)
            if len(token := value.partition(" ")[2]) >= 8:
                text = text.replace(token, HIDDEN)
        return self._address.scrub(text)

    async def _request(self, path: str, query: Query, body: object) -> Reply:
        try:
            async with self._session.request(
                "GET" if body is None else "POST",
                self._base + path,
                params={name: value for name, value in query.items() if value is not None},
                data=None if body is None else to_json(body),
                headers={**self._headers, "Content-Type": "application/json"},
                allow_redirects=False,  # One would take the key somewhere that the user did not name.
            ) as response:
                text = await response.text("utf-8", "replace")
        except (aiohttp.ClientError, TimeoutError) as error:
            never = isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError)
            raise CallFailed(
                "unreachable" if never else "connection_lost", str(error) or "no answer"
            ) from None
        self._has_reached_server = True
        words = " ".join(self.scrub(text).split())[:300] if response.status >= 300 else ""
        said = f"HTTP {response.status}: {words}".removesuffix(": ")
        return Reply(response.status, read_json(text), said, read_retry_after(response.headers))

    def _unless_passing_fault(self, reply: Reply, tries: retries.Tries) -> Reply:
        tries.retry_after = reply.retry_after
        if reply.status in (408, 429) or reply.status >= 500:
            raise CallFailed("rate_limited" if reply.status == 429 else "server_error", reply.said)
        return reply

    def _wait(self, failure: CallFailed, tries: retries.Tries) -> float:
        pause = 0.0
        if failure.cause == "rate_limited":
            pause = _PAUSE if tries.retry_after is None else tries.retry_after
            tries.seconds -= pause
        wait = tries.wait_after(failure.cause, self._has_reached_server)
        if wait is None:
            fix = "give the same command again later" if self._has_reached_server else "check --url"
            raise self.stop(f"cannot be used now ({failure.detail})", fix)
        return wait + pause
