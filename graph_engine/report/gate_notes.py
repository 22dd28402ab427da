"""A diff's gates in the sentences and rows that its views share."""

from collections.abc import Iterator

from graph_engine.diffing.broken import BrokenGate, Case
from graph_engine.diffing.diff import Diff
from graph_engine.diffing.drop_gate import DropGate
from graph_engine.report.notes import lost_clause
from graph_engine.report.text import counted

CASE_HEADER = ["case", "", "why"]

_KINDS = {"broken": "broken", "unknown": "unknown now", "outside": "left the rate", "flaky": "flaky"}


def broken_note(gate: BrokenGate) -> str:
    limit = f"{gate.rate} may have at most {counted(gate.limit, 'broken case')}"
    counts = {word: len(getattr(gate, kind)) for kind, word in (_KINDS | {"fixed": "fixed"}).items()}
    found = ", ".join(f"{count:,} {word}" for word, count in counts.items() if count or word == "broken")
    found += f" ({counted(gate.compared, 'case')} known on both sides)"
    found += bool(gate.flaky and gate.worse) * ", and the rate is worse by more than chance"
    return f"{limit}; {found}" + gate.unmeasured * ", without the edits to judges"


def caveats(gate: DropGate | BrokenGate) -> str:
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
