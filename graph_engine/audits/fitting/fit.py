"""A refit, with its NDR before and after."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from graph_engine.audits.fitting.refits import refit_head, refit_threshold
from graph_engine.audits.fitting.training_data import FOLDS, TrainingExample
from graph_engine.audits.fitting.version import write_version
from graph_engine.definitions.judge import EmbeddedMethod, Judge
from graph_engine.errors import refuse
from graph_engine.judging.embedded.methods import METHODS
from graph_engine.models.encoder import Encoder
from graph_engine.stats.confusion import Confusion, Difference, compare_ndr, confusion

Part = Literal["head", "threshold"]

_LEFT_OUT = "no complete conversation, no yes or no, or one of the judge's examples already"


@dataclass(frozen=True)
class JudgeFit:
    judge: str
    """The new `name@version`."""
    path: Path
    part: Part
    threshold: float
    before: Confusion
    after: Confusion
    """Cross-validated."""
    difference: Difference | None
    left_out: int
    """Labels with no conversation, with no yes or no from either side, or among the judge's examples."""
    doubts: Sequence[str] = ()
    """Warnings about the table of labels."""

    @property
    def better(self) -> bool:
        return bool(self.difference and self.difference.delta > 1e-9)

    @property
    def warnings(self) -> list[str]:
        noisy = self.better and self.difference and self.difference.interval[0] <= 0
        backwards = self.before.backwards
        said = {
            "the NDR before is below zero: check that the labels' yes and no are not reversed": backwards,
            f"{self.judge} is no better than the judge that it extends: delete {self.path}": not self.better,
            "the gain could be chance: more labels would tell": noisy,
            f"labels left out ({_LEFT_OUT}): {self.left_out:,}": self.left_out,
            f"{self.path} now holds customers' words: guard it as you do transcripts": self.part == "head",
        }
        return [*self.doubts, *(warning for warning, holds in said.items() if holds)]

    def to_dict(self) -> dict[str, Any]:
        return {
            "judge": self.judge,
            "path": str(self.path),
            "refitted": self.part,
            "threshold": self.threshold,
            "labels": self.before.size,
            "left_out": self.left_out,
            "folds": FOLDS,
            "before": self.before.to_dict(),
            "after": self.after.to_dict(),
            "difference": self.difference and asdict(self.difference),
            "better": self.better,
            "warnings": self.warnings,
        }


def fittable(judge: Judge, wanted: Part | None) -> tuple[EmbeddedMethod, Part]:
    """The head where the judge has one of its own, and otherwise the threshold."""
    embedded = None if judge.decided_by else judge.embedded
    method = METHODS.get(embedded.method) if embedded else None
    if not (embedded and method and method.threshold is not None):
        fix = "edit its guideline instead, or give it `embedded: classifier` and some examples"
        raise refuse(f"`{judge.name}` has no embedded method with a score to refit", fix, judge.location)
    has_head = embedded.method == "classifier" and "examples" not in embedded.options
    if wanted == "head" and not has_head:
        raise refuse(f"`{judge.name}` has no head of its own", "use --refit threshold", judge.location)
    return embedded, wanted or ("head" if has_head else "threshold")


def fit_judge(
    judge: Judge, training_data: Sequence[TrainingExample], wanted: Part | None, encoder: Encoder, labels: int
) -> JudgeFit:
    embedded, part = fittable(judge, wanted)
    if part == "head":
        refit = refit_head(training_data, judge.examples, embedded.options.get("reads", "customer"), encoder)
    else:
        refit = refit_threshold(training_data, embedded.threshold or METHODS[embedded.method].threshold or 0)
    positive = judge.measures == "success"
    truth, weights = [one.label == positive for one in training_data], [one.weight for one in training_data]
    before, after = (
        [one.said == positive for one in training_data],
        [said == positive for said in refit.held_out],
    )
    clusters = [one.cluster for one in training_data if one.cluster is not None] or None
    counts = confusion(before, truth, weights, clusters), confusion(after, truth, weights, clusters)
    name, path = write_version(judge, embedded, refit)
    difference = compare_ndr(after, before, truth, weights, clusters)
    return JudgeFit(name, path, part, refit.threshold, *counts, difference, labels - len(training_data))
