import inspect
import re
from datetime import date
from pathlib import Path
from typing import Any, get_args, get_type_hints

import pytest

import graph_engine
from graph_engine.api.fitting import FitOptions
from graph_engine.api.measuring import StoredRunOptions
from graph_engine.api.reporting import ReportOptions
from graph_engine.api.scoring import CalibrateSettings
from graph_engine.audits.fidelity.audit import FidelityOptions
from graph_engine.diffing.pairs import DiffOptions
from graph_engine.improving.options import ImproveOptions
from graph_engine.options import keywords, settings
from graph_engine.options.project import validate
from graph_engine.options.settings import Settings
from graph_engine.review.samples import Design
from graph_engine.scoring.scorer import ScoreSettings
from graph_engine.simulate.options import CurationOptions, SimulationOptions


def fields(*models):
    return {name for model in models for name in model.model_fields}


OF_RUN = fields(Settings) - fields(settings.ChangeOptions)
OF_INPUT = fields(
    settings.StoreOptions, settings.ReadOptions, settings.SelectOptions, settings.ContextOptions
)
OF_GRADING = fields(settings.JudgingOptions) - {"judges", "encoder"}
OF_SCORE = fields(ScoreSettings) - fields(Settings)
TAKEN = {
    "run": OF_RUN,
    "run_async": OF_RUN,
    "aggregate": fields(settings.RateOptions),
    "load_run": fields(StoredRunOptions),
    "write_report": fields(ReportOptions),
    "convert": fields(settings.ReadOptions),
    "diff": fields(DiffOptions) - {"fail_under", "fail_over"},
    "plan": fields(ScoreSettings),
    "score": OF_INPUT | OF_GRADING | OF_SCORE | fields(settings.BatchOptions),
    "fidelity": fields(FidelityOptions) - {"golden"},
    "improve": fields(ImproveOptions),
    "simulate_agent": fields(SimulationOptions),
    "curate": fields(CurationOptions) - {"judges", "trials"},
    "Review.sample": fields(Design),
}
# These check their options with all the settings of a run, and read only some of them.
TAKEN_IN_PART = {"fit": (FitOptions, Settings), "calibrate": (CalibrateSettings, ScoreSettings)}


def exported_functions():
    methods = {f"Review.{name}": one for name, one in vars(graph_engine.Review).items() if name[0] != "_"}
    named = {name: getattr(graph_engine, name) for name in graph_engine.__all__} | methods
    return {name: one for name, one in named.items() if inspect.isfunction(one)}


def typed_options(name):
    [unpacked] = [
        one.annotation
        for one in inspect.signature(exported_functions()[name]).parameters.values()
        if one.kind is one.VAR_KEYWORD
    ]
    [group] = get_args(unpacked)
    assert not group.__required_keys__
    return keywords.keys(group)


def test_every_function_that_takes_options_is_compared_with_its_model():
    taking = {name for name, one in exported_functions().items() if inspect.getfullargspec(one).varkw}
    assert taking == TAKEN.keys() | TAKEN_IN_PART.keys()


@pytest.mark.parametrize("name", TAKEN)
def test_a_functions_typed_options_are_the_fields_of_its_model(name):
    assert typed_options(name) == TAKEN[name]


@pytest.mark.parametrize("name", TAKEN_IN_PART)
def test_a_function_that_reads_some_settings_types_all_its_own_and_no_unknown_one(name):
    model, base = TAKEN_IN_PART[name]
    assert fields(model) - fields(base) <= typed_options(name) <= fields(model)


def classes_in(annotation):
    if get_args(annotation):
        return {one for argument in get_args(annotation) for one in classes_in(argument)}
    return {annotation} if inspect.isclass(annotation) and annotation is not Any else set()


def test_every_class_of_ours_that_an_exported_function_returns_is_exported():
    returned = {
        one
        for function in exported_functions().values()
        for one in classes_in(get_type_hints(function)["return"])
    }
    ours = {one for one in returned if one.__module__.startswith("graph_engine.")}
    assert graph_engine.Diff in ours
    assert {one for one in ours if getattr(graph_engine, one.__name__, None) is not one} == set()


@pytest.mark.parametrize(
    ("model", "one_way", "another"),
    [
        (Settings, {"store": Path("s.db"), "context": "facts"}, {"store": "s.db", "context": Path("facts")}),
        (
            Settings,
            {"since": date(2026, 3, 1), "until": date(2026, 3, 2)},
            {"since": "2026-03-01", "until": "2026-03-02"},
        ),
        (Settings, {"by": "day", "fail_under": {"r": "90%"}}, {"by": ["day"], "fail_under": {"r": 0.9}}),
        (Settings, {"tool_error_pattern": "^no"}, {"tool_error_pattern": re.compile("^no", re.IGNORECASE)}),
        (Design, {"judge": "polite", "stratify": "state"}, {"judge": ["polite"], "stratify": ("state",)}),
        (FidelityOptions, {"precision": "5%", "min_ndr": {"*": 0.5}}, {"precision": 0.05, "min_ndr": 0.5}),
        (CalibrateSettings, {"scale": "1-5"}, {"scale": (1, 5)}),
    ],
)
def test_the_forms_that_a_type_admits_mean_the_same(model, one_way, another):
    assert validate(model, one_way) == validate(model, another)
