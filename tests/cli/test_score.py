from itertools import count, cycle

import polars as pl
import pytest
from sqlalchemy import func, select

from graph_engine.scoring.scores import load_scores
from graph_engine.store import schema
from graph_engine.store.database import Store
from tests.support.grading import MANNERS, by_last_mark, criterion_of, level_of, schema_of, scored, talk
from tests.support.measuring import POLITE_AND_DONE, as_marked, on, verdict, write, write_conversations
from tests.support.server import Reply, ScriptedServer, prompt_text

TWO_REPLIES = talk("a", "Where is my parcel?", "It is late, worth 2", "And now?", "It came, worth 5")
LONG = talk("long", *(f"Something about subject{n // 6}, number {n}" for n in range(12)))


@pytest.fixture
def server():
    with ScriptedServer(lambda body: server.script(body)) as server:
        server.script = by_last_mark
        yield server


@pytest.fixture
def score(cli, server):
    write("manners.yaml", MANNERS)

    def run(records, *flags, rubric="manners.yaml", command="score"):
        return cli(command, rubric, write_conversations("c.jsonl", records), *on(server), "--json", *flags)

    return run


def only(finished):
    [result] = finished.data["results"]
    return result


def answers_stored():
    with Store(".graph-engine/store.db") as store, store.reading() as connection:
        return connection.scalar(select(func.count()).select_from(schema.answers))


def test_an_opening_gets_no_follow_up_score_and_costs_no_call_for_it(score, server):
    opening = talk("o", "Tell me about a hard bug that you fixed.", first="assistant")
    result = only(score([opening], "--trials", 1, rubric="interviewer"))
    states = {name: grade["state"] for name, grade in result["criteria"].items() if grade["score"] is None}
    assert states == {
        **dict.fromkeys(("contextual_follow_up", "probing_depth", "non_repetition"), "insufficient_evidence"),
        **dict.fromkeys(("personalization", "evidence_grounding"), "not_applicable"),
    }
    assert (result["scope"], result["status"], result["overall"]) == ("opening", "diagnostic", None)
    assert len(server.requests) == 4 == len(result["criteria"]) - len(states)
    assert not any("respond to what the candidate" in prompt_text(body) for body in server.requests)


def test_the_model_is_offered_the_scale_and_no_way_to_abstain(score, server):
    score([TWO_REPLIES])
    assert {tuple(schema_of(body)) for body in server.requests} == {("reason", "turns", "score")}
    assert schema_of(server.requests[0])["score"]["enum"] == [1, 2, 3, 4, 5]


def test_units_are_averaged_within_a_level_and_levels_alike(score):
    result = only(score([TWO_REPLIES]))
    assert result["criteria"]["tone"]["levels"] == {"turn": 3.5, "conversation": 5}
    assert (result["overall"], result["status"], result["messages"]) == (4.25, "final", 4)


def test_the_suggested_bias_is_an_option_that_costs_no_call(score):
    score([TWO_REPLIES])
    again = score([TWO_REPLIES], "--bias", 0.5)
    assert (only(again)["overall"], again.data["calls"]["made"]) == (4.75, 0)


@pytest.mark.parametrize(
    ("record", "flags", "levels"),
    [
        (talk("s", "Hours?", "Nine to five."), (), ["conversation"]),
        (LONG, (), ["turn", "section", "conversation"]),
        (LONG, ("--levels", 2), ["turn", "conversation"]),
    ],
)
def test_the_number_of_levels_follows_the_length_unless_it_is_set(score, record, flags, levels):
    assert list(only(score([record], "--trials", 1, *flags))["criteria"]["tone"]["levels"]) == levels


def test_a_unit_sees_neither_later_turns_nor_metadata_nor_unasked_documents(score, server):
    write("context/shop/info/a.md", "Our motto is xylophone.")
    write("seeing.yaml", MANNERS.replace("requires: agent_reply", "evidence: true"))
    score(
        [TWO_REPLIES | {"business": "shop", "csat": "secret"}], "--context", "context", rubric="seeing.yaml"
    )
    prompts = [(body, prompt_text(body)) for body in server.requests]
    early = [text for _, text in prompts if "ends in turn 2" in text]
    assert early and not any("And now?" in text for text in early)
    for body, text in prompts:
        assert "secret" not in text
        assert ("xylophone" in text) == (criterion_of(body) == "Does it follow up?")
        assert text.index(" end of transcript]") < text.index(" criterion]")


