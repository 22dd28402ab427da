"""A diff in the sentences and rows that its views share."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import astuple
from typing import Any

from graph_engine.definitions.graph import Graph
from graph_engine.diffing.diff import Diff
from graph_engine.diffing.rate_change import RateChange, SliceChange
from graph_engine.diffing.transitions import CAUSES, Flip, Transition
from graph_engine.insights.figures import open_ended_rates
from graph_engine.report import notes
from graph_engine.report.text import counted, percent, span
from graph_engine.results.result import Result
from graph_engine.stats.proportions import Interval

Row = list[str]

RATE_HEADER = ["rate", "old", "new", "change", "95% interval", ""]
BOUNDS_HEADER = ["rate", "old", "new", "change", "95% interval", "p"]
MOVE_HEADER = ["from", "to", "count", "cause", "for example"]
SPLIT_HEADER = ["rate", "change", "traffic mix", "within slices", "one side only"]
SLICE_HEADER = ["slice", "conversations", "rate", "mix", "within", "one side"]
SMALL = "* too few conversations for its own rate to be read"

COMPARED = {
    "conversations": "The conversations differ, and the metric is the same.",
    "metric": "Only the metric differs. The conversations are the same, so the agent is no better or worse.",
    "both": "The conversations and the metric both differ, so a change may come from either.",
    "judging": "The conversations and the metric are the same. Only judging, facts or weights can differ.",
}

_MOST_REASONS = 8
_MOST_SLICES = 5


def title(diff: Diff) -> str:
    return f"{side_label(diff.old_graph, diff.old)} → {side_label(diff.new_graph, diff.new)}"


def side_label(graph: Graph, result: Result | None) -> str:
    return graph.label + (f" ({result.run.id})" if result and result.run else "")


def meaning(diff: Diff) -> str:
    judges = ", ".join(f"`{name}`" for name in diff.edited_judges)
    edited = f"the same conversation may get other verdicts from what was edited: {judges}."
    if not diff.equivalent:
        return (
            "Not equivalent: the same verdicts can give another result." + bool(judges) * f" Also, {edited}"
        )
    if judges:
        return f"The logic is the same, but the metric is not: {edited}"
    if diff.pairing and diff.old_graph.fingerprint == diff.new_graph.fingerprint:
        return "Both sides use the same graph."
    if diff.flips or diff.rate_flips:
        return "The two graphs decide alike, so no flip comes from their logic."
    return "Equivalent, by proof: all verdicts give the same end state and rates in both graphs."


def witness(diff: Diff) -> str:
    verdicts = ", ".join(f"{name} = {diff.witness[name]}" for name in diff.decisive) if diff.witness else ""
    return f"For example, where {verdicts}:" if verdicts else "For example, where every verdict is yes:"


def population(diff: Diff) -> Iterator[str]:
    if not (diff.pairing and diff.old and diff.new):
        return
    old, new, shared = diff.old.summary, diff.new.summary, diff.pairing.shared
    sizes = f"{old.complete:,} complete conversations, then {new.complete:,}"
    if diff.pairing.method == "paired":
        complete = "" if old.complete == new.complete == shared else f", {new.complete:,} of them complete"
        yield f"Paired by id: the same {counted(shared, 'conversation')} on both sides{complete}."
    elif diff.pairing.method == "overlapping":
        yield f"Partly paired: {sizes}. Rates are of all; flips are of the {shared:,} that both runs have."
    else:
        yield f"Unpaired: {sizes}. Rates are compared, not single conversations."
    if diff.old.weighted or diff.new.weighted:
        yield "Rates are weighted. Counts are not."
    if cluster := diff.new.options.cluster or diff.old.options.cluster:
        yield f"Intervals allow for conversations of one `{cluster}` being alike."


def points(change: float | None) -> str:
    if change is None:
        return "no data"
    size = abs(change) * 100
    return (
        "0.0"
        if size < 1e-9
        else ("+" if change > 0 else "-") + (f"{size:.1f}" if size >= 0.05 else f"{size:.1g}")
    )


def points_span(interval: Interval | None) -> str:
    return " to ".join(dict.fromkeys(map(points, interval))) if interval else "no data"


def plotted_change(rate: RateChange) -> float | None:
    """The change among known conversations can be one that the unknown ones rule out for the whole."""
    inside = rate.delta is not None and rate.interval and rate.interval[0] <= rate.delta <= rate.interval[1]
    return rate.delta if inside else None


def change_text(rate: RateChange) -> str:
    return points_span(rate.bounds) if plotted_change(rate) is None else points(rate.delta)


def open_ended(diff: Diff, name: str) -> bool:
    """Whether a judge that never answered makes the interval too wide to tell anything."""
    sides = [side for side in (diff.old, diff.new) if side]
    return diff.rates[name].reading == "unclear" and any(name in open_ended_rates(side) for side in sides)


def rate_rows(diff: Diff) -> Iterator[Row]:
    for name, rate in diff.rates.items():
        old, new = (
            percent(side.rates[name].value) if side and name in side.rates else ""
            for side in (diff.old, diff.new)
        )
        within = "cannot tell" if old and new and open_ended(diff, name) else points_span(rate.interval)
        change = [change_text(rate), within, reading(rate)]
        yield [name, old, new, *(change if old and new else ["", "", f"{'old' if old else 'new'} side only"])]


def rate_notes(diff: Diff) -> Iterator[str]:
    for name in diff.rates:
        each = [side.pass_k.get(name) for side in (diff.old, diff.new) if side]
        if any(each):
            figures = (f"pass^{one.k} is {span(one.bounds)}" if one else "no repeats" for one in each)
            yield f"{name}, where every repeat must go well: {', then '.join(figures)}."


def bounds_rows(diff: Diff) -> Iterator[Row]:
    for name, rate in diff.rates.items():
        if diff.old and diff.new and name in diff.old.rates and name in diff.new.rates:
            sides = [span(side.rates[name].bounds) for side in (diff.old, diff.new)]
            yield [name, *sides, points_span(rate.bounds), points_span(rate.interval), _p(rate)]


def _move(rate: RateChange) -> str:
    return f"{percent(rate.old)} → {percent(rate.new)}"


def _p(rate: RateChange) -> str:
    return "" if rate.p_value is None else "<0.001" if rate.p_value < 0.001 else f"{rate.p_value:.3f}"


def reading(rate: RateChange) -> str:
    if rate.caveat == "lost":
        return "may be the lost cases"
    if rate.caveat and rate.interval and (rate.interval[0] > 0 or rate.interval[1] < 0):
        return "measured higher" if rate.interval[0] > 0 else "measured lower"
    if rate.reading != "unclear" or rate.bounds is None:
        return rate.reading
    low, high = rate.bounds
    if low == high == 0:
        return "no net change"
    return "depends on unknowns" if low <= 0 <= high else "could be chance"


def state_rows(diff: Diff) -> Iterator[Row]:
    summaries = [side.summary for side in (diff.old, diff.new) if side]
    for state in dict.fromkeys(state for summary in summaries for state in summary.states):
        yield [state, *(f"{summary.states.get(state, 0):,}" for summary in summaries)]
    if any(summary.states and summary.undecided for summary in summaries):
        yield [_state(None), *(f"{summary.undecided:,}" for summary in summaries)]


def changed(diff: Diff) -> str:
    others = f"; {len(diff.rate_flips):,} changed only in a rate" if diff.rate_flips else ""
    return f"{counted(len(diff.flips), 'conversation')} changed end state{others}"


def move_row(move: Transition) -> Row:
    causes = Counter(flip.cause for flip in move.flips).most_common()
    why = causes[0][0] if len(causes) == 1 else ", ".join(f"{cause} ({count:,})" for cause, count in causes)
    return [_state(move.old), _state(move.new), f"{move.count:,}", why, ", ".join(move.examples)]


def _state(state: str | None) -> str:
    return state or "(undecided)"


def cause_rows(diff: Diff) -> Iterator[Row]:
    """Each cause with its count, then its commonest reasons with theirs."""
    flips: tuple[Flip, ...] = (*diff.flips, *diff.rate_flips)
    for cause, count in Counter(flip.cause for flip in flips).most_common():
        yield [cause, f"{count:,}", CAUSES[cause]]
        reasons = Counter(reason for flip in flips if flip.cause == cause for reason in flip.reasons)
        yield from (["", f"{n:,}", reason] for reason, n in reasons.most_common(_MOST_REASONS))
        if len(reasons) > _MOST_REASONS:
            yield ["", "", f"and {len(reasons) - _MOST_REASONS:,} rarer reasons; --out lists them all"]


def split_rows(diff: Diff) -> Iterator[Row]:
    for name, split in diff.splits.items():
        yield [name, points(diff.rates[name].delta), *map(points, astuple(split))]


def slice_rows(diff: Diff, rate: str) -> list[Row]:
    """The slices that contribute most to a rate's change."""

    def size(part: SliceChange) -> float:
        return round(sum(map(abs, astuple(part.parts[rate]))), 9)

    return [
        [
            spell_slice(part.values) + " *" * part.small,
            f"{part.old:,} → {part.new:,}",
            _move(part.rates[rate]),
            *map(points, astuple(part.parts[rate])),
        ]
        for part in sorted(filter(size, diff.slices), key=size, reverse=True)[:_MOST_SLICES]
    ]


def spell_slice(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{field}={'(none)' if value is None else value}" for field, value in values.items())


def spending(diff: Diff) -> Iterator[str]:
    runs = [side.run for side in (diff.old, diff.new) if side and side.run]
    if runs:
        models = ", then ".join(dict.fromkeys(", ".join(run.models) or "no model" for run in runs))
        yield f"Judged by {models}. For this diff: {notes.call_counts(diff.calls)}."
        yield from notes.tokens(diff.usage)
    if diff.failed_calls:
        yield f"Failed calls in the two runs: {diff.failed_calls:,}. Their verdicts are unknown."
