"""A plan in the terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.padding import Padding

from graph_engine.planning.dry_run_model import ASKS_GUESSED, Need
from graph_engine.planning.lazy_guess import CHANCE_OF_NO
from graph_engine.planning.plan import SPARE, Plan
from graph_engine.planning.quotes import REPLY_TOKENS
from graph_engine.report.authoring import graph_title
from graph_engine.report.notes import dollars, left_out
from graph_engine.report.text import counted, grid, text

_COLUMNS = ("model", "calls", "reused", "tokens in", "tokens out", "cost")
_WAYS = {"live": "every judge", "lazy": "--lazy", "batch": "--batch", "lazy_batch": "--lazy --batch"}
_CACHE_COLUMNS = ("cost", "with caching", "without", "if the cache misses")


def show_plan(plan: Plan) -> Group:
    title = (
        f"{' against '.join(map(graph_title, plan.graphs))} on {counted(plan.conversations, 'conversation')}"
    )
    rows = [_row(name, need) for name, need in plan.models.items()]
    if len(rows) > 1:
        rows.append(_row("(all)", plan.total))
    table = (
        [Padding(grid(rows, _COLUMNS, right=range(1, len(_COLUMNS))), (1, 0), expand=False)] if rows else []
    )
    return Group(
        text(title, "bold"),
        text(_summary(plan)),
        *table,
        *_money(plan),
        *(text(n, "dim") for n in _notes(plan)),
    )


def _money(plan: Plan) -> Iterator[RenderableType]:
    rows = [
        [_WAYS[way], *map(dollars, (quote.cached, quote.uncached, quote.missed))]
        for way, quote in plan.costs.items()
    ]
    if rows:
        yield Padding(grid(rows, _CACHE_COLUMNS, right=(1, 2, 3)), (0, 0, 1, 0), expand=False)
    if budget := plan.budget:
        sample, missed, limit = budget["sample"], budget["if_missed"], dollars(budget["max_cost"])
        worse = f" If the cache misses, it buys about {missed:,}." if missed < sample else ""
        if sample == plan.conversations:
            yield text(f"{limit} buys the whole run.{worse}")
        elif sample:
            yield text(f"{limit} buys about {counted(sample, 'conversation')}: add --sample {sample}.{worse}")
        else:
            yield text(f"{limit} does not buy one conversation.")


def _summary(plan: Plan) -> str:
    total = plan.total
    hedge = "" if plan.exact else "about " if total.guessed_calls else "at most "
    return f"It needs {hedge}{counted(total.calls, 'call')}, and reuses {counted(total.reused, 'answer')}."


def _row(name: str, need: Need) -> list[str]:
    counts = (need.calls, need.reused, need.input_tokens, need.output_tokens)
    cost = "unknown" if need.cost is None else dollars(need.cost) if need.cost else "free"
    return [name, *(f"{count:,}" for count in counts), cost]


def _notes(plan: Plan) -> Iterator[str]:
    total = plan.total
    yield from left_out(plan.left_out)
    if total.guessed_calls:
        yield (
            f"A guess: {counted(total.guessed_calls, 'call')} for asks that are not extracted yet, "
            f"at up to {ASKS_GUESSED} asks a conversation."
        )
    if plan.lazy and total.calls:
        yield "With --lazy the calls are an upper bound: the run skips the judges that can change nothing."
    if plan.guessed_relevance:
        yield "This is an upper bound: a unit that the model finds irrelevant is not scored."
    if total.input_tokens:
        yield (
            f"Tokens and cost are estimates: four bytes a token, {REPLY_TOKENS} tokens a reply, "
            "and no reasoning tokens or retries. A model's cost has no cache discount."
        )
    if plan.costs:
        yield "With caching, each repeat of a long prefix is read from the cache. A miss pays any write fee."
        yield "A batch's cache is not promised. A `price` of your own is used for batches as it is."
    if plan.budget:
        yield f"What the budget buys is at the average cost of a conversation, with {SPARE:.0%} to spare."
    if "lazy" in plan.costs:
        yield (
            f"The rows for --lazy are a guess, in which each judge says no {CHANCE_OF_NO:.0%} of the time. "
            "An agent that fails less often saves less."
        )
    if total.cost is None:
        yield "For a cost, give the model a `price` in graph-engine.yaml."
