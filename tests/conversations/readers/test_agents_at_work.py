"""Traces in which more goes on than one model answering the customer."""

import json

import pytest

from tests.conversations.readers.test_traces import CALL, RESULT, SYSTEM, agent, langfuse, user

ASKED = "Where is my parcel?"
LOOKED = ["agent: <find>", "tool: found"]


def step(second, sent, received, parent=None, **more):
    return langfuse("t", second, sent, received, parent_observation_id=parent and f"o{parent}", **more)


def root(reply="Here."):
    return step(1, ASKED, reply, type="AGENT")


def prompt(text):
    return SYSTEM | {"content": text}


def test_the_tool_calls_of_an_agent_inside_a_tool_are_kept_and_its_words_are_not(read):
    task = [prompt("You search."), user("look for parcel 7")]
    records = [
        root(),
        step(2, {"task": "parcel 7"}, "In Leeds.", 1, type="TOOL", name="ask"),
        step(3, task, CALL, 2),
        step(4, [*task, CALL, RESULT], agent("In Leeds."), 2),
        step(5, [user(ASKED)], agent("Here."), 1),
    ]
    reading = read(records)
    assert reading.script == [
        f"customer: {ASKED}",
        "agent: <ask>",
        "tool: In Leeds.",
        *LOOKED,
        "agent: Here.",
    ]
    assert reading.notes == ["model calls of sub-agents left out, apart from their tool calls: 2"]


def test_a_worker_with_a_prompt_of_its_own_does_not_speak_as_the_customer(read):
    records = [
        step(1, [SYSTEM, user(ASKED)], agent("Here.")),
        step(2, [prompt("You keep records."), user("Log the contact.")], CALL),
    ]
    assert read(records).script[1:] == [f"customer: {ASKED}", "agent: <find>", "agent: Here."]


def test_what_an_application_adds_in_the_customers_role_is_a_system_turn(read):
    sent = [user(ASKED), user("Known: it is in Leeds.")]
    assert read([root(), step(2, sent, agent("Here."), 1)]).script == [
        *(f"customer: {ASKED}", "system: Known: it is in Leeds.", "agent: Here.")
    ]
    handed_over = [step(1, [user(ASKED)], CALL), step(2, [user(ASKED), user("So far: x")], agent("Here."))]
    assert read(handed_over).script[1:] == ["agent: <find>", "system: So far: x", "agent: Here."]


def test_the_customer_may_speak_again_within_one_trace(read):
    chat = [user(ASKED), agent("Which?"), user("The lamp")]
    records = [root(), step(2, chat[:1], chat[1], 1), step(3, chat, agent("Here."), 1)]
    records = [
        record | {"input": json.dumps([SYSTEM, *json.loads(record["input"])])} for record in records[1:]
    ]
    assert read([root(), *records]).script[3] == "customer: The lamp"


def test_passages_pasted_around_the_question_are_shown(read):
    passage = "Parcels arrive within 30 days. " * 10
    turns = read([root(), step(2, [user(f"{passage}\n{ASKED}")], agent("Here."), 1)]).only.turns
    assert [(turn.role, turn.text) for turn in turns[:2]] == [
        ("system", passage.strip()),
        ("customer", ASKED),
    ]


def test_a_chat_flattened_into_one_text_keeps_its_speakers(read):
    reading = read([step(1, f"system: Help.\nuser: {ASKED}", "Here.")])
    assert reading.script == ["system: Help.", f"customer: {ASKED}", "agent: Here."]


def test_a_printed_object_is_never_the_reply(read):
    reading = read([root("RunResult(output='Here.')"), step(2, [user(ASKED)], agent("Here."), 1)])
    assert reading.script[-1] == "agent: Here."
    assert reading.notes == ["traces with an input or output in which no turn was found: 1"]


def test_calls_that_record_only_their_output_go_on_from_the_first(read):
    records = [step(1, [SYSTEM, user(ASKED)], None), step(2, {}, "found", type="TOOL", name="find")]
    assert read([*records, step(3, None, "Here.")]).script[1:] == [
        f"customer: {ASKED}",
        *LOOKED,
        "agent: Here.",
    ]


