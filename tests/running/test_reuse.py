"""What is paid for again, and what is not."""

import pytest

from graph_engine.judging.calls import Calls
from tests.support.measuring import POLITE_AND_DONE, chat, question_of, write

WITH_FACTS = POLITE_AND_DONE.replace("measures: success", "evidence: true")
PER_ASK = """
name: asks
version: 1
judges:
  done: {question: "Is it done?", per: ask}
  known: {question: "Is it known?", per: ask}
"""


def with_call(arguments, call_id="1"):
    record = chat("a")
    call = {"id": call_id, "type": "function", "function": {"name": "refund", "arguments": arguments}}
    record["messages"][1]["tool_calls"] = [call]
    return [record]


def test_running_again_makes_no_calls(run, server):
    records = [chat("a"), chat("b", "not-polite")]
    first, second = run(records), run(records)
    assert (first.run.calls, second.run.calls) == (Calls(made=4), Calls(reused=4))
    assert second.frame.equals(first.frame)
    assert len(server.requests) == 4


def test_an_edited_rule_or_a_renamed_judge_costs_nothing(run):
    run([chat("a")])
    edited = POLITE_AND_DONE.replace("when: done", "when: not done").replace("  done:", "  finished:")
    result = run([chat("a")], edited.replace("not done", "not finished"))
    assert (result.run.calls.made, result.frame["state"][0]) == (0, "dropped")


def test_an_edited_judge_is_the_only_one_asked_again(run, server):
    run([chat("a")])
    run([chat("a")], POLITE_AND_DONE.replace("measures: success", "guideline: Be strict."))
    assert [question_of(body) for body in server.requests[2:]] == ["Is it done?"]


def test_another_tool_argument_is_judged_again_but_another_call_id_is_not(run):
    run(with_call('{"amount": 5}'))
    assert run(with_call('{"amount": 5}', "other")).run.calls.made == 0
    assert run(with_call('{"amount": 500}')).run.calls.made == 2


def test_another_conversation_under_the_same_id_is_judged_again(run):
    run([chat("a", "fine")])
    assert run([chat("a", "not-polite")]).frame["state"][0] == "rude"


def test_the_same_words_under_other_ids_are_paid_for_once(run, server):
    result = run([chat(f"c{n}", "hello") for n in range(150)])
    assert (result.states["resolved"], len(server.requests)) == (150, 2)


@pytest.mark.parametrize("change", [{"model": "other"}, {"parameters": {"temperature": 0}}])
def test_another_model_or_parameter_is_asked_anew(run, change):
    run([chat("a")])
    assert run([chat("a")], **change).run.calls.made == 2


def test_an_edited_document_is_judged_again_only_where_it_is_shown(run, server):
    write("context/one/faq.md", "We open at 9.")
    write("context/two/faq.md", "We open at 8.")
    records = [chat("a", business="one"), chat("b", business="two")]
    run(records, WITH_FACTS, context="context")
    write("context/two/faq.md", "We open at 8. not-done")
    result = run(records, WITH_FACTS, context="context")
    assert (result.run.calls.made, result.frame["done"].to_list()) == (1, ["yes", "no"])


def test_a_renamed_document_costs_nothing(run, project):
    write("context/one/faq/old.md", "We open at 9.")
    run([chat("a", business="one")], WITH_FACTS, context="context")
    (project / "context/one/faq/old.md").rename("context/one/faq/new.md")
    assert run([chat("a", business="one")], WITH_FACTS, context="context").run.calls.made == 0


def test_three_trials_are_three_requests_and_none_on_the_next_run(run, server):
    assert run([chat("a")], trials=3).run.calls.made == 6 == len(server.requests)
    assert run([chat("a")], trials=3).run.calls == Calls(reused=6)
    assert run([chat("a")]).run.calls == Calls(reused=2)


def test_asks_are_found_once_and_each_is_judged_alone(run, server):
    result = run([chat("a", "ask:refund and ask:hours and ask:refund")], PER_ASK)
    assert result.run.calls.made == 1 + 2 * 2 == len(server.requests)
    assert run([chat("a", "ask:refund and ask:hours and ask:refund")], PER_ASK).run.calls == Calls(reused=5)


def test_a_lazy_run_asks_less_and_a_full_one_fills_in_the_rest(run):
    records = [chat("a", "not-polite"), chat("b")]
    lazy = run(records, lazy=True)
    full = run(records)
    assert (lazy.frame["done"].to_list(), lazy.run.calls.made) == (["skipped", "yes"], 3)
    assert (lazy.summary.partial_causes, full.summary.partial_causes) == (True, False)
    assert (lazy.states, lazy.rates, full.run.calls) == (full.states, full.rates, Calls(made=1, reused=3))
