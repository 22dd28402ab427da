"""Warnings that a rate is mostly that of a few clusters."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from graph_engine.results.slices import Slice
from graph_engine.results.summary import Summary

if TYPE_CHECKING:
    from graph_engine.stats.clusters import Dominance

_NAMED = 5


def dominance_warning(field: str, what: str, found: "Dominance") -> str:
    return (
        f"a few values of `{field}` dominate {what}: the largest of {found.clusters:,} has "
        f"{found.largest:.0%} of the weight, and together they count as {found.effective:.1f} of equal size. "
        "The figures are mostly theirs, so the intervals are wide"
    )


def dominance_warnings(field: str, whole: Summary, slices: Sequence[Slice]) -> Iterator[str]:
    """The figures are those of the rate that is worst off. A slice that is marked as small is passed over."""
    if rates := {name: rate.dominance for name, rate in whole.rates.items() if rate.dominance}:
        worst = min(rates.values(), key=lambda found: found.effective)
        yield dominance_warning(field, _some([f"`{name}`" for name in sorted(rates)]), worst)
    names = [
        " ".join(f"{by}={value}" for by, value in part.values.items())
        for part in slices
        if not part.small and any(rate.dominance for rate in part.summary.rates.values())
    ]
    if names:
        yield f"a few values of `{field}` dominate these slices, whose intervals are wide: {_some(names)}"


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED:,} more" if names[_NAMED:] else "")
