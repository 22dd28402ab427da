import random

import pytest

from graph_engine.errors import InputError
from graph_engine.improving.split import require_enough, split_labels
from tests.support.improving import labelled, simulate


def parts_of(split):
    return {one.digest: part for part, ones in split.parts.items() for one in ones}


def test_each_part_gets_its_share_of_each_label_in_whatever_order_they_come():
    ones = [labelled(n, n >= 20) for n in range(100)]
    split = split_labels(ones, {})
    counts = {part: (sum(not one.label for one in own), len(own)) for part, own in split.parts.items()}
    assert counts == {"learn": (6, 30), "choose": (6, 30), "test": (8, 40)}
    assert split_labels(random.Random(0).sample(ones, 100), {}) == split


def test_a_cluster_and_the_copies_of_a_transcript_stay_together():
    ones = [labelled(n, n % 3 > 0, n // 4, "Same words" if n in (1, 50, 99) else None) for n in range(100)]
    parts = parts_of(split_labels(ones, {}))
    assert len({(one.cluster, parts[one.digest]) for one in ones}) == 25
    assert len(set(parts.values())) == 3


def test_more_labels_move_no_conversation_to_another_part():
    ones = [labelled(n, n % 2 == 0) for n in range(150)]
    before = parts_of(split_labels(ones[:60], {}))
    after = split_labels(ones, before)
    assert before.items() <= parts_of(after).items()
    assert len(after.test) == 60


def test_a_cluster_with_a_conversation_that_was_learnt_from_is_never_tested_on():
    ones = [labelled(n, True, 0) for n in range(3)]
    assert split_labels(ones, {ones[0].digest: "test", ones[1].digest: "learn"}).learn == ones


def test_the_number_of_labels_that_is_asked_for_is_enough():
    with pytest.raises(InputError, match=r"30 yes and 10 no(?s:.*)5 more `no`: about 20 more labels"):
        require_enough(split_labels([labelled(n, n % 4 > 0) for n in range(40)], {}), "helped", 0)
    require_enough(split_labels([labelled(n, n % 4 > 0) for n in range(60)], {}), "helped", 0)


@pytest.mark.parametrize("cluster", [1, 2])
def test_where_no_rewrite_helps_a_gain_is_seldom_called_real(cluster):
    written, real = simulate(150, cluster=cluster)
    assert real <= 0.05 < written


def test_a_large_gain_is_nearly_always_called_real():
    assert simulate(30, labels=200, rewrites_error=0.02)[1] > 0.9
