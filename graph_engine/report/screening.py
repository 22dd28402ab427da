"""What to say first of a result that the embedded model judged."""

from collections.abc import Iterator

from graph_engine.judging.descriptions import is_embedded
from graph_engine.report.text import counted, percent
from graph_engine.resources import SHIPPED
from graph_engine.results.result import Result
from graph_engine.verdict import Verdict

_LOWERED_BY_DEFECTS = ("success_rate", "model_success", "knowledge_coverage")
"""Only of these rates is it known that a missed defect cannot make them too low."""


def unread_questions(result: Result) -> Iterator[str]:
    if unread := _unread(result):
        yield (
            f"The embedded model cannot read your own questions, so it did not answer {_listed(unread)}. "
            "Add `--model NAME` to use an endpoint."
        )


def headline(result: Result) -> Iterator[str]:
    summary, judges = result.summary, _answered(result)
    ceilings = {name: rate.bounds[1] for name, rate in result.rates.items() if rate.bounds}
    rate = next((name for name in _LOWERED_BY_DEFECTS if name in ceilings), None)
    if judges and rate:
        yield f"`{rate}` is at most {percent(ceilings[rate])}: the embedded model misses most defects."
    elif any(result.graph.asked[name].measures == "defect" for name in judges):
        yield "The results are at most as good as these: the embedded model misses most defects."
    counts = {name: summary.abstained.get(name, {}).get(Verdict.NOT_ASSESSED, 0) for name in judges}
    unchecked = ", ".join(
        f"`{name}` in {'any' if count == summary.complete else f'{count:,}'}"
        for name, count in sorted(counts.items(), key=lambda item: -item[1])
        if count
    )
    if unchecked:
        yield f"Of {counted(summary.complete, 'complete conversation')}, it could not check {unchecked}."


def _answered(result: Result) -> list[str]:
    """The graph's judges that were put to the embedded model."""
    models = filter(is_embedded, result.run.models.values()) if result.run else ()
    put = {name for model in models for name in model.get("judges", ())}
    return [name for name in result.graph.asked if name in put]


def _unread(result: Result) -> list[str]:
    judges = {name: result.graph.asked[name] for name in _answered(result)}
    shipped = {folder.name for folder in (SHIPPED / "judges").iterdir()}
    return [name for name, judge in judges.items() if not judge.embedded and judge.name not in shipped]


def _listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
