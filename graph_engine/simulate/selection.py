"""Curating the conversations of a run that reached chosen end states."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from graph_engine.conversations.transcript import Conversation, Role
from graph_engine.errors import did_you_mean, refuse
from graph_engine.judging.descriptions import is_embedded
from graph_engine.judging.model import Model, together
from graph_engine.models.usage import CallFailed
from graph_engine.results.judged import transcript_row
from graph_engine.results.result import Result
from graph_engine.simulate.curation import as_the_customer_saw, scenario_of
from graph_engine.simulate.outcome import REPEAT, SCENARIO
from graph_engine.simulate.profile import read_profile
from graph_engine.simulate.scenarios import Scenario
from graph_engine.store.answers import recording
from graph_engine.store.database import Store

UNDECIDED = "undecided"


@dataclass
class Curation:
    run: str
    method: str
    scenarios: list[Scenario] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)
    """Why a conversation gave no scenario, by its id."""
    warnings: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"scenarios": len(self.scenarios)}


def chosen_ids(result: Result, states: Sequence[str]) -> list[str]:
    """The complete conversations in any of these end states, or of which any of these nodes holds."""
    known = [*result.states, *result.graph.nodes, UNDECIDED]
    for name in states:
        if name not in known:
            fix = did_you_mean(name, known, f"its end states are: {', '.join(result.states)}")
            raise refuse(f"{result.graph.label} has no end state or node `{name}`", fix)
    state = pl.col("state").fill_null(UNDECIDED)
    tests = [pl.col(name) if name in result.graph.nodes else state == name for name in states]
    chosen = result.frame.filter(pl.col("scope") == "complete", pl.any_horizontal(tests) if tests else True)
    if chosen.is_empty():
        raise refuse(f"no complete conversation of this run is in {' or '.join(states) or 'any state'}")
    return chosen["id"].to_list()


async def curate_all(store: Store, run: str, chosen: Sequence[Conversation], model: Model) -> Curation:
    name = "the embedded model" if is_embedded(model.describe()) else model.name
    curation = Curation(run, name if model.chat else f"{name} and code")
    conversations = _one_a_scenario(chosen)

    async def one(name: str, conversation: Conversation) -> Scenario | None:
        seen = replace(as_the_customer_saw(conversation), id=name)
        try:
            if not any(seen.said_by(Role.CUSTOMER)):
                raise CallFailed("no_text", "the customer wrote nothing to the agent")
            # Filed under the transcript as it was judged, so that `forget` and `runs delete` find it.
            cache = await recorder.read_cache(conversation.digest, of=transcript_row(run, conversation))
            return await scenario_of(seen, model, cache)
        except CallFailed as failure:
            curation.failed[conversation.id] = str(failure)
            return None

    async with recording(store, run) as recorder:
        scenarios = await together(one(*named) for named in conversations.items())
    curation.scenarios = [scenario for scenario in scenarios if scenario]
    curation.warnings = _warnings(curation, list(conversations.values()))
    if repeats := len(chosen) - len(conversations):
        curation.warnings.append(f"one conversation of each scenario was taken; repeats left: {repeats:,}")
    return curation


def _one_a_scenario(conversations: Sequence[Conversation]) -> dict[str, Conversation]:
    """By the id to give it. As scenarios of their own, repeats would fake a narrow interval."""
    first: dict[str, Conversation] = {}
    for one in conversations:
        first.setdefault(str(one.metadata.get(SCENARIO, one.id)) if REPEAT in one.metadata else one.id, one)
    return first


def _warnings(curation: Curation, conversations: Sequence[Conversation]) -> list[str]:
    warnings = [f"`{name}` gave no scenario: {why}" for name, why in sorted(curation.failed.items())]
    sent_files = [
        one.id for one in conversations if any(turn.attachments for _, turn in one.said_by(Role.CUSTOMER))
    ]
    if sent_files:
        warnings.append(f"attachments cannot be sent again, so these differ: {', '.join(sent_files[:20])}")
    said = "\n".join(text for scenario in curation.scenarios for text in scenario.sayings)
    if redacted := sorted({name for _, name in read_profile(None).lacking(said)}):
        warnings.append(f"redacted values need a --profile when you simulate: {', '.join(redacted)}")
    return warnings
