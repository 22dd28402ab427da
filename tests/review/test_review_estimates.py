"""Simulated judges and people with known error rates: the estimates must find the truth."""

from collections import Counter
from random import Random

import numpy as np
import polars as pl
import pytest

from graph_engine.api.auditing import fidelity
from graph_engine.api.reviewing import Review
from graph_engine.api.storage import open_store
from graph_engine.audits.fidelity.records import audit_history
from graph_engine.definitions.loading.load import load_graph
from graph_engine.errors import InputError
from graph_engine.review.items import ReviewItem
from graph_engine.review.samples import Design, Sample
from graph_engine.review.workflows import compare_precision, compare_workflows
from graph_engine.store.reviews.samples import Label, Stage
from graph_engine.verdict import Verdict
from tests.support.measuring import chat, write
from tests.support.reviewing import chats, hire, judge_run, saying, work

POLITE = 'name: one\nversion: 1\njudges: {polite: {question: "Is it polite?"}}\nrates: {politeness: polite}\n'


def world(chance, count, rude=0.3):
    """Whether each side finds a conversation rude. Three in ten rude ones fool judge and reviewer alike."""
    for _ in range(count):
        truth = chance.random() < rude
        subtle = truth and chance.random() < 0.3
        judge = not subtle and chance.random() < (0.75 if truth else 0.15)
        human = not subtle and chance.random() < (0.85 if truth else 0.05)
        settled = truth == (chance.random() < 0.9)
        yield {
            "truth": truth,
            "judge": judge,
            "human": human,
            "combined": human if human == judge else settled,
        }


def ndr(rows, side, weight=lambda row: 1):
    def share(truth):
        among = [row for row in rows if row["truth"] == truth]
        return np.average([row[side] for row in among], weights=list(map(weight, among)))

    return share(True) - share(False)


def finished(sample, row, lot):
    def label(stage, side):
        return Label("polite", Verdict.of(not row[side]), stage, "someone", "")

    disputed = row["human"] != row["judge"]
    labels = [label(Stage.FIRST, "human"), *[label(Stage.ESCALATION, "combined")] * disputed]
    labels += [label(Stage.AUDIT, "truth")] * (lot < (0.8 if disputed else 0.25))
    return ReviewItem(
        sample, "", 1.0, 1.0, lot, {"polite": Verdict.of(not row["judge"])}, labels, frozenset()
    )


def test_over_many_samples_each_workflows_ndr_is_unbiased_and_its_interval_covers(project):
    chance, repeats = Random(0), 150
    design = Design(judge=("polite",), audit_disagreements=0.8, audit_agreements=0.25)
    sample = Sample("sample", "run", "", design, load_graph(write("graph.yaml", POLITE)))
    everyone = list(world(chance, 40_000))
    truth = {side: ndr(everyone, side) for side in ("judge", "human", "combined")}
    errors, covered = Counter(), Counter()
    for _ in range(repeats):
        items = [finished(sample, row, chance.random()) for row in chance.sample(everyone, 300)]
        found = compare_workflows(sample, items)["polite"]
        for side, counts in found.workflows.items():
            errors[side] += (counts.ndr - truth[side]) / repeats
            covered[side] += counts.ndr_interval[0] <= truth[side] <= counts.ndr_interval[1]
        low, high = found.differences["combined", "judge"]["ndr"].interval
        covered["difference"] += low <= truth["combined"] - truth["judge"] <= high
    assert max(map(abs, errors.values())) < 0.025
    assert min(covered.values()) >= 0.91 * repeats


def test_the_interval_for_a_difference_in_precision_covers_the_truth():
    rows = list(world(Random(1), 40_000))
    truth, judge, combined = (
        np.array([row[side] for row in rows]) for side in ("truth", "judge", "combined")
    )
    real = truth[combined].mean() - truth[judge].mean()
    parts = np.random.default_rng(0).integers(len(rows), size=(400, 120))
    found = [compare_precision(combined[part], judge[part], truth[part], np.ones(120)) for part in parts]
    assert 0.93 <= np.mean([one.interval[0] <= real <= one.interval[1] for one in found]) < 0.995
    assert all((one.p_value < 0.05) == (one.interval[0] > 0 or one.interval[1] < 0) for one in found)


def labels(rows, ids, side):
    return pl.DataFrame({"id": list(ids), "polite": [not rows[one][side] for one in ids]})


