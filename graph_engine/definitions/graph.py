"""A graph: how verdicts combine into end states and rates."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from graph_engine.definitions.expression import Expression, spell
from graph_engine.definitions.judge import Judge
from graph_engine.errors import Location, Problem
from graph_engine.fingerprint import fingerprint
from graph_engine.verdict import Verdict

Level = Literal["L1", "L2", "L3", "L4", "L5", "aggregate"]
CAUSE_LEVELS: tuple[Level, ...] = ("L3", "L4", "L5")
"""A judge or node at one of these levels is a root cause."""
Counts = Literal["any", "major"]


@dataclass(frozen=True)
class JudgeUse:
    """A judge's place in one graph."""

    judge: Judge
    level: Level | None = None
    assume: Mapping[Verdict, bool] = field(default_factory=dict)
    location: Location | None = field(default=None, compare=False)
    counts: Counts = "any"
    """Which defects make it false."""

    @property
    def meaning(self) -> list[object]:
        # The default is left out, so that it moves no existing fingerprint or lock.
        counts = [] if self.counts == "any" else [self.counts]
        return [self.judge.fingerprint, self.level, dict(self.assume), *counts]

    def with_judge(self, judge: Judge) -> "JudgeUse":
        """Every `no` of a judge without a severity counts."""
        return replace(self, judge=judge, counts=self.counts if judge.severity else "any")


@dataclass(frozen=True)
class Node:
    when: Expression
    level: Level | None = None
    description: str = field(default="", compare=False)
    location: Location | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Rule:
    state: str
    when: Expression
    description: str = field(default="", compare=False)
    location: Location | None = field(default=None, compare=False)


@dataclass(frozen=True)
class RateDefinition:
    of: Expression
    among: Expression | None = None
    better: Literal["higher", "lower"] = "higher"
    description: str = field(default="", compare=False)
    location: Location | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Invariant:
    holds: Expression
    location: Location | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Graph:
    """Every mapping keeps the author's order, which only views use. `rules` is in order of precedence."""

    name: str
    version: int
    judges: Mapping[str, JudgeUse]
    nodes: Mapping[str, Node] = field(default_factory=dict)
    rules: tuple[Rule, ...] = ()
    rates: Mapping[str, RateDefinition] = field(default_factory=dict)
    invariants: Mapping[str, Invariant] = field(default_factory=dict)
    description: str = field(default="", compare=False)
    location: Location | None = field(default=None, compare=False)
    warnings: tuple[Problem, ...] = field(default=(), compare=False)

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}"

    @cached_property
    def states(self) -> tuple[str, ...]:
        """The end states, in the order of their first rules."""
        return tuple(dict.fromkeys(rule.state for rule in self.rules))

    @cached_property
    def asked_as(self) -> Mapping[str, str]:
        """The name that holds each judge's verdict. Of one judge with a severity, that is its first name."""
        first: dict[str, str] = {}
        return {
            name: first.setdefault(use.judge.fingerprint, name) if use.judge.severity else name
            for name, use in self.judges.items()
        }

    @cached_property
    def asked(self) -> Mapping[str, Judge]:
        """The judges that each give a verdict of their own."""
        return {name: self.judges[name].judge for name in self.asked_as.values()}

    @cached_property
    def readers(self) -> Mapping[str, tuple[str, ...]]:
        """For each judge that is asked, all the names that read its verdict."""
        return {one: tuple(name for name in self.judges if self.asked_as[name] == one) for one in self.asked}

    @cached_property
    def with_severity(self) -> tuple[str, ...]:
        return tuple(name for name, judge in self.asked.items() if judge.severity)

    @cached_property
    def counting_major(self) -> tuple[str, ...]:
        """The asked judges whose severity some name reads."""
        return tuple(
            dict.fromkeys(self.asked_as[n] for n, use in self.judges.items() if use.counts == "major")
        )

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint("graph", self.meaning())

    def meaning(self) -> dict[str, Any]:
        """What the graph means, judges included. Its name, version and layout are not part of that."""
        return {
            "judges": {name: use.meaning for name, use in self.judges.items()},
            "nodes": {name: [spell(node.when), node.level] for name, node in self.nodes.items()},
            "rules": [[rule.state, spell(rule.when)] for rule in self.rules],
            "rates": {n: [spell(r.of), r.among and spell(r.among), r.better] for n, r in self.rates.items()},
            "invariants": {name: spell(invariant.holds) for name, invariant in self.invariants.items()},
        }
