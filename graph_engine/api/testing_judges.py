"""A graph's judges, tried on their own labelled examples."""

from typing import Any

from graph_engine.api.graphs import GraphSource, decider_for
from graph_engine.api.sync import wait_for
from graph_engine.errors import refuse
from graph_engine.options.project import resolve
from graph_engine.options.settings import JudgingOptions, StoreOptions
from graph_engine.running.example_results import ExampleResults, try_examples
from graph_engine.running.lifecycle import Progress
from graph_engine.store.database import Store


class ExampleOptions(StoreOptions, JudgingOptions):
    pass


def try_judges(graph: GraphSource, *, progress: Progress | None = None, **options: Any) -> ExampleResults:
    """Answers are stored and reused. `options`: `store`, and those of `run` that choose a model."""
    settings, loaded = resolve(ExampleOptions, options), decider_for(graph).graph
    judges = loaded.asked
    if not any(judge.examples for judge in judges.values()):
        raise refuse(f"no judge of `{loaded.label}` has examples", "add `examples` to one", loaded.location)
    with Store(settings.store) as store:
        return wait_for(try_examples(store, judges, settings, progress))
