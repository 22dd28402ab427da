"""How much a command may spend."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from graph_engine.errors import RunStopped
from graph_engine.models.bill import Bill
from graph_engine.models.usage import dollars


@dataclass
class Budget:
    """A limit on a run's spending, which several endpoints can share. A retry counts as a call."""

    max_calls: int | None = None
    max_tokens: int | None = None
    max_cost: float | None = None
    calls: int = field(default=0, init=False)
    tokens: int = field(default=0, init=False)
    cost: float = field(default=0, init=False)
    """Counted only under `max_cost`. A request whose cost is not known counts at its allowance."""
    bill: Bill = field(default_factory=Bill, init=False)
    _in_flight: int = field(default=0, init=False)
    _settled: asyncio.Event = field(default_factory=asyncio.Event, init=False)

    def spend(self, estimated_tokens: int, allowance: float = 0) -> None:
        """Count a request before it is sent, so that requests in flight cannot overrun the limit."""
        if self.max_calls is not None and self.calls >= self.max_calls:
            raise _spent(f"{self.max_calls:,} calls", "--max-calls")
        if self.max_tokens is not None and self.tokens >= self.max_tokens:
            raise _spent(f"{self.max_tokens:,} tokens", "--max-tokens")
        if self.max_cost is not None and not self._has_room(allowance):
            if allowance > self.max_cost:
                small = f"is too small for a call that may cost {dollars(allowance)}"
                raise RunStopped(f"the budget of {dollars(self.max_cost)} {small}\n  raise --max-cost")
            raise _spent(dollars(self.max_cost), "--max-cost")
        self.calls += 1
        self.tokens += estimated_tokens
        self.cost += allowance

    def correct(self, extra_tokens: int) -> None:
        """Count the difference between a request's estimate and what it really took."""
        self.tokens += extra_tokens

    async def wait_for_room(self, allowance: Callable[[], float]) -> None:
        """Requests in flight mostly cost less than they were allowed, so their replies can make room."""
        while self._in_flight and not self._has_room(allowance()):
            await self._settled.wait()

    def start(self, estimated_tokens: int, allowance: float) -> None:
        """As `spend`, for a request that `settle` will follow."""
        self.spend(estimated_tokens, allowance)
        self._in_flight += 1

    def settle(self, extra_dollars: float) -> None:
        self.cost += extra_dollars
        self._in_flight -= 1
        self._settled.set()
        self._settled = asyncio.Event()

    def _has_room(self, allowance: float) -> bool:
        return self.max_cost is None or self.cost + allowance <= self.max_cost


def _spent(limit: str, flag: str) -> RunStopped:
    return RunStopped(f"the budget of {limit} is spent\n  run again to spend as much more, or raise {flag}")
