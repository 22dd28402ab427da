"""OpenTelemetry GenAI spans as steps: OTLP JSON, Tempo, Jaeger and the SDK's own JSON."""

from collections.abc import Iterator
from typing import Any

from graph_engine.conversations.failures import is_set
from graph_engine.conversations.limits import MAX_DEPTH
from graph_engine.conversations.readers.traces.step import Kind, Step, labels, name_in
from graph_engine.conversations.values import as_list, as_object, as_text, decoded, first, plain

Record = dict[str, Any]

_SCOPES = ("scopeSpans", "instrumentationLibrarySpans", "scopeLogs")
_MODEL_OPERATIONS = ("chat", "text_completion", "generate_content")
_ADK = "gcp.vertex.agent"
_STANDARD = (
    "gen_ai.",
    "llm.",
    "gcp.",
    "otel.",
    "http.",
    "url.",
    "span.",
    "server.",
    "client.",
    "net",
    "telemetry.",
)


def otel_steps(record: Record) -> list[Step] | None:
    """None if the record is not OpenTelemetry's."""
    if scopes := first(record, *_SCOPES):
        resource = _attributes(as_object(record.get("resource")))
        spans = [span for scope in _objects(scopes) for span in _objects(first(scope, "spans", "logRecords"))]
        return [_step(span, resource) for span in spans]
    if record.keys() >= {"traceID", "spans"}:
        return [_step(span, {}) for span in _objects(record["spans"])]
    span = as_object(record.get("context")) | record
    is_span = "attributes" in span and first(span, "spanId", "span_id") and first(span, "traceId", "trace_id")
    return [_step(span, {})] if is_span else None


def _objects(value: Any) -> list[Record]:
    return [item for item in as_list(value) if isinstance(item, dict)]


def _step(span: Record, resource: Record) -> Step:
    events = _objects(first(span, "events", "logs"))
    attributes = _attributes(span)
    for event in events:
        attributes |= {key: value for key, value in _attributes(event).items() if key.endswith(".messages")}
    sent, received = _sent(attributes, events), _received(attributes, events)
    kind = _kind(attributes, has_messages=bool(sent or received))
    if kind == "tool":
        sent = first(attributes, "gen_ai.tool.call.arguments", f"{_ADK}.tool_call_args")
        received = first(attributes, "gen_ai.tool.call.result", f"{_ADK}.tool_response")
    parents = [span, *_objects(span.get("references"))[:1]]
    own = {key: value for key, value in (resource | attributes).items() if not key.startswith(_STANDARD)}
    return Step(
        trace=name_in(span, "traceId", "traceID", "trace_id"),
        id=name_in(span, "spanId", "spanID", "span_id"),
        parent=name_in(span, "parentSpanId", "parent_span_id", "parent_id")
        or (name_in(parents[1], "spanID") if parents[1:] else ""),
        kind=kind,
        name=name_in(attributes, "gen_ai.tool.name") or as_text(span.get("name")),
        started=name_in(span, "startTimeUnixNano", "startTime", "start_time", "timeUnixNano"),
        session=name_in(attributes, "gen_ai.conversation.id", "session.id"),
        input=sent,
        output=received,
        error=as_text(attributes.get("error.type")),
        failed=_has_failed(span, attributes),
        call_id=name_in(attributes, "gen_ai.tool.call.id"),
        metadata=labels(own),
    )


def _has_failed(span: Record, attributes: Record) -> bool:
    status = as_object(span.get("status")) or span
    code = first(status, "code", "status_code", "statusCode") or attributes.get("otel.status_code")
    return plain(code) in ("2", "error", "statuscodeerror") or is_set(attributes.get("error"))


def _kind(attributes: Record, has_messages: bool) -> Kind:
    operation = attributes.get("gen_ai.operation.name")
    if operation == "execute_tool":
        return "tool"
    return "model" if operation in _MODEL_OPERATIONS or (has_messages and not operation) else ""


def _attributes(holder: Record) -> Record:
    listed = decoded(first(holder, "attributes", "tags", "fields", "values"))
    if isinstance(listed, dict):
        return dict(listed)
    return {as_text(item.get("key")): _value(item.get("value")) for item in _objects(listed)}


def _value(value: Any) -> Any:
    match value:
        case {"arrayValue": array}:
            return [_value(item) for item in as_list(as_object(array).get("values"))]
        case {"kvlistValue": pairs}:
            return _attributes(as_object(pairs))
        case dict():
            return next(iter(value.values()), None)
    return value


def _sent(attributes: Record, events: list[Record]) -> Any:
    messages = (
        attributes.get("gen_ai.input.messages")
        or _indexed(attributes, "gen_ai.prompt.")
        or attributes.get("gen_ai.prompt")
        or list(_event_messages(events))
    )
    if not messages:
        return as_object(attributes.get(f"{_ADK}.llm_request")) or None
    return {
        "messages": messages,
        "system": decoded(attributes.get("gen_ai.system_instructions")),
        "tools": attributes.get("gen_ai.tool.definitions") or _indexed(attributes, "llm.request.functions."),
    }


def _received(attributes: Record, events: list[Record]) -> Any:
    choices = [_body(event) for event in events if event.get("name") == "gen_ai.choice"]
    return (
        attributes.get("gen_ai.output.messages")
        or [
            {"role": "assistant", "content": None} | m for m in _indexed(attributes, "gen_ai.completion.")[:1]
        ]
        or attributes.get("gen_ai.completion")
        or [{"role": "assistant"} | _choice(choice) for choice in choices[:1]]
        or as_object(attributes.get(f"{_ADK}.llm_response")).get("content")
    )


def _choice(body: Record) -> Record:
    message = decoded(body.get("message", body))
    return message if isinstance(message, dict) else {"content": message}


def _event_messages(events: list[Record]) -> Iterator[Record]:
    for event in events:
        match as_text(event.get("name")).split("."):
            case ["gen_ai", role, "message"]:
                body = _body(event)
                yield {"role": role, "tool_call_id": body.get("id")} | body


def _body(event: Record) -> Record:
    attributes = _attributes(event)
    return as_object(attributes.get("gen_ai.event.content")) or attributes


def _indexed(attributes: Record, prefix: str) -> list[Record]:
    """Older emitters flatten a list into keys such as `gen_ai.prompt.2.tool_calls.0.name`."""
    items: dict[int, Record] = {}
    for key, value in attributes.items():
        index, _, rest = key.removeprefix(prefix).partition(".")
        if key.startswith(prefix) and index.isdecimal() and len(index) < 10 and rest.count(".") < MAX_DEPTH:
            items.setdefault(int(index), {})[rest.removeprefix("function.")] = value
    for item in items.values():
        if calls := _indexed(item, "tool_calls."):
            item["tool_calls"] = calls
    return [items[index] for index in sorted(items)]
