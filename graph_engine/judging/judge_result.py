"""A judge's verdict on a conversation, and the answers that it rests on."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from graph_engine.judging.judge_input import Ask
from graph_engine.verdict import Judgment, Verdict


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
        """Whether the trials or models that voted said both yes and no to one question."""
        votes = {(answer.ask, answer.judgment.verdict) for answer in self.answers}
        return any(verdict is Verdict.YES and (ask, Verdict.NO) in votes for ask, verdict in votes)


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
    """A majority of all who were asked, so that a failed call never tips a vote."""
    if len(votes) == 1:
        return votes[0]
    counts = Counter(vote.verdict for vote in votes)
    won = [verdict for verdict in (Verdict.YES, Verdict.NO) if 2 * counts[verdict] > len(votes)]
    for verdict in (*won, Verdict.ERROR, Verdict.NOT_ASSESSED):
        if counts[verdict]:
            return next(vote for vote in votes if vote.verdict is verdict)
    return Judgment(Verdict.NOT_ASSESSED, "The vote was tied.")


def _all_of(settled: Sequence[tuple[Ask | None, Judgment]]) -> Judgment:
    verdicts = {judgment.verdict for _, judgment in settled}
    unknown = sorted(verdicts - {Verdict.YES, Verdict.NO})
    verdict = Verdict.NO if Verdict.NO in verdicts else unknown[0] if unknown else Verdict.YES
    deciding = [(ask, judgment) for ask, judgment in settled if ask and judgment.verdict is verdict]
    reason = " ".join(
        j.reason if ask.text in j.reason else f"“{ask.text}”: {j.reason}" for ask, j in deciding
    )
    turns = sorted({number for ask, judgment in deciding for number in (ask.turn, *judgment.turns)})
    scores = [judgment.score for _, judgment in settled if judgment.score is not None]
    return replace(deciding[0][1], reason=reason, turns=tuple(turns), score=min(scores, default=None))


def dump_judgment(judgment: Judgment) -> dict[str, Any]:
    parts = {"score": judgment.score, "cause": judgment.cause, "raw": judgment.raw}
    required = {"verdict": judgment.verdict.value, "reason": judgment.reason, "turns": judgment.turns}
    return required | {name: part for name, part in parts.items() if part is not None}


def restore_judgment(body: Mapping[str, Any]) -> Judgment:
    optional = map(body.get, ("score", "cause", "raw"))
    return Judgment(Verdict(body["verdict"]), body["reason"], tuple(body["turns"]), *optional)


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
