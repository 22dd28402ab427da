"""The page of a score run, and its charts."""

import math
from collections.abc import Mapping

from markupsafe import Markup

from graph_engine.definitions.loading.calibration import FitEntry
from graph_engine.insights.grades import GradeReportData
from graph_engine.report import grades
from graph_engine.report.html.charts import Axis, Mark, scatter
from graph_engine.report.html.page import render
from graph_engine.report.html.svg import picture, tag
from graph_engine.report.text import counted

_WIDTH, _BARS = 300, 44
_MOST_TICKS = 11


def scores_page(report_data: GradeReportData) -> str:
    charts = {"histogram": histogram, "calibration_plot": calibration_plot}
    return render("scores.html", report_data=report_data, scores=report_data.scores, grades=grades, **charts)


def histogram(counts: Mapping[int, int], label: str) -> Markup:
    step, most = _WIDTH / len(counts), max(counts.values()) or 1
    parts = []
    for place, (point, count) in enumerate(counts.items()):
        height = max(_BARS * count / most, 1.0)
        box = {"x": (place + 0.1) * step, "y": _BARS + 1 - height, "width": 0.8 * step, "height": height}
        parts.append(
            tag("rect", tag("title", f"{point}: {counted(count, 'conversation')}"), class_="dot", **box)
        )
        if place % math.ceil(len(counts) / _MOST_TICKS) == 0:
            parts.append(tag("text", str(point), x=(place + 0.5) * step, y=_BARS + 15, text_anchor="middle"))
    return picture(_WIDTH, _BARS + 18, label, parts, class_="chart")


def calibration_plot(entry: FitEntry, label: str) -> Markup:
    """People's mean rating against the grade, before and after. On the diagonal they agree."""
    marks = [
        Mark(
            x, one.human, f"{kind} {x:.2f}, people {one.human:.2f}, {one.count:,} rated", hollow=kind == "raw"
        )
        for one in entry.curve
        for kind, x in (("raw", one.raw), ("calibrated", one.calibrated))
    ]
    values = [value for mark in marks for value in (mark.x, mark.y)]
    low = math.floor(min(values, default=0))
    high = max(math.ceil(max(values, default=0)), low + 1)
    axis = Axis(low, high, {tick: f"{tick:g}" for tick in (low, (low + high) / 2, high)})
    return scatter(marks, axis, axis, label, diagonal=True)
