"""Whole pages. A page's template lists its sections, and each section is a template of its own."""

import base64
import hashlib
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from graph_engine.audits.fidelity.audit import Fidelity
from graph_engine.diffing.diff import Diff
from graph_engine.diffing.transitions import CAUSES
from graph_engine.insights.figures import never_assessed, rate_figures, uncorrected_figures
from graph_engine.insights.overview import MOST_SLICES
from graph_engine.insights.report_data import EXAMPLES, BusinessReportData, ReportData, RunReportData
from graph_engine.insights.shown_conversations import slice_label
from graph_engine.report import (
    business_opening,
    diff_notes,
    diff_opening,
    disagreements,
    ndr_changes,
    notes,
    opening,
)
from graph_engine.report.audits import audit_note, ndr_text
from graph_engine.report.gate_notes import case_rows, gate_note
from graph_engine.report.html import charts, figures
from graph_engine.report.html.drawing import draw_graph
from graph_engine.report.html.figures import coded, signed, signed_span, words
from graph_engine.report.opening import figure_text, range_text
from graph_engine.report.text import counted, percent, span
from graph_engine.report.tool_text import tool_text
from graph_engine.verdict import Verdict

_HERE = Path(__file__).parent


def run_page(report_data: RunReportData) -> str:
    return render("run.html", audits=report_data.result.audits, **_context(report_data))


def audit_page(audit: Fidelity, report_data: RunReportData) -> str:
    """The page of the audited result, which begins with the disagreements."""
    return render("audit.html", audit=audit, audits=report_data.result.audits, **_context(report_data))


def business_page(report_data: BusinessReportData) -> str:
    return render("business.html", **_context(report_data))


def diff_page(diff: Diff, report_data: RunReportData | None) -> str:
    """`report_data` is of the new side. Two graphs that were compared on no conversations have none."""
    if report_data is None:
        return render("diff.html", diff=diff, report_data=None)
    context = _context(report_data)
    flips = {flip.id: flip.to_dict() for flip in (*diff.flips, *diff.rate_flips)}
    for shown in context["data"]["conversations"]:
        shown["flip"] = flips.get(shown["id"])
    gone = [state for state in diff.old_graph.states if state not in diff.new_graph.states]
    colours = context["colours"] | dict.fromkeys([*gone, "undecided"], figures.UNDECIDED)
    moves = [(move.old or "undecided", move.new or "undecided", move.count) for move in diff.transitions]
    open_ended = {name for name in diff.rates if diff_notes.open_ended(diff, name)}
    ends = [
        abs(end)
        for name, change in diff.rates.items()
        for end in change.interval or ()
        if name not in open_ended
    ]
    flow = charts.flow_chart(moves, colours) if moves else None
    return render(
        "diff.html", diff=diff, flow=flow, open_ended=open_ended, reach=max([0.01, *ends]), **context
    )


def render(template: str, **context: Any) -> str:
    page = _environment().get_template(template).render(context)
    return page.encode(errors="replace").decode()


def _context(report_data: ReportData) -> dict[str, Any]:
    result = report_data.result
    colours = figures.state_colours(result.graph.states, report_data.failing)
    data: dict[str, Any] = asdict(report_data.shown_conversations) | {"colours": colours}
    if isinstance(report_data, RunReportData):
        names = (*result.graph.states, *result.graph.nodes)
        data["descriptions"] = {name: notes.description(result.graph, name) for name in names}
    for shown in data["conversations"]:
        _lay_out_tools(shown)
    return {
        "report_data": report_data,
        "result": result,
        "graph": result.graph,
        "summary": result.summary,
        "colours": colours,
        "data": data,
        "held": {shown["id"] for shown in report_data.shown_conversations.conversations},
    }


def _lay_out_tools(shown: dict[str, Any]) -> None:
    for turn in shown.get("turns", ()):
        for part in (*turn.get("calls", ()), *[turn] * (turn["role"] == "tool")):
            part.update(asdict(tool_text(part["text"])))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script, styles = ((_HERE / "static" / name).read_text("utf-8") for name in ("page.js", "page.css"))
    wording = (percent, span, counted, words, coded, signed, signed_span, figure_text, range_text)
    environment.filters |= {word.__name__: word for word in wording} | {"number": "{:,.0f}".format}
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.globals |= {
        "script": Markup(script),
        "script_hash": Markup(base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()),
        "styles": Markup(styles),
        "notes": notes,
        "opening": opening,
        "business_opening": business_opening,
        "uncorrected_figures": uncorrected_figures,
        "never_assessed": never_assessed,
        "rate_figures": rate_figures,
        "audit_note": audit_note,
        "ndr_text": ndr_text,
        "ndr_changes": ndr_changes,
        "disagreements": disagreements,
        "diff_notes": diff_notes,
        "diff_opening": diff_opening,
        "slice_label": slice_label,
        "case_rows": case_rows,
        "gate_note": gate_note,
        "charts": charts,
        "figures": figures,
        "draw_graph": draw_graph,
        "Verdict": Verdict,
        "CAUSES": CAUSES,
        "EXAMPLES": EXAMPLES,
        "MOST_SLICES": MOST_SLICES,
    }
    return environment
