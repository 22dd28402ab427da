"""Audits in the store: writing them, and reading them back as fidelity over time."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from graph_engine.audits.fidelity.audit import Fidelity
from graph_engine.audits.fidelity.measured import names_measured, rates_measured
from graph_engine.definitions.graph import Graph
from graph_engine.logic.structure import beneath, beneath_rates
from graph_engine.stats.confusion import Confusion
from graph_engine.stats.proportions import Interval, Proportion
from graph_engine.store.audits import Audit, StoredAudit, read_audits, save_audits
from graph_engine.store.database import Store
from graph_engine.store.runs import find_run

JUDGES, PEOPLE = "judges", "people"
RATE, NAME = "rate", "name"


@dataclass(frozen=True)
class FidelityPoint:
    """One labeller's NDR for one name or rate, on one run."""

    run: str
    at: str
    """When the run started."""
    audited_at: str
    graph: str
    labeller: str
    kind: str
    """`rate`, or `name` for a judge, node or end state."""
    name: str
    labels: int
    ndr: float | None
    ndr_interval: Interval | None
    unmeasurable: str | None
    """Why there is no NDR. A chart should show a gap here, not a zero."""


def record_fidelity(store: Store, run: str, found: Fidelity, *, carries_over: bool = True) -> None:
    """Counts only. A later audit of the same run and name takes an earlier one's place."""
    graph, setup = found.result.graph, find_run(store, run).setup
    names, rates = names_measured(graph, setup), rates_measured(graph, setup)
    below, below_rates = beneath(graph), beneath_rates(graph)
    bodies: dict[tuple[str, str], dict[str, Any]] = {}
    for name, score in found.nodes.items():
        if score.reliable:
            labels = score.counts.size + score.unknown
            skewed = name in found.partly_judged or found.skewed(below[name], labels)
            bodies[NAME, name] = {"counts": asdict(score.counts), "measured": names[name], "skewed": skewed}
    for name, rate in found.rates.items():
        if rate.score:
            skewed = found.skewed(below_rates[name], rate.labels)
            own = {"result": rate.to_dict(), "skewed": skewed, "cluster": found.result.options.cluster}
            own["carries_over"] = carries_over
            bodies[RATE, name] = {"counts": asdict(rate.score.counts), "measured": rates[name], **own}
    audits = [
        Audit(run, graph.label, JUDGES, kind, name, found.independent(body["measured"]["judges"]), body)
        for (kind, name), body in bodies.items()
    ]
    save_audits(store, audits)


def record_people(
    store: Store,
    run: str,
    graph: Graph,
    counts: Mapping[str, Confusion],
    *,
    independent: bool,
    labeller: str = PEOPLE,
    sample: str | None = None,
) -> None:
    """People's labels of a run, by judge, node or end state, scored against a reference.

    `independent` is false where the reference was made from those labels, or in sight of them.
    """
    audits = [
        Audit(run, graph.label, labeller, NAME, name, independent, {"counts": asdict(one), "sample": sample})
        for name, one in counts.items()
    ]
    save_audits(store, audits)


def audit_history(store: Store) -> list[FidelityPoint]:
    """Oldest run first."""
    points = [_point(audit) for audit in read_audits(store)]
    return sorted(points, key=lambda point: (point.at, point.kind, point.name, point.labeller))


def stored_counts(audit: Audit) -> Confusion:
    parts = audit.body["counts"].items()
    fields: dict[str, Any] = {name: Proportion(**v) if isinstance(v, dict) else v for name, v in parts}
    return Confusion(**fields)


def _point(audit: StoredAudit) -> FidelityPoint:
    counts = stored_counts(audit)
    place = (audit.run, audit.run_started_at, audit.audited_at, audit.graph, audit.labeller, audit.kind)
    point = partial(FidelityPoint, *place, audit.name, counts.size)
    if not audit.independent:
        return point(None, None, "the labels are not independent of the reference")
    if audit.body.get("skewed"):
        return point(None, None, "the labels are not a random sample")
    if counts.ndr is None:
        return point(None, None, "the reference lacks a yes or a no")
    return point(counts.ndr, counts.ndr_interval, None)
