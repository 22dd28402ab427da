import random
from collections import Counter

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import graph_engine
from graph_engine.running.sampling import draw
from tests.support.measuring import chat, write

ONE_RATE = "name: g\nversion: 1\njudges:\n  ok: {column: ok}\nrates:\n  ok: ok\n"


@given(st.lists(st.integers(0, 4), min_size=6, max_size=60), st.integers(0, 9), st.data())
def test_a_larger_sample_contains_a_smaller_one_and_each_stands_for_the_whole(kinds, seed, data):
    strata = {f"c{n}": kind for n, kind in enumerate(kinds)}
    size = data.draw(st.integers(5, len(kinds) - 1))
    small, large = draw(strata, size, seed), draw(dict(reversed(strata.items())), size + 1, seed)
    assert (len(small), small.keys() < large.keys()) == (size, True)
    for kind, count in Counter(kinds).items():
        assert sum(weight for id, weight in small.items() if strata[id] == kind) == pytest.approx(count)


def test_a_sample_too_small_for_its_strata_is_refused():
    with pytest.raises(graph_engine.InputError, match="cannot cover 3 strata"):
        draw({"a": 1, "b": 2, "c": 3}, 2)


def test_a_larger_sample_reuses_the_smaller_ones_verdicts_and_another_seed_picks_others(run):
    records = [chat(f"c{n}") for n in range(40)]
    small, large, other = run(records, sample=10), run(records, sample=15), run(records, sample=10, seed=1)
    assert (large.run.calls.made, large.run.calls.reused, large.run.left_out) == (10, 20, {"not_sampled": 25})
    assert set(other.frame["id"]) != set(small.frame["id"])


def test_a_small_stratum_is_sampled_but_counts_only_for_its_size(project):
    records = [chat(f"c{n}", ok=n >= 2, tier="big" if n >= 2 else "rare") for n in range(100)]
    result = graph_engine.run(write("g.yaml", ONE_RATE), records, sample=5, stratify="tier")
    assert (result.rates["ok"].hits, result.rates["ok"].value) == (4, 0.98)


def covered(samples, truth, **options):
    """The share of the samples, each a frame, whose interval holds the truth."""
    table = pl.concat(frame.with_columns(repeat=n) for n, frame in enumerate(samples))
    table = table.with_columns(id=pl.int_range(pl.len()))
    slices = graph_engine.aggregate(write("g.yaml", ONE_RATE), table, **options).by("repeat")
    return sum(
        low <= truth <= high for low, high in (part.summary.rates["ok"].interval for part in slices)
    ) / len(slices)


@pytest.mark.parametrize(("businesses", "size", "typical"), [(8, 100, 0.8), (60, 80, 0.7), (60, 200, 0.97)])
def test_a_stratified_samples_interval_covers_the_full_runs_rate(project, businesses, size, typical):
    rng = random.Random(businesses + size)
    quality = [rng.betavariate(8 * typical, 8 * (1 - typical)) for _ in range(businesses)]
    owners = rng.choices(range(businesses), [1 / (rank + 1) for rank in range(businesses)], k=1500)
    strata = {f"c{n}": owner for n, owner in enumerate(owners)}
    ok = {id: rng.random() < quality[owner] for id, owner in strata.items()}
    draws = (draw(strata, size, seed) for seed in range(400))
    samples = (
        pl.DataFrame({"ok": [ok[id] for id in one], "sample.weight": list(one.values())}) for one in draws
    )
    assert covered(samples, sum(ok.values()) / len(ok)) >= 0.93


def test_clustered_intervals_cover_where_plain_ones_do_not(project):
    rng = random.Random(1)

    def week():
        chances = [rng.betavariate(3, 1) for _ in range(25)]
        rows = [
            (shop, rng.random() < chance)
            for shop, chance in enumerate(chances)
            for _ in range(rng.randint(5, 30))
        ]
        return pl.DataFrame(rows, ["shop", "ok"], orient="row")

    weeks = [week() for _ in range(400)]
    assert covered(weeks, 0.75) < 0.8
    assert covered(weeks, 0.75, cluster="shop") >= 0.93
