"""Which change makes two graphs disagree on one pattern of verdicts."""

from collections.abc import Iterator, Mapping, Sequence

from graph_engine.definitions.expression import And, AtLeast, Expression, Name, Not, Or
from graph_engine.logic.assumptions import VerdictValues
from graph_engine.logic.changes import (
    Change,
    assumption_change,
    judge_change,
    node_change,
    rate_change,
    rule_change,
)
from graph_engine.logic.circuit import Circuit
from graph_engine.logic.diagrams import Diagram
from graph_engine.logic.forcing import Forcing
from graph_engine.logic.versions import Versions
from graph_engine.verdict import Verdict, Verdicts, severity_column

STATE = ""
"""Stands for the end state among the names of rates."""


def responsible(versions: Versions, verdicts: Verdicts) -> tuple[Change, ...]:
    found = [*_blame(versions, verdicts, for_bounds=False), *_blame(versions, verdicts, for_bounds=True)]
    # A rate that only one graph has differs on every pattern, so it would drown the other reasons.
    return tuple(dict.fromkeys(found or (rate_change(versions, name) for name in versions.lone_rates)))


def _blame(versions: Versions, verdicts: Verdicts, *, for_bounds: bool) -> Iterator[Change]:
    """Goes from the old results to the new in steps: first the logic, then one assumption at a time."""
    old, new = versions.old, versions.new
    old_values, new_values = (
        VerdictValues(s.graph, for_bounds=for_bounds).values(verdicts) for s in (old, new)
    )
    before, after = _results(old, old_values), _results(new, new_values)
    own = {*old.graph.asked, *map(severity_column, old.graph.with_severity)}
    values = old_values | {name: value for name, value in new_values.items() if name not in own}
    for result in versions.shared_rates if for_bounds else [STATE, *versions.shared_rates]:
        if before[result] != after[result]:
            if _results(new, values)[result] != before[result]:
                yield from _logic(versions, result, values)
            yield from _assumptions(versions, result, verdicts, values, new_values)


def _results(circuit: Circuit, values: Mapping[str, bool]) -> dict[str, object]:
    left = circuit.space.given(values)
    return {STATE: circuit.state(left), **circuit.possible_outcomes(left)}


def _assumptions(
    versions: Versions,
    result: str,
    verdicts: Verdicts,
    values: Mapping[str, bool],
    new_values: Mapping[str, bool],
) -> Iterator[Change]:
    for judge in sorted(versions.new.graph.asked):
        names = versions.space.variables_of[judge]
        stepped = {name: value for name, value in values.items() if name not in names}
        stepped |= {name: new_values[name] for name in names if name in new_values}
        if (
            stepped != values
            and _results(versions.new, values)[result] != _results(versions.new, stepped)[result]
        ):
            yield from _edited_assumptions(versions, judge, Verdict(verdicts[judge]))
        values = stepped


def _edited_assumptions(versions: Versions, judge: str, verdict: Verdict) -> list[Change]:
    """Where none was edited, it is the names that read the verdict, or what they count, that differ."""
    old, new = versions.old.graph, versions.new.graph
    names = sorted({*old.readers[judge], *new.readers[judge]})
    shared = [name for name in names if name in old.judges and name in new.judges]
    edited = [n for n in shared if old.judges[n].assume.get(verdict) != new.judges[n].assume.get(verdict)]
    return [assumption_change(name, verdict, old.judges[name], new.judges[name]) for name in edited] or [
        judge_change(versions, name)
        for name in names
        if name not in shared or versions.old.named[name] != versions.new.named[name]
    ]


def _logic(versions: Versions, result: str, values: Mapping[str, bool]) -> Iterator[Change]:
    """Fills in the unknowns so that the graphs disagree, and follows the disagreement to its source."""
    space = versions.space
    differs = versions.states_differ() if result == STATE else versions.rate_differs(result)
    filling = Forcing(space).smallest(space.given(values)(differs)) or {}
    trail = _DifferenceWalk(versions, {**dict.fromkeys(space.names, True), **filling, **values})
    return trail.state() if result == STATE else trail.rate(result)


class _DifferenceWalk:
    """Descends through what differs between the graphs when every judge has a value."""

    def __init__(self, versions: Versions, values: Mapping[str, bool]) -> None:
        self._versions, self._old, self._new = versions, versions.old, versions.new
        self._left = versions.space.given(values)
        self._seen: set[str] = set()

    def state(self) -> Iterator[Change]:
        versions = self._versions
        old, carried, new = map(self._winner, (self._old.holds, versions.carried_holds, self._new.holds))
        if old != carried:
            first = min(index for index in (old, carried) if index is not None)
            yield from self._inherited(self._old.graph.rules[first].when)
        if _state_of(self._old, carried) != _state_of(self._new, new):
            for pair in versions.rule_pairs:
                involved = (carried is not None and pair.old == carried) or (
                    new is not None and pair.new == new
                )
                if involved and not pair.kept:
                    yield rule_change(versions, pair)

    def rate(self, name: str) -> Iterator[Change]:
        rate = self._old.graph.rates[name]
        old, carried, new = self._old.rates[name], self._new.outcomes_of(rate), self._new.rates[name]
        if any(self._differ(old[outcome], carried[outcome]) for outcome in old):
            among_moved = rate.among and self._differ(
                self._old.diagram(rate.among), self._new.diagram(rate.among)
            )
            yield from self._inherited(rate.among if rate.among and among_moved else rate.of)
        if any(self._differ(carried[outcome], new[outcome]) for outcome in old):
            yield rate_change(self._versions, name)

    def _inherited(self, expression: Expression) -> Iterator[Change]:
        """Why an old expression changes its value when its names take their new meanings."""
        if not self._differ(self._old.diagram(expression), self._new.diagram(expression)):
            return
        match expression:
            case Name(name) if name not in self._seen:
                self._seen.add(name)
                yield from self._named(name)
            case Not(term):
                yield from self._inherited(term)
            case And(terms) | Or(terms) | AtLeast(_, terms):
                for term in terms:
                    yield from self._inherited(term)

    def _named(self, name: str) -> Iterator[Change]:
        old, new = self._old, self._new
        if name in old.states and name in new.states:
            yield from self.state()
        elif name in old.definitions and not self._differ(
            new.diagram(old.definitions[name]), new.named[name]
        ):
            yield from self._inherited(old.definitions[name])
        elif name in old.graph.nodes or name in new.graph.nodes:
            yield node_change(self._versions, name)
        else:
            yield judge_change(self._versions, name)

    def _winner(self, holds: Sequence[Diagram]) -> int | None:
        return next((index for index, where in enumerate(holds) if self._left(where).valid()), None)

    def _differ(self, one: Diagram, other: Diagram) -> bool:
        return self._left(one) != self._left(other)


def _state_of(circuit: Circuit, rule: int | None) -> str | None:
    return None if rule is None else circuit.graph.rules[rule].state
