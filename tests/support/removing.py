"""Runs that store a secret, and a look at all that a store holds."""

from pathlib import Path

import pytest

from tests.support.measuring import (
    POLITE_AND_DONE,
    as_marked,
    on,
    verdict,
    wants_asks,
    write,
    write_conversations,
)
from tests.support.postgres import execute
from tests.support.server import ScriptedServer, prompt_text

PER_ASK = POLITE_AND_DONE.replace("measures: success", "per: ask")


def quoting(body):
    """A judge whose reasons repeat the customer's secret."""
    return (
        as_marked(body)
        if wants_asks(body)
        else verdict(True, "hunter2" if "hunter2" in prompt_text(body) else "")
    )


@pytest.fixture
def run(cli, location):
    with ScriptedServer(quoting) as server:

        def run_records(records, *flags, graph=PER_ASK):
            files = write("g.yaml", graph), write_conversations("c.jsonl", records)
            return cli("run", *files, *on(server), "--json", *flags).data

        yield run_records


def stored_bytes(location):
    """All of SQLite's files, or every row of a server's tables."""
    if "://" not in location:
        return b"".join(path.read_bytes() for path in Path(location).parent.iterdir())
    tables = execute(location, "select tablename from pg_tables where schemaname = 'public'")
    return str(
        execute(location, " union ".join(f"select t::text from {name} t" for (name,) in tables))
    ).encode()
