import sys

import pytest

import graph_engine
from graph_engine.judging import rules
from tests.support.measuring import chat, write


@pytest.fixture(autouse=True)
def _no_rules(monkeypatch, project):
    monkeypatch.setattr(rules, "_registered", {})


def run(judge, records):
    graph = write("g.yaml", f"name: g\nversion: 1\njudges:\n  ok: {judge}\nrates:\n  ok: ok\n")
    return graph_engine.run(graph, records)


def called(id, tool, result):
    record = chat(id)
    call = {"id": "1", "type": "function", "function": {"name": tool, "arguments": "{}"}}
    record["messages"][1:1] = [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": result},
    ]
    return record


def test_a_column_judge_reads_metadata_and_a_missing_value_stays_in_the_bounds():
    result = run("{column: paid}", [chat("a", paid=True), chat("b", paid="N"), chat("c")])
    assert result.frame["ok"].to_list() == ["yes", "no", "not_assessed"]
    assert (result.rates["ok"].bounds, result.run.calls.made) == ((1 / 3, 2 / 3), 0)


def test_a_column_that_holds_no_verdict_is_a_bad_record():
    with pytest.raises(graph_engine.InputError, match="`b`: `paid` is `maybe`"):
        run("{column: paid}", [chat("a", paid=1), chat("b", paid="maybe")])


def test_a_column_that_no_conversation_has_is_refused():
    with pytest.raises(graph_engine.InputError, match="did you mean `paid`"):
        run("{column: payd}", [chat("a", paid=1)])


def test_a_registered_function_decides_and_is_never_served_from_the_store():
    graph_engine.register_rule(
        "mine", lambda conversation: {"a": True, "b": (False, "No.")}.get(conversation.id)
    )
    records = [chat("a"), chat("b"), chat("c")]
    assert run("{rule: mine}", records).frame["ok"].to_list() == ["yes", "no", "not_applicable"]
    graph_engine.register_rule("mine", lambda conversation: False)
    assert run("{rule: mine}", records).frame["ok"].to_list() == ["no"] * 3


@pytest.mark.parametrize("rule", [lambda conversation: 1 / 0, lambda conversation: "no"])
def test_a_function_that_raises_or_returns_something_else_gives_an_error_not_a_verdict(rule):
    graph_engine.register_rule("mine", rule)
    result = run("{rule: mine}", [chat("a")])
    assert (result.frame["ok"][0], result.run.calls.failed) == ("error", 1)
    assert result.run.failures == {"rule_failed": 1}


def test_a_yaml_file_cannot_have_a_module_imported(project, monkeypatch):
    write("my_checks.py", "def check(conversation): return True")
    monkeypatch.syspath_prepend(project)
    with pytest.raises(graph_engine.InputError, match=r"g\.yaml:4.*there is no rule"):
        run("{rule: 'my_checks:check'}", [chat("a")])
    assert "my_checks" not in sys.modules


def test_an_installed_package_offers_a_rule_by_an_entry_point(project, monkeypatch):
    write("shop_checks.py", "def check(conversation): return conversation.id == 'a'")
    write("shop_checks-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: shop-checks\nVersion: 1\n")
    write("shop_checks-1.dist-info/entry_points.txt", "[graph_engine.rules]\nis_a = shop_checks:check\n")
    monkeypatch.syspath_prepend(project)
    assert run("{rule: is_a}", [chat("a"), chat("b")]).frame["ok"].to_list() == ["yes", "no"]


def test_tool_succeeded_needs_a_call_of_that_name_that_did_not_fail():
    records = [
        called("a", "issue_refund", '{"status": "ok"}'),
        called("b", "issue_refund", '{"error": "gateway down"}'),
        called("c", "refund_status", '{"status": "ok"}'),
        chat("d"),
    ]
    assert run("{rule: 'tool_succeeded(*_refund, refund)'}", records).frame["ok"].to_list() == [
        "yes",
        "no",
        "no",
        "no",
    ]


@pytest.mark.parametrize(
    "names",
    ["refund, amount<=100", "refund(x)", '"refund"', "a) and tool_succeeded(b", "a|b", "a,,b", "", "a, 100"],
)
def test_what_cannot_be_a_tools_name_is_refused(names):
    with pytest.raises(graph_engine.InputError, match="a tool's name"):
        run(f"{{rule: 'tool_succeeded({names})'}}", [chat("a")])
    assert not graph_engine.check("g.yaml").ok


@pytest.mark.parametrize(
    "name", ["shop.refund", "mcp__shop__refund", "shop/refund-v2", "Refund Order", "退款"]
)
def test_a_tool_may_have_any_usual_name(name):
    assert run(f"{{rule: 'tool_succeeded({name})'}}", [called("a", name, "ok")]).frame["ok"][0] == "yes"


def test_a_run_warns_of_a_named_tool_that_it_never_sees():
    records = [called("a", "refund", "ok"), called("b", "cancel", "ok") | {"tools": ["rebook"]}]
    [warning] = run("{rule: 'tool_succeeded(ref*, cancle, rebook)'}", records).warnings
    assert "offers the tool `cancle`, which" in warning
    assert "did you mean `cancel`?" in warning


@pytest.mark.parametrize(("tool", "warned"), [("issue_refund", False), ("pay_back", True)])
def test_a_shipped_rule_warns_only_if_none_of_its_names_is_seen(tool, warned):
    write("context/shop/faq/refunds.md", "Refunds take five days.")
    records = [called("a", tool, "ok") | {"business": "shop"}]
    warnings = graph_engine.run("refund_promises@1", records, context="context").warnings
    assert any("calls or offers" in warning for warning in warnings) == warned


def test_agent_answered_last_sees_a_customer_left_waiting():
    waiting = chat("b")
    waiting["messages"].append({"role": "user", "content": "Hello?"})
    assert run("{rule: agent_answered_last}", [chat("a"), waiting]).frame["ok"].to_list() == ["yes", "no"]
