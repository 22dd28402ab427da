"""When the next request may start: the user's caps, and one slow-down that every call shares."""

import asyncio
from time import monotonic

from graph_engine.models.settings import EndpointSettings

_FIRST_PAUSE = 0.25
_LONGEST_PAUSE = 30
_RECOVERY = 0.85


class RateLimit:
    """Spaces requests evenly, because providers enforce a minute's limit over much shorter spans."""

    def __init__(self, settings: EndpointSettings) -> None:
        self._concurrency = settings.concurrency
        self._request_gap = 60 / settings.requests_per_minute if settings.requests_per_minute else 0
        self._token_gap = 60 / settings.tokens_per_minute if settings.tokens_per_minute else 0
        self._learnt_gap = 0.0
        self._next_request = self._next_tokens = self._slowed_at = 0.0
        self._queue = asyncio.Lock()
        self.pauses = 0
        """How many times in a row the server has had us slow down, with nothing accepted between."""

    async def wait(self, tokens: int) -> None:
        async with self._queue:
            # Let the last request leave before the next is built. Otherwise all the calls in flight move
            # in one wave, and each waits for the work of all the others.
            await asyncio.sleep(0)
            while (delay := max(self._next_request, self._next_tokens) - monotonic()) > 0:
                await asyncio.sleep(delay)
            now = monotonic()
            # Timers cannot keep a gap of under a millisecond, and trying would only cost speed.
            self._next_request = now + max(self._request_gap, round(self._learnt_gap, 3))
            self._next_tokens = now + tokens * self._token_gap

    def correct(self, extra_tokens: int) -> None:
        """Count the difference between a request's estimate and what it really took."""
        if self._token_gap and extra_tokens > 0:
            self._next_tokens = max(self._next_tokens, monotonic()) + extra_tokens * self._token_gap

    def slow_down(self, sent_at: float, retry_after: float | None) -> None:
        """Pause every call, then leave wider gaps. Requests that were in flight together count once."""
        now = monotonic()
        pause = _FIRST_PAUSE if retry_after is None else max(retry_after, 0.001)
        if sent_at >= self._slowed_at:
            self._learnt_gap = min(pause, max(self._learnt_gap * 2, pause / self._concurrency))
            pause = max(pause, min(pause * 2**self.pauses, _LONGEST_PAUSE))
            self._slowed_at = now
            self.pauses += 1
        self._next_request = max(self._next_request, now + pause)

    def speed_up(self) -> None:
        self._learnt_gap *= _RECOVERY
        self.pauses = 0
