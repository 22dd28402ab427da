"""How a run came about, and what it cost."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from graph_engine.judging.calls import Calls
from graph_engine.judging.descriptions import is_embedded
from graph_engine.models.usage import Usage

LEFT_OUT = {
    "invalid": "not valid",
    "unknown_business": "of an unknown business",
    "no_history": "from before their business's first snapshot",
    "no_ai_agent": "answered only by people",
    "outside_period": "outside --since and --until",
    "not_sampled": "not in the sample",
}
"""Why a conversation that was read may not be judged."""


def stored_usage_by_judge(outcome: Mapping[str, Any]) -> dict[str, Usage]:
    return {name: Usage(**usage) for name, usage in outcome.get("usage_by_judge", {}).items()}


@dataclass(frozen=True)
class RunInfo:
    id: str
    started_at: str
    models: Mapping[str, Mapping[str, Any]]
    """Each model that had a judge, by name: what it is, and under `judges` which ones it answered."""
    calls: Calls
    usage: Usage
    left_out: Mapping[str, int]
    """Conversations that were read but not judged, by cause."""
    disagreement: Mapping[str, int]
    """Where trials or models vote: for each judge, the conversations on which the vote was split."""
    failures: Mapping[str, int]
    """The failed calls, by cause."""
    options: Mapping[str, Any]
    """The period, the sampling and the other options that shaped it."""
    failure_details: Mapping[str, str] = field(default_factory=dict)
    """For each cause of failure, what one such call said."""
    usage_by_judge: Mapping[str, Usage] = field(default_factory=dict)
    """What each judge's calls to an endpoint took. Finding the asks is under `(asks)`."""

    @property
    def embedded(self) -> bool:
        return any(map(is_embedded, self.models.values()))

    def to_dict(self) -> dict[str, Any]:
        return {
            "run": self.id,
            "models": {name: dict(model) for name, model in self.models.items()},
            "options": dict(self.options),
            "calls": asdict(self.calls),
            "usage": asdict(self.usage),
            "usage_by_judge": {name: asdict(usage) for name, usage in self.usage_by_judge.items()},
            "left_out": dict(self.left_out),
            "disagreement": dict(self.disagreement),
            "failures": dict(self.failures),
            "failure_details": dict(self.failure_details),
        }
