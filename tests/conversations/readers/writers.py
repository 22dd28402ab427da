"""One conversation, written as each format's own library would write it."""

import json
from dataclasses import dataclass

PROMPT = "Help the customer."
UNKNOWN = "hologram"


@dataclass(frozen=True)
class Use:
    id: str
    name: str
    arguments: dict
    result: str


@dataclass(frozen=True)
class Exchange:
    asked: str
    uses: list[Use]
    reply: str
    has_unknown_part: bool


def text(words, kind="text", key="text"):
    return {"type": kind, key: words}


def unknown(exchange, part=None):
    return [part or {"type": UNKNOWN, "depth": 3}] * exchange.has_unknown_part


def openai(e):
    calls = [{"id": u.id, "function": {"name": u.name, "arguments": json.dumps(u.arguments)}} for u in e.uses]
    return (
        [{"role": "user", "content": e.asked}],
        [{"role": "assistant", "content": None, "tool_calls": calls}],
        [{"role": "tool", "tool_call_id": u.id, "content": u.result} for u in e.uses],
        [{"role": "assistant", "content": [text(e.reply), *unknown(e)]}],
    )


def anthropic(e):
    calls = [{"type": "tool_use", "id": u.id, "name": u.name, "input": u.arguments} for u in e.uses]
    results = [{"type": "tool_result", "tool_use_id": u.id, "content": [text(u.result)]} for u in e.uses]
    return by_role("content", [text(e.asked)], calls, results, [*unknown(e), text(e.reply)])


def bedrock(e):
    calls = [{"toolUse": {"toolUseId": u.id, "name": u.name, "input": u.arguments}} for u in e.uses]
    results = [{"toolResult": {"toolUseId": u.id, "content": [{"text": u.result}]}} for u in e.uses]
    asked = [{"text": e.asked}, {"cachePoint": {"type": "default"}}]
    return by_role("content", asked, calls, results, [{"text": e.reply}, *unknown(e, {UNKNOWN: {"a": 1}})])


def gemini(e):
    calls = [{"functionCall": {"name": u.name, "args": u.arguments}} for u in e.uses]
    results = [{"functionResponse": {"name": u.name, "response": u.result}} for u in e.uses]
    reply = [{"text": e.reply}, *unknown(e, {UNKNOWN: {"a": 1}})]
    return by_role("parts", [{"text": e.asked}], calls, results, reply, agent="model")


def genai(e):
    calls = [{"type": "tool_call", "id": u.id, "name": u.name, "arguments": u.arguments} for u in e.uses]
    results = [{"type": "tool_call_response", "id": u.id, "response": u.result} for u in e.uses]
    reply = [text(e.reply, key="content"), *unknown(e)]
    return by_role("parts", [text(e.asked, key="content")], calls, results, reply, tool="tool")


def responses(e):
    calls = [{"call_id": u.id, "name": u.name, "arguments": json.dumps(u.arguments)} for u in e.uses]
    return (
        [{"role": "user", "content": e.asked}],
        [{"type": "function_call"} | call for call in calls],
        [{"type": "function_call_output", "call_id": u.id, "output": u.result} for u in e.uses],
        [*unknown(e), {"type": "message", "role": "assistant", "content": [text(e.reply, "output_text")]}],
    )


def by_role(key, *contents, agent="assistant", tool="user"):
    return [[{"role": role, key: c}] for role, c in zip(("user", agent, tool, agent), contents, strict=True)]


def model_calls(exchanges, spell):
    """Each call's exchange by number, the history before it, what it adds, and what it gets back."""
    history = []
    for number, exchange in enumerate(exchanges):
        asked, calls, results, reply = spell(exchange)
        for new, answer in [(asked, calls), (results, reply)] if exchange.uses else [(asked, reply)]:
            yield number, history, new, answer
            history = history + new + answer


def whole(exchanges, spell):
    *_, (_, history, new, answer) = model_calls(exchanges, spell)
    return history + new + answer


