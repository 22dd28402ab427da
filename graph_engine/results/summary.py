"""The counts and rates of a set of conversations."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from graph_engine.stats.proportions import Interval

if TYPE_CHECKING:
    from graph_engine.stats.clusters import Dominance


@dataclass(frozen=True)
class Rate:
    """All as fractions. No data has no rate."""

    value: float | None
    """Over the conversations where it is known, with the graph's assumptions applied."""
    bounds: Interval | None
    """The lowest and highest that the unknown and unassessed verdicts allow."""
    interval: Interval | None
    """95%: from the lower limit of the low bound to the upper limit of the high one."""
    hits: int
    known: int
    unknown: int
    effective_size: float
    """How many independent, equally weighted conversations would tell as much as the known ones."""
    dominance: "Dominance | None" = None
    """Given where a few clusters have most of the known conversations' weight."""

    @property
    def exact(self) -> bool:
        return self.bounds is None or self.bounds[0] == self.bounds[1]

    def to_dict(self) -> dict[str, Any]:
        ranges = {
            "interval": self.interval and list(self.interval),
            "bounds": self.bounds and list(self.bounds),
        }
        return {
            "value": self.value,
            **ranges,
            "hits": self.hits,
            "known": self.known,
            "unknown": self.unknown,
        }


@dataclass(frozen=True)
class Summary:
    """Everything but `conversations`, `opening`, `in_progress` and `provisional` is of complete ones."""

    conversations: int
    states: Mapping[str, int]
    undecided: int
    opening: int
    in_progress: int
    rates: Mapping[str, Rate]
    shares: Mapping[str, float | None]
    """Each state's share, weighted where the conversations are."""
    provisional: Mapping[str, int]
    """The states that conversations in progress have so far."""
    assumed: Mapping[str, int]
    abstained: Mapping[str, Mapping[str, int]]
    """For each judge, how often it gave each verdict other than yes and no."""
    blocking: Mapping[str, int]
    """For each judge, the conversations whose state or rates still depend on its unknown verdict."""
    causes: Mapping[str, int]
    weight: float
    """The complete conversations' total weight: how many they stand for."""

    @property
    def complete(self) -> int:
        return self.conversations - self.opening - self.in_progress

    @property
    def partial_causes(self) -> bool:
        """Whether judges were skipped, so that a root cause may be commoner than its count."""
        return any("skipped" in verdicts for verdicts in self.abstained.values())

    def to_dict(self) -> dict[str, Any]:
        return {
            "conversations": self.conversations,
            "states": dict(self.states),
            "undecided": self.undecided,
            "opening": self.opening,
            "in_progress": self.in_progress,
            "rates": {name: self.rates[name].to_dict() for name in sorted(self.rates)},
            "assumed": dict(self.assumed),
            "shares": dict(self.shares),
            "provisional": dict(self.provisional),
            "abstained": {judge: dict(verdicts) for judge, verdicts in self.abstained.items()},
            "blocking": dict(self.blocking),
            "root_causes": dict(self.causes),
            "root_causes_partial": self.partial_causes,
        }
