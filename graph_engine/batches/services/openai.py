"""OpenAI's Batch API, whose formats are those of our files."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from pathlib import Path

import httpx2
from openai import OpenAI

from graph_engine.batches.services.service import CLOCK_SKEW, BatchFailed, unless_gone
from graph_engine.batches.submissions import Submission
from graph_engine.models.settings import EndpointSettings


class Service:
    def __init__(self, settings: EndpointSettings, http: httpx2.Client) -> None:
        address = settings.address
        self._client = OpenAI(
            api_key=address.key or "none",
            base_url=address.base,
            default_query=address.query,
            default_headers=address.headers,
            max_retries=0,
            http_client=http,
        )

    def prepare(self, submission: Submission, requests: Path) -> Callable[[], str]:
        with requests.open("rb") as stream:
            file = self._client.files.create(file=(f"{submission.label}.jsonl", stream), purpose="batch")

        def create() -> str:
            return self._client.batches.create(
                input_file_id=file.id,
                endpoint="/v1/chat/completions",
                completion_window="24h",
                metadata={"submission": submission.label},
            ).id

        return create

    def find(self, submission: Submission) -> str | None:
        since = submission.created_at - CLOCK_SKEW
        recent = takewhile(lambda batch: batch.created_at >= since, self._client.batches.list(limit=100))
        return next((one.id for one in recent if submission.label in (one.metadata or {}).values()), None)

    def has_ended(self, batch: str) -> bool:
        return self._client.batches.retrieve(batch).status in ("completed", "failed", "expired", "cancelled")

    def results(self, batch: str) -> Iterator[bytes]:
        ended = self._client.batches.retrieve(batch)
        files = list(filter(None, [ended.output_file_id, ended.error_file_id]))
        if not files:
            errors = (ended.errors and ended.errors.data) or []
            raise BatchFailed(errors[0].message if errors else ended.status)
        for file in files:
            with self._client.files.with_streaming_response.content(file) as response:
                yield from response.iter_bytes()
            yield b"\n"

    def delete(self, submission: Submission) -> None:
        # By name, since the reply that gave the upload's id may have been lost.
        uploads = self._client.files.list(purpose="batch")
        files = [file.id for file in uploads if file.filename == f"{submission.label}.jsonl"]
        if submission.batch:
            ended = self._client.batches.retrieve(submission.batch)
            files += filter(None, [ended.output_file_id, ended.error_file_id])
        for file in files:
            with unless_gone():
                self._client.files.delete(file)
