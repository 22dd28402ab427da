"""Each worker's share of a run's limits. Together they never come to more than the whole."""

from contextlib import suppress
from typing import TypeVar

from graph_engine.errors import InputError
from graph_engine.models.providers.known import PROVIDERS
from graph_engine.models.usage import Usage
from graph_engine.options.settings import EMBEDDED, ModelOptions, Settings

Options = TypeVar("Options", bound=ModelOptions)


def share_of(settings: Settings, index: int, workers: int) -> Settings:
    models = {name: _model_share(options, index, workers) for name, options in settings.models.items()}
    budget: dict[str, float] = {
        name: _part(limit, index, workers) for name, limit in _budget(settings).items()
    }
    if settings.max_cost is not None:
        budget["max_cost"] = settings.max_cost / workers
    return _model_share(settings, index, workers).model_copy(update={"models": models, **budget})


def left_of(share: Settings, used: Usage, dollars: float) -> Settings:
    """What a worker leaves to the one that takes its place."""
    spent = {"max_calls": used.requests, "max_tokens": used.tokens}
    left: dict[str, float] = {name: max(0, most - spent[name]) for name, most in _budget(share).items()}
    if share.max_cost is not None:
        left["max_cost"] = max(0, share.max_cost - dollars)
    return share.model_copy(update=left)


def _budget(settings: Settings) -> dict[str, int]:
    return settings.model_dump(include={"max_calls", "max_tokens"}, exclude_none=True)


def _model_share(options: Options, index: int, workers: int) -> Options:
    """It also settles what a worker's folder and variables must not decide."""
    share = {
        "concurrency": max(1, _part(options.concurrency, index, workers)),
        "rpm": options.rpm and options.rpm / workers,
        "tpm": options.tpm and options.tpm / workers,
        "base_url": None if options.model == EMBEDDED else _url(options),
        "encoder": options.encoder and options.encoder.expanduser().resolve(),
    }
    return options.model_copy(update=share)


def _url(options: ModelOptions) -> str | None:
    with suppress(InputError):  # A model that no judge uses may lack its region.
        return options.base_url or PROVIDERS[options.provider].default_url()
    return None


def _part(whole: int, index: int, parts: int) -> int:
    return whole // parts + (index < whole % parts)
