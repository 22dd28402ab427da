"""Signing in and out. The token travels only in a form, and the cookie names a session."""

import re
from urllib.parse import urlsplit

from fastapi import APIRouter, Request, Response

from graph_engine.review import people
from graph_engine.store.reviews.people import ReviewerRole
from graph_engine.web.access import Anyone, KeyedForm, SameSiteForm, TheStore, cookie_name, session_secret
from graph_engine.web.pages import go_to, page, prefix

router = APIRouter()

_PAGE_WITH_ANSWERS = re.compile(r"/job(/last)?|/samples/[\w-]+/item\?[\w%.~+=-]+", re.ASCII)


@router.get("/")
def home(request: Request, person: Anyone) -> Response:
    return go_to(request, "/samples" if person.role is ReviewerRole.VIEWER else "/job")


@router.get("/sign-in")
def sign_in_page(request: Request) -> Response:
    # Signing out removes the cookie, so one that is still here is of a session that was cut short.
    came_from = urlsplit(request.headers.get("referer", "") if session_secret(request) else "")
    back = came_from.path.removeprefix(prefix(request)) + (came_from.query and f"?{came_from.query}")
    return page(request, "sign_in", refused=False, back=_own_page(back))


@router.post("/sign-in")
def sign_in(request: Request, store: TheStore, form: SameSiteForm) -> Response:
    secret, back = people.sign_in(store, form.get("token", "").strip()), _own_page(form.get("back", ""))
    if secret is None:
        return page(request, "sign_in", 401, refused=True, back=back)
    people.sign_out(store, session_secret(request))
    response = go_to(request, back or "/")
    response.set_cookie(
        cookie_name(request),
        secret,
        path=prefix(request) or "/",
        httponly=True,
        samesite="strict",
        secure=request.url.scheme == "https",
    )
    return response


@router.post("/sign-out")
def sign_out(request: Request, store: TheStore, _person: Anyone, _form: KeyedForm) -> Response:
    people.sign_out(store, session_secret(request))
    response = go_to(request, "/sign-in")
    response.delete_cookie(cookie_name(request), path=prefix(request) or "/")
    return response


def _own_page(address: str) -> str:
    return address if _PAGE_WITH_ANSWERS.fullmatch(address) else ""
