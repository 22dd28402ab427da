"""The review loop's tables, as rows of text that the terminal and the web app both show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rich.console import Group, RenderableType

from graph_engine.report.text import grid, heading, indented, minute, percent, text
from graph_engine.review.adjudications import Adjudication, AdjudicationKind
from graph_engine.review.golden import TIERS
from graph_engine.review.items import ReviewItem
from graph_engine.review.waiting import JOBS
from graph_engine.review.workflows import MEASURES
from graph_engine.store.reviews.samples import Stage

Data = Mapping[str, Any]

ROUTES = {
    AdjudicationKind.LABEL_ERROR: (
        "Label errors",
        "The first reviewer was wrong: go through these with them.",
    ),
    AdjudicationKind.GUIDELINE_AMBIGUITY: (
        "Guideline ambiguities",
        "The guideline does not settle these: reword it.",
    ),
    AdjudicationKind.JUDGE_ERROR: (
        "Judge errors",
        "The judge was wrong: improve it, and release a new version.",
    ),
}
_WORKFLOWS = {"judge": "judge only", "human": "human only", "combined": "combined"}

WORKFLOWS_NOTE = (
    "Against the audits, weighted, with 95% intervals. Differences are paired, in points; "
    "their p-values are not adjusted for how many there are."
)


@dataclass(frozen=True)
class Listing:
    title: str
    note: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


def show_listings(*listings: Listing) -> RenderableType:
    parts: list[RenderableType] = []
    for one in listings:
        parts += [
            heading(one.title, one.note),
            grid(one.rows, one.header) if one.rows else indented("None yet."),
        ]
    return Group(*parts)


def show_workflows(comparisons: Mapping[str, Data]) -> RenderableType:
    listings = [workflow_listing(name, one) for name, one in comparisons.items()]
    return Group(text(WORKFLOWS_NOTE), show_listings(*listings))


def sample_listing(samples: Sequence[Data]) -> Listing:
    rows = [
        [
            one["sample"],
            f"{one['run']} of {one['graph']}",
            minute(one["drawn_at"]),
            *(_done(one["done"][stage], left) for stage, left in one["pending"].items()),
            f"{one['contested']:,}",
            f"{one['done']['override']:,}",
        ]
        for one in samples
    ]
    header = [
        "sample",
        "run",
        "drawn (UTC)",
        "first reviews",
        "escalations",
        "audits",
        "contested",
        "overridden",
    ]
    return Listing("Samples", " ".join(filter(None, map(_waits_for, samples))), header, rows)


def _waits_for(sample: Data) -> str:
    stages = [
        f"{JOBS[Stage(stage)]} ({' or '.join(sample['waits_for'][stage]) or 'nobody can take them'})"
        for stage, count in sample["pending"].items()
        if count
    ]
    return f"{sample['sample']} waits for {', '.join(stages)}." if stages else ""


def people_listing(people: Sequence[Data]) -> Listing:
    rows = [
        [
            one["name"],
            one["role"] + ("" if one["active"] else " (revoked)"),
            str(one["tier"] or ""),
            f"{one['jobs']:,}",
            f"{one['golden_jobs']:,}",
            _figure(one["golden"], "ndr") if one["golden_jobs"] else "",
            str(one["suggested_tier"] or ("too few golden jobs" if one["tier"] else "")),
        ]
        for one in people
    ]
    header = ["name", "role", "tier", "jobs", "golden jobs", "NDR on them", "suggested tier"]
    return Listing(
        "People", "Golden jobs are harder than most: compare people, not absolute levels.", header, rows
    )


def golden_listing(versions: Sequence[Data]) -> Listing:
    rows = [
        [
            str(one["version"]),
            minute(one["made_at"]),
            *(f"{count:,}" for count in (one["conversations"], one["by_chance"], *one["labels"].values())),
        ]
        for one in versions
    ]
    header = ["version", "made (UTC)", "conversations", "drawn by chance", *TIERS]
    return Listing("Golden set", "The last four columns count labels, by tier.", header, rows)


def run_listing(runs: Sequence[Data]) -> Listing:
    rows = [
        [
            run["run"] + ("" if run["finished_at"] else " (unfinished)"),
            minute(run["started_at"]),
            run["of"],
            ", ".join(run["models"]),
            f"{run['conversations']:,}",
        ]
        for run in runs
    ]
    return Listing(
        "Runs", "Each opens its report.", ["run", "started (UTC)", "of", "models", "conversations"], rows
    )


def contested_listing(items: Sequence[ReviewItem]) -> Listing:
    rows = [[item.conversation, ", ".join(item.contested)] for item in items]
    note = "The auditor contradicts the reviewers here. An expert can override."
    return Listing("Contested", note, ["conversation", "questions"], rows)


def item_listing(items: Sequence[ReviewItem]) -> Listing:
    rows = [
        [
            item.conversation,
            ", ".join(item.disputed) or "nothing",
            ", ".join(stage for stage in (Stage.AUDIT, Stage.OVERRIDE) if item.at(stage)),
        ]
        for item in items
    ]
    return Listing("Finished conversations", "", ["conversation", "disagreed on", "further checks"], rows)


def route_listing(route: AdjudicationKind, found: Sequence[Adjudication]) -> Listing:
    rows = [
        [
            one.conversation,
            one.judge,
            one.verdict,
            f"{one.first} ({one.reviewer})",
            f"{one.decision} ({one.decided_by})",
            minute(one.decided_at),
            one.note,
        ]
        for one in found
    ]
    header = ["conversation", "judge", "verdict", "first label", "decision", "decided (UTC)", "note"]
    return Listing(*ROUTES[route], header, rows)


def workflow_listing(name: str, comparison: Data) -> Listing:
    rows = [
        [_WORKFLOWS[workflow], *(_figure(figures, measure) for measure in MEASURES)]
        for workflow, figures in comparison["workflows"].items()
    ]
    rows += [
        [pair, *(_difference(differences[measure], measure) for measure in MEASURES)]
        for pair, differences in comparison["differences"].items()
    ]
    unknown = f"; left out as unknown on some side: {comparison['left_out']:,}" * bool(comparison["left_out"])
    header = ["", "precision", "recall", "accuracy", "NDR"]
    return Listing(name, f"Audited conversations: {comparison['conversations']:,}{unknown}", header, rows)


def _done(done: int, pending: int) -> str:
    return f"{done:,} of {done + pending:,}"


def _figure(figures: Data, measure: str) -> str:
    if figures[measure] is None:
        return "no data"
    value, low, high = (
        f"{number:.2f}" if measure == "ndr" else percent(number)
        for number in (figures[measure], *figures[f"{measure}_interval"])
    )
    return f"{value} ({low} to {high})"


def _difference(found: Data | None, measure: str) -> str:
    if found is None:
        return "no data"
    delta, low, high = (
        f"{number:+.2f}" if measure == "ndr" else f"{100 * number:+.1f}"
        for number in (found["delta"], *found["interval"])
    )
    chance = "p<0.001" if found["p_value"] < 0.001 else f"p={found['p_value']:.3f}"
    return f"{delta} ({low} to {high})\n{chance}"
