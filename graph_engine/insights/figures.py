"""The one figure and the one range that stand for a rate wherever a person reads it."""

from dataclasses import dataclass
from typing import Literal

from graph_engine.logic.structure import judges_beneath, names_beneath
from graph_engine.results.result import Result
from graph_engine.results.screening import screened
from graph_engine.results.summary import Rate, Summary
from graph_engine.stats.proportions import Interval
from graph_engine.verdict import Verdict

_LOWERED_BY_DEFECTS = ("success_rate", "model_success", "knowledge_coverage", "flawless_rate")
"""Only of these rates is it known that a missed defect cannot make them too low."""


@dataclass(frozen=True)
class Figure:
    value: float | None
    interval: Interval | None
    """It holds the value. That of a limit runs on to 0 or to 1."""
    kind: Literal["measured", "corrected", "at most", "at least"] = "measured"

    @property
    def is_limit(self) -> bool:
        return self.kind in ("at most", "at least")


def rate_figures(result: Result) -> dict[str, Figure]:
    """Corrected, where an audit corrects them. Another run's audit cannot narrow an open-ended rate."""
    found, open_ended = uncorrected_figures(result, result.summary), open_ended_rates(result)
    for name, audit in result.audits.items():
        if audit.status == "carried over" and name in open_ended:
            continue
        if audit.corrected is not None and audit.interval:
            ends = (audit.corrected, *audit.interval)
            found[name] = Figure(audit.corrected, (min(ends), max(ends)), "corrected")
    return found


def uncorrected_figures(result: Result, summary: Summary) -> dict[str, Figure]:
    """`summary` is of the result, or of one of its slices."""
    ceilings = _LOWERED_BY_DEFECTS if misses_defects(result) else ()
    open_ended = open_ended_rates(result)
    return {
        name: _figure(rate, ceiling=name in ceilings, open_ended=name in open_ended)
        for name, rate in summary.rates.items()
    }


def misses_defects(result: Result) -> bool:
    return any(result.graph.asked[name].measures == "defect" for name in screened(result.graph, result.run))


def never_assessed(result: Result) -> list[str]:
    """The judges that gave neither yes nor no, mostly because they could not assess."""
    summary = result.summary
    return [
        judge
        for judge, counts in summary.abstained.items()
        if sum(counts.values()) == summary.complete < 2 * counts.get(Verdict.NOT_ASSESSED, 0)
    ]


def open_ended_rates(result: Result) -> set[str]:
    """Those that rest on a judge which never answered, so that their bounds are far apart."""
    never = set(never_assessed(result))
    beneath = judges_beneath(result.graph) if never else {}
    return {
        name
        for name, rate in result.graph.rates.items()
        if never
        and not result.rates[name].exact
        and any(names_beneath(part, beneath) & never for part in (rate.of, rate.among) if part)
    }


def _figure(rate: Rate, *, ceiling: bool, open_ended: bool) -> Figure:
    """A judge that never answered leaves one bound at an extreme, so only the other tells anything."""
    if not (rate.bounds and rate.interval and (ceiling or (open_ended and not rate.exact))):
        return Figure(rate.value, rate.interval)
    low, high = rate.bounds
    if rate.value is None and (low, high) == (0, 1):
        return Figure(None, rate.interval)
    if ceiling or (1 - high >= low if rate.unknown else rate.value != low):
        return Figure(high, (0.0, rate.interval[1]), "at most")
    return Figure(low, (rate.interval[0], 1.0), "at least")
