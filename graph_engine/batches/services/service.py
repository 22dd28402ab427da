"""What a provider's batch API must do for us."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

import httpx2

from graph_engine.batches.submissions import Submission
from graph_engine.models.settings import EndpointSettings

CLOCK_SKEW = 24 * 3600
"""How many seconds the provider's time for a batch may be from ours."""
TIMEOUT_SECONDS = 600


class BatchFailed(Exception):
    """The provider ended the batch as a whole, with no results."""


class CannotTellYet(Exception):
    """A batch that may be ours is still running."""


class BatchService(Protocol):
    """No method retries. Each raises its library's errors."""

    def prepare(self, submission: Submission, requests: Path) -> Callable[[], str]:
        """Do all that is free. What it returns creates the batch with one request, and gives its id."""

    def find(self, submission: Submission) -> str | None:
        """The id of the batch that was created for it, if there is one."""

    def has_ended(self, batch: str) -> bool: ...

    def results(self, batch: str) -> Iterator[bytes]:
        """The text of a results file, in the output format of OpenAI's Batch API."""

    def delete(self, submission: Submission) -> None:
        """Remove whatever of it the provider still holds."""


def http_client(settings: EndpointSettings) -> httpx2.Client:
    named = httpx2.URL(settings.address.base)

    def require_named_server(request: httpx2.Request) -> None:
        # Replies give the addresses for uploads and downloads, and the key goes with each.
        if (request.url.scheme, request.url.netloc) != (named.scheme, named.netloc):
            raise httpx2.RequestError(f"it points to another server, {request.url.host}")

    return httpx2.Client(
        timeout=httpx2.Timeout(TIMEOUT_SECONDS, connect=10),
        follow_redirects=True,
        trust_env=not settings.address.is_local,
        event_hooks={"request": [require_named_server]},
    )


def status_of(error: BaseException) -> int | None:
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    return status if isinstance(status, int) else None


@contextmanager
def unless_gone(*statuses: int) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if status_of(error) not in (404, *statuses):
            raise


def result_line(custom_id: str, **fields: Any) -> bytes:
    return json.dumps({"custom_id": custom_id, **fields}).encode() + b"\n"
