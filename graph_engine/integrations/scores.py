"""What is pushed of one conversation."""

from collections.abc import Iterator
from typing import NamedTuple

from graph_engine.definitions.graph import Graph
from graph_engine.logic.decision import Decision, Outcome
from graph_engine.results.judged import Judged
from graph_engine.verdict import Judgment, Verdict

_OUTCOMES = {Outcome.HIT: "yes", Outcome.MISS: "no", Outcome.OUTSIDE: "not_counted"}
_NUMBERS = {Verdict.YES.value: 1, Verdict.NO.value: 0}
_LONGEST_COMMENT = 2000


class Value(NamedTuple):
    name: str
    label: str
    number: int | None
    """Only a certain yes or no has one, so that no average takes in an unknown."""
    comment: str


def values_of(graph: Graph, judged: Judged, decision: Decision, verdicts: bool) -> Iterator[Value]:
    if graph.states:
        yield Value(f"{graph.label}.state", decision.state or "undecided", None, _about_state(decision))
    for rate in graph.rates:
        label = _rate_label(decision, rate)
        comment = _assumptions(decision) if label.startswith("assumed") else ""
        yield Value(f"{graph.label}.rate.{rate}", label, _NUMBERS.get(label), comment)
    for judge in graph.asked if verdicts else ():
        judgment = judged.judge_results[judge].judgment
        label = judgment.verdict.value
        yield Value(f"{graph.label}.judge.{judge}", label, _NUMBERS.get(label), _reason(judgment))


def _rate_label(decision: Decision, rate: str) -> str:
    """An outcome that rests on a judge that was not assessed says so, and is never a plain `yes`."""
    label = _OUTCOMES.get(decision.rates[rate], "unknown")
    return (
        f"assumed_{label}" if label in _NUMBERS and decision.bounds[rate] != decision.rates[rate] else label
    )


def _about_state(decision: Decision) -> str:
    parts = [
        "" if decision.state else f"It could be: {', '.join(decision.possible_states)}.",
        f"Root causes: {', '.join(decision.causes)}." if decision.causes else "",
        _assumptions(decision),
    ]
    return " ".join(filter(None, parts))


def _assumptions(decision: Decision) -> str:
    assumed = ", ".join(f"{judge} = {Verdict.of(holds)}" for judge, holds in decision.assumed.items())
    return assumed and f"The graph assumes: {assumed}."


def _reason(judgment: Judgment) -> str:
    # An error's reason is the model server's message, which is not for the team's traces.
    reason = (judgment.cause or "") if judgment.verdict is Verdict.ERROR else judgment.reason
    text = f"{judgment.severity.capitalize()}: {reason}" if judgment.severity else reason
    return text if len(text) <= _LONGEST_COMMENT else text[: _LONGEST_COMMENT - 1] + "…"
