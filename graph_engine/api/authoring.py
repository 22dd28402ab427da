"""Starting a project, and proving, testing and releasing its graphs. None of it needs a model."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from graph_engine.api.graphs import GraphSource
from graph_engine.definitions.graph import Graph
from graph_engine.definitions.loading import locks
from graph_engine.definitions.loading.cases import cases_path, load_cases
from graph_engine.definitions.loading.load import load_graph, require_graph_file
from graph_engine.definitions.loading.schema import FILE_MODELS, json_schema
from graph_engine.errors import InputError, Problem, refuse
from graph_engine.files import replacing
from graph_engine.judging.rule_code import rule_digests
from graph_engine.judging.rules import require_code
from graph_engine.logic import proofs
from graph_engine.logic.cases import CaseResults, run_cases
from graph_engine.logic.check_result import CheckResult
from graph_engine.logic.decider import Decider

_STARTER = Path(__file__).resolve().parents[1] / "starter"


def init(folder: str | Path = ".") -> dict[str, Any]:
    """Write a small working project. A file that is already there is kept as it is."""
    created = {name: _create(Path(folder, name), content) for name, content in _project_files()}
    return {
        "folder": str(folder),
        "created": [name for name, is_new in created.items() if is_new],
        "kept": [name for name, is_new in created.items() if not is_new],
    }


def _project_files() -> Iterator[tuple[str, bytes]]:
    for path in sorted(_STARTER.rglob("*")):
        if path.is_file():
            yield path.relative_to(_STARTER).as_posix(), path.read_bytes()
    for kind in FILE_MODELS:
        yield f"schemas/{kind}.json", f"{json.dumps(json_schema(kind), indent=2)}\n".encode()
    # The store holds customers' words, which must not reach version control.
    yield ".graph-engine/.gitignore", b"*\n"


def _create(path: Path, content: bytes) -> bool:
    if path.is_symlink() or path.exists():
        return False
    with replacing(path) as scratch:
        scratch.write_bytes(content)
    return True


def check(graph: GraphSource) -> CheckResult:
    """Every problem of a graph. Raises `InputError` only where there is no graph's YAML to read."""
    if not isinstance(graph, Graph):
        require_graph_file(graph)
    try:
        loaded = graph if isinstance(graph, Graph) else load_graph(graph)
        problems = [
            *proofs.check(loaded),
            *locks.lock_problems(loaded, rule_digests(loaded)),
            *_code_problems(loaded),
        ]
        return CheckResult(loaded, (*problems, *loaded.warnings), tuple(proofs.overlaps(loaded)))
    except InputError as error:
        return CheckResult(None, error.problems)


def _code_problems(graph: Graph) -> Iterator[Problem]:
    for judge in (use.judge for use in graph.judges.values()):
        try:
            require_code(judge)
        except InputError as error:
            yield from (
                replace(problem, code="unknown-name") if judge.rule else problem for problem in error.problems
            )


def run_tests(graph: Graph) -> CaseResults:
    """Run the given/expect cases that lie beside the graph."""
    return run_cases(Decider(graph), load_cases(graph))


def require_cases(graph: Graph) -> None:
    """With nothing to run, a test could not fail."""
    if not load_cases(graph):
        raise refuse(f"`{graph.label}` has no test cases", f"write them in {cases_path(graph)}")


@dataclass(frozen=True)
class Release:
    graph: Graph | None
    problems: tuple[Problem, ...]
    lock: Path | None = None
    """None where a problem stood in the way."""


def release(graph: GraphSource) -> Release:
    """Lock a graph's name and version to its meaning, provided that it is sound and its cases pass."""
    checked = check(graph)
    if not (checked.graph and checked.ok):
        return Release(checked.graph, checked.problems)
    failures = run_tests(checked.graph).failures
    lock = None if failures else locks.release(checked.graph, rule_digests(checked.graph))
    return Release(checked.graph, (*failures, *checked.problems), lock)
