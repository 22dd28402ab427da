"""Grades and calibrations in the terminal."""

from collections.abc import Iterator, Mapping

from rich.console import Group, RenderableType

from graph_engine.conversations.transcript import Role, Turn
from graph_engine.definitions.loading.calibration import FitEntry
from graph_engine.fingerprint import short
from graph_engine.insights.grades import lowest_first
from graph_engine.judging.rubrics.grade import STATES, Grade
from graph_engine.report.notes import left_out, spending
from graph_engine.report.text import counted, grid, heading, indented, text
from graph_engine.report.tool_text import tool_text
from graph_engine.scoring import calibration
from graph_engine.scoring.scores import ScoredConversation, Scores
from graph_engine.stats.alignment import TOLERANCE

_SHOWN = 10


def points(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def with_spread(grade: Grade) -> str:
    if grade.score is None:
        return grade.state.replace("_", " ")
    return points(grade.score) + ("" if grade.spread is None else f" ± {points(grade.spread)}")


def weights_of(entry: FitEntry) -> str:
    return ", ".join(f"{level} {weight:.2f}" for level, weight in entry.weights.items())


def overall_sentence(scores: Scores) -> str:
    statuses = ", ".join(f"{count:,} {status}" for status, count in scores.statuses.items() if count)
    mean = "" if scores.mean is None else f" The final scores average {points(scores.mean)}"
    return f"{counted(len(scores.cards), 'conversation')}: {statuses}." + (
        mean and f"{mean}, on a scale of {scores.rubric.scale}."
    )


def score_notes(scores: Scores) -> Iterator[str]:
    """What a reader must know to trust the grades."""
    origin, run = scores.origin, scores.run
    yield "Means are of complete conversations; a criterion that was not scored is left out, and is no zero."
    if any(card.weight for card in scores.cards):
        yield "Means are weighted to the population that was sampled. Counts are not."
    if scores.calibration:
        yield f"Calibrated by {scores.calibration.label}."
    else:
        yield f"Not calibrated to people: the levels count alike, and the bias is {run.options['bias']:g}."
    audit = ", audited" if origin.audit else ""
    yield (
        f"Levels: {origin.levels or 'by length'}. Relevance: {origin.relevance}. "
        f"Trials: {origin.trials}{audit}. Confidence is agreement between trials, not with people."
    )
    yield from left_out(run.left_out)
    yield from spending(run)


def show_scores(scores: Scores) -> Group:
    rows = [
        [name, points(one.mean), points(one.spread), points(one.confidence)]
        + [f"{count:,}" for count in one.states.values()]
        for name, one in scores.criteria.items()
    ]
    header = ["criterion", "mean", "spread", "confidence", *(state.replace("_", " ") for state in STATES)]
    parts = [_title(scores), text(overall_sentence(scores)), "", grid(rows, header, range(1, len(header)))]
    if failures := scores.critical_failures:
        parts += [heading("Critical failures"), grid(failures.items(), right=[1])]
    cards = [
        [card.id, points(card.overall.score), card.overall.status, card.overall.reason]
        for card in lowest_first(scores)[:_SHOWN]
    ]
    if cards:
        parts += [heading("Lowest first", "`score --show ID` shows one"), grid(cards, right=[1])]
    return Group(*parts, "", *(text(note, "dim") for note in score_notes(scores)))


def show_scored(scored: ScoredConversation) -> Group:
    card, scores = scored.card, scored.scores
    score = "none" if card.overall.score is None else points(card.overall.score)
    grades = [
        [name, with_spread(one), points(one.confidence), one.reason] for name, one in card.grades.items()
    ]
    parts = [
        _title(scores),
        text(f"{card.id}: {card.scope.replace('_', ' ')}, {counted(card.messages, 'message')}"),
        text(f"Overall: {score} ({card.overall.status}). {card.overall.reason}"),
        "",
        grid(grades, ["criterion", "grade", "confidence", "why"], right=[2]),
    ]
    if failures := [[name, card.checks[name].reason] for name in card.critical_failures]:
        parts += [heading("Critical failures"), grid(failures)]
    turns = [[n, turn.role, said(turn)] for n, turn in enumerate(scored.conversation.turns, 1)]
    parts += [heading("Transcript", "as it was when it was scored"), grid(turns, right=[0])]
    if evidence := scored.evidence:
        paths = dict.fromkeys(passage.path for passage in evidence.passages)
        parts += [heading("Evidence", f"snapshot {evidence.snapshot}"), *map(indented, paths)]
    return Group(*parts)


def show_calibration(fitted: calibration.Calibration) -> Group:
    fits = [
        [name, entry.conversations, f"{entry.bias:+.3f}", f"{entry.alpha:g}", weights_of(entry)]
        for name, entry in fitted.criteria.items()
    ]
    return Group(
        text("The fit on all ratings", "bold"),
        grid(fits, ["criterion", "conversations", "bias", "alpha", "weights"], right=[1, 2, 3]),
        heading("MAE", "cross-validated; lower is better"),
        _errors({name: entry.mae for name, entry in fitted.criteria.items()}),
        heading("TAE", f"the error past {TOLERANCE} of a point"),
        _errors({name: entry.tae for name, entry in fitted.criteria.items()}),
        "",
        *(text(note) for note in _calibration_notes(fitted)),
    )


def _calibration_notes(fitted: calibration.Calibration) -> Iterator[str]:
    yield from left_out(fitted.left_out, calibration.LEFT_OUT)
    if fitted.saved and fitted.fitted_for:
        yield f"Saved as {fitted.saved}, for {fitted.fitted_for.rubric} and {fitted.fitted_for.model}."
    elif not fitted.fitted_for:
        yield "Not saved: the table names no run that this store has. To save it, add --rubric and --model."


def _errors(errors: Mapping[str, Mapping[str, float]]) -> RenderableType:
    header = ["criterion", *next(iter(errors.values()))]
    rows = [[name, *(f"{error:.3f}" for error in each.values())] for name, each in errors.items()]
    return grid(rows, header, range(1, len(header)))


def _title(scores: Scores) -> RenderableType:
    rubric = scores.rubric
    return text(
        f"{rubric.label} ({short(rubric.fingerprint)}) by {scores.origin.model}, {scores.run.id}", "bold"
    )


def said(turn: Turn) -> str:
    calls = (f"calls {call.name} {tool_text(call.arguments).text}" for call in turn.tool_calls)
    attached = (f"attaches {item.name or item.kind}" for item in turn.attachments)
    words = tool_text(turn.text).text if turn.role is Role.TOOL else turn.text
    return "\n".join(filter(None, (words, *calls, *attached)))
