"""Stored audits in the terminal: beside a run's rates, and over time."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType

from graph_engine.report.text import grid, heading, minute, percent, span, text
from graph_engine.results.audit_status import AuditStatus
from graph_engine.stats.proportions import Interval

if TYPE_CHECKING:
    from graph_engine.audits.fidelity.records import FidelityPoint

_BAR = 20


def ndr_text(ndr: float | None, interval: Interval | None) -> str:
    if ndr is None or interval is None:
        return "unmeasurable"
    return f"{ndr:.3f} ({interval[0]:.2f} to {interval[1]:.2f})"


def audit_note(audit: AuditStatus) -> str:
    """One rate's audit, as plain text for any view."""
    if audit.status in ("not audited", "audit is stale"):
        return audit.status + (f": {audit.reason}" if audit.reason else "")
    if audit.corrected is not None:
        figure = f"corrected {percent(audit.corrected)} ({span(audit.interval)})"
    else:
        figure = f"truly {span(audit.interval)}" if audit.interval else "not corrected"
    source = f"carried over from {audit.run}" if audit.status == "carried over" else None
    parts = [f"{figure}, NDR {ndr_text(audit.ndr, audit.ndr_interval)}", source, audit.reason]
    return "; ".join(filter(None, parts))


def show_audit_status(statuses: Mapping[str, AuditStatus]) -> RenderableType:
    if all(status == AuditStatus() for status in statuses.values()):
        return heading("Fidelity", "not audited: `graph-engine fidelity` checks the judges against labels")
    return Group(heading("Fidelity"), grid([name, audit_note(status)] for name, status in statuses.items()))


def show_history(points: Sequence["FidelityPoint"]) -> RenderableType:
    def subject(point: "FidelityPoint") -> tuple[str, bool, str]:
        return point.graph.rpartition("@")[0], point.kind != "rate", point.name

    parts: list[RenderableType] = []
    for (graph, is_name, name), series in groupby(sorted(points, key=subject), subject):
        header = ["run started (UTC)", "run", "labeller", "labels", "NDR (95% interval)", ""]
        title = heading(name, f"{'in' if is_name else 'a rate of'} {graph}")
        parts += [title, grid(map(_row, series), header, right=[3])]
    return Group(*parts) if parts else text("There are no audits yet: `fidelity GRAPH --run ID` stores one.")


def _row(point: "FidelityPoint") -> list[str]:
    bar = point.unmeasurable or "█" * round(_BAR * max(point.ndr or 0, 0))
    return [
        minute(point.at),
        point.run,
        point.labeller,
        f"{point.labels:,}",
        ndr_text(point.ndr, point.ndr_interval),
        bar,
    ]