def test_parallel_calls_sent_again_in_other_groups_are_there_once_with_their_results(read):
    other = {"role": "assistant", "tool_calls": [{"id": "d", "function": {"name": "pay", "arguments": "{}"}}]}
    both = {"role": "assistant", "tool_calls": CALL["tool_calls"] + other["tool_calls"]}
    paid = RESULT | {"tool_call_id": "d", "content": "paid"}
    for made, resent in [(both, [CALL, RESULT, other, paid]), ([CALL, other], [CALL, RESULT, other, paid])]:
        turns = read(
            [step(1, [user(ASKED)], made), step(2, [user(ASKED), *resent], agent("Here."))]
        ).only.turns
        assert [call.name for turn in turns for call in turn.tool_calls] == ["find", "pay"]
        assert [(turn.tool_name, turn.text) for turn in turns if turn.tool_name] == [
            ("find", "found"),
            ("pay", "paid"),
        ]


def test_a_result_with_a_made_up_id_belongs_to_the_call_before_it(read):
    sent = [user(ASKED), CALL, RESULT | {"tool_call_id": "find_0"}]
    records = [
        step(1, sent[:1], CALL),
        step(2, {}, "found", type="TOOL", name="find"),
        step(3, sent, "Here."),
    ]
    assert read(records).script[1:] == [*LOOKED, "agent: Here."]


def test_a_message_that_fits_nowhere_is_counted(read):
    resent = [user("a"), user("lost"), agent("b"), user("c")]
    reading = read([langfuse("t1", 1, resent[:1], agent("b")), langfuse("t2", 2, resent, agent("d"))])
    assert reading.notes == ["messages of model calls left out, as they fit nowhere in the conversation: 1"]


def logged(second, event, body, span="a"):
    frame = {"traceId": "t", "spanId": span, "timeUnixNano": str((1773480600 + second) * 10**9)}
    return {"scopeLogs": [{"logRecords": [frame | {"eventName": f"gen_ai.{event}", "body": body}]}]}


def test_messages_that_are_logged_one_by_one_make_a_call(read):
    earlier = {"content": {"role": "model", "parts": [{"text": "Hello."}]}}
    records = [
        logged(2, "user.message", {"content": ASKED}),
        logged(1, "user.message", earlier),
        logged(3, "choice", {"message": {"content": "Here."}}),
    ]
    assert read(records * 2).script == ["agent: Hello.", f"customer: {ASKED}", "agent: Here."]


@pytest.mark.parametrize(
    ("span", "content", "cause"), [("", "a", "name no span"), ("a", "<elided>", "no messages")]
)
def test_logged_messages_that_make_no_call_are_refused(read, span, content, cause):
    call = {"traceId": "t", "spanId": "a", "attributes": {"gen_ai.operation.name": "chat"}}
    events = ["user.message", "choice"] * 2
    records = [logged(n, event, {"content": content}, span) for n, event in enumerate(events)]
    assert cause in read([call, *records]).problems[0].message


def test_the_documents_of_an_openinference_retriever_are_shown(read):
    frame = {"context": {"trace_id": "t", "span_id": "a"}, "name": "search", "span_kind": "RETRIEVER"}
    found = {"input.value": "parcel", "retrieval.documents.0.document.content": "30 days"}
    top = {
        "context": {"trace_id": "t", "span_id": "b"},
        "attributes": {"input.value": "a", "output.value": "b"},
    }
    assert read([top, frame | {"attributes": found}]).script[1:3] == [
        *("agent: <search>", 'tool: [{"content": "30 days"}]')
    ]


@pytest.mark.parametrize("span", ["a", "below"])
def test_a_spans_own_record_of_a_call_comes_before_its_logged_messages(read, span):
    own = {"gen_ai.input.messages": [user(ASKED)], "gen_ai.output.messages": [agent("Here.")]}
    call = {"traceId": "t", "spanId": "a", "attributes": own | {"gen_ai.tool.definitions": ["find"]}}
    below = {"traceId": "t", "spanId": "below", "parentSpanId": "a", "attributes": {}}
    conversation = read([call, below, logged(1, "user.message", {"content": ASKED}, span)]).only
    assert (len(conversation.turns), conversation.tools) == (2, ({"name": "find"},))
