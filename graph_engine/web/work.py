"""Doing jobs. Every job has the one address, and every answer leads to the one next page."""

from collections.abc import Mapping

from fastapi import APIRouter, Request, Response

from graph_engine.api.reviewing import update_report
from graph_engine.errors import refuse
from graph_engine.review import corrections, jobs, waiting
from graph_engine.review.items import ANSWERS
from graph_engine.review.sheets import job_sheet
from graph_engine.store.reviews.jobs import jobs_done
from graph_engine.verdict import verdict_or_minor
from graph_engine.web.access import KeyedForm, TheStore, Worker
from graph_engine.web.pages import draft_name, go_to, page

router = APIRouter()


@router.get("/job")
def job_page(request: Request, store: TheStore, person: Worker) -> Response:
    job = jobs.next_job(store, person)
    with store.reading() as connection:
        # How many are left is not shown: a golden job would give itself away by not lowering it.
        done = jobs_done(connection, person.name)
    if job is None:
        return page(request, "idle", done=done, passed=waiting.passed_on(store, person))
    draft = draft_name(person.name, job.id)
    return page(request, "job", job=job.id, sheet=job_sheet(store, job), done=done, draft=draft, given={})


@router.post("/job")
def answer(request: Request, store: TheStore, person: Worker, form: KeyedForm) -> Response:
    jobs.submit(store, person, form.get("job", ""), read_replies(form))
    return go_to(request, "/job")


@router.post("/job/pass")
def pass_on(request: Request, store: TheStore, person: Worker, form: KeyedForm) -> Response:
    jobs.pass_on(store, person, form.get("job", ""))
    return go_to(request, "/job")


@router.post("/job/take-back")
def take_back(request: Request, store: TheStore, person: Worker, _form: KeyedForm) -> Response:
    waiting.requeue(store, person=person.name)
    return go_to(request, "/job")


@router.get("/job/last")
def last_job_page(request: Request, store: TheStore, person: Worker) -> Response:
    job, _, given = corrections.last_job(store, person)
    draft = draft_name(person.name, job.id, *(label.given_at for label in given.values()))
    return page(request, "job", job=job.id, sheet=job_sheet(store, job), draft=draft, given=given)


@router.post("/job/last")
def correct(request: Request, store: TheStore, person: Worker, form: KeyedForm) -> Response:
    sample = corrections.correct(store, person, form.get("job", ""), read_replies(form))
    update_report(store, request.app.state.location, sample)
    return go_to(request, "/job")


def read_replies(form: Mapping[str, str]) -> dict[str, jobs.Reply]:
    """From the fields `answer.JUDGE`, `ambiguous.JUDGE` and `note.JUDGE`."""
    notes, ambiguous = fields(form, "note"), fields(form, "ambiguous")
    given = {judge: value for judge, value in fields(form, "answer").items() if value in ANSWERS}
    remarked = ambiguous.keys() | {judge for judge, note in notes.items() if note}
    if unanswered := sorted(remarked - given.keys()):
        message = f"nothing was saved, because `{unanswered[0]}` has a note or a mark but no answer"
        raise refuse(message, "go back and answer it, or clear it")
    return {
        judge: jobs.Reply(verdict_or_minor(value), judge in ambiguous, notes.get(judge, ""))
        for judge, value in given.items()
    }


def fields(form: Mapping[str, str], kind: str) -> dict[str, str]:
    """The fields `KIND.NAME`, by name."""
    start = f"{kind}."
    return {name.removeprefix(start): value.strip() for name, value in form.items() if name.startswith(start)}
