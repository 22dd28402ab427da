"""The ways in which particular libraries record a conversation."""

import json

import pytest

from tests.conversations.readers.test_agents_at_work import ASKED, LOOKED, root, step
from tests.conversations.readers.test_traces import CALL, agent, langfuse, user

ANSWERED = [f"customer: {ASKED}", *LOOKED, "agent: Here."]
LETTER = "I ordered a lamp on the third of March and it came with a cracked base. " * 8 + "Refund it."


def span(second, kind, attributes, name="span"):
    return {
        "context": {"trace_id": "t", "span_id": f"s{second}"},
        "name": name,
        "span_kind": kind,
        "start_time": f"2026-03-14T09:30:{second:02}Z",
        "attributes": {"session.id": "s", **attributes},
    }


def model(second, sent, received):
    return span(second, "LLM", {"llm.input_messages": sent, "llm.output_messages": [received]})


def texts(role, text):
    return {"role": role, "content": [{"type": "text", "text": text}]}


def test_what_is_nested_in_a_trace_need_not_name_it(read):
    observation = step(2, [user(ASKED)], agent("Here."))
    del observation["trace_id"]
    trace = {"id": "t", "timestamp": "2026-03-14T09:30:00Z", "observations": [observation]}
    assert read([trace]).script == [f"customer: {ASKED}", "agent: Here."]
    top = {"id": "r", "run_type": "chain", "inputs": {"input": ASKED}, "outputs": {"output": "Here."}}
    tool = {
        "id": "f",
        "parent_run_id": "r",
        "run_type": "tool",
        "name": "find",
        "outputs": {"output": "found"},
    }
    assert read([top, tool]).script == ANSWERED


def test_a_sub_agents_tool_calls_are_kept_when_its_model_calls_were_not_traced(read):
    records = [
        root(),
        step(2, {"task": "parcel 7"}, "In Leeds.", 1, type="TOOL", name="ask"),
        step(3, None, None, 2, type="AGENT"),
        step(4, {"parcel": 7}, "found", 3, type="TOOL", name="find"),
    ]
    assert read(records).script[1:] == ["agent: <ask>", "tool: In Leeds.", *LOOKED, "agent: Here."]


def test_a_hidden_text_is_not_judged_as_what_the_customer_said(read):
    reading = read([model(1, [user("__REDACTED__")], agent("Here."))])
    assert not reading.conversations
    assert "capture of message content" in reading.problems[0].fix


def test_a_result_in_langchains_envelope_is_read_with_its_status(read):
    output = {"type": "tool", "data": {"content": "Error: no such parcel", "status": "error"}}
    turns = read([root(), step(2, {"parcel": 7}, output, 1, type="TOOL", name="find")]).only.turns
    assert turns[2].text == "Error: no such parcel"
    assert turns[1].tool_calls[0].failed


def test_calls_that_are_printed_as_text_are_calls(read):
    printed = texts("assistant", "ResponseFunctionToolCall(arguments='{}', call_id='c', name='find', x=None)")
    tool = step(2, {}, "found", type="TOOL", name="find")
    assert (
        read([step(1, [user(ASKED)], printed), tool, step(3, [user(ASKED)], agent("Here."))]).script
        == ANSWERED
    )
    resent = [texts("tool-call", f"Calling tools:\n{CALL['tool_calls']}"), texts("tool-response", "found")]
    records = [step(1, [user(ASKED)], CALL), step(2, [user(ASKED), *resent], agent("Here."))]
    assert read(records).script == ANSWERED


def test_the_numbered_texts_of_a_message_are_read(read):
    said = {f"llm.output_messages.0.message.content.{n}": text for n, text in enumerate(["Found.", "Here."])}
    assert read([span(1, "AGENT", {"input.value": ASKED, **said})]).script[1:] == ["agent: Found.\nHere."]


def test_a_handover_and_its_span_are_one_call(read):
    call = {"role": "assistant", "tool_calls": [{"id": "c", "function": {"name": "transfer_to_sales_desk"}}]}
    handover = span(
        2, "TOOL", {"input.value": "Triage", "output.value": "Sales Desk"}, "handoff to Sales Desk"
    )
    script = read([model(1, [user(ASKED)], call), handover]).script
    assert script[1:] == ["agent: <transfer_to_sales_desk>", "tool: Sales Desk"]


