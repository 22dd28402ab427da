"""The two things that can be refitted, each tested on conversations that it was not fitted on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from graph_engine.audits.example_turns import example_turns
from graph_engine.audits.fitting.training_data import FOLDS, TrainingExample, folds_of
from graph_engine.definitions.judge import Example
from graph_engine.judging.embedded.head import READS, Head
from graph_engine.judging.examples import input_of
from graph_engine.models.encoder import Encoder

HEAD_THRESHOLD = 0.5
"""A head weighs yes and no alike, so this is where its NDR is expected to be highest."""

Predictor = Callable[[TrainingExample], bool]


@dataclass(frozen=True)
class Refit:
    threshold: float
    examples: Sequence[Example]
    """To add to the judge's own."""
    held_out: Sequence[bool]
    """Each training example's verdict, from a fit that did not see it."""


def refit_threshold(training_data: Sequence[TrainingExample], current: float) -> Refit:
    def fit(some: Sequence[TrainingExample]) -> Predictor:
        threshold = best_threshold(some, current)
        return lambda labelled: labelled.score >= threshold

    return Refit(best_threshold(training_data, current), (), _held_out(training_data, fit))


def refit_head(
    training_data: Sequence[TrainingExample], own: Sequence[Example], reads: str, encoder: Encoder
) -> Refit:
    held_out = _held_out(training_data, partial(_fit_head, own=own, reads=reads, encoder=encoder))
    return Refit(HEAD_THRESHOLD, _examples(training_data), held_out)


def best_threshold(training_data: Sequence[TrainingExample], current: float) -> float:
    """The one with the highest NDR, midway between two scores; of equals, the nearest to the current."""
    scores, labels = (
        np.array([one.score for one in training_data]),
        np.array([one.label for one in training_data]),
    )
    weights = np.array([one.weight for one in training_data])
    steps = np.where(labels, weights / weights[labels].sum(), -weights / weights[~labels].sum())
    seen = np.unique(np.clip(scores[np.isfinite(scores)], 0, 1))
    candidates = [current, *map(float, ((seen[1:] + seen[:-1]) / 2).round(5))]
    return max(candidates, key=lambda one: (round(float(steps @ (scores >= one)), 9), -abs(one - current)))


def _fit_head(
    training_data: Sequence[TrainingExample], own: Sequence[Example], reads: str, encoder: Encoder
) -> Predictor:
    examples = [*own, *_examples(training_data)]
    texts = [READS[reads](input_of(example).conversation) for example in examples]
    head = Head(encoder, texts, [example.verdict for example in examples])

    def predict(labelled: TrainingExample) -> bool:
        if np.isinf(labelled.score):
            return labelled.said
        return head.probability(READS[reads](labelled.conversation)) >= HEAD_THRESHOLD

    return predict


def _examples(training_data: Sequence[TrainingExample]) -> list[Example]:
    examples = [
        Example(one.label, example_turns(one.conversation)) for one in training_data if np.isfinite(one.score)
    ]
    return [example for example in dict.fromkeys(examples) if example.turns]


def _held_out(
    training_data: Sequence[TrainingExample], fit: Callable[[Sequence[TrainingExample]], Predictor]
) -> list[bool]:
    placed = list(zip(training_data, folds_of(training_data), strict=True))
    fits = [fit([labelled for labelled, fold in placed if fold != tested]) for tested in range(FOLDS)]
    return [fits[fold](labelled) for labelled, fold in placed]
