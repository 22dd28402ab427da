"""Scenarios: what one customer wants, what they know, and how they write."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import Field, model_validator

from graph_engine.definitions.yaml.fields import FilledText, Section, Text, Version, invalid, short_for
from graph_engine.definitions.yaml.located import raise_if_any, read_yaml
from graph_engine.errors import Location, Problem
from graph_engine.files import write_text
from graph_engine.simulate.profile import Profile


class Intent(Section):
    goal: FilledText
    wording: Text = ""
    """The customer's own words for it."""

    @property
    def said(self) -> str:
        return self.wording or self.goal


class ExpectedCall(Section):
    name: FilledText
    args: dict[str, Any] = Field(default_factory=dict)


class Scenario(Section):
    id: FilledText
    business: FilledText | None = None
    persona: Text = ""
    uncooperative: bool = False
    """Whether the customer refuses to give what is not among their facts, rather than not knowing it."""
    intents: Annotated[list[Annotated[Intent, short_for("goal", Intent)]], Field(min_length=1)]
    facts: dict[str, FilledText] = Field(default_factory=dict)
    """The customer's answers, by what they would be asked for."""
    messages: list[FilledText] = Field(default_factory=list)
    """What the real customer sent, for exact replay."""
    max_turns: Annotated[int, Field(ge=1)] = 12
    metadata: dict[str, str] = Field(default_factory=dict)
    # These two join `metadata` as the file is read. Dumping them would move the key that `--resume` uses.
    reference: FilledText | None = Field(default=None, exclude=True)
    expected_calls: list[Annotated[ExpectedCall, short_for("name", ExpectedCall)]] | None = Field(
        default=None, exclude=True
    )

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if len(self.intents) > self.max_turns:
            raise invalid(
                f"{len(self.intents)} intents do not fit in {self.max_turns} turns", "raise `max_turns`"
            )
        return self

    @property
    def sayings(self) -> list[str]:
        """All that the customer may say."""
        intents = [text for intent in self.intents for text in (intent.goal, intent.wording)]
        return [*intents, *self.facts.values(), *self.messages]

    def filled_from(self, profile: Profile) -> "Scenario":
        fill = profile.fill
        filled = {
            "persona": fill(self.persona),
            "intents": [Intent(goal=fill(one.goal), wording=fill(one.wording)) for one in self.intents],
            "facts": {fill(name): fill(fact) for name, fact in (profile.facts | self.facts).items()},
            "messages": [fill(message) for message in self.messages],
            "metadata": self.metadata | dict(self._expectations(profile)),
        }
        return self.model_copy(update=filled)

    def _expectations(self, profile: Profile) -> Iterator[tuple[str, str]]:
        if self.reference:
            yield "reference", profile.fill(self.reference)
        if self.expected_calls is not None:
            calls = [_filled(call.model_dump(), profile) for call in self.expected_calls]
            yield "expected_calls", json.dumps(calls, ensure_ascii=False)


def _filled(value: Any, profile: Profile) -> Any:
    if isinstance(value, dict):
        return {key: _filled(item, profile) for key, item in value.items()}
    if isinstance(value, list):
        return [_filled(item, profile) for item in value]
    return profile.fill(value) if isinstance(value, str) else value


class ScenarioSet(Section):
    name: FilledText
    version: Version
    description: Text = ""
    scenarios: Annotated[list[Scenario], Field(min_length=1)]


def read_scenarios(paths: Sequence[Path], profile: Profile) -> tuple[str, list[Scenario]]:
    """The files' names and versions, and their scenarios with redacted values filled in."""
    documents = [read_yaml(path, ScenarioSet) for path in paths]
    placed = [
        (scenario, document.at("scenarios", index))
        for document in documents
        for index, scenario in enumerate(document.value.scenarios)
    ]
    raise_if_any(_problems(placed, profile))
    label = " + ".join(f"{document.value.name}@{document.value.version}" for document in documents)
    return label, [scenario.filled_from(profile) for scenario, _ in placed]


def write_scenarios(path: Path, scenarios: ScenarioSet) -> None:
    plain = scenarios.model_dump(exclude_defaults=True)
    write_text(path, yaml.safe_dump(plain, allow_unicode=True, sort_keys=False, width=110))


def _problems(placed: Sequence[tuple[Scenario, Location]], profile: Profile) -> Iterator[Problem]:
    seen: dict[str, Location] = {}
    for scenario, where in placed:
        if scenario.id in seen:
            message = f"the id `{scenario.id}` is also used at {seen[scenario.id]}"
            yield Problem(message, "give each scenario its own id", where)
        seen[scenario.id] = where
        for placeholder, name in profile.lacking("\n".join(scenario.sayings)):
            fix = f"give --profile a file with `{name}` under `values`, or write a value here"
            yield Problem(f"`{scenario.id}` holds the redacted value {placeholder}", fix, where)