def openai_chat(exchanges):
    return [{"messages": [{"role": "system", "content": PROMPT}, *whole(exchanges, openai)]}]


def anthropic_chat(exchanges):
    return [{"system": PROMPT, "messages": whole(exchanges, anthropic)}]


def vercel_chat(exchanges):
    messages = [{"role": "system", "parts": [text(PROMPT)]}]
    for e in exchanges:
        uses = [
            {"type": f"tool-{u.name}", "toolCallId": u.id, "input": u.arguments, "output": u.result}
            for u in e.uses
        ]
        parts = [{"type": "step-start"}, *uses, *unknown(e), text(e.reply)]
        messages += [{"role": "user", "parts": [text(e.asked)]}, {"role": "assistant", "parts": parts}]
    return [{"messages": messages}]


def deepeval_turns(exchanges):
    turns = [{"role": "system", "content": PROMPT}]
    for e in exchanges:
        uses = [{"name": u.name, "input_parameters": u.arguments, "output": u.result} for u in e.uses]
        reply = {"role": "assistant", "content": [text(e.reply), *unknown(e)], "tools_called": uses}
        turns += [{"role": "user", "content": e.asked}, reply]
    return [{"turns": turns}]


def bedrock_calls(exchanges):
    return [
        {
            "request": {"system": [{"text": PROMPT}], "messages": history + new},
            "response": {"output": {"message": answer[0]}},
        }
        for _, history, new, answer in model_calls(exchanges, bedrock)
    ]


def gemini_calls(exchanges):
    return [
        {
            "request": {"systemInstruction": {"parts": [{"text": PROMPT}]}, "contents": history + new},
            "response": {"candidates": [{"content": answer[0]}]},
        }
        for _, history, new, answer in model_calls(exchanges, gemini)
    ]


def chained_responses(exchanges):
    return [
        {
            "request": {"instructions": PROMPT, "input": new, "previous_response_id": n and f"r{n - 1}"},
            "response": {"id": f"r{n}", "object": "response", "output": answer},
        }
        for n, (_, _, new, answer) in enumerate(model_calls(exchanges, responses))
    ]


def exchange_rows(exchanges):
    return [
        {
            "Session ID": "s",
            "Turn": number,
            "User message": e.asked,
            "Bot reply": e.reply,
            "Tool calls": [{"name": u.name, "args": u.arguments, "result": u.result} for u in e.uses],
        }
        for number, e in enumerate(exchanges)
    ]


def steps(exchanges, spell):
    """Each step's trace, id, parent, time, kind, input and output. A trace is one exchange."""
    found = []
    calls = list(model_calls(exchanges, spell))
    for number, e in enumerate(exchanges):
        own = [("model", history + new, answer) for n, history, new, answer in calls if n == number]
        work = [("root", e.asked, e.reply), own[0], *(("tool", u, u.result) for u in e.uses), *own[1:]]
        for n, step in enumerate([*work, (UNKNOWN, "looked at", {"depth": 3})]):
            time = f"2026-03-14T09:{number:02}:{n:02}Z"
            found.append((f"t{number}", f"s{number}-{n}", f"s{number}-0" if n else None, time, *step))
    return found


def langfuse_observations(exchanges):
    rows = []
    for trace, span, parent, time, kind, given, returned in steps(exchanges, openai):
        row = {
            "id": span,
            "traceId": trace,
            "parentObservationId": parent,
            "startTime": time,
            "sessionId": "s",
        }
        if kind == "tool":
            row |= {
                "name": f"execute_tool {given.name}",
                "metadata": {"attributes.gen_ai.tool.call.id": given.id},
            }
            given = given.arguments
        elif kind == "model":
            given = [{"role": "system", "content": PROMPT}, *given]
        label = {"root": "AGENT", "model": "GENERATION"}.get(kind, kind.upper())
        rows.append(row | {"type": label, "input": json.dumps(given), "output": json.dumps(returned)})
    return [*({"data": [row], "meta": {"cursor": "c"}} for row in rows), {"data": [], "meta": {}}]


