"""Correcting the job that a person saved last. The new labels are added, and the old ones stay on record."""

from collections.abc import Mapping

from sqlalchemy import Connection

from graph_engine.review.items import read_items
from graph_engine.review.jobs import JobGone, Reply, add_labels, queue_follow_ups
from graph_engine.review.samples import Sample, find_sample
from graph_engine.store.database import Store
from graph_engine.store.reviews import jobs as stored_jobs
from graph_engine.store.reviews.jobs import Job
from graph_engine.store.reviews.people import Person
from graph_engine.store.reviews.samples import Label, Stage


def last_job(store: Store, person: Person) -> tuple[Job, Sample, dict[str, Label]]:
    """With their newest answers to it. It is refused if the job cannot be corrected."""
    with store.reading() as connection:
        job = stored_jobs.last_done(connection, person.name)
    if job is None:
        raise JobGone("You have not saved a job yet, so there is none to correct.")
    sample = find_sample(store, job.sample)
    with store.reading() as connection:
        _require_unused(connection, sample, job)
        [item] = read_items(connection, sample, job.conversation)
    theirs = (one for one in item.labels if (one.stage, one.person) == (job.stage, person.name))
    return job, sample, {label.judge: label for label in theirs}


def correct(store: Store, person: Person, job_id: str, replies: Mapping[str, Reply]) -> Sample:
    job, sample, _ = last_job(store, person)
    if job.id != job_id:
        raise JobGone("You have saved another job since. Only the last one can be corrected.")
    with store.writing(alone=True) as connection:
        _require_unused(connection, sample, job)
        add_labels(connection, sample, job, person, replies)
        if job.stage is Stage.FIRST:
            stored_jobs.drop_follow_ups(connection, job)
            queue_follow_ups(connection, sample, job, person)
    return sample


def _require_unused(connection: Connection, sample: Sample, job: Job) -> None:
    """A first label decides whether there is an escalation, and the chance of an audit."""
    [item] = read_items(connection, sample, job.conversation)
    followed = job.stage is Stage.FIRST and stored_jobs.was_followed_up(connection, job)
    if followed or (item.at(Stage.OVERRIDE) and job.stage is not Stage.GOLDEN):
        raise JobGone("Someone else has taken up your last job since. Ask an expert to override it.")
