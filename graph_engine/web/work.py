"""Doing jobs. Every job has the one address, and every answer leads to the one next page."""

from collections.abc import Mapping

from fastapi import APIRouter, Request, Response

from graph_engine.review import jobs
from graph_engine.review.items import ANSWERS
from graph_engine.review.sheets import job_sheet
from graph_engine.store.reviews.jobs import jobs_done
from graph_engine.verdict import verdict_or_minor
from graph_engine.web.access import KeyedForm, TheStore, Worker
from graph_engine.web.pages import go_to, page

router = APIRouter()


@router.get("/job")
def job_page(request: Request, store: TheStore, person: Worker) -> Response:
    job = jobs.next_job(store, person)
    with store.reading() as connection:
        # How many are left is not shown: a golden job would give itself away by not lowering it.
        done = jobs_done(connection, person.name)
    if job is None:
        return page(request, "idle", done=done)
    return page(request, "job", job=job.id, sheet=job_sheet(store, job), done=done)


@router.post("/job")
def answer(store: TheStore, person: Worker, form: KeyedForm) -> Response:
    jobs.submit(store, person, form.get("job", ""), read_replies(form))
    return go_to("/job")


@router.post("/job/pass")
def pass_on(store: TheStore, person: Worker, form: KeyedForm) -> Response:
    jobs.pass_on(store, person, form.get("job", ""))
    return go_to("/job")


def read_replies(form: Mapping[str, str]) -> dict[str, jobs.Reply]:
    """From the fields `answer.JUDGE`, `ambiguous.JUDGE` and `note.JUDGE`."""
    given = {
        name.removeprefix("answer."): value for name, value in form.items() if name.startswith("answer.")
    }
    return {
        judge: jobs.Reply(
            verdict_or_minor(value), f"ambiguous.{judge}" in form, form.get(f"note.{judge}", "").strip()
        )
        for judge, value in given.items()
        if value in ANSWERS
    }
