"""A diff's changes in NDR, in the sentences and rows that its views share."""

from collections.abc import Iterator, Sequence

from graph_engine.diffing.diff import Diff
from graph_engine.report.text import counted
from graph_engine.results.ndr_change import NdrChange
from graph_engine.stats.proportions import Interval

TITLE = "Agreement with the labels"
HEADER = ["NDR of", "old", "new", "change", "95% interval", "fixed", "broken", ""]
MOVED_HEADER = ["name", "", "conversations"]

_MOST_IDS = 8


def summary(diff: Diff) -> str:
    return f"on {counted(diff.labelled, 'labelled conversation')}; an NDR of 1 is perfect, and 0 is chance"


def rows(diff: Diff) -> Iterator[list[str]]:
    for name, change in (diff.fidelity or {}).items():
        sides = ["-" if ndr is None else f"{ndr:.3f}" for ndr in (change.old, change.new)]
        moved = [f"{change.delta:+.3f}", ndr_span(change.interval)] if change.delta is not None else ["", ""]
        compared = change.interval or change.fixed or change.broken
        counts = [f"{count:,}" if compared else "" for count in (change.fixed, change.broken)]
        yield [name, *sides, *moved, *counts, _reading(change)]


def moved(diff: Diff) -> Iterator[tuple[str, str, Sequence[str]]]:
    for name, change in (diff.fidelity or {}).items():
        lists = (("broken", change.broken_ids), ("fixed", change.fixed_ids))
        yield from ((name, word, ids) for word, ids in lists if ids)


def moved_rows(diff: Diff) -> Iterator[list[str]]:
    for name, word, ids in moved(diff):
        rest = f" and {len(ids) - _MOST_IDS:,} more, which --json lists" if ids[_MOST_IDS:] else ""
        yield [name, word, ", ".join(ids[:_MOST_IDS]) + rest]


def ndr_span(interval: Interval | None) -> str:
    return f"{interval[0]:+.3f} to {interval[1]:+.3f}" if interval else "no data"


def _reading(change: NdrChange) -> str:
    if change.only:
        return f"{change.only} side only"
    if change.interval is None:
        return "unmeasurable"
    if change.reading != "unclear":
        return change.reading
    return "could be chance" if change.delta else "no net change"
