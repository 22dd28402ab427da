"""What `check` found in a graph."""

from dataclasses import dataclass
from typing import Any

from graph_engine.definitions.graph import Graph
from graph_engine.errors import Problem
from graph_engine.logic.proofs import Overlap


@dataclass(frozen=True)
class CheckResult:
    graph: Graph | None
    """None where it could not be loaded, or is too tangled to prove."""
    problems: tuple[Problem, ...]
    """Warnings among them."""
    overlaps: tuple[Overlap, ...] = ()

    @property
    def ok(self) -> bool:
        return all(problem.warning for problem in self.problems)

    def to_dict(self) -> dict[str, Any]:
        graph = self.graph
        return {
            "ok": self.ok,
            "problems": [problem.to_dict() for problem in self.problems],
            "graph": graph and graph.label,
            "fingerprint": graph and graph.fingerprint,
            "overlaps": [
                {
                    "rules": [one.earlier + 1, one.later + 1],
                    "states": graph and [graph.rules[one.earlier].state, graph.rules[one.later].state],
                    "witness": dict(one.witness),
                }
                for one in self.overlaps
            ],
        }
