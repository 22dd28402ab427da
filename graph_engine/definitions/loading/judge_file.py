"""The keys of a judge file, and the judge that they describe."""

from dataclasses import replace
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, Field, FiniteFloat

from graph_engine.definitions.assertion import Assertion
from graph_engine.definitions.judge import EmbeddedMethod, Example, Judge, Requirement, Speaker
from graph_engine.definitions.loading.threshold_file import GradeEntry
from graph_engine.definitions.yaml.fields import (
    FileName,
    FilledText,
    Section,
    Text,
    Version,
    invalid,
    keyword,
    one_or_many,
    short_for,
)
from graph_engine.definitions.yaml.located import Place
from graph_engine.errors import refuse
from graph_engine.verdict import SEVERITY_WORDS, VERDICT_WORDS, Verdict

YES_OR_NO = {
    word: verdict.value for word, verdict in VERDICT_WORDS.items() if verdict in (Verdict.YES, Verdict.NO)
}

_WORDING = ("question", "guideline", "examples", "embedded")
_WAYS = ("rule", "column", "grade", "assert", "reference")
_BESIDE_GRADE = {
    "grade",
    "requires",
    "description",
    "measures",
    "name",
    "version",
    "extends",
    "use",
    "level",
    "assume",
}


def _one_speaker(turn: dict[Speaker, str]) -> dict[Speaker, str]:
    if len(turn) != 1:
        raise invalid("a turn has exactly one speaker", "start each turn with `- `")
    return turn


def _some_turns(turns: list[Any]) -> list[Any]:
    if not turns:
        raise invalid("this example has no turns", "add one, such as `- customer: Hello`")
    return turns


_Speaker = Annotated[Speaker, keyword("a speaker", get_args(Speaker))]
_Turn = Annotated[dict[_Speaker, Text], AfterValidator(_one_speaker)]
_Requirement = Annotated[Requirement, keyword("a requirement", Requirement)]


class ExampleEntry(Section):
    """A short labelled transcript."""

    verdict: Annotated[Literal["yes", "no"], keyword("a verdict that an example can have", YES_OR_NO)]
    turns: Annotated[list[_Turn], AfterValidator(_some_turns)]
    severity: Annotated[Literal["major", "minor", "none"], keyword("a severity", list(SEVERITY_WORDS))] = (
        "none"
    )
    """How much a `no` mattered, for a judge with `severity: true`."""
    why: Text = ""
    """Why the verdict is right."""
    facts: Text = ""
    """The business's facts, for a judge that is shown evidence."""
    procedures: Text = ""
    """The business's procedures."""
    ask: Text = ""
    """The ask that is judged, for a judge with `per: ask`."""
    meta: dict[str, Text] = Field(default={})
    """The conversation's metadata, for a judge with `assert` or `reference`."""

    def example(self, place: Place) -> Example:
        turns = tuple(said for turn in self.turns for said in turn.items())
        holds, severity = self.verdict == "yes", SEVERITY_WORDS[self.severity]
        if holds and severity:
            raise refuse(
                "only a `no` has a severity", "remove it, or mend the verdict", (place / "severity").key
            )
        meta = tuple(sorted(self.meta.items()))
        return Example(
            holds, turns, self.facts, self.procedures, self.ask, self.why, place.location, severity, meta
        )


class EmbeddedEntry(Section):
    """How the embedded model answers this judge."""

    method: FilledText
    threshold: FiniteFloat | None = None
    options: dict[str, Text] = Field(default={})


