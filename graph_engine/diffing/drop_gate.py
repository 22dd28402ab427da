"""A limit on how far a rate, or an NDR, may worsen."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from graph_engine.diffing.broken import Losses, Status
from graph_engine.diffing.rate_change import RateChange
from graph_engine.results.gates import at_most

NDR_SUFFIX = ".ndr"
"""After a name in `max_drop`, it limits the fall in that name's NDR."""


@dataclass(frozen=True)
class DropGate:
    rate: str
    limit: float
    change: RateChange
    slice: Mapping[str, Any] | None = None
    whole: bool = False
    """Whether the change is of both runs in full, where the diff's rates are of their shared part."""
    unmeasured: bool = False
    """Whether a judge was edited but not asked again, so that the change leaves its edit out."""
    lost: Losses = field(default_factory=dict)
    lenient: bool = False
    """Whether it passes when it is inconclusive."""

    @property
    def passed(self) -> bool:
        measured = self.change.gain is not None and not self.unmeasured
        return self.status == "pass" or (self.status == "inconclusive" and self.lenient and measured)

    @property
    def status(self) -> Status:
        if self.lost:
            return "fail"
        if self.change.gain is None:
            return "inconclusive"
        worst, best = self.change.gain
        if at_most(-worst, self.limit):
            return "inconclusive" if self.unmeasured else "pass"
        return "inconclusive" if at_most(-best, self.limit) else "fail"

    def to_dict(self) -> dict[str, Any]:
        where = {"slice": self.slice, "whole": self.whole}
        result = {"status": self.status, "passed": self.passed}
        return {"rate": self.rate, "kind": "max_drop", "limit": self.limit, **where, **result}
