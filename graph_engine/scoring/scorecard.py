"""One conversation's grades, and the overall score that they allow."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any, Literal

from graph_engine.definitions.rubric import Rubric
from graph_engine.judging.judge_result import dump_judgment
from graph_engine.judging.rubrics.grade import Grade
from graph_engine.results.judged import Judged
from graph_engine.verdict import Judgment, Scope, Verdict

Status = Literal["final", "provisional", "diagnostic", "withheld"]


@dataclass(frozen=True, slots=True)
class Overall:
    status: Status
    score: float | None = None
    capped: bool = False
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Scorecard:
    id: str
    scope: Scope
    messages: int
    """How long the conversation was when it was scored."""
    grades: Mapping[str, Grade]
    checks: Mapping[str, Judgment]
    """For each critical failure: `yes` where it happened."""
    overall: Overall
    evidence: Mapping[str, Any] | None
    weight: float | None

    @classmethod
    def of(cls, judged: Judged, rubric: Rubric) -> "Scorecard":
        conversation, judge_results = judged.conversation, judged.judge_results
        grades = {name: Grade.of(judge_results[name]) for name in rubric.by_name}
        checks = {
            name: judge_result.judgment for name, judge_result in judge_results.items() if name not in grades
        }
        scope, size = conversation.scope, len(conversation.turns)
        whole = overall(rubric, scope, grades, checks)
        return cls(conversation.id, scope, size, grades, checks, whole, judged.bundle, judged.weight)

    @property
    def critical_failures(self) -> list[str]:
        return _with(self.checks, Verdict.YES)

    def in_brief(self) -> "Scorecard":
        """Without each unit's scores, which are most of its size."""
        return replace(self, grades={name: replace(grade, units=()) for name, grade in self.grades.items()})

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "scope": self.scope.value,
            "messages": self.messages,
            "overall": self.overall.score,
            "status": self.overall.status,
            "capped": self.overall.capped,
            "reason": self.overall.reason,
            "critical_failures": self.critical_failures,
            "checks": {name: dump_judgment(judgment) for name, judgment in self.checks.items()},
            "criteria": {
                name: {key: part for key, part in grade.to_dict().items() if key != "units" or part}
                for name, grade in self.grades.items()
            },
            "evidence": self.evidence,
        }


def overall(
    rubric: Rubric, scope: Scope, grades: Mapping[str, Grade], checks: Mapping[str, Judgment]
) -> Overall:
    """The mean of the criteria that were scored. One that was not is left out, and is never a zero."""
    if scope is Scope.OPENING:
        return Overall("diagnostic", reason="An opening says nothing of the whole conversation.")
    scores = {name: grade.score for name, grade in grades.items() if grade.score is not None}
    happened = _with(checks, Verdict.YES)
    failed = [name for name, grade in grades.items() if grade.state == Verdict.ERROR]
    if failed := failed + ([] if happened else _with(checks, Verdict.ERROR)):
        return Overall("withheld", reason=f"Calls failed for {', '.join(failed)}.")
    unscored = [criterion for criterion in rubric.criteria if criterion.name not in scores]
    if waiting := [criterion.name for criterion in unscored if criterion.required or not scores]:
        return Overall("withheld", reason=f"Not scored: {', '.join(waiting)}.")
    mean = fmean(rubric.by_name[name].scale.onto(rubric.scale, score) for name, score in scores.items())
    status: Status = "final" if scope is Scope.COMPLETE else "provisional"
    if happened and mean > rubric.cap:
        return Overall(status, float(rubric.cap), True, f"Capped from {mean:.2f} by {', '.join(happened)}.")
    return Overall(status, mean)


def _with(checks: Mapping[str, Judgment], verdict: Verdict) -> list[str]:
    return sorted(name for name, judgment in checks.items() if judgment.verdict is verdict)
