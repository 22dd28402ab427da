"""The plain sentences with which every view of a diff opens."""

from collections import Counter
from collections.abc import Iterator

from graph_engine.diffing.diff import Diff
from graph_engine.diffing.transitions import CAUSES
from graph_engine.insights.answer import main_rate
from graph_engine.report import diff_notes, opening
from graph_engine.report.text import counted, listed, percent

_READINGS = {
    "better": "That is better, by more than chance.",
    "worse": "That is worse, by more than chance.",
    "may be the lost cases": "That may come from the cases that a run lost.",
    "depends on unknowns": "Unknown verdicts could hide or undo a change.",
    "could be chance": "That could be chance.",
}


def answer(diff: Diff) -> list[str]:
    """Whether it passed, how the rate that matters most moved, and which conversations did."""
    if not diff.pairing:
        return [diff_notes.meaning(diff)]
    return [*_gates(diff), *_rates(diff), *_moves(diff)]


def trust(diff: Diff) -> list[str]:
    if not (diff.pairing and diff.old and diff.new):
        return []
    limits = opening.limits(diff.new) or opening.limits(diff.old)
    return [diff_notes.COMPARED[diff.compared], *limits]


def unread(diff: Diff) -> list[str]:
    return list(dict.fromkeys(one for side in (diff.old, diff.new) if side for one in opening.unread(side)))


def other_warnings(diff: Diff) -> list[str]:
    """Those that the opening does not give."""
    said = {*unread(diff), *(opening.said_warnings(diff.new) if diff.new else ())}
    return [one for one in diff.warnings if one not in said]


def _gates(diff: Diff) -> Iterator[str]:
    if diff.gates:
        statuses = Counter(gate.status for gate in diff.gates)
        counts = listed([f"{count:,} {status}" for status, count in statuses.items()])
        yield f"The diff {'passes' if diff.passed else 'does not pass'} its gates: {counts}."


def _rates(diff: Diff) -> Iterator[str]:
    shared = {name: one for name, one in diff.rates.items() if one.bounds}
    if not shared:
        yield "No rate has data on both sides."
        return
    main = main_rate(shared)
    clear = [name for word in ("worse", "better") for name in shared if shared[name].reading == word]
    name = clear[0] if clear else min(shared, key=lambda name: (not shared[name].delta, name != main))
    yield " ".join(filter(None, [_change(diff, name), _READINGS.get(diff_notes.reading(shared[name]))]))
    if others := [f"`{other}` ({diff_notes.reading(shared[other])})" for other in clear[1:]]:
        yield f"There is also a clear change in {listed(others)}."


def _change(diff: Diff, name: str) -> str:
    change = diff.rates[name]
    if change.delta is None:
        return f"`{name}` is unknown on one side or both."
    within = "" if diff_notes.open_ended(diff, name) else f" ({diff_notes.points_span(change.interval)})"
    if not change.delta:
        return f"`{name}` stayed at {percent(change.new)}, a change of 0.0 points{within}."
    move = f"{'rose' if change.delta > 0 else 'fell'} from {percent(change.old)} to {percent(change.new)}"
    known = " where it is known" * any(side.rates[name].unknown > 0 for side in (diff.old, diff.new) if side)
    return f"`{name}` {move}{known}, a change of {diff_notes.change_text(change)} points{within}."


def _moves(diff: Diff) -> Iterator[str]:
    if diff.changed is None or not diff.new_graph.states:
        return
    if not diff.flips:
        yield "No conversation changed its end state."
        return
    move, causes = diff.transitions[0], list(diff.causes)
    part = f"{move.count:,} of them " * (move.count < len(diff.flips))
    why = "mostly because" if len(causes) > 1 else "because"
    way = f"from `{move.old or 'undecided'}` to `{move.new or 'undecided'}`"
    cause = CAUSES[causes[0]]
    yield f"{counted(len(diff.flips), 'conversation')} changed end state, {part}{way}, {why} {cause}."
