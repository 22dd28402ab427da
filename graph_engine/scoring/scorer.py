"""A rubric made ready to score: its options, model, calibration and context."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Annotated, get_args

from pydantic import BeforeValidator, Field, FiniteFloat, PositiveInt

from context_store import Snapshot
from graph_engine.conversations.transcript import Conversation
from graph_engine.definitions.criterion import Criterion, Fit, Method, Relevance
from graph_engine.definitions.judge import Judge
from graph_engine.definitions.loading.calibration import (
    UNCALIBRATED,
    CalibrationFile,
    OriginEntry,
    load_calibration,
    newest_calibration,
)
from graph_engine.definitions.rubric import LOOP, Rubric
from graph_engine.definitions.yaml.fields import fold, keyword
from graph_engine.errors import Problem, refuse, reported_as_input
from graph_engine.judging.assignments import Assignment, Assignments, assign, assign_grader
from graph_engine.judging.model import ChatModel
from graph_engine.judging.rubrics.grader import Grader, origin_of
from graph_engine.judging.rubrics.loops import find_loop
from graph_engine.options.settings import Settings
from graph_engine.running.facts import Facts, needs_facts
from graph_engine.running.intake import Intake
from graph_engine.running.model_pool import ModelPool, weak_calibration
from graph_engine.store.database import Store


class ScoreSettings(Settings):
    levels: Annotated[int, Field(ge=1, le=3)] | None = None
    relevance: Annotated[Relevance, keyword("a kind of relevance", get_args(Relevance))] = Method.relevance
    audit: bool = Method.audit
    trials: PositiveInt = Method.trials
    bias: FiniteFloat = 0.0
    calibration: Annotated[str, BeforeValidator(str)] | None = None

    @property
    def method(self) -> Method:
        return Method(self.levels, self.relevance, self.audit, self.trials)


class Scorer:
    def __init__(self, rubric: Rubric, pool: ModelPool, settings: ScoreSettings) -> None:
        self._rubric, self._settings = rubric, settings
        self._model = pool.grading_model()
        self.origin = origin_entry(rubric, self._model, settings.method)
        self.warnings = list(rubric.warnings)
        self.calibration = self._calibration()
        self.assignments = self._assignments()
        self.warnings += [*self._calibration_warnings(), *pool.warnings(self.assignments)]

    def intake(self, store: Store) -> Intake:
        judges = [one.judge for one in self.assignments.values()]
        context, settings = store.context, self._settings
        if not needs_facts(judges):
            return Intake(judges, None, settings)
        with reported_as_input():
            if settings.context or settings.as_of:
                return Intake(judges, Facts(context, settings), settings)
            if context.businesses():
                return Intake(judges, _StoredFacts(context, settings), settings)
        intake = Intake(judges, None, settings)
        readers = ", ".join(judge.name for judge in judges if needs_facts([judge]))
        fix = "add --context DIR if there are documents"
        intake.warnings.append(
            Problem(f"there are no documents, so only the transcript informs {readers}", fix)
        )
        return intake

    def _assignments(self) -> Assignments:
        votes = self._settings.trials | 1  # An odd number cannot tie.
        return {
            **{criterion.name: self._assign(criterion) for criterion in self._rubric.criteria},
            **{judge.name: assign(judge, [self._model], votes) for judge in self._rubric.critical_failures},
            LOOP: Assignment(Judge(LOOP, 1, ""), check=find_loop),
        }

    def _assign(self, criterion: Criterion) -> Assignment:
        fitted = self.calibration and self.calibration.criteria.get(criterion.name)
        fit = fitted.fit if fitted else Fit(bias=self._settings.bias)
        judge = Judge(criterion.name, self._rubric.version, criterion.question, evidence=criterion.evidence)
        return assign_grader(judge, Grader(criterion, self._model, self._settings.method, fit))

    def _calibration(self) -> CalibrationFile | None:
        """A stale one is refused where it was asked for, and otherwise left out with a warning."""
        named = self._settings.calibration
        if fold(named or "") == UNCALIBRATED:
            return None
        file = load_calibration(named) if named else newest_calibration(self._rubric.name)
        if not (file and (changed := file.fitted_for.origin.differences(self.origin.origin))):
            return file
        stale = f"the calibration `{file.label}` is stale: the {' and the '.join(changed)} changed"
        fix = f"it was fitted for {file.fitted_for.rubric} and {file.fitted_for.model}; calibrate again"
        if named:
            raise refuse(stale, fix)
        self.warnings.append(Problem(f"{stale}, so these grades are not calibrated", fix))
        return None

    def _calibration_warnings(self) -> Iterator[Problem]:
        if not self.calibration:
            return
        fitted = self.calibration.criteria
        yield from (weak_calibration(name) for name, entry in fitted.items() if not entry.beats_constant)
        if raw := [name for name in self._rubric.by_name if name not in fitted]:
            yield Problem(f"the calibration `{self.calibration.label}` leaves out {', '.join(raw)}")


def origin_entry(rubric: Rubric, model: ChatModel, method: Method) -> OriginEntry:
    origin = origin_of(rubric.fingerprint, model, method)
    return OriginEntry(
        rubric=rubric.label,
        model=model.describe()["model"],
        rubric_fingerprint=origin.rubric,
        model_fingerprint=origin.model,
        prompts_fingerprint=origin.prompts,
        **asdict(method),
    )


class _StoredFacts(Facts):
    """Unlike a verdict on the facts, a grade can do without: a conversation of no business has none."""

    def snapshot_for(self, conversation: Conversation) -> Snapshot | Problem | None:
        return super().snapshot_for(conversation) if conversation.business else None
