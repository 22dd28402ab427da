"""The options of `improve`, and the models that they choose."""

from collections.abc import Collection
from typing import Any

from pydantic import PositiveInt

from graph_engine.errors import refuse
from graph_engine.judging.assignments import Assignment
from graph_engine.judging.descriptions import is_embedded
from graph_engine.judging.model import ChatModel
from graph_engine.options.settings import (
    EMBEDDED,
    BatchOptions,
    JudgingOptions,
    ModelOptions,
    NamedModel,
    StoreOptions,
)
from graph_engine.results.run_info import RunInfo
from graph_engine.running.model_pool import ModelPool


class ImproveOptions(StoreOptions, JudgingOptions, BatchOptions):
    cluster: str | None = None
    rounds: PositiveInt = 2
    rewriter: str | None = None


def for_run(options: ImproveOptions, run: RunInfo, typed: Collection[str]) -> ImproveOptions:
    """With the run's trials, and with a rewriter that is not a named model put on the default endpoint."""
    trials = options.trials if "trials" in typed else run.options.get("trials") or 1
    models, name = dict(options.models), options.rewriter
    if name and name not in (*models, options.model, EMBEDDED):
        default = models.get(options.model, options)
        if default.custom is not None:
            raise refuse(f"no model is named `{name}`", "add the rewriter under `models`")
        server: dict[str, Any] = {key: getattr(default, key) for key in ModelOptions.model_fields}
        models[name] = NamedModel.model_construct(None, **server | {"model": name, "price": None})
    return options.model_copy(update={"trials": trials, "models": models})


def require_reader(name: str, assignment: Assignment) -> None:
    if any(is_embedded(voter.model.describe()) for voter in assignment.voters):
        fix = "add --model NAME, and --base-url URL for a server other than OpenAI's; or refit it with `fit`"
        raise refuse(f"the embedded model would answer `{name}`, and it reads no guideline", fix)


def changed_model(name: str, assignment: Assignment, run: RunInfo, *, chosen: bool) -> list[str]:
    """Warns if the judge's models are not the run's. Unless they were `chosen`, that is refused."""
    had = [{**model, "judges": None} for model in run.models.values() if name in model["judges"]]
    if all({**voter.model.describe(), "judges": None} in had for voter in assignment.voters):
        return []
    message = f"`{name}` is put to a model other than the one that answered it in {run.id}"
    if not chosen:
        raise refuse(message, "give the run's --model and --base-url, or name the model to improve it for")
    return [f"{message}, so both versions are measured on the new model"]


def rewriter_for(pool: ModelPool, name: str | None, assignment: Assignment) -> ChatModel:
    if chat := (pool.model(name) if name else assignment.voters[0].model).chat:
        return chat
    raise refuse("rewriting a guideline needs a model that takes prompts", "name one with --rewriter NAME")
