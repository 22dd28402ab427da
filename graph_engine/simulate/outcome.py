"""What a simulation gave: conversations to judge the agent by, and those that are set apart."""

import json
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from graph_engine.conversations.native import to_record
from graph_engine.conversations.transcript import Conversation
from graph_engine.errors import Location, refuse
from graph_engine.files import write_text
from graph_engine.models.usage import Usage
from graph_engine.results.lost import LOSS_FIELDS, SIMULATION
from graph_engine.results.lost import SCENARIO as SCENARIO
from graph_engine.simulate.audit import Audit
from graph_engine.simulate.dialogue import Dialogue, Ending
from graph_engine.simulate.dialogue_runner import Play
from graph_engine.tables.columns import SAMPLE_CLUSTER
from graph_engine.verdict import Verdict

ENDED, REPEAT = "simulation.ended", "simulation.repeat"


class DialogueStatus(StrEnum):
    USABLE = "usable"
    SPOILED = "spoiled"
    """The simulated user was at fault, or gave no message."""
    OUTAGE = "outage"
    UNCHECKED = "unchecked"
    """A call to one of the simulator's judges failed."""


@dataclass(frozen=True)
class Played:
    play: Play
    dialogue: Dialogue
    audit: Audit | None

    @property
    def standing(self) -> DialogueStatus:
        if self.dialogue.ending is Ending.AGENT_OUTAGE:
            return DialogueStatus.OUTAGE
        if self.dialogue.faults or not self.audit or self.audit.faithful is False:
            return DialogueStatus.SPOILED
        return DialogueStatus.USABLE if self.audit.faithful else DialogueStatus.UNCHECKED

    @property
    def reason(self) -> str:
        """Why it is set apart."""
        faults = "; ".join(f"the user {fault}" for fault in self.dialogue.faults.values())
        return self.dialogue.failure or faults or (self.audit.reason if self.audit else "")


@dataclass(frozen=True)
class Simulation:
    """`conversations` are for `run`; `to_dict` is what `--json` prints."""

    run: str
    scenarios: str
    simulator: Mapping[str, Any]
    agent: Mapping[str, Any]
    repeats: int
    played: Sequence[Played]
    resumed: int
    usage: Mapping[str, Usage]
    notes: Sequence[str] = ()

    @property
    def conversations(self) -> list[Conversation]:
        """The usable ones. Each records how many were set apart, so that no gate overlooks those."""
        lost = {field: str(count) for cause, field in LOSS_FIELDS.items() if (count := self.counts[cause])}
        usable = [self._conversation(one) for one in self.played if one.standing is DialogueStatus.USABLE]
        marks = lost and lost | {SIMULATION: self.run}
        return [replace(one, metadata={**one.metadata, **marks}) for one in usable]

    @property
    def apart(self) -> list[Played]:
        return [one for one in self.played if one.standing is not DialogueStatus.USABLE]

    @property
    def counts(self) -> dict[str, int]:
        counts = Counter(one.standing for one in self.played)
        return {standing.value: counts[standing] for standing in DialogueStatus}

    @property
    def endings(self) -> dict[str, int]:
        counts = Counter(one.dialogue.ending for one in self.played)
        return {ending.value: counts[ending] for ending in Ending}

    @property
    def incomplete(self) -> bool:
        """Whether a call failed, so that resuming may give more."""
        return any(
            one.dialogue.interrupted or one.standing is DialogueStatus.UNCHECKED for one in self.played
        )

    @property
    def warnings(self) -> list[str]:
        return [*self.notes, *self._warnings()]

    def write(self, path: str | Path) -> None:
        """Save the usable conversations in the native format."""
        _write(self.conversations, Path(path))

    def write_apart(self, path: str | Path) -> None:
        """Save the others, to be read. One that failed before its first message has nothing to save."""
        _write((self._conversation(one) for one in self.apart if one.dialogue.conversation.turns), Path(path))

    def to_dict(self) -> dict[str, Any]:
        return {
            "run": self.run,
            "scenarios": self.scenarios,
            "simulator": dict(self.simulator),
            "agent": dict(self.agent),
            "conversations": len(self.played),
            **self.counts,
            "endings": self.endings,
            "apart": [{"id": one.play.id, "as": one.standing, "reason": one.reason} for one in self.apart],
            "resumed": self.resumed,
            "usage": {name: asdict(usage) for name, usage in self.usage.items()},
            "warnings": self.warnings,
        }

    def _conversation(self, one: Played) -> Conversation:
        scenario = one.play.scenario
        own = {SCENARIO: scenario.id, ENDED: one.dialogue.ending.value}
        if self.repeats > 1:
            own |= {SAMPLE_CLUSTER: scenario.id, REPEAT: str(one.play.repeat)}
        if one.standing is not DialogueStatus.USABLE:
            own |= {"simulation.apart": one.standing.value, "simulation.reason": one.reason}
        return replace(one.dialogue.conversation, metadata=scenario.metadata | own)

    def _warnings(self) -> Iterator[str]:
        if self.apart:
            yield (
                f"{len(self.apart):,} of {len(self.played):,} conversations are left out of the agent's "
                "rates. That can bias a comparison, so a gate on these fails unless --allow-lost allows them"
            )
        if self.incomplete:
            yield "some calls failed: add --resume to try only those conversations again"
        usable = [one for one in self.played if one.standing is DialogueStatus.USABLE]
        if lacking := [one.play.id for one in usable if _lacked_a_fact(one)]:
            yield (
                f"the user could not answer the agent in {len(lacking):,} ({', '.join(lacking[:3])}): "
                "if a real customer could, add the answer to the scenario's `facts`"
            )
        unjudged = any(one.audit and Verdict.NOT_ASSESSED in one.audit.verdicts.values() for one in usable)
        if unjudged and self.simulator["user"] != "rules":
            yield "only code checked the user's messages: with --model, judges check that they make sense"


def _lacked_a_fact(one: Played) -> bool:
    return one.dialogue.unanswered > 0 and not one.play.scenario.uncooperative


def require_writable(path: Path) -> None:
    """For a caller to find out before the agent acts."""
    where = Location(str(path))
    if path.suffix.lower() not in (".jsonl", ".ndjson"):
        raise refuse("the native format is JSON Lines", "end the name in .jsonl", where)
    if path.is_dir():
        raise refuse("this is a folder", "name a file", where)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise refuse(f"cannot write in its folder: {error.strerror}", "choose another path", where) from None


def _write(conversations: Iterable[Conversation], path: Path) -> None:
    require_writable(path)
    write_text(path, "".join(json.dumps(to_record(one), ensure_ascii=False) + "\n" for one in conversations))
