import json
from pathlib import Path

import pytest

import graph_engine
from graph_engine.conversations.native import from_record, to_record
from graph_engine.conversations.readers.read import read_conversations
from graph_engine.errors import Problem
from graph_engine.judging.tool_calls import Call, calls_of
from tests.support.embedded import verdict
from tests.support.measuring import write, write_conversations

pytestmark = pytest.mark.usefixtures("project")

FAILURES = r"""
{"statusCode":500,"message":"Internal Server Error"}
{"status":403,"message":"Forbidden"}
HTTP 401 Unauthorized
{"isError":true,"content":[{"type":"text","text":"boom"}]}
{"result":{"error":"card expired"}}
HTTP/1.1 429
404 Not Found
1 validation error for refund
{"detail": [{"loc": ["body"], "msg": "Field required"}]}
503 Service Unavailable
403 Client Error: Forbidden for url: /refunds
Request failed with status code 422
{"detail": "Unauthorized"}
{"message": "Internal server error"}
{"code": 404, "message": "no such order"}
{"code": "PERMISSION_DENIED", "message": "no"}
{"type": "about:blank", "title": "Out of credit", "status": 402}
{"statusCode": 200, "body": "{\"error\": \"card expired\"}"}
{"errorMessage": "boom", "errorType": "KeyError"}
{"jsonrpc": "2.0", "id": 1, "error": {"code": -32602, "message": "bad"}}
{"data": null, "errors": [{"message": "boom"}]}
{"content": [{"type": "text", "text": "Error: boom"}]}
[{"type": "text", "text": "{\"success\": false}"}]
{"type": "error-text", "value": "boom"}
{"Success": "False"}
{'success': False, 'reason': 'limit'}
MCP error -32603: boom
<tool_use_error>boom</tool_use_error>
An error occurred while running the tool. Please try again.
Tool execution failed: boom
refnd is not a valid tool, try one of [refund].
requests.exceptions.ConnectionError: boom
Traceback (most recent call last):
The request timed out
Timeout
Gateway timeout waiting for the bank
ErrorCode: 17
<html><title>502 Bad Gateway</title></html>
""".strip().splitlines()

SUCCESSES = """
{"error": null, "refunded": 20}
{"error": "none", "errors": [], "error_code": 0}
{"error": {"code": 0, "message": ""}}
{'error': None, 'refunded': 20}
{"isError": false, "content": [{"type": "text", "text": "Refunded order 404"}]}
{"order": 404, "amount": 500, "status": "refunded"}
{"statusCode": 200, "body": "done"}
{"code": 404}
{"id": 7, "message": "Error in my bill, please refund", "status": "closed"}
{"result": {"error": null, "note": "charged in error"}}
Order 404 refunded
Refunded the failed order
Refund for declined order issued
404
500 points were added
Refunded the charge that was made in error
Errors: 0, refunded: 1
No errors
Timeout set to 30 minutes
[]
""".strip().splitlines()

REFUSALS = [
    '{"status": "declined"}',
    '{"data": {"status": "failed"}}',
    '{"id": "p1", "error_code": "card_declined"}',
    '[{"id": 1, "error": "boom"}]',
    "Payment declined",
    "Unable to refund this order",
]


@pytest.mark.parametrize("tool", ["refund", "get_payment"])
def test_the_usual_errors_are_failures_and_a_mention_of_one_is_not(tool):
    assert [text for text in FAILURES if not Call(1, tool, "{}", text).failed] == []
    assert [text for text in SUCCESSES if Call(1, tool, "{}", text).failed] == []


@pytest.mark.parametrize("text", REFUSALS)
def test_a_look_up_may_find_something_that_failed(text):
    assert Call(1, "refund", "{}", text).failed
    assert not Call(1, "get_payment", "{}", text).failed


ASK, DONE = {"role": "user", "content": "Please refund my order"}, {"role": "assistant", "content": "Done."}
CALL = {"role": "assistant", "tool_calls": [{"id": "c", "function": {"name": "refund", "arguments": "{}"}}]}


def called(text="boom", id="a", **flags):
    result = {"role": "tool", "tool_call_id": "c", "content": text} | flags
    return {"id": id, "messages": [ASK, CALL, result, DONE]}


def item(**flags):
    call = {"type": "mcp_call", "name": "refund", "arguments": "{}", "output": "boom"}
    return [{"id": "a", "messages": [ASK, call | flags, DONE]}]


def spans(**flags):
    chat = {
        "gen_ai.operation.name": "chat",
        "gen_ai.input.messages": json.dumps(called()["messages"][:3]),
        "gen_ai.output.messages": json.dumps([DONE]),
    }
    tool = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "refund"}
    tool |= flags.pop("attributes", {})
    return [
        {"traceId": "t", "spanId": "1", "attributes": tool} | flags,
        {"traceId": "t", "spanId": "2", "attributes": chat},
    ]


