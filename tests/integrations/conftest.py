import json
import os
from pathlib import Path

import pytest

from graph_engine.models import retries
from tests.support.tracing import KEYS, ScriptedLangfuse, ScriptedPhoenix


@pytest.fixture(autouse=True)
def _keys_and_short_waits(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("LANGFUSE_", "PHOENIX_"))]:
        monkeypatch.delenv(name)
    for name, key in KEYS.items():
        monkeypatch.setenv(name, key)
    monkeypatch.setattr(retries, "FIRST_BACKOFF", 0.001)


@pytest.fixture(params=["langfuse", "phoenix"])
def service(request):
    with {"langfuse": ScriptedLangfuse, "phoenix": ScriptedPhoenix}[request.param](page=3) as server:
        yield server


@pytest.fixture
def pull(cli, service):
    return lambda *flags: cli(
        "pull", service.name, "--url", service.url, "--out", "c.jsonl", "--json", *flags
    )


@pytest.fixture
def pulled(project):
    """The file's conversations, by id."""

    def read():
        records = [json.loads(line) for line in Path("c.jsonl").read_text(encoding="utf-8").splitlines()]
        assert len({record["id"] for record in records}) == len(records)
        return {record["id"]: record for record in records}

    return read
