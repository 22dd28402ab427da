"""A graph or a rubric as JSON, whole, so that a run outlives the files that it was made from."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from pydantic import TypeAdapter

from graph_engine.definitions.assertion import Assertion
from graph_engine.definitions.criterion import Threshold
from graph_engine.definitions.expression import Expression, spell
from graph_engine.definitions.graph import Graph, Invariant, JudgeUse, Node, RateDefinition, Rule
from graph_engine.definitions.judge import EmbeddedMethod, Example, Judge, Requirement
from graph_engine.definitions.parse import parse_expression
from graph_engine.definitions.rubric import Rubric
from graph_engine.errors import Location, refuse
from graph_engine.verdict import Severity, Verdict

FORMAT = 1

Stored = Mapping[str, Any]

_NAMED = ("judges", "nodes", "rates", "invariants")


def dump_graph(graph: Graph) -> dict[str, Any]:
    """Named parts are lists of pairs, so that their order survives a store that sorts keys."""
    named = {key: [[name, _dump(part)] for name, part in getattr(graph, key).items()] for key in _NAMED}
    rest = {
        key: _dump(getattr(graph, key)) for key in ("name", "version", "description", "location", "rules")
    }
    return {"format": FORMAT, **rest, **named}


def restore_graph(stored: Stored) -> Graph:
    """The graph that `dump_graph` was given, less its warnings."""
    _require_format(stored, "graph")
    return Graph(
        stored["name"],
        stored["version"],
        {name: _use(use) for name, use in stored["judges"]},
        {name: Node(**_read(node, "when")) for name, node in stored["nodes"]},
        tuple(Rule(**_read(rule, "when")) for rule in stored["rules"]),
        {name: RateDefinition(**_read(rate, "of", "among")) for name, rate in stored["rates"]},
        {name: Invariant(**_read(invariant, "holds")) for name, invariant in stored["invariants"]},
        stored["description"],
        _read(stored)["location"],
    )


def dump_rubric(rubric: Rubric) -> dict[str, Any]:
    return {"format": FORMAT, **_dump(rubric), "warnings": []}


def restore_rubric(stored: Stored) -> Rubric:
    _require_format(stored, "rubric")
    return TypeAdapter(Rubric).validate_python(stored)


def _require_format(stored: Stored, what: str) -> None:
    if (found := stored.get("format")) != FORMAT:
        message = f"this {what} is stored in format {found}, and this release reads format {FORMAT}"
        raise refuse(message, "upgrade agent-graph-engine")


def _dump(value: Any) -> Any:
    if isinstance(value, Expression):
        return spell(value)
    if is_dataclass(value):
        return {field.name: _dump(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {str(key): _dump(item) for key, item in value.items()}
    if isinstance(value, frozenset):
        return sorted(map(str, value))
    return [_dump(item) for item in value] if isinstance(value, tuple) else value


def _read(stored: Stored, *expressions: str, **converted: Any) -> dict[str, Any]:
    parsed = {key: stored[key] and parse_expression(stored[key]) for key in expressions}
    location = stored["location"] and Location(**stored["location"])
    return {**stored, **parsed, **converted, "location": location}


def _use(stored: Stored) -> JudgeUse:
    assume = {Verdict(verdict): holds for verdict, holds in stored["assume"].items()}
    return JudgeUse(**_read(stored, judge=_judge(stored["judge"]), assume=assume))


def _judge(stored: Stored) -> Judge:
    parts = _read(
        stored,
        requires=frozenset(map(Requirement, stored["requires"])),
        examples=tuple(map(_example, stored["examples"])),
        embedded=stored["embedded"] and EmbeddedMethod(**stored["embedded"]),
        edited=frozenset(stored.get("edited", ())),
        grade=stored.get("grade") and TypeAdapter(Threshold).validate_python(stored["grade"]),
        assertion=stored.get("assertion") and Assertion(**_read(stored["assertion"])),
    )
    return Judge(**parts)


def _example(stored: Stored) -> Example:
    severity = stored.get("severity") and Severity(stored["severity"])
    turns, meta = (tuple(map(tuple, stored.get(key, ()))) for key in ("turns", "meta"))
    return Example(**_read(stored, turns=turns, severity=severity, meta=meta))
