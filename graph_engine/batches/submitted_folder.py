"""A batch folder whose requests we submit ourselves, and whose results we collect."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from graph_engine.batches.folder import BatchFolder
from graph_engine.batches.submissions import COLLECTED_FILE, Submission, read_submissions
from graph_engine.batches.submitter import Submitter
from graph_engine.errors import BatchPending, refuse
from graph_engine.models.budget import Budget
from graph_engine.models.settings import EndpointSettings
from graph_engine.models.usage import Usage


class SubmittedFolder(BatchFolder):
    """Jobs can share one. A request that any of them has out is not submitted again."""

    def __init__(self, path: Path, budget: Budget) -> None:
        super().__init__(path, budget)
        self._clients = ExitStack()
        self._submitters: dict[str, Submitter] = {}
        self._out: list[Submission] = []

    def open(self, model: EndpointSettings) -> None:
        if model.provider == "bedrock":
            raise refuse("--batch is for OpenAI, Anthropic and Google", "leave it out for Bedrock")
        model.check()
        super().open(model)
        if model.identity not in self._submitters:
            submitter = self._submitters[model.identity] = Submitter(model, self.path, self._clients)
            with self._reporting_errors():
                self._collect(model, submitter)

    def close(self) -> None:
        with self._clients:
            super().close()

    def finish(self, usage: Usage, warnings: Sequence[str] = ()) -> list[str]:
        try:
            found = super().finish(usage, warnings)
        except BatchPending as waiting:
            # Nothing joins a round that is out, so that looking in on it never spends a budget again.
            awaited = self._awaited() or self._submit()
            batches = [one.batch or one.label for one in awaited]
            told = [*waiting.warnings, *self._provider_problems()]
            raise BatchPending(
                waiting.pending, waiting.requests, told, waiting.usage, batches, waiting.cost_so_far
            ) from None
        with self._reporting_errors():
            for path in self._ledger.wholly_read():
                if COLLECTED_FILE.fullmatch(path.name):
                    path.unlink()
        return [*found, *self._provider_problems()]

    def _awaited(self) -> list[Submission]:
        return [one for one in self._out if any(map(self._ledger.is_wanted, one.requests))]

    def _collect(self, model: EndpointSettings, submitter: Submitter) -> None:
        for submission in read_submissions(self.path):
            if submission.model != model.identity:
                continue
            results = self.path / submission.results_name
            was_here = results.exists()
            if was_here:
                submission.state = "ended"
            submitter.follow(submission)
            if submission.state != "ended":
                self._out.append(submission)
            elif results.exists() and not was_here:
                self._take_in(results, self._ledger)

    def _submit(self) -> list[Submission]:
        with self._reporting_errors():
            return [self._submitters[model].submit(path) for path, model in self._requests.models.items()]

    def _provider_problems(self) -> list[str]:
        return [str(problem) for submitter in self._submitters.values() for problem in submitter.problems]
