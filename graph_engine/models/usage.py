"""What calls cost, and how one call fails."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Usage:
    """Requests sent, retries included, and the tokens that the server reported for them."""

    requests: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    """The part of `input_tokens` that was read from the provider's cache."""
    output_tokens: int = 0
    cost: float | None = None
    """Dollars. None if any of the tokens has no known price."""
    unmetered: int = 0
    """Requests that may be billed, but whose tokens are unknown: the reply gave none, or came too late."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def since(self, earlier: "Usage") -> "Usage":
        """What was added to an earlier count of the same usage."""
        return Usage(
            self.requests - earlier.requests,
            self.input_tokens - earlier.input_tokens,
            self.cached_tokens - earlier.cached_tokens,
            self.output_tokens - earlier.output_tokens,
            None if self.cost is None else self.cost - (earlier.cost or 0),
            self.unmetered - earlier.unmetered,
        )

    def __add__(self, other: "Usage") -> "Usage":
        costs = [usage.cost for usage in (self, other) if usage.tokens or usage.cost is not None]
        known = [cost for cost in costs if cost is not None]
        return Usage(
            self.requests + other.requests,
            self.input_tokens + other.input_tokens,
            self.cached_tokens + other.cached_tokens,
            self.output_tokens + other.output_tokens,
            sum(known) if known and len(known) == len(costs) else None,
            self.unmetered + other.unmetered,
        )


def dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 0.1 else f"${amount:.4f}"


MAX_REPLY_BYTES = 8 * 2**20
"""For a model or an agent. It is far above any real reply, and every call in flight may hold this much."""


_LONGEST_RAW = 100_000

WAITING = "waiting"
"""The cause of a call whose request is in a batch. No finished run holds it."""


class CallFailed(Exception):
    """One call gave no answer. Other calls can go on."""

    def __init__(self, cause: str, detail: str = "", raw: str = "") -> None:
        super().__init__(cause, detail, raw)
        self.cause = cause
        self.detail = detail
        self.raw = raw

    def __str__(self) -> str:
        return f"{self.cause}: {self.detail}" if self.detail else self.cause

    def storable(self, scrub: Callable[[str], str]) -> "CallFailed":
        """With no key in it, and with only the start of a long reply."""
        return CallFailed(self.cause, scrub(self.detail), scrub(self.raw)[:_LONGEST_RAW])


def reply_too_large() -> CallFailed:
    return CallFailed("reply_too_large", f"the reply is larger than the limit of {MAX_REPLY_BYTES >> 20} MB")
