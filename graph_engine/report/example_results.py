"""Judges' results on their own examples, in the terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType

from graph_engine.report.notes import call_counts, spell_verdict
from graph_engine.report.text import grid, heading, indented, text
from graph_engine.running.example_results import MARKS, ExampleResult, ExampleResults
from graph_engine.verdict import Judgment, Verdict


def show_example_results(results: ExampleResults) -> Group:
    return Group(*_misses(results), *_totals(results))


def _misses(results: ExampleResults) -> Iterator[RenderableType]:
    for name, tried in results.judges.items():
        if missed := [one for one in tried if one.mark != "passed"]:
            yield heading(name)
            for one in missed:
                yield indented(_miss(one), "yellow" if one.mark == "not_assessed" else "red")
                yield indented(f"  {one.judgment.reason}", "dim")


def _miss(tried: ExampleResult) -> str:
    expected = Judgment(Verdict.of(tried.example.verdict), severity=tried.example.severity)
    return (
        f"{tried.example.location}: expected {spell_verdict(expected)}, got {spell_verdict(tried.judgment)}"
    )


def _totals(results: ExampleResults) -> Iterator[RenderableType]:
    rows = [
        [name, *(results.count(mark, name) for mark in MARKS)]
        for name, tried in results.judges.items()
        if tried
    ]
    yield heading("Examples")
    yield grid(rows, ["judge", *(mark.replace("_", " ") for mark in MARKS)], right=[1, 2, 3, 4])
    if untried := [name for name, tried in results.judges.items() if not tried]:
        yield indented(f"With no examples: {', '.join(untried)}.", "yellow")
    total = sum(map(len, results.judges.values()))
    yield text(f"\n{results.count('passed'):,} of {total:,} examples passed.")
    yield text(f"Judged by {', '.join(results.models) or 'no model'}: {call_counts(results.calls)}.")
