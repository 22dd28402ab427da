"""Limits on rates, for CI."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from graph_engine.definitions.graph import Graph
from graph_engine.errors import did_you_mean, refuse
from graph_engine.options.settings import RateOptions
from graph_engine.results.summary import Summary


@dataclass(frozen=True)
class Gate:
    """One limit, tried on the worse of a rate's bounds, so that unknown verdicts cannot pass it."""

    rate: str
    kind: Literal["fail_under", "fail_over"]
    limit: float
    worst: float | None
    slice: Mapping[str, Any] | None = None
    lost: Mapping[str, int] = field(default_factory=dict)
    """The lost conversations by cause, if there are more than are allowed. They fail the gate."""

    @property
    def passed(self) -> bool:
        if self.worst is None or self.lost:
            return False
        return (
            at_most(self.limit, self.worst) if self.kind == "fail_under" else at_most(self.worst, self.limit)
        )


def at_most(one: float, other: float) -> bool:
    """In floating point, 14.3 / 100 is a little more than 143 / 1000."""
    return round(one - other, 12) <= 0


def over_allowance(lost: Mapping[str, int], options: RateOptions) -> dict[str, int]:
    return dict(lost) if sum(lost.values()) > options.allow_lost else {}


def require_rate(graph: Graph, rate: str, purpose: str) -> None:
    if rate not in graph.rates:
        fix = did_you_mean(rate, graph.rates, f"its rates are: {', '.join(graph.rates) or 'none'}")
        raise refuse(f"{graph.label} has no rate `{rate}`, which {purpose} names", fix)


def require_gates(graph: Graph, options: RateOptions) -> None:
    for rate in options.fail_under:
        require_rate(graph, rate, "--fail-under")
    for rate in options.fail_over:
        require_rate(graph, rate, "--fail-over")
    if options.gate_slices and not (options.by and (options.fail_under or options.fail_over)):
        raise refuse("--gate-slices has nothing to apply", "add --by FIELD, and --fail-under or --fail-over")


def try_gates(
    summary: Summary, options: RateOptions, where: Mapping[str, Any] | None = None
) -> Iterator[Gate]:
    for rate, limit in options.fail_under.items():
        bounds = summary.rates[rate].bounds
        yield Gate(rate, "fail_under", limit, bounds[0] if bounds else None, where)
    for rate, limit in options.fail_over.items():
        bounds = summary.rates[rate].bounds
        yield Gate(rate, "fail_over", limit, bounds[1] if bounds else None, where)
