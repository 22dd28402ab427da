import pytest

from tests.support.measuring import chat, write, write_conversations


@pytest.mark.parametrize("command", ["run", "plan"])
def test_a_run_and_its_plan_read_only_the_format_that_is_named(cli, project, command):
    write_conversations("in.jsonl", [chat("a")])
    write("g.yaml", "name: g\nversion: 1\njudges:\n  ok: {use: no_tool_failure@1}\nrates:\n  ok: ok\n")
    assert cli(command, "g.yaml", "in.jsonl", "--format", "chats", "--json").data["conversations"] == 1
    refused = cli(command, "g.yaml", "in.jsonl", "--format", "traces")
    assert (refused.status, "not in the format `traces`" in refused.stderr) == (2, True)
