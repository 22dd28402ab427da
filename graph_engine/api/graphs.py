"""Graphs, loaded and proved to reach an end state."""

from pathlib import Path

from graph_engine.definitions.graph import Graph
from graph_engine.definitions.loading import load
from graph_engine.logic.decider import Decider
from graph_engine.logic.proofs import require_sound

GraphSource = str | Path | Graph


def load_graph(graph: str | Path) -> Graph:
    """The graph at a path, or named `name@version` or `name`. Raises `InputError` with every problem."""
    return decider_for(graph).graph


def decider_for(graph: GraphSource) -> Decider:
    decider = Decider(graph if isinstance(graph, Graph) else load.load_graph(graph))
    require_sound(decider)
    return decider
