"""What the embedded model could not do for a run."""

from collections.abc import Iterator

from graph_engine.definitions.graph import Graph
from graph_engine.judging.descriptions import is_embedded
from graph_engine.resources import SHIPPED
from graph_engine.results.run_info import RunInfo


def screened(graph: Graph, run: RunInfo | None) -> list[str]:
    """The graph's judges that were put to the embedded model."""
    models = filter(is_embedded, run.models.values()) if run else ()
    put = {name for model in models for name in model.get("judges", ())}
    return [name for name in graph.asked if name in put]


def unread_warnings(graph: Graph, run: RunInfo | None) -> Iterator[str]:
    judges = {name: graph.asked[name] for name in screened(graph, run)}
    shipped = {folder.name for folder in (SHIPPED / "judges").iterdir()} if judges else set()
    if unread := [name for name, judge in judges.items() if not judge.embedded and judge.name not in shipped]:
        listed = ", ".join(f"`{name}`" for name in unread)
        yield (
            f"The embedded model cannot read your own questions, so it did not answer {listed}. "
            "Add `--model NAME` to use an endpoint."
        )
