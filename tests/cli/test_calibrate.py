from pathlib import Path

import polars as pl
import pytest

import graph_engine
from graph_engine.definitions.stored import dump_graph, restore_graph
from tests.support.grading import MANNERS, by_last_mark, talk
from tests.support.measuring import on, write, write_conversations
from tests.support.server import Reply, ScriptedServer

WORTH = {f"c{n}": 1 + n % 4 for n in range(8)}
"""The judge's score of each conversation. People give one point more."""
GATE = """
name: gate
version: 1
judges:
  warm: {grade: {rubric: manners, criterion: tone, at_least: 4}}
  follows: {grade: {rubric: manners, criterion: follow_up, at_least: 3, calibration: none}}
rates: {warmth: warm}
"""


@pytest.fixture
def server():
    with ScriptedServer(lambda body: server.script(body)) as server:
        server.script = by_last_mark
        yield server


@pytest.fixture
def score(cli, server):
    write("judges/rubrics/manners/v1.yaml", MANNERS)
    write_conversations("c.jsonl", [talk(id, f"I am {id}", f"worth {n}") for id, n in WORTH.items()])
    return lambda *flags: cli("score", "manners", "c.jsonl", *on(server), "--json", *flags)


def rate(cli, *flags, rating=lambda worth: worth + 1):
    rows = "".join(f"{id},tone,{rating(worth)}\n" for id, worth in WORTH.items())
    return cli("calibrate", write("r.csv", "id,criterion,human\n" + rows), "--json", *flags)


def tones(finished):
    return [result["criteria"]["tone"]["score"] for result in finished.data["results"]]


def test_the_published_scores_need_a_bias_and_do_not_beat_a_constant(cli, public_data):
    finished = cli("calibrate", public_data / "rubric-scores" / "scores.csv", "--json")
    fit = finished.data["criteria"]["Q0"]
    assert (round(fit["bias"], 3), round(fit["mae"]["none"], 3)) == (-0.458, 0.754)
    assert [round(fit["mae"][name], 2) for name in ("bias", "both", "constant")] == [0.63] * 3
    assert list(fit["tae"]) == ["none", "weights", "bias", "both", "constant"]
    assert "on `Q0` the judge does not beat a constant" in finished.stderr
    assert finished.data["saved"] is None


def test_a_saved_calibration_is_used_by_score_at_no_cost(cli, score):
    score()
    fitted = rate(cli)
    assert (fitted.data["criteria"]["tone"]["bias"], "constant" in fitted.stderr) == (1, False)
    again = score()
    assert tones(again) == [worth + 1 for worth in WORTH.values()]
    assert (again.data["calibration"], again.data["calls"]["made"]) == ("manners@1", 0)
    assert tones(score("--calibration", "none")) == list(WORTH.values())


def test_only_a_new_fit_makes_a_new_version(cli, score):
    score()
    saved = [rate(cli).data["saved"], rate(cli).data["saved"], rate(cli, rating=float).data["saved"]]
    assert saved == [f"calibrations/manners/v{version}.yaml" for version in (1, 1, 2)]
    assert rate(cli, "--no-save").data["saved"] is None


@pytest.mark.parametrize("changed", ["model", "rubric", "`levels` option"])
def test_a_stale_calibration_is_never_applied(cli, score, changed):
    score()
    rate(cli)
    flags = {"model": ("--model", "other"), "`levels` option": ("--levels", 2)}.get(changed, ())
    if changed == "rubric":
        write("judges/rubrics/manners/v1.yaml", MANNERS.replace("Cold", "Icy"))
    stale = score(*flags)
    assert f"is stale: the {changed} changed" in stale.stderr
    assert (tones(stale), stale.data["calibration"]) == (list(WORTH.values()), None)
    assert score(*flags, "--calibration", "manners@1").status == 2


def test_a_judge_that_lost_to_a_constant_is_flagged_whenever_it_is_used(cli, score):
    score()
    rate(cli, rating=lambda worth: 5 - worth)
    assert "did not beat a constant on `tone`" in score().stderr


