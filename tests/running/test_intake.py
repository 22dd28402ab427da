"""Bad input stops a run before any call, and what is left out is counted."""

import json
from datetime import UTC, datetime

import pytest

from graph_engine import InputError
from graph_engine.api.storage import open_store
from graph_engine.results.judged import one_judged
from tests.support.measuring import POLITE_AND_DONE, chat, write, write_conversations

WITH_FACTS = POLITE_AND_DONE.replace("measures: success", "evidence: true")


def add_facts(text, day):
    write("context/shop/catalog/prices.txt", text)
    with open_store(create=True) as store:
        return store.context.add("context", valid_from=datetime(2026, 3, day, tzinfo=UTC)).snapshots["shop"]


def on_day(id, day, **fields):
    return chat(id, business="shop", started_at=f"2026-03-{day:02}T12:00:00Z", **fields)


def test_bad_records_anywhere_stop_the_run_before_any_call(run, server):
    lines = [json.dumps(chat("a")), '{"id": "b", "messages": []}', "{oops", json.dumps(chat("a"))]
    with pytest.raises(InputError) as raised:
        run(write("c.jsonl", "\n".join(lines)))
    assert [problem.location.line for problem in raised.value.problems[:3]] == [2, 3, 4]
    assert "--skip-invalid" in str(raised.value)
    assert server.requests == []


def test_skip_invalid_goes_on_and_counts_each_cause_apart(run):
    write("context/shop/faq.md", "We open at 9.")
    records = [chat("a", business="shop"), chat("b", business="shoop"), {"id": "c", "messages": []}]
    result = run(write_conversations("c.jsonl", records), WITH_FACTS, context="context", skip_invalid=True)
    assert (result.summary.conversations, result.run.left_out) == (1, {"invalid": 1, "unknown_business": 1})
    assert "bad records left out of every count and rate: 2" in result.warnings[-1]


def test_an_unknown_business_is_a_bad_record_only_where_evidence_is_needed(run):
    write("context/shop/faq.md", "We open at 9.")
    with pytest.raises(InputError, match="did you mean `shop`"):
        run([chat("a", business="shoop")], WITH_FACTS, context="context")
    assert run([chat("a", business="shoop")], context="context").states["resolved"] == 1


def test_a_business_with_an_empty_folder_is_judged_not_excused(run, project):
    (project / "context/shop").mkdir(parents=True)
    assert run([chat("a", business="shop")], WITH_FACTS, context="context").frame["done"][0] == "yes"


def test_with_no_facts_at_all_the_error_names_the_flag(run):
    with pytest.raises(InputError, match="--context DIR"):
        run([chat("a", business="shop")], WITH_FACTS)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "chanel"}, "did you mean `channel`"),
        ({"cluster": "task"}, "no conversation has the field `task`"),
        ({"weight": "channel"}, "has the weight `web`"),
        ({"fail_under": {"politness": 0.9}}, "did you mean `politeness`"),
        ({"fail_under": {"politeness": 90}}, "not a share"),
        ({"stratify": "channel"}, "--sample"),
        ({"since": "2026-03-01"}, "no `started_at`"),
        ({"trials": 2}, "can tie"),
        ({"sampel": 2}, "did you mean `sample`"),
        ({"model": "embedded"}, "add --model"),
    ],
)
def test_a_bad_option_is_refused_before_any_call(run, server, options, message):
    with pytest.raises(InputError, match=message):
        run([chat("a", channel="web")], **options)
    assert server.requests == []


def test_openings_and_conversations_in_progress_are_counted_apart(run, server):
    opening = {"id": "o", "messages": [{"role": "assistant", "content": "Welcome!"}]}
    result = run([chat("a"), chat("p", "not-polite", status="in_progress"), opening])
    summary = result.summary
    assert (summary.conversations, summary.opening, summary.in_progress, summary.undecided) == (3, 1, 1, 0)
    assert (summary.states["rude"], summary.provisional, summary.rates["politeness"].value) == (
        0,
        {"rude": 1},
        1,
    )
    assert (result.frame["state"].to_list(), len(server.requests)) == (["resolved", None, "rude"], 4)


def test_a_conversation_that_only_people_answered_is_not_the_agents_failure(run):
    staffed = chat("s", "not-done")
    staffed["messages"][1]["role"] = "human_agent"
    result = run([chat("a"), staffed])
    assert (result.states["dropped"], result.run.left_out) == (0, {"no_ai_agent": 1})


def test_a_bare_date_includes_its_whole_day(run):
    records = [on_day(f"d{day}", day) for day in (1, 2, 8, 9)]
    result = run(records, since="2026-03-02", until="2026-03-08")
    assert (result.frame["id"].to_list(), result.run.left_out) == (["d2", "d8"], {"outside_period": 2})
    assert run(records, until="2026-03-08T12:00:00Z").frame["id"].to_list() == ["d1", "d2"]


def test_a_price_changed_on_wednesday_leaves_mondays_correct_answer_correct(run):
    monday, wednesday = add_facts("Tea is $4.", 2), add_facts("Tea is $5, so $4 is not-done.", 4)
    result = run([on_day("mon", 2), on_day("thu", 5), chat("undated", business="shop")], WITH_FACTS)
    assert (result.frame["done"].to_list(), result.warnings) == (["yes", "no", "no"], ())
    with open_store() as store:
        evidence = [one_judged(store, result.run.id, id).evidence(store) for id in ("mon", "thu")]
    assert [one.snapshot for one in evidence] == [monday.id, wednesday.id]
    assert evidence[0].passages[0].text == "Tea is $4."


def test_facts_newer_than_a_conversation_draw_a_warning_and_as_of_refuses_them(run):
    add_facts("Tea is $4.", 4)
    records = [on_day("mon", 2), on_day("thu", 5)]
    assert "facts newer than themselves: 1" in run(records, WITH_FACTS).warnings[0]
    with pytest.raises(InputError, match=r"`mon` needs the facts of `shop` at 2026-03-02"):
        run(records, WITH_FACTS, as_of="started_at")
    assert run(records, WITH_FACTS, as_of="started_at", skip_invalid=True).run.left_out == {"no_history": 1}


def test_a_named_folder_is_called_newer_even_in_an_empty_store(run):
    write("context/shop/catalog/prices.txt", "Tea is $4.")
    warnings = run([on_day("mon", 2)], WITH_FACTS, context="context").warnings
    assert "facts newer than themselves: 1" in warnings[0]


def test_as_of_a_time_judges_everything_by_that_times_facts(run):
    add_facts("Tea is $4.", 2)
    add_facts("not-done", 4)
    assert run([on_day("thu", 5)], WITH_FACTS, as_of="2026-03-03").frame["done"][0] == "yes"
    with pytest.raises(InputError, match="before the first"):
        run([on_day("thu", 5)], WITH_FACTS, as_of="2026-03-01")


def test_a_context_too_large_to_show_is_an_excerpt_of_what_the_conversation_is_about(run):
    rows = "".join(f"product{n},{n}\n" for n in range(400))
    write("context/shop/catalog/all.csv", f"name,price\n{rows}")
    result = run(
        [chat("a", "Price of product321?", business="shop")],
        WITH_FACTS,
        context="context",
        evidence_budget=300,
    )
    with open_store() as store:
        evidence = one_judged(store, result.run.id, "a").evidence(store)
    assert evidence.excerpt
    assert any("product321" in passage.text for passage in evidence.passages)
