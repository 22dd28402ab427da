"""What was spent, and on whose behalf."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from graph_engine.errors import Problem
from graph_engine.models.usage import Usage

ASKS = "(asks)"
"""Finding a conversation's asks, which every per-ask judge shares."""

_JUDGE: ContextVar[str] = ContextVar("judge", default="")
_FEWEST_REPEATS = 20
_LEAST_HIT_SHARE = 0.5


@contextmanager
def billed_to(judge: str) -> Iterator[None]:
    token = _JUDGE.set(judge)
    try:
        yield
    finally:
        _JUDGE.reset(token)


@dataclass
class Bill:
    judges: dict[str, Usage] = field(default_factory=dict)
    """Calls that no judge made are under the empty name."""
    repeats: dict[str, Usage] = field(default_factory=dict)
    """By model, the calls that repeated a prefix. Their `input_tokens` are the prefix's alone."""

    @property
    def total(self) -> Usage:
        return sum(self.judges.values(), Usage())

    def add(self, usage: Usage) -> None:
        judge = _JUDGE.get()
        self.judges[judge] = self.judges.get(judge, Usage()) + usage

    def add_repeat(self, model: str, prefix_tokens: int, cached_tokens: int) -> None:
        self.repeats[model] = self.repeats.get(model, Usage()) + Usage(1, prefix_tokens, cached_tokens)

    def copy(self) -> "Bill":
        return Bill(dict(self.judges), dict(self.repeats))

    def since(self, earlier: "Bill") -> "Bill":
        return Bill(_since(self.judges, earlier.judges), _since(self.repeats, earlier.repeats))

    def __add__(self, other: "Bill") -> "Bill":
        return Bill(_sum(self.judges, other.judges), _sum(self.repeats, other.repeats))

    def warnings(self) -> Iterator[Problem]:
        for model, usage in sorted(self.repeats.items()):
            share = usage.cached_tokens / usage.input_tokens
            if usage.requests >= _FEWEST_REPEATS and share < _LEAST_HIT_SHARE:
                yield Problem(
                    f"`{model}` should cache prompts, but read only {share:.0%} of the repeated text "
                    f"of {usage.requests:,} calls from its cache",
                    "the run cost more than it needed to: check that the model has a cache, and that "
                    "no gateway drops cache points or spreads calls over accounts",
                )


def _sum(one: Mapping[str, Usage], other: Mapping[str, Usage]) -> dict[str, Usage]:
    return {name: one.get(name, Usage()) + other.get(name, Usage()) for name in {*one, *other}}


def _since(later: Mapping[str, Usage], earlier: Mapping[str, Usage]) -> dict[str, Usage]:
    return {
        name: usage.since(earlier.get(name, Usage()))
        for name, usage in later.items()
        if usage != earlier.get(name)
    }
