"""An attempt at improving a judge, in the terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType

from graph_engine.improving.improvement import Improvement
from graph_engine.improving.search import Tried
from graph_engine.planning.dry_run_model import Need
from graph_engine.report.ndr_changes import ndr_span
from graph_engine.report.notes import dollars
from graph_engine.report.text import counted, grid, heading, indented, text

_MOST_DOUBTS = 10
_STYLES = {"+": "green", "-": "red"}


def most_cost(need: Need) -> str:
    cost = "at an unknown price" if need.cost is None else f"or {dollars(need.cost)}"
    tokens = need.input_tokens + need.output_tokens
    return (
        f"This takes {'about' if need.guessed_calls else 'at most'} {counted(need.calls, 'call')} in all: "
        f"about {tokens:,} tokens, {cost}. --max-calls or --max-cost sets a limit."
    )


def show_improvement(found: Improvement) -> RenderableType:
    answer, *details = _summary(found)
    calls = f"\n{counted(found.calls.made, 'call')} made, and {counted(found.calls.reused, 'answer')} reused."
    return Group(
        text(answer, "bold"),
        *map(text, details),
        *_new_version(found),
        *_rewrites(found),
        *_doubts(found),
        text(calls + (f" It cost {dollars(found.usage.cost)}." if found.usage.cost else ""), "dim"),
    )


def _summary(found: Improvement) -> Iterator[str]:
    test, labels = found.test, counted(len(found.parts["test"]), "test label")
    if found.new_guideline is None:
        why = "no rewrite did better" if found.tried else "it got none wrong in the part to learn from"
        yield f"Nothing is written for `{found.name}`: {why}."
        yield f"Its NDR is {_ndr(test.old)} on {labels}, which are still unused."
        return
    if not found.written:
        yield f"Nothing is written for `{found.name}`: the best rewrite was no better on the test."
    elif found.real:
        yield f"Wrote {found.written}, which agrees better with your labels."
    else:
        yield f"Wrote {found.written}. It scored higher, but that could be chance."
    yield (
        f"On {labels}, NDR went from {_ndr(test.old)} to {_ndr(test.new)}: {test.fixed:,} fixed and "
        f"{test.broken:,} broken."
    )
    yield f"The 95% interval of the change is {ndr_span(test.interval)}."
    if found.written and not found.real:
        yield "To find out, label other conversations, and compare the versions with `diff --labels`."


def _new_version(found: Improvement) -> Iterator[RenderableType]:
    if found.written:
        yield heading("The guideline", "read it before you use it")
        yield from (indented(line, _STYLES.get(line[0], "dim")) for line in found.diff)
        yield heading("To use it", "under `judges:` in your graph, in place of the old entry")
        yield from map(indented, found.graph_lines)


def _rewrites(found: Improvement) -> Iterator[RenderableType]:
    if found.tried:
        learn, choose = (len(found.parts[part]) for part in ("learn", "choose"))
        yield heading("Rewrites", f"learnt from {learn:,} labels, and scored on {choose:,} others")
        rows = [[f"round {one.round}", _ndr(one.ndr), _remark(one, found)] for one in found.tried]
        yield grid([["original", _ndr(found.old_choose_ndr), ""], *rows], ["", "NDR", ""], right=[1])


def _remark(tried: Tried, found: Improvement) -> str:
    rewrite = tried.rewrite
    chosen = "Chosen." if rewrite.guideline == found.new_guideline else ""
    removed = f"Lost {counted(rewrite.removed, 'sentence')} with words or details from conversations."
    return rewrite.fault or f"{chosen} {removed if rewrite.removed else ''}".strip()


def _doubts(found: Improvement) -> Iterator[RenderableType]:
    if doubts := found.doubtful_labels:
        more = f"{_MOST_DOUBTS} of {len(doubts):,}; --json lists all" if doubts[_MOST_DOUBTS:] else ""
        yield heading("Labels to look at again", more)
        yield grid([one.id, one.label, one.why] for one in doubts[:_MOST_DOUBTS])


def _ndr(ndr: float | None) -> str:
    return "unknown" if ndr is None else f"{ndr:.3f}"
