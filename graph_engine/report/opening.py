"""The plain sentences with which every view of a result opens, and the words for a rate's figure."""

from collections.abc import Iterator

from graph_engine.insights.answer import SUCCESS, Part, count_blocked, failures_by_fault, first_fix, main_rate
from graph_engine.insights.figures import (
    Figure,
    misses_defects,
    never_assessed,
    rate_figures,
    uncorrected_figures,
)
from graph_engine.report.notes import description
from graph_engine.report.text import counted, listed, percent, span
from graph_engine.results.result import Result
from graph_engine.results.screening import screened, unread_warnings
from graph_engine.results.severities import NO_SEVERITY
from graph_engine.verdict import Verdict

_FAULTS = {
    "model": "the model's fault",
    "data": "the fault of the business's data",
    "both": "the fault of both",
    "other": "of no certain cause",
}
_MOST_JUDGES = 3


def figure_text(figure: Figure) -> str:
    if figure.value is None:
        return "unknown" if figure.interval else "no data"
    return f"{figure.kind} " * figure.is_limit + percent(figure.value)


def range_text(figure: Figure) -> str:
    if not figure.interval:
        return ""
    low, high = map(percent, figure.interval)
    return {"at most": f"up to {high}", "at least": f"down to {low}"}.get(figure.kind, span(figure.interval))


def range_sentence(figure: Figure) -> str:
    """A limit's range lies beyond the limit, which needs a reason wherever there is room for one."""
    return range_text(figure) + ", allowing for chance" * figure.is_limit


def basis(result: Result, name: str, figure: Figure) -> str:
    """What a figure was counted from, and anything that an audit has against it."""
    rate, audit = result.rates[name], result.audits.get(name)
    if audit and figure.kind == "corrected":
        source = "labels" if audit.status == "audited" else f"the labels of {audit.run}"
        return "; ".join(filter(None, [f"corrected by {source}", audit.reason]))
    counts = f"{rate.hits:,} of {rate.known:,}{', unweighted' * result.weighted}" * bool(rate.known)
    parts = [counts, f"{rate.unknown:,} unknown" * bool(rate.unknown)]
    if audit and audit.interval and not audit.interval[0] <= (figure.value or 0) <= audit.interval[1]:
        parts.append(f"labels put it at {span(audit.interval)}")
    return "; ".join(filter(None, parts))


def unread(result: Result) -> list[str]:
    return list(unread_warnings(result.graph, result.run))


def said_warnings(result: Result) -> list[str]:
    """The warnings that the opening gives in its own words."""
    return [one for one in result.warnings if one in (*unread(result), NO_SEVERITY)]


def other_warnings(result: Result) -> list[str]:
    said = said_warnings(result)
    return [one for one in result.warnings if one not in said]


def answer(result: Result) -> list[str]:
    """How often it went well, whose fault the rest was, and what to fix first."""
    rate = main_rate(result.graph.rates)
    if not result.summary.complete:
        return ["No conversation is complete, so there is nothing to measure."]
    if rate is None:
        return [_without_rates(result)]
    return [_how_often(result, rate), *_whose_fault(result), *_what_to_fix(result, rate)]


def trust(result: Result) -> list[str]:
    """How far to trust the answer."""
    return [*_audit(result), *limits(result)] if result.summary.complete else []


def limits(result: Result) -> list[str]:
    """What the judges could not do."""
    advice = ["To decide a release, use a larger model (`--model`)."] * bool(
        screened(result.graph, result.run)
    )
    return [*_screening(result), *_unchecked(result), *_undecided(result), *advice]


def _how_often(result: Result, name: str) -> str:
    figure, rate, written = rate_figures(result)[name], result.rates[name], result.graph.rates[name]
    size = counted(rate.known + rate.unknown, "conversation")
    if figure.value is None:
        why = f"it is unknown in all {size}" if figure.interval else "no conversation counts towards it"
        return f"`{name}` has no figure, because {why}."
    if rate.unknown and figure.kind == "measured":
        size = f"the {counted(rate.known, 'conversation')} where that is known"
    share = "about " * (not figure.is_limit) + figure_text(figure)
    chance = range_sentence(figure)
    chance += f", allowing for {rate.unknown:,} unknown" * bool(rate.unknown and figure.kind == "measured")
    if name == SUCCESS and written.among is None and written.better == "higher":
        return f"The agent succeeded in {share} of {size} ({chance})."
    return f"`{name}` is {share} of {size} ({chance}){', and lower is better' * (written.better == 'lower')}."


