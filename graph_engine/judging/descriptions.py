"""What can be told of a model from the description that a run stored, long after the model is closed."""

from collections.abc import Mapping
from typing import Any

Description = Mapping[str, Any]

EMBEDDED = "embedded"


def is_embedded(model: Description) -> bool:
    return model.get("model") == EMBEDDED


def is_custom(model: Description) -> bool:
    """Whether it was a user's own object, which only that user's program can supply again."""
    return "class" in model


def takes_prompts(model: Description) -> bool:
    return not is_embedded(model) and model.get("method") != "answer"


def judge_keys_read(model: Description) -> tuple[str, ...]:
    """The parts of a judge's wording that can change this model's answers."""
    if takes_prompts(model):
        return "question", "guideline"
    return ("embedded", "examples") if is_embedded(model) else ("name", "question", "guideline")
