"""A period's spans from a server, and then the rest of every session that they belong to."""

from collections.abc import Callable, Collection

from graph_engine.conversations.values import clean
from graph_engine.errors import InputError
from graph_engine.integrations.client import Client, Page, in_batches
from graph_engine.integrations.service import EARLIEST, LATEST, Period, Service
from graph_engine.integrations.spool import Spool

Progress = Callable[[int, int], None]
"""Is told how much is done, and of how much. A total of 0 is unknown."""


class Fetcher:
    """Every step saves its place in the spool, and skips what is already there."""

    def __init__(self, service: Service, spool: Spool, period: Period, progress: Progress) -> None:
        self._service, self._spool, self._period, self._progress = service, spool, period, progress

    async def fetch(self, ends_now: bool) -> None:
        """Nothing lies beyond a period that `ends_now`, which saves asking."""
        known = Period(self._period.since, LATEST) if ends_now else self._period
        async with self._service.client() as client:
            await self._sweep(client)
            await self._whole_traces(client)  # A trace's session may be named only on its root.
            if known != (EARLIEST, LATEST):
                await self._whole_sessions(client, known)
                await self._whole_traces(client)

    async def _sweep(self, client: Client) -> None:
        while not self._spool.noted("swept"):
            cursor = self._spool.noted("cursor")
            page = await self._service.spans_in(client, self._period, cursor)
            self._add(client, page)
            if not page.cursor:
                self._spool.want_traces_at_edges(self._period)
            self._spool.note(cursor=client.advanced(cursor, page), swept=not page.cursor)

    async def _whole_traces(self, client: Client) -> None:
        for traces in in_batches(self._spool.wanted("trace")):
            async for page in self._service.spans_of(client, traces):
                self._add(client, page, set(traces))
            self._spool.mark_fetched("trace", traces)

    async def _whole_sessions(self, client: Client, known: Period) -> None:
        self._spool.want_sessions()
        for sessions in in_batches(self._spool.wanted("session")):
            async for trace in self._service.traces_outside(client, sessions, known):
                self._spool.want("trace", [trace])
            self._spool.mark_fetched("session", sessions)
            self._progress(self._spool.size, 0)

    def _add(self, client: Client, page: Page, traces: Collection[str] | None = None) -> None:
        try:
            spans = [self._service.span(clean(record)) for record in page.records]
        except (ValueError, InputError) as error:
            raise client.stop(f"sent a span that cannot be read: {error}", "check --url") from None
        self._spool.add(span for span in spans if traces is None or span.trace in traces)
        self._progress(self._spool.size, 0)
