"""From verdicts to the values that a graph reads."""

from collections.abc import Mapping

from graph_engine.definitions.graph import Graph, JudgeUse
from graph_engine.verdict import Verdict

JUDGED = {Verdict.YES: True, Verdict.NO: False}
ASSUMABLE = (Verdict.NOT_APPLICABLE, Verdict.INSUFFICIENT_EVIDENCE, Verdict.NOT_ASSESSED)


def readings(use: JudgeUse, *, for_bounds: bool = False) -> dict[Verdict, bool]:
    """The value of each verdict that has one. Bounds assume nothing of what was not assessed."""
    assumed = {verdict: use.assume[verdict] for verdict in ASSUMABLE if verdict in use.assume}
    if for_bounds:
        assumed.pop(Verdict.NOT_ASSESSED, None)
    return JUDGED | assumed


class VerdictValues:
    """How one graph reads verdicts, for states and values or for bounds."""

    def __init__(self, graph: Graph, *, for_bounds: bool = False) -> None:
        self._judges = {
            name: readings(graph.judges[name], for_bounds=for_bounds) for name in sorted(graph.judges)
        }

    def values(self, verdicts: Mapping[str, Verdict]) -> dict[str, bool]:
        """The judges that have a value, by name."""
        return {
            name: value
            for name, reading in self._judges.items()
            if (value := reading.get(verdicts.get(name, Verdict.SKIPPED))) is not None
        }
