"""Langfuse observations and LangSmith runs, as steps."""

from typing import Any

from graph_engine.conversations.failures import is_marked_failed
from graph_engine.conversations.readers.traces.attributes import objects, within
from graph_engine.conversations.readers.traces.conventions import described
from graph_engine.conversations.readers.traces.step import (
    KINDS,
    SESSION_KEYS,
    Step,
    labels,
    name_in,
    unquoted,
)
from graph_engine.conversations.values import as_list, as_object, as_text, first, plain

Record = dict[str, Any]

_UUID_LENGTH = 36


def langfuse_steps(record: Record) -> list[Step] | None:
    """None if the record is not Langfuse's. The API writes camelCase, and exports snake_case."""
    keys = {key.replace("_", "").lower() for key in record}
    if "observations" in keys and keys & {"trace", "timestamp"}:
        trace = _trace(as_object(record.get("trace")) or record)
        return [trace, *(_observation(item, trace.trace) for item in objects(record["observations"]))]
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
        input=unquoted(trace.get("input")),
        output=unquoted(trace.get("output")),
        metadata=_langfuse_labels(trace),
        platform="langfuse",
        project=name_in(trace, "projectId", "project_id"),
    )


def _observation(item: Record, trace: str = "") -> Step:
    """What came through OpenTelemetry keeps its attributes, which say more of a tool than Langfuse does."""
    label, name = as_text(item.get("type")).lower(), as_text(item.get("name"))
    span = described(within(as_object(item.get("metadata")), "attributes"), [], name, label)
    given, returned = unquoted(item.get("input")), unquoted(item.get("output"))
    return Step(
        trace=name_in(item, "traceId", "trace_id") or trace,
        id=name_in(item, "id"),
        parent=name_in(item, "parentObservationId", "parent_observation_id"),
        kind=span.kind,
        label=label,
        name=span.name,
        call_id=span.call_id,
        started=name_in(item, "startTime", "start_time"),
        session=name_in(item, "sessionId", "session_id"),
        input=span.input if given is None and span.kind else given,
        output=span.output if returned is None and span.kind else returned,
        error=name_in(item, "statusMessage", "status_message", "level")
        if item.get("level") == "ERROR"
        else "",
        failed=plain(item.get("level")) == "error",
        metadata=_langfuse_labels(item),
        platform="langfuse",
        project=name_in(item, "projectId", "project_id"),
    )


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
    run_id, label = name_in(run, "id") or path[-1], as_text(run.get("run_type")).lower()
    return Step(
        trace=name_in(run, "trace_id") or path[0] or name_in(run, "parent_run_id") or run_id,
        id=run_id,
        parent=name_in(run, "parent_run_id"),
        kind=KINDS.get(label, ""),
        label=label,
        name=as_text(run.get("name")),
        started=name_in(run, "start_time"),
        session=name_in(metadata, *SESSION_KEYS) or name_in(run, "thread_id"),
        input=run.get("inputs"),
        output=run.get("outputs"),
        error=as_text(run.get("error")),
        failed=is_marked_failed(run),
        metadata=labels(metadata),
        platform="langsmith",
        project=name_in(run, "session_id"),
    )
