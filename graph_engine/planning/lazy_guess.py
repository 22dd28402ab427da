"""What `--lazy` would save, found by judging some conversations lazily with verdicts drawn by chance."""

from collections import ChainMap, defaultdict
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from graph_engine.errors import InputError
from graph_engine.judging.assignments import Assignments
from graph_engine.judging.calls import Calls
from graph_engine.judging.conversation_judging import ConversationJudging
from graph_engine.judging.judge_input import JudgeInput
from graph_engine.logic.decider import Decider
from graph_engine.planning.dry_run_model import DryRunModel, dry_run_models, with_models
from graph_engine.planning.quotes import Quote, total_quote
from graph_engine.running.lazy import judge_lazily
from graph_engine.store.answers import AnswerCache
from graph_engine.verdict import Verdict

CHANCE_OF_NO = 0.1
CONVERSATIONS_TRIED = 100


class LazyGuess:
    """It follows the models of a `full` dry run through the first conversations that need a call."""

    def __init__(
        self, judgings: Sequence[tuple[Decider | None, Assignments]], full: Mapping[str, DryRunModel]
    ) -> None:
        chance = Random(0)
        self._models = dry_run_models(
            [assignments for _, assignments in judgings], lambda: Verdict.of(chance.random() >= CHANCE_OF_NO)
        )
        self._judgings = [(decider, with_models(one, self._models)) for decider, one in judgings if decider]
        self._full = full
        self._planned: dict[str, dict[str, Any]] = defaultdict(dict)
        self._full_so_far: dict[bool, Quote] = {}

    async def follow(self, judge_input: JudgeInput, stored: dict[str, Any]) -> None:
        if self._full_so_far:
            return
        answers = ChainMap(self._planned[judge_input.conversation.digest], stored)
        try:
            for decider, assignments in self._judgings:
                judging = ConversationJudging(judge_input, assignments, AnswerCache(answers), Calls())
                await judge_lazily(judging, assignments, decider)
        except InputError:  # A graph can be too large to judge lazily, and a full run of it still be planned.
            self._judgings = []
        if len(self._planned) == CONVERSATIONS_TRIED:
            self._full_so_far = {batch: _quote(self._full, batch) for batch in (False, True)}

    def quote(self, *, batch: bool) -> Quote | None:
        if not self._judgings:
            return None
        full = _quote(self._full, batch)
        lazy = full.scaled(_quote(self._models, batch), self._full_so_far.get(batch, full))
        # Nearly every judge then has a round of its own, and finds nothing in the cache.
        return Quote(lazy.missed, lazy.uncached, lazy.missed) if batch else lazy


def _quote(models: Mapping[str, DryRunModel], batch: bool) -> Quote:
    return total_quote((model.quoter for model in models.values()), batch=batch)
