import numpy as np
import pytest

from graph_engine.stats.confusion import compare_ndr
from graph_engine.stats.priority import favouring_rare, priorities, priority_weight
from tests.support.paired_ndr import DESIGNS, coverage


@pytest.mark.parametrize("edit", ["better", "worse", "none"])
@pytest.mark.parametrize("design", DESIGNS)
def test_the_interval_of_a_change_in_ndr_covers_the_truth_and_seldom_overstates_it(design, edit):
    covered, too_high = coverage(design, 100, edit, trials=300)
    assert covered >= 0.92
    assert too_high <= 0.05


@pytest.mark.parametrize("recall", [0.7, 0.9])
def test_it_covers_where_labels_favour_the_old_judges_verdicts_of_a_rare_defect(recall):
    covered = []
    for seed in range(200):
        chance = np.random.default_rng([seed, 1])
        truth = chance.random(2000) < 0.05
        old, new = (chance.random(2000) < np.where(truth, found, 0.03) for found in (0.7, recall))
        shares = favouring_rare([old])
        drawn = priorities(shares, seed)
        *taken, following = np.argsort(-drawn)[:101]
        weights = [priority_weight(share, drawn[following]) for share in shares[taken]]
        low, high = compare_ndr(new[taken], old[taken], truth[taken], weights).interval
        covered.append(low <= recall - 0.7 <= high)
    assert np.mean(covered) >= 0.92
