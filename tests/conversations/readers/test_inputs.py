"""Where conversations come from, and what a user is told about them."""

import io
import json
import shlex
from pathlib import Path

import polars as pl
import pytest

from graph_engine import InputError, convert
from graph_engine.conversations.native import from_record

SAMPLES = Path(__file__).parent / "samples"
ASK, REPLY = {"role": "user", "content": "Where?"}, {"role": "assistant", "content": "Here."}
SCRIPT = ["customer: Where?", "agent: Here."]


def pipe(monkeypatch, data):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))


@pytest.mark.parametrize("name", ["one-row-per-exchange.csv", "otlp-array.json", "responses-chained.jsonl"])
def test_standard_input_is_read_as_the_file_is(cli, monkeypatch, name):
    pipe(monkeypatch, (SAMPLES / name).read_bytes())
    cli("convert", "-", "--out", "piped.jsonl")
    cli("convert", SAMPLES / name, "--out", "named.jsonl")
    assert Path("piped.jsonl").read_text() == Path("named.jsonl").read_text() != ""


@pytest.mark.parametrize("data", [b"", b'{"messages": []}', b"\xff\xfe{\0", b"a,b\n1,2\n"])
def test_a_fault_in_standard_input_is_placed_there(monkeypatch, tmp_path, data):
    pipe(monkeypatch, data)
    with pytest.raises(InputError, match=r"^standard input"):
        convert("-", tmp_path / "out.jsonl")


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize(
    "rows",
    [
        [{"id": 7, "messages": [ASK, REPLY]}],
        [{"ticket": 7} | ASK, {"ticket": 7} | REPLY],
        [{"session": 7, "question": "Where?", "answer": "Here."}],
    ],
)
def test_a_frame_is_read_in_any_shape_of_table(tmp_path, rows, lazy):
    convert(pl.LazyFrame(rows) if lazy else pl.DataFrame(rows), tmp_path / "out.jsonl")
    written = json.loads((tmp_path / "out.jsonl").read_text())
    assert (written["id"], written["messages"]) == ("7", [ASK, REPLY])


def test_convert_shows_the_account_of_one_conversation(cli):
    shown = cli("convert", SAMPLES / "subagent-prompt-as-customer.json", "--account", "s1")
    assert "left out       2  model calls of sub-agents" in shown.stdout
    account = convert(SAMPLES / "subagent-prompt-as-customer.json", account="s1")["account"]
    assert (account["turns"]["customer"], account["tool_calls"]) == (1, 2)
    assert sum(row["count"] for row in account["input"] if row["what"].startswith(("steps", "model"))) == 9
    with pytest.raises(InputError, match="the ids begin `s1`"):
        convert(SAMPLES / "otlp-array.json", account="s2")


def test_an_unknown_part_of_a_python_record_is_counted_without_quoting_anybody(tmp_path):
    parts = [{"type": "hologram"}, {"type": "my name is Ada"}]
    warnings = convert([{"messages": [ASK | {"content": parts}]}], tmp_path / "out.jsonl")["warnings"]
    assert [warning.split("`")[1] for warning in warnings] == ["hologram", "other"]


@pytest.mark.parametrize(
    "record",
    [
        {"tags": ["a"], "people": [{"role": "user"}], "log": [ASK, REPLY]},
        {"chat": {"lines": [{"who": "guest", "said": "Where?"}, {"who": "bot", "said": "Here."}]}},
        {"messages": [{"role": "user", "the words": "Where?"}, {"role": "bot", "the words": "Here."}]},
    ],
)
def test_a_suggested_map_works(read, record):
    [problem] = read([record]).problems
    mapping = dict(word.split("=") for word in shlex.split(problem.fix)[2::2])
    assert read([record], mapping=mapping).script == SCRIPT


def test_no_key_is_suggested_where_none_works(read):
    assert "messages=KEY" in read([{"services": ["Shop"]}]).problems[0].fix