def _without_rates(result: Result) -> str:
    size, states = counted(result.summary.complete, "conversation"), result.states
    if not any(states.values()):
        return f"The graph has no rate, and gave none of the {size} an end state."
    state = max(states, key=lambda name: result.summary.shares[name] or 0)
    return f"The commonest end state is `{state}`, in {states[state]:,} of {size}. The graph has no rate."


def _whose_fault(result: Result) -> Iterator[str]:
    parts = [part for part in failures_by_fault(result) if part.weight]
    total = sum(part.weight for part in parts)

    def side(part: Part) -> str:
        amount = percent(part.weight / total) if result.weighted else f"{part.conversations:,}"
        return f"{amount} {'was' if amount == '1' else 'were'} " * (part is parts[0]) or f"{amount} "

    if parts:
        failures = counted(sum(part.conversations for part in parts), "failure")
        sides = listed([side(part) + _FAULTS[part.name] for part in parts])
        yield f"Of the {failures} found, {sides}{', by weight' * result.weighted}."


def _what_to_fix(result: Result, rate: str) -> Iterator[str]:
    if not (fix := first_fix(result, rate)):
        return
    about, seen = description(result.graph, fix.name).rstrip("."), counted(fix.conversations, "conversation")
    if about:
        yield f"Fix this first: {_continuing(about)} (`{fix.name}`, in {seen})."
    else:
        found = "holds" if fix.name in result.graph.nodes else "was answered no"
        yield f"Fix this first: `{fix.name}` {found} in {seen}."
    if result.summary.partial_causes:
        yield "Some judges were not asked, so another cause may matter more."


def _continuing(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:] if sentence[1:2].islower() else sentence


def _screening(result: Result) -> Iterator[str]:
    if screened(result.graph, result.run):
        misses = " and misses most defects" * misses_defects(result)
        yield f"The conversations were judged by the small embedded model, which reads only English{misses}."
        if NO_SEVERITY in result.warnings:
            yield "It gives no severity, so even a harmless slip counts as a major defect."


def _unchecked(result: Result) -> Iterator[str]:
    never = never_assessed(result)
    counts = {name: found.get(Verdict.NOT_ASSESSED, 0) for name, found in result.summary.abstained.items()}
    who = "It" if screened(result.graph, result.run) else "The judges"
    if never:
        # With one such judge there is room to say what it asks.
        question = "" if never[1:] or unread(result) else result.graph.asked[never[0]].question
        asks = f" ({_continuing(question)})" if question else ""
        yield f"{who} could not check {_some([f'`{name}`' for name in never])} at all{asks}."
        if misses_defects(result):
            return  # A few more unchecked conversations add nothing to that.
    partly = sorted((name for name in counts if counts[name] and name not in never), key=lambda n: -counts[n])
    if named := [f"`{name}` in {counted(counts[name], 'conversation')}" for name in partly]:
        yield f"{who} {'also ' * bool(never)}could not check {_some(named)}."


def _undecided(result: Result) -> Iterator[str]:
    summary = result.summary
    if summary.blocking:
        unknown = counted(count_blocked(result), "conversation")
        waiting = [f"`{name}`" for name in sorted(summary.blocking, key=lambda name: -summary.blocking[name])]
        yield (
            f"An end state or a rate is unknown in {unknown}, for lack of a "
            f"verdict from {_some(waiting)}. The ranges allow for either result there."
        )


def _some(judges: list[str]) -> str:
    rest = judges[_MOST_JUDGES:]
    return listed([*judges[:_MOST_JUDGES], *[counted(len(rest), "more judge")] * bool(rest)], "or")


def _audit(result: Result) -> Iterator[str]:
    rate = main_rate(result.graph.rates)
    if rate is None or (audit := result.audits.get(rate)) is None:
        return
    why = f": {audit.reason}" if audit.reason else ""
    if rate_figures(result)[rate].kind == "corrected":
        source = "labels" if audit.status == "audited" else f"the labels of {audit.run}"
        alone = uncorrected_figures(result, result.summary)[rate]
        limit = f"; uncorrected, it is {figure_text(alone)}" * alone.is_limit
        yield f"This rate is corrected by {source} (answers taken as right){limit}{why}."
    elif audit.corrected is not None:
        yield f"The audit of {audit.run} says little of this run, which has no labels of its own."
    elif audit.status == "not audited":
        yield f"The judges are not audited{why or ': `graph-engine fidelity` checks them against labels'}."
    elif audit.status == "audit is stale":
        yield f"The judges' audit is stale{why}."
    else:
        yield f"The labels cannot correct this rate for the judges' mistakes{why}."
