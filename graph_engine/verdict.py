"""What a judge can say about a conversation."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Final, Literal


class Verdict(StrEnum):
    """`yes` affirms the judge's name. Only code gives a verdict other than `yes` or `no`."""

    YES = "yes"
    NO = "no"
    NOT_APPLICABLE = "not_applicable"
    INSUFFICIENT_EVIDENCE = "insufficient_evidence"
    NOT_ASSESSED = "not_assessed"
    ERROR = "error"
    SKIPPED = "skipped"

    @classmethod
    def of(cls, holds: bool) -> "Verdict":
        return cls.YES if holds else cls.NO


VERDICT_WORDS: dict[str, Verdict] = {
    **{spelling: verdict for verdict in Verdict for spelling in (verdict.value, verdict.replace("_", " "))},
    **dict.fromkeys(("y", "true", "1", "1.0"), Verdict.YES),
    **dict.fromkeys(("n", "false", "0", "0.0"), Verdict.NO),
}
"""How people and spreadsheets spell a verdict, in lower case."""


class Severity(StrEnum):
    """How much a defect mattered. Only a `no` has one, and a `no` without one counts as major."""

    MAJOR = "major"
    MINOR = "minor"


SEVERITY_WORDS: dict[str, Severity | None] = {**{one.value: one for one in Severity}, "none": None}

MINOR: Final = Severity.MINOR
VerdictOrMinor = Verdict | Literal[Severity.MINOR]
"""All that logic reads of a judgment, in one word: `minor` is a minor `no`, and `no` is any other."""
Verdicts = Mapping[str, VerdictOrMinor]

SEVERITY_SUFFIX = ".severity"


def severity_column(judge: str) -> str:
    return judge + SEVERITY_SUFFIX


def verdict_or_minor(verdict: str, severity: str | None = None) -> VerdictOrMinor:
    return MINOR if verdict == MINOR or (verdict, severity) == (Verdict.NO, MINOR) else Verdict(verdict)


def plain_verdict(said: VerdictOrMinor) -> Verdict:
    return Verdict.NO if said is MINOR else said


def from_columns(row: Mapping[str, str]) -> dict[str, VerdictOrMinor]:
    """Reads verdicts as a table spells them, with `JUDGE.severity` beside `JUDGE`."""
    return {
        judge: verdict_or_minor(word, row.get(severity_column(judge)))
        for judge, word in row.items()
        if not judge.endswith(SEVERITY_SUFFIX)
    }


def to_columns(verdicts: Verdicts) -> dict[str, str]:
    row = {}
    for judge, said in verdicts.items():
        row[judge] = plain_verdict(said).value
        if said is MINOR:
            row[severity_column(judge)] = MINOR.value
    return row


class Scope(StrEnum):
    """How much of a conversation there is to judge. Only complete ones count towards rates."""

    OPENING = "opening"
    IN_PROGRESS = "in_progress"
    COMPLETE = "complete"


@dataclass(frozen=True, slots=True)
class Judgment:
    """A verdict with its grounds."""

    verdict: Verdict
    reason: str = ""
    turns: tuple[int, ...] = ()
    """The turns that it cites, counted from 1."""
    score: float | None = None
    """What an embedded method compared with its threshold; higher leans to `yes`."""
    cause: str | None = None
    """For `error`: the name of what went wrong."""
    raw: str | None = None
    """For `error`: the reply that could not be used."""
    severity: Severity | None = None

    @property
    def verdict_or_minor(self) -> VerdictOrMinor:
        return verdict_or_minor(self.verdict, self.severity)
