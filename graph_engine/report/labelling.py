"""How far one person's labelling has got, in words for the terminal and the page."""

import shlex
from collections.abc import Mapping
from typing import Any

from graph_engine.report.reviews import Listing
from graph_engine.report.text import counted, percent, span

Data = Mapping[str, Any]


def labelling_summary(status: Data) -> list[str]:
    if not status["labelled"]:
        return ["Nothing is labelled yet."]
    return [
        f"You have labelled {counted(status['labelled'], 'conversation')}, in {status['out']}.",
        _advice(status),
    ]


def next_command(status: Data) -> str:
    return f"graph-engine fidelity --run {status['run']} --labels {shlex.quote(status['out'])}"


def precision_listing(status: Data) -> Listing:
    rows = [[name, _ndr(one), _more(one["more"])] for name, one in status["nodes"].items()]
    rows += [
        [name, f"corrected {percent(one['corrected'])} ({span(one['interval'])})", _more(one["more"])]
        for name, one in status["rates"].items()
    ]
    note = (
        f"A useful interval is ±{status['ndr_precision']} for NDR, "
        f"and ±{100 * status['rate_precision']:.0f} points for a rate."
    )
    return Listing("So far", note, ["name", "figure (95% interval)", "more labels"], rows)


def _advice(status: Data) -> str:
    needs = [one["more"] for one in status["nodes"].values() if one["more"] is not None]
    if not needs:
        return "NDR cannot be measured yet: it needs both a yes and a no among your labels."
    if not any(needs):
        return "That gives a useful interval for each NDR that can be measured."
    least, most, left = min(filter(None, needs)), max(needs), status["left"]
    advice = (
        f"About {most:,} more would give a useful interval for {'NDR' if len(needs) == 1 else 'each NDR'}"
    )
    advice += f". Some need as few as {least:,}." if least < most else "."
    return advice + (
        f" This run has {left:,} left to label, so you would need a larger run." if most > left else ""
    )


def _ndr(node: Data) -> str:
    if node["ndr"] is None:
        return "NDR needs both a yes and a no"
    return "NDR {:.2f} ({:.2f} to {:.2f})".format(node["ndr"], *node["interval"])


def _more(count: int | None) -> str:
    return "not known" if count is None else f"about {count:,}" if count else "enough"