def test_the_table_of_a_score_run_is_calibrated_once_it_is_filled_in(cli, score):
    score("--out", "t.csv")
    pl.read_csv("t.csv").with_columns(human=pl.col("score") + 0.5).write_csv("t.csv")
    fitted = cli("calibrate", "t.csv", "--json").data
    assert [fit["bias"] for fit in fitted["criteria"].values()] == [0.5, 0.5]
    assert Path(fitted["saved"]).is_file()
    assert "holds people's ratings" in score("--out", "t.csv").stderr
    assert pl.read_csv("t.csv")["human"].null_count() == 0


def test_a_table_from_elsewhere_is_saved_for_the_rubric_and_model_that_are_named(cli, score, server):
    rows = "".join(f"{id},Tone,{worth},{worth + 1}\n" for id, worth in WORTH.items())
    cli(
        "calibrate",
        write("t.csv", "id,criterion,conversation,human\n" + rows),
        "--rubric",
        "manners",
        *on(server),
    )
    assert tones(score())[0] == 2


@pytest.mark.parametrize("changed", ["model", "rubric"])
def test_flags_cannot_pass_a_runs_table_off_as_another_rubrics_or_models(cli, score, server, changed):
    score("--out", "t.csv")
    pl.read_csv("t.csv").with_columns(human=pl.col("score")).write_csv("t.csv")
    words = ["calibrate", "t.csv", "--rubric", "manners", *on(server)]
    assert cli(*words, "--no-save").status == 0
    if changed == "rubric":
        write("judges/rubrics/manners/v1.yaml", MANNERS.replace("Cold", "Icy"))
    finished = cli(*words, *(["--model", "other"] if changed == "model" else []))
    assert (f"with another {changed}" in finished.stderr, Path("calibrations").exists()) == (True, False)


@pytest.mark.parametrize("flags", [("--rubric", "manners", "--model", "m"), ("--scale", "1-5")])
def test_a_level_score_off_the_scale_is_refused(cli, score, flags):
    finished = cli("calibrate", write("t.csv", "id,criterion,turn,human\na,tone,7.5,4\n"), *flags)
    assert "t.csv:2: the `turn` score 7.5 is off the scale 1 to 5" in finished.stderr


def test_numbered_columns_are_more_raters_and_others_like_them_draw_a_warning(cli):
    rows = "".join(f"{id},q,{n},{n},{n + 1},1,fine\n" for id, n in WORTH.items())
    finished = cli(
        "calibrate", write("t.csv", "id,criterion,turn,human,Human 2,human_bo,human_note\n" + rows), "--json"
    )
    assert finished.data["criteria"]["q"]["bias"] == 0.5
    assert ("`human_bo` is not read" in finished.stderr, "human_note" in finished.stderr) == (True, False)


def test_a_calibration_says_that_it_does_not_use_sample_weights(cli):
    rows = "".join(f"{id},q,{n},{n},2\n" for id, n in WORTH.items())
    finished = cli("calibrate", write("t.csv", "id,criterion,turn,human,sample.weight\n" + rows))
    assert "`sample.weight` is not used" in finished.stderr


def test_raters_are_averaged_by_their_confidence_however_the_sheet_was_saved(cli, score):
    score()
    rows = "".join(f"{id};ann;{n},0;High\n\n{id};bo;{n + 1};1\n" for id, n in WORTH.items())
    write("r.csv", "Ratings of March\nID;Rater;Tone;Confidence\n" + rows)
    assert cli("calibrate", "r.csv", "--json").data["criteria"]["tone"]["bias"] == 0.25
    assert cli("calibrate", "r.csv", "--json", "--min-confidence", 2).data["criteria"]["tone"]["bias"] == 0


