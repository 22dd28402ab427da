"""A graph's tests: given these verdicts, expect this decision."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from pydantic import Field

from graph_engine.definitions.graph import Graph
from graph_engine.definitions.loading.graph_file import Truth
from graph_engine.definitions.yaml.fields import FilledText, Section, choices, keyword, short_for
from graph_engine.definitions.yaml.located import Place, raise_if_any, read_yaml
from graph_engine.errors import Location, Problem, did_you_mean
from graph_engine.verdict import VERDICT_WORDS, Verdict

_UNDECIDED = "undecided"
_TRUTHS = {"true": True, "false": False, "unknown": None}
_Verdicts = dict[str, Annotated[Verdict, keyword("a verdict", VERDICT_WORDS)]]


@dataclass(frozen=True)
class GraphCase:
    """What is None, False or absent here is not checked."""

    name: str
    verdicts: Mapping[str, Verdict]
    """One for every judge: `skipped` where the file gives none."""
    state: str | None = None
    undecided: bool = False
    rule: int | None = None
    """The winning rule's index. The file counts rules from 1, and this from 0."""
    nodes: Mapping[str, bool | None] = field(default_factory=dict)
    """None expects that the node is unknown."""
    location: Location | None = field(default=None, compare=False)


class Expectation(Section):
    """What the graph must make of the verdicts. Only what is written is checked."""

    state: FilledText | None = None
    """An end state, or `undecided`."""
    rule: Annotated[int, Field(ge=1)] | None = None
    """The winning rule's place in `end_states`, counted from 1."""
    nodes: dict[str, Truth] = Field(default={})


class CaseEntry(Section):
    name: FilledText
    given: _Verdicts = Field(default={})
    """Verdicts, by judge, where they differ from `defaults`."""
    expect: Annotated[Expectation, short_for("state", Expectation)]


class CasesFile(Section):
    """A graph's tests: given these verdicts, expect this decision."""

    defaults: _Verdicts = Field(default={})
    """Verdicts, by judge, for every case. A judge that has none is unknown."""
    cases: list[CaseEntry]


def cases_path(graph: Graph) -> Path | None:
    """Where the graph's tests are, or would go: `v1.tests.yaml` beside `v1.yaml`."""
    if graph.location is None:
        return None
    file = Path(graph.location.file)
    paths = [file.with_suffix(f".tests{suffix}") for suffix in (".yaml", ".yml")]
    return next((path for path in paths if path.exists()), paths[0])


def load_cases(graph: Graph) -> tuple[GraphCase, ...]:
    """The cases beside the graph's file; none if there is no such file. Raises `InputError`."""
    path = cases_path(graph)
    if path is None or not path.exists():
        return ()
    document = read_yaml(path, CasesFile)
    file = document.value
    entries = [(entry, document.place / "cases" / index) for index, entry in enumerate(file.cases)]
    problems = list(_unknown_names(file.defaults, graph.judges, "judge", document.place / "defaults"))
    raise_if_any(
        problems + [problem for entry, place in entries for problem in _problems(entry, graph, place)]
    )
    defaults = dict.fromkeys(graph.judges, Verdict.SKIPPED) | file.defaults
    return tuple(_case(entry, defaults, place) for entry, place in entries)


def _case(entry: CaseEntry, defaults: dict[str, Verdict], place: Place) -> GraphCase:
    expect = entry.expect
    undecided = _is_undecided(expect)
    return GraphCase(
        entry.name,
        defaults | entry.given,
        None if undecided else expect.state,
        undecided,
        expect.rule - 1 if expect.rule else None,
        {name: _TRUTHS[truth] for name, truth in expect.nodes.items()},
        place.location,
    )


def _is_undecided(expect: Expectation) -> bool:
    return (expect.state or "").lower() == _UNDECIDED


def _problems(entry: CaseEntry, graph: Graph, place: Place) -> Iterator[Problem]:
    expect, expected = entry.expect, place / "expect"
    yield from _unknown_names(entry.given, graph.judges, "judge", place / "given")
    yield from _unknown_names(expect.nodes, graph.nodes, "node", expected / "nodes")
    if not (expect.state or expect.rule or expect.nodes):
        yield Problem("this case expects nothing", "give a `state`, a `rule` or `nodes`", expected.key)
    if expect.state and not graph.rules:
        yield Problem("this graph has no end states", "expect `nodes` instead", (expected / "state").location)
    elif expect.state and not _is_undecided(expect) and expect.state not in graph.states:
        yield _unknown_name(
            expect.state, [*graph.states, _UNDECIDED], "end state", (expected / "state").location
        )
    if expect.rule and expect.rule > len(graph.rules):
        message = f"this graph has no rule {expect.rule}: it has {len(graph.rules)}"
        yield Problem(message, "count the items of `end_states` from 1", (expected / "rule").location)


def _unknown_names(
    names: Iterable[str], known: Collection[str], kind: str, place: Place
) -> Iterator[Problem]:
    return (_unknown_name(name, known, kind, (place / name).key) for name in names if name not in known)


def _unknown_name(name: str, known: Collection[str], kind: str, where: Location) -> Problem:
    fix = did_you_mean(name, known, choices(known) if known else "remove it")
    return Problem(f"this graph has no {kind} `{name}`", fix, where, "unknown-name")
