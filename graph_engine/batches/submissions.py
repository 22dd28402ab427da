"""A note on disk of each batch, written before anything is sent and removed when nothing of it is left."""

import os
import re
import secrets
import time
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from graph_engine.errors import Location, refuse
from graph_engine.files import replacing
from graph_engine.fingerprint import fingerprint, short
from graph_engine.models.settings import EndpointSettings

COLLECTED_FILE = re.compile(r"results-batch-\d+-[0-9a-f]{12}\.jsonl")


class Submission(BaseModel):
    """It holds no text of a conversation."""

    key: str
    """Ours. It travels with the batch, so that one whose id never reached us can be found."""
    model: str
    account: str
    """Tells one API key from another, and cannot give either back."""
    requests: list[str]
    state: Literal["uploading", "creating", "submitted", "ended"] = "uploading"
    """While `creating`, the batch may or may not exist. Once `ended`, only deleting is left."""
    created_at: float = 0
    batch: str = ""

    @classmethod
    def start(cls, settings: EndpointSettings, requests: list[str]) -> Self:
        key = f"{int(time.time())}-{secrets.token_hex(6)}"
        return cls(key=key, model=settings.identity, account=account_of(settings), requests=requests)

    @property
    def may_be_out(self) -> bool:
        return self.state in ("creating", "submitted")

    @property
    def label(self) -> str:
        return f"graph-engine-{self.key}"

    @property
    def file_name(self) -> str:
        return f"submitted-{self.key}.json"

    @property
    def results_name(self) -> str:
        return f"results-batch-{self.key}.jsonl"

    def save(self, folder: Path) -> None:
        with replacing(folder / self.file_name) as scratch, scratch.open("wb") as stream:
            stream.write(self.model_dump_json().encode())
            stream.flush()
            os.fsync(stream.fileno())


def account_of(settings: EndpointSettings) -> str:
    return short(fingerprint("account", settings.address.key))


def read_submissions(folder: Path) -> list[Submission]:
    return [_read(path) for path in sorted(folder.glob("submitted-*.json"))]


def _read(path: Path) -> Submission:
    try:
        return Submission.model_validate_json(path.read_bytes())
    except ValidationError:
        fix = "restore it, or cancel the batch at the provider and delete this file"
        raise refuse("this note of a submitted batch is damaged", fix, Location(str(path))) from None
