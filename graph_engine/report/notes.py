"""What a reader must know to trust a result, in sentences that every view shares."""

from collections.abc import Iterator, Mapping

from graph_engine.definitions.graph import Graph
from graph_engine.insights.figures import never_assessed, open_ended_rates, rate_figures
from graph_engine.judging.calls import Calls
from graph_engine.models.usage import Usage
from graph_engine.models.usage import dollars as dollars
from graph_engine.report.text import counted, listed, minute, percent, span
from graph_engine.results.gates import Gate
from graph_engine.results.lost import spell_lost
from graph_engine.results.result import Result
from graph_engine.results.run_info import LEFT_OUT, RunInfo
from graph_engine.verdict import Judgment, Severity, Verdict

BOUNDS = "Bounds are the lowest and highest that unknown and unassessed verdicts allow."

ABSTENTIONS = {
    Verdict.ERROR: "the call failed",
    Verdict.SKIPPED: "not asked",
    Verdict.NOT_ASSESSED: "not assessed",
    Verdict.INSUFFICIENT_EVIDENCE: "not enough to go on",
    Verdict.NOT_APPLICABLE: "nothing to judge",
}


def description(graph: Graph, name: str) -> str:
    """What the graph's author says of a judge, node or end state."""
    if name in graph.judges:
        return graph.judges[name].judge.description
    if name in graph.nodes:
        return graph.nodes[name].description
    return next((rule.description for rule in graph.rules if rule.state == name and rule.description), "")


def treatment(graph: Graph, judge: str, verdict: Verdict) -> str:
    """What the graph does with a verdict other than yes and no."""
    assumed = graph.judges[judge].assume.get(verdict)
    if assumed is None:
        return "left unknown"
    return f"assumed {Verdict.of(assumed)}" + (", unknown in the bounds" * (verdict is Verdict.NOT_ASSESSED))


def spell_verdict(judgment: Judgment) -> str:
    return f"{judgment.verdict} ({judgment.severity})" if judgment.severity else judgment.verdict


def severity(graph: Graph, judge: str, given: Severity | None) -> str:
    """What the graph does with a `no` of this severity."""
    if given is not Severity.MINOR:
        return given or "no severity given, so it counts as major"
    counting = [name for name in graph.readers[judge] if graph.judges[name].counts == "any"]
    if judge in counting:
        return given
    return f"minor, so only {' and '.join(counting)} counts it" if counting else "minor, so it is not counted"


def population(result: Result) -> Iterator[str]:
    """Which conversations the rates are of."""
    summary = result.summary
    apart = {"in progress": summary.in_progress, "with no customer turn": summary.opening}
    others = " and ".join(f"{count:,} {what}" for what, count in apart.items() if count)
    total = counted(summary.conversations, "conversation")
    yield f"{total}: {summary.complete:,} complete; {others} counted apart." if others else f"{total}."
    if result.run:
        yield from _selection(result.run)
    if result.weighted:
        own = f" by `{result.options.weight}`" if result.options.weight else ""
        yield f"Shares and rates are weighted{own}, to a total of {summary.weight:,.6g}. Counts are not."
    if result.options.cluster:
        yield f"Intervals allow for conversations of one `{result.options.cluster}` being alike."
    for rate, one in result.pass_k.items():
        every = f"all {one.k} repeats go well in {span(one.bounds)} of {counted(one.cases, 'case')}"
        yield f"pass^{one.k} of {rate}: {every}."


def _selection(run: RunInfo) -> Iterator[str]:
    ends = {"from": run.options.get("since"), "before": run.options.get("until")}
    if period := ", ".join(f"{word} {minute(time)}" for word, time in ends.items() if time):
        yield f"Started {period} UTC."
    yield from left_out(run.left_out)


def left_out(counts: Mapping[str, int], words: Mapping[str, str] = LEFT_OUT) -> Iterator[str]:
    if causes := "; ".join(f"{count:,} {words.get(why, why)}" for why, count in counts.items()):
        yield f"Left out: {causes}."


def spending(run: RunInfo) -> Iterator[str]:
    models = ", ".join(run.models) or "no model"
    yield f"Judged by {models}: {call_counts(run.calls)}."
    yield from tokens(run.usage)
    yield from _cost_by_judge(run.usage_by_judge)
    if run.failures:
        causes = ", ".join(f"{cause} ({count:,})" for cause, count in run.failures.items())
        yield f"Failed calls: {causes}. The same command tries only those again."
        yield from (f"  {cause}: {detail[:300]}" for cause, detail in run.failure_details.items())
    if run.disagreement:
        yield "Split votes: " + ", ".join(f"{judge} ({n:,})" for judge, n in run.disagreement.items()) + "."


def tokens(usage: Usage) -> Iterator[str]:
    if usage.tokens:
        cost = "" if usage.cost is None else f" Cost: {dollars(usage.cost)}."
        sent = f"{usage.input_tokens:,} in ({usage.cached_tokens:,} cached)"
        yield f"Tokens: {sent}, {usage.output_tokens:,} out.{cost}"
    if usage.unmetered:
        requests = counted(usage.unmetered, "request")
        yield f"Not counted in tokens or cost: {requests} whose usage was not reported."


def _cost_by_judge(usages: Mapping[str, Usage]) -> Iterator[str]:
    costs = {name: usage.cost for name, usage in usages.items() if usage.cost}
    if costs:
        dearest = sorted(costs, key=lambda name: -costs[name])
        yield f"Cost by judge: {', '.join(f'{name} {dollars(costs[name])}' for name in dearest)}."
        if any(usage.cached_tokens for usage in usages.values()):
            yield "The judge that is asked first pays for the text that the others read from the cache."


def call_counts(calls: Calls) -> str:
    return f"{counted(calls.made, 'call')} made, {calls.reused:,} reused, {calls.failed:,} failed"


def gate_sentence(gate: Gate, result: Result) -> str:
    where = (
        " in " + ", ".join(f"{field}={value}" for field, value in gate.slice.items()) if gate.slice else ""
    )
    end, side = ("lowest", "least") if gate.kind == "fail_under" else ("highest", "most")
    found = "it has no data" if gate.worst is None else f"at its {end} it is {percent(gate.worst)}"
    said = f"{gate.rate}{where} must be at {side} {percent(gate.limit)}; {found}{lost_clause(gate.lost)}"
    return said if gate.passed or gate.lost else ". ".join([said, *_unlike_the_figure(gate.rate, result)])


def _unlike_the_figure(rate: str, result: Result) -> Iterator[str]:
    """Why a gate can fail while the figure that is shown for its rate would pass."""
    if not result.rates[rate].exact:
        yield "A gate takes the worst that unknown and unassessed verdicts allow"
    if rate in open_ended_rates(result):
        never = listed([f"`{name}`" for name in never_assessed(result)])
        yield f"No conversation was assessed for {never}, so use a model that can do that (`--model`)"
    if rate_figures(result)[rate].kind == "corrected":
        yield "Labels do not correct a gate"


def lost_clause(lost: Mapping[str, int], who: str = "it") -> str:
    return f", but {who} lost {spell_lost(lost)} (see --allow-lost)" if lost else ""