def test_the_customers_words_are_found_under_any_key_if_the_model_heard_them(read):
    def asked(given):
        records = [step(1, given, "Here.", type="AGENT"), step(2, [user(heard)], agent("Here."), 1)]
        return read(records).only.turns[0].text

    heard = "New task:\nFind the parcel from Leeds"
    assert asked({"task": "Find the parcel from Leeds"}) == "Find the parcel from Leeds"
    assert asked({"args": ["user-7", "parcel from Leeds"], "kwargs": {}}) == "parcel from Leeds"
    assert asked({"args": [], "kwargs": {"user": "7", "question": "the parcel"}}) == "the parcel"
    assert asked({"args": ["find my parcel", "el"]}) == "find my parcel"
    assert asked({"town": "Leeds"}) == asked({"task": "Look after our customers"}) == heard


@pytest.mark.parametrize("recorded", [LETTER, LETTER[:100], LETTER[:80] + "...", LETTER[:60] + "…"])
def test_a_customers_long_message_stays_whole_when_the_trace_has_only_its_beginning(read, recorded):
    records = [step(1, recorded, "Here.", type="AGENT"), step(2, [user(LETTER)], agent("Here."), 1)]
    assert read(records).script == [f"customer: {LETTER}", "agent: Here."]


def test_a_template_after_a_long_message_is_not_the_customers(read):
    said = LETTER.removesuffix(".")
    records = [step(1, said, "Here.", type="AGENT"), step(2, [user(f"{said}\nBe brief.")], agent("Here."), 1)]
    assert read(records).script == [f"customer: {said}", "agent: Here."]


def test_a_model_may_greet_the_customer_with_no_input(read):
    records = [
        langfuse("t1", 1, [], agent("Hello!")),
        langfuse("t2", 2, [agent("Hello!"), user(ASKED)], agent("Here.")),
    ]
    assert read(records).script == ["agent: Hello!", f"customer: {ASKED}", "agent: Here."]


def test_choices_after_the_first_are_counted(read):
    choices = {"choices": [{"message": agent("Here.")}, {"message": agent("There.")}]}
    indexed = {"gen_ai.completion.0.content": "Here.", "gen_ai.completion.1.content": "There."}
    for record in (step(1, [user(ASKED)], choices), span(1, "LLM", {"gen_ai.prompt": ASKED, **indexed})):
        reading = read([record])
        assert reading.script[1:] == ["agent: Here."]
        assert reading.notes == ["replies left out, as choices after the first: 1"]


def test_a_repeated_id_is_a_duplicate_unless_its_content_differs(read):
    call = step(1, [user(ASKED)], agent("Here."))
    twice = read([call, call])
    assert not twice.notes
    assert [count for entry, count in twice.only.account.items() if "same id" in entry.what] == [1]
    other = read([call, step(1, [user(ASKED)], agent("There."))])
    assert other.notes == ["steps left out, as a later one with other content has the same id: 1"]


def test_pydantic_ais_messages_are_read_alone_or_in_a_record(read):
    def message(kind, *parts):
        return {"parts": list(parts), "kind": kind} | ({"instructions": "Help."} if kind == "request" else {})

    call = {"tool_name": "find", "tool_call_id": "c"}
    picture = {"kind": "image-url", "url": "https://example.com/box.png"}
    messages = [
        message("request", {"part_kind": "user-prompt", "content": [ASKED, picture]}),
        message("response", {"part_kind": "thinking", "content": "hm"}, call | {"part_kind": "tool-call"}),
        message("request", call | {"part_kind": "tool-return", "content": "found"}, {"part_kind": "novel"}),
        message("response", {"part_kind": "text", "content": "Here."}),
    ]
    for reading in (read(json.dumps(messages), "history.json"), read([{"id": "a", "messages": messages}])):
        assert reading.script == ["system: Help.", *ANSWERED]
        assert reading.only.turns[1].attachments[0].name == "box.png"
        assert "parts left out, of the kind `novel`: 1" in reading.notes