def test_exchanges_are_ordered_as_rows_and_may_have_a_blank_side(read):
    table = "chat,time,Frage,Antwort\n1,2026-03-02 10:01,Where?,Here.\n1,2026-03-02 10:00,,Hello.\n"
    with pytest.raises(InputError, match="--map customer_text=COLUMN --map agent_text=COLUMN"):
        read(table, "chats.csv")
    reading = read(table, "chats.csv", mapping={"customer_text": "Frage", "agent_text": "Antwort"})
    assert reading.script == ["agent: Hello.", *SCRIPT]


def test_exchanges_with_no_id_are_each_a_conversation_with_a_warning(read):
    reading = read("question,answer\na,b\nc,d\n", "chats.csv")
    assert reading.ids == ["chats-1", "chats-2"]
    assert reading.notes == ["exchanges with no conversation id, each read as one conversation: 2"]


def response(name, **request):
    return {"request": {"input": [ASK]} | request, "response": {"id": name, "output": [REPLY]}}


def test_responses_are_joined_by_their_conversation(read):
    reading = read([response(name, conversation=name[0]) for name in ("a1", "b1", "a2")])
    assert sorted(len(conversation.turns) for conversation in reading.conversations) == [2, 4]


@pytest.mark.parametrize("previous", [{"a": "gone"}, {"a": "a"}, {"a": "b", "b": "a"}])
def test_a_chain_of_responses_with_no_beginning_is_read_with_a_warning(read, previous):
    reading = read([response(name, previous_response_id=before) for name, before in previous.items()])
    assert reading.script == SCRIPT * len(previous)
    assert "conversations that go on from a response which is not in the input: 1" in reading.notes


def test_a_response_with_no_reply_is_counted(read):
    reading = read([{"request": {"messages": [ASK]}, "response": {"error": {"code": 500}}}])
    assert "responses left out, as no reply was found in them: 1" in reading.notes


def test_escapes_become_letters_in_new_input_but_not_in_a_stored_transcript(read):
    result = r'{"a": "\u53f0\ud83d\ude00", "path": "C:\\u53f0", "quote": "\u0022", "half": "\ud83d"}'
    record = {"messages": [{"role": "tool", "content": result}]}
    assert read([record]).only.turns[0].text == result.replace(r"\u53f0\ud83d\ude00", "台😀")
    assert from_record(record).turns[0].text == result


def test_only_geminis_bare_parts_are_the_customers_without_a_role(read):
    parts = {"parts": [{"text": "Where?"}]}
    assert read([{"contents": [parts]}]).script == SCRIPT[:1]
    assert "no role" in read([{"messages": [parts | {"kind": "reply"}]}]).problems[0].message


def test_a_line_of_bedrocks_invocation_log_is_a_call_with_its_tools(read):
    tools = {"tools": [{"toolSpec": {"name": "find", "inputSchema": {"json": {"type": "object"}}}}]}
    request = {"inputBodyJson": {"messages": [ASK], "toolConfig": tools}}
    reading = read([{"input": request, "output": {"outputBodyJson": {"output": {"message": REPLY}}}}])
    assert reading.script == SCRIPT
    assert reading.only.tools == ({"name": "find", "parameters": {"type": "object"}},)


GROUNDED = {"content": {"parts": [{"text": "Here."}]}, "groundingMetadata": {"groundingChunks": ["30 days"]}}
FOUND = {"type": "search_result", "title": "Returns", "content": [{"type": "text", "text": "30 days"}]}


@pytest.mark.parametrize(
    "record",
    [
        {"contents": [ASK], "candidates": [GROUNDED]},
        {"messages": [ASK, REPLY | {"context": {"citations": [{"content": "30 days"}]}}]},
        {"messages": [ASK | {"content": [FOUND, {"type": "text", "text": "Where?"}]}, REPLY]},
        {"session": 1, "question": "Where?", "answer": "Here.", "contexts": ["30 days"]},
    ],
)
def test_what_the_agent_was_given_to_read_is_a_tools_result(read, record):
    script = read([record]).script
    assert [line[:5] for line in script if "30 days" in line] == ["tool:"]
    assert [line for line in script if line in SCRIPT] == SCRIPT
