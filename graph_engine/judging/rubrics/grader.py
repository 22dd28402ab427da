"""A criterion with the model that scores it, and the three things that the model can be asked."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, create_model

from graph_engine.definitions.criterion import Criterion, Fit, Method, Origin, Scale
from graph_engine.fingerprint import fingerprint
from graph_engine.judging.model import ChatModel
from graph_engine.judging.prompts import Prompts
from graph_engine.judging.rubrics.observing import View
from graph_engine.models.settings import Prompt

Step = Literal["relevance", "score", "audit"]

_STEPS = ("relevance", "score", "audit")


def _share(value: float) -> float:
    # Checked here, since not every server takes `minimum` and `maximum` in a strict schema.
    if not 0 <= value <= 1:
        raise ValueError("it must be from 0 to 1")
    return value


class BinaryRelevanceReply(BaseModel):
    reason: str
    relevance: Literal[0, 1]


class RelevanceReply(BaseModel):
    reason: str
    relevance: Annotated[float, AfterValidator(_share)]


@cache
def _score_reply(scale: Scale) -> type[BaseModel]:
    """It holds a point of the scale and nothing else: only code abstains."""
    points: Any = Literal[tuple(range(scale.low, scale.high + 1))]
    return create_model("ScoreReply", reason=str, turns=list[int], score=points)


@dataclass(frozen=True)
class Query:
    step: Step
    view: View
    values: Mapping[str, Any] = field(default_factory=dict)
    """What its template is given, besides the criterion and the unit."""
    trial: int = 0


@dataclass(frozen=True)
class Grader:
    criterion: Criterion
    model: ChatModel
    method: Method
    fit: Fit
    at_least: float | None = None
    """For a judge that is a threshold."""

    def key(self, query: Query) -> str:
        # The fit, the threshold and the rest of the rubric are left out, so that they change for free.
        judge_input, unit = query.view.judge_input, query.view.unit
        evidence = judge_input.evidence.digest if judge_input.evidence and self.criterion.evidence else None
        shown = [judge_input.conversation.digest, evidence, unit.level, unit.first, unit.last, query.values]
        return fingerprint("score", [self._identities[query.step], *shown, query.trial])

    def prompt(self, query: Query, prompts: Prompts) -> Prompt:
        values = {"mark": prompts.mark, "unit": query.view.unit, **self.criterion.wording, **query.values}
        tail = "".join(
            self.model.templates.render(name, **values).rstrip() + "\n" for name in ("criterion", query.step)
        )
        return prompts.ending_with(tail, evidence=self.criterion.evidence, trial=query.trial)

    def schema(self, step: Step) -> type[BaseModel]:
        if step != "relevance":
            return _score_reply(self.criterion.scale)
        return BinaryRelevanceReply if self.method.relevance == "binary" else RelevanceReply

    @cached_property
    def _identities(self) -> dict[str, str]:
        server, templates = self.model.endpoint.identity, self.model.templates
        shared = [*(["evidence"] if self.criterion.evidence else []), "criterion"]
        return {
            step: fingerprint(step, [server, templates.identity(*shared, step), self.criterion.wording])
            for step in _STEPS
        }


def origin_of(rubric: str, model: ChatModel, method: Method) -> Origin:
    """What grades would be made with, given the rubric's fingerprint."""
    prompts = model.templates.identity("evidence", "criterion", *_STEPS)
    return Origin(rubric, model.endpoint.identity, prompts, method)
