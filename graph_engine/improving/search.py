"""Rounds of rewriting, and the one test of the best rewrite. It reaches no model or store by itself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from graph_engine.audits.fidelity.scores import Score
from graph_engine.errors import refuse
from graph_engine.improving.labelled import Judgments, Labelled, Scoring
from graph_engine.improving.rewrite_prompt import Lesson
from graph_engine.improving.split import Split
from graph_engine.results.ndr_change import NdrChange


@dataclass(frozen=True)
class Rewrite:
    guideline: str
    """Empty where there is none that can be used, and `fault` then says why."""
    fault: str = ""
    removed: int = 0
    """Sentences that were taken out for holding a conversation's words or details."""
    doubted: Sequence[str] = ()
    """The conversations whose labels look wrong to the rewriter."""


class Asking(Protocol):
    """All that one call asks for is asked together, and so waits for one batch."""

    async def judge(self, guidelines: Sequence[str], part: Sequence[Labelled]) -> Mapping[str, Judgments]: ...

    async def rewrite(self, lesson: Lesson) -> Sequence[Rewrite]: ...


@dataclass(frozen=True)
class Tried:
    round: int
    rewrite: Rewrite
    ndr: float | None
    """On the choose part, with every unknown verdict taken as wrong."""


@dataclass(frozen=True)
class Test:
    change: NdrChange
    better: bool
    """Whether the rewrite scored higher, and not by failing on the hard conversations."""

    @property
    def real(self) -> bool:
        return self.better and self.change.reading == "better"


@dataclass
class Search:
    original: str
    split: Split
    scoring: Scoring
    asking: Asking
    best: str = ""
    tried: list[Tried] = field(default_factory=list)
    judgments: dict[str, Judgments] = field(default_factory=dict)
    """By guideline."""

    async def run(self, rounds: int) -> None:
        """Sets `best`. No verdict or label of the test part bears on it."""
        self.best = self.original
        self.judgments |= await self.asking.judge([self.original], [*self.split.seen, *self.split.test])
        self._require_same_sense()
        for number in range(1, rounds + 1):
            judgments = self.judgments[self.best]
            if not any(self.scoring.is_wrong(one, judgments) for one in self.split.learn):
                return
            rewrites = await self.asking.rewrite(Lesson(self.best, judgments, self._failures()))
            await self._try(rewrites, number, self.split.choose if number == rounds else self.split.seen)

    async def test(self, guideline: str) -> Test:
        old = self._score(self.original, self.split.test)
        if guideline == self.original:
            return Test(NdrChange("judge", old.counts.ndr, old.counts.ndr, (0.0, 0.0)), better=False)
        judged = await self.asking.judge([guideline], self.split.test)
        new = self.scoring.score(self.split.test, judged[guideline])
        change = self.scoring.change(old, new)
        return Test(change, (change.delta or 0) > 0 and _worst(new) > _worst(old))

    def ndr(self, guideline: str) -> float:
        return _worst(self._score(guideline, self.split.choose))

    async def _try(self, rewrites: Sequence[Rewrite], number: int, part: Sequence[Labelled]) -> None:
        """`part` includes the learn part if a round follows, which then need not wait for it."""
        new = [
            one for one in dict.fromkeys(r.guideline for r in rewrites) if one and one not in self.judgments
        ]
        self.judgments |= await self.asking.judge(new, part)
        self.tried += [Tried(number, r, self.ndr(r.guideline) if r.guideline else None) for r in rewrites]
        self.best = max([self.best, *sorted(new, key=len)], key=self.ndr)

    def _failures(self) -> list[str]:
        rewrites = [
            one.rewrite for one in self.tried if one.rewrite.guideline != self.best or one.rewrite.fault
        ]
        return [
            f"- {one.fault or 'It did no better: ' + ' '.join(one.guideline.split())}" for one in rewrites
        ]

    def _score(self, guideline: str, part: Sequence[Labelled]) -> Score:
        return self.scoring.score(part, self.judgments[guideline])

    def _require_same_sense(self) -> None:
        """A rewriter would learn to answer the opposite of the question, and the test would pass."""
        counts = self._score(self.original, self.split.seen).counts
        if counts.backwards:
            raise refuse(
                f"the labels' yes and no look reversed: the judge's NDR on them is {counts.ndr:.2f}",
                "`yes` must answer the judge's question. If it marks a failure, name the column after a node "
                "that is `not` this judge",
            )


def _worst(score: Score) -> float:
    assert score.worst_ndr is not None, "every part has both labels"
    return round(score.worst_ndr, 12)
