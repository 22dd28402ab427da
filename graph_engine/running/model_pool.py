"""The models that the options name, and the judges that each one answers."""

import warnings
from collections.abc import Iterator, Mapping, Set
from contextlib import AsyncExitStack, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self, cast

from graph_engine.batches.chat import BatchChat
from graph_engine.batches.folder import BatchFolder
from graph_engine.batches.submissions import read_submissions
from graph_engine.definitions.criterion import Method, Threshold
from graph_engine.definitions.judge import Judge
from graph_engine.errors import GraphEngineWarning, InputError, Problem, RunStopped, did_you_mean, refuse
from graph_engine.judging.assignments import Assignment, Assignments, assign, assign_grader
from graph_engine.judging.endpoint_model import EndpointModel
from graph_engine.judging.ignored import ignored_edits
from graph_engine.judging.model import ChatModel, Model
from graph_engine.judging.prompts import Templates, own_templates
from graph_engine.judging.rubrics.grader import Grader, origin_of
from graph_engine.judging.rules import require_code
from graph_engine.models.budget import Budget
from graph_engine.models.chat import Chat
from graph_engine.models.endpoint import Endpoint
from graph_engine.models.settings import EndpointSettings, Price
from graph_engine.models.usage import Usage, dollars
from graph_engine.options.settings import (
    DEFAULT_STORE,
    EMBEDDED,
    BatchOptions,
    JudgeChoice,
    JudgingOptions,
    ModelOptions,
)


