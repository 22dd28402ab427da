import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graph_engine.conversations import limits
from graph_engine.conversations.readers import json_cursor
from graph_engine.conversations.readers.read import read_conversations
from graph_engine.errors import InputError, Problem


def chat(name, text="Hi", **more):
    return {"id": name, "messages": [{"role": "user", "content": text}]} | more


CHATS = [chat("a", 'one "]}\u2028 é', n=12345.678), chat("b"), chat("c")]
LINES = "\n".join(json.dumps(record, ensure_ascii=False) for record in CHATS)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", "\ufeff\r\n" + LINES.replace("\n", "\r\n\r\n")),
        ("a.txt", LINES),
        ("a.jsonl.gz", gzip.compress(LINES.encode())),
        ("a.jsonl", json.dumps(CHATS)),
        ("a.json", json.dumps(CHATS, indent=2)),
        ("a.json", "[" + LINES.replace("\n", ",\n") + "]"),
        ("a.json", "\n".join(json.dumps(record, indent=1) for record in CHATS)),
        ("a.json", json.dumps({"total": 12345, "conversations": CHATS, "next": None}, indent=1)),
        ("a.jsonl", [{"data": CHATS[:2]}, {"data": CHATS[2:]}]),
    ],
    ids=lambda value: str(value)[:12],
)
@pytest.mark.parametrize("chunk", [3, 2**16])
def test_every_layout_of_json_gives_the_same_conversations(read, monkeypatch, name, content, chunk):
    expected = read(CHATS).conversations
    monkeypatch.setattr(json_cursor, "CHUNK", chunk)
    assert read(content, name).conversations == expected
    assert len(expected) == 3


def test_a_folder_is_read_in_order_and_other_files_are_named(read, tmp_path):
    (tmp_path / "b").mkdir()
    for name, record in {
        "b/2.json": chat("b"),
        "a.JSONL": chat("a"),
        ".hidden.json": 1,
        "read.me": 1,
    }.items():
        (tmp_path / name).write_text(json.dumps(record))
    reading = read(tmp_path)
    assert (reading.ids, reading.problems, len(reading.notes)) == (["a", "b"], [], 1)


def test_each_bad_line_is_reported_and_the_rest_are_read(read):
    lines = [
        '{"id": "cut", "messages": [{"role":',
        json.dumps(chat("a")),
        "7",
        '{"id": 1, "id": 2}',
        "[" * 9999,
    ]
    reading = read("\n".join(lines).encode() + b'\n{"id": "\xff"}\n' + json.dumps(chat("b")).encode())
    assert reading.ids == ["a", "b"]
    assert [problem.location.line for problem in reading.problems] == [1, 3, 4, 5, 6]


def test_a_bad_record_in_an_array_has_its_own_line(read):
    reading = read(json.dumps([chat("a"), {"id": "b", "messages": []}], indent=1))
    assert [(p.location.line, p.message) for p in reading.problems] == [
        (11, "conversation `b`: `messages` is empty")
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", " \n", "holds no conversation"),
        ("a.json", "[]", "holds no conversation"),
        ("a.csv", "ticket,role,text\n", "holds no conversation"),
        ("a.json", json.dumps(CHATS)[:-1], "cut short"),
        ("a.jsonl", LINES.encode("utf-16"), "not UTF-8"),
        ("a.jsonl.gz", gzip.compress(LINES.encode())[:-9], "cannot read"),
        ("a.parquet", "text", "as Parquet"),
        ("a.xlsx", "text", "as XLSX"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_that_cannot_be_read_is_refused_by_name(read, name, content, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read(content, name)


def test_a_missing_file_is_refused(read, tmp_path):
    with pytest.raises(InputError, match=r"gone\.jsonl: cannot read"):
        read(tmp_path / "gone.jsonl")


def test_a_doubled_id_names_both_places(read):
    [problem] = read([chat(7), chat("b"), chat("7", "Other")]).problems
    assert problem.location.line == 3
    assert problem.message.endswith("chats.jsonl:1")


def test_equal_conversations_with_no_id_are_all_kept(read):
    reading = read([chat(None)] * 3)
    assert len(set(reading.ids)) == 3
    assert reading.notes[-1].endswith("exactly: 2")


def test_the_given_business_fills_only_gaps(read):
    reading = read([chat("a"), chat("b", business="own")], business="given")
    assert [conversation.business for conversation in reading.conversations] == ["given", "own"]


def test_a_mapping_reaches_nested_fields_and_message_keys(read):
    record = {
        "id": 1,
        "meta": {"ref": "r1", "shop": "acme"},
        "log": {"turns": [{"who": "Buyer", "said": "Hi"}]},
    }
    mapping = {
        "id": "meta.ref",
        "business": "meta.shop",
        "messages": "log.turns",
        "role": "who",
        "text": "said",
    }
    reading = read([record], mapping=mapping | {"customer": "buyer"})
    assert (reading.only.id, reading.only.business, reading.script) == ("r1", "acme", ["customer: Hi"])
    assert reading.only.metadata == {"original_id": 1}


def test_a_mapping_that_fits_nothing_is_not_ignored(read):
    assert "no `shop`" in read([chat("a")], mapping={"business": "shop"}).problems[0].message
    with pytest.raises(InputError, match="did you mean `business`"):
        read([chat("a")], mapping={"busines": "shop"})


def test_records_and_files_past_the_limits_are_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORD_CHARACTERS", 200_000)
    records = [chat("a"), chat("b"), chat("big", "x" * 500_000), chat("c")]
    reading = read(records)
    assert (reading.ids, reading.problems[0].location.line) == (["a", "b", "c"], 3)
    with pytest.raises(InputError, match="record is larger than"):
        read(json.dumps(records))
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10_000)
    with pytest.raises(InputError, match="file holds more than"):
        read(gzip.compress((LINES + "\n" * 20_000).encode()), "a.jsonl.gz")


KEYS = "id messages role content type text tool_calls function name traj input output trace observations "
KEYS += "run_type inputs outputs traceId startTime spanId attributes scopeSpans spans time tools system from"
WORDS = ["user", "assistant", "tool", "text", "llm", "GENERATION", "tool_use", "image", "", "1", '{"a": 1}']
odd_values = st.recursive(
    st.sampled_from([*WORDS, None, True, 1, 1.5]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=6)
    ),
    max_leaves=15,
)
SEEDS = [{}, chat("a"), {"run_type": "llm", "id": "r"}, {"ticket": "1", "role": "user", "text": "Hi"}]


@settings(max_examples=100)
@given(st.sampled_from(SEEDS), st.dictionaries(st.sampled_from(KEYS.split()), odd_values, max_size=4))
def test_any_json_gives_conversations_or_located_problems(tmp_path_factory, seed, fields):
    path = tmp_path_factory.getbasetemp() / "odd.jsonl"
    path.write_text(json.dumps(seed | fields))
    try:
        items = list(read_conversations([path]))
    except InputError as error:
        items = error.problems
    assert items
    assert all(item.location if isinstance(item, Problem) else item.turns for item in items)
