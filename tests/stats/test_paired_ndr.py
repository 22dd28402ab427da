import pytest

from tests.support.paired_ndr import DESIGNS, coverage


@pytest.mark.parametrize("edit", ["better", "worse", "none"])
@pytest.mark.parametrize("design", DESIGNS)
def test_the_interval_of_a_change_in_ndr_covers_the_truth_and_seldom_overstates_it(design, edit):
    covered, too_high = coverage(design, 100, edit, trials=300)
    assert covered >= 0.92
    assert too_high <= 0.05
