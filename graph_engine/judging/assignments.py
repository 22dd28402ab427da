"""Which models answer which judges."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from graph_engine.conversations.transcript import Conversation
from graph_engine.definitions.judge import Judge
from graph_engine.judging.model import Model
from graph_engine.judging.rubrics.grader import Grader
from graph_engine.verdict import Judgment


@dataclass(frozen=True, slots=True)
class Voter:
    model: Model
    trial: int
    identity: str
    """The model's identity for this judge."""


@dataclass(frozen=True)
class Assignment:
    """A judge with those who answer it. It has no voters where a rule or a column decides."""

    judge: Judge
    voters: tuple[Voter, ...] = ()
    asks_identity: str | None = None
    """For a per-ask judge: the identity under which its first voter finds the asks."""
    grader: Grader | None = None
    """For a rubric's criterion, or a threshold on one. Its calls go to the one voter."""
    check: Callable[[Conversation], Judgment] | None = None
    """Code that decides it."""

    def with_judge(self, judge: Judge) -> "Assignment":
        """The same voters for an edited judge, whose answers then have their own keys."""
        voters = tuple(replace(voter, identity=voter.model.identity(judge)) for voter in self.voters)
        return replace(self, judge=judge, voters=voters)


Assignments = Mapping[str, Assignment]


def assign_grader(judge: Judge, grader: Grader) -> Assignment:
    return Assignment(judge, (Voter(grader.model, 0, grader.model.identity(judge)),), grader=grader)


def assign(judge: Judge, models: Sequence[Model], trials: int = 1) -> Assignment:
    voters = tuple(Voter(model, trial, model.identity(judge)) for model in models for trial in range(trials))
    return Assignment(judge, voters, models[0].identity(None) if judge.per_ask else None)
