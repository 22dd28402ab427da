import numpy as np
import pytest
from scipy.stats import sem, t

from graph_engine.stats.clusters import clustered_size, dominance, jackknife, share_term
from tests.support.clusters import DESIGNS, GRAPH, Trials, coverage_and_width
from tests.support.measuring import write


@pytest.mark.parametrize("kind", ["rate", "slice", "weighted", "corrected", "golden", "ndr", "gain"])
def test_intervals_cover_the_truth_when_one_business_is_far_the_largest(project, kind):
    trials = Trials(write("g.yaml", GRAPH), DESIGNS["200, 19 of 10"], 150)
    assert coverage_and_width(trials, kind)[0] >= 0.93


@pytest.mark.parametrize("kind", ["swing", "unpaired"])
def test_a_change_that_differs_by_business_is_covered_only_when_it_is_clustered(project, kind):
    graph, sizes = write("g.yaml", GRAPH), DESIGNS["3 of 200, 17 of 10"]
    assert coverage_and_width(Trials(graph, sizes, 30), kind)[0] >= 0.93
    assert coverage_and_width(Trials(graph, sizes, 15, cluster=None), kind)[0] < 0.6


@pytest.mark.parametrize("design", ["20 of 20", "500, 19 of 10", "Zipf, 20"])
def test_a_rate_is_covered_whatever_the_sizes(project, design):
    assert coverage_and_width(Trials(write("g.yaml", GRAPH), DESIGNS[design], 1000), "rate")[0] >= 0.93


def test_clusters_of_one_size_have_the_t_interval_of_their_own_rates():
    hits = np.array([3.0, 9, 14, 15, 18, 20])
    margin = jackknife(share_term(hits, np.full(6, 20.0))).margin()
    assert margin == pytest.approx(t.ppf(0.975, 5) * sem(hits / 20))


def test_the_variance_is_that_of_leaving_each_cluster_out():
    hits, sizes = np.array([150.0, 2, 9, 20]), np.array([200.0, 10, 10, 40])
    moves = [np.delete(hits, n).sum() / np.delete(sizes, n).sum() - 181 / 260 for n in range(4)]
    assert jackknife(share_term(hits, sizes)).variance == pytest.approx(np.square(moves).sum() * 3 / 4)


def test_a_cluster_that_a_share_does_not_count_adds_nothing():
    hits, sizes = np.array([5.0, 30, 12]), np.array([40.0, 40, 30])
    assert clustered_size(np.pad(hits, 9), np.pad(sizes, 9), 110) == clustered_size(hits, sizes, 110)
    assert clustered_size(np.array([5.0, 0]), np.array([40.0, 0]), 40) == 0


@pytest.mark.parametrize(
    ("sizes", "dominated"),
    [
        ([500, 10], True),
        ([200] + [10] * 19, True),
        ([30, 20, 25], False),
        ([90], False),
        ([9, 1] * 50, False),
    ],
)
def test_clusters_dominate_only_when_they_are_few_and_far_larger_than_the_rest(sizes, dominated):
    assert bool(dominance(np.array(sizes, float))) is dominated
