"""The pages that show verdicts: samples, lists, people, fidelity, runs and reports."""

from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import HTMLResponse

from graph_engine.api.reporting import report_page
from graph_engine.api.reviewing import update_report
from graph_engine.api.storage import list_runs
from graph_engine.audits.fidelity.records import audit_history
from graph_engine.errors import InputError
from graph_engine.report import reviews as views
from graph_engine.report.reviews_history import history_charts
from graph_engine.review import golden, jobs
from graph_engine.review.adjudications import routed
from graph_engine.review.items import ReviewItem
from graph_engine.review.progress import interval_caveats, progress, sample_items
from graph_engine.review.raters import golden_scores
from graph_engine.review.samples import Sample, all_samples, find_sample
from graph_engine.review.sheets import open_sheet
from graph_engine.review.workflows import compare_sample
from graph_engine.store.database import Store
from graph_engine.web.access import SIGHTED, Expert, KeyedForm, Sighted, TheStore, allow
from graph_engine.web.pages import draft_name, go_to, page
from graph_engine.web.work import read_replies

router = APIRouter(dependencies=[Depends(allow(*SIGHTED))])


@router.get("/samples")
def samples(request: Request, store: TheStore) -> Response:
    found = [progress(store, sample) for sample in reversed(all_samples(store))]
    listings = [
        (views.sample_listing(found), [f"/samples/{one['sample']}" for one in found]),
        (views.golden_listing(golden.versions(store)), ()),
    ]
    warnings = [warning for one in found for warning in one["warnings"]]
    return page(request, "listings", title="Samples", listings=listings, cautions=warnings)


@router.get("/samples/{reference}")
def sample_page(request: Request, store: TheStore, reference: str) -> Response:
    sample = find_sample(store, reference)
    items = sample_items(store, sample)
    finished = [item for item in items if not item.waiting]
    contested = [item for item in finished if item.contested]
    found = progress(store, sample)
    return page(
        request,
        "sample",
        sample=sample,
        summary=views.sample_listing([found]),
        waits=found["warnings"],
        contested=(views.contested_listing(contested), _links(contested)),
        finished=(views.item_listing(finished), _links(finished)),
        **_comparisons(store, sample, items),
    )


@router.get("/samples/{reference}/item")
def item_page(
    request: Request, store: TheStore, person: Sighted, reference: str, conversation: str
) -> Response:
    sample = find_sample(store, reference)
    with store.reading() as connection:
        item = jobs.settled_item(connection, sample, conversation)
    contested_first = {
        name: sample.judges[name] for name in (*item.contested, *item.disputed, *sample.judges)
    }
    sheet = open_sheet(store, item, contested_first)
    address = _address(sample.id, conversation)
    own = (label.given_at for label in item.labels if label.person == person.name)
    return page(
        request, "item", item=item, sheet=sheet, address=address, draft=draft_name(person.name, address, *own)
    )


@router.post("/samples/{reference}/item")
def override(
    request: Request, store: TheStore, person: Expert, form: KeyedForm, reference: str, conversation: str
) -> Response:
    sample = find_sample(store, reference)
    with store.writing(alone=True) as connection:
        jobs.override(connection, sample, conversation, person, read_replies(form))
    update_report(store, request.app.state.location, sample)
    return go_to(request, f"/samples/{sample.id}")


@router.get("/adjudications")
def adjudications(request: Request, store: TheStore) -> Response:
    lists = routed(item for sample in reversed(all_samples(store)) for item in sample_items(store, sample))
    listings = [
        (views.route_listing(route, found), [_address(one.sample, one.conversation) for one in found])
        for route, found in lists.items()
    ]
    return page(request, "listings", title="Adjudications", listings=listings)


@router.get("/people")
def people(request: Request, store: TheStore) -> Response:
    return page(
        request, "listings", title="People", listings=[(views.people_listing(golden_scores(store)), ())]
    )


@router.get("/fidelity")
def fidelity(request: Request, store: TheStore) -> Response:
    return page(request, "fidelity", rows=history_charts(audit_history(store)))


@router.get("/runs")
def runs(request: Request, store: TheStore) -> Response:
    found = list_runs(store)
    links = [
        f"/runs/{run['run']}" if run["finished_at"] and run["kind"] == "graph" else None for run in found
    ]
    return page(request, "listings", title="Runs", listings=[(views.run_listing(found), links)])


@router.get("/runs/{run}")
def report(request: Request, run: str) -> Response:
    # The report carries its own policy, which lets its one inline script run.
    policy = {"Content-Security-Policy": "frame-ancestors 'none'"}
    return HTMLResponse(report_page(run, store=request.app.state.location), headers=policy)


def _comparisons(store: Store, sample: Sample, items: Sequence[ReviewItem]) -> dict[str, Any]:
    try:
        compared = compare_sample(store, sample, items)
    except InputError as pending:
        return {"comparisons": [], "cautions": [str(pending)]}
    listings = [views.workflow_listing(name, one.to_dict()) for name, one in compared.items()]
    return {"comparisons": listings, "cautions": interval_caveats(items), "note": views.WORKFLOWS_NOTE}


def _links(items: Iterable[ReviewItem]) -> list[str]:
    return [_address(item.sample.id, item.conversation) for item in items]


def _address(sample: str, conversation: str) -> str:
    return f"/samples/{sample}/item?{urlencode({'conversation': conversation})}"
