"""A graph's tests: given these verdicts, expect this decision."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from graph_engine.definitions.graph import Graph
from graph_engine.definitions.loading.graph_file import Truth
from graph_engine.definitions.yaml.fields import FilledText, Section, choices, keyword, short_for
from graph_engine.definitions.yaml.located import Place, raise_if_any, read_yaml
from graph_engine.errors import Location, Problem, did_you_mean
from graph_engine.verdict import (
    SEVERITY_SUFFIX,
    SEVERITY_WORDS,
    VERDICT_WORDS,
    Verdict,
    Verdicts,
    from_columns,
)

_UNDECIDED = "undecided"
_TRUTHS = {"true": True, "false": False, "unknown": None}
_WORDS = {**VERDICT_WORDS, **{word: word for word in SEVERITY_WORDS}}
_Verdicts = dict[str, Annotated[Verdict | Literal["major", "minor", "none"], keyword("a verdict", _WORDS)]]


@dataclass(frozen=True)
class GraphCase:
    """What is None, False or absent here is not checked."""

    name: str
    verdicts: Verdicts
    """One for every judge that is asked: `skipped` where the file gives none."""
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
    """Verdicts, by judge, where they differ from `defaults`, and severities as `JUDGE.severity`."""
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
    problems = list(_verdict_problems(file.defaults, graph, document.place / "defaults"))
    raise_if_any(
        problems + [problem for entry, place in entries for problem in _problems(entry, graph, place)]
    )
    defaults = {**dict.fromkeys(graph.asked, Verdict.SKIPPED), **_as_asked(file.defaults, graph)}
    return tuple(
        _case(entry, from_columns(defaults | _as_asked(entry.given, graph)), place)
        for entry, place in entries
    )


def _as_asked(given: Mapping[str, str], graph: Graph) -> dict[str, str]:
    """A verdict may be given under any name that reads it."""
    return {_asked_column(key, graph): word for key, word in given.items()}


def _asked_column(key: str, graph: Graph) -> str:
    judge, dot, rest = key.partition(".")
    return graph.asked_as[judge] + dot + rest


def _verdict_problems(given: Mapping[str, str], graph: Graph, place: Place) -> Iterator[Problem]:
    first: dict[str, str] = {}
    for key, word in given.items():
        judge, where = key.removesuffix(SEVERITY_SUFFIX), place / key
        if judge not in graph.judges:
            yield _unknown_name(judge, graph.judges, "judge", where.key)
        elif judge == key and word in SEVERITY_WORDS:
            yield Problem(
                f"`{word}` is not a verdict", f"give it as `{key}{SEVERITY_SUFFIX}`", where.location
            )
        elif judge != key and not graph.judges[judge].judge.severity:
            yield Problem(f"`{judge}` gives no severity", "add `severity: true` to the judge", where.key)
        elif judge != key and word not in SEVERITY_WORDS:
            yield Problem(f"`{word}` is not a severity", choices(SEVERITY_WORDS), where.location)
        elif given[other := first.setdefault(_asked_column(key, graph), key)] != word:
            yield Problem(f"`{key}` and `{other}` are one verdict", "give it once", where.key)


def _case(entry: CaseEntry, verdicts: Verdicts, place: Place) -> GraphCase:
    expect = entry.expect
    undecided = _is_undecided(expect)
    return GraphCase(
        entry.name,
        verdicts,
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
    yield from _verdict_problems(entry.given, graph, place / "given")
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
