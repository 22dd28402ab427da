"""Signing in and out. The token travels in a form and a cookie, never in an address."""

from fastapi import APIRouter, Request, Response

from graph_engine.review.people import recognise
from graph_engine.store.reviews.people import ReviewerRole
from graph_engine.web.access import Anyone, KeyedForm, SameSiteForm, TheStore, cookie_name
from graph_engine.web.pages import go_to, page

router = APIRouter()


@router.get("/")
def home(person: Anyone) -> Response:
    return go_to("/samples" if person.role is ReviewerRole.VIEWER else "/job")


@router.get("/sign-in")
def sign_in_page(request: Request) -> Response:
    return page(request, "sign_in", refused=False)


@router.post("/sign-in")
def sign_in(request: Request, store: TheStore, form: SameSiteForm) -> Response:
    token = form.get("token", "").strip()
    if recognise(store, token) is None:
        return page(request, "sign_in", 401, refused=True)
    response = go_to("/")
    secure = request.url.scheme == "https"
    response.set_cookie(cookie_name(request), token, httponly=True, samesite="strict", secure=secure)
    return response


@router.post("/sign-out")
def sign_out(request: Request, _person: Anyone, _form: KeyedForm) -> Response:
    response = go_to("/sign-in")
    response.delete_cookie(cookie_name(request))
    return response
