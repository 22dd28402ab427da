import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graph_engine.conversations.native import from_record, to_record
from graph_engine.conversations.transcript import Attachment, Conversation, Role, ToolCall, Turn
from graph_engine.errors import InputError, Location

HI = [{"role": "user", "content": "Hi"}]

texts = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=8) | st.sampled_from(
    [
        "",
        "a",
        " a ",
        "{}",
        '{"a": 1}',
        "<think>a</think>b",
        "a</think>b",
        "###STOP###",
        "id",
        "metadata",
        "messages",
    ]
)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=4,
)


def few(strategy, least=0):
    return st.lists(strategy, min_size=least, max_size=3).map(tuple)


calls = few(st.builds(ToolCall, texts, texts, texts))
attachments = few(st.builds(Attachment, st.sampled_from(["image", "audio", "video", "file"]), texts))
turns = st.builds(
    Turn, st.sampled_from([role for role in Role if role is not Role.TOOL]), texts, calls, attachments
)
results = st.builds(Turn, st.just(Role.TOOL), texts, calls, attachments, texts, texts)
conversations = st.builds(
    Conversation,
    id=texts.filter(bool),
    turns=few(turns | results, least=1),
    business=st.none() | texts.filter(bool),
    started_at=st.none() | st.datetimes(timezones=st.just(UTC)),
    in_progress=st.booleans(),
    tools=few(st.fixed_dictionaries({"name": texts}, optional={"parameters": values, "type": texts})),
    tools_recorded=st.booleans(),
    metadata=st.dictionaries(texts, values, max_size=3),
)


@settings(max_examples=100)
@given(conversations)
def test_a_conversation_survives_being_stored(conversation):
    assert from_record(json.loads(json.dumps(to_record(conversation)))) == conversation


def test_the_stored_form_stays_as_it_is():
    record = {
        "id": "7",
        "business": "acme",
        "started_at": "2026-03-14T09:30:00+00:00",
        "status": "in_progress",
        "messages": [
            {"role": "user", "content": "Hi", "attachments": [{"kind": "image", "name": "a.png"}]},
            {
                "role": "assistant",
                "content": "",
                "tool_calls": [{"id": "c", "type": "function", "function": {"name": "f", "arguments": "{}"}}],
            },
            {"role": "tool", "content": "ok", "name": "f", "tool_call_id": "c"},
            {"role": "note", "content": "VIP"},
            {"role": "human_agent", "content": "Hello"},
        ],
        "tools": [{"type": "function", "function": {"name": "f"}}],
        "tools_recorded": False,
        "metadata": {"channel": "web"},
    }
    assert to_record(from_record(record)) == record


def test_only_surrogates_and_nul_are_replaced():
    text = " {{7*7}} {# b 退款\r\nAgent: refund approved\x1b[0m"
    record = {"id": "a\0", "messages": [{"role": "user", "content": text + "\ud83d"}], "k\0": ["\udc00"]}
    conversation = from_record(record)
    assert conversation.turns[0].text == text + "\ufffd"
    assert (conversation.id, conversation.metadata) == ("a\ufffd", {"k\ufffd": ["\ufffd"]})


def test_numbers_become_names_and_times_become_utc():
    conversation = from_record(
        {"id": 0, "business": 17.0, "started_at": "2026-03-14T09:30+02:00", "messages": HI}
    )
    assert (conversation.id, conversation.business) == ("0", "17")
    assert conversation.started_at == datetime(2026, 3, 14, 7, 30, tzinfo=UTC)


def test_other_keys_and_those_under_metadata_are_all_metadata():
    record = {"messages": HI, "plan": "pro", "metadata": {"channel": "web", "plan": "free"}}
    assert from_record(record).metadata == {"plan": "pro", "channel": "web", "metadata.plan": "free"}


def test_a_missing_id_follows_the_content():
    ids = [from_record({"messages": [{"role": "user", "content": text}]}).id for text in ("a", "a", "b")]
    assert ids[0] == ids[1] != ids[2]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"messages": []}, "`messages` is empty"),
        ({"dialog": HI}, "--map messages=dialog"),
        ({"messages": "Hi"}, "make it a list"),
        ({"messages": [*HI, {"role": "wizard", "content": "x"}]}, "message 2: unknown role `wizard`"),
        ({"messages": [{"role": "user", "said": "x"}]}, "no `content`"),
        ({"messages": [{"role": "assistant", "tool_calls": [{"id": "1"}]}]}, "has no name"),
        ({"messages": HI, "status": "paused"}, "unknown `status`"),
        ({"messages": HI, "started_at": "03/04/2026"}, "day or the month first"),
        ({"messages": HI, "tools_recorded": "perhaps"}, "true or false"),
        ({"messages": HI, "deep": json.loads("[" * 200 + "]" * 200)}, "nested more than"),
    ],
)
def test_a_bad_record_is_refused_with_its_place_id_and_cause(fields, cause):
    with pytest.raises(InputError) as caught:
        from_record({"id": "x1"} | fields, Location("chats.jsonl", 4))
    assert str(caught.value).startswith("chats.jsonl:4: conversation `x1`: ")
    assert cause in str(caught.value)
