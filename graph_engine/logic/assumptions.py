"""From verdicts to the values that a graph reads."""

from collections.abc import Mapping

from graph_engine.definitions.graph import Graph, JudgeUse
from graph_engine.verdict import MINOR, Verdict, VerdictOrMinor, Verdicts, severity_column

Readings = dict[VerdictOrMinor, bool]

JUDGED: Readings = {Verdict.YES: True, Verdict.NO: False, MINOR: False}
ASSUMABLE = (Verdict.NOT_APPLICABLE, Verdict.INSUFFICIENT_EVIDENCE, Verdict.NOT_ASSESSED)


def readings(use: JudgeUse, *, for_bounds: bool = False) -> Readings:
    """The value of each verdict that has one. Bounds assume nothing of what was not assessed."""
    assumed: Readings = {verdict: use.assume[verdict] for verdict in ASSUMABLE if verdict in use.assume}
    if for_bounds:
        assumed.pop(Verdict.NOT_ASSESSED, None)
    return {**JUDGED, MINOR: use.counts == "major", **assumed}


def variable_readings(graph: Graph, judge: str, *, for_bounds: bool = False) -> dict[str, Readings]:
    """The readings of an asked judge's variables, which `Space` describes."""
    uses = [graph.judges[name] for name in graph.readers[judge]]
    own = {use.counts: readings(use, for_bounds=for_bounds) for use in uses}
    if not graph.asked[judge].severity:
        return {judge: own["any"]}
    return {
        judge: own.get("any") or own["major"] | {MINOR: False},
        severity_column(judge): own.get("major") or own["any"] | {MINOR: True},
    }


class VerdictValues:
    """How one graph reads verdicts, for states and values or for bounds."""

    def __init__(self, graph: Graph, *, for_bounds: bool = False) -> None:
        self._variables = [
            (judge, variable, reading)
            for judge in sorted(graph.asked)
            for variable, reading in variable_readings(graph, judge, for_bounds=for_bounds).items()
        ]

    def values(self, verdicts: Verdicts) -> dict[str, bool]:
        """The variables that have a value, by name."""
        return {
            variable: value
            for judge, variable, reading in self._variables
            if (value := reading.get(verdicts.get(judge, Verdict.SKIPPED))) is not None
        }


def assumed_values(graph: Graph, verdicts: Verdicts) -> Mapping[str, bool]:
    """The judges whose value comes from `assume`."""
    said = {name: verdicts.get(graph.asked_as[name]) for name in sorted(graph.judges)}
    return {
        name: graph.judges[name].assume[verdict]
        for name, verdict in said.items()
        if isinstance(verdict, Verdict) and verdict in graph.judges[name].assume
    }
