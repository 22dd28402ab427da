"""Request files, in the input format of OpenAI's Batch API and within its limits."""

import json
import re
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from graph_engine.files import replacing
from graph_engine.models.settings import EndpointSettings
from graph_engine.models.usage import CallFailed

MAX_REQUESTS = 50_000
MAX_BYTES = 200_000_000


def request_line(custom_id: str, body: dict[str, Any]) -> bytes:
    request = {"custom_id": custom_id, "method": "POST", "url": "/v1/chat/completions", "body": body}
    line = json.dumps(request, separators=(",", ":")).encode() + b"\n"
    if len(line) > MAX_BYTES:
        raise CallFailed("too_long", f"the request is over the {MAX_BYTES // 10**6} MB that a file may hold")
    return line


@dataclass
class _OpenFile:
    stream: IO[bytes]
    requests: int = 0

    def has_room(self, line: bytes) -> bool:
        return self.requests < MAX_REQUESTS and self.stream.tell() + len(line) <= MAX_BYTES


class RequestFiles:
    """A file holds one model's requests. The files appear when `stack` is closed without an error."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self.paths: list[Path] = []
        self.models: dict[Path, str] = {}
        """The identity of each file's model."""
        self.requests = 0
        self._folder, self._stack = folder, stack
        self._open: dict[str, _OpenFile] = {}

    def add(self, model: EndpointSettings, line: bytes) -> None:
        file = self._open.get(model.identity)
        if not (file and file.has_room(line)):
            file = self._open[model.identity] = self._start(model.model)
            self.models[self.paths[-1]] = model.identity
        file.stream.write(line)
        file.requests += 1
        self.requests += 1

    def _start(self, model: str) -> _OpenFile:
        name = re.sub(r"[^A-Za-z0-9.]+", "-", model)[-60:].strip("-")
        self.paths.append(self._folder / f"requests-{len(self.paths) + 1:03}-{name}.jsonl")
        scratch = self._stack.enter_context(replacing(self.paths[-1]))
        return _OpenFile(self._stack.enter_context(scratch.open("wb")))
