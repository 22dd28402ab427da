"""A saved calibration: the fitted parameters of a rubric's criteria, and what they hold for."""

import math
from pathlib import Path
from typing import Annotated, Literal

import yaml
from pydantic import AfterValidator, Field, FiniteFloat, PositiveInt

from graph_engine.definitions.criterion import Fit, Method, Origin, Relevance
from graph_engine.definitions.yaml.fields import FileName, Section, Version, invalid
from graph_engine.definitions.yaml.located import raise_if_any, read_yaml
from graph_engine.definitions.yaml.references import find, versions_in
from graph_engine.errors import Location, refuse
from graph_engine.files import write_text

FORMAT = 1
FOLDER = "calibrations"
UNCALIBRATED = "none"

_HEADER = "# Written by `graph-engine calibrate`. Keep it under version control, and do not edit it.\n"


def _on_the_simplex(weights: dict[str, float]) -> dict[str, float]:
    if min(weights.values(), default=0) < 0 or not math.isclose(sum(weights.values()), 1, abs_tol=1e-4):
        raise invalid("weights must be 0 or more, and add up to 1", "calibrate again")
    return weights


class Bin(Section):
    """Conversations with about one raw grade: their means, on the raters' scale."""

    raw: FiniteFloat
    calibrated: FiniteFloat
    human: FiniteFloat
    count: PositiveInt


class FitEntry(Section):
    weights: Annotated[
        dict[Literal["turn", "section", "conversation"], FiniteFloat], AfterValidator(_on_the_simplex)
    ]
    bias: FiniteFloat
    alpha: Annotated[FiniteFloat, Field(gt=0)]
    beats_constant: bool
    conversations: PositiveInt
    mae: dict[str, FiniteFloat]
    tae: dict[str, FiniteFloat]
    curve: list[Bin]

    @property
    def fit(self) -> Fit:
        weights = {str(level): weight for level, weight in self.weights.items()}
        return Fit(weights, self.bias, self.alpha, self.beats_constant)


class OriginEntry(Section):
    """`rubric` and `model` are for readers. Staleness goes by the fingerprints and the method."""

    rubric: str
    model: str
    rubric_fingerprint: str
    model_fingerprint: str
    prompts_fingerprint: str
    levels: Annotated[int, Field(ge=1, le=3)] | None = None
    relevance: Relevance
    audit: bool
    trials: PositiveInt

    @property
    def origin(self) -> Origin:
        method = Method(self.levels, self.relevance, self.audit, self.trials)
        return Origin(self.rubric_fingerprint, self.model_fingerprint, self.prompts_fingerprint, method)


class CalibrationFile(Section):
    format: int = FORMAT
    name: FileName
    version: Version
    fitted_for: OriginEntry
    criteria: dict[str, FitEntry]

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}"


def load_calibration(reference: str | Path, referrer: Location | None = None) -> CalibrationFile:
    found = find(reference, FOLDER, referrer)
    document = read_yaml(found.path, CalibrationFile)
    file = document.value
    if file.format != FORMAT:
        message = f"this calibration is in format {file.format}, and this release reads format {FORMAT}"
        raise refuse(message, "upgrade agent-graph-engine", document.at("format"))
    raise_if_any(found.mismatch(file.name, file.version, document.at("name")))
    return file


def newest_calibration(rubric: str) -> CalibrationFile | None:
    """The working folder's, for the rubric of that name."""
    return load_calibration(rubric) if versions_in(Path(FOLDER, rubric)) else None


def save_calibration(fitted_for: OriginEntry, criteria: dict[str, FitEntry]) -> Path:
    """Write the next version, unless the newest says the same. Its other criteria stay, if they hold."""
    name = fitted_for.rubric.partition("@")[0]
    last = newest_calibration(name)
    if last and not last.fitted_for.origin.differences(fitted_for.origin):
        criteria = last.criteria | criteria
    if last and (last.fitted_for, last.criteria) == (fitted_for, criteria):
        return versions_in(Path(FOLDER, name))[0]
    version = last.version + 1 if last else 1
    file = CalibrationFile(name=name, version=version, fitted_for=fitted_for, criteria=criteria)
    path = Path(FOLDER, name, f"v{version}.yaml")
    body = file.model_dump(mode="json", exclude_none=True)
    write_text(path, _HEADER + yaml.safe_dump(body, sort_keys=False, default_flow_style=None, width=120))
    return path
