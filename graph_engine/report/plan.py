"""A plan in the terminal."""

from collections.abc import Iterator

from rich.console import Group
from rich.padding import Padding

from graph_engine.planning.dry_run_model import ASKS_GUESSED, REPLY_TOKENS, Need
from graph_engine.planning.plan import Plan
from graph_engine.report.authoring import graph_title
from graph_engine.report.notes import dollars
from graph_engine.report.text import counted, grid, text
from graph_engine.results.run_info import LEFT_OUT

_COLUMNS = ("model", "calls", "reused", "tokens in", "tokens out", "cost")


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
    return Group(text(title, "bold"), text(_summary(plan)), *table, *(text(n, "dim") for n in _notes(plan)))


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
    if plan.left_out:
        causes = (f"{count:,} {LEFT_OUT.get(why, why)}" for why, count in plan.left_out.items())
        yield f"Left out: {'; '.join(causes)}."
    if total.guessed_calls:
        yield (
            f"A guess: {counted(total.guessed_calls, 'call')} for asks that are not extracted yet, "
            f"at up to {ASKS_GUESSED} asks a conversation."
        )
    if plan.lazy and total.calls:
        yield "With --lazy this is an upper bound: the run skips the judges that can change nothing."
    if plan.guessed_relevance:
        yield "This is an upper bound: a unit that the model finds irrelevant is not scored."
    if total.input_tokens:
        yield (
            f"Tokens and cost are estimates: four bytes a token, {REPLY_TOKENS} tokens a reply, "
            "and no reasoning tokens, retries or cache discount."
        )
    if total.cost is None:
        yield "For a cost, give the model a `price` in graph-engine.yaml."
