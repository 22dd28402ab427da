"""The calls, turns and values behind an assertion's verdict, in words."""

import json
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from typing import Any

from graph_engine.conversations.values import decoded
from graph_engine.definitions.assertion import Assertion
from graph_engine.judging.assertions.compiling import EvaluationFailed, holds

_MOST_CALLS = 6
_MOST_CHARACTERS = 200

Values = Mapping[str, Any]
Item = Mapping[str, Any]


def what_was_read(assertion: Assertion, values: Values) -> tuple[str, tuple[int, ...]]:
    """For an assertion that does not hold: some sentences, and the turns that they cite."""
    first = _first_to_break(assertion, values)
    sentences = [f"It stops holding at turn {first['turn']}: {_shown(first)}."] if first else []
    calls = _calls_of_interest(assertion, values.get("calls", []))
    if "calls" in values and calls != [first]:
        sentences.append(_listed(calls))
    if "turns" in values and not first:
        sentences += [f"The last turn is {_shown(turn)}." for turn in values["turns"][-1:]]
    sentences += _paths_read(assertion, values)
    cited = [first] if first else calls[:_MOST_CALLS]
    return " ".join(sentences), tuple(dict.fromkeys(item["turn"] for item in cited))


def _first_to_break(assertion: Assertion, values: Values) -> Item | None:
    """A call or turn such that the assertion holds of those before it, and not once it is added."""
    for name in (name for name in ("calls", "turns") if name in values):
        items = values[name]

        def broken(count: int, name: str = name) -> bool:
            try:
                return not holds(assertion, {**values, name: values[name][:count]})
            except EvaluationFailed:
                return True

        if items and not broken(0):
            first: Item = items[bisect_left(range(1, len(items)), True, key=broken)]
            return first
    return None


def _calls_of_interest(assertion: Assertion, calls: list[Item]) -> list[Item]:
    """Those that it names. If there are none, what the agent called instead."""
    names = assertion.compared_with("calls", "name")
    return [call for call in calls if call["name"] in names] or calls


def _listed(calls: list[Item]) -> str:
    if not calls:
        return "The agent called no tool."
    shown = "; ".join(f"{_shown(call)} in turn {call['turn']}" for call in calls[:_MOST_CALLS])
    more = f"; and {len(calls) - _MOST_CALLS:,} more" if calls[_MOST_CALLS:] else ""
    return f"Calls: {shown}{more}."


def _shown(item: Item) -> str:
    if "role" in item:
        return f"{item['role']} {_brief(item['text'])}"
    state = {True: "", False: ", which failed", None: ", with no recorded result"}[item.get("ok", True)]
    result = "" if item["result"] is None else f" -> {_brief(decoded(item['result']), 80)}"
    return f"{item['name']}({_brief(decoded(item['args']))}){result}{state}"


def _paths_read(assertion: Assertion, values: Values) -> Iterator[str]:
    for variable in ("meta", "facts"):
        for path, value in assertion.values_read(variable, values.get(variable)).items():
            yield f"{path} is {'missing' if value is None else _brief(value)}."


def _brief(value: Any, most: int = _MOST_CHARACTERS) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= most else f"{text[:most]}…"
