"""The pages of `label`. Their address holds a secret, which stands in for an account.

A cookie would not do: browsers send it to every port of the machine, and so to other users' servers.
"""

import hmac
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse

from graph_engine.api.labelling import Labelling
from graph_engine.fingerprint import fingerprint, short
from graph_engine.report.labelling import labelling_summary, next_command, precision_listing
from graph_engine.review.own_sample import MOST_LABELS, reached
from graph_engine.store.reviews.own_labels import OwnLabel
from graph_engine.web.access import SameSiteForm
from graph_engine.web.pages import draft_name, go_to, page
from graph_engine.web.work import fields

router = APIRouter(prefix="/{secret}")

_MORE = 25


def _admitted(request: Request, secret: str) -> Labelling:
    if not hmac.compare_digest(secret.encode(errors="replace"), request.app.state.secret.encode()):
        raise HTTPException(404, "Open the whole address that `graph-engine label` printed.")
    request.state.home = f"/{secret}/"
    labelling: Labelling = request.app.state.labelling
    return labelling


TheLabelling = Annotated[Labelling, Depends(_admitted)]


@router.get("/")
def sheet_page(request: Request, labelling: TheLabelling, number: int | None = None) -> Response:
    """The next conversation, or the earlier one with this `number`."""
    order = labelling._order()
    done, size = len(reached(order)), min(labelling.size, len(order))
    if number is None or not 1 <= number <= done:
        if done >= size:
            return go_to(request, f"{request.state.home}summary")
        number = done + 1
    label = order[number - 1]
    return page(
        request,
        "label",
        sheet=labelling._sheet(label.conversation),
        job=_handle(label),
        label=label,
        number=number,
        size=max(size, done),
        draft=draft_name(request.state.home, label.conversation, label.given_at or ""),
    )


@router.post("/")
def save(request: Request, labelling: TheLabelling, form: SameSiteForm) -> Response:
    shown = [one for one in labelling._order() if _handle(one) == form.get("job")]
    if not shown:
        raise HTTPException(409, "That conversation has been removed from the store.")
    answers = None if "skip" in form else fields(form, "answer")
    labelling.save(shown[0].conversation, answers, form.get("note", ""))
    return go_to(request, request.state.home)


@router.get("/summary")
def summary_page(request: Request, labelling: TheLabelling) -> Response:
    status = labelling.status()
    done = status["labelled"] + status["skipped"]
    return page(
        request,
        "labelled",
        progress=status,
        lines=labelling_summary(status),
        listing=precision_listing(status),
        command=next_command(status),
        done=done,
        more=min(labelling.size - done if done < labelling.size else _MORE, status["left"]),
    )


@router.post("/more")
def more(request: Request, labelling: TheLabelling, _form: SameSiteForm) -> Response:
    if (done := len(reached(labelling._order()))) >= labelling.size:
        labelling.size = min(done + _MORE, MOST_LABELS)
    return go_to(request, request.state.home)


@router.post("/finish")
def finish(request: Request, labelling: TheLabelling, _form: SameSiteForm) -> Response:
    request.app.state.server.should_exit = True
    return PlainTextResponse(f"{labelling_summary(labelling.status())[0]}\nYou can close this tab.")


def _handle(label: OwnLabel) -> str:
    """Names a conversation in a form. Its id could tell of its outcome."""
    return short(fingerprint("label", label.conversation))