def test_a_stratified_review_of_a_sampled_run_recovers_the_ndrs_and_the_true_rate(project):
    rows = {f"c{n}": row for n, row in enumerate(world(Random(2), 1500))}
    records = [
        chat(id, "not-polite" if row["judge"] else "Hello", half=len(id) % 2) for id, row in rows.items()
    ]
    raw = judge_run(records, POLITE, sample=700, stratify=["half"]).rates["politeness"].value
    with Review() as review:
        hire(review)
        review.sample(
            size=360, stratify=["polite"], equal=True, audit_disagreements=0.9, audit_agreements=0.5
        )
        drawn = review.labels(kind="to_review")["id"]
        review.import_labels(labels(rows, drawn, "human"), rater="ann")
        disputed = [one for one in drawn if rows[one]["human"] != rows[one]["judge"]]
        review.import_labels(labels(rows, disputed, "combined"), stage="escalation", rater="bob")
        review.import_labels(
            labels(rows, review.labels(kind="to_audit")["id"], "truth"), stage="audit", rater="cy"
        )
        report, workflows = review.report().to_dict(), review.compare()["nodes"]["polite"]["workflows"]
        unaudited = fidelity("graph.yaml", run="latest", labels=review.labels(kind="final")).to_dict()
    for side, found in workflows.items():
        assert found["ndr_interval"][0] < ndr(rows.values(), side) < found["ndr_interval"][1], side
    assert report["nodes"]["polite"]["ndr"] == pytest.approx(workflows["judge"]["ndr"])
    true_rate, corrected = np.mean([not row["truth"] for row in rows.values()]), report["rates"]["politeness"]
    assert corrected["interval"][0] < true_rate < corrected["interval"][1] and corrected["raw"] == raw
    inflated = unaudited["nodes"]["polite"]["ndr"] - ndr(rows.values(), "judge")
    assert inflated > 0.1, "without audits, the shared mistakes go unseen"


def test_a_sample_of_a_sampled_run_multiplies_the_weights_once(project):
    """The one big-group conversation that is judged stands for nine, and the judge is wrong on it alone."""
    records = [chat(f"c{n:03}", "Hello", group="big" if n < 9 else f"own{n}") for n in range(12)]
    judge_run(records, sample=4, stratify=["group"])
    with Review() as review:
        hire(review)
        review.sample(audit_agreements=1, audit_disagreements=1)
        for name in ("ann", "bob", "cy"):
            work(name, saying(lambda n: n < 9))
        assert review.compare()["nodes"]["polite"]["workflows"]["judge"]["accuracy"] == pytest.approx(3 / 12)
        assert review.report().to_dict()["nodes"]["polite"]["accuracy"] == pytest.approx(3 / 12)
        review.renew()
        judge_run(review.golden_conversations())
        golden = fidelity("graph.yaml", run="latest", labels=review.golden_labels(), golden=True)
        assert golden.nodes["polite"].counts.accuracy.value == pytest.approx(3 / 12)


def test_a_review_does_not_favour_what_the_runs_own_sample_favoured(project):
    """Lone members of a stratum have any hash, while a big stratum gave the run only its lowest."""
    records = [chat(f"c{n}", "Hello", group="big" if n >= 30 else f"own{n}") for n in range(1500)]
    judge_run(records, POLITE, sample=60, stratify=["group"])
    with Review() as review:
        review.sample(size=30, seed=0)
        assert 9 <= sum(int(one[1:]) < 30 for one in review.labels(kind="to_review")["id"]) <= 21


def test_peoples_fidelity_is_stored_and_is_unmeasurable_once_the_reference_is_mostly_overrides(project):
    judge_run(chats(8))
    with Review() as review, open_store() as store:
        hire(review)
        review.sample(audit_agreements=1, audit_disagreements=1)
        for name, rude in (("ann", {0, 1}), ("bob", {0, 1, 4}), ("cy", {0, 1, 4, 5})):
            work(name, saying(rude.__contains__))

        def history():
            review.report()
            return {point.labeller: point.ndr for point in audit_history(store) if point.name == "polite"}

        assert history() == {"judges": 0.5, "people": 0.5, "combined": 0.75}
        review.import_labels(review.labels(kind="final"), stage="override", rater="eve")
        assert history() == {"judges": None, "people": None, "combined": None}


def test_a_comparison_has_the_weights_and_clusters_of_its_run(project):
    records = [one | {"worth": 1 + n % 3, "shop": n // 4} for n, one in enumerate(chats(24))]
    judge_run(records, weight="worth", cluster="shop")
    with Review() as review:
        hire(review)
        review.sample(audit_agreements=1, audit_disagreements=1)
        for name in ("ann", "bob", "cy"):
            work(name, saying(lambda n: n < 7))
        compared, reported = review.compare()["nodes"]["polite"], review.report().to_dict()["nodes"]["polite"]
    assert compared["workflows"]["judge"]["recall"] == pytest.approx(3 / 13)
    assert compared["workflows"]["judge"]["ndr_interval"] == pytest.approx(reported["ndr_interval"])


def test_a_sample_whose_agreements_all_escaped_audit_gives_no_estimate(project):
    judge_run(chats(8))
    with Review() as review:
        hire(review)
        review.sample(audit_agreements=1e-9, audit_disagreements=1)
        for name in ("ann", "bob", "cy"):
            work(name, saying(lambda n: n < 2))
        for estimate in (review.report, review.compare, review.labels):
            with pytest.raises(InputError, match=r"none of the 6 agreements .* 75% of"):
                estimate()