def genai_spans(exchanges):
    spans = []
    for trace, span, parent, time, kind, given, returned in steps(exchanges, genai):
        if kind == "model":
            own = {"operation.name": "chat", "system_instructions": json.dumps([text(PROMPT, key="content")])}
            own |= {"input.messages": json.dumps(given), "output.messages": json.dumps(returned)}
        elif kind == "tool":
            own = {"operation.name": "execute_tool", "tool.name": given.name, "tool.call.result": returned}
            own |= {"tool.call.arguments": json.dumps(given.arguments)}
        else:
            own = (
                {"conversation.id": "s"}
                if kind == "root"
                else {"operation.name": kind, "output": json.dumps(returned)}
            )
        attributes = {f"gen_ai.{key}": value for key, value in own.items()}
        ids = {"trace_id": trace, "span_id": span, "parent_id": parent}
        spans.append(ids | {"start_time": time, "attributes": attributes})
    return spans


def openinference_message(message):
    fields = {key: message[key] for key in ("role", "tool_call_id") if key in message}
    if isinstance(content := message["content"], list):
        fields["contents"] = [{"message_content": part} for part in content]
    elif content:
        fields["content"] = content
    return {"message": fields | {"tool_calls": [{"tool_call": c} for c in message.get("tool_calls", [])]}}


def nested_phoenix_spans(exchanges):
    spans = []
    for trace, span, parent, time, kind, given, returned in steps(exchanges, openai):
        if kind == "model":
            sent = [{"role": "system", "content": PROMPT}, *given]
            lists = {"input_messages": sent, "output_messages": returned}
            own = {
                "llm": {key: list(map(openinference_message, messages)) for key, messages in lists.items()}
            }
        elif kind == "tool":
            own = {"input": {"value": json.dumps(given.arguments)}, "tool": {"name": given.name}}
            own |= {"output": {"value": returned}}
        else:
            own = {
                "input": {"value": given},
                "output": {"value": json.dumps(returned)},
                "session": {"id": "s"},
            }
        label = {"root": "CHAIN", "model": "LLM"}.get(kind, kind.upper())
        frame = {"context": {"trace_id": trace, "span_id": span}, "parent_id": parent, "start_time": time}
        spans.append(frame | {"span_kind": label, "attributes": own})
    return spans


def flat(value, prefix="", lists=True):
    if isinstance(value, list) and not lists:
        return {prefix[:-1]: [flat(item, lists=False) for item in value]}
    if not isinstance(value, dict | list):
        return {prefix[:-1]: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {name: leaf for key, item in items for name, leaf in flat(item, f"{prefix}{key}.", lists).items()}


def phoenix_pages(exchanges):
    spans = [span | {"attributes": flat(span["attributes"])} for span in nested_phoenix_spans(exchanges)]
    return [{"data": spans, "next_cursor": None}]


def phoenix_table(exchanges):
    rows = [flat(span, lists=False) for span in nested_phoenix_spans(exchanges)]
    return [dict.fromkeys(name for row in rows for name in row) | row for row in rows]


def openinference_otlp(exchanges):
    spans = []
    for span in nested_phoenix_spans(exchanges):
        attributes = flat(span["attributes"]) | {"openinference.span.kind": span["span_kind"]}
        pairs = [{"key": k, "value": {"int_value": None, "string_value": v}} for k, v in attributes.items()]
        frame = {"parent_span_id": span["parent_id"], "start_time": span["start_time"]}
        spans.append(span["context"] | frame | {"attributes": pairs})
    return [{"resource_spans": [{"scope_spans": [{"spans": spans}]}]}]


CHATS = [openai_chat, anthropic_chat, vercel_chat, deepeval_turns]
CALLS = [bedrock_calls, gemini_calls, chained_responses]
TRACES = [
    langfuse_observations,
    genai_spans,
    nested_phoenix_spans,
    phoenix_pages,
    phoenix_table,
    openinference_otlp,
]
