"""The queue of review jobs. Whatever reads it in order to change it runs in `writing(alone=True)`."""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, case, delete, exists, func, insert, select, update

from graph_engine.store.database import insert_new, timestamp
from graph_engine.store.reviews.samples import Stage
from graph_engine.store.reviews.schema import golden, golden_versions, handouts, items, jobs, labels, samples


@dataclass(frozen=True)
class Job:
    id: str
    sample: str
    conversation: str
    stage: Stage
    above_tier: int
    """Only someone of a higher tier may take it."""
    holder: str | None


_ALL = select(*(jobs.c[name] for name in Job.__dataclass_fields__))
_OPEN = _ALL.where(jobs.c.done_at.is_(None))
_ITEM = (items.c.sample == jobs.c.sample) & (items.c.conversation == jobs.c.conversation)


def add_jobs(
    connection: Connection, sample: str, conversations: Sequence[str], stage: Stage, above_tier: int = 0
) -> list[Job]:
    added = [Job(secrets.token_hex(12), sample, one, stage, above_tier, None) for one in conversations]
    connection.execute(insert(jobs), [vars(job) | {"stage": stage.value} for job in added])
    return added


def open_jobs(connection: Connection, sample: str, conversation: str | None = None) -> list[Job]:
    """What a sample still waits for. It never waits for a golden job."""
    query = _OPEN.where(jobs.c.sample == sample, jobs.c.stage != Stage.GOLDEN.value)
    return _jobs(
        connection, query if conversation is None else query.where(jobs.c.conversation == conversation)
    )


def held_job(connection: Connection, person: str) -> Job | None:
    """It stays theirs past its time, until someone else takes it."""
    return next(iter(_jobs(connection, _OPEN.where(jobs.c.holder == person))), None)


def free_job(connection: Connection, person: str, tier: int, stages: Collection[Stage]) -> Job | None:
    """The next job that this person may take: escalations first, then in each sample's random order."""
    query = (
        _open_to(person, tier, stages)
        .join(items, _ITEM)
        .join(samples, samples.c.id == jobs.c.sample)
        .where(jobs.c.holder.is_(None) | (jobs.c.held_until < timestamp()), ~_passed(person))
        .order_by(
            case((jobs.c.stage == Stage.ESCALATION.value, 0), else_=1), samples.c.drawn_at, items.c.place
        )
    )
    return next(iter(_jobs(connection, query.limit(1))), None)


def jobs_for(
    connection: Connection, person: str, tier: int, stages: Collection[Stage], *, passed: bool
) -> list[Job]:
    """The open jobs that this person is allowed: those that they passed on, or the others."""
    query = _open_to(person, tier, stages)
    return _jobs(connection, query.where(_passed(person) if passed else ~_passed(person)))


def _open_to(person: str, tier: int, stages: Collection[Stage]) -> Select[Any]:
    theirs = jobs.c.stage.in_([stage.value for stage in stages])
    return _OPEN.where(theirs, jobs.c.above_tier < tier, ~_barred(person))


def _passed(person: str) -> ColumnElement[bool]:
    return exists().where(handouts.c.job == jobs.c.id, handouts.c.person == person, handouts.c.passed)


def is_barred(connection: Connection, job: Job, person: str) -> bool:
    return bool(_jobs(connection, _OPEN.where(jobs.c.id == job.id, _barred(person))))


def _barred(person: str) -> ColumnElement[bool]:
    """Nobody labels one item twice, nor blind a conversation whose verdicts any sample has shown them."""
    other = jobs.alias()
    saw_verdicts = exists().where(
        other.c.conversation == jobs.c.conversation,
        other.c.stage == Stage.ESCALATION.value,
        handouts.c.job == other.c.id,
        handouts.c.person == person,
    )
    labelled = exists().where(
        labels.c.sample == jobs.c.sample,
        labels.c.conversation == jobs.c.conversation,
        labels.c.person == person,
    )
    return labelled | ((jobs.c.stage != Stage.ESCALATION.value) & saw_verdicts)


