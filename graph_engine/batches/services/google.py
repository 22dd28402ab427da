"""The Gemini API's batch mode."""

import io
import json
from collections.abc import Callable, Iterator
from pathlib import Path

import httpx2
from pydantic_ai.models.batch import BatchResult

from graph_engine.batches.services.service import TIMEOUT_SECONDS, BatchFailed, unless_gone
from graph_engine.batches.services.translator import Translator
from graph_engine.batches.submissions import Submission
from graph_engine.models.providers.google import open_client
from graph_engine.models.settings import EndpointSettings

_ENDED = ("SUCCEEDED", "FAILED", "CANCELLED", "EXPIRED")


class Service:
    def __init__(self, settings: EndpointSettings, http: httpx2.Client) -> None:
        self._client = open_client(settings, http, TIMEOUT_SECONDS)
        self._model = settings.model
        self._translator = Translator(settings)

    def prepare(self, submission: Submission, requests: Path) -> Callable[[], str]:
        stream, name = io.BytesIO(), f"files/{submission.label}"
        for request in self._translator.requests(requests):
            stream.write(f'{{"key":"{request.custom_id}","request":{request.body}}}\n'.encode())
        stream.seek(0)
        self._client.files.upload(file=stream, config={"name": name, "mime_type": "application/jsonl"})

        def create() -> str:
            batches = self._client.batches
            return (
                batches.create(model=self._model, src=name, config={"display_name": submission.label}).name
                or ""
            )

        return create

    def find(self, submission: Submission) -> str | None:
        batches = self._client.batches.list(config={"page_size": 100})
        return next((batch.name for batch in batches if batch.display_name == submission.label), None)

    def has_ended(self, batch: str) -> bool:
        state = self._client.batches.get(name=batch).state
        return state is not None and state.value.endswith(_ENDED)

    def results(self, batch: str) -> Iterator[bytes]:
        job = self._client.batches.get(name=batch)
        if not (job.dest and job.dest.file_name):
            raise BatchFailed(job.error.message if job.error else job.state and job.state.value)
        content = self._client.files.download(file=job.dest.file_name) or b""
        for item in map(json.loads, filter(bytes.strip, content.splitlines())):
            body = json.dumps(item.get("response", item.get("error")))
            yield self._translator.result(
                BatchResult(
                    custom_id=item["key"], status="succeeded" if "response" in item else "errored", body=body
                )
            )

    def delete(self, submission: Submission) -> None:
        with unless_gone(403):  # Google does not say whether a file is missing or is someone else's.
            self._client.files.delete(name=f"files/{submission.label}")
        if submission.batch:
            with unless_gone():
                self._client.batches.delete(name=submission.batch)