@pytest.mark.parametrize(("kind", "weights", "turn"), [("binary", (0, 1), 5), ("continuous", (0.25, 0.5), 4)])
def test_relevance_weighs_units_and_an_irrelevant_one_is_not_scored(score, server, kind, weights, turn):
    def script(body):
        if "relevance" in schema_of(body):
            return {"reason": "", "relevance": weights["And now?" in prompt_text(body)]}
        return by_last_mark(body)

    server.script = script
    finished = score([TWO_REPLIES], "--relevance", kind, "--trials", 1)
    assert only(finished)["criteria"]["tone"]["levels"]["turn"] == turn
    assert len(server.requests) == 2 * (2 + sum(map(bool, weights)) + 1)


def test_a_model_cannot_rule_a_criterion_out_by_finding_nothing_relevant(score, server):
    server.script = lambda body: {"reason": "", "relevance": 0} if level_of(body) == "turn" else scored(2)
    assert only(score([TWO_REPLIES], "--relevance", "binary"))["criteria"]["tone"]["score"] == 2


def test_the_spread_over_trials_is_the_confidence(score, server):
    scores = {"Is it warm?": cycle([2, 3, 4]), "Does it follow up?": cycle([5])}
    server.script = lambda body: scored(next(scores[criterion_of(body)]))
    grades = only(score([TWO_REPLIES], "--levels", 1))["criteria"]
    assert [[grade[key] for key in ("score", "spread", "confidence")] for grade in grades.values()] == [
        [3, 1, 0.5],
        [5, 0, 1],
    ]
    assert only(score([TWO_REPLIES], "--trials", 1))["criteria"]["tone"]["confidence"] is None


def test_the_audit_is_off_by_default_and_reuses_the_first_scores(score, server):
    server.script = lambda body: scored(2 if "a first grading, which gave 4" in prompt_text(body) else 4)
    plain, audited = score([TWO_REPLIES]), score([TWO_REPLIES], "--audit")
    assert (only(plain)["overall"], only(audited)["overall"]) == (4, 2)
    assert audited.data["calls"] == {"made": 18, "reused": 18, "failed": 0}


def test_one_failed_trial_is_an_error_and_only_it_is_paid_for_again(score, server):
    seen = count()
    server.script = lambda body: (
        Reply(refusal="No.") if criterion_of(body) == "Is it warm?" and next(seen) == 1 else scored(4)
    )
    failed = score([TWO_REPLIES])
    tone, result = only(failed)["criteria"]["tone"], only(failed)
    assert (failed.status, tone["state"], tone["score"], result["overall"]) == (3, "error", None, None)
    assert (failed.data["failures"], result["criteria"]["follow_up"]["score"]) == ({"refusal": 1}, 4)
    assert "the model refused" in failed.data["failure_details"]["refusal"]
    assert "the means leave out some conversations" in failed.stderr
    assert score([TWO_REPLIES]).data["calls"] == {"made": 1, "reused": 17, "failed": 0}


def test_a_score_off_the_scale_is_an_error(score, server):
    server.script = lambda body: scored(0)
    assert score([TWO_REPLIES], "--levels", 1, "--trials", 1).data["failures"] == {"wrong_schema": 2}


def test_the_overall_score_waits_for_every_required_criterion(score):
    waiting = talk("w", "Hello", "Where is it?", first="assistant", status="in_progress")
    going = TWO_REPLIES | {"id": "g", "status": "in_progress"}
    data = score([waiting, going, talk("x", "Hello", "Bye", first="assistant")]).data
    assert [(one["status"], one["overall"]) for one in data["results"]] == [
        ("provisional", 4.25),
        ("withheld", None),
        ("withheld", None),
    ]
    assert data["overall"]["mean"] is None


def test_a_loop_that_the_model_misses_caps_the_score(score):
    looping = talk("l", *["It does not work.", "Please restart your router and try again."] * 3)
    result = only(score([looping], "--levels", 1, rubric="conversation_quality"))
    assert (result["overall"], result["capped"], result["critical_failures"]) == (2, True, ["repeated_turns"])


@pytest.mark.parametrize(("answer", "overall"), [(verdict(True), 2), (Reply(refusal="No."), None)])
def test_a_critical_failure_caps_the_score_and_an_unchecked_one_withholds_it(score, server, answer, overall):
    write("strict.yaml", MANNERS + "critical_failures: {rude: 'Was it rude?'}\n")
    server.script = lambda body: scored(5) if criterion_of(body) else answer
    assert only(score([TWO_REPLIES], rubric="strict.yaml"))["overall"] == overall


def test_an_invented_fact_makes_grounding_apply_with_no_context(score, server):
    invented = talk("i", "You led the payments team at Stripe. What was hardest?", first="assistant")
    grades = only(score([invented], "--trials", 1, rubric="interviewer"))["criteria"]
    assert (grades["evidence_grounding"]["state"], grades["personalization"]["state"]) == (
        "scored",
        "not_applicable",
    )
    assert sum('Turn 1: "You led the payments' in prompt_text(body) for body in server.requests) == 1


