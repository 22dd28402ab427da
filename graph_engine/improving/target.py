"""The judge that is to be improved, and its place in the run's graph."""

from dataclasses import dataclass
from pathlib import Path

from graph_engine.definitions.graph import Graph, JudgeUse
from graph_engine.definitions.judge import Judge
from graph_engine.definitions.loading.load import load_judge
from graph_engine.errors import InputError, did_you_mean, refuse


@dataclass(frozen=True)
class Target:
    graph: Graph
    name: str
    """What the graph calls it. The labels are read as this name reads a verdict."""
    judge: Judge
    """The version to start from, which may be later than the graph's."""

    @property
    def use(self) -> JudgeUse:
        return self.graph.judges[self.name].with_judge(self.judge)

    @property
    def asked_as(self) -> str:
        return self.graph.asked_as[self.name]

    @property
    def readers(self) -> tuple[str, ...]:
        return self.graph.readers[self.asked_as]


def find_target(graph: Graph, reference: str | Path) -> Target:
    """A name in the graph means the judge as the run had it. Anything else is a judge file."""
    if isinstance(reference, str) and reference in graph.judges:
        target = Target(graph, reference, graph.judges[reference].judge)
    else:
        judge = _load(graph, reference)
        target = Target(graph, _name_of(graph, judge), judge)
    if key := target.judge.decided_by or (target.judge.grade and "grade"):
        message = f"`{target.name}` is decided by its `{key}`, so no guideline can change its verdicts"
        raise refuse(message, f"edit the `{key}`, and compare the two versions with `diff --labels`")
    return target


def _load(graph: Graph, reference: str | Path) -> Judge:
    try:
        return load_judge(reference)
    except InputError as error:
        if "@" in str(reference) or error.problems[0].code != "unknown-name":
            raise
    fix = did_you_mean(str(reference), graph.judges, f"name one of: {', '.join(graph.judges)}")
    raise refuse(f"`{reference}` is not a judge of {graph.label}", fix)


def _name_of(graph: Graph, judge: Judge) -> str:
    same = [name for name, own in graph.asked.items() if own.fingerprint == judge.fingerprint]
    names = same or [name for name, own in graph.asked.items() if own.name == judge.name]
    if len(names) != 1:
        message = f"{graph.label} uses `{judge.name}` {'under several names' if names else 'nowhere'}"
        raise refuse(message, f"name one of its judges: {', '.join(names or graph.judges)}")
    return names[0]
