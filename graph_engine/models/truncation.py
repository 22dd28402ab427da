"""Noticing a prompt that does not fit. Some servers, such as Ollama, cut it and answer all the same."""

from graph_engine.models.settings import Prompt
from graph_engine.models.usage import CallFailed

# No window is this small: a lower count means that the server does not really count.
_SMALLEST_WINDOW = 256
_USUAL_WINDOWS = tuple(2**power for power in range(10, 19))
MARGIN = 8
"""How many tokens the place of a cut may lie from a round number."""
PADDING = "1 2 3 4 5 6 7 8 " * MARGIN


def require_fit(prompt: Prompt, window: int | None) -> None:
    if window and (fewest := prompt.fewest_tokens) > window:
        raise CallFailed("too_long", f"the prompt has over {fewest:,} tokens, and the window is {window:,}")


def surely_cut(prompt: Prompt, read: int, window: int | None) -> bool:
    """Whether the server read fewer tokens than the prompt can have.

    Where the stated window is far from full, a count that no server cuts to is not a real one.
    """
    if window and 2 * prompt.estimated_tokens < window and not perhaps_cut(prompt, read, window):
        return False
    return _SMALLEST_WINDOW <= read < prompt.fewest_tokens


def perhaps_cut(prompt: Prompt, read: int, window: int | None) -> bool:
    """Whether the count is one that servers cut to: a whole window, or half of one."""
    sizes = [window, window // 2] if window else []
    if prompt.estimated_tokens > read + MARGIN:
        sizes += _USUAL_WINDOWS
    return any(abs(read - size) <= MARGIN for size in sizes)


def cut(read: int) -> CallFailed:
    return CallFailed(
        "prompt_cut",
        f"the server read only {read:,} tokens of the prompt; "
        "give it a larger context window (for Ollama, OLLAMA_CONTEXT_LENGTH) or, if its counts are "
        "not real, state its window with --context-window",
    )