class ModelPool:
    """Use it in `async with`. Its models share one budget."""

    def __init__(
        self, options: JudgingOptions, templates: Templates | None = None, budget: Budget | None = None
    ) -> None:
        if options.base_url and options.model == EMBEDDED:
            raise refuse("--base-url is given, but the model is `embedded`", "add --model NAME")
        if options.provider != "openai" and options.model == EMBEDDED:
            raise refuse("--provider is given, but the model is `embedded`", "add --model NAME")
        self.options = options
        self.templates = templates or Templates.find()
        self.budget = budget or budget_of(options)
        self.batch = _batch_folder(options, self.budget) if isinstance(options, BatchOptions) else None
        """Where every endpoint's requests wait, if they are not sent."""
        self._models: dict[str, Model] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, _: object, error: BaseException | None, __: object) -> None:
        if isinstance(error, RunStopped):
            _add_spending(error, self.budget.bill.total)
        async with AsyncExitStack() as stack:
            if self.batch:
                stack.callback(self.batch.close)
            for model in self._models.values():
                stack.push_async_callback(model.aclose)

    @property
    def usage(self) -> Usage:
        return sum((model.usage for model in self._models.values()), Usage())

    def model(self, name: str | None = None) -> Model:
        """A named model, `embedded`, or the default."""
        name = name or self.options.model
        if name not in self._models:
            self._models[name] = self._open(name, self._options_of(name))
        return self._models[name]

    def grading_model(self, name: str | None = None, purpose: str = "grading by a rubric") -> ChatModel:
        options = self._options_of(name or self.options.model)
        if options.model == EMBEDDED:
            fix = "add --model NAME, and --base-url URL for a server other than OpenAI's"
            raise refuse(f"{purpose} needs an endpoint: the embedded model gives no grades", fix)
        if not (chat := self.model(name).chat):
            fix = "use an endpoint, or a model that has `complete(prompt, schema)` in place of `answer`"
            raise refuse(f"{purpose} needs a model that takes prompts, and `{options.model}` does not", fix)
        return chat

    def assignments(self, judges: Mapping[str, Judge]) -> Assignments:
        """Raises `InputError` for whatever would keep a judge from being answered."""
        assignments = {name: self._assign(name, judge) for name, judge in judges.items()}
        if problems := [
            problem for one in assignments.values() for problem in _problems(one) if not problem.warning
        ]:
            raise InputError(*problems)
        return assignments

    def price_problems(self) -> Iterator[Problem]:
        """What keeps --max-cost from being enforced."""
        for name, model in self._models.items() if self.options.max_cost is not None else ():
            if not model.free and (not model.chat or model.chat.endpoint.cost(1, 1) is None):
                fix = (
                    "give it a `price` in graph-engine.yaml, beside its `model` and any `provider`, "
                    "such as {input: 2, output: 8} a million tokens"
                )
                if not (model.chat and model.chat.endpoint.settings):
                    fix = "your own model reports no tokens: limit it with `max_calls`"
                yield Problem(f"--max-cost cannot be kept, since no price is known for `{name}`", fix)

    def require_keys(self) -> None:
        """Raises `InputError` for a missing key, and for a missing price under --max-cost."""
        if problems := list(self.price_problems()):
            raise InputError(*problems)
        if self.batch and self._models and not any(isinstance(one, BatchChat) for one in self._endpoints):
            flag = cast(BatchOptions, self.options).batch_flag
            message = f"{flag} is for an endpoint's model, and `{next(iter(self._models))}` is not one"
            raise refuse(message, "add --model NAME, with the name of the model that will answer the files")
        for endpoint in self._endpoints:
            endpoint.check()
        if isinstance(self.options, BatchOptions) and not self.options.batch:
            _warn_of_batches_out(_batch_path(self.options), {one.identity for one in self._endpoints})

    def warnings(self, assignments: Assignments) -> Iterator[Problem]:
        yield from (problem for one in assignments.values() for problem in _problems(one))
        yield from ignored_edits(assignments)
        for name in sorted(self.options.judges.keys() - assignments.keys()):
            if fix := did_you_mean(name, assignments.keys() - self.options.judges.keys()):
                yield Problem(f"a model is chosen for `{name}`, which is not a judge of this graph", fix)
        for path in own_templates() if self._endpoints else ():
            yield Problem(f"{path} is used in place of the shipped prompt")

    def describe(self, assignments: Assignments) -> dict[str, dict[str, Any]]:
        """Each model in use, with the judges that it answers. It is safe to store."""
        described: dict[str, dict[str, Any]] = {}
        for name, one in sorted(assignments.items()):
            for model in dict.fromkeys(voter.model for voter in one.voters):
                described.setdefault(model.name, model.describe() | {"judges": []})["judges"].append(name)
        return described

    @property
    def _endpoints(self) -> list[Chat]:
        return [model.chat.endpoint for model in self._models.values() if model.chat]

    def _assign(self, name: str, judge: Judge) -> Assignment:
        if judge.decided_by:
            return Assignment(judge)
        choice = self.options.judges.get(name, JudgeChoice())
        if judge.grade:
            return assign_grader(judge, self._grader(name, judge.grade, choice))
        models = [self.model(chosen) for chosen in choice.model or [self.options.model]]
        assigned = assign(judge, models, choice.trials or self.options.trials)
        if len(assigned.voters) % 2 == 0:
            message = f"`{name}` would get {len(assigned.voters)} votes, which can tie"
            raise refuse(message, "use an odd number of trials and of models")
        return assigned

    def _grader(self, name: str, grade: Threshold, choice: JudgeChoice) -> Grader:
        """It scores as its calibration did, so that it shares the scores of `score`."""
        if len(choice.model) > 1 or choice.trials:
            raise refuse(f"`{name}` is a threshold on a grade, and takes no vote", "give it just one model")
        model = self.grading_model(next(iter(choice.model), None), f"the judge `{name}`")
        origin = grade.origin
        method = origin.method if origin else Method()
        if origin and (changed := origin.differences(origin_of(origin.rubric, model, method))):
            message = f"the calibration `{grade.calibration}` of `{name}` is stale"
            fix = "use the model that it was fitted for, or score and calibrate again"
            raise refuse(f"{message}: the {' and the '.join(changed)} changed", fix)
        return Grader(grade.criterion, model, method, grade.fit, grade.at_least)

    def _options_of(self, name: str) -> ModelOptions:
        if name in self.options.models:
            return self.options.models[name]
        if name == self.options.model:
            return self.options
        if name == EMBEDDED:
            return ModelOptions(encoder=self.options.encoder)
        fix = did_you_mean(name, [*self.options.models, EMBEDDED], "add it under `models`")
        raise refuse(f"no model is named `{name}`", fix)

    def _open(self, name: str, options: ModelOptions) -> Model:
        if options.custom is not None:
            from graph_engine.judging.custom_adapters import adapt

            return adapt(name, options.custom, options.concurrency, self.budget, self.templates)
        if options.model != EMBEDDED:
            return EndpointModel(name, self._chat(_endpoint_settings(options)), self.templates)
        from graph_engine.judging.embedded.model import Embedded
        from graph_engine.judging.embedded_model import EmbeddedModel
        from graph_engine.models.encoder import Encoder

        return EmbeddedModel(name, Embedded(Encoder(options.encoder)))

    def _chat(self, settings: EndpointSettings) -> Chat:
        return BatchChat(settings, self.budget, self.batch) if self.batch else Endpoint(settings, self.budget)


