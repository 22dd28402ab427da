"""Rendering pages. Every value is escaped."""

import json
import re
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from graph_engine.fingerprint import fingerprint
from graph_engine.report.html.figures import coded
from graph_engine.report.text import minute
from graph_engine.report.tool_text import tool_text
from graph_engine.web.access import SIGHTED, WORKERS, form_key

_TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
# A guideline is wrapped to the width of its file. Only a sentence's end, or a list, starts a new paragraph.
_PARAGRAPH = re.compile(r"(?<=[.:?!])\n|\n(?=\s*(?:[-*•]|\d+[.)])\s|\n)")
_PREFIX = re.compile(r"(/[\w.~@-]+)*", re.ASCII)
_TEMPLATES.filters |= {
    "coded": coded,
    "json": json.dumps,
    "minute": minute,
    "tool_text": tool_text,
    "words": lambda name: str(name).replace("_", " "),
    "paragraphs": lambda text: [part for part in _PARAGRAPH.split(text) if part.strip()],
}


def page(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    person = getattr(request.state, "person", None)
    shared = {
        "person": person,
        "works": person and person.role in WORKERS,
        "sighted": person and person.role in SIGHTED,
        "key": form_key(request),
        "path": request.url.path,
        "root": prefix(request),
        "home": prefix(request) + getattr(request.state, "home", "/"),
    }
    html = _TEMPLATES.get_template(f"{template}.html").render(shared | values)
    return HTMLResponse(html.encode(errors="replace"), status)


def go_to(request: Request, path: str) -> RedirectResponse:
    return RedirectResponse(prefix(request) + path, 303)


def prefix(request: Request) -> str:
    """The start of the path, which a proxy has taken off."""
    given = request.headers.get("x-forwarded-prefix", "").rstrip("/")
    return given if _PREFIX.fullmatch(given) else ""


def draft_name(*parts: str) -> str:
    """What the browser keeps a form's unsaved answers under. `parts` must change when they are saved."""
    return fingerprint("draft", parts).partition(":")[2]
