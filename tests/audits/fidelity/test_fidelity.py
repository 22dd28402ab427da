import numpy as np
import polars as pl
import pytest

from graph_engine.api.auditing import fidelity
from graph_engine.errors import InputError
from tests.support.auditing import ONE, table, traffic
from tests.support.measuring import POLITE_AND_DONE, write


@pytest.fixture
def small(project):
    return write("small.yaml", POLITE_AND_DONE)


@pytest.fixture
def one(project):
    return write("one.yaml", ONE)


def test_the_public_judge_audit_gives_its_published_counts(one, public_data):
    folder = public_data / "judge-audit"
    found = fidelity(one, verdicts=folder / "verdicts.csv", labels=folder / "labels.csv").to_dict()
    node = found["nodes"]["task_passed"]
    assert [node[count] for count in ("tp", "fn", "fp", "tn")] == [115, 45, 42, 76]
    assert round(node["ndr"], 3) == 0.363
    assert found["rates"]["passed"]["corrected"] == pytest.approx(118 / 278)


def test_the_positive_class_follows_what_a_judge_measures(small):
    verdicts = table(polite=["no", "yes", "error"], done=["no", "yes", "yes"])
    nodes = fidelity(small, verdicts=verdicts, labels=table(polite=["no"] * 3, done=["no"] * 3)).nodes
    assert (nodes["polite"].counts.tp, nodes["polite"].counts.fn, nodes["polite"].unknown) == (1, 1, 1)
    assert (nodes["done"].counts.tn, nodes["done"].counts.fp) == (1, 2)
    assert (nodes["rude"].counts.tp, nodes["rude"].derived) == (1, True)


def test_end_states_settle_the_judges_and_rates_that_they_imply_and_no_others(small):
    verdicts = table(polite=["yes", "yes", "yes", "no"], done=["yes"] * 4)
    found = fidelity(small, verdicts=verdicts, labels=table(State=["Resolved", "dropped", "rude", "rude"]))
    assert found.nodes["polite"].counts.ndr == 0.5
    assert "done" not in found.nodes
    assert [rate.correction.value for rate in found.rates.values()] == pytest.approx([0.5, 0.5])


def test_a_rate_that_the_labels_leave_open_gets_an_interval_and_no_figure(small):
    verdicts = table(polite=["yes"] * 40, done=["yes", "no"] * 20)
    rate = fidelity(small, verdicts=verdicts, labels=table(done=["yes", "no"] * 20)).rates["resolution"]
    assert (rate.correction.value, rate.ndr, rate.correction.interval) == (None, None, (0, 1))
    assert "leave it open" in rate.correction.reason


def test_a_random_sample_corrects_a_biased_rate_whose_unknown_verdicts_hide_failures(one):
    verdicts, labels = traffic()
    hidden = ~labels["task_passed"] & pl.Series(np.arange(4000) % 2 == 0)
    verdicts = verdicts.with_columns(pl.when(~hidden).then("task_passed"))
    found = fidelity(one, verdicts=verdicts, labels=labels.sample(600, seed=1))
    low, high = found.rates["passed"].correction.interval
    assert found.rates["passed"].raw < low < 0.8 < high < low + 0.06
    assert found.nodes["task_passed"].unknown > 0
    [warning] = found.warnings
    assert "NDR may be biased: task_passed" in warning


def test_as_many_labels_as_are_said_to_be_needed_give_that_precision(one):
    verdicts, labels = traffic()
    first = fidelity(one, verdicts=verdicts, labels=labels.sample(200, seed=1), precision="2.5%")
    more = labels.sample(first.rates["passed"].labels_needed, seed=2)
    low, high = fidelity(one, verdicts=verdicts, labels=more).rates["passed"].correction.interval
    assert (high - low) / 2 == pytest.approx(0.025, rel=0.15)


def test_labels_picked_by_verdict_draw_a_warning_until_they_have_weights(one):
    verdicts, labels = traffic()
    passed = verdicts["task_passed"]
    weights = np.where(passed, passed.sum(), (~passed).sum()) / 400
    labels = labels.with_columns(pl.Series("sample.weight", weights))
    picked = pl.concat([labels.filter(side).sample(400, seed=1) for side in (passed, ~passed)])
    [warning] = fidelity(one, verdicts=verdicts, labels=picked[:, :2]).warnings
    assert "not a random sample" in warning and "wrong for one picked by verdict" in warning
    weighted = fidelity(one, verdicts=verdicts, labels=picked)
    assert not weighted.warnings
    assert weighted.nodes["task_passed"].counts.tpr.value == pytest.approx(0.7, abs=0.06)


def test_labels_of_only_the_flagged_conversations_correct_nothing(one):
    verdicts, labels = traffic()
    found = fidelity(one, verdicts=verdicts, labels=labels.filter(~verdicts["task_passed"])).rates["passed"]
    assert found.correction.value is None
    assert found.correction.interval[0] < 0.8 < found.correction.interval[1]