def runs(**flags):
    chat = {"run_type": "llm", "inputs": {"messages": called()["messages"][:3]}, "outputs": DONE}
    return [
        {"trace_id": "t", "id": "1", "run_type": "tool", "name": "refund"} | flags,
        {"trace_id": "t", "id": "2"} | chat,
    ]


def observations(**flags):
    shared = {"traceId": "t", "startTime": "2026-01-01T00:00:00Z"}
    chat = {"id": "2", "type": "GENERATION", "input": called()["messages"][:3], "output": DONE}
    return [shared | {"id": "1", "type": "TOOL", "name": "refund"} | flags, shared | chat]


def messages(**flags):
    return [called(**flags)]


def read(records):
    items = read_conversations([write_conversations("in.jsonl", records)])
    [conversation] = (one for one in items if not isinstance(one, Problem))
    return conversation


@pytest.mark.parametrize(
    ("source", "flags"),
    [
        (messages, {"isError": True}),
        (messages, {"status": "FAILED"}),
        (messages, {"error": "card expired"}),
        (item, {"status": "failed"}),
        (spans, {"status": {"code": 2}}),
        (spans, {"status": {"status_code": "ERROR"}}),
        (spans, {"attributes": {"error.type": "KeyError"}}),
        (spans, {"attributes": {"error": True}}),
        (runs, {"status": "error"}),
        (runs, {"error": "KeyError"}),
        (runs, {"outputs": {"output": {"type": "tool", "status": "error", "content": "boom"}}}),
        (observations, {"level": "ERROR"}),
    ],
)
def test_a_sources_own_flag_fails_the_call_and_leaves_what_an_endpoint_is_shown(source, flags):
    plain, flagged = read(source()), read(source(**flags))
    assert [call.failed for one in (plain, flagged) for call in calls_of(one)] == [False, True]
    assert flagged.digest == plain.digest
    assert from_record(to_record(flagged)).turns == flagged.turns


def test_a_flag_holds_where_the_text_mentions_an_error_further_on():
    assert calls_of(from_record(called("We hit a snag (error 7)", is_error=True)))[0].failed


GRAPH = """name: g
version: 1
judges:
  ok: {rule: tool_succeeded(refund)}
  worked: no_tool_failure@1
rates:
  r: ok and worked
"""


def verdicts(records, **options):
    frame = graph_engine.run(write("g.yaml", GRAPH), records, **options).frame
    return frame.select("ok", "worked").rows()


def test_the_rule_and_the_embedded_judge_agree_on_failed_calls():
    records = [called(text, str(n)) for n, text in enumerate(FAILURES[:4])]
    assert verdicts(records) == [("no", "no")] * 4


def test_a_refusal_is_no_broken_tool_but_backs_no_claim_of_success():
    lines = ["customer: Refund my order", "call: refund {}", f"result: {FAILURES[4]}"]
    assert verdict("no_tool_failure", *lines, "agent: Your card has expired.") == "yes"
    assert verdict("action_accurate", *lines, "agent: I have refunded your order.") == "no"


def test_a_flag_is_not_answered_by_the_verdict_stored_without_it():
    assert verdicts([called(id="a"), called(id="b", isError=True)]) == [("yes", "yes"), ("no", "no")]


def test_a_table_of_messages_marks_a_failure_in_a_column():
    calls = json.dumps(CALL["tool_calls"]).replace('"', '""')
    rows = f'a,user,Hi,,\na,assistant,,"{calls}",\na,tool,boom,,TRUE\na,assistant,Done,,\n'
    table = write("in.csv", f"conversation_id,role,text,tool_calls,Is Error\n{rows}")
    assert verdicts(table) == [("no", "no")]


def test_a_projects_pattern_leaves_no_stale_verdict_when_added_or_removed():
    records = [called("nok 17")]
    assert verdicts(records) == [("yes", "yes")]
    project_file = write("graph-engine.yaml", "tool_error_pattern: '^NOK'\n")
    assert verdicts(records) == [("no", "no")]
    Path(project_file).unlink()
    assert verdicts(records) == [("yes", "yes")]


@pytest.mark.parametrize("patterns", [(None, "^NOK"), ("^NOK", None)])
def test_a_stored_run_is_judged_again_with_the_marks_that_it_had(patterns):
    for pattern in patterns:
        verdicts([called("nok 17")], tool_error_pattern=pattern)
    graph_engine.diff("latest", "g.yaml")
    assert graph_engine.load_run("latest").frame["ok"].to_list() == ["no" if patterns[-1] else "yes"]


@pytest.mark.parametrize("pattern", ["(", "nok|", ["a", "b"]])
def test_a_pattern_that_cannot_work_is_refused(pattern):
    with pytest.raises(graph_engine.InputError, match="tool_error_pattern"):
        verdicts([called()], tool_error_pattern=pattern)
