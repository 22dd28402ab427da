"""What the stored audits say of each rate of a run."""

from collections.abc import Sequence
from math import isclose

from graph_engine.audits.fidelity.correction import by_error_rates
from graph_engine.audits.fidelity.measured import Measured, differences, rates_measured
from graph_engine.audits.fidelity.records import JUDGES, RATE, stored_counts
from graph_engine.results.audit_status import AuditStatus
from graph_engine.results.result import Result
from graph_engine.store.audits import StoredAudit, read_audits
from graph_engine.store.database import Store
from graph_engine.store.runs import find_run

_SKEWED = "its labels were not a random sample"
_PARTLY = "the labels so far cover too little of what this rate reads"


def audit_status(store: Store, result: Result) -> dict[str, AuditStatus]:
    """From the run's own labels, or else from the latest audit of the same logic, judges and models."""
    audits = [one for one in read_audits(store) if one.labeller == JUDGES and one.independent]
    if not (audits and result.run):
        return dict.fromkeys(result.graph.rates, AuditStatus())
    run = result.run.id
    unaudited = AuditStatus(reason=_PARTLY if any(one.run == run for one in audits) else None)
    audits = [
        one for one in audits if one.kind == RATE and (one.body.get("carries_over", True) or one.run == run)
    ]
    measured = rates_measured(result.graph, find_run(store, run).setup)
    return {
        name: _status(result, name, now, [audit for audit in audits if audit.name == name]) or unaudited
        for name, now in measured.items()
    }


def _status(result: Result, rate: str, now: Measured, audits: Sequence[StoredAudit]) -> AuditStatus | None:
    matching = [audit for audit in audits if audit.body["measured"] == now]
    if own := next((audit for audit in matching if _is_own(audit, result)), None):
        return _own(own)
    if matching:
        return _carried(min(matching, key=lambda audit: audit.body["skewed"]), result)
    related = [audit for audit in audits if audit.graph.rpartition("@")[0] == result.graph.name]
    if not related:
        return None
    changed = "; ".join(differences(related[0].body["measured"], now))
    return AuditStatus("audit is stale", related[0].run, reason=f"changed since {related[0].run}: {changed}")


def _is_own(audit: StoredAudit, result: Result) -> bool:
    """Other weights or clusters, or a forgotten conversation, make it another rate than was corrected."""
    if result.options.cluster not in (None, audit.body.get("cluster")):
        return False
    then, now = audit.body["result"]["raw"], result.rates[audit.name].value
    same = then == now or (None not in (then, now) and isclose(then, now or 0))
    return bool(result.run and audit.run == result.run.id and same)


def _own(audit: StoredAudit) -> AuditStatus:
    found = audit.body["result"]
    parts = {name: found[name] for name in ("ndr", "corrected", "method")}
    parts |= {name: found[name] and tuple(found[name]) for name in ("ndr_interval", "interval")}
    reason = "; ".join(filter(None, [found["reason"], _SKEWED if audit.body["skewed"] else None]))
    return AuditStatus("audited", audit.run, reason=reason or None, **parts)


def _carried(audit: StoredAudit, result: Result) -> AuditStatus:
    counts = stored_counts(audit)
    if audit.body["skewed"]:
        return AuditStatus(reason=f"the audit of {audit.run} does not carry over: {_SKEWED}")
    among = result.graph.rates[audit.name].among is not None
    found = by_error_rates(result.rates[audit.name], counts, among=among)
    figures = (counts.ndr, counts.ndr_interval, found.value, found.interval)
    return AuditStatus("carried over", audit.run, *figures, found.method, found.reason or None)
