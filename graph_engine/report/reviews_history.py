"""Fidelity over time as small charts: one row for each name, one chart for each labeller."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from graph_engine.audits.fidelity.records import JUDGES, PEOPLE, RATE, FidelityPoint
from graph_engine.report.html.charts import Axis, Mark, line_chart, scatter


@dataclass(frozen=True)
class HistoryChart:
    caption: str
    chart: Markup
    lines: Sequence[str]
    """The newest figure; or all of them, where an unmeasurable audit leaves the chart with no band."""


def history_charts(points: Sequence[FidelityPoint]) -> dict[str, list[HistoryChart]]:
    """`points` are oldest first. The versions of a graph share a row."""
    series: dict[tuple[str, str, str], list[FidelityPoint]] = {}
    for point in sorted(points, key=lambda point: point.kind != RATE):
        series.setdefault((point.graph.rpartition("@")[0], point.kind, point.name), []).append(point)
    rows: dict[str, list[HistoryChart]] = {}
    for (graph, kind, name), own in series.items():
        charts = _charts(name, own)
        if kind == RATE:  # Only judges are audited by rate, so the rates share a row.
            rows.setdefault(f"{graph}: the judges, by rate", []).append(replace(charts[0], caption=name))
        else:
            rows[f"{graph}: {name}"] = charts
    return rows


def _charts(title: str, points: Sequence[FidelityPoint]) -> list[HistoryChart]:
    times = sorted({point.at for point in points})
    x = Axis(-0.5, len(times) - 0.5, {n: times[n][:10] for n in (0, len(times) - 1)})
    low = -1 if any(point.ndr_interval and point.ndr_interval[0] < 0 for point in points) else 0
    y = Axis(low, 1, {tick: f"{tick:g}" for tick in (low, (low + 1) / 2, 1)})
    charts = []
    for labeller in dict.fromkeys([JUDGES, PEOPLE, *(point.labeller for point in points)]):
        if own := [point for point in points if point.labeller == labeller]:
            marks = [
                Mark(times.index(point.at), point.ndr, _line(point), [point.ndr_interval])
                for point in own
                if point.ndr is not None and point.ndr_interval
            ]
            # A line would run across an unmeasurable audit as if it had a value.
            draw = line_chart if len(marks) == len(own) else scatter
            lines = [_line(point) for point in (own[-1:] if draw is line_chart else own)]
            charts.append(
                HistoryChart(labeller.capitalize(), draw(marks, x, y, f"NDR of {labeller}, {title}"), lines)
            )
    return charts


def _line(point: FidelityPoint) -> str:
    if point.ndr is None or point.ndr_interval is None:
        return f"{point.at[:10]}: unmeasurable, as {point.unmeasurable}"
    low, high = point.ndr_interval
    return f"{point.at[:10]}: {point.ndr:.2f} ({low:.2f} to {high:.2f}), n={point.labels:,}"
