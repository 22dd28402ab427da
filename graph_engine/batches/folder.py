"""One round in a batch folder: its results are read, and the requests that still lack one are written."""

import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from functools import cached_property
from itertools import chain
from math import isclose
from pathlib import Path
from typing import Any, TypeVar

from graph_engine.batches.job_cost import job_key, price_new_results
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
from graph_engine.models.budget import Budget
from graph_engine.models.settings import EndpointSettings
from graph_engine.models.usage import WAITING, CallFailed, Usage, dollars

T = TypeVar("T")

MAX_FAILURES = 3
"""A request that has failed in this many results files is given up, and becomes a failed call."""

_HALF_WRITTEN = re.compile(r"\.[0-9a-f]{8}\.(requests|results-batch|submitted)-.+\.jsonl?")
"""What a killed round leaves."""
_MARGIN = 1.1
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
    """Call `open` and `start_job`, ask `answer` for all that is needed, and `finish`. Always `close` it."""

    def __init__(self, path: Path, budget: Budget) -> None:
        self.path = path
        self._budget = budget
        self._writing = ExitStack()
        self._requests = RequestFiles(path, self._writing)
        self._faults = _Faults()
        self._details: dict[str, str] = {}
        self._held_back = 0
        self._models: dict[str, EndpointSettings] = {}
        self._job = ""
        self._overrun = 1.0
        """Above 1 where replies cost more than their allowances, as those of a model that reasons can."""

    def open(self, model: EndpointSettings) -> None:
        """Take the folder, and find where each result is. Each model does so before its first request."""
        _ = self._ledger
        self._models[model.identity] = model

    def start_job(self, identity: Iterable[str]) -> None:
        """Rounds with the same `identity` and models are one job, and share one budget in dollars."""
        self._job = job_key(chain(sorted(self._models), identity))
        with self._reporting_errors():
            price_new_results(self._ledger, self._job, self._models)
            self._budget.cost, _ = self._ledger.spent(self._job)
            self._overrun = max(1, _MARGIN * self._ledger.share_of_allowance(self._job))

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
        allowance: float,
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
                self._request(model, custom_id, line, tokens, allowance)
        raise CallFailed(WAITING, "the request waits for its result")

    def finish(self, usage: Usage, warnings: Sequence[str] = ()) -> list[str]:
        """Put the request files in place, and raise `BatchPending` if any request waits.

        Otherwise it returns what was wrong with the results. `usage` and `warnings` are the caller's so far.
        """
        requests = self._requests
        is_pending = requests.requests or self._held_back
        with self._reporting_errors():
            found = [str(problem) for problem in self._problems()]
            spent, is_exact = self._ledger.spent(self._job)
            if not is_pending:
                self._ledger.end_job(self._job)
            self._writing.close()
            for name in set(self._ledger.request_files()) - {path.name for path in requests.paths}:
                (self.path / Path(name).name).unlink(missing_ok=True)
            self._ledger.commit(requests.paths)
        if (
            self._budget.max_cost is not None
            and self._held_back
            and not (requests.requests or self._awaited())
        ):
            raise self._over_budget(spent)
        if is_pending:
            cost = spent if is_exact else None
            raise BatchPending(
                requests.requests, requests.paths, [*warnings, *found], asdict(usage), (), cost
            )
        if is_exact and spent and not isclose(spent, usage.cost or 0):
            found.append(
                f"all rounds of this batch cost {dollars(spent)}; the cost shown is the last round's"
            )
        return found

    def _awaited(self) -> Sequence[object]:
        """The batches that are known to be out, and hold requests of this round."""
        return ()

    def _over_budget(self, spent: float) -> RunStopped:
        return RunStopped(
            f"--max-cost has no room for the {self._held_back:,} requests that are left: "
            f"this batch's rounds have cost {dollars(spent)}\n"
            "  raise it first, since it holds for all the rounds together"
        )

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

    def _request(
        self, model: EndpointSettings, custom_id: str, line: bytes, tokens: int, allowance: float
    ) -> None:
        try:
            self._budget.spend(tokens, allowance * self._overrun)
        except RunStopped:
            self._held_back += 1
        else:
            self._requests.add(model, line)
            self._ledger.note_asked(self._job, custom_id, model.identity, allowance)

    def _problems(self) -> Iterator[Problem]:
        for place in self._ledger.unused():
            self._faults.add(_UNUSED, place)
        for place, differs in self._ledger.repeated():
            self._faults.add(_CONFLICTING if differs else _DOUBLED, place)
        yield from self._faults
        if self._held_back:
            limits = "--max-calls, --max-tokens or --max-cost"
            message = f"requests left for a later round by {limits}: {self._held_back:,}"
            yield Problem(
                message, "calls and tokens are limited for each round, and dollars for all together"
            )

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
