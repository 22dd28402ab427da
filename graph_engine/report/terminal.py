"""A result in the terminal."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from graph_engine.fingerprint import short
from graph_engine.insights.figures import rate_figures, uncorrected_figures
from graph_engine.logic.causes import levels
from graph_engine.report import notes, opening
from graph_engine.report.audits import show_audit_status
from graph_engine.report.text import counted, grid, heading, indented, percent, span, text
from graph_engine.results.result import Result
from graph_engine.results.slices import Slice
from graph_engine.results.summary import Rate
from graph_engine.verdict import Verdict

_BAR = 24
_CAUSES_A_LEVEL = 6
_SLICES = 40
_RATES_ACROSS = 3

Parts = Iterator[RenderableType]


def show_result(result: Result, *, full: bool = False) -> Group:
    details = (_bounds, _audits, _causes, _unknowns) if full else ()
    sections = (_opening, _title, _rates, _states, *details, _slices, _gates, _spending)
    more = () if full else (text(_more(result), "dim"),)
    return Group(*(part for section in sections for part in section(result)), *more)


def _more(result: Result) -> str:
    command = f"`graph-engine runs show {result.run.id} --full`" if result.run else "\n`--full`"
    return f"{command} adds the root causes, bounds and assumptions."


def show_opening(unread: Sequence[str], answer: Sequence[str], trust: Sequence[str]) -> Parts:
    yield from (text(line, "bold yellow") for line in unread)
    yield from (text(line, "" if n else "bold") for n, line in enumerate(answer))
    if trust:
        yield Text()
        yield text(" ".join(trust))


def _opening(result: Result) -> Parts:
    return show_opening(opening.unread(result), opening.answer(result), opening.trust(result))


def _title(result: Result) -> Parts:
    run = f", {result.run.id}" if result.run else ""
    yield heading(result.graph.label, f"({short(result.graph.fingerprint)}){run}")
    yield from map(indented, notes.population(result))


def _rates(result: Result) -> Parts:
    figures = rate_figures(result)
    rows = [(name, opening.figure_text(one), opening.range_text(one)) for name, one in figures.items()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    if rows:
        yield heading("Rates", "each with its 95% interval")
    for name, figure, within in rows:
        basis = opening.basis(result, name, figures[name])
        cells = f"  {name:{widths[0]}}  ", (f"{figure:>{widths[1]}}", "bold"), f"  {within:{widths[2]}}  "
        yield Text.assemble(*cells, text(basis))
        if about := result.graph.rates[name].description.partition(". ")[0].rstrip("."):
            yield indented(f"  {about}.", "dim")


def _states(result: Result) -> Parts:
    summary = result.summary
    if not summary.states:
        return
    rows = [
        _state_row(state, count, summary.shares[state], "cyan") for state, count in summary.states.items()
    ]
    if summary.undecided:
        rest = 1 - sum(share or 0 for share in summary.shares.values())
        rows.append(_state_row("(undecided)", summary.undecided, rest, "yellow"))
    yield heading("End states", "as the judges found them")
    yield grid(rows, right=[1, 2])
    if summary.provisional:
        so_far = ", ".join(f"{count:,} {state}" for state, count in summary.provisional.items())
        yield indented(f"In progress, so far: {so_far}", "dim")


def _state_row(state: str, count: int, share: float | None, colour: str) -> list[object]:
    bar = "█" * max(round((share or 0) * _BAR), bool(count))
    return [state, f"{count:,}", percent(share), text(bar, colour)]


def _bounds(result: Result) -> Parts:
    if not result.rates:
        return
    rows = [
        [name, text(span(rate.bounds), "bold"), span(rate.interval), _basis(rate)]
        for name, rate in result.rates.items()
    ]
    yield heading("Uncorrected rates")
    yield grid(rows, ["", "bounds", "95% interval", ""])
    if not all(rate.exact for rate in result.rates.values()):
        yield indented(notes.BOUNDS, "dim")


def _audits(result: Result) -> Parts:
    if result.audits:
        yield show_audit_status(result.audits)


def _basis(rate: Rate) -> str:
    share = f"{rate.hits:,} of {rate.known:,}"
    if rate.exact:
        return share
    if not rate.known:
        return f"all {rate.unknown:,} unknown"
    unknown = f"; {rate.unknown:,} unknown" if rate.unknown else ""
    return f"{percent(rate.value)} {'where known' if rate.unknown else 'as assumed'} ({share}{unknown})"


def _causes(result: Result) -> Parts:
    summary, level = result.summary, levels(result.graph)
    by_level = defaultdict(list)
    for name, count in sorted(summary.causes.items(), key=lambda cause: (level[cause[0]], -cause[1])):
        found = f"{name}: no" if name in result.graph.judges else name
        about = text(notes.description(result.graph, name), "dim")
        by_level[level[name]].append([level[name], found, f"{count:,}", about])
    if by_level:
        partial = "; partial, since some judges were not asked" if summary.partial_causes else ""
        yield heading("Top root causes", f"conversations, which can have several{partial}")
        yield grid([row for rows in by_level.values() for row in rows[:_CAUSES_A_LEVEL]], right=[2])


def _unknowns(result: Result) -> Parts:
    summary, graph = result.summary, result.graph
    judges: dict[tuple[Verdict, str], list[str]] = defaultdict(list)
    for verdict in notes.ABSTENTIONS:
        for judge, counts in summary.abstained.items():
            if verdict in counts:
                judges[verdict, notes.treatment(graph, judge, verdict)].append(
                    f"{judge} ({counts[verdict]:,})"
                )
    if not judges:
        return
    yield heading("Assumed or unknown")
    rows = [
        [f"{notes.ABSTENTIONS[verdict]}:\n{how}", ", ".join(names)]
        for (verdict, how), names in judges.items()
    ]
    yield grid(rows)
    if summary.blocking:
        waiting = ", ".join(f"{judge} ({count:,})" for judge, count in summary.blocking.items())
        undecided = f"{counted(summary.undecided, 'conversation')} undecided. " if summary.states else ""
        yield indented(f"{undecided}Unknown states and rates wait on: {waiting}", "yellow")


def _slices(result: Result) -> Parts:
    slices = result.slices
    if not slices:
        return
    largest = {id(part) for part in sorted(slices, key=lambda part: -part.summary.complete)[:_SLICES]}
    fields = result.options.by
    yield heading(f"By {', '.join(fields)}", "each rate as the judges found it, then its 95% interval")
    names = list(result.rates)
    for rates in [names[n : n + _RATES_ACROSS] for n in range(0, len(names), _RATES_ACROSS)] or [[]]:
        rows = [_slice_row(result, part, rates) for part in slices if id(part) in largest]
        yield grid(rows, [*fields, "complete", *rates], right=range(len(fields), len(rows[0])))
    if any(part.small for part in slices):
        yield indented(
            f"* too small to read: fewer than {result.options.min_slice} complete conversations", "dim"
        )
    if len(slices) > _SLICES:
        yield indented(f"These are the {_SLICES} largest of {len(slices):,} slices; --json has all.", "dim")


def _slice_row(result: Result, part: Slice, names: list[str]) -> list[object]:
    values = ["(none)" if value is None else value for value in part.values.values()]
    rates = [
        Text.assemble(
            text(opening.figure_text(figure), "dim" if part.small else ""),
            text(f"\n{opening.range_text(figure)}", "dim"),
        )
        for figure in map(uncorrected_figures(result, part.summary).__getitem__, names)
    ]
    return [*values, f"{'* ' * part.small}{part.summary.complete:,}", *rates]


def _gates(result: Result) -> Parts:
    if not result.gates:
        return
    yield heading("Gates")
    shown = [gate for gate in result.gates if not (gate.slice and gate.passed)]
    marks = {True: text("pass", "green"), False: text("FAIL", "bold red")}
    yield grid([marks[gate.passed], notes.gate_sentence(gate, result)] for gate in shown)
    if result.options.gate_slices:
        small = sum(part.small for part in result.slices)
        yield indented(
            f"Tried on {counted(len(result.slices) - small, 'slice')}; {small:,} too small to gate.", "dim"
        )


def _spending(result: Result) -> Parts:
    if result.run:
        yield Text()
        yield from map(text, notes.spending(result.run))
