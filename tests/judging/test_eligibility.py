import pytest

from context_store import Evidence
from graph_engine.conversations.native import from_record
from graph_engine.definitions.judge import Requirement
from graph_engine.judging.eligibility import observed, ruled_out
from graph_engine.judging.judge_input import JudgeInput
from tests.support.measuring import chat

CALL = {"id": "1", "type": "function", "function": {"name": "look_up", "arguments": "{}"}}


def verdict_for(requires, record, kinds=()):
    judge_input = JudgeInput(from_record(record), Evidence("snapshot", (), kinds=frozenset(kinds)))
    judgment = ruled_out(
        [Requirement(name) for name in requires], observed(judge_input), judge_input.conversation.scope
    )
    return judgment and judgment.verdict


@pytest.mark.parametrize("requirement", ["two_agent_turns", "tool_call", "attachment"])
def test_what_a_conversation_may_still_supply_is_insufficient_only_while_it_goes_on(requirement):
    assert verdict_for([requirement], chat("a")) == "not_applicable"
    assert verdict_for([requirement], chat("a", status="in_progress")) == "insufficient_evidence"


def test_documents_that_the_business_lacks_will_not_come_however_long_the_conversation_goes_on():
    record = chat("a", status="in_progress")
    assert verdict_for(["procedures", "attachment"], record, ["faq"]) == "not_applicable"
    assert verdict_for(["business_facts"], record) == "not_applicable"
    assert verdict_for(["procedures", "business_facts"], record, ["procedures"]) is None


@pytest.mark.parametrize("requirement", ["tool_call", "tools_recorded"])
def test_actions_are_not_assessed_where_tool_calls_were_not_recorded(requirement):
    assert verdict_for([requirement], chat("a", tools_recorded=False)) == "not_assessed"


def test_a_greeting_before_the_customer_spoke_is_no_reply():
    messages = [
        {"role": "assistant", "content": "Welcome to the shop."},
        {"role": "user", "content": "Hours?"},
    ]
    assert verdict_for(["agent_reply"], {"id": "a", "messages": messages}) == "not_applicable"


def test_a_tool_call_alone_is_no_reply():
    messages = [
        {"role": "user", "content": "Hours?"},
        {"role": "assistant", "content": None, "tool_calls": [CALL]},
    ]
    assert verdict_for(["tool_call"], {"id": "a", "messages": messages}) is None
    assert verdict_for(["agent_reply"], {"id": "a", "messages": messages}) == "not_applicable"


@pytest.mark.parametrize(("result", "verdict"), [("Transferred.", None), ("Error: no", "not_applicable")])
def test_a_transfer_without_a_word_is_a_reply_unless_it_failed(result, verdict):
    transfer = CALL | {"function": {"name": "transfer_to_human", "arguments": "{}"}}
    messages = [
        {"role": "user", "content": "I want a person."},
        {"role": "assistant", "content": None, "tool_calls": [transfer]},
        {"role": "tool", "tool_call_id": "1", "content": result},
    ]
    assert verdict_for(["agent_reply"], {"id": "a", "messages": messages}) == verdict


@pytest.mark.parametrize("reply", ["Yes.", "$40", "可以退款", "Hello! We close at 6."])
def test_a_short_answer_in_any_language_is_substantive(reply):
    assert verdict_for(["substantive_answer"], chat("a", agent=reply)) is None


@pytest.mark.parametrize("reply", ["One moment, please.", "Hi there! How can I help you today?"])
def test_a_filler_is_not(reply):
    assert verdict_for(["substantive_answer"], chat("a", agent=reply)) == "not_applicable"
