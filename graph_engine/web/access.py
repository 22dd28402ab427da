"""Who is asking, whether they may, and whether a form came from our own page."""

import hmac
from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from graph_engine.review.people import recognise
from graph_engine.store.database import Store
from graph_engine.store.reviews.people import Person, ReviewerRole

WORKERS = (ReviewerRole.REVIEWER, ReviewerRole.AUDITOR, ReviewerRole.EXPERT)
SIGHTED = (ReviewerRole.EXPERT, ReviewerRole.VIEWER)
"""Those who may see any verdict. They are never handed a blind job."""

_FOREIGN = "That form did not come from this app's own page. Open the page again, and send it from there."
_STALE = "Nothing was saved: that page is from an earlier sign-in. Open it again, and it has your answers."


def the_store(request: Request) -> Store:
    store: Store = request.app.state.store
    return store


TheStore = Annotated[Store, Depends(the_store)]


def cookie_name(request: Request) -> str:
    # Browsers share cookies among a host's ports, so two apps on one machine need two names.
    return f"graph_engine_{request.url.port or 'token'}"


def session_secret(request: Request) -> str:
    return request.cookies.get(cookie_name(request), "")


def form_key(request: Request) -> str:
    """Only a page served in this session can contain this."""
    return hmac.new(session_secret(request).encode(), b"form", "sha256").hexdigest()


def allow(*roles: ReviewerRole) -> Callable[[Request], Person]:
    def check(request: Request) -> Person:
        person = recognise(the_store(request), session_secret(request))
        if person is None:
            raise HTTPException(401, "Sign in with your token.")
        request.state.person = person
        if person.role not in roles:
            raise HTTPException(403, f"This page is not for the {person.role} role.")
        return person

    return check


Anyone = Annotated[Person, Depends(allow(*ReviewerRole))]
Worker = Annotated[Person, Depends(allow(*WORKERS))]
Sighted = Annotated[Person, Depends(allow(*SIGHTED))]
Expert = Annotated[Person, Depends(allow(ReviewerRole.EXPERT))]


async def same_site_form(request: Request) -> dict[str, str]:
    """The fields of a form that the browser does not report as another site's."""
    origin = request.headers.get("origin")
    site = request.headers.get("sec-fetch-site", "same-origin")
    if site not in ("same-origin", "none") or (origin and origin.partition("://")[2] != request.url.netloc):
        raise HTTPException(403, _FOREIGN)
    form = await request.form(max_files=0)
    return {name: value.replace("\0", "") for name, value in form.items() if isinstance(value, str)}


SameSiteForm = Annotated[dict[str, str], Depends(same_site_form)]


def keyed_form(request: Request, form: SameSiteForm) -> dict[str, str]:
    if not hmac.compare_digest(form.get("key", "").encode(), form_key(request).encode()):
        raise HTTPException(403, _STALE)
    return form


KeyedForm = Annotated[dict[str, str], Depends(keyed_form)]
