"""A result's numbers as the page words, colours and plots them."""

from collections.abc import Collection, Sequence
from itertools import cycle

from markupsafe import Markup

from graph_engine.insights.figures import uncorrected_figures
from graph_engine.insights.overview import Trend
from graph_engine.report.html.charts import Axis, Mark, line_chart, share_axis
from graph_engine.report.opening import figure_text
from graph_engine.report.text import counted
from graph_engine.results.result import Result
from graph_engine.stats.proportions import Interval

_WARM = ("#a63d57", "#dd6f4b", "#dfa32f", "#8c5a3c", "#c97b9b")
_COOL = ("#7f93b8", "#25866f", "#6dbba4", "#5aa3cf", "#7565a8", "#8aa34f")
UNDECIDED = "#a9b2bc"


def state_colours(states: Sequence[str], failing: Collection[str]) -> dict[str, str]:
    warm, cool = cycle(_WARM), cycle(_COOL)
    return {state: next(warm if state in failing else cool) for state in states}


def words(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")


def coded(sentence: str) -> Markup:
    """A sentence whose `names` are set as code."""
    parts = sentence.split("`")
    return Markup().join(Markup("<code>{}</code>").format(p) if n % 2 else p for n, p in enumerate(parts))


def signed(change: float | None) -> str:
    """In percentage points."""
    if change is None:
        return "no data"
    digits = 2 if abs(change) < 0.0005 else 1
    return f"{change * 100:+.{digits}f}".replace("-", "−") if change else "0.0"


def signed_span(interval: Interval | None) -> str:
    return " to ".join(dict.fromkeys(map(signed, interval))) if interval else "no data"


def trend_chart(result: Result, trend: Trend, name: str) -> Markup:
    marks = []
    for day, part in trend.points:
        figure = uncorrected_figures(result, part.summary)[name]
        if figure.value is not None and figure.interval:
            title = f"{day}: {figure_text(figure)} of {counted(part.summary.complete, 'conversation')}"
            marks.append(Mark(day.toordinal(), figure.value, title, (figure.interval,), part.small))
    first, last = trend.points[0][0], trend.points[-1][0]
    ticks: dict[float, str] = {day.toordinal(): f"{day.day} {day:%b %Y}" for day in (first, last)}
    shares = share_axis([end for mark in marks for end in (*mark.bands[0], mark.y)])
    days = Axis(first.toordinal(), last.toordinal(), ticks)
    return line_chart(marks, days, shares, f"{words(name)} by {trend.period}")