@pytest.mark.parametrize(
    ("tpr", "reason"), [(0.7, None), (0.2, "cannot be told from zero"), (0.02, "below zero")]
)
def test_a_golden_set_corrects_a_rate_only_where_ndr_is_above_zero(one, tpr, reason):
    verdicts, labels = traffic(tpr=tpr)
    golden = labels.group_by("task_passed").head(200)
    found = fidelity(one, verdicts=verdicts, labels=golden, golden=True).to_dict()["rates"]["passed"]
    if reason:
        assert found["corrected"] is None and reason in found["reason"]
    else:
        assert found["method"] == "rogan_gladen" and found["interval"][0] < 0.8 < found["interval"][1]


@pytest.mark.parametrize("golden", [False, True])
def test_labels_of_every_conversation_give_the_labels_rate(one, golden):
    verdicts, labels = traffic(100)
    correction = fidelity(one, verdicts=verdicts, labels=labels, golden=golden).rates["passed"].correction
    assert (correction.value, *correction.interval) == pytest.approx((0.8, 0.711, 0.867), abs=1e-3)


def test_the_judge_whose_errors_cost_a_rate_most_is_ranked_first(project):
    graph = write(
        "g.yaml", "{name: g, version: 1, judges: {a: {question: A}, b: {question: B}}, rates: {r: a and b}}"
    )
    labels = table(a=[False] * 10 + [True] * 30, b=[True] * 10 + [False] * 10 + [True] * 20)
    verdicts = table(a=[False] * 9 + [True] * 31, b=[True] * 16 + [False] * 4 + [True] * 20)
    ranking = fidelity(graph, verdicts=verdicts, labels=labels).ranking["r"]
    assert [(one.judge, round(one.gain, 6)) for one in ranking] == [("b", 0.3), ("a", 0.05)]


def test_raters_vote_and_their_agreement_is_reported(one):
    rows = [("c00000", "x", "no"), ("c00000", "y", "no"), ("c00000", "z", "yes"), ("c00001", "x", "yes")]
    rows += [("c00001", "y", "yes"), ("c00002", "x", "yes"), ("c00002", "y", "no"), ("other", "x", "no")]
    labels = pl.DataFrame(rows, ["id", "rater", "task_passed"], orient="row")
    found = fidelity(one, verdicts=table(task_passed=["no", "yes", "no"]), labels=labels)
    score = found.nodes["task_passed"]
    assert (score.counts.tp, score.counts.tn, score.counts.size, score.alpha) == (1, 1, 2, 0)
    assert found.unmatched == ["other"]
    assert any("tie" in warning and "c00002" in warning for warning in found.warnings)


def test_labels_that_contradict_one_another_are_named(small):
    labels = table(state=["resolved", "rude"], polite=["no", "no"])
    found = fidelity(small, verdicts=table(polite=["no", "no"], done=["no", "no"]), labels=labels)
    assert "contradict" in found.warnings[0] and "c00000" in found.warnings[0]


def test_a_gate_counts_unknown_verdicts_as_wrong(one):
    verdicts, labels = table(task_passed=["no", "error", "yes"]), table(task_passed=["no", "no", "yes"])
    assert fidelity(one, verdicts=verdicts, labels=labels, min_ndr=0.5).passed
    assert not fidelity(one, verdicts=verdicts, labels=labels, min_ndr={"passed": 0.6}).passed


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ("id,task_passed\nc00000,maybe", "labels.csv:2: `maybe`"),
        ("id,task_pased\nc00000,yes", "did you mean `task_passed`"),
        ("id,task_passed\nc00000,yes\nc00000,no", "labels.csv:3: the id `c00000` is also used"),
        ("id,rater,task_passed\nc00000,x,yes\nc00000,X,no", "labels `c00000` twice"),
        ("id,task_passed,sample.weight\nc00000,yes,0", "no usable `sample.weight`"),
        ("id,task_passed\nelse,yes", "no complete conversation has both"),
    ],
)
def test_a_bad_label_table_is_refused_with_its_cause(one, labels, message):
    with pytest.raises(InputError, match=message):
        fidelity(one, verdicts=table(task_passed=["yes"]), labels=write("labels.csv", labels))


def test_intervals_cover_the_truth_with_few_clusters_that_differ_in_their_rates_and_errors(one):
    rng, shop, covered = np.random.default_rng(0), np.arange(1200) % 4, np.zeros(2)
    for _ in range(100):
        failed = rng.random(1200) < rng.beta(3, 7, 4)[shop]
        flagged = rng.random(1200) < np.where(failed, rng.beta(3.5, 1.5, 4)[shop], rng.beta(1, 4, 4)[shop])
        verdicts, labels = table(task_passed=~flagged, shop=shop), table(task_passed=~failed).head(400)
        found = fidelity(one, verdicts=verdicts, labels=labels, cluster="shop")
        rate, ndr = found.rates["passed"].correction.interval, found.nodes["task_passed"].counts.ndr_interval
        covered += rate[0] <= 0.7 <= rate[1], ndr[0] <= 0.5 <= ndr[1]
    assert covered.min() >= 92


def test_one_cluster_tells_nothing_of_others(one):
    verdicts, labels = traffic(400)
    found = fidelity(one, verdicts=verdicts.with_columns(shop=1), labels=labels.head(100), cluster="shop")
    assert found.rates["passed"].correction.interval == (0, 1)
    assert found.rates["passed"].labels_needed is None
