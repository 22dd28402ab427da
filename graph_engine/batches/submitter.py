"""One model's batches at its provider. Each step is noted before it is taken, so any step can be the last."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from importlib import import_module
from pathlib import Path

from graph_engine.batches.services.service import (
    BatchFailed,
    BatchService,
    CannotTellYet,
    http_client,
    status_of,
)
from graph_engine.batches.submissions import Submission, account_of
from graph_engine.errors import GraphEngineError, Problem
from graph_engine.files import replacing
from graph_engine.models.settings import EndpointSettings
from graph_engine.models.statuses import stop

SETTLING_SECONDS = 3600
"""After this long, a batch that the provider does not list was never created."""

_SURELY_REFUSED = (400, 401, 402, 403, 404, 405, 413, 422, 429)
_LONGEST_DETAIL = 500


class Submitter:
    def __init__(self, settings: EndpointSettings, folder: Path, stack: ExitStack) -> None:
        self.problems: list[Problem] = []
        self._settings, self._folder, self._stack = settings, folder, stack

    def submit(self, requests: Path) -> Submission:
        with requests.open("rb") as lines:
            submission = Submission.start(self._settings, [json.loads(line)["custom_id"] for line in lines])
        submission.save(self._folder)
        with self._stopping(
            "did not take the requests", "nothing was submitted, so run again when it is mended"
        ):
            create = self._service.prepare(submission, requests)
        submission.state, submission.created_at = "creating", time.time()
        submission.save(self._folder)
        try:
            submission.batch = create()
        except Exception as error:
            if status_of(error) in _SURELY_REFUSED:
                self._end(submission)
                what = f"refused the batch ({self._detail(error)})"
                raise stop(
                    self._settings, what, "nothing was submitted, so run again when it is mended"
                ) from None
        if submission.batch:
            submission.state = "submitted"
            submission.save(self._folder)
        else:
            self._note_doubt(submission)
        return submission

    def follow(self, submission: Submission) -> None:
        """Take it as far as it can go: find it, collect its results, and delete what the provider holds."""
        note = self._folder / submission.file_name
        fix = f"run again, with the key that submitted it; if it is lost, delete {note} to pay again"
        with self._stopping(f"gave no news of the batch {submission.batch or submission.label}", fix):
            if submission.state == "creating":
                self._find(submission)
            if submission.state == "submitted" and self._service.has_ended(submission.batch):
                self._collect(submission)
                self._end(submission)
            elif submission.state in ("uploading", "ended"):
                self._end(submission)

    def _find(self, submission: Submission) -> None:
        try:
            submission.batch = self._service.find(submission) or ""
        except CannotTellYet:
            self._note_doubt(submission)
            return
        if submission.batch:
            submission.state = "submitted"
            submission.save(self._folder)
        elif submission.account != account_of(self._settings):
            what = f"may hold the batch {submission.label} under the key that sent it, which is not this one"
            note = self._folder / submission.file_name
            fix = f"use that key; if you are sure that it has no such batch, delete {note}"
            raise stop(self._settings, what, fix)
        elif time.time() - submission.created_at < SETTLING_SECONDS:
            self._note_doubt(submission)
        else:
            submission.state = "ended"

    def _collect(self, submission: Submission) -> None:
        try:
            with replacing(self._folder / submission.results_name) as scratch, scratch.open("wb") as stream:
                stream.writelines(self._service.results(submission.batch))
                stream.flush()
                os.fsync(stream.fileno())  # The provider's copy is deleted next.
        except BatchFailed as failure:
            self._end(submission)
            what = f"ended the batch {submission.batch} with no results ({self._detail(failure)})"
            raise stop(self._settings, what, "the same command submits its requests again") from None

    def _end(self, submission: Submission) -> None:
        submission.state = "ended"
        submission.save(self._folder)
        try:
            self._service.delete(submission)
        except Exception as error:
            message = (
                f"the provider may still hold the transcripts of {submission.label} ({self._detail(error)})"
            )
            self.problems.append(Problem(message, "the same command tries again to delete them"))
        else:
            (self._folder / submission.file_name).unlink()

    def _note_doubt(self, submission: Submission) -> None:
        message = f"it is not known yet whether the provider created the batch {submission.label}"
        self.problems.append(
            Problem(
                message,
                "run again to look for it; if there is surely none after an hour, it is submitted again",
            )
        )

    @cached_property
    def _service(self) -> BatchService:
        module = import_module(f"graph_engine.batches.services.{self._settings.provider}")
        service: BatchService = module.Service(
            self._settings, self._stack.enter_context(http_client(self._settings))
        )
        return service

    @contextmanager
    def _stopping(self, what: str, fix: str) -> Iterator[None]:
        try:
            yield
        except GraphEngineError:
            raise
        except Exception as error:  # Each library has its own errors, and raises anything on a strange reply.
            raise stop(self._settings, f"{what} ({self._detail(error)})", fix) from None

    def _detail(self, error: Exception) -> str:
        said = f"{error} {error.__cause__ or ''}" if status_of(error) is None else str(error)
        return " ".join(self._settings.address.scrub(said).split())[:_LONGEST_DETAIL]
