"""A diff's gates in the sentences and rows that its views share."""

from collections.abc import Iterator

from graph_engine.diffing.broken import BrokenGate, Case
from graph_engine.diffing.diff import Diff
from graph_engine.diffing.drop_gate import NDR_SUFFIX, DropGate
from graph_engine.report.diff_notes import points_span, spell_slice
from graph_engine.report.ndr_changes import ndr_span
from graph_engine.report.notes import lost_clause
from graph_engine.report.text import counted

CASE_HEADER = ["case", "", "why"]

_KINDS = {"broken": "broken", "unknown": "unknown now", "outside": "left the rate", "flaky": "flaky"}


def gate_rows(diff: Diff) -> Iterator[list[str]]:
    yield from ([g.status, gate_note(g)] for g in diff.gates if not (g.slice and g.status == "pass"))
    if tried := {spell_slice(gate.slice) for gate in diff.gates if gate.slice}:
        yield ["", f"Tried on {counted(len(tried), 'slice')}; {len(diff.slices) - len(tried):,} too small."]


def gate_note(gate: DropGate | BrokenGate) -> str:
    note = _broken_note(gate) if isinstance(gate, BrokenGate) else _drop_note(gate)
    return note + gate.unmeasured * ", without the edits to judges" + _caveats(gate)


def _drop_note(gate: DropGate) -> str:
    if gate.rate.endswith(NDR_SUFFIX):
        return _ndr_gate_note(gate)
    where = f" in {spell_slice(gate.slice)}" if gate.slice else ""
    way = "fall" if gate.change.better == "higher" else "rise"
    found = f"the change is {points_span(gate.change.interval)}" if gate.change.interval else "it has no data"
    found = gate.whole * "with the conversations that only one run has, " + found
    return f"{gate.rate}{where} may {way} by at most {gate.limit * 100:g} points; {found}"


def _ndr_gate_note(gate: DropGate) -> str:
    interval = gate.change.interval
    found = f"the change is {ndr_span(interval)}" if interval else "these labels cannot measure it"
    return f"the NDR of {gate.rate.removesuffix(NDR_SUFFIX)} may fall by at most {gate.limit:g}; {found}"


def _broken_note(gate: BrokenGate) -> str:
    limit = f"{gate.rate} may have at most {counted(gate.limit, 'broken case')}"
    counts = {word: len(getattr(gate, kind)) for kind, word in (_KINDS | {"fixed": "fixed"}).items()}
    found = ", ".join(f"{count:,} {word}" for word, count in counts.items() if count or word == "broken")
    found += f" ({counted(gate.compared, 'case')} known on both sides)"
    found += bool(gate.flaky and gate.worse) * ", and the rate is worse by more than chance"
    return f"{limit}; {found}"


def _caveats(gate: DropGate | BrokenGate) -> str:
    """Why a gate's result is not what its figures alone would give."""
    if gate.lost:
        return "".join(lost_clause(lost, f"the {side} run") for side, lost in gate.lost.items())
    return "; it passes by --inconclusive pass" if gate.passed and gate.status == "inconclusive" else ""


def case_rows(diff: Diff, gate: DropGate | BrokenGate | None = None) -> Iterator[list[str]]:
    """The cases behind one gate, or behind all of them."""
    gates = [gate] if gate else diff.gates
    for one in (one for one in gates if isinstance(one, BrokenGate)):
        for kind, word in _KINDS.items():
            for case in getattr(one, kind):
                yield [case.id, f"{word} in {one.rate}{_repeats(case)}", "; ".join(case.reasons)]
    if isinstance(gate, DropGate) and not gate.passed:
        for flip in (*diff.flips, *diff.rate_flips):
            if gate.rate in flip.rates:
                yield [flip.id, f"changed in {gate.rate}", "; ".join(flip.reasons)]
    if any("new" in one.lost for one in gates):
        yield from (
            [case, "lost", "the new run has no complete conversation for it"] for case in diff.missing
        )


def case_lines(diff: Diff, gate: DropGate | BrokenGate) -> list[str]:
    return [f"{case}: {what}: {why}" for case, what, why in case_rows(diff, gate)]


def _repeats(case: Case) -> str:
    if case.old[1] == case.new[1] == 1:
        return ""
    return " (good in {} of {}, then {} of {})".format(*case.old, *case.new)
