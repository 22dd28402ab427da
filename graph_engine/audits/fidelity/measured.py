"""What an audit measured, so that it is never taken to speak for other judges, models or logic."""

from collections.abc import Collection, Mapping
from typing import Any

from graph_engine.definitions.expression import spell
from graph_engine.definitions.graph import Graph
from graph_engine.definitions.judge import Judge
from graph_engine.fingerprint import fingerprint
from graph_engine.judging.descriptions import takes_prompts
from graph_engine.judging.prompts import templates_behind
from graph_engine.logic.structure import beneath, beneath_rates, definitions

Measured = Mapping[str, Any]
"""The fingerprint of the `logic`; and, by judge, those of the `judges` and of their `models`."""


def rates_measured(graph: Graph, setup: Mapping[str, Any]) -> dict[str, Measured]:
    """`setup` is the run's. A rate depends only on what it reads, so other edits leave its audit good."""
    found = {}
    for name, reads in beneath_rates(graph).items():
        rate = graph.rates[name]
        found[name] = _measured(graph, setup, reads, [spell(rate.of), rate.among and spell(rate.among)])
    return found


def names_measured(graph: Graph, setup: Mapping[str, Any]) -> dict[str, Measured]:
    return {name: _measured(graph, setup, reads, name) for name, reads in beneath(graph).items()}


def differences(then: Measured, now: Measured) -> list[str]:
    """In a user's words."""
    changes = ["its logic"] if then["logic"] != now["logic"] else []
    for part, words in (("judges", "the judge"), ("models", "the model or prompt of")):
        names = [name for name, identity in now[part].items() if then[part].get(name, identity) != identity]
        listed = ", ".join(f"`{name}`" for name in names[:3]) + (
            f" and {len(names) - 3} more" * bool(names[3:])
        )
        changes += [f"{words} {listed}"] if names else []
    return changes


def _measured(graph: Graph, setup: Mapping[str, Any], reads: Collection[str], top: object) -> Measured:
    judges = {name: graph.judges[name] for name in sorted(reads) if name in graph.judges}
    defined = {name: spell(expression) for name, expression in definitions(graph).items() if name in reads}
    counts = [name for name, use in judges.items() if use.counts == "major"]
    return {
        "logic": fingerprint(
            "logic", [top, defined, {name: dict(use.assume) for name, use in judges.items()}, *counts]
        ),
        "judges": {name: use.judge.fingerprint for name, use in judges.items()},
        "models": {name: _models(setup, graph.asked_as[name], use.judge) for name, use in judges.items()},
    }


def _models(setup: Mapping[str, Any], name: str, judge: Judge) -> str:
    answering = [model for model in setup["models"].values() if name in model["judges"]]
    models = sorted(fingerprint("model", {**model, "judges": None}) for model in answering)
    options = setup["options"] if answering else {}
    prompts = templates_behind(judge, setup["templates"]) if any(map(takes_prompts, answering)) else None
    budget = options.get("evidence_budget") if judge.evidence else None
    return fingerprint("models", [models, prompts, options.get("trials"), budget])
