"""Gates as an assertion, for pytest or any other test runner."""

from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

import polars as pl

from graph_engine.api.storage import open_store
from graph_engine.diffing.diff import Diff
from graph_engine.errors import refuse
from graph_engine.logic.decision import Outcome
from graph_engine.report.gate_notes import case_lines, gate_note
from graph_engine.report.notes import gate_sentence
from graph_engine.report.text import printable
from graph_engine.results.gates import Gate
from graph_engine.results.outcomes import outcome
from graph_engine.results.reasons import judges_reasons
from graph_engine.results.result import Result
from graph_engine.tables.columns import COMPLETE
from graph_engine.tables.fields import slice_values

_SHOWN = 50


def assert_passed(subject: Result | Diff, *, store: str | Path | None = None) -> None:
    """Raise `AssertionError`, with the conversations and reasons, if a gate did not pass or a call failed.

    The reasons of a run are read from `store`, which is the usual one by default.
    """
    __tracebackhide__ = True
    if not subject.gates:
        fix = "give `fail_under` or `fail_over` to `run`, or `max_broken` or `max_drop` to `diff`"
        raise refuse("there is no gate, so this could never fail", fix)
    if isinstance(subject, Diff):
        lines, failed_calls = list(_of_diff(subject)), subject.failed_calls
    else:
        lines, failed_calls = list(_of_result(subject, store)), subject.run.calls.failed if subject.run else 0
    if failed_calls:
        lines.append(f"failed calls, whose verdicts are unknown: {failed_calls:,}")
    if lines:
        raise AssertionError(printable("\n".join(lines)))


def _of_diff(diff: Diff) -> Iterator[str]:
    for gate in (gate for gate in diff.gates if not gate.passed):
        cases = case_lines(diff, gate)
        yield from _listed(f"{gate.status}: {gate_note(gate)}", cases[:_SHOWN], len(cases))


def _of_result(result: Result, store: str | Path | None) -> Iterator[str]:
    for gate in (gate for gate in result.gates if not gate.passed):
        ids = _against(result, gate)
        with open_store(store) if result.run else nullcontext() as opened:
            reasons = judges_reasons(opened, result, gate.rate, ids[:_SHOWN])
        cases = [f"{id}: {'; '.join(reasons[id])}" for id in ids[:_SHOWN]]
        yield from _listed(f"fail: {gate_sentence(gate, result)}", cases, len(ids))


def _against(result: Result, gate: Gate) -> list[str]:
    """The conversations that count against a gate."""
    harmful = Outcome.MISS if gate.kind == "fail_under" else Outcome.HIT
    rows = result.decided().collect()
    in_slice = [slice_values(result.table, f).eq_missing(value) for f, value in (gate.slice or {}).items()]
    chosen = rows.filter(COMPLETE, outcome(gate.rate, "bounds") & pl.lit(harmful.value) > 0, *in_slice)
    return chosen["id"].sort().to_list()


def _listed(heading: str, shown: list[str], total: int) -> Iterator[str]:
    yield heading
    yield from (f"  {line}" for line in shown)
    if total > len(shown):
        yield f"  and {total - len(shown):,} more"
