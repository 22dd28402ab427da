"""Labels that were given elsewhere, taken in under the same rules as those given in the app."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import polars as pl
from sqlalchemy import Connection

from graph_engine.errors import InputError, refuse
from graph_engine.review.items import ReviewItem, answers, read_items
from graph_engine.review.jobs import Reply, override, questions, record
from graph_engine.review.people import STAGES, find_person
from graph_engine.review.samples import Sample
from graph_engine.store.database import Store
from graph_engine.store.reviews import jobs as stored_jobs
from graph_engine.store.reviews.people import Person
from graph_engine.store.reviews.samples import Stage
from graph_engine.tables.files import TableFile, read_table
from graph_engine.tables.labels import read_judge_labels
from graph_engine.tables.verdict_table import judge_columns, read_ids, require_columns
from graph_engine.verdict import verdict_or_minor

_Row = tuple[int, str, str | None, dict[str, Reply]]


def import_labels(
    store: Store, sample: Sample, source: str | Path | pl.DataFrame, stage: Stage, rater: str | None = None
) -> dict[str, int]:
    """All the rows or none. Rows with no label, and rows that are stored already, are passed over."""
    if stage is Stage.GOLDEN:
        raise refuse("golden jobs are unannounced, so only the app gives them", "choose another --stage")
    file = read_table(source, ["id", "rater", *sample.design.judge])
    rows = list(_rows(file, sample))
    if not rows:
        raise file.refuse("this table has no labels", f"fill in: {', '.join(sample.design.judge)}")
    added = 0
    with store.writing(alone=True) as connection:
        for number, conversation, name, replies in rows:
            try:
                person = _rater(connection, name or rater)
                added += _take(connection, _item(connection, sample, conversation), stage, person, replies)
            except InputError as error:
                [problem] = error.problems
                raise file.refuse(problem.message, f"{problem.fix} (nothing was imported)", number) from None
    return {"imported": added, "already_there": len(rows) - added}


def _rows(file: TableFile, sample: Sample) -> Iterator[_Row]:
    ids = read_ids(file, require_columns(file, ["id"], "a label table needs")["id"])
    found = judge_columns(file, sample.graph)
    words = {j: read_judge_labels(file, sample.graph, j, found) for j in sample.design.judge if j in found}
    raters = file.frame[column].cast(pl.String) if (column := file.column("rater")) else [None] * len(ids)
    for number, (conversation, rater) in enumerate(zip(ids, raters, strict=True)):
        replies = {
            judge: Reply(verdict_or_minor(said[number])) for judge, said in words.items() if said[number]
        }
        if replies:
            yield number, conversation, rater, replies


def _rater(connection: Connection, name: str | None) -> Person:
    if not name:
        raise refuse("this row does not say who labelled it", "add a `rater` column, or give --rater")
    return find_person(connection, name)


def _item(connection: Connection, sample: Sample, conversation: str) -> ReviewItem:
    for item in read_items(connection, sample, conversation):
        return item
    fix = "`graph-engine fidelity` reads labels that were sampled in some other way"
    raise refuse(f"`{conversation}` is not in {sample.id}", fix)


def _take(
    connection: Connection, item: ReviewItem, stage: Stage, person: Person, replies: Mapping[str, Reply]
) -> bool:
    if stage is not Stage.OVERRIDE:
        replies = {judge: replies[judge] for judge in questions(item, stage) if judge in replies}
    stored = {judge: label for judge, label in item.at(stage).items() if label.person == person.name}
    if replies and {(judge, reply.answer) for judge, reply in replies.items()} <= answers(stored).items():
        return False
    if stage is Stage.OVERRIDE:
        override(connection, item.sample, item.conversation, person, replies)
    else:
        job = _job(connection, item, stage, person)
        stored_jobs.note_handout(connection, job, person.name)
        record(connection, item.sample, job, person, replies)
    return True


def _job(connection: Connection, item: ReviewItem, stage: Stage, person: Person) -> stored_jobs.Job:
    if stage not in STAGES[person.role]:
        raise refuse(
            f"`{person.name}` has the role {person.role}, which gives no {stage} labels", "check --stage"
        )
    if item.at(stage):
        fix = "a label is never changed: an expert can override it with --stage override"
        raise refuse(f"`{item.conversation}` already has another {stage} label", fix)
    waiting = stored_jobs.open_jobs(connection, item.sample.id, item.conversation)
    job = next((job for job in waiting if job.stage is stage), None)
    if job is None:
        fix = "audits go by chance and escalations by disagreement; delete the row"
        raise refuse(f"`{item.conversation}` is not waiting for an {stage}", fix)
    if person.tier <= job.above_tier or stored_jobs.is_barred(connection, job, person.name):
        fix = "it takes someone new to it: blind to its verdicts, or for an escalation of a higher tier"
        raise refuse(f"`{person.name}` cannot give the {stage} label of `{item.conversation}`", fix)
    return job
