"""A judge: one yes/no question about a conversation."""

import unicodedata
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Literal

from graph_engine.definitions.assertion import Assertion
from graph_engine.definitions.criterion import Threshold
from graph_engine.errors import Location
from graph_engine.fingerprint import fingerprint
from graph_engine.verdict import Severity


class Requirement(StrEnum):
    """A fact that code checks before any model is asked."""

    AGENT_REPLY = "agent_reply"
    TWO_AGENT_TURNS = "two_agent_turns"
    SUBSTANTIVE_ANSWER = "substantive_answer"
    TOOL_CALL = "tool_call"
    TOOLS_RECORDED = "tools_recorded"
    ATTACHMENT = "attachment"
    PROCEDURES = "procedures"
    BUSINESS_FACTS = "business_facts"


Speaker = Literal["customer", "agent", "human_agent", "call", "result", "attachment"]


@dataclass(frozen=True)
class Example:
    """A short labelled transcript."""

    verdict: bool
    turns: tuple[tuple[Speaker, str], ...]
    facts: str = ""
    procedures: str = ""
    ask: str = ""
    why: str = field(default="", compare=False)
    location: Location | None = field(default=None, compare=False)
    severity: Severity | None = None
    meta: tuple[tuple[str, str], ...] = ()

    @property
    def meaning(self) -> list[object]:
        return [
            self.verdict,
            self.turns,
            self.facts,
            self.procedures,
            self.ask,
            *filter(None, [self.severity, self.meta]),
        ]


@dataclass(frozen=True)
class EmbeddedMethod:
    """How the embedded model answers a judge."""

    method: str
    threshold: float | None = None
    options: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Judge:
    name: str
    version: int
    question: str
    guideline: str = ""
    measures: Literal["defect", "success"] = "defect"
    evidence: bool = False
    per_ask: bool = False
    requires: frozenset[Requirement] = frozenset()
    examples: tuple[Example, ...] = ()
    embedded: EmbeddedMethod | None = None
    rule: str | None = None
    column: str | None = None
    description: str = field(default="", compare=False)
    location: Location | None = field(default=None, compare=False)
    edited: frozenset[str] = field(default=frozenset(), compare=False)
    """Which of `question`, `guideline`, `examples` and `embedded` differ from the judge's base."""
    grade: Threshold | None = None
    severity: bool = False
    """Whether a `no` also says how much the defect mattered."""
    assertion: Assertion | None = None
    reference: str | None = None
    """The metadata field that holds a known answer, which the judge is shown."""

    @property
    def decided_by(self) -> str | None:
        """The key that lets code decide it under every model, if it has one."""
        return "rule" if self.rule else "column" if self.column else "assert" if self.assertion else None

    @property
    def asserts_on_facts(self) -> bool:
        return self.assertion is not None and "facts" in self.assertion.reads

    @cached_property
    def fingerprint(self) -> str:
        """Names what the judge means. Its name, version, descriptions and layout are not part of that."""
        meaning = {
            "question": _wording(self.question),
            "guideline": _wording(self.guideline),
            "measures": self.measures,
            "evidence": self.evidence,
            "per_ask": self.per_ask,
            "requires": sorted(self.requires),
            "examples": [example.meaning for example in self.examples],
            "embedded": self.embedded and asdict(self.embedded),
            "rule": self.rule,
            "column": self.column,
            "grade": self.grade and self.grade.meaning,
            "severity": self.severity,
            "assert": self.assertion and self.assertion.tokens,
            "reference": self.reference,
        }
        # Unset keys are left out, so that a key added to the format moves no existing fingerprint.
        return fingerprint("judge", {key: value for key, value in meaning.items() if value})


def _wording(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