def test_a_result_shows_only_its_prefix_after_the_conversation_has_grown(score, cli):
    first = score([talk("a", "Where is my parcel?", "It is late.", status="in_progress")]).data["run"]
    score([TWO_REPLIES])
    old = cli("score", "--run", first, "--show", "a", "--json").data
    assert (old["messages"], len(old["transcript"]), old["scope"]) == (2, 2, "in_progress")
    assert (old["rubric"], old["model"]) == ("manners@1", "scripted")
    assert "And now?" not in cli("score", "--run", first, "--show", "a").stdout
    assert "And now?" in cli("score", "--show", "a").stdout


def test_stored_conversations_are_scored_again_paying_only_for_what_changed(score, cli, server):
    score([TWO_REPLIES])
    write("new.yaml", MANNERS.replace("Is it warm?", "Is it kind?").replace("version: 1", "version: 2"))
    again = cli("score", "new.yaml", "--run", "latest", *on(server), "--json").data
    assert (again["rubric"], again["calls"]) == ("manners@2", {"made": 9, "reused": 9, "failed": 0})
    assert "manners@2" in cli("score", "--run", "latest").stdout


def test_a_graph_runs_conversations_are_scored_against_the_facts_that_it_had(score, cli, server):
    write("context/shop/info/a.md", "The old motto.")
    graph = write("g.yaml", POLITE_AND_DONE.replace("level: L3", "evidence: true"))
    server.script = lambda body: by_last_mark(body) if criterion_of(body) else as_marked(body)
    score([TWO_REPLIES | {"business": "shop"}], "--context", "context", rubric=graph, command="run")
    write("context/shop/info/a.md", "The new motto.")
    cli("context", "add", "context")
    write("seeing.yaml", MANNERS.replace("requires: agent_reply", "evidence: true"))
    server.requests.clear()
    assert cli("score", "seeing.yaml", "--run", "latest", *on(server)).status == 0
    sent = "".join(map(prompt_text, server.requests))
    assert "The old motto." in sent and "The new motto." not in sent


def test_deleting_a_run_or_forgetting_a_conversation_removes_its_scores(score, cli):
    score([TWO_REPLIES], "--trials", 1)
    score([TWO_REPLIES], "--trials", 2)
    assert [run["kind"] for run in cli("runs", "--json").data["runs"]] == ["score", "score"]
    assert answers_stored() == 12
    cli("runs", "delete", "latest")
    assert answers_stored() == 6
    cli("forget", "a")
    assert answers_stored() == 0
    assert cli("score", "--run", "latest").status == 0


def test_the_table_has_no_number_where_nothing_was_scored(score):
    score([talk("o", "Hello there", first="assistant")], "--out", "t.csv")
    rows = pl.read_csv("t.csv").select("criterion", "state", "conversation", "score", "human").rows()
    assert rows == [("tone", "scored", 4, 4, None), ("follow_up", "insufficient_evidence", None, None, None)]


@pytest.mark.parametrize("flags", [(), ("--audit", "--trials", 2)])
def test_a_plan_counts_the_calls_and_makes_none(score, server, flags):
    def plan():
        return score([TWO_REPLIES, LONG], *flags, rubric="conversation_quality", command="plan").data

    planned = plan()
    assert planned["exact"] and planned["tokens"]["input"] and not server.requests
    score([TWO_REPLIES, LONG], *flags, rubric="conversation_quality")
    assert planned["calls"]["needed"] == len(server.requests)
    assert plan()["calls"] == {"needed": 0, "guessed": 0, "reused": len(server.requests)}


def test_a_plan_with_relevance_is_an_upper_bound(score):
    planned = score([TWO_REPLIES], "--relevance", "binary", command="plan").data
    assert (planned["calls"]["needed"], planned["exact"]) == (4 + 18, False)


def test_without_an_endpoint_it_says_so(cli):
    finished = cli("score", "interviewer", write_conversations("c.jsonl", [TWO_REPLIES]))
    assert finished.status == 2
    assert "needs an endpoint" in finished.stderr and "--model" in finished.stderr


@pytest.mark.parametrize("name", ["sample.weight", "Sample_Weight"])
def test_the_mean_follows_the_conversations_sample_weights(score, name):
    marks = {5: 3, 1: 1, 2: 0}
    records = [talk(f"c{n}", "Well?", f"It is worth {n}") | {name: weight} for n, weight in marks.items()]
    score(records)
    with Store(".graph-engine/store.db") as store:
        assert load_scores(store, "latest").mean == 4
