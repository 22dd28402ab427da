"""Who can do a sample's open jobs, and the way out where nobody can."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from graph_engine.review.items import ReviewItem
from graph_engine.review.people import stages_of
from graph_engine.review.samples import Sample
from graph_engine.store.database import Store
from graph_engine.store.reviews import jobs as stored_jobs
from graph_engine.store.reviews.jobs import Job
from graph_engine.store.reviews.people import Person, ReviewerRole, all_people
from graph_engine.store.reviews.samples import Stage

JOBS = {Stage.FIRST: "first reviews", Stage.ESCALATION: "escalations", Stage.AUDIT: "audits"}
AUDIT_MORE = "draw a larger sample, or raise --audit-agreements and --audit-disagreements"

_NOBODY = {
    Stage.FIRST: "there is no reviewer who is new to them and has someone of a higher rank to escalate to",
    Stage.ESCALATION: "there is no expert or reviewer of a high enough tier",
    Stage.AUDIT: "there is no auditor",
}


@dataclass(frozen=True)
class Waiting:
    people: dict[str, list[str]]
    """Those who can take a job, for each stage."""
    warnings: list[str]


def waiting_for(store: Store, sample: Sample, items: Sequence[ReviewItem]) -> Waiting:
    with store.reading() as connection:
        jobs = stored_jobs.open_jobs(connection, sample.id)
        everyone = [person for person in all_people(connection).values() if person.active]
        able, passed = (
            {one.name: _jobs(connection, one, sample.id, passed=passed) for one in everyone if jobs}
            for passed in (False, True)
        )
    stuck = set(jobs).difference(*able.values())
    has_auditor = any(person.role is ReviewerRole.AUDITOR for person in everyone)
    return Waiting(
        {stage.value: _names(able, {job for job in jobs if job.stage is stage}) for stage in JOBS},
        [*_stuck(sample, stuck, passed), *_no_audit(sample, items, has_auditor)],
    )


def passed_on(store: Store, person: Person) -> int:
    with store.reading() as connection:
        return len(_jobs(connection, person, None, passed=True))


def requeue(store: Store, *, sample: str | None = None, person: str | None = None) -> int:
    """Offer jobs again to those who passed them on, and return how many jobs."""
    offered: set[Job] = set()
    with store.writing(alone=True) as connection:
        for one in all_people(connection).values():
            if one.active and person in (None, one.name):
                passed = _jobs(connection, one, sample, passed=True)
                stored_jobs.clear_passes(connection, passed, one.name)
                offered |= passed
    return len(offered)


def _jobs(connection: Connection, person: Person, sample: str | None, *, passed: bool) -> set[Job]:
    stages = stages_of(connection, person)
    found = stored_jobs.jobs_for(connection, person.name, person.tier, stages, passed=passed)
    return {job for job in found if sample in (None, job.sample)}


def _names(jobs_of: dict[str, set[Job]], jobs: set[Job]) -> list[str]:
    return [name for name, theirs in jobs_of.items() if theirs & jobs]


def _stuck(sample: Sample, stuck: set[Job], passed: dict[str, set[Job]]) -> Iterator[str]:
    unwanted = stuck & set().union(*passed.values())
    for stage, count in Counter(job.stage for job in unwanted).items():
        names = ", ".join(_names(passed, {job for job in unwanted if job.stage is stage}))
        yield (
            f"{sample.id} waits for {JOBS[stage]} ({count:,}) that were passed on by all who can do them "
            f"({names}): `review requeue` offers them again, and `review add` adds someone else"
        )
    for stage in sorted({job.stage for job in stuck - unwanted}, key=list(JOBS).index):
        yield f"{sample.id} waits for {JOBS[stage]}, and {_NOBODY[stage]}: `review add` adds one"


def _no_audit(sample: Sample, items: Sequence[ReviewItem], has_auditor: bool) -> Iterator[str]:
    """Lots are drawn with the sample, so this is known before anyone has worked on it."""
    unreviewed = [item for item in items if Stage.FIRST in item.waiting]
    if not unreviewed:
        return
    chances = {False: sample.design.audit_agreements, True: sample.design.audit_disagreements}
    possible = {item.disputed != [] for item in items if item.drawn_for_audit}
    possible |= {kind for kind, chance in chances.items() if any(item.lot < chance for item in unreviewed)}
    if len(possible) < len(chances):
        kind = "conversation" if not possible else "agreement" if True in possible else "disagreement"
        outcome = "may give" if possible else "will give"
        yield f"no {kind} of {sample.id} will be audited, so it {outcome} no estimate: {AUDIT_MORE}"
    if possible and not has_auditor and not any(Stage.AUDIT in item.waiting for item in items):
        yield (
            f"{sample.id} gives no estimate without audits, and there is no auditor: "
            "`review add NAME --role auditor` adds one, and `graph-engine label` is for working alone"
        )
