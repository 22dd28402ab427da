import json
from itertools import permutations
from typing import get_args

import pytest

from graph_engine import InputError, convert
from graph_engine.conversations.readers.formats import Format
from graph_engine.conversations.readers.read import READERS, read_conversations

ASKED, ANSWERED = {"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}
RECORDS = {
    "traces": [{"id": "t", "run_type": "chain", "inputs": {"input": "Hi"}, "outputs": {"output": "Hello"}}],
    "trials": [{"task_id": 1, "traj": [ASKED, ANSWERED]}],
    "calls": [{"request": {"messages": [ASKED]}, "response": {"choices": [{"message": ANSWERED}]}}],
    "helpdesk": [{"ticket_id": 1, "role": m["role"], "text": m["content"]} for m in (ASKED, ANSWERED)],
    "chats": [{"id": "c", "messages": [ASKED, ANSWERED]}],
}


def test_every_name_has_a_reader():
    assert list(get_args(Format)) == list(READERS)


@pytest.mark.parametrize("name", READERS)
def test_naming_the_right_format_reads_what_detection_reads(read, name):
    named = read(RECORDS[name], format=name)
    assert named.script == ["customer: Hi", "agent: Hello"]
    assert named.only == read(RECORDS[name]).only


@pytest.mark.parametrize(("named", "actual"), list(permutations(READERS, 2)))
def test_a_record_of_another_format_is_bad_and_its_format_is_named(read, named, actual):
    result = read(RECORDS[actual], format=named)
    assert not result.conversations
    assert [problem.location.line for problem in result.problems] == [1, 2][: len(RECORDS[actual])]
    assert f"not in the format `{named}`" in result.problems[0].message
    assert f"--format {actual}" in result.problems[0].fix


def test_a_record_of_no_format_is_not_sent_to_another(read):
    [problem] = read([{"weather": "fine"}], format="chats").problems
    assert "or in any other" in problem.message


def test_a_faulty_record_of_another_format_is_still_told_its_format(read):
    [problem] = read([{"task_id": 1, "traj": []}], format="chats").problems
    assert "--format trials" in problem.fix


def test_the_name_settles_a_record_that_fits_two_formats(read):
    both = [{"messages": [ASKED], "response": "late"}]
    assert read(both).script == ["customer: Hi", "agent: late"]
    assert read(both, format="chats").only.metadata == {"response": "late"}


def test_a_row_with_too_many_cells_is_reported_when_a_format_is_named(read):
    cell = json.dumps([ASKED, ANSWERED]).replace('"', '""')
    result = read(f'id,messages\n1,"{cell}"\n2,"{cell}",extra\n', "chats.csv", format="chats")
    assert result.ids == ["1"]
    assert [problem.location.line for problem in result.problems] == [3]


def test_who_an_agent_is_does_not_carry_over_to_the_next_file(tmp_path):
    for name, roles in {"a": ["user", "bot", "agent"], "b": ["user", "agent"]}.items():
        record = {"id": name, "messages": [{"role": role, "content": "Hi"} for role in roles]}
        (tmp_path / f"{name}.jsonl").write_text(json.dumps(record))
    last = {item.id: item.turns[-1].role for item in read_conversations([tmp_path]) if hasattr(item, "turns")}
    assert last == {"a": "human_agent", "b": "agent"}


def test_the_flag_and_the_keyword_override_the_project_file(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.jsonl").write_text(json.dumps(RECORDS["chats"][0]))
    (tmp_path / "graph-engine.yaml").write_text("format: traces\n")
    with pytest.raises(InputError, match="not in the format `traces`"):
        convert("in.jsonl", out="out.jsonl")
    convert("in.jsonl", out="keyword.jsonl", format="chats")
    cli("convert", "in.jsonl", "--out", "flag.jsonl", "--format", "Chats")
    assert json.loads((tmp_path / "flag.jsonl").read_text()) == RECORDS["chats"][0]
    assert (tmp_path / "keyword.jsonl").read_text() == (tmp_path / "flag.jsonl").read_text()


def test_a_misspelt_format_gets_a_suggestion(tmp_path):
    with pytest.raises(InputError, match="did you mean `traces`"):
        convert("in.jsonl", out=tmp_path / "out.jsonl", format="trace")
