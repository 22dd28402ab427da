import numpy as np
import pytest

from graph_engine.api.graphs import decider_for
from graph_engine.audits.fidelity.changes import ndr_change, score_all
from graph_engine.audits.fidelity.sample import Sample
from graph_engine.options.settings import RateOptions
from graph_engine.results.result import decide_table
from graph_engine.tables.labels import read_labels
from tests.support.auditing import ONE, table
from tests.support.measuring import write

TRUTH = np.arange(200) % 2 == 0
RIGHT = np.where(TRUTH, "yes", "no")
WRONG = np.where(TRUTH, "no", "yes")
HARD = np.arange(200) < 40


@pytest.fixture
def change(project):
    decider = decider_for(write("one.yaml", ONE))

    def between(old, new, **design):
        labels = read_labels(table(task_passed=TRUTH, **design), decider.graph)
        sides = [
            Sample(decide_table(decider, table(task_passed=v), RateOptions()), labels) for v in (old, new)
        ]
        return ndr_change(*(score_all(side)["task_passed"] for side in sides), sides[1])

    return between


def test_mended_verdicts_are_a_gain_and_are_listed(change):
    found = change(np.where(HARD, WRONG, RIGHT), RIGHT)
    assert (found.old, found.new, found.delta) == pytest.approx((0.6, 1, 0.4))
    assert (found.fixed, found.broken, found.fixed_ids[0], found.reading) == (40, 0, "c00000", "better")


def test_a_judge_does_not_gain_by_failing_on_the_hard_conversations(change):
    found = change(np.where(HARD, WRONG, RIGHT), np.where(HARD, "error", RIGHT))
    assert (found.delta, found.fixed, found.reading) == (pytest.approx(0.4), 0, "unclear")


def test_the_labels_weights_and_clusters_count(change):
    old = np.where(HARD, WRONG, RIGHT)
    assert change(old, RIGHT, **{"sample.weight": np.where(HARD, 4, 1)}).delta == pytest.approx(1)
    assert change(old, RIGHT, **{"sample.cluster": np.arange(200) // 40}).reading == "unclear"
