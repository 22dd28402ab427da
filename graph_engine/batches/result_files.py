"""Results files, in the output format of OpenAI's Batch API."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from graph_engine.errors import Location, RunStopped
from graph_engine.models.replies import answer_text, read_json, status_within
from graph_engine.models.settings import EndpointSettings
from graph_engine.models.statuses import explain_status
from graph_engine.models.usage import MAX_REPLY_BYTES, CallFailed, reply_too_large

NOT_TRIED = ("batch_expired", "batch_cancelled", "rate_limited", "wrong_settings")
"""The causes of failure that say nothing against the request itself."""

_CUSTOM_ID = re.compile(rb'"custom_id"\s*:\s*"([\w-]+)"')
_HEAD_BYTES = 4096
_LONGEST_DETAIL = 500


@dataclass(frozen=True, slots=True)
class ResultLine:
    path: Path
    number: int
    offset: int
    record: dict[str, Any]
    """Empty if the line is not a JSON object. Of an oversized line, only the id is kept."""
    oversized: bool

    @property
    def location(self) -> Location:
        return Location(str(self.path), self.number)

    @property
    def custom_id(self) -> str | None:
        found = self.record.get("custom_id")
        return found if isinstance(found, str) and found.isascii() else None

    @property
    def body(self) -> dict[str, Any]:
        body = self._response.get("body")
        return body if isinstance(body, dict) else {}

    @property
    def reply(self) -> str | None:
        """What the model said, without the ids and times in which two copies of a result differ."""
        match self.body.get("choices"):
            case [{"message": dict()} as choice] if self._status == 200:
                return answer_text(choice) or None
        return None

    def completion(self, model: EndpointSettings) -> dict[str, Any]:
        """The body of a request that succeeded. Otherwise it raises `CallFailed`."""
        error = self.record.get("error")
        if self.oversized:
            raise reply_too_large()
        if isinstance(error, dict) and error.get("code") in NOT_TRIED:
            raise CallFailed(error["code"], "the batch ended before this request was answered")
        if error and self._status == 200:
            said = error.get("message") or error if isinstance(error, dict) else error
            raise CallFailed("rejected", str(said)[:_LONGEST_DETAIL])
        if self._status != 200:
            failure = explain_status(self._status, json.dumps(error or self.body), model)
            raise CallFailed("wrong_settings", str(failure)) if isinstance(failure, RunStopped) else failure
        if not self.body:
            raise CallFailed("not_a_completion", "the line has neither `response.body` nor `error`")
        return self.body

    @property
    def _response(self) -> dict[str, Any]:
        response = self.record.get("response")
        return response if isinstance(response, dict) else {}

    @property
    def _status(self) -> int:
        status = self._response.get("status_code")
        return status_within(self.body) or (status if isinstance(status, int) else 200)


def is_results_file(path: Path) -> bool:
    return bool(re.fullmatch(r"results.*\.jsonl", path.name, re.IGNORECASE))


def looks_like_results(path: Path) -> bool:
    with path.open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
    return bool(_CUSTOM_ID.search(head) and re.search(rb'"response"\s*:', head))


def read_lines(path: Path, offset: int = 0, number: int = 1) -> Iterator[ResultLine]:
    """The lines that are not blank, from the one with this offset and number."""
    with path.open("rb") as stream:
        stream.seek(offset)
        while head := stream.readline(MAX_REPLY_BYTES):
            rest, oversized = head, False
            while not rest.endswith(b"\n") and (rest := stream.readline(MAX_REPLY_BYTES)):
                oversized = True
            if head.strip():
                yield ResultLine(path, number, offset, _record(head, oversized), oversized)
            offset, number = stream.tell(), number + 1


def _record(line: bytes, oversized: bool) -> dict[str, Any]:
    if not oversized:
        return read_json(line.decode("utf-8-sig", "replace"))
    found = _CUSTOM_ID.search(line)
    return {"custom_id": found[1].decode()} if found else {}
