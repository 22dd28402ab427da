"""Load a graph or a judge, with all that it uses and extends."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from graph_engine.definitions.graph import Graph
from graph_engine.definitions.judge import Judge
from graph_engine.definitions.loading.build import build_graph
from graph_engine.definitions.loading.graph_file import GraphFile
from graph_engine.definitions.loading.judge_file import JudgeFile, JudgeKeys
from graph_engine.definitions.loading.names import reserved
from graph_engine.definitions.loading.placeholders import placeholder_warnings
from graph_engine.definitions.yaml.elements import compose, read_text
from graph_engine.definitions.yaml.located import Document, raise_if_any, salvage_yaml
from graph_engine.definitions.yaml.references import find
from graph_engine.errors import InputError, Location, Problem, refuse

MAX_EXTENDS = 50

_OTHER_KINDS = (
    ("a rubric", {"criteria"}, "`graph-engine plan {} FILE` checks it and sends nothing; `score` uses it"),
    ("a file of tests", {"cases"}, "run them with `graph-engine test {}`, or name the graph beside it"),
    (
        "a judge",
        {"assert", *JudgeKeys.model_fields} - GraphFile.model_fields.keys(),
        "name a graph that uses it: `graph-engine check GRAPH` checks it, and `test GRAPH --judges` tries it",
    ),
)

File = TypeVar("File", bound=GraphFile | JudgeFile)


def load_graph(reference: str | Path) -> Graph:
    """The graph at a path, or named `name@version` or `name`. Raises `InputError` with every problem."""
    loader = _Loader()
    try:
        graph = loader.graph(reference)
    except InputError:
        require_graph_file(reference)
        raise
    return replace(graph, warnings=tuple(dict.fromkeys([*loader.warnings, *_placeholders(graph)])))


def _placeholders(graph: Graph) -> Iterator[Problem]:
    for name, use in graph.judges.items():
        if not use.judge.decided_by:
            yield from placeholder_warnings(name, [use.judge.question, use.judge.guideline], use.location)


def require_graph_file(reference: str | Path) -> None:
    """Refuses a file that is missing, is not YAML, or is another kind of definition."""
    path = find(reference, "graphs").path
    keys = compose(read_text(path), str(path))[0].value
    if not isinstance(keys, dict) or "judges" in keys:
        return
    for kind, marks, fix in _OTHER_KINDS:
        if not marks.isdisjoint(keys):
            raise refuse(f"this is {kind}, not a graph", fix.format(path), Location(str(path)))


def load_judge(reference: str | Path) -> Judge:
    """The judge at a path, or named `name@version` or `name`. Raises `InputError` with every problem."""
    return _Loader().judge(reference)


class _Loader:
    def __init__(self) -> None:
        self.warnings: list[Problem] = []
        self._open: list[Path] = []

    def graph(self, reference: str | Path, referrer: Location | None = None) -> Graph:
        with self._reading(reference, "graphs", GraphFile, referrer) as document:
            extends = document.value.extends
            base = self.graph(extends, document.at("extends")) if extends else None
            return build_graph(document, base, self.judge)

    def judge(self, reference: str | Path, referrer: Location | None = None) -> Judge:
        with self._reading(reference, "judges", JudgeFile, referrer) as document:
            file = document.value
            base = self.judge(file.extends, document.at("extends")) if file.extends else Judge("", 0, "")
            judge = file.applied_to(base, document.place)
            if not (judge.question or judge.decided_by):
                raise refuse(f"`{file.name}` has no `question`", "add `question: ...`", document.at())
            raise_if_any(reserved(file.name, document.at("name")))
            return replace(judge, name=file.name, version=file.version, location=document.at())

    @contextmanager
    def _reading(
        self, reference: str | Path, folder: str, model: type[File], referrer: Location | None
    ) -> Iterator[Document[File]]:
        """Yields what is sound in a file, then raises its problems together with those of the block."""
        found = find(reference, folder, referrer, self._open[0] if self._open else None)
        self._refuse_loops(found.path.resolve(), referrer)
        self.warnings += found.warnings(referrer)
        document = salvage_yaml(found.path, model)
        file = document.value
        key = "version" if file.name == found.name else "name"
        problems = [*document.problems, *found.mismatch(file.name, file.version, document.at(key))]
        self._open.append(found.path)
        try:
            yield document
        except InputError as error:
            problems += error.problems
        finally:
            self._open.pop()
        raise_if_any(problems)

    def _refuse_loops(self, path: Path, referrer: Location | None) -> None:
        chain = [file.resolve() for file in self._open]
        if path in chain:
            loop = " -> ".join(
                f"{file.parent.name}/{file.name}" for file in [*chain[chain.index(path) :], path]
            )
            message = f"these files build on one another in a cycle: {loop}"
            raise InputError(Problem(message, "extend an earlier version", referrer, "cycle"))
        if len(self._open) > MAX_EXTENDS:
            message = f"more than {MAX_EXTENDS} files extend one another"
            raise refuse(message, "write one of them out in full", referrer)
