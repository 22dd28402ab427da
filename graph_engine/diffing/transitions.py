"""The conversations that two sides decide differently, and their moves between end states."""

from dataclasses import dataclass
from typing import Any

CAUSES = {
    "logic": "the graph's logic changed",
    "judge": "a judge was edited",
    "context": "the business's facts changed",
    "model": "the judging model or its prompt changed",
    "conversation": "the conversation itself changed",
    "unanswered": "a call failed or was not made, so it may not have changed at all",
    "several": "more than one kind of difference bears on it",
}

EXAMPLES = 3


@dataclass(frozen=True)
class Flip:
    """A conversation that the two sides decide differently. A state of None is undecided."""

    id: str
    old: str | None
    new: str | None
    cause: str
    """A key of `CAUSES`."""
    reasons: tuple[str, ...]
    """The edits and changed verdicts that matter to it, a phrase for each."""
    rates: tuple[str, ...]
    """The rates in which it counts differently."""

    def to_dict(self) -> dict[str, Any]:
        why = {"cause": self.cause, "reasons": list(self.reasons), "rates": list(self.rates)}
        return {"id": self.id, "from": self.old, "to": self.new, **why}


@dataclass(frozen=True)
class Transition:
    old: str | None
    new: str | None
    flips: tuple[Flip, ...]

    @property
    def count(self) -> int:
        return len(self.flips)

    @property
    def examples(self) -> list[str]:
        return [flip.id for flip in self.flips[:EXAMPLES]]

    def to_dict(self) -> dict[str, Any]:
        return {"from": self.old, "to": self.new, "count": self.count}
