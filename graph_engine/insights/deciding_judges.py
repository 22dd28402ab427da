"""Which of a conversation's verdicts to show first, and which of them are faults."""

from collections.abc import Mapping
from typing import Any

from graph_engine.logic.causes import levels
from graph_engine.logic.structure import judges_beneath, names_beneath
from graph_engine.results.deciding import private
from graph_engine.results.result import Result
from graph_engine.verdict import Verdict

Row = Mapping[str, Any]
"""Of `Result.decided`, with `counted_no` for each judge under `private("no", judge)`."""

_FEW = 4


class DecidingJudges:
    def __init__(self, result: Result) -> None:
        self._graph, self._beneath = result.graph, judges_beneath(result.graph)
        self._levelled = bool(levels(result.graph))

    def faults(self, row: Row) -> list[str]:
        """The root causes among the judges or, in a graph with no levels, the defects that were found."""
        found = [
            self._graph.asked_as[name]
            for name, use in self._graph.judges.items()
            if (
                row.get(private("cause", name))
                if self._levelled
                else use.judge.measures == "defect" and row[private("no", name)]
            )
        ]
        return list(dict.fromkeys(found))

    def first(self, row: Row) -> list[str]:
        """The faults, then what the winning rule reads; or, with no end state, what it waits for."""
        faults, rule = self.faults(row), row[private("rule")]
        if row["state"] is None or rule is None:
            read = [name for name in self._graph.asked if row[private("blocking", name)]]
            return list(dict.fromkeys([*faults, *(read or self._graph.asked)]))
        beneath = names_beneath(self._graph.rules[rule].when, self._beneath)
        read = [name for name in self._graph.asked if name in beneath]
        if len(read) > _FEW:
            read = [] if faults else [name for name in read if row[name] == Verdict.NO] or read
        return list(dict.fromkeys([*faults, *read]))
