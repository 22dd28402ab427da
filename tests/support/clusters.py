"""Simulated businesses that differ in size, in their rates and in how the judges err on them."""

from pathlib import Path

import numpy as np
import polars as pl

from graph_engine import aggregate, diff
from graph_engine.stats.confusion import compare_ndr, confusion, weighted_share
from graph_engine.stats.corrections import Clusters, Strata, rogan_gladen, stratified

DESIGNS = {
    "20 of 20": [20] * 20,
    "200, 19 of 10": [200] + [10] * 19,
    "500, 19 of 10": [500] + [10] * 19,
    "3 of 200, 17 of 10": [200] * 3 + [10] * 17,
    "Zipf, 20": [200 // rank for rank in range(1, 21)],
    "Zipf, 100": [300 // rank for rank in range(1, 101)],
}
GRAPH = "name: g\nversion: 1\njudges:\n  ok: {column: ok}\nrates:\n  r: ok\n"
SIDE = (
    "name: g\nversion: 1\njudges: {old: {column: old}, new: {column: new}, early: {column: early}}\nrates: "
)
RATE, TPR, FPR, LABELS = 0.7, 0.8, 0.2, 150


class Trials:
    """A row for each trial and a column for each conversation. Each trial draws new businesses.

    A method gives the true figure, and an interval for each trial. `graph` is a file that holds GRAPH.
    """

    def __init__(self, graph, sizes, count, seed=0, cluster="shop"):
        self.cluster = cluster
        self.graph, self.count, self.rng = Path(graph), count, np.random.default_rng(seed)
        self.shop = np.repeat(np.arange(len(sizes)), sizes)
        self.truth = self._draw(7, 3)
        self.said = self._judge(self.truth)

    def _draw(self, yes, no):
        """Yes at a rate of each business's own, which is Beta(yes, no)."""
        rates = self.rng.beta(yes, no, (self.count, self.shop[-1] + 1))[:, self.shop]
        return self.rng.random(rates.shape) < rates

    def _judge(self, truth):
        return np.where(truth, self._draw(8, 2), self._draw(2, 8))

    def _table(self, **columns):
        columns = {"trial": np.arange(self.count)[:, None], "shop": self.shop} | columns
        return pl.DataFrame(
            {name: np.broadcast_to(v, self.truth.shape).ravel() for name, v in columns.items()}
        )

    def _slices(self, kept=True, weights=1.0):
        table = self._table(ok=self.truth, w=weights, kept=kept).filter("kept").with_row_index("id")
        found = aggregate(self.graph, table, cluster=self.cluster, weight="w")
        return RATE, [part.summary.rates["r"].interval for part in found.by("trial")]

    def rate(self):
        return self._slices()

    def slice(self):
        """A topic that is a third of the traffic, and commoner at some businesses."""
        return self._slices(kept=self._draw(2, 4))

    def weighted(self):
        return self._slices(weights=self.rng.lognormal(0, 1, self.truth.shape))

    def _changes(self, table, old="old", new="new"):
        graphs = [self.graph.with_name(name) for name in ("old.yaml", "new.yaml")]
        for graph, rate in zip(graphs, (old, new), strict=True):
            graph.write_text(f"{SIDE}{{r: {rate}}}", encoding="utf-8")
        found = diff(*graphs, verdicts=table.with_row_index("id"), cluster=self.cluster, by="trial")
        return [part.rates["r"].interval for part in found.slices]

    def diff(self):
        """A release breaks a quarter of the successes: nearly all at some businesses, and none at most."""
        after = self.truth & ~self._draw(0.25, 0.75)
        return -RATE / 4, self._changes(self._table(old=self.truth, new=after, early=True))

    def swing(self):
        """A release mends nearly everything at half of the businesses, and breaks it at the others.

        The changes are so large that the margin for unseen changes cannot cover them by itself.
        """
        return 0.5 - RATE, self._changes(self._table(old=self.truth, new=self._draw(0.1, 0.1), early=True))

    def unpaired(self):
        """The new side has other businesses, whose rates are lower and further apart."""
        before = self._table(old=self.truth, new=False, early=True)
        after = self._table(old=False, new=self._draw(0.5, 0.5), early=False, shop=-1 - self.shop)
        sides = "{of: old, among: early}", "{of: new, among: not early}"
        return 0.5 - RATE, self._changes(pl.concat([before, after], how="diagonal"), *sides)

    def corrected(self):
        size, found = len(self.shop), []
        for said, truth in zip(self.said.astype(np.intp), self.truth, strict=True):
            taken, ones = self.rng.choice(size, LABELS, replace=False), np.ones(LABELS)
            clusters = Clusters(self.shop[taken], self.shop, said, np.ones(size))
            strata = Strata(np.bincount(said) / size, size, LABELS / size, said[taken], ones, clusters)
            found.append(stratified(strata, truth[taken], ones > 0).interval)
        return RATE, found

    def _confusions(self):
        return [confusion(*pair, clusters=self.shop) for pair in zip(self.said, self.truth, strict=True)]

    def golden(self):
        """Other businesses' traffic, corrected by the error rates of these. A refusal claims nothing."""
        traffic, ones, found = self._judge(self._draw(7, 3)), np.ones(len(self.shop)), []
        for said, counts in zip(traffic, self._confusions(), strict=True):
            raw = weighted_share(said, ones, self.shop)
            estimate = counts.ndr_interval[0] > 0 and rogan_gladen(raw, counts.tpr, counts.fpr)
            found.append(estimate.interval if estimate else (0, 1))
        return RATE, found

    def tpr(self):
        return TPR, [counts.tpr.interval for counts in self._confusions()]

    def fpr(self):
        return FPR, [counts.fpr.interval for counts in self._confusions()]

    def ndr(self):
        return TPR - FPR, [counts.ndr_interval for counts in self._confusions()]

    def gain(self):
        """The difference in NDR between two judges that are as good as each other, as `fit` reports it."""
        rows = zip(self.said, self._judge(self.truth), self.truth, strict=True)
        return 0, [compare_ndr(*row, clusters=self.shop).interval for row in rows]


KINDS = (
    "rate",
    "slice",
    "weighted",
    "diff",
    "swing",
    "unpaired",
    "corrected",
    "golden",
    "tpr",
    "fpr",
    "ndr",
    "gain",
)
CHANGES = ("diff", "swing", "unpaired")


def coverage_and_width(trials, kind):
    truth, intervals = getattr(trials, kind)()
    low, high = np.transpose(intervals)
    return np.mean((low <= truth) & (truth <= high)), np.mean(high - low)
