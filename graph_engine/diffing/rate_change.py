"""How a rate changed, in the whole and in each slice."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

from graph_engine.stats.proportions import Interval


@dataclass(frozen=True)
class RateChange:
    """All as fractions, and None where a side has no data."""

    old: float | None
    new: float | None
    delta: float | None
    """`new` less `old`: each is the rate's value, over the conversations where it is known."""
    bounds: Interval | None
    """The change is within these however the unknown verdicts fall."""
    interval: Interval | None
    """95%, allowing for the unknown verdicts too."""
    p_value: float | None
    better: Literal["higher", "lower"]
    caveat: Literal["same_conversations", "lost"] | None = None
    """Why the change, however clear, does not show that the agent got better or worse."""

    @property
    def gain(self) -> Interval | None:
        """The interval, turned so that more is better."""
        if self.interval is None or self.better == "higher":
            return self.interval
        return -self.interval[1], -self.interval[0]

    @property
    def reading(self) -> Literal["better", "worse", "unclear"]:
        """A caveat withdraws only `better`: a program that stops a release on `worse` must still stop."""
        low, high = self.gain or (0, 0)
        return "better" if low > 0 and not self.caveat else "worse" if high < 0 else "unclear"

    def to_dict(self) -> dict[str, Any]:
        ranges = {
            "bounds": self.bounds and list(self.bounds),
            "interval": self.interval and list(self.interval),
        }
        return asdict(self) | ranges | {"reading": self.reading}


@dataclass(frozen=True)
class Split:
    """A change in a rate, or one slice's part of it."""

    mix: float = 0.0
    """From slices that both sides have growing and shrinking."""
    within: float = 0.0
    """From the rate moving inside slices."""
    unshared: float = 0.0
    """From slices that one side lacks, of which nothing tells whether it is mix or change."""


@dataclass(frozen=True)
class SliceChange:
    values: Mapping[str, Any]
    old: int
    """Its complete conversations on the old side."""
    new: int
    small: bool
    rates: Mapping[str, RateChange]
    parts: Mapping[str, Split]

    def to_dict(self) -> dict[str, Any]:
        parts = {name: asdict(part) for name, part in self.parts.items()}
        rates = {name: rate.to_dict() | parts.get(name, {}) for name, rate in self.rates.items()}
        return {
            "by": dict(self.values),
            "old": self.old,
            "new": self.new,
            "small": self.small,
            "rates": rates,
        }
