"""Langfuse observations and LangSmith runs, as steps."""

import json
from contextlib import suppress
from typing import Any

from graph_engine.conversations.failures import is_marked_failed
from graph_engine.conversations.readers.traces.step import SESSION_KEYS, Kind, Step, labels, name_in
from graph_engine.conversations.values import as_list, as_object, as_text, clean, first, plain

Record = dict[str, Any]

_KINDS: dict[str, Kind] = {"generation": "model", "llm": "model", "tool": "tool", "retriever": "tool"}
_UUID_LENGTH = 36


def langfuse_steps(record: Record) -> list[Step] | None:
    """None if the record is not Langfuse's. The API writes camelCase, and exports snake_case."""
    keys = {key.replace("_", "").lower() for key in record}
    if "observations" in keys and keys & {"trace", "timestamp"}:
        observations = [
            _observation(item) for item in as_list(record["observations"]) if isinstance(item, dict)
        ]
        return [_trace(as_object(record.get("trace")) or record), *observations]
    if keys >= {"traceid", "type", "starttime"}:
        return [_observation(record)]
    if keys >= {"id", "timestamp", "input", "output"} and keys & {"sessionid", "projectid"}:
        return [_trace(record)]
    return [] if keys >= {"traceid", "datatype", "value"} else None  # A score.


def langsmith_steps(record: Record) -> list[Step] | None:
    """None if the record is not LangSmith's."""
    if isinstance(record.get("post") or record.get("patch"), list):
        return [_run(as_object(run)) for key in ("post", "patch") for run in as_list(record.get(key))]
    return _with_children(record) if record.keys() & {"run_type", "dotted_order"} else None


def _trace(trace: Record) -> Step:
    return Step(
        trace=name_in(trace, "id"),
        id="",
        started=name_in(trace, "timestamp"),
        session=name_in(trace, "sessionId", "session_id"),
        input=_unquoted(trace.get("input")),
        output=_unquoted(trace.get("output")),
        metadata=_langfuse_labels(trace),
    )


def _observation(item: Record) -> Step:
    return Step(
        trace=name_in(item, "traceId", "trace_id"),
        id=name_in(item, "id"),
        parent=name_in(item, "parentObservationId", "parent_observation_id"),
        kind=_KINDS.get(as_text(item.get("type")).lower(), ""),
        name=as_text(item.get("name")),
        started=name_in(item, "startTime", "start_time"),
        session=name_in(item, "sessionId", "session_id"),
        input=_unquoted(item.get("input")),
        output=_unquoted(item.get("output")),
        error=name_in(item, "statusMessage", "status_message", "level")
        if item.get("level") == "ERROR"
        else "",
        failed=plain(item.get("level")) == "error",
        metadata=_langfuse_labels(item),
    )


def _unquoted(payload: Any) -> Any:
    """Langfuse may export plain text, and even null, as JSON within a string."""
    if isinstance(payload, str) and (payload == "null" or payload.startswith('"')):
        with suppress(ValueError):
            return clean(json.loads(payload))
    return payload


def _langfuse_labels(item: Record) -> Record:
    own = {key: item.get(key) for key in ("environment", "release", "version")}
    metadata = as_object(item.get("metadata"))
    attributes = as_object(metadata.get("attributes"))  # What came through OpenTelemetry.
    relayed = {key.partition(".metadata.")[2]: attributes[key] for key in attributes if ".metadata." in key}
    return labels(own | {"user_id": first(item, "userId", "user_id")} | relayed | metadata)


def _with_children(run: Record) -> list[Step]:
    children = [as_object(child) for child in as_list(run.get("child_runs"))]
    inherited = {"trace_id": first(run, "trace_id", "id"), "parent_run_id": run.get("id")}
    return [_run(run), *(step for child in children for step in _with_children(inherited | child))]


def _run(run: Record) -> Step:
    # A run's own `session_id` names the project. The conversation is in the metadata.
    metadata = as_object(as_object(run.get("extra")).get("metadata")) or as_object(run.get("metadata"))
    path = [part[-_UUID_LENGTH:] for part in as_text(run.get("dotted_order")).split(".")]
    run_id = name_in(run, "id") or path[-1]
    return Step(
        trace=name_in(run, "trace_id") or path[0] or run_id,
        id=run_id,
        parent=name_in(run, "parent_run_id"),
        kind=_KINDS.get(as_text(run.get("run_type")).lower(), ""),
        name=as_text(run.get("name")),
        started=name_in(run, "start_time"),
        session=name_in(metadata, *SESSION_KEYS) or name_in(run, "thread_id"),
        input=run.get("inputs"),
        output=run.get("outputs"),
        error=as_text(run.get("error")),
        failed=is_marked_failed(run),
        metadata=labels(metadata),
    )
