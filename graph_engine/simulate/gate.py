"""The gate that passes or fails a version of the simulator."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import polars as pl
from sqlalchemy import update

from graph_engine.conversations.transcript import Conversation, Role, Turn
from graph_engine.definitions.graph import Graph
from graph_engine.errors import did_you_mean, refuse
from graph_engine.logic.decider import Decider
from graph_engine.options.settings import RateOptions
from graph_engine.results.result import Result
from graph_engine.results.summary import Rate
from graph_engine.simulate.outcome import ENDED, REPEAT, SCENARIO, DialogueStatus, Simulation
from graph_engine.simulate.scenarios import Scenario
from graph_engine.stats.proportions import Interval
from graph_engine.store.database import Store
from graph_engine.store.schema import runs
from graph_engine.tables.verdict_table import read_verdicts
from graph_engine.verdict import to_columns

USABLE = "usable"
THRESHOLDS = {"intent_consistency": 0.95, "persona_consistency": 0.9, "comprehensibility": 0.95, USABLE: 0.9}


@dataclass(frozen=True)
class Criterion:
    name: str
    worst: float | None
    """The worst that the unknown verdicts allow. No data fails."""
    limit: float
    at_most: bool = False
    interval: Interval | None = None

    @property
    def passed(self) -> bool:
        if self.worst is None:
            return False
        worst = round(self.worst, 12)  # 0.55 - 0.5 is a little over 0.05.
        return worst <= self.limit if self.at_most else worst >= self.limit


@dataclass(frozen=True)
class SimulatorGate:
    simulation: Simulation
    fidelity: Sequence[Criterion]
    stability: Sequence[Criterion]
    """For each of the agent's rates, its highest repeat less its lowest."""
    agent_run: str | None
    failed_judges: Sequence[str]
    """Why judges' calls failed. Verdicts that are missing alike in every repeat would look stable."""

    @property
    def passed(self) -> bool:
        measured = bool(self.stability) and not self.failed_judges
        return measured and all(one.passed for one in (*self.fidelity, *self.stability))

    def to_dict(self) -> dict[str, Any]:
        criteria = {
            part: {one.name: asdict(one) | {"passed": one.passed} for one in criteria}
            for part, criteria in (("fidelity", self.fidelity), ("stability", self.stability))
        }
        own = {"agent_run": self.agent_run, "failed_judges": list(self.failed_judges), "passed": self.passed}
        return self.simulation.to_dict() | criteria | own


def placeholder_conversation(scenario: Scenario) -> Conversation:
    """Enough of the conversation to come for a run to say whether it could judge it."""
    metadata = scenario.metadata | {SCENARIO: scenario.id, ENDED: "user_done", REPEAT: "1"}
    turns = (Turn(Role.CUSTOMER, scenario.intents[0].said),)
    return Conversation(scenario.id, turns, scenario.business, metadata=metadata)


def set_aside(store: Store, run: str) -> None:
    """As a run of a graph, the gate's would pass for the user's own `latest`."""
    with store.writing() as connection:
        connection.execute(update(runs).where(runs.c.id == run).values(kind="gate"))


def failed_judges(simulation: Simulation, result: Result | None) -> list[str]:
    causes = sorted({one.reason for one in simulation.played if one.standing is DialogueStatus.UNCHECKED})
    if run := result and result.run:
        causes += [f"{cause}: {run.failure_details.get(cause, '')}".rstrip(": ") for cause in run.failures]
    return causes


def thresholds(graph: Graph, given: Mapping[str, float]) -> dict[str, float]:
    known = [*graph.rates, USABLE]
    for name in (limits := THRESHOLDS | dict(given)):
        if name not in known:
            raise refuse(f"{graph.label} has no rate `{name}`", did_you_mean(name, known, ", ".join(known)))
    return limits


def fidelity(simulation: Simulation, decider: Decider, limits: Mapping[str, float]) -> Iterator[Criterion]:
    rates = _audit_rates(simulation, decider)
    for name, limit in limits.items():
        if name == USABLE:
            # Outages count against it too: the simulator cannot be passed on the few conversations left.
            yield Criterion(name, simulation.counts[USABLE] / len(simulation.played), limit)
        elif (rate := rates.get(name)) and rate.bounds:
            yield Criterion(name, rate.bounds[0], limit, interval=rate.interval)
        else:
            yield Criterion(name, None, limit)


def _audit_rates(simulation: Simulation, decider: Decider) -> Mapping[str, Rate]:
    rows = [
        {"id": one.play.id, SCENARIO: one.play.scenario.id} | to_columns(one.audit.verdicts)
        for one in simulation.played
        if one.audit
    ]
    if not rows:
        return {}
    table = read_verdicts(pl.DataFrame(rows, infer_schema_length=None), decider.graph)
    return Result(decider, table, RateOptions(cluster=SCENARIO)).rates


def stability(result: Result, repeats: int, limit: float) -> Iterator[Criterion]:
    """A rate that no repeat has data for is left out. One that only some have fails."""
    summaries = [part.summary for part in result.by(REPEAT)]
    for name in sorted(result.rates):
        rates = [summary.rates[name] for summary in summaries]
        # The bounds are compared too, so that unknown verdicts cannot hide a move.
        readings = [(rate.value, *rate.bounds) for rate in rates if rate.value is not None and rate.bounds]
        if any(rate.bounds for rate in rates):
            spreads = [max(column) - min(column) for column in zip(*readings, strict=True)]
            yield Criterion(name, max(spreads) if len(readings) == repeats else None, limit, at_most=True)
