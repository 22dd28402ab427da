"""The parameters that pydantic-ai leaves out of a model's requests, mostly without a word."""

import warnings
from typing import cast

from pydantic_ai.exceptions import UserError
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.settings import ModelSettings

from graph_engine.errors import GraphEngineWarning, Problem
from graph_engine.models.settings import EndpointSettings

_SAMPLING = {"temperature", "top_p", "top_k"}


def dropped_parameters(model: Model, settings: EndpointSettings) -> set[str]:
    given = settings.provider_parameters
    try:
        with warnings.catch_warnings(action="ignore"):
            kept, _ = model.prepare_request(cast(ModelSettings, dict(given)), ModelRequestParameters())
    except UserError:  # The first request raises it again, and stops the run.
        return set()
    dropped = given.keys() - {*(kept or ()), "thinking"}  # `thinking` is only moved out of the settings.
    # Google's are left out later, when the request is built.
    return dropped | (
        given.keys() & _SAMPLING if model.profile.get("google_ignores_sampling_params") else set()
    )


def warn_of_dropped(names: set[str], model: str) -> None:
    for name in sorted(names):
        message = (
            f"the parameter `{name}` is not sent: the API of `{model}` does not take it with these options"
        )
        problem = Problem(message, "the model answers as it would without it, so leave it out")
        warnings.warn(str(problem), GraphEngineWarning, stacklevel=2)