def unseen_golden(connection: Connection, person: str, like: str, tiers: Collection[str]) -> list[Any]:
    """The newest golden set's items that ask what the sample `like` asks, and are new to this person."""
    seen = select(jobs.c.conversation).join(handouts).where(handouts.c.person == person)
    labelled = select(labels.c.conversation).where(labels.c.person == person)
    model = samples.alias()
    query = (
        select(golden.c.sample, golden.c.conversation)
        .join(samples, samples.c.id == golden.c.sample)
        .where(golden.c.version == select(func.max(golden_versions.c.version)).scalar_subquery())
        .where(samples.c.form == select(model.c.form).where(model.c.id == like).scalar_subquery())
        .where(
            golden.c.tier.in_(tiers),
            golden.c.conversation.not_in(seen),
            golden.c.conversation.not_in(labelled),
        )
    )
    return list(connection.execute(query.distinct().order_by(golden.c.conversation)))


def hold(connection: Connection, job: Job, person: str, duration: timedelta) -> None:
    _change(connection, job, holder=person, held_until=timestamp(duration))
    note_handout(connection, job, person)


def note_handout(connection: Connection, job: Job, person: str) -> None:
    insert_new(connection, handouts, [{"job": job.id, "person": person, "passed": False}])


def hand_back(connection: Connection, job: Job, person: str) -> None:
    theirs = (handouts.c.job == job.id) & (handouts.c.person == person)
    connection.execute(update(handouts).where(theirs).values(passed=True))
    _change(connection, job, holder=None, held_until=None)


def clear_passes(connection: Connection, passed: Collection[Job], person: str) -> None:
    theirs = handouts.c.job.in_([job.id for job in passed]) & (handouts.c.person == person)
    connection.execute(update(handouts).where(theirs).values(passed=False))


def last_done(connection: Connection, person: str) -> Job | None:
    done = _ALL.where(jobs.c.holder == person, jobs.c.done_at.is_not(None))
    return next(iter(_jobs(connection, done.order_by(jobs.c.done_at.desc()).limit(1))), None)


def was_followed_up(connection: Connection, job: Job) -> bool:
    """Whether anyone has been shown the escalation or the audit of this job's item."""
    return bool(connection.scalar(select(exists().where(_follow_ups(job), handouts.c.job == jobs.c.id))))


def drop_follow_ups(connection: Connection, job: Job) -> None:
    connection.execute(delete(jobs).where(_follow_ups(job)))


def _follow_ups(job: Job) -> ColumnElement[bool]:
    later = jobs.c.stage.in_([Stage.ESCALATION.value, Stage.AUDIT.value])
    return (jobs.c.sample == job.sample) & (jobs.c.conversation == job.conversation) & later


def finish(connection: Connection, job: Job, person: str) -> None:
    _change(connection, job, holder=person, done_at=timestamp())


def jobs_done(connection: Connection, person: str) -> int:
    done = select(func.count()).where(jobs.c.holder == person, jobs.c.done_at.is_not(None))
    return connection.execute(done).scalar_one()


def last_started(connection: Connection, sample: str) -> int | None:
    """The place of the last item that anyone has been shown."""
    shown = jobs.join(handouts).join(items, _ITEM)
    query = select(func.max(items.c.place)).select_from(shown).where(jobs.c.sample == sample)
    place: int | None = connection.scalar(query)
    return place


def _change(connection: Connection, job: Job, **values: str | None) -> None:
    connection.execute(update(jobs).where(jobs.c.id == job.id).values(**values))


def _jobs(connection: Connection, query: Select[Any]) -> list[Job]:
    return [
        Job(r.id, r.sample, r.conversation, Stage(r.stage), r.above_tier, r.holder)
        for r in connection.execute(query)
    ]
