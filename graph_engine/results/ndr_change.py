"""What labels say of one judge or rate on the two sides of a diff."""

from dataclasses import dataclass
from typing import Any, Literal

from graph_engine.stats.proportions import Interval


@dataclass(frozen=True)
class NdrChange:
    kind: str
    """`judge`, `node`, `state` or `rate`."""
    old: float | None
    """The NDR. None where the side lacks the name, or the labels cannot measure it."""
    new: float | None
    interval: Interval | None = None
    """95%, for `delta`. It allows for the verdicts that are unknown on one side."""
    fixed_ids: tuple[str, ...] = ()
    """The conversations on which the old side disagrees with the label, and the new side agrees."""
    broken_ids: tuple[str, ...] = ()
    only: Literal["old", "new"] | None = None
    """The side that has this name, if the other does not."""

    @property
    def delta(self) -> float | None:
        return None if self.old is None or self.new is None else round(self.new - self.old, 12) + 0.0

    @property
    def fixed(self) -> int:
        return len(self.fixed_ids)

    @property
    def broken(self) -> int:
        return len(self.broken_ids)

    @property
    def reading(self) -> Literal["better", "worse", "unclear"]:
        low, high = self.interval or (0, 0)
        return "better" if low > 0 else "worse" if high < 0 else "unclear"

    def to_dict(self) -> dict[str, Any]:
        plain = ("kind", "old", "new", "delta", "fixed", "broken", "reading", "only")
        return {name: getattr(self, name) for name in plain} | {
            "interval": self.interval and list(self.interval),
            "fixed_ids": list(self.fixed_ids),
            "broken_ids": list(self.broken_ids),
        }
