"""An audit in the terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType

from graph_engine.audits.fidelity.audit import Fidelity, NdrGate
from graph_engine.audits.fidelity.correction import ROGAN_GLADEN, STRATIFIED
from graph_engine.audits.fidelity.rates import AuditedRate
from graph_engine.audits.fidelity.scores import Score
from graph_engine.fingerprint import short
from graph_engine.report.audits import ndr_text
from graph_engine.report.disagreements import show_disagreements
from graph_engine.report.text import counted, grid, heading, indented, percent, span, text

_TITLES = {"judge": "Judges", "node": "Nodes", "state": "End states"}
_SHARES = {"TPR": "tpr", "FPR": "fpr", "prec.": "precision", "F1": "f1", "acc.": "accuracy"}
_METHODS: dict[str | None, str] = {
    STRATIFIED: "corrected by a random sample (stratified)",
    ROGAN_GLADEN: "corrected by a golden set (Rogan-Gladen)",
}
_RANKED = 5


def show_fidelity(found: Fidelity) -> RenderableType:
    graph, total = found.result.graph, counted(found.result.summary.complete, "complete conversation")
    title = f"{graph.label} ({short(graph.fingerprint)}): {found.labelled:,} of {total} labelled"
    sections = (_rates, _scores, _ranking, show_disagreements, _gates)
    return Group(text(title, "bold"), *(part for section in sections for part in section(found)))


def _rates(found: Fidelity) -> Iterator[RenderableType]:
    if not found.rates:
        return
    methods = dict.fromkeys(_METHODS.get(rate.correction.method) for rate in found.rates.values())
    census = found.labelled == found.result.summary.complete and _METHODS[ROGAN_GLADEN] not in methods
    yield heading("Rates", "corrected by their own labels" if census else "; ".join(filter(None, methods)))
    header = ["", "raw", "corrected", "95% interval", "NDR (95% interval)"]
    header += [f"labels for ±{percent(found.options.precision)}", "detects"]
    yield grid([[name, *_rate_cells(rate)] for name, rate in found.rates.items()], header, [1, 2, 5, 6])
    for name, rate in found.rates.items():
        if rate.correction.reason:
            yield indented(f"{name}: {rate.correction.reason}", "yellow")
    if any(rate.detectable_change for rate in found.rates.values()):
        yield indented("detects: the least true change that two runs of this size would show", "dim")


def _rate_cells(rate: AuditedRate) -> list[str]:
    value, interval, change = rate.correction.value, rate.correction.interval, rate.detectable_change
    needed = (
        f"{rate.labels_needed:,}" if rate.labels_needed else "" if value is None else "needs a larger run"
    )
    return [
        percent(rate.raw),
        "none" if value is None else percent(value),
        span(interval) if interval else "",
        ndr_text(rate.ndr, rate.ndr_interval),
        needed,
        "" if change is None else f"{100 * change:.1f} points" if change < 1 else "nothing",
    ]


def _scores(found: Fidelity) -> Iterator[RenderableType]:
    for kind, title in _TITLES.items():
        if scores := {name: score for name, score in found.nodes.items() if score.kind == kind}:
            positive = "`no` for a defect judge, `yes` for a success judge" if kind == "judge" else "true"
            yield heading(title, f"positive is {positive}; TPR is recall")
            header = ["", "TP", "FN", "FP", "TN", "unknown", "NDR (95% interval)", *_SHARES]
            yield grid([[n, *_score_cells(s)] for n, s in scores.items()], header, [1, 2, 3, 4, 5])
            yield from (note for name, score in scores.items() for note in _score_notes(name, score))


def _score_cells(score: Score) -> list[str]:
    counts, figures = score.counts, score.counts.to_dict()
    whole = [f"{count:,}" for count in (counts.tp, counts.fn, counts.fp, counts.tn, score.unknown)]
    shares = ["-" if figures[name] is None else f"{figures[name]:.2f}" for name in _SHARES.values()]
    return [*whole, ndr_text(counts.ndr, counts.ndr_interval), *shares]


def _score_notes(name: str, score: Score) -> Iterator[RenderableType]:
    if score.unsettled:
        skew = "" if score.reliable else ", so these figures may be biased"
        yield indented(f"{name}: the labels leave it open in {score.unsettled:,} more{skew}", "yellow")
    if score.alpha is not None:
        yield indented(f"{name}: raters agree at Krippendorff's alpha {score.alpha:.2f}", "dim")


def _ranking(found: Fidelity) -> Iterator[RenderableType]:
    rows = [
        [rate if place == 0 else "", one.judge, f"{one.gain:+.3f}", f"{one.ndr:.3f}"]
        for rate, gains in found.ranking.items()
        for place, one in enumerate([gain for gain in gains if gain.gain > 0][:_RANKED])
    ]
    if rows:
        yield heading("Where to work", "the NDR that would return if one judge alone were right")
        yield grid(rows, ["rate", "judge", "gain", "NDR then"], [2, 3])


def _gates(found: Fidelity) -> Iterator[RenderableType]:
    if found.gates:
        yield heading("Gates", "unknown verdicts count as wrong")
        yield grid(map(_gate_cells, found.gates))


def _gate_cells(gate: NdrGate) -> list[object]:
    outcome = text("passed", "green") if gate.passed else text("FAILED", "red")
    ndr = "unmeasurable" if gate.ndr is None else f"{gate.ndr:.3f}"
    return [outcome, gate.name, f"NDR {ndr}, at least {gate.limit:g} wanted"]
