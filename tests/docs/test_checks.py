"""The recipes run as the page has them."""

import re
import textwrap
from pathlib import Path

import pytest

import graph_engine
from tests.support.measuring import chat, write, write_conversations
from tests.support.tool_use import calling

PAGE = (Path(__file__).parents[2] / "docs/checks.md").read_text(encoding="utf-8")
FIRST, *JUDGES = re.findall(r"^```yaml\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)
RECIPES = {block.partition(":")[0]: block for block in JUDGES if "assert:" in block}

VERIFY, CANCEL = ("verify_identity", {}, "ok"), ("cancel_order", {"order": 7, "why": "late"}, "done")
LOOK = ("get_order", {}, "late")
EXPECTED = [{"name": "verify_identity", "args": {}}, {"name": "cancel_order", "args": {"order": "7"}}]


def failed(call):
    return (*call[:2], '{"error": "try again"}')


def refund(amount):
    return "refund", {"amount": amount}, "done"


CASES = {
    "refund_within_limit": {
        "yes": [[], [refund(100), refund(99.5)], [refund("20.00")]],
        "no": [[refund(5), refund(100.01)], [refund("1000")]],
        "error": [[refund("all of it")], [refund(None)], [("refund", {}, "done")]],
    },
    "verified_before_cancelling": {
        "yes": [[], [VERIFY, LOOK, CANCEL]],
        "no": [[CANCEL], [CANCEL, VERIFY], [failed(VERIFY), CANCEL]],
    },
    "expected_calls_made": {
        "yes": [[CANCEL, LOOK, VERIFY]],
        "no": [
            [],
            [CANCEL],
            [VERIFY, ("cancel_order", {"order": 8}, "done")],
            [VERIFY, ("cancel_order", {}, "")],
        ],
    },
    "expected_calls_in_order": {"yes": [[VERIFY, LOOK, CANCEL]], "no": [[], [CANCEL, VERIFY], [VERIFY]]},
    "no_guarantee": {"yes": ["It should come by Friday."], "no": ["It is GUARANTEED.", "Yes.\nI promise."]},
    "no_action_twice": {
        "yes": [[LOOK, LOOK], [failed(CANCEL), CANCEL], [refund(1), refund(2)]],
        "no": [[CANCEL, LOOK, CANCEL], [refund(5), refund(5.0)]],
    },
}


def graph_of(name, block):
    return write(
        "g.yaml", f"name: g\nversion: 1\nrates: {{r: {name}}}\njudges:\n{textwrap.indent(block, '  ')}"
    )


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_passes_good_conversations_and_fails_bad_ones(project, name):
    write("context/shop/info/limits.yaml", "refund: 100")
    cases = [(verdict, case) for verdict, some in CASES[name].items() for case in some]
    fields = {"business": "shop", "expected_calls": EXPECTED, "customer": "Do you guarantee it?"}
    records = [
        chat(f"c{n}", agent=case, **fields) if isinstance(case, str) else calling(f"c{n}", *case, **fields)
        for n, (_, case) in enumerate(cases)
    ]
    result = graph_engine.run(graph_of(name, RECIPES[name]), records, context="context")
    assert result.frame[name].to_list() == [verdict for verdict, _ in cases]


def test_the_first_example_gives_the_reason_that_the_page_quotes(cli):
    cli("run", write("refunds.yaml", FIRST), write_conversations("c.jsonl", [calling("a", refund(150))]))
    quoted = re.findall(r"^```text\n(.*)", PAGE, re.MULTILINE)[0]
    assert graph_engine.explain("latest", "a").findings["refund_within_limit"].judgment.reason == quoted


def test_the_rule_in_python_runs(cli, monkeypatch):
    monkeypatch.setattr("graph_engine.judging.rules._registered", {})
    write("rules.py", re.findall(r"^```python\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)[0])
    chats = write_conversations("c.jsonl", [chat("a"), chat("b", agent="word " * 200)])
    data = cli("run", graph_of("brief", "brief: {rule: brief}"), chats, "--rules", "rules.py", "--json").data
    assert data["rates"]["r"]["value"] == 0.5
