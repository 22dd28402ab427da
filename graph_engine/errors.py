"""Errors that say where, what, and what to do."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from context_store import errors as context_errors


@dataclass(frozen=True, slots=True)
class Location:
    """A place in a user's file. Lines and columns count from 1."""

    file: str
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part is not None)


@dataclass(frozen=True, slots=True)
class Problem:
    """One thing that is wrong, in the author's words."""

    message: str
    fix: str = ""
    location: Location | None = None
    code: str = "invalid"
    warning: bool = False
    witness: Mapping[str, str] | None = None
    """Verdicts, by judge, that show the problem."""

    def __str__(self) -> str:
        where = f"{self.location}: " if self.location else ""
        fix = f"\n  {self.fix}" if self.fix else ""
        return f"{where}{self.message}{fix}"

    def to_dict(self) -> dict[str, Any]:
        where = self.location
        return {
            "code": self.code,
            "message": self.message,
            "fix": self.fix,
            "file": where and where.file,
            "line": where and where.line,
            "column": where and where.column,
            "warning": self.warning,
            "witness": self.witness if self.witness is None else dict(self.witness),
        }


class GraphEngineError(Exception):
    """The base of every error that is meant for the user to read."""


class InputError(GraphEngineError):
    """Bad input or usage. It carries every problem that was found, not only the first."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class RunStopped(GraphEngineError):
    """Judging cannot go on (a bad key, no quota, a spent budget). What was judged so far is kept."""

    usage: Mapping[str, Any] | None = None
    """What was spent before the stop, with the keys of a run's `usage`."""


class BatchPending(GraphEngineError):
    """Requests wait in files. The answers so far are stored, and the same call goes on from them."""

    def __init__(
        self,
        pending: int,
        requests: Sequence[Path],
        warnings: Sequence[str],
        usage: Mapping[str, Any],
        batches: Sequence[str] = (),
        cost_so_far: float | None = None,
    ) -> None:
        super().__init__(pending, requests, warnings, usage, batches, cost_so_far)
        self.pending = pending
        self.requests = tuple(requests)
        """The files that hold just the `pending` requests."""
        self.warnings = tuple(warnings)
        self.usage = usage
        """Of the results that this round stored."""
        self.batches = tuple(batches)
        """The provider's ids of the batches that were submitted for them."""
        self.cost_so_far = cost_so_far
        """Dollars for the results of all rounds. None if any has no known cost."""

    def __str__(self) -> str:
        stored, cost = self.usage["requests"], self.usage["cost"]
        paid = "" if cost is None else f", at a cost of ${cost:,.4f}"
        lines = [
            *([f"Answers stored in this round: {stored:,}{paid}."] if stored else []),
            *([f"Cost of all rounds so far: ${self.cost_so_far:,.4f}."] if self.cost_so_far else []),
            f"Requests that wait for an answer: {self.pending:,}.",
            *(f"  {place}" for place in self.batches or self.requests),
            "The provider can take 24 hours. Give the same command again to collect the answers."
            if self.batches
            else "Save their results in the same folder, as results*.jsonl, and give the same command again.",
        ]
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        return {
            "pending": self.pending,
            "requests": [str(path) for path in self.requests],
            "batches": list(self.batches),
            "usage": dict(self.usage),
            "cost_so_far": self.cost_so_far,
            "warnings": list(self.warnings),
        }


class GraphEngineWarning(UserWarning):
    """The work was done, but not quite as asked."""


class IgnoredOptionWarning(GraphEngineWarning):
    """An option was given that changes nothing."""


def refuse(message: str, fix: str = "", location: Location | None = None) -> InputError:
    """An error for one problem: `raise refuse(...)`."""
    return InputError(Problem(message, fix, location))


def did_you_mean(name: str, known: Iterable[str], otherwise: str = "", cutoff: float = 0.6) -> str:
    """The fix for a misspelt name."""
    close = get_close_matches(name, sorted(known), n=1, cutoff=cutoff)
    return f"did you mean `{close[0]}`?" if close else otherwise


def from_context(problem: context_errors.Problem) -> Problem:
    return Problem(
        problem.message, problem.fix, Location(problem.file, problem.line) if problem.file else None
    )


@contextmanager
def reported_as_input() -> Iterator[None]:
    """Around calls to `context_store`, so that our callers have one error to catch."""
    try:
        yield
    except context_errors.ContextError as error:
        raise InputError(*map(from_context, error.problems)) from error
