"""Anthropic's Message Batches. A batch takes no label, so each of its requests carries our key in its id."""

import json
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import takewhile
from pathlib import Path
from typing import Any

import httpx2
from anthropic import Anthropic, omit
from pydantic_ai.models.batch import BatchResult

from graph_engine.batches.services.service import CLOCK_SKEW, CannotTellYet, unless_gone
from graph_engine.batches.services.translator import Translator
from graph_engine.batches.submissions import Submission
from graph_engine.models.settings import EndpointSettings


class Service:
    def __init__(self, settings: EndpointSettings, http: httpx2.Client) -> None:
        url = settings.address.base.removesuffix("/v1")
        client = Anthropic(
            api_key=settings.address.key or "none", base_url=url, max_retries=0, http_client=http
        )
        self._batches = client.beta.messages.batches
        self._translator = Translator(settings)

    def prepare(self, submission: Submission, requests: Path) -> Callable[[], str]:
        encoded = self._translator.requests(requests)
        betas = sorted({beta for request in encoded for beta in json.loads(request.group)["betas"]})
        inline: list[Any] = [
            {"custom_id": f"{request.custom_id}_{submission.key}", "params": json.loads(request.body)}
            for request in encoded
        ]
        return lambda: self._batches.create(requests=inline, betas=betas or omit).id

    def find(self, submission: Submission) -> str | None:
        """Only its results show whose a batch is."""
        since = submission.created_at - CLOCK_SKEW
        recent = takewhile(lambda batch: batch.created_at.timestamp() >= since, self._batches.list(limit=100))
        same_size = [
            batch
            for batch in recent
            if sum(batch.request_counts.model_dump().values()) == len(submission.requests)
            and batch.created_at.timestamp() <= submission.created_at + CLOCK_SKEW
        ]
        for batch in same_size:
            if batch.processing_status == "ended" and self._first_id(batch.id).endswith(submission.key):
                return batch.id
        if any(batch.processing_status != "ended" for batch in same_size):
            raise CannotTellYet
        return None

    def has_ended(self, batch: str) -> bool:
        return self._batches.retrieve(batch).processing_status == "ended"

    def results(self, batch: str) -> Iterator[bytes]:
        for item in self._batches.results(batch):
            custom_id, result = item.custom_id.partition("_")[0], item.result
            body = result.model_dump_json()
            yield self._translator.result(BatchResult(custom_id=custom_id, status=result.type, body=body))

    def delete(self, submission: Submission) -> None:
        if submission.batch:
            with unless_gone():
                self._batches.delete(submission.batch)

    def _first_id(self, batch: str) -> str:
        with closing(self._batches.results(batch)) as results:
            return next(results).custom_id
