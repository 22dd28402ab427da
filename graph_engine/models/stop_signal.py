"""A stop that reaches every waiting call at once, and leaves alone those in flight."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from graph_engine.errors import RunStopped


class StopSignal:
    def __init__(self) -> None:
        self._reason: str | None = None
        self._alarms: dict[asyncio.Timeout, None] = {}

    def stop(self, reason: RunStopped) -> None:
        if self._reason is None:
            self._reason = str(reason)
            for alarm in self._alarms:
                alarm.reschedule(0)

    def check(self) -> None:
        if self._reason is not None:
            raise RunStopped(self._reason)

    @asynccontextmanager
    async def waiting(self) -> AsyncIterator[None]:
        """A wait that a stop cuts short."""
        self.check()
        alarm = asyncio.timeout(None)
        try:
            async with alarm:
                self._alarms[alarm] = None
                yield
        except TimeoutError:
            raise RunStopped(self._reason) from None
        finally:
            del self._alarms[alarm]
