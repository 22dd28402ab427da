"""A diff in the terminal."""

from rich.console import Group
from rich.text import Text

from graph_engine.diffing.diff import Diff
from graph_engine.report import diff_notes as notes
from graph_engine.report import diff_opening, ndr_changes
from graph_engine.report.gate_notes import case_rows, gate_rows
from graph_engine.report.notes import BOUNDS
from graph_engine.report.terminal import Parts, show_opening
from graph_engine.report.text import counted, grid, heading, indented, text

_COLOURS = {
    "better": "green",
    "worse": "bold red",
    "pass": "green",
    "fail": "bold red",
    "inconclusive": "yellow",
}
_MOST_EDITS = 8
_MOST_MOVES = 20
_MOST_CASES = 40


def show_diff(diff: Diff, *, full: bool = False) -> Group:
    before = (_opening, _title, _rates, *[_bounds] * full, _fidelity, _states, _flips, _slices)
    parts = [part for section in before for part in section(diff)]
    return Group(*parts, *_meaning(diff, full=full or not diff.pairing), *_gates(diff), *_spending(diff))


def _opening(diff: Diff) -> Parts:
    return show_opening(diff_opening.unread(diff), diff_opening.answer(diff), diff_opening.trust(diff))


def _title(diff: Diff) -> Parts:
    yield heading(notes.title(diff))
    yield from map(indented, notes.population(diff))


def _meaning(diff: Diff, *, full: bool) -> Parts:
    if diff.pairing:
        yield heading("The metric")
        yield indented(notes.meaning(diff))
    edits = diff.edits if full else [edit for edit in diff.edits if edit.how != "inherited"][:_MOST_EDITS]
    yield from (indented(f"- {edit}", "dim" if edit.how == "inherited" else "") for edit in edits)
    if hidden := len(diff.edits) - len(edits):
        yield indented(f"`--full` lists {counted(hidden, 'more change')}.", "dim")
    if diff.witness and not diff.flips:
        yield Text()
        yield indented(notes.witness(diff))
        yield grid(diff.consequences, ["", "old", "new"])


def _rates(diff: Diff) -> Parts:
    if diff.rates:
        rows = [[*row, text(word, _COLOURS.get(word, "dim"))] for *row, word in notes.rate_rows(diff)]
        yield heading("Rates", "as the judges found them; changes are in percentage points")
        yield grid(rows, ["", *notes.RATE_HEADER[1:]], right=range(1, 5))
        yield from (indented(note, "dim") for note in notes.rate_notes(diff))


def _bounds(diff: Diff) -> Parts:
    if rows := list(notes.bounds_rows(diff)):
        yield heading("Bounds")
        yield grid(rows, ["", *notes.BOUNDS_HEADER[1:]], right=range(1, 6))
        yield indented(BOUNDS, "dim")


def _fidelity(diff: Diff) -> Parts:
    if diff.fidelity is None:
        return
    rows = [[*row, text(word, _COLOURS.get(word, "dim"))] for *row, word in ndr_changes.rows(diff)]
    yield heading(ndr_changes.TITLE, ndr_changes.summary(diff))
    yield grid(rows, ndr_changes.HEADER, right=range(1, 7))
    if moved := list(ndr_changes.moved_rows(diff)):
        yield Text()
        yield grid(moved)


def _states(diff: Diff) -> Parts:
    if rows := list(notes.state_rows(diff)):
        yield heading("End states")
        yield grid(rows, ["", "old", "new"], right=[1, 2])


def _flips(diff: Diff) -> Parts:
    if diff.changed is None:
        return
    yield heading("Flips", notes.changed(diff))
    if moves := diff.transitions:
        yield grid(map(notes.move_row, moves[:_MOST_MOVES]), notes.MOVE_HEADER, right=[2])
    if len(moves) > _MOST_MOVES:
        yield indented(
            f"These are the {_MOST_MOVES} commonest of {len(moves):,} moves; --json has all.", "dim"
        )
    if causes := list(notes.cause_rows(diff)):
        yield heading("Why")
        yield grid(([text(cell, "bold" if row[0] else "") for cell in row] for row in causes), right=[1])


def _slices(diff: Diff) -> Parts:
    if not diff.splits:
        return
    yield heading(f"By {', '.join(diff.slices[0].values)}", "in percentage points, where the rate is known")
    yield grid(notes.split_rows(diff), ["", *notes.SPLIT_HEADER[1:]], right=range(1, 5))
    for rate in diff.splits:
        if rows := notes.slice_rows(diff, rate):
            yield Text()
            yield grid(rows, [f"most of {rate}", *notes.SLICE_HEADER[1:]], right=range(1, 6))
    if any(part.small for part in diff.slices):
        yield indented(notes.SMALL, "dim")


def _gates(diff: Diff) -> Parts:
    if diff.gates:
        yield heading("Gates")
        yield grid([text(word, _COLOURS.get(word, "")), why] for word, why in gate_rows(diff))
    if cases := list(case_rows(diff)):
        yield heading("Cases", f"the first {_MOST_CASES}; --json has all" * (len(cases) > _MOST_CASES))
        yield grid(cases[:_MOST_CASES])


def _spending(diff: Diff) -> Parts:
    if lines := list(notes.spending(diff)):
        yield Text()
        yield from map(text, lines)