def test_ratings_on_another_scale_are_rescaled_and_grades_stay_on_the_rubrics(cli, score):
    score()
    assert "--human-scale" in rate(cli, rating=lambda worth: 25 * worth).stderr
    fit = rate(cli, "--human-scale", "0-100", rating=lambda worth: 25 * worth).data["criteria"]["tone"]
    assert (fit["alpha"], fit["bias"], fit["mae"]["both"]) == (25, 25, 0)
    assert tones(score()) == [worth + 1 for worth in WORTH.values()]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("id,criterion,turn,human\na,q,3,good\n", "t.csv:2: `human` is `good`, which is not a number"),
        ("id,criterion,turn\na,q,3\n", "no `human` column"),
        ("id,criterion,turn,human\na,q,3,4\n", "for 3 conversations"),
        ("id,criterion,rater,turn,human\na,q,x,3,4\na,q,x,3,5\n", "t.csv:3: x rates `q` of `a` twice"),
        ("id,criterion,human\na,q,3\n", "no scores to be fitted to"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(cli, table, message):
    finished = cli("calibrate", write("t.csv", table))
    assert finished.status == 2 and message in finished.stderr


def test_a_threshold_judge_uses_the_calibration_and_the_scores_already_paid_for(cli, score, server):
    score()
    rate(cli)
    planned = cli("plan", write("g.yaml", GATE), "c.jsonl", *on(server), "--json").data
    ran = cli("run", "g.yaml", "c.jsonl", *on(server), "--json").data
    assert (ran["rates"]["warmth"]["value"], ran["calls"]["made"], planned["calls"]["needed"]) == (0.5, 0, 0)
    assert "graded 4.00" in " ".join(cli("explain", "latest", "c2", "--json").stdout.split())
    cli("report")
    assert "is graded 4.00" in Path("report.html").read_text(encoding="utf-8")


def test_a_calibration_is_part_of_a_graphs_identity_and_is_stored_with_it(cli, score):
    score()
    rate(cli)
    first = graph_engine.load_graph(write("g.yaml", GATE))
    rate(cli, rating=float)
    assert graph_engine.load_graph("g.yaml").fingerprint != first.fingerprint
    assert restore_graph(dump_graph(first)).fingerprint == first.fingerprint
    pinned = write("p.yaml", GATE.replace("at_least: 4", "at_least: 4, calibration: manners@1"))
    assert graph_engine.load_graph(pinned).fingerprint == first.fingerprint


def test_a_graph_refuses_a_missing_or_stale_calibration_and_the_embedded_model(cli, score, server):
    def refusal(*flags):
        finished = cli("run", write("g.yaml", GATE), "c.jsonl", *flags)
        assert finished.status == 2
        return finished.stderr

    assert "has no calibration" in refusal(*on(server))
    score()
    rate(cli)
    assert "needs an endpoint" in refusal()
    assert "stale: the model changed" in refusal(*on(server), "--model", "other")
    write("judges/rubrics/manners/v1.yaml", MANNERS.replace("Cold", "Icy"))
    assert "stale: the rubric changed" in refusal(*on(server))


def test_what_is_not_scored_is_the_matching_verdict_in_a_graph(cli, score, server):
    graph = write("g.yaml", GATE.replace("at_least: 4", "at_least: 4, calibration: none"))
    unanswered = talk("over", "Hello", "Anyone?", first="assistant")
    records = [unanswered, unanswered | {"id": "going", "status": "in_progress"}, talk("bad", "Hi", "oops")]
    server.script = lambda body: Reply(refusal="No.") if "oops" in str(body) else by_last_mark(body)
    finished = cli("run", graph, write_conversations("d.jsonl", records), *on(server), "--out", "v.csv")
    assert finished.status == 3
    assert pl.read_csv("v.csv").select("id", "warm", "follows").rows() == [
        ("bad", "error", "error"),
        ("going", "yes", "insufficient_evidence"),
        ("over", "yes", "not_applicable"),
    ]


def test_the_report_shows_grades_as_text_with_their_confidence_and_a_calibration_plot(
    cli, score, server, browser
):
    server.script = lambda body: by_last_mark(body) | {"reason": "<img src=x> {{7*7}}"}
    score()
    rate(cli)
    score()
    assert cli("report").status == 0
    page = browser.new_page()
    page.goto(Path("report.html").resolve().as_uri())
    tone = page.locator("#grades .card").first.inner_text()
    assert "3.50" in tone and "Confidence 1.00" in tone and "calibrated" in tone
    assert page.locator("#calibration circle title").all_text_contents()[:2] == [
        "raw 1.00, people 2.00, 2 rated",
        "calibrated 2.00, people 2.00, 2 rated",
    ]
    assert page.locator(".verdict p").first.text_content() == "<img src=x> {{7*7}}"
    page.close()
