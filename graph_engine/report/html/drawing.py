"""A graph with counts on it, as SVG that also stands alone."""

from collections.abc import Iterator, Mapping
from graphlib import TopologicalSorter
from itertools import accumulate
from urllib.parse import urlencode

from markupsafe import Markup

from graph_engine.definitions.expression import names_in, spell
from graph_engine.definitions.graph import Graph
from graph_engine.report.html.layout import arrange
from graph_engine.report.html.svg import bend, picture, points, tag
from graph_engine.report.notes import description

_LETTER, _GAP, _MARGIN, _HEAD = 6.3, 32, 14, 38
_ROW, _BOX, _SPACE = 22, 38, 7
_STATES_HEADING = 145
_SMALLEST = 0.85  # Rather than shrink further, a wide drawing scrolls.
_INK, _FAINT, _LINE = "#1d2733", "#5d6b7a", "#b4bfca"


def draw_graph(graph: Graph, counts: Mapping[str, int], colours: Mapping[str, str]) -> Markup:
    """`counts` are of each judge's `no`, each node's holding and each state's winning."""
    return _Drawing(graph, counts, colours).svg()


def _reads(graph: Graph) -> dict[str, set[str]]:
    reads: dict[str, set[str]] = {name: set() for name in (*graph.judges, *graph.states)}
    reads |= {name: set(names_in(node.when)) for name, node in graph.nodes.items()}
    for rule in graph.rules:
        reads[rule.state] |= names_in(rule.when)
    return reads


def _columns(graph: Graph, reads: Mapping[str, set[str]]) -> tuple[dict[str, int], bool]:
    """Each name right of all that it reads; and whether the end states could share one column."""
    order = list(TopologicalSorter({name: sorted(names) for name, names in reads.items()}).static_order())

    def placed(least: int) -> dict[str, int]:
        found: dict[str, int] = {}
        for name in order:
            floor = 0 if name in graph.judges else least if name in graph.states else 1
            found[name] = max([floor, *(found[other] + 1 for other in reads[name])])
        return {name: found[name] for name in reads}

    loose = placed(1)
    aligned = placed(max((loose[state] for state in graph.states), default=1))
    return (aligned, True) if len({aligned[state] for state in graph.states}) == 1 else (loose, False)


class _Drawing:
    def __init__(self, graph: Graph, counts: Mapping[str, int], colours: Mapping[str, str]) -> None:
        self.graph, self.counts, self.colours = graph, counts, colours
        self.reads = _reads(graph)
        self.columns, self.aligned = _columns(graph, self.reads)
        self.heights = {name: _ROW if name in graph.judges else _BOX for name in self.reads}
        room = {name: height + _SPACE for name, height in self.heights.items()}
        ys = arrange(self.columns, room, self.reads, graph.states if self.aligned else ())
        self.ys = {slot: y + _HEAD for slot, y in ys.items()}
        self.widths = [0.0] * (max(self.columns.values()) + 1)
        for name, column in self.columns.items():
            self.widths[column] = max(self.widths[column], self._width(name))
        if self.aligned:
            last = self.columns[graph.states[0]]
            self.widths[last] = max(self.widths[last], _STATES_HEADING)
        self.xs = list(accumulate((width + _GAP for width in self.widths), initial=float(_MARGIN)))

    def svg(self) -> Markup:
        width, height = self.xs[-1] - _GAP + _MARGIN, max(self.ys.values()) + _BOX / 2 + _MARGIN
        lines = [self._line(name, reader) for reader, names in self.reads.items() for name in sorted(names)]
        parts = [
            tag("rect", width="100%", height="100%", rx=8, fill="#fff"),
            *self._headings(),
            tag("g", *lines, fill="none", stroke=_LINE, stroke_width=1.2),
            *map(self._box, self.reads),
        ]
        return picture(
            width,
            height,
            f"The graph {self.graph.label}, from judges to end states",
            parts,
            xmlns="http://www.w3.org/2000/svg",
            class_="drawing",
            style=f"min-width:{width * _SMALLEST:.0f}px;max-width:{width * 1.15:.0f}px",
            font_family="Helvetica, Arial, sans-serif",
            font_size=12.5,
        )

    def _count(self, name: str) -> str:
        return f"{self.counts[name]:,}{' no' * (name in self.graph.judges)}"

    def _width(self, name: str) -> float:
        count = len(self._count(name)) + 1
        return 23 + _LETTER * (len(name) + count if name in self.graph.judges else max(len(name), count + 2))

    def _headings(self) -> Iterator[Markup]:
        titles = {0: "JUDGES"} | ({1: "NODES"} if self.graph.nodes else {})
        if self.aligned:
            titles[self.columns[self.graph.states[0]]] = "END STATES, IN ORDER"
        for column, title in titles.items():
            yield tag("text", title, x=self.xs[column], y=24, fill=_FAINT, font_size=11, letter_spacing=0.8)

    def _line(self, name: str, reader: str) -> Markup:
        first, last = self.columns[name], self.columns[reader]
        at = (self.xs[first] + self.widths[first], self.ys[name, first])
        path = "M" + points([at])
        for column in range(first + 1, last):
            y, right = self.ys[name, column], self.xs[column] + self.widths[column]
            path += f"{bend(at, (self.xs[column], y))}H{right:.1f}"
            at = (right, y)
        return tag(
            "path", d=path + bend(at, (self.xs[last], self.ys[reader, last])), data_from=name, data_to=reader
        )

    def _box(self, name: str) -> Markup:
        column = self.columns[name]
        x, y, width, height = self.xs[column], self.ys[name, column], self.widths[column], self.heights[name]
        shape = {"x": x, "y": y - height / 2, "width": width, "height": height, "rx": 5}
        colour, judge = self.colours.get(name), name in self.graph.judges
        ink = {
            "fill": _INK if self.counts[name] else _FAINT,
            "font_weight": 700 if self.counts[name] else None,
        }
        place = {"x": x + width - 8, "y": y + 4, "text_anchor": "end"} if judge else {"x": x + 9, "y": y + 13}
        fill = {"fill": colour, "fill_opacity": 0.16} if colour else {"fill": "#f4f6f8" if judge else "#fff"}
        return tag(
            "g",
            tag("title", self._title(name)),
            tag("rect", stroke=colour or ("#d5dce3" if judge else "#8795a4"), **fill, **shape),
            tag("text", name, x=x + 9, y=y + (4 if judge else -3), fill=_INK),
            tag("text", self._count(name), **ink, **place),
            data_name=name,
            data_view=self._view(name) if self.counts[name] else None,
        )

    def _view(self, name: str) -> str:
        """The address of the conversations that a box counts."""
        key = "state" if name in self.graph.states else "count"
        return urlencode({key: name + ": no" * (name in self.graph.judges)})

    def _title(self, name: str) -> str:
        rules = [rule.when for rule in self.graph.rules if rule.state == name]
        whens = [self.graph.nodes[name].when] if name in self.graph.nodes else rules
        return "\n".join([description(self.graph, name) or name, *(f"when {spell(one)}" for one in whens)])
