"""A judge's verdict on a conversation, and the answers that it rests on."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from graph_engine.judging.judge_input import Ask
from graph_engine.verdict import MINOR, Judgment, Severity, Verdict, VerdictOrMinor

_WORST_FIRST: tuple[VerdictOrMinor, ...] = (Verdict.NO, MINOR, Verdict.YES)


@dataclass(frozen=True, slots=True)
class Answer:
    """One model's answer to one question."""

    key: str
    model: str
    judgment: Judgment
    ask: Ask | None = None


@dataclass(frozen=True, slots=True)
class JudgeResult:
    judgment: Judgment
    answers: tuple[Answer, ...] = ()
    """Empty where code decided."""
    asks_key: str | None = None
    """For a per-ask judge: the key under which the asks are stored."""
    grade: Mapping[str, Any] | None = None
    """Where a rubric's criterion was scored: the grade, with its levels and units."""

    @property
    def by_ask(self) -> list[tuple[Ask | None, Judgment]]:
        return _by_ask(self.answers)

    @property
    def disputed(self) -> bool:
        """Whether the trials or models that voted split on one question: yes or no, or major or minor."""
        votes = {(answer.ask, answer.judgment.verdict_or_minor) for answer in self.answers}
        asks = [ask for ask, said in votes if said in _WORST_FIRST]
        return len(set(asks)) < len(asks)


def conclude(answers: Sequence[Answer], asks_key: str | None = None) -> JudgeResult:
    """Votes settle each ask, and the verdict is the AND of the asks."""
    if not answers:
        return JudgeResult(Judgment(Verdict.NOT_APPLICABLE, "The customer asked for nothing."), (), asks_key)
    settled = _by_ask(answers)
    judgment = settled[0][1] if settled[0][0] is None else _all_of(settled)
    return JudgeResult(judgment, tuple(answers), asks_key)


def _by_ask(answers: Sequence[Answer]) -> list[tuple[Ask | None, Judgment]]:
    grouped = groupby(answers, key=lambda answer: answer.ask)
    return [(ask, _majority([answer.judgment for answer in votes])) for ask, votes in grouped]


def _majority(votes: Sequence[Judgment]) -> Judgment:
    """A majority of all who were asked, so that a failed call never tips a vote.

    A defect is minor where most found one, and most found no major one.
    """
    if len(votes) == 1:
        return votes[0]
    counts = Counter(vote.verdict_or_minor for vote in votes)
    no, minor, yes = (counts[said] for said in _WORST_FIRST)
    support = zip(_WORST_FIRST, (no, minor + min(no, yes), yes), strict=True)
    won = [said for said, count in support if 2 * count > len(votes)]
    for said in (*won, Verdict.ERROR, Verdict.NOT_ASSESSED):
        if counts[said]:
            return next(vote for vote in votes if vote.verdict_or_minor is said)
    return Judgment(Verdict.NOT_ASSESSED, "The vote was tied.")


def _all_of(settled: Sequence[tuple[Ask | None, Judgment]]) -> Judgment:
    """The worst of the asks. An unknown one is worse than a minor defect, since it may hide a major one."""
    verdicts = {judgment.verdict_or_minor for _, judgment in settled}
    unknown = sorted(verdicts.difference(_WORST_FIRST))
    worst = next(said for said in (Verdict.NO, *unknown, MINOR, Verdict.YES) if said in verdicts)
    deciding = [(ask, judgment) for ask, judgment in settled if ask and judgment.verdict_or_minor is worst]
    reason = " ".join(
        j.reason if ask.text in j.reason else f"“{ask.text}”: {j.reason}" for ask, j in deciding
    )
    turns = sorted({number for ask, judgment in deciding for number in (ask.turn, *judgment.turns)})
    scores = [judgment.score for _, judgment in settled if judgment.score is not None]
    return replace(deciding[0][1], reason=reason, turns=tuple(turns), score=min(scores, default=None))


def dump_judgment(judgment: Judgment) -> dict[str, Any]:
    parts = {
        "score": judgment.score,
        "cause": judgment.cause,
        "raw": judgment.raw,
        "severity": judgment.severity,
    }
    required = {"verdict": judgment.verdict.value, "reason": judgment.reason, "turns": judgment.turns}
    return required | {name: part for name, part in parts.items() if part is not None}


def restore_judgment(body: Mapping[str, Any]) -> Judgment:
    score, cause, raw, severity = map(body.get, ("score", "cause", "raw", "severity"))
    return Judgment(
        Verdict(body["verdict"]),
        body["reason"],
        tuple(body["turns"]),
        score,
        cause,
        raw,
        Severity(severity) if severity else None,
    )


def dump_judge_result(judge_result: JudgeResult) -> dict[str, Any]:
    answers = [
        {"key": answer.key, "model": answer.model}
        | ({"ask": [answer.ask.text, answer.ask.turn]} if answer.ask else {})
        | ({} if answer.judgment is judge_result.judgment else dump_judgment(answer.judgment))
        for answer in judge_result.answers
    ]
    asks = {"asks_key": judge_result.asks_key} if judge_result.asks_key else {}
    grade = {"grade": judge_result.grade} if judge_result.grade else {}
    return dump_judgment(judge_result.judgment) | {"answers": answers} | asks | grade


def restore_judge_result(body: Mapping[str, Any]) -> JudgeResult:
    judgment = restore_judgment(body)
    answers = tuple(
        Answer(
            answer["key"],
            answer["model"],
            restore_judgment(answer) if "verdict" in answer else judgment,
            Ask(*answer["ask"]) if "ask" in answer else None,
        )
        for answer in body["answers"]
    )
    return JudgeResult(judgment, answers, body.get("asks_key"), body.get("grade"))
