"""Small charts. Each takes plain numbers and gives inline SVG, which the page's styles colour."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from graph_engine.report.html.svg import bend, picture, points, tag
from graph_engine.stats.proportions import Interval

_WIDTH, _HEIGHT = 340, 170
_LEFT, _RIGHT, _TOP, _BOTTOM = 40, 326, 10, 146


@dataclass(frozen=True)
class Mark:
    x: float
    y: float
    title: str
    bands: Sequence[Interval] = ()
    """Ranges around it, the widest first."""
    hollow: bool = False


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: Mapping[float, str]

    def place(self, value: float, start: float, end: float) -> float:
        return start + (end - start) * (value - self.low) / ((self.high - self.low) or 1)


def share_axis(shares: Sequence[float]) -> Axis:
    """The tenths that hold these shares."""
    low = min(math.floor(min(shares, default=0) * 10), 9)
    high = max(math.ceil(max(shares, default=1) * 10), low + 1)
    return Axis(low / 10, high / 10, {n / 10: f"{n * 10:.0f}%" for n in (low, (low + high) / 2, high)})


def line_chart(marks: Sequence[Mark], x: Axis, y: Axis, label: str) -> Markup:
    """A line through the marks, over their bands."""
    xs = [x.place(mark.x, _LEFT, _RIGHT) for mark in marks]

    def edge(values: Sequence[float]) -> list[tuple[float, float]]:
        return [(at, y.place(value, _BOTTOM, _TOP)) for at, value in zip(xs, values, strict=True)]

    bands = [
        tag(
            "polygon",
            points=points(edge([b[0] for b in band]) + edge([b[1] for b in band])[::-1]),
            class_="band",
        )
        for band in zip(*(mark.bands for mark in marks), strict=True)
    ]
    line = tag("polyline", points=points(edge([mark.y for mark in marks])), class_="line")
    return picture(_WIDTH, _HEIGHT, label, [*_axes(x, y), *bands, line, *_dots(marks, x, y)], class_="chart")


def scatter(marks: Sequence[Mark], x: Axis, y: Axis, label: str, *, diagonal: bool = False) -> Markup:
    line = (
        tag("line", x1=_LEFT, y1=_BOTTOM, x2=_RIGHT, y2=_TOP, class_="line", opacity=0.4) if diagonal else ""
    )
    return picture(_WIDTH, _HEIGHT, label, [*_axes(x, y), line, *_dots(marks, x, y)], class_="chart")


def _axes(x: Axis, y: Axis) -> Iterator[Markup]:
    for value, text in y.ticks.items():
        at = y.place(value, _BOTTOM, _TOP)
        yield tag("line", x1=_LEFT, x2=_RIGHT, y1=at, y2=at, class_="rule")
        yield tag("text", text, x=_LEFT - 7, y=at + 4, text_anchor="end")
    for value, text in x.ticks.items():
        anchor = "start" if value == x.low else "end" if value == x.high else "middle"
        yield tag("text", text, x=x.place(value, _LEFT, _RIGHT), y=_HEIGHT - 6, text_anchor=anchor)


def _dots(marks: Sequence[Mark], x: Axis, y: Axis) -> Iterator[Markup]:
    for mark in marks:
        at = {"cx": x.place(mark.x, _LEFT, _RIGHT), "cy": y.place(mark.y, _BOTTOM, _TOP)}
        yield tag(
            "circle", tag("title", mark.title), r=3, class_="dot hollow" if mark.hollow else "dot", **at
        )


def range_bar(interval: Interval | None, value: float | None, reach: float | None = None) -> Markup:
    """A figure within its interval, on a scale from 0 to 1 or, for a change, from `-reach` to `reach`."""
    axis = Axis(-reach, reach, {}) if reach else Axis(0, 1, {})

    def stroke(span: Interval, kind: str) -> Markup:
        low, high = (f"{axis.place(end, 2, 98):.1f}%" for end in span)
        return tag("line", x1=low, x2=high, y1=8, y2=8, class_=kind)

    spans = {
        "track": (axis.low, axis.high),
        "interval": interval,
        "value": None if value is None else (value, value),
    }
    zero = tag("line", x1="50%", x2="50%", y1=0, y2=16, class_="zero") if reach else ""
    strokes = (stroke(span, kind) for kind, span in spans.items() if span)
    return tag("svg", *strokes, zero, class_="range", aria_hidden="true")


def flow_chart(moves: Sequence[tuple[str, str, int]], colours: Mapping[str, str]) -> Markup:
    """Ribbons from where conversations were to where they are. `colours` also gives the states' order."""
    scale = min(26.0, 240 / sum(count for *_, count in moves))
    order = {name: n for n, name in enumerate(colours)}
    ends: dict[tuple[int, str, str], float] = {}
    parts, height = [], 0.0
    for side, x, text_x, anchor in ((0, 230, 220, "end"), (1, 522, 540, "start")):
        y = 34.0
        parts.append(tag("text", ("Before", "After")[side], x=text_x, y=14, text_anchor=anchor, class_="cap"))
        for name in colours:
            own = sorted((m for m in moves if m[side] == name), key=lambda m: (order[m[0]], order[m[1]]))
            top = y
            for old, new, count in own:
                ends[side, old, new] = y + count * scale / 2
                y += count * scale
            if own:
                label = f"{name.replace('_', ' ').capitalize()} · {sum(count for *_, count in own):,}"
                parts.append(tag("rect", x=x, y=top, width=8, height=max(y - top, 1.5), fill=colours[name]))
                parts.append(tag("text", label, x=text_x, y=(top + y) / 2 + 4, text_anchor=anchor))
                y += 18
        height = max(height, y)
    ribbons = [_ribbon(move, ends, scale, colours[move[1]]) for move in moves]
    return picture(760, height, "Conversations that changed their end state", ribbons + parts, class_="flow")


def _ribbon(
    move: tuple[str, str, int], ends: Mapping[tuple[int, str, str], float], scale: float, colour: str
) -> Markup:
    old, new, count = move
    start, end = (238, ends[0, old, new]), (522, ends[1, old, new])
    path, title = f"M{points([start])}{bend(start, end)}", tag("title", f"{old} to {new}: {count:,}")
    return tag("path", title, d=path, stroke=colour, stroke_width=max(count * scale, 1.5))
