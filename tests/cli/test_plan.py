import sqlite3
from contextlib import closing

import pytest

from tests.support.measuring import POLITE_AND_DONE, chat, on, write, write_conversations
from tests.support.server import prompt_text

WITH_FACTS = POLITE_AND_DONE.replace("measures: success", "evidence: true")
PER_ASK = POLITE_AND_DONE.replace("measures: success", "per: ask")


@pytest.fixture
def words(project, server):
    twins = [chat(id, "The same words", business="shop") for id in "bc"]
    write_conversations("c.jsonl", [chat("a", "not-polite", business="shop"), *twins])
    return [write("g.yaml", POLITE_AND_DONE), "c.jsonl", "--json", *on(server)]


def assert_foretold(cli, words):
    plan, run = cli("plan", *words).data, cli("run", *words).data
    assert plan["exact"]
    assert plan["calls"] == {"needed": run["calls"]["made"], "guessed": 0, "reused": run["calls"]["reused"]}
    return plan


def stored():
    with closing(sqlite3.connect(".graph-engine/store.db")) as database:
        return list(database.iterdump())


def test_a_plan_counts_the_calls_that_the_run_then_makes(cli, words):
    assert assert_foretold(cli, words)["calls"]["needed"] == 4
    assert assert_foretold(cli, words)["calls"]["needed"] == 0
    assert assert_foretold(cli, [*words, "--trials", 3])["calls"]["needed"] == 8
    write("g.yaml", POLITE_AND_DONE.replace("Is it done", "Is it finished"))
    assert assert_foretold(cli, words)["calls"]["needed"] == 2


def test_a_plan_sends_nothing_needs_no_key_and_makes_no_store(cli, words, server, project):
    write("graph-engine.yaml", "api_key_env: A_KEY_THAT_IS_NOT_SET")
    assert cli("plan", *words).status == 0
    assert (server.requests, (project / ".graph-engine").exists()) == ([], False)


def test_planning_with_edited_facts_leaves_the_store_as_it_was(cli, words):
    write("g.yaml", WITH_FACTS)
    write("facts/shop/hours.md", "Open at 9.")
    words += ["--context", "facts"]
    assert_foretold(cli, words)
    write("facts/shop/hours.md", "Open at 10.")
    before = stored()
    assert cli("plan", *words).data["calls"]["needed"] == 2
    assert stored() == before
    assert_foretold(cli, words)


def test_a_folder_that_was_stored_long_ago_is_not_called_newer_than_the_conversations(cli, words):
    write("g.yaml", WITH_FACTS)
    write("facts/shop/hours.md", "Open at 9.")
    write_conversations("c.jsonl", [chat("a", business="shop", started_at="2024-05-01T10:00:00Z")])
    assert "newer" in cli("plan", *words, "--context", "facts").data["warnings"][0]
    cli("context", "add", "facts", "--valid-from", "2024-01-01")
    assert cli("plan", *words, "--context", "facts").data["warnings"] == []


def test_calls_for_asks_are_a_guess_only_until_the_asks_are_stored(cli, words):
    write("g.yaml", PER_ASK)
    write_conversations("c.jsonl", [chat("a", "ask:one ask:two ask:three")])
    plan = cli("plan", *words).data
    assert (plan["exact"], plan["calls"]) == (False, {"needed": 3, "guessed": 1, "reused": 0})
    cli("run", *words)
    write("g.yaml", PER_ASK.replace("Is it done", "Is it finished"))
    assert assert_foretold(cli, words)["calls"]["needed"] == 3


def test_a_lazy_plan_is_an_upper_bound(cli, words):
    plan, run = cli("plan", *words, "--lazy").data, cli("run", *words, "--lazy").data
    assert not plan["exact"]
    assert run["calls"]["made"] <= plan["calls"]["needed"] == 4
    assert cli("plan", *words, "--lazy").data["calls"]["needed"] == 0


def test_the_plan_of_a_diff_pays_once_for_what_both_graphs_ask(cli, words, server):
    new = write("new.yaml", POLITE_AND_DONE.replace("Is it done", "Is it finished"))
    plan = cli("plan", *words, "--against", new).data
    cli("run", *words), cli("run", new, *words[1:])
    assert plan["calls"]["needed"] == len(server.requests) == 6


def test_each_model_is_priced_apart_and_an_unknown_price_is_not_zero(cli, words, server):
    project = f"""
    model: dear
    models:
      dear: {{model: a, base_url: "{server.url}", price: {{input: 1000, output: 0}}}}
      unpriced: {{model: b, base_url: "{server.url}"}}
    judges: {{done: unpriced}}
    """
    write("graph-engine.yaml", project)
    plan = cli("plan", *words[:3]).data
    assert "unknown" in cli("plan", *words[:2]).stdout
    cli("run", *words[:3])
    tokens = sum(len(prompt_text(body)) for body in server.requests if body["model"] == "a") / 4
    assert plan["models"]["dear"]["cost"] == pytest.approx(tokens / 1000, rel=0.02)
    assert (plan["models"]["unpriced"]["cost"], plan["cost"]) == (None, None)


def test_a_budget_that_is_too_small_draws_a_warning(cli, words):
    assert "--max-calls is 3" in cli("plan", *words, "--max-calls", 3).stderr


@pytest.mark.parametrize("flags", [["--against", "new.yaml"], ["new.yaml", "--context", "draft"]])
def test_the_plan_of_a_stored_runs_diff_counts_what_the_diff_then_pays(cli, words, flags):
    write("g.yaml", WITH_FACTS)
    write("new.yaml", WITH_FACTS.replace("Is it polite?", "Is it kind?"))
    write("live/shop/info.md", "Open.")
    write("draft/shop/info.md", "Shut.")
    cli("run", *words, "--context", "live")
    before, plan = stored(), cli("plan", "latest", *flags, *words[2:]).data["calls"]
    assert stored() == before
    calls = cli("diff", "latest", *(flag for flag in flags if flag != "--against"), *words[2:]).data["calls"]
    assert plan["needed"] == calls["made"] == (4 if "draft" in flags else 2)


def test_a_diff_is_planned_in_the_words_of_diff(cli, words):
    new = write("new.yaml", POLITE_AND_DONE.replace("Is it polite?", "Is it kind?"))
    assert cli("plan", "g.yaml", new, "--conversations", *words[1:]).data["calls"]["needed"] == 6
    assert cli("plan", "g.yaml").status == 2
