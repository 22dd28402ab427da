"""A refitted judge in the terminal."""

from rich.console import Group, RenderableType

from graph_engine.audits.fitting.fit import JudgeFit
from graph_engine.report.audits import ndr_text
from graph_engine.report.text import counted, grid, text


def show_fit(fit: JudgeFit) -> RenderableType:
    rows = [
        ["NDR before", ndr_text(fit.before.ndr, fit.before.ndr_interval)],
        ["NDR after, cross-validated", ndr_text(fit.after.ndr, fit.after.ndr_interval)],
        ["difference", ndr_text(fit.difference.delta, fit.difference.interval) if fit.difference else ""],
        ["threshold", f"{fit.threshold:g}"],
    ]
    title = f"Refitted the {fit.part} on {counted(fit.before.size, 'label')}, and wrote {fit.path}"
    advice = f"Put `use: {fit.judge}` in your graph, and audit it on labels that it was not fitted on."
    return Group(text(title, "bold"), grid(rows), text(advice if fit.better else "It is no better."))
