import json

import pytest

from graph_engine.conversations.transcript import Attachment

ASK = {"role": "user", "content": "Where?"}
REPLY = {"role": "assistant", "content": "Here."}
CALL = {"name": "find", "arguments": '{"n": 1}'}
SECRET = "the customer is wrong"

SPELLINGS = {
    "chat": {
        "messages": [
            ASK,
            {"role": "assistant", "content": None, "tool_calls": [{"id": "c", "function": CALL}]},
            {"role": "tool", "tool_call_id": "c", "content": "found"},
            REPLY | {"reasoning_content": SECRET},
        ]
    },
    "legacy": {
        "messages": [
            ASK,
            {"role": "assistant", "content": None, "function_call": CALL},
            {"role": "function", "name": "find", "content": "found"},
            {"role": "assistant", "content": f"<think>{SECRET}</think>\nHere."},
        ]
    },
    "responses": {
        "request": {
            "input": [
                ASK,
                {"type": "reasoning", "summary": [{"type": "summary_text", "text": SECRET}]},
                {"type": "function_call", "id": "fc", "call_id": "c"} | CALL,
                {"type": "function_call_output", "call_id": "c", "output": "found"},
            ]
        },
        "response": {
            "object": "response",
            "output": [REPLY | {"content": [{"type": "output_text", "text": "Here."}]}],
        },
    },
    "anthropic": {
        "messages": [
            ASK,
            {"role": "assistant", "content": [{"type": "thinking", "thinking": SECRET}]},
            {
                "role": "assistant",
                "content": [{"type": "tool_use", "id": "c", "name": "find", "input": {"n": 1}}],
            },
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c", "content": "found"}]},
            REPLY,
        ]
    },
    "sharegpt": {
        "conversations": [
            {"from": "human", "value": "Where?"},
            {"from": "function_call", "value": json.dumps(CALL)},
            {"from": "observation", "value": "found"},
            {"from": "gpt", "value": "Here."},
        ]
    },
    "tau2": {
        "info": {"environment_info": {"domain_name": "telecom", "policy": SECRET}},
        "tasks": [{"id": "1", "evaluation_criteria": SECRET}],
        "simulations": [
            {
                "id": "s1",
                "task_id": "1",
                "reward_info": {"reward": 1.0, "action_checks": SECRET},
                "messages": [
                    ASK,
                    {"role": "user", "content": None, "tool_calls": [{"id": "u", "name": "reboot"}]},
                    {"role": "tool", "id": "u", "requestor": "user", "content": SECRET},
                    {"role": "assistant", "tool_calls": [{"id": "c", "name": "find", "arguments": {"n": 1}}]},
                    {"role": "tool", "id": "c", "requestor": "assistant", "content": "found"},
                    REPLY,
                    {"role": "user", "content": "###TRANSFER###"},
                ],
            }
        ],
    },
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_shows_a_judge_the_same_turns_and_nothing_hidden(read, spelling):
    conversation = read([SPELLINGS[spelling]]).only
    assert [turn.shown() for turn in conversation.turns] == [
        {"role": "customer", "text": "Where?"},
        {"role": "agent", "tool_calls": [CALL]},
        {"role": "tool", "tool": "find", "text": "found"},
        {"role": "agent", "text": "Here."},
    ]
    assert SECRET not in repr(conversation)


def test_tau2_names_the_business_and_keeps_the_reward(read):
    conversation = read([SPELLINGS["tau2"]]).only
    assert (conversation.business, conversation.metadata["reward"]) == ("telecom", 1.0)


def test_tau_bench_loses_its_stop_marker_and_answers(read):
    traj = [ASK, REPLY, {"role": "user", "content": "Thanks! ###STOP###"}]
    reading = read(
        json.dumps([{"task_id": 3, "trial": 1, "reward": 0.0, "info": {"task": SECRET}, "traj": traj}])
    )
    assert reading.script[-1] == "customer: Thanks!"
    assert (reading.only.id, reading.only.metadata) == ("3-1", {"task_id": 3, "trial": 1, "reward": 0.0})


def test_a_bare_list_of_messages_is_one_conversation(read):
    assert read(json.dumps([ASK, REPLY], indent=1)).script == ["customer: Where?", "agent: Here."]
    assert len(read([[ASK, REPLY], [ASK]]).conversations) == 2


@pytest.mark.parametrize("output", ["Here.", REPLY, [REPLY]])
def test_an_output_beside_the_input_is_the_last_reply(read, output):
    assert read([{"input": [ASK], "output": output}]).script == ["customer: Where?", "agent: Here."]


def test_a_system_prompt_beside_the_messages_comes_first(read):
    assert read([{"system": "Be brief.", "messages": [ASK]}]).script == [
        "system: Be brief.",
        "customer: Where?",
    ]


def test_media_become_typed_attachments_without_their_bytes(read):
    parts = [
        {"type": "image_url", "image_url": {"url": "data:image/png;base64,QUJD"}},
        {"type": "input_audio", "input_audio": {"data": "QUJD", "format": "wav"}},
        {"type": "file", "file": {"filename": "bill.pdf", "file_data": "QUJD"}},
        {"type": "document", "source": {"type": "base64", "media_type": "application/pdf", "data": "QUJD"}},
        {"type": "uri", "modality": "video", "uri": "https://example.com/clip?token=QUJD"},
    ]
    conversation = read([{"messages": [{"role": "user", "content": parts}]}]).only
    kinds = [("image", ""), ("audio", ""), ("file", "bill.pdf"), ("file", ""), ("video", "clip")]
    assert conversation.turns[0].attachments == tuple(Attachment(*kind) for kind in kinds)
    assert "QUJD" not in repr(conversation)


def test_a_result_flagged_as_an_error_says_so(read):
    result = {"type": "tool_result", "tool_use_id": "c", "content": "timed out", "is_error": True}
    assert read([{"messages": [{"role": "user", "content": [result]}]}]).script == ["tool: Error: timed out"]


def test_data_from_a_tool_is_kept_whole(read):
    data = [{"type": "file", "size": 3}, {"type": "image", "price": 2}]
    assert read([{"messages": [{"role": "tool", "content": data}]}]).script == [f"tool: {json.dumps(data)}"]


def test_every_public_sample_is_read_with_no_turn_repeated(read, public_data):
    samples = sorted((public_data / "formats").rglob("*.json"))
    assert samples
    for sample in samples:
        reading = read(sample)
        assert reading.conversations and not reading.problems, sample
        if "sharegpt" not in sample.parts:
            assert len(set(reading.only.turns)) == len(reading.only.turns), sample


@pytest.mark.parametrize(
    "record",
    [
        {"messages": [ASK], "response": "Here."},
        {"messages": [ASK], "response": {"message": REPLY}},
        {"messages": [ASK], "choices": [{"message": REPLY}]},
        {"messages": [ASK, REPLY], "response": {"choices": [{"message": REPLY}]}},
        {"messages": [ASK, REPLY], "response": "200 OK"},
        {"messages": [ASK, REPLY | {"content": f"{SECRET}\n</think>\n\nHere."}]},
        {"messages": [ASK, REPLY], "system": "zendesk"},
    ],
)
def test_the_reply_is_read_once_and_nothing_else_becomes_a_turn(read, record):
    assert read([record]).script == ["customer: Where?", "agent: Here."]


def test_calls_in_camel_case_are_kept(read):
    call = {"toolCallId": "c", "toolName": "find", "args": {"n": 1}}
    result = {"role": "tool", "toolCallId": "c", "content": "found"}
    for messages in (
        [REPLY | {"toolInvocations": [call | {"result": "found"}]}],
        [{"role": "assistant", "toolCalls": [call]}, result, REPLY],
        [REPLY | {"content": [call | {"type": "tool-call"}]}, result, REPLY],
    ):
        assert read([{"messages": messages}]).script == ["agent: <find>", "tool: found", "agent: Here."]


def test_a_time_under_another_name_is_read_refused_or_warned_of(read):
    assert read([{"messages": [ASK], "createdAt": "2026-03-04T10:00Z"}]).only.started_at.day == 4
    either = [{"messages": [ASK], "created_at": "03/04/2026 10:00"}]
    assert "--map dates" in read(either).problems[0].fix
    assert read(either, mapping={"dates": "day-first"}).only.started_at.month == 4
    assert "time cannot be read" in read([{"messages": [ASK], "created_at": "2026-03-04 9:30 PST"}]).notes[0]


def logged(exchanges, **more):
    return {"request": {"messages": ([ASK, REPLY] * exchanges)[:-1]}, "response": REPLY} | more


def test_calls_that_extend_one_another_are_one_conversation_from_the_first_ones_time(read, tmp_path):
    for name, n in zip("abc", (3, 1, 2), strict=True):
        (tmp_path / f"{name}.json").write_text(json.dumps(logged(n, id=name, timestamp=f"2026-03-0{n}")))
    reading = read(tmp_path)
    assert (reading.script, reading.only.started_at.day) == (["customer: Where?", "agent: Here."] * 3, 1)
    assert reading.notes == ["logged calls merged into a later one that extends them: 2"]


def test_chats_that_only_begin_alike_stay_apart(read):
    assert [len(c.turns) for c in read([logged(1), logged(1), logged(2)]).conversations] == [2, 4]
    assert read([logged(1, session_id="a"), logged(2, session_id="b")]).ids == ["a", "b"]


@pytest.mark.parametrize(("trials", "clusters"), [(1, [None, None]), (2, ["0", "0", "1", "1"])])
def test_repeated_trials_are_clustered_by_task(read, trials, clusters):
    records = [{"task_id": t, "trial": n, "traj": [ASK, REPLY]} for t in range(2) for n in range(trials)]
    assert [c.metadata.get("sample.cluster") for c in read(records).conversations] == clusters


def test_a_crashed_trial_says_what_skipping_it_would_do(read):
    assert "drops a failure" in read([{"task_id": 0, "traj": []}]).problems[0].message
