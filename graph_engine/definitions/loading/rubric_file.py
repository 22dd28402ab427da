"""The keys of a rubric file, and the rubric that they describe."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, FiniteFloat, PlainValidator

from graph_engine.definitions.criterion import Criterion, Observable, Scale
from graph_engine.definitions.judge import Judge, Requirement
from graph_engine.definitions.loading.placeholders import placeholder_warnings
from graph_engine.definitions.rubric import LOOP, Rubric
from graph_engine.definitions.yaml.elements import compose, read_text
from graph_engine.definitions.yaml.fields import (
    FileName,
    FilledText,
    Section,
    Text,
    Version,
    fold,
    invalid,
    keyword,
    one_or_many,
    short_for,
)
from graph_engine.definitions.yaml.located import Document, raise_if_any, read_yaml
from graph_engine.definitions.yaml.references import find
from graph_engine.errors import InputError, Location, Problem

_FOLDER = "judges/rubrics"
_MOST_POINTS = 100
_OF_DOCUMENTS = {Requirement.PROCEDURES, Requirement.BUSINESS_FACTS}


def _scale(value: Any) -> Scale:
    text = "-".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    ends = re.fullmatch(r"\s*(-?\d{1,6})\s*(?:-|–|\.\.|to|,|:)\s*(-?\d{1,6})\s*", text)
    if not ends or not 0 < int(ends[2]) - int(ends[1]) <= _MOST_POINTS:
        fix = f"write two whole numbers at most {_MOST_POINTS} apart, the lower first, such as `1-5`"
        raise invalid(f"`{text}` is not a scale", fix)
    return Scale(int(ends[1]), int(ends[2]))


ScaleText = Annotated[Scale, PlainValidator(_scale, json_schema_input_type=str | list[int])]
_Need = Annotated[Requirement | Observable, keyword("a requirement", [*Requirement, *Observable])]
_Requirement = Annotated[Requirement, keyword("a requirement", Requirement)]


class CriterionEntry(Section):
    """One quality, graded on a scale."""

    question: FilledText
    anchors: dict[int, FilledText]
    """What a score means. Both ends of the scale need one."""
    description: Text = ""
    guideline: Text = ""
    scale: ScaleText | None = None
    """In place of the rubric's."""
    requires: Annotated[list[_Need], one_or_many(_Need)] = Field(default=[])
    """Facts that code checks before any model is asked."""
    required: bool = True
    """Whether the overall score waits for it."""
    evidence: bool = False
    """Whether it is shown the context."""
    check: Annotated[Literal["names", "claims"], keyword("a check", ["names", "claims"])] | None = None
    """What code looks for and tells the model: names from the context, or unsupported claims."""


class FailureEntry(Section):
    """Something that caps the overall score."""

    question: FilledText
    """`yes` says that it happened."""
    guideline: Text = ""
    requires: Annotated[list[_Requirement], one_or_many(_Requirement)] = Field(default=[])
    evidence: bool = False


class RubricFile(Section):
    """A rubric: criteria that grade a conversation."""

    name: FileName
    version: Version
    description: Text = ""
    guideline: Text = ""
    """Put before the guideline of every criterion and critical failure."""
    scale: ScaleText = Scale()
    criteria: dict[FileName, CriterionEntry]
    critical_failures: dict[FileName, Annotated[FailureEntry, short_for("question", FailureEntry)]] = Field(
        default={}
    )
    cap: FiniteFloat = 2
    """The highest overall score after a critical failure."""
    generic_terms: Annotated[list[str], one_or_many(str)] = Field(default=[])
    """Words that never count as a specific name, besides the built-in ones."""


def is_rubric(reference: str | Path) -> bool:
    """For a command that takes a graph or a rubric. A name that both have means the graph."""
    for folder in ("graphs", _FOLDER):
        with suppress(InputError):
            path = find(reference, folder).path
            keys = compose(read_text(path), str(path))[0].value
            return isinstance(keys, dict) and "criteria" in map(fold, keys)
    return False


def load_rubric(reference: str | Path, referrer: Location | None = None) -> Rubric:
    """The rubric at a path, or named `name@version` or `name`. Raises `InputError` with every problem."""
    found = find(reference, _FOLDER, referrer)
    document = read_yaml(found.path, RubricFile)
    file = document.value
    raise_if_any([*found.mismatch(file.name, file.version, document.at("name")), *_problems(document)])
    criteria = tuple(_criterion(name, entry, file) for name, entry in file.criteria.items())
    failures = tuple(_failure(name, entry, file) for name, entry in file.critical_failures.items())
    warnings = (*found.warnings(), *_placeholders(document))
    return Rubric(
        file.name, file.version, file.scale, criteria, failures, file.cap, file.description, warnings
    )


def _placeholders(document: Document[RubricFile]) -> Iterator[Problem]:
    file = document.value
    yield from placeholder_warnings(file.name, [file.guideline], document.at("guideline"))
    for key in ("criteria", "critical_failures"):
        for name, entry in getattr(file, key).items():
            wording = [entry.question, entry.guideline, *getattr(entry, "anchors", {}).values()]
            yield from placeholder_warnings(name, wording, document.at(key, name))


def _criterion(name: str, entry: CriterionEntry, file: RubricFile) -> Criterion:
    reads_context = entry.check or {Observable.CONTEXT, Observable.CONTEXT_OR_CLAIM} & {*entry.requires}
    return Criterion(
        name,
        " ".join(entry.question.split()),
        entry.scale or file.scale,
        tuple((score, " ".join(text.split())) for score, text in sorted(entry.anchors.items())),
        _guideline(file, entry.guideline),
        frozenset(map(str, entry.requires)),
        entry.required,
        entry.evidence or bool(reads_context or _OF_DOCUMENTS & {*entry.requires}),
        entry.check,
        frozenset(term.casefold() for term in file.generic_terms if reads_context),
        entry.description,
    )


def _failure(name: str, entry: FailureEntry, file: RubricFile) -> Judge:
    question, guideline = " ".join(entry.question.split()), _guideline(file, entry.guideline)
    return Judge(name, 1, question, guideline, evidence=entry.evidence, requires=frozenset(entry.requires))


def _guideline(file: RubricFile, own: str) -> str:
    return "\n\n".join(filter(None, (file.guideline, own)))


def _problems(document: Document[RubricFile]) -> Iterator[Problem]:
    file = document.value
    if not file.criteria:
        yield Problem("this rubric has no `criteria`", "declare at least one", document.at("criteria"))
    if not file.scale.low <= file.cap < file.scale.high:
        message = f"a cap of {file.cap:g} does not fit the scale {file.scale}"
        yield Problem(message, "set `cap` to the highest score after a critical failure", document.at("cap"))
    taken = {LOOP}
    for key in ("criteria", "critical_failures"):
        for name in getattr(file, key):
            if fold(name) in taken:
                yield Problem(f"the name `{name}` is taken", "rename it", (document.place / key / name).key)
            taken.add(fold(name))
    for name, entry in file.criteria.items():
        yield from _anchor_problems(
            entry, entry.scale or file.scale, document.at("criteria", name, "anchors")
        )


def _anchor_problems(entry: CriterionEntry, scale: Scale, where: Location) -> Iterator[Problem]:
    for score in entry.anchors:
        if scale.clip(score) != score:
            yield Problem(f"the anchor {score} is off the scale {scale}", "remove it, or set `scale`", where)
    for end in {scale.low, scale.high} - entry.anchors.keys():
        yield Problem(f"there is no anchor for {end}", "say what both ends of the scale mean", where)
