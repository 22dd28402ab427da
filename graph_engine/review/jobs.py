"""Handing out jobs, and taking in the answers."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import timedelta
from random import Random, SystemRandom

from sqlalchemy import Connection

from graph_engine.errors import GraphEngineError, refuse
from graph_engine.review.golden import SETTLED_TIERS
from graph_engine.review.items import ReviewItem, answers_to, read_items
from graph_engine.review.people import stages_of
from graph_engine.review.samples import Sample, find_sample
from graph_engine.store.database import Store, timestamp
from graph_engine.store.reviews import jobs as stored_jobs
from graph_engine.store.reviews import samples as stored_samples
from graph_engine.store.reviews.jobs import Job
from graph_engine.store.reviews.people import Person, ReviewerRole
from graph_engine.store.reviews.samples import Label, Stage
from graph_engine.verdict import VerdictOrMinor

HOLD = timedelta(minutes=30)
"""How long a job that was opened and left is kept from everyone else."""


_CHANCE = SystemRandom()


class JobGone(GraphEngineError):
    """The job was answered already, or has gone to someone else."""


@dataclass(frozen=True)
class Reply:
    """A person's answer to one judge's question."""

    answer: VerdictOrMinor
    ambiguous: bool = False
    note: str = ""


def next_job(store: Store, person: Person, chance: Random = _CHANCE) -> Job | None:
    """The job that this person holds, or else a new one, which nobody else can then get."""
    with store.writing(alone=True) as connection:
        job = stored_jobs.held_job(connection, person.name) or _new_job(connection, person, chance)
        if job:
            stored_jobs.hold(connection, job, person.name, HOLD)
        return job


def own_job(connection: Connection, person: Person, job_id: str) -> Job:
    job = stored_jobs.held_job(connection, person.name)
    if job is None or job.id != job_id:
        raise JobGone("That job was answered already, or was left so long that it went to someone else.")
    return job


def submit(store: Store, person: Person, job_id: str, replies: Mapping[str, Reply]) -> None:
    with store.reading() as connection:
        sample_id = own_job(connection, person, job_id).sample
    sample = find_sample(store, sample_id)
    with store.writing(alone=True) as connection:
        record(connection, sample, own_job(connection, person, job_id), person, replies)


def pass_on(store: Store, person: Person, job_id: str) -> None:
    """The job goes to someone else. It stays in the sample, or hard items would drop out of the estimates."""
    with store.writing(alone=True) as connection:
        stored_jobs.hand_back(connection, own_job(connection, person, job_id), person.name)


def questions(item: ReviewItem, stage: Stage) -> list[str]:
    """A blind job asks everything: what was left out would tell of the verdicts."""
    return item.disputed if stage is Stage.ESCALATION else list(item.sample.design.judge)


def record(
    connection: Connection, sample: Sample, job: Job, person: Person, replies: Mapping[str, Reply]
) -> None:
    """Finish a job, and queue what follows from it."""
    add_labels(connection, sample, job, person, replies)
    stored_jobs.finish(connection, job, person.name)
    if job.stage is Stage.FIRST:
        queue_follow_ups(connection, sample, job, person)


def add_labels(
    connection: Connection, sample: Sample, job: Job, person: Person, replies: Mapping[str, Reply]
) -> None:
    [item] = read_items(connection, sample, job.conversation)
    asked = questions(item, job.stage)
    if missing := [judge for judge in asked if judge not in replies]:
        raise refuse(f"there is no answer for {_listed(missing)}", "answer every question")
    _append(connection, item, job.stage, person, {judge: replies[judge] for judge in asked})


def queue_follow_ups(connection: Connection, sample: Sample, job: Job, person: Person) -> None:
    [item] = read_items(connection, sample, job.conversation)
    if item.disputed:
        stored_jobs.add_jobs(connection, sample.id, [item.conversation], Stage.ESCALATION, person.tier)
    if item.drawn_for_audit:
        stored_jobs.add_jobs(connection, sample.id, [item.conversation], Stage.AUDIT)


def override(
    connection: Connection, sample: Sample, conversation: str, person: Person, replies: Mapping[str, Reply]
) -> None:
    if person.role is not ReviewerRole.EXPERT:
        raise refuse(f"`{person.name}` is not an expert", "only an expert can override")
    if not replies:
        raise refuse("nothing was chosen", "answer the questions that you want to override")
    _append(connection, settled_item(connection, sample, conversation), Stage.OVERRIDE, person, replies)


def settled_item(connection: Connection, sample: Sample, conversation: str) -> ReviewItem:
    """An item is shown only once it has its final labels, so that no escalation can copy its audit."""
    for item in read_items(connection, sample, conversation):
        if item.waiting - {Stage.AUDIT}:
            raise refuse(f"`{conversation}` is still under review", "come back when its jobs are done")
        return item
    raise refuse(f"{sample.id} has no conversation `{conversation}`", "check the id and the sample")


def _append(
    connection: Connection, item: ReviewItem, stage: Stage, person: Person, replies: Mapping[str, Reply]
) -> None:
    for judge, reply in replies.items():
        allowed = answers_to(item.sample.judges[judge]) if judge in item.sample.judges else []
        if reply.answer not in allowed:
            fix = f"answer {_listed(allowed or item.sample.design.judge)}"
            raise refuse(f"`{reply.answer}` for `{judge}` is not an answer that this sample asks for", fix)
    now = timestamp()
    given = [Label(j, r.answer, stage, person.name, now, r.ambiguous, r.note) for j, r in replies.items()]
    stored_samples.append_labels(connection, item.sample.id, item.conversation, given)


def _new_job(connection: Connection, person: Person, chance: Random) -> Job | None:
    job = stored_jobs.free_job(connection, person.name, person.tier, stages_of(connection, person))
    if job is None or job.stage is Stage.ESCALATION:
        return job
    return _golden_in_place_of(connection, job, person, chance) or job


def _golden_in_place_of(connection: Connection, job: Job, person: Person, chance: Random) -> Job | None:
    """A golden job comes only where a real one would have, and asks the same questions."""
    [design] = (row.design for row in stored_samples.sample_rows(connection) if row.id == job.sample)
    if chance.random() >= design["golden_share"]:
        return None
    unseen = stored_jobs.unseen_golden(connection, person.name, job.sample, SETTLED_TIERS)
    if not unseen:
        return None
    sample, conversation = chance.choice(unseen)
    return stored_jobs.add_jobs(connection, sample, [conversation], Stage.GOLDEN)[0]


def _listed(names: Collection[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
