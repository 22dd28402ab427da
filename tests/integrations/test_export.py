import gzip
import json
import re
from pathlib import Path

import polars as pl
import pytest

from tests.support.measuring import write
from tests.support.tracing import PROJECT, at, exchange, observation

FOLDER = Path("bucket", PROJECT)


def row(step):
    """As an export has it: snake_case, and times with a space and no zone."""
    record = observation(step) | {"startTime": f"{step.start:%F %T.%f}", "endTime": f"{step.end:%F %T.%f}"}
    record["metadata"] = json.dumps(record["metadata"])
    return {re.sub("[A-Z]", r"_\g<0>", key).lower(): value for key, value in record.items()}


def export(since, until, *exchanges, ending="jsonl", rows=None):
    records = [row(step) for steps in exchanges for step in steps]
    path = FOLDER / "observations_v2" / f"{until}.{ending}"
    path.parent.mkdir(parents=True, exist_ok=True)
    if ending == "parquet":
        pl.DataFrame(records).with_columns(pl.col("start_time", "end_time").str.to_datetime()).write_parquet(
            path
        )
    else:
        lines = "\n".join(map(json.dumps, records))
        text = {"csv": pl.DataFrame(records).write_csv, "json": lambda: json.dumps(records)}.get(
            ending.removesuffix(".gz"), lambda: lines
        )()
        path.write_bytes(gzip.compress(text.encode()) if ending.endswith("gz") else text.encode())
    count = None if ending == "parquet" else rows or len(records)
    files = [
        {
            "key": f"prefix/{PROJECT}/observations_v2/{path.name}",
            "table": "observations_v2",
            "rowCount": count,
        },
        {"key": f"prefix/{PROJECT}/scores/{path.name}", "table": "scores", "rowCount": 3},
    ]
    window = {"minTimestamp": at(since).isoformat(), "maxTimestamp": at(until).isoformat()}
    (FOLDER / "manifests").mkdir(exist_ok=True)
    manifest = {"version": 1, "projectId": PROJECT, "window": window, "files": files}
    (FOLDER / "manifests" / f"{until}.json").write_text(json.dumps(manifest))
    return path


@pytest.fixture
def read(cli):
    flags = ("--export", "bucket", "--out", "c.jsonl", "--url", "http://127.0.0.1:9", "--json")
    return lambda *more: cli("pull", "langfuse", *flags, *more)


def cuts(records):
    return {name: record["metadata"].get("source.cut") for name, record in records.items()}


@pytest.mark.parametrize("ending", ["jsonl", "jsonl.gz", "json", "csv", "csv.gz", "parquet"])
def test_listed_files_are_read_once_and_no_others(read, pulled, ending):
    repeated = exchange("s", "b", at(10), "two")
    export(0, 10, exchange("s", "a", at(5), "one"), repeated, ending=ending)
    export(10, 20, repeated, exchange("other", "c", at(15)), ending=ending)
    export(20, 30)
    export(30, 40, exchange("unlisted", "d", at(35)), ending=ending)
    (FOLDER / "manifests" / "40.json").unlink()
    (FOLDER / "DEPRECATION_NOTICE.txt").write_text("Old tables are going.")
    assert read().data["spans"] == 6
    assert cuts(pulled()) == {"s": None, "other": None}
    assert [message["content"] for message in pulled()["s"]["messages"]] == [
        "one",
        "Hi there",
        "two",
        "Hi there",
    ]
    assert pulled()["s"]["metadata"]["source.url"] == f"http://127.0.0.1:9/project/{PROJECT}/sessions/s"


def test_a_range_chooses_sessions_and_does_not_cut_them(read, pulled):
    export(
        0, 48, exchange("s", "a", at(5)), exchange("s", "b", at(30), "More"), exchange("early", "c", at(6))
    )
    read("--since", "2026-03-03")
    assert [record["metadata"]["source.trace_ids"] for record in pulled().values()] == [["a", "b"]]


def test_sessions_at_an_edge_or_a_gap_are_marked_until_an_update_completes_them(read, pulled):
    export(
        0, 10, exchange("first", "a", at(0.1)), exchange("whole", "b", at(5)), exchange("across", "c", at(6))
    )
    export(20, 30, exchange("across", "d", at(25), "More"), exchange("last", "e", at(29.9)))
    assert "no manifest covers the time from 2026-03-02T10:00" in read("--update").data["warnings"][0]
    assert cuts(pulled()) == {"first": "start", "whole": None, "across": "end", "last": "end"}
    export(10, 20, exchange("in-the-gap", "f", at(15)))
    export(30, 40)
    read("--update")
    assert cuts(pulled()) == {"first": "start"} | dict.fromkeys(["whole", "across", "last", "in-the-gap"])


def test_an_export_that_is_not_whole_is_refused(read):
    assert "holds no manifest" in read().stderr
    path = export(0, 10, exchange("s", "a", at(5)), rows=3)
    assert "its manifest lists 3 rows, and it holds 2" in read().stderr
    path.unlink()
    assert "a manifest lists this file, but it is missing" in read().stderr
    assert "as one of: project-1" in read("--project", "another").stderr
    (FOLDER / "manifests" / "10.json").write_text('{"version": 2}')
    assert "not a manifest of version 1" in read().stderr
    assert not Path("c.jsonl").exists()


def test_an_older_export_gives_its_sessions_from_the_table_of_traces(read, pulled):
    observations = export(0, 10, exchange(None, "a", at(5), "Where is it?")[1:])
    observations.parent.rename(FOLDER / "observations")
    trace = {"id": "a", "timestamp": "2026-03-02 05:00:00", "session_id": "s", "input": None, "output": None}
    write(FOLDER / "traces" / "10.jsonl", json.dumps(trace))
    manifest = json.loads((FOLDER / "manifests" / "10.json").read_text())
    manifest["files"] = [
        {"key": f"{PROJECT}/{table}/10.jsonl", "table": table, "rowCount": 1}
        for table in ("traces", "observations")
    ]
    write(FOLDER / "manifests" / "10.json", json.dumps(manifest))
    read()
    assert [message["content"] for message in pulled()["s"]["messages"]] == ["Where is it?", "Hi there"]
