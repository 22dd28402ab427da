from functools import partial
from pathlib import Path

import pytest

import graph_engine
from graph_engine.api.authoring import release
from graph_engine.judging import rules
from tests.support.measuring import chat, write, write_conversations

GRAPH = "name: g\nversion: 1\nrates: {short: short}\njudges:\n  short: {rule: short, examples: [%s]}\n"
RULES = """\
print("loading")
LIMITS = {"reply": 20}
LIMITS["reply"] += 1


def _length(conversation):
    return len(conversation.turns[-1].text)


def short(conversation):
    print("judging")
    return _length(conversation) <= LIMITS["reply"]


def other(conversation):
    return True
"""
FLAG = ("--rules", "rules.py")


@pytest.fixture(autouse=True)
def _files(monkeypatch, project):
    monkeypatch.setattr(rules, "_registered", {})
    write("g.yaml", GRAPH % "{verdict: yes, turns: [customer: Hi, agent: Hello]}")
    write("rules.py", RULES)
    write_conversations("c.jsonl", [chat("a"), chat("b", agent="word " * 9)])


@pytest.mark.parametrize(
    "words",
    [
        "check g.yaml",
        "release g.yaml",
        "test g.yaml --judges",
        "plan g.yaml c.jsonl",
        "run g.yaml c.jsonl",
        "diff g.yaml g.yaml --conversations c.jsonl",
    ],
)
def test_a_command_finds_a_rule_only_in_the_file_that_it_is_given(cli, words):
    without = cli(*words.split())
    assert without.status != 0
    assert "--rules" in without.stdout + without.stderr
    given = cli(*words.split(), *FLAG, "--json")
    assert (given.status, bool(given.data)) == (0, True)


def test_the_project_file_cannot_have_a_file_run(cli):
    write("graph-engine.yaml", "rules: rules.py")
    assert cli("run", "g.yaml", "c.jsonl").status == 2
    assert not rules.registered_rules()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 1\ndef short(:", "rules.py:2: these rules cannot be loaded: SyntaxError"),
        ("\n\nimport absent_package", "rules.py:3: these rules cannot be loaded: ModuleNotFoundError"),
        ("raise SystemExit(0)", "rules.py:1: these rules cannot be loaded"),
        ("from os.path import join\nfrom math import floor", "has no rules"),
    ],
)
def test_a_faulty_file_is_named_with_its_line(cli, text, message):
    write("rules.py", text)
    finished = cli("check", "g.yaml", *FLAG)
    assert (finished.status, message in finished.stderr) == (2, True), finished.stderr


def test_one_name_in_two_files_is_refused():
    assert graph_engine.load_rules("rules.py", "./rules.py") == ["short", "other"]
    with pytest.raises(graph_engine.InputError, match="`short` is also in"):
        graph_engine.load_rules("rules.py", write("more.py", RULES))


@pytest.mark.parametrize(
    ("old", "new", "moved"),
    [
        ("<=", ">=", True),
        ("20", "2000", True),
        ("+= 1", "+= 100", True),
        ("[-1]", "[0]", True),
        ("return True", "return False", False),
        ("def short(conversation):", '# Why.\ndef short( conversation ):\n    """Words."""', False),
    ],
)
def test_a_lock_covers_what_a_rule_runs_and_nothing_else(cli, old, new, moved):
    assert cli("release", "g.yaml", *FLAG).status == 0
    write("rules.py", RULES.replace(old, new) + "\n")
    finished = cli("check", "g.yaml", *FLAG)
    assert (finished.status, "the code of the rule `short` changed" in finished.stdout) == (moved, moved)


@pytest.mark.parametrize(
    ("old", "new", "compared"), [("20", "2000", "both"), ("return True", "return False", "conversations")]
)
def test_a_diff_says_when_a_rule_was_edited_between_two_runs(cli, old, new, compared):
    cli("run", "g.yaml", "c.jsonl", *FLAG)
    write("rules.py", RULES.replace(old, new))
    write_conversations("worse.jsonl", [chat(id, agent="word " * 9) for id in "ab"])
    cli("run", "g.yaml", "worse.jsonl", *FLAG)
    found = cli("diff", "latest~1", "latest", "--json").data
    assert found["compared"] == compared
    assert ("the code of the rule `short` differs" in str(found["warnings"])) == (compared == "both")


def within(limit, conversation):
    return len(conversation.turns) <= limit


@pytest.mark.parametrize("make", [lambda n: partial(within, n), lambda n: lambda c: within(n, c)])
def test_a_lock_covers_the_values_bound_to_a_rule(make):
    graph_engine.register_rule("short", make(1))
    assert release("g.yaml").lock == Path("g@1.lock")
    for limit in (1, 2):
        graph_engine.register_rule("short", make(limit))
        assert graph_engine.check("g.yaml").ok == (limit == 1)
