"""How far one rate of a run can be trusted."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from graph_engine.stats.proportions import Interval


@dataclass(frozen=True)
class AuditStatus:
    status: Literal["audited", "carried over", "not audited", "audit is stale"] = "not audited"
    run: str | None = None
    """The run whose labels were used."""
    ndr: float | None = None
    ndr_interval: Interval | None = None
    corrected: float | None = None
    interval: Interval | None = None
    method: str | None = None
    reason: str | None = None
    """What changed since a stale audit; why there is no corrected rate; or what it takes on trust."""

    def to_dict(self) -> dict[str, Any]:
        return {name: list(part) if isinstance(part, tuple) else part for name, part in asdict(self).items()}
