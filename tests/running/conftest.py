import pytest

import graph_engine
from tests.support.measuring import POLITE_AND_DONE, write


@pytest.fixture
def run(project, server):
    """`graph_engine.run` on the scripted server, with a graph given as text."""

    def run_graph(records, graph=POLITE_AND_DONE, **options):
        chosen = {"model": "scripted", "base_url": server.url} | options
        return graph_engine.run(write("graph.yaml", graph), records, **chosen)

    return run_graph
