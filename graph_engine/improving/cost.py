"""The most that an improvement may cost, worked out before any call."""

from collections import ChainMap
from collections.abc import Sequence

from graph_engine.improving.asking import ModelAsking, with_guideline
from graph_engine.improving.labelled import Labelled
from graph_engine.improving.rewrite_prompt import APPROACHES, word_limit
from graph_engine.improving.split import Split
from graph_engine.judging.calls import Calls
from graph_engine.judging.conversation_judging import ConversationJudging
from graph_engine.planning.dry_run_model import Need, dry_run_models, with_models
from graph_engine.store.answers import AnswerCache

_TOKENS_A_WORD = 3
"""Of a rewriter's reply, for each word of the guideline. It allows for the analysis."""


async def most_needed(asking: ModelAsking, split: Split, rounds: int) -> Need:
    """As if every round were needed, and no answer about a rewrite were stored yet."""
    original = asking.assignment.judge.guideline
    words, rewrites = word_limit(original), len(APPROACHES)
    steps = [*[split.seen] * (rewrites * (rounds - 1)), *[split.choose] * rewrites, split.test]
    # Each stand-in differs, and is about as long as a rewrite may be.
    asked = [(original, [*split.seen, *split.test])]
    asked += [(f"{number} {'words ' * words}", part) for number, part in enumerate(steps)]
    return await _judging(asking, asked) + _rewriting(asking, rounds * rewrites, words * _TOKENS_A_WORD)


async def _judging(asking: ModelAsking, asked: Sequence[tuple[str, Sequence[Labelled]]]) -> Need:
    models = dry_run_models([{"": asking.assignment}])
    caches = {one.digest: AnswerCache(ChainMap({}, asking.caches[one.id].bodies)) for one in asked[0][1]}
    calls = Calls()
    for guideline, part in asked:
        assignments = with_models({"": with_guideline(asking.assignment, guideline)}, models)
        for one in part:
            await ConversationJudging(one.input, assignments, caches[one.digest], calls).judge([""])
    return sum((model.priced() for model in models.values()), Need(reused=calls.reused))


def _rewriting(asking: ModelAsking, calls: int, reply: int) -> Need:
    prompt = asking.prompts.most_tokens()
    each = asking.rewriter.endpoint.cost(prompt, reply)
    return Need(calls, 0, 0, calls * prompt, calls * reply, None if each is None else calls * each)
