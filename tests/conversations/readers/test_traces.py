import json

import pytest

from graph_engine.errors import InputError


def user(text):
    return {"role": "user", "content": text}


def agent(text):
    return {"role": "assistant", "content": text}


SYSTEM = {"role": "system", "content": "Help."}
CALL = {"role": "assistant", "tool_calls": [{"id": "c", "function": {"name": "find", "arguments": "{}"}}]}
RESULT = {"role": "tool", "tool_call_id": "c", "content": "found"}
CHAT = [user("yes"), agent("Sure?"), user("yes"), agent("Sure?"), user("yes"), agent("Done.")]
SCRIPT = ["system: Help.", *["customer: yes", "agent: Sure?"] * 2, "customer: yes", "agent: Done."]


def langfuse(trace, second, sent, received, **more):
    return {
        "id": f"o{second}",
        "trace_id": trace,
        "session_id": "s",
        "type": "GENERATION",
        "start_time": f"2026-03-14 09:30:{second:02}.000",
        "input": json.dumps(sent),
        "output": json.dumps(received),
    } | more


def langsmith(trace, second, sent, received):
    def constructed(message):
        name = {"user": "Human", "assistant": "AI", "system": "System"}[message["role"]]
        return {"lc": 1, "id": ["langchain", f"{name}Message"], "kwargs": {"content": message["content"]}}

    return {
        "id": f"r{second}",
        "trace_id": trace,
        "session_id": "the project",
        "run_type": "llm",
        "start_time": f"2026-03-14T09:30:{second:02}",
        "extra": {"metadata": {"thread_id": "s"}},
        "inputs": {"messages": [[constructed(message) for message in sent]]},
        "outputs": {"generations": [[{"text": "", "message": constructed(received)}]]},
    }


def otel(trace, second, sent, received):
    def in_parts(messages):
        hidden = {"type": "reasoning", "content": "hm"}
        return [
            {"role": m["role"], "parts": [hidden, {"type": "text", "content": m["content"]}]}
            for m in messages
        ]

    attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.conversation.id": "s",
        "gen_ai.input.messages": json.dumps(in_parts(sent)) if sent else "",
        "gen_ai.output.messages": json.dumps(in_parts([received])) if received else "",
    }
    span = {
        "traceId": trace,
        "spanId": f"s{second}",
        "startTimeUnixNano": str((1773480600 + second) * 10**9),
        "attributes": [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()],
    }
    return {"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}


@pytest.mark.parametrize("write", [langfuse, langsmith, otel])
@pytest.mark.parametrize("window", [1, 2, 3, 99])
def test_turns_appear_once_however_much_history_each_call_repeats(read, write, window):
    records = [write(f"t{n}", n, [SYSTEM, *CHAT[:n][-window:]], CHAT[n]) for n in (5, 1, 3)]
    reading = read(records)
    assert (reading.only.id, reading.script) == ("s", SCRIPT)


def test_a_whole_conversation_may_be_one_trace(read):
    assert read([langfuse("t", n, [SYSTEM, *CHAT[:n]], CHAT[n]) for n in (1, 3, 5)]).script == SCRIPT


def test_a_session_is_joined_across_files_that_overlap(read, tmp_path):
    records = [json.dumps(langfuse(f"t{n}", n, [SYSTEM, *CHAT[:n]], CHAT[n])) for n in (1, 3, 5)]
    (tmp_path / "a.jsonl").write_text("\n".join(records[1:]))
    (tmp_path / "b.jsonl").write_text("\n".join(records[:2]))
    assert read(tmp_path).script == SCRIPT


def test_tool_calls_stay_when_later_history_drops_them(read):
    records = [
        langfuse("t1", 1, [user("a")], CALL),
        langfuse("t1", 2, {}, "found", type="TOOL", name="find"),
        langfuse("t1", 3, [user("a"), CALL, RESULT], agent("b")),
        langfuse("t2", 4, [user("a"), agent("b"), user("c")], CALL),
        langfuse("t2", 5, [user("a"), agent("b"), user("c"), CALL, RESULT], agent("d")),
    ]
    looked = ["agent: <find>", "tool: found"]
    assert read(records).script == ["customer: a", *looked, "agent: b", "customer: c", *looked, "agent: d"]


def test_a_retried_call_adds_nothing(read):
    records = [langfuse("t", 1, [user("a")], None), langfuse("t", 2, [user("a")], agent("b"))]
    assert read(records).script == ["customer: a", "agent: b"]


def test_side_work_and_prompt_templates_are_not_the_conversation(read):
    records = [
        langfuse("t", 0, {"question": "Where?"}, {"answer": "Here."}, type="SPAN"),
        langfuse("t", 1, [SYSTEM | {"content": "Route."}, user("Where?")], agent("orders")),
        langfuse("t", 2, {"query": "Where?"}, "a passage", type="RETRIEVER", name="search"),
        langfuse("t", 3, [SYSTEM, user("Use a passage. Question: Where?")], agent("Here.")),
        langfuse("t", 4, [SYSTEM | {"content": "Write a title."}, user("Where?")], agent("A parcel")),
    ]
    reading = read(records)
    assert reading.script[1:] == ["customer: Where?", "agent: <search>", "tool: a passage", "agent: Here."]
    assert reading.notes == ["model calls left out, as side work that the customer never saw: 2"]


def test_a_child_run_takes_its_thread_and_business_from_the_root(read):
    root = {
        "id": "t",
        "trace_id": "t",
        "run_type": "chain",
        "extra": {"metadata": {"thread_id": "7", "shop": "x"}},
    }
    child = langsmith("t", 1, [user("a")], agent("b")) | {"extra": {}, "parent_run_id": "t"}
    conversation = read([child, root], mapping={"business": "shop"}).only
    assert (conversation.id, conversation.business) == ("7", "x")


def test_traces_with_no_steps_do_not_claim_to_record_tools(read):
    rows = [
        {"id": f"t{n}", "timestamp": f"2026-03-1{n}", "sessionId": "s", "input": "yes", "output": "OK"}
        for n in (1, 2)
    ]
    reading = read(rows)
    assert (reading.script, reading.only.tools_recorded) == (["customer: yes", "agent: OK"] * 2, False)


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (otel("t2", 2, None, None), "has no messages"),
        (langfuse("t2", 2, None, agent("d"), input='[{"role": "user", "cont'), "cut short"),
        (langfuse("t2", 2, [user("c")], agent("d"), start_time="soon"), "not a time"),
    ],
)
def test_a_call_that_cannot_be_read_spoils_its_conversation(read, broken, cause):
    reading = read([langfuse("t1", 1, [user("a")], agent("b")), broken])
    assert not reading.conversations
    assert cause in reading.problems[0].message