class JudgeKeys(Section):
    """What a judge file and a judge in a graph have in common."""

    description: Text = ""
    """For readers. It is not sent to a model."""
    question: FilledText = ""
    """One question about the conversation. `yes` affirms the judge's name."""
    guideline: Text = ""
    """What counts and what does not. Models and human reviewers see the same text."""
    add_guideline: Text = ""
    """A paragraph to put after the inherited guideline."""
    measures: Annotated[
        Literal["defect", "success"], keyword("what a judge measures", ["defect", "success"])
    ] = "defect"
    """The positive class: `no` for a defect, `yes` for a success."""
    severity: bool = False
    """Whether a `no` also says if the defect was major or minor."""
    evidence: bool = False
    """Whether it is shown the business's facts."""
    per: Annotated[Literal["conversation", "ask"], keyword("a unit to judge", ["conversation", "ask"])] = (
        "conversation"
    )
    """With `ask`, each of the customer's asks is judged alone, and all must pass."""
    requires: Annotated[list[_Requirement], one_or_many(_Requirement)] = Field(default=[])
    """Facts that code checks before any model is asked."""
    examples: list[ExampleEntry] = Field(default=[])
    add_examples: list[ExampleEntry] = Field(default=[])
    """Examples to put after the inherited ones."""
    embedded: Annotated[EmbeddedEntry, short_for("method", EmbeddedEntry)] | None = None
    reference: FilledText | None = None
    """A metadata field that holds a known answer, which the judge is shown."""
    assertion: FilledText | None = Field(default=None, alias="assert")
    """A CEL expression over `calls`, `turns`, `meta` and `facts`, which decides this judge."""
    rule: FilledText | None = None
    """A deterministic check that decides this judge under every model."""
    column: FilledText | None = None
    """A metadata field that decides this judge under every model."""
    grade: GradeEntry | None = None
    """A threshold on a rubric's criterion, which decides this judge."""

    def applied_to(self, base: Judge, place: Place) -> Judge:
        """`base` with the keys that the author wrote."""
        if len(ways := [key for key in _WAYS if key in self._written]) > 1:
            message = f"a judge cannot have both `{ways[0]}` and `{ways[1]}`"
            raise refuse(message, "remove one", (place / ways[1]).key)
        judge = self._graded(replace(base, **self._changes(place)), place)
        if judge.reference and self.embedded:
            message = "the embedded model cannot compare with a `reference`"
            raise refuse(message, "remove `embedded`, and use an endpoint", (place / "embedded").key)
        guideline = "\n\n".join(filter(None, (judge.guideline, self.add_guideline)))
        examples = judge.examples + _examples(self.add_examples, place / "add_examples")
        judge = replace(judge, guideline=guideline, examples=examples)
        edits = (key for key in _WORDING if base.question and getattr(judge, key) != getattr(base, key))
        return replace(judge, edited=base.edited.union(edits) - ({"embedded"} if judge.reference else set()))

    @property
    def _written(self) -> set[str]:
        return {type(self).model_fields[name].alias or name for name in self.model_fields_set}

    def _graded(self, judge: Judge, place: Place) -> Judge:
        """A threshold's wording is its criterion's, so that reviewers read what the model read."""
        if (self.grade or judge.grade) and (unused := sorted(self._written - _BESIDE_GRADE)):
            message = f"`{unused[0]}` has no effect on a judge that has `grade`"
            raise refuse(message, "remove it, or say it in the rubric", (place / unused[0]).key)
        if not self.grade:
            return judge
        grade = self.grade.threshold(place / "grade")
        criterion = grade.criterion
        question = f"Is the grade at least {grade.at_least:g}, from {criterion.scale}? {criterion.question}"
        anchors = [f"{score}: {text}" for score, text in criterion.anchors]
        guideline = "\n".join([criterion.guideline, *anchors]).strip()
        kept = {key: getattr(judge, key) for key in ("measures", "requires", "description", "location")}
        return Judge(
            judge.name, judge.version, question, guideline, evidence=criterion.evidence, grade=grade, **kept
        )

    def _changes(self, place: Place) -> dict[str, Any]:
        decided_by = {
            "rule": self.rule,
            "column": self.column,
            "grade": None,
            "assertion": self.assertion and Assertion(self.assertion, (place / "assert").location),
            "reference": self.reference,
        }
        by_key: dict[str, dict[str, Any]] = {
            "description": {"description": self.description},
            "question": {"question": " ".join(self.question.split())},
            "guideline": {"guideline": self.guideline},
            "measures": {"measures": self.measures},
            "severity": {"severity": self.severity},
            "evidence": {"evidence": self.evidence},
            "per": {"per_ask": self.per == "ask"},
            "requires": {"requires": frozenset(self.requires)},
            "examples": {"examples": _examples(self.examples, place / "examples")},
            "embedded": {"embedded": self.embedded and EmbeddedMethod(**self.embedded.model_dump())},
            "rule": decided_by,
            "column": decided_by,
            "assertion": decided_by,
            # An inherited method would give its verdict without reading the reference.
            "reference": decided_by | {"embedded": None},
        }
        return {name: value for key in self.model_fields_set for name, value in by_key.get(key, {}).items()}


class JudgeFile(JudgeKeys):
    """A judge: one yes/no question about a conversation."""

    name: FileName
    version: Version
    extends: FilledText | None = None
    """The judge that this one starts from: a path, or `name@version`."""


def _examples(entries: list[ExampleEntry], place: Place) -> tuple[Example, ...]:
    return tuple(entry.example(place / index) for index, entry in enumerate(entries))
