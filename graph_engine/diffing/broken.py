"""The cases that went from good to bad, and the limit on them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

import polars as pl

from graph_engine.logic.decision import Outcome
from graph_engine.results.outcomes import case_of, good_and_bad, outcome
from graph_engine.results.reasons import judges_reasons
from graph_engine.results.result import Result
from graph_engine.store.database import Store
from graph_engine.tables.columns import COMPLETE

Status = Literal["pass", "fail", "inconclusive"]
Losses = Mapping[str, Mapping[str, int]]
"""For each side that lost conversations, how many by cause."""

KINDS = ("broken", "unknown", "outside", "flaky", "fixed")


@dataclass(frozen=True)
class Case:
    """A conversation or, where it has repeats, all of them."""

    id: str
    old: tuple[int, int]
    """How many repeats went well, and of how many."""
    new: tuple[int, int]
    conversation: str
    """The new side's conversation that `reasons` are of."""
    reasons: tuple[str, ...]


@dataclass(frozen=True)
class BrokenGate:
    rate: str
    limit: int
    compared: int
    """The cases that are known to be good or bad on both sides."""
    broken: Sequence[Case] = ()
    """Always good, and then never."""
    unknown: Sequence[Case] = ()
    """Good, and then unknown: they may be broken."""
    outside: Sequence[Case] = ()
    """Good, and then no longer counted by the rate."""
    flaky: Sequence[Case] = ()
    """Both good and bad on one side."""
    fixed: Sequence[Case] = ()
    worse: bool = False
    """Whether the rate got worse by more than chance, which flakiness then cannot excuse."""
    unmeasured: bool = False
    lost: Losses = field(default_factory=dict)
    lenient: bool = False
    """Whether it passes when it is inconclusive."""

    slice = None
    whole = False

    @property
    def _lacks_verdicts(self) -> bool:
        return self.unmeasured or not self.compared or len(self.broken) + len(self.unknown) > self.limit

    @property
    def status(self) -> Status:
        if self.lost or len(self.broken) > self.limit:
            return "fail"
        at_most = len(self.broken) + len(self.unknown) + len(self.outside)
        unsure = self._lacks_verdicts or at_most > self.limit or (self.flaky and self.worse)
        return "inconclusive" if unsure else "pass"

    @property
    def passed(self) -> bool:
        allowed = self.lenient and not self._lacks_verdicts
        return self.status == "pass" or (self.status == "inconclusive" and allowed)

    def to_dict(self) -> dict[str, Any]:
        own = {"rate": self.rate, "kind": "max_broken", "limit": self.limit, "slice": None, "whole": False}
        cases = {kind: [asdict(case) for case in getattr(self, kind)] for kind in KINDS}
        return own | {"status": self.status, "passed": self.passed, "compared": self.compared} | cases


def broken_gate(old: Result, new: Result, rate: str, limit: int, store: Store | None) -> BrokenGate:
    cases = _cases(old, rate).join(_cases(new, rate), on="case", suffix="_new").sort("case")
    changed = cases.with_columns(kind=_kind()).drop_nulls("kind")
    reasons = judges_reasons(
        store, new, rate, changed.filter(pl.col("kind") != "fixed")["example_new"].to_list()
    )
    found: dict[str, Any] = {kind: [] for kind in KINDS}
    for row in changed.iter_rows(named=True):
        was, now = ((row["good" + side], row["repeats" + side]) for side in ("", "_new"))
        example = row["example_new"]
        found[row["kind"]].append(Case(row["case"], was, now, example, reasons.get(example, ())))
    known = [pl.col("good" + side) + pl.col("bad" + side) > 0 for side in ("", "_new")]
    return BrokenGate(rate, limit, cases.filter(*known).height, **found)


def _cases(result: Result, rate: str) -> pl.DataFrame:
    good, bad = good_and_bad(result.graph, rate)
    rows = result.decided().filter(COMPLETE).collect()
    assumed, possible = outcome(rate), outcome(rate, "bounds")
    return rows.group_by(case_of(rows.columns)).agg(
        repeats=pl.len(),
        good=(assumed == good).sum(),
        bad=(assumed == bad).sum(),
        surely_good=(possible == good).sum(),
        outside=(assumed == Outcome.OUTSIDE.value).sum(),
        example=pl.col("id").sort_by(assumed != bad, possible == good, "id").first(),
    )


def _kind() -> pl.Expr:
    good, bad, good_new, bad_new = (pl.col(name) > 0 for name in ("good", "bad", "good_new", "bad_new"))
    # An assumption must not hide that a verdict which was known is not assessed any more.
    unassessed = (pl.col("surely_good") > 0) & (pl.col("surely_good_new") == 0)
    return (
        pl.when((good & bad) | (good_new & bad_new))
        .then(pl.lit("flaky"))
        .when(good & bad_new)
        .then(pl.lit("broken"))
        .when(bad & good_new)
        .then(pl.lit("fixed"))
        .when(good & (pl.col("outside_new") == pl.col("repeats_new")))
        .then(pl.lit("outside"))
        .when(good & (~good_new | unassessed))
        .then(pl.lit("unknown"))
    )
