"""The app, and what holds for every request to it."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from graph_engine.api.labelling import Labelling
from graph_engine.api.storage import open_store
from graph_engine.errors import GraphEngineError
from graph_engine.review.jobs import JobGone
from graph_engine.web import labelling, oversight, session, work
from graph_engine.web.pages import go_to, page

LOOPBACK = ("127.0.0.1", "localhost", "::1")

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; "
        "form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_TITLES = {400: "That cannot be done", 403: "Not allowed", 404: "Not found"}


def make_app(store: str | Path | None = None, hosts: Collection[str] = ()) -> FastAPI:
    """`hosts` are the names that it answers to, besides loopback's."""
    app = _app([session.router, work.router, oversight.router], hosts, lifespan=_lifespan)
    app.state.location = store
    app.state.store = open_store(store)
    return app


def make_labelling_app(source: Labelling) -> FastAPI:
    """For one person. Its pages are under `/SECRET/`, where the secret is its `state.secret`."""
    app = _app([labelling.router])
    app.state.labelling = source
    app.state.secret = secrets.token_hex(16)
    return app


def _app(routers: Iterable[APIRouter], hosts: Collection[str] = (), **options: Any) -> FastAPI:
    app = FastAPI(
        openapi_url=None,  # Its documentation pages load scripts from other hosts.
        # Addresses hold conversations' ids, and would go to any collector that the machine is set up for.
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
        **options,
    )
    app.state.hosts = {*LOOPBACK, *(host.lower() for host in hosts)}
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    for router in routers:
        app.include_router(router)
    app.middleware("http")(_guard)
    for kind in (HTTPException, RequestValidationError, GraphEngineError):
        app.add_exception_handler(kind, _explain)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    with app.state.store:
        yield


async def _guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    # Another site can point its own name at this machine, and its scripts would then count as ours.
    if request.url.hostname not in request.app.state.hosts:
        return PlainTextResponse("This app does not answer to that name. Add it with --allow-host.", 400)
    response = await answer(request)
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, GraphEngineError):
        status, message = 409 if isinstance(error, JobGone) else 400, str(error)
    else:
        status, message = 400, "This address is incomplete. Follow a link to the page instead."
    if status == 401:
        return go_to(request, "/sign-in")
    title = _TITLES.get(status, "Not possible")
    return page(request, "error", status, title=title, message=message)
