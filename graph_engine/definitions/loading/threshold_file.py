"""The `grade` key of a judge: a threshold on a calibrated criterion."""

from pydantic import FiniteFloat

from graph_engine.definitions.criterion import Criterion, Threshold
from graph_engine.definitions.loading.calibration import UNCALIBRATED, CalibrationFile, load_calibration
from graph_engine.definitions.loading.rubric_file import load_rubric
from graph_engine.definitions.rubric import Rubric
from graph_engine.definitions.yaml.fields import FilledText, Section, fold
from graph_engine.definitions.yaml.located import Place
from graph_engine.errors import InputError, Location, did_you_mean, refuse


class GradeEntry(Section):
    """The judge says yes where a criterion's grade reaches a threshold."""

    rubric: FilledText
    """A path, or `name@version`."""
    criterion: FilledText
    at_least: FiniteFloat
    """On the criterion's scale."""
    calibration: FilledText | None = None
    """A path, `name@version`, or `none` for the raw grade. Default: the rubric's newest."""

    def threshold(self, place: Place) -> Threshold:
        rubric = load_rubric(self.rubric, (place / "rubric").location)
        criterion = self._criterion(rubric, place)
        if fold(self.calibration or "") == UNCALIBRATED:
            return Threshold(criterion, self.at_least)
        file = self._calibration(rubric, (place / "calibration").location)
        fit = file.criteria[criterion.name].fit
        return Threshold(criterion, self.at_least, fit, file.fitted_for.origin, file.label)

    def _criterion(self, rubric: Rubric, place: Place) -> Criterion:
        if self.criterion not in rubric.by_name:
            fix = did_you_mean(self.criterion, rubric.by_name, "use one of: " + ", ".join(rubric.by_name))
            message = f"`{rubric.label}` has no criterion `{self.criterion}`"
            raise refuse(message, fix, (place / "criterion").location)
        criterion = rubric.by_name[self.criterion]
        if not criterion.scale.low < self.at_least <= criterion.scale.high:
            message = f"on the scale {criterion.scale}, `at_least: {self.at_least:g}` has only one answer"
            raise refuse(message, "choose a threshold inside the scale", (place / "at_least").location)
        return criterion

    def _calibration(self, rubric: Rubric, where: Location) -> CalibrationFile:
        fix = f"run `graph-engine calibrate`, or write `calibration: {UNCALIBRATED}` for the raw grade"
        try:
            file = load_calibration(self.calibration or rubric.name, where)
        except InputError as error:
            if self.calibration or error.problems[0].code != "unknown-name":
                raise
            raise refuse(f"`{rubric.label}` has no calibration", fix, where) from None
        if file.fitted_for.rubric_fingerprint != rubric.fingerprint:
            raise refuse(f"the calibration `{file.label}` is stale: the rubric changed", fix, where)
        if self.criterion not in file.criteria:
            raise refuse(f"the calibration `{file.label}` does not cover `{self.criterion}`", fix, where)
        return file