def test_traces_of_something_else_are_refused(read):
    with pytest.raises(InputError, match="hold no messages"):
        read([{"traceId": "t", "spanId": "s", "attributes": {"http.method": "GET"}}])


@pytest.mark.parametrize(
    ("sample", "roles"),
    [
        ("langfuse/claude-agent-2025-12-22.trace.json", "system customer agent agent tool agent tool agent"),
        ("langfuse/langgraph-python-2025-08-22.trace.json", "customer customer agent tool agent"),
        ("langfuse/openai-agents-2025-09-30.trace.json", "system customer agent tool agent"),
        ("langsmith/langsmith_js_wrap_openai_default.json", "customer agent"),
        ("otel/helm_2.json", "system customer agent"),
        ("otel/tempo_export_with_batches.json", "system customer agent tool agent"),
    ],
)
def test_public_traces_give_their_turns_in_order(read, public_data, sample, roles):
    assert [turn.role for turn in read(public_data / "formats" / sample).only.turns] == roles.split()


def test_an_observation_with_parsed_input_is_not_mistaken_for_a_request(read):
    records = [langfuse(f"t{n}", n, None, None, input=[SYSTEM, *CHAT[:n]], output=CHAT[n]) for n in (1, 3, 5)]
    assert read(records).script == SCRIPT


def application(second, asked, returned, *calls):
    return {
        "id": f"t{second}",
        "timestamp": f"2026-03-14 09:30:{second:02}",
        "sessionId": "s",
        "input": asked,
        "output": returned,
        "observations": [langfuse(f"t{second}", second, *call) for call in calls],
    }


def test_the_customers_own_words_and_the_reply_they_saw_come_before_the_models(read):
    seen = [user("card [REDACTED]"), agent("Charged.")]
    records = [
        application(1, "card 4111", "I can't help", (seen[:1], seen[1])),
        application(2, "Why?", "Rules.", ([*seen, user("Why?")], agent("Rules."))),
    ]
    assert read(records).script == [
        "customer: card 4111",
        "agent: I can't help",
        "customer: Why?",
        "agent: Rules.",
    ]


@pytest.mark.parametrize(
    ("asked", "returned"),
    [
        ({"user_input": "a", "locale": "en"}, {"finalAnswer": "b", "intent": "x"}),
        ({"frage": "a", "user_id": "7"}, {"antwort": "b", "status": "ok"}),
    ],
)
def test_turns_are_found_under_unfamiliar_keys(read, asked, returned):
    reading = read([application(1, asked, returned)])
    assert (reading.script, reading.notes) == (["customer: a", "agent: b"], [])


@pytest.mark.parametrize("calls", [[], [([user("a")], agent("b"))]])
def test_a_payload_that_gives_no_turn_draws_a_warning(read, calls):
    reading = read([application(1, "a", {"x": "b", "y": "c"}, *calls)])
    assert reading.notes == ["traces with an input or output in which no turn was found: 1"]


def test_what_a_later_prompt_adds_is_kept(read):
    prompts = [SYSTEM | {"content": f"Help.\n\nOrder {n}\nShipped"} for n in (1, 2, 2)]
    records = [langfuse(f"t{n}", n, [prompts[n // 2], *CHAT[:n]], CHAT[n]) for n in (1, 3, 5)]
    assert read(records).script[1:] == [*SCRIPT[1:4], "system: Order 2\nShipped", *SCRIPT[4:]]


def test_a_check_of_the_reply_is_not_taken_for_the_conversation(read):
    check = langfuse("t", 2, [SYSTEM | {"content": "Is it safe?"}, user("b")], agent("SAFE"))
    assert read([langfuse("t", 1, [SYSTEM, user("a")], agent("b")), check]).script[1:] == [
        "customer: a",
        "agent: b",
    ]
