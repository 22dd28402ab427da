"""One round in a batch folder: its results are read, and the requests that still lack one are written."""

import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from graph_engine.batches.ledger import FILE_NAME, Ledger
from graph_engine.batches.request_files import RequestFiles, request_line
from graph_engine.batches.result_files import (
    NOT_TRIED,
    ResultLine,
    is_results_file,
    looks_like_results,
    read_lines,
)
from graph_engine.errors import BatchPending, Location, Problem, RunStopped, refuse
from graph_engine.models.allowance import Allowance
from graph_engine.models.budget import Budget
from graph_engine.models.settings import EndpointSettings
from graph_engine.models.usage import WAITING, CallFailed, Usage

T = TypeVar("T")

MAX_FAILURES = 3
"""A request that has failed in this many results files is given up, and becomes a failed call."""

_HALF_WRITTEN = re.compile(r"\.[0-9a-f]{8}\.(requests|results-batch|submitted)-.+\.jsonl?")
"""What a killed round leaves."""
_PLACES_SHOWN = 3
_UNREADABLE = ("lines that are not a JSON object with a `custom_id`", "what they answered is asked again")
_MISNAMED = ("files of results that were not read", "name them results*.jsonl")
_UNUSED = (
    "results that this command has no request for",
    "they are left as they are; if they are not from another run, give the model and options that it had",
)
_DOUBLED = ("results that repeat an earlier one", "each request counts once")
_CONFLICTING = ("results that answer a request again, and differently", "the answer read first is kept")


class _Faults:
    """How many of each kind there were, and where the first few are."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[str, str]] = Counter()
        self._places: dict[tuple[str, str], list[Location]] = defaultdict(list)

    def add(self, kind: tuple[str, str], place: Location) -> None:
        self._counts[kind] += 1
        if self._counts[kind] <= _PLACES_SHOWN:
            self._places[kind].append(place)

    def __iter__(self) -> Iterator[Problem]:
        for (what, fix), count in self._counts.items():
            yield Problem(f"{what}: {count:,}, first at {', '.join(map(str, self._places[what, fix]))}", fix)


class BatchFolder:
    """Ask `answer` for all that is needed, and then call `finish`. Call `close` in any case."""

    def __init__(self, path: Path, budget: Budget) -> None:
        self.path = path
        self._budget = budget
        self._writing = ExitStack()
        self._requests = RequestFiles(path, self._writing)
        self._faults = _Faults()
        self._details: dict[str, str] = {}
        self._held_back = 0

    def open(self, model: EndpointSettings) -> None:
        """Take the folder, and find where each result is. Each model does so before its first request."""
        _ = self._ledger

    def close(self) -> None:
        """Without `finish`, the last round's request files stay as they are."""
        with suppress(RunStopped), self._writing:
            raise RunStopped  # An error is what tells the files to remove themselves.
        if "_ledger" in vars(self):
            self._ledger.close()

    def answer(
        self,
        model: EndpointSettings,
        custom_id: str,
        body: dict[str, Any],
        tokens: int,
        read: Callable[[ResultLine], T],
    ) -> T:
        """The first result that `read` accepts. With none, `CallFailed` says that it waits or is given up."""
        with self._reporting_errors():
            answers, failures = self._read(custom_id, read)
            if answers:
                return answers[0]
            against = {line.path: failure for line, failure in failures if failure.cause not in NOT_TRIED}
            if len(against) >= MAX_FAILURES:
                raise against[max(against)]
            line = request_line(custom_id, body)
            if self._ledger.note_wanted(custom_id):
                if failures:
                    self._note_failure(*failures[-1])
                self._request(model, line, tokens)
        raise CallFailed(WAITING, "the request waits for its result")

    def finish(self, usage: Usage, warnings: Sequence[str] = ()) -> list[str]:
        """Put the request files in place, and raise `BatchPending` if any request waits.

        Otherwise it returns what was wrong with the results. `usage` and `warnings` are the caller's so far.
        """
        with self._reporting_errors():
            found = [str(problem) for problem in self._problems()]
            self._writing.close()
            for name in set(self._ledger.request_files()) - {path.name for path in self._requests.paths}:
                (self.path / Path(name).name).unlink(missing_ok=True)
            self._ledger.commit(self._requests.paths)
        if self._requests.requests or self._held_back:
            requests = self._requests
            raise BatchPending(requests.requests, requests.paths, [*warnings, *found], asdict(usage))
        return found

    @cached_property
    def _ledger(self) -> Ledger:
        with self._reporting_errors(), ExitStack() as on_failure:
            self.path.mkdir(parents=True, exist_ok=True)
            files = sorted(path for path in self.path.iterdir() if path.is_file())
            ledger = Ledger(self.path)
            on_failure.callback(ledger.close)
            for path in files:
                self._take_in(path, ledger)
            on_failure.pop_all()
            return ledger

    def _take_in(self, path: Path, ledger: Ledger) -> None:
        if is_results_file(path):
            for line in read_lines(path):
                if line.custom_id:
                    ledger.index(line)
                else:
                    self._faults.add(_UNREADABLE, line.location)
        elif _HALF_WRITTEN.fullmatch(path.name):
            path.unlink()
        elif not path.name.startswith(".") and looks_like_results(path):
            self._faults.add(_MISNAMED, Location(str(path)))

    def _read(
        self, custom_id: str, read: Callable[[ResultLine], T]
    ) -> tuple[list[T], list[tuple[ResultLine, CallFailed]]]:
        answers, failures = [], []
        for line in self._ledger.lines_of(custom_id):
            try:
                answers.append(read(line))
                self._ledger.note_checked(line, valid=True)
            except CallFailed as failure:
                failures.append((line, failure))
                self._ledger.note_checked(line, valid=False)
        return answers, failures

    def _note_failure(self, line: ResultLine, failure: CallFailed) -> None:
        fix = self._details.setdefault(failure.cause, failure.detail)
        if failure.cause not in NOT_TRIED:
            fix += f"\n  a request that fails in {MAX_FAILURES} results files becomes a failed call"
        self._faults.add((f"requests that failed ({failure.cause}) and are asked again", fix), line.location)

    def _request(self, model: EndpointSettings, line: bytes, tokens: int) -> None:
        try:
            self._budget.spend(tokens, self._allowed(model, tokens))
        except RunStopped:
            self._held_back += 1
        else:
            self._requests.add(model, line)

    def _allowed(self, model: EndpointSettings, tokens: int) -> float:
        return 0 if self._budget.max_cost is None else Allowance(model, batch=True).dollars(tokens)

    def _problems(self) -> Iterator[Problem]:
        for place in self._ledger.unused():
            self._faults.add(_UNUSED, place)
        for place, differs in self._ledger.repeated():
            self._faults.add(_CONFLICTING if differs else _DOUBLED, place)
        yield from self._faults
        if self._held_back:
            limits = "--max-calls, --max-tokens or --max-cost"
            message = f"requests left for a later round by {limits}: {self._held_back:,}"
            yield Problem(message, "each round may spend as much again")

    @contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            message = f"cannot use this for a batch: {error.strerror}"
            fix = "give --batch-dir a folder that you can read and write, on a disk with room"
            raise refuse(message, fix, Location(str(error.filename or self.path))) from error
        except sqlite3.Error as error:
            where = Location(str(self.path))
            if error.sqlite_errorname == "SQLITE_BUSY":
                raise refuse("another command is using this folder", "wait for it to end", where) from None
            fix = f"check that the disk has room; if {FILE_NAME} is damaged, delete it: it holds no answer"
            raise refuse(f"cannot keep this folder's {FILE_NAME}: {error}", fix, where) from error