def budget_of(options: JudgingOptions) -> Budget:
    return Budget(options.max_calls, options.max_tokens, options.max_cost)


def _add_spending(stop: RunStopped, usage: Usage) -> None:
    stop.usage = asdict(usage)
    if usage.tokens or usage.unmetered:
        cost = "" if usage.cost is None else f"{dollars(usage.cost)} on "
        unknown = f"; requests that reported no usage are not in that: {usage.unmetered:,}"
        stop.args = (f"{stop}\nit spent {cost}{usage.tokens:,} tokens{unknown if usage.unmetered else ''}",)


def _batch_folder(options: BatchOptions, budget: Budget) -> BatchFolder | None:
    if not options.batch:
        return BatchFolder(_batch_path(options), budget) if options.batch_dir else None
    from graph_engine.batches.submitted_folder import SubmittedFolder

    return SubmittedFolder(_batch_path(options), budget)


def _batch_path(options: BatchOptions) -> Path:
    if options.batch_dir:
        return options.batch_dir.expanduser()
    # Beside the store, so that the command finds its batches from any working folder.
    store = getattr(options, "store", DEFAULT_STORE)
    return Path(DEFAULT_STORE if "://" in store else store).expanduser().parent / "batch"


def _warn_of_batches_out(folder: Path, models: Set[str]) -> None:
    """Before the first call, when stopping still saves the money. The batch may be another job's."""
    with suppress(InputError, OSError):  # A note that cannot be read stops only the command that needs it.
        out = [one for one in read_submissions(folder) if one.model in models and one.may_be_out]
        if count := sum(len(one.requests) for one in out):
            message = f"requests to this model that are out in a batch, as noted in {folder}: {count:,}"
            fix = "if they are this command's, it pays for them again: stop it, and add --batch to collect"
            warnings.warn(str(Problem(message, fix)), GraphEngineWarning, stacklevel=2)


def _endpoint_settings(options: ModelOptions) -> EndpointSettings:
    return EndpointSettings(
        model=options.model,
        provider=options.provider,
        base_url=options.base_url,
        api_key_env=options.api_key_env,
        parameters=options.parameters,
        mode=options.mode,
        concurrency=options.concurrency,
        timeout=options.timeout,
        requests_per_minute=options.rpm,
        tokens_per_minute=options.tpm,
        context_window=options.context_window,
        price=Price(**options.price.model_dump()) if options.price else None,
    )


def weak_calibration(criterion: str) -> Problem:
    message = f"when it was calibrated, the judge did not beat a constant on `{criterion}`"
    return Problem(
        message, "do not rely on that grade: sharpen its anchors, or change the model", warning=True
    )


def _problems(one: Assignment) -> list[Problem]:
    if (grade := one.judge.grade) and not grade.fit.beats_constant:
        return [weak_calibration(grade.criterion.name)]
    require_code(one.judge)
    models = dict.fromkeys(voter.model for voter in one.voters)
    return [problem for model in models for problem in model.check(one.judge)]
