"""OpenTelemetry spans as steps: OTLP JSON, Tempo, Jaeger, Phoenix and the SDK's own JSON."""

from dataclasses import replace

from graph_engine.conversations.failures import is_set
from graph_engine.conversations.readers.traces.attributes import (
    Record,
    attributes_of,
    objects,
    plain_value,
    within,
)
from graph_engine.conversations.readers.traces.conventions import PAYLOAD_KEYS, described
from graph_engine.conversations.readers.traces.repairs import INDEX
from graph_engine.conversations.readers.traces.step import Step, labels, name_in
from graph_engine.conversations.values import as_object, as_text, first, plain, unprinted

_SCOPES = ("scopeSpans", "scope_spans", "instrumentationLibrarySpans", "scopeLogs")
_TRACE_IDS = ("traceId", "traceID", "trace_id", "context.trace_id")
_SPAN_IDS = ("spanId", "spanID", "span_id", "context.span_id")
_STARTS = ("startTimeUnixNano", "start_time_unix_nano", "startTime", "start_time", "timeUnixNano")
_SESSIONS = ("gen_ai.conversation.id", "session.id", "langfuse.session.id")
_NOT_CAPTURED = "<elided>"
_STANDARD = (
    *("gen_ai.", "llm.", "gcp.", "otel.", "http.", "url.", "span.", "server.", "client.", "net"),
    *("telemetry.", "openinference.", "input.mime_type", "output.mime_type", "retrieval.documents"),
)


def otel_steps(record: Record) -> list[Step] | None:
    """None if the record is not OpenTelemetry's."""
    if scopes := first(record, *_SCOPES):
        resource = attributes_of(as_object(record.get("resource")))
        spans = [span for scope in objects(scopes) for span in objects(first(scope, "spans", "logRecords"))]
        return [_step(span, resource) for span in spans]
    if spans := objects(record.get("spans") or as_object(record.get("data")).get("spans")):
        trace = {key: record[key] for key in _TRACE_IDS if key in record}
        if "traceID" in record or _is_span(trace | spans[0]):
            return [_step(trace | span, {}) for span in spans]
    return [_step(record, {})] if _is_span(record) else None


def _is_span(record: Record) -> bool:
    span = as_object(record.get("context")) | record
    has_ids = first(span, *_SPAN_IDS) and first(span, *_TRACE_IDS)
    return bool(has_ids and ("attributes" in span or within(span, "attributes") or "span_kind" in span))


def _step(span: Record, resource: Record) -> Step:
    span = as_object(span.get("context")) | span
    events = objects(first(span, "events", "logs"))
    attributes = attributes_of(span)
    logged = _logged_event(span, attributes)
    for event in events:
        attributes |= {key: value for key, value in attributes_of(event).items() if key.endswith(".messages")}
    label = as_text(first(span, "span_kind", "spanKind")).lower()
    if label in ("internal", "client", "server"):  # OpenTelemetry's own kinds say nothing of the work.
        label = ""
    step = described(attributes, events + logged, as_text(span.get("name")), label)
    parent = name_in(span, "parentSpanId", "parent_span_id", "parent_id", "parentId")
    status = as_object(span.get("status")) or span
    failed = _has_failed(status, attributes)
    cause = first(status, "message", "status_message") if failed and step.output is None else None
    return replace(
        step,
        trace=name_in(span, *_TRACE_IDS),
        id=name_in(span, *_SPAN_IDS),
        parent=parent or next((name_in(up, "spanID") for up in objects(span.get("references"))), ""),
        started=name_in(span, *_STARTS),
        session=name_in(attributes, *_SESSIONS),
        error=as_text(attributes.get("error.type") or cause),
        failed=failed,
        metadata=_own_labels(resource | attributes),
        platform="otel",
        is_piece=bool(logged),
    )


def _logged_event(record: Record, attributes: Record) -> list[Record]:
    """Some emitters write each message of a call as a log record, with the call's span id."""
    name, body = record.get("eventName") or attributes.get("event.name"), record.get("body")
    if not (name and isinstance(body, dict)):
        return []
    fields = as_object(plain_value(body)) if "kvlistValue" in body else body
    if _NOT_CAPTURED in (fields.get("content"), as_object(fields.get("message")).get("content")):
        return []
    time = first(record, "timeUnixNano", "observedTimeUnixNano", "time_unix_nano")
    return [fields | {"event.name": name, INDEX: time}] if fields else []


def _own_labels(attributes: Record) -> Record:
    own = {key: value for key, value in attributes.items() if not key.startswith(_STANDARD)}
    metadata = within(own | {"metadata": unprinted(own.pop("metadata", None))}, "metadata")
    return labels(metadata | {key: value for key, value in own.items() if key not in PAYLOAD_KEYS})


def _has_failed(status: Record, attributes: Record) -> bool:
    code = first(status, "code", "status_code", "statusCode") or attributes.get("otel.status_code")
    return plain(code) in ("2", "error", "statuscodeerror") or is_set(attributes.get("error"))
