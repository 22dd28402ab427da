"""The options as a caller may write them, for editors and type checkers. `None` is the same as left out.

A group has the keys of the pydantic model that checks it, and a function takes the groups that it reads. So
a new option is a field in `settings.py` and a key here. tests/api/test_keywords.py keeps the two equal.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any, Literal, TypedDict

from graph_engine.conversations.readers.formats import Format
from graph_engine.judging.custom_model import CustomModel
from graph_engine.models.providers.known import ProviderName

FilePath = str | Path
Names = str | Sequence[str]
Time = str | date
Share = float | str
"""A fraction such as 0.9, or a percentage such as "90%"."""
Scale = str | Sequence[int]


class StoreKeywords(TypedDict, total=False):
    store: FilePath | None


class ReadKeywords(TypedDict, total=False):
    format: Format | None
    map: Mapping[str, str] | None
    business: str | None
    skip_invalid: bool | None
    tool_error_pattern: str | re.Pattern[str] | None


class PeriodKeywords(TypedDict, total=False):
    since: Time | None
    until: Time | None


class SelectKeywords(PeriodKeywords, total=False):
    sample: int | None
    seed: int | None
    stratify: Names | None


class ContextKeywords(TypedDict, total=False):
    context: FilePath | None
    as_of: Time | None
    evidence_budget: int | None


class WeightKeywords(TypedDict, total=False):
    weight: str | None
    cluster: str | None


class SliceKeywords(WeightKeywords, total=False):
    by: Names | None
    min_slice: int | None
    gate_slices: bool | None
    allow_lost: int | None


class RateKeywords(SliceKeywords, total=False):
    fail_under: Mapping[str, Share] | None
    fail_over: Mapping[str, Share] | None


class ModelChoiceKeywords(TypedDict, total=False):
    """Those that say which model answers, and so are part of an answer's key."""

    model: str | CustomModel | None
    models: Mapping[str, Mapping[str, Any] | CustomModel] | None
    provider: ProviderName | None
    base_url: str | None
    parameters: Mapping[str, Any] | None
    mode: Literal["strict", "prompted"] | None


class ModelKeywords(ModelChoiceKeywords, total=False):
    api_key_env: str | None
    concurrency: int | None
    timeout: float | None
    rpm: float | None
    tpm: float | None
    context_window: int | None
    price: Mapping[str, float] | None
    max_calls: int | None
    max_tokens: int | None
    max_cost: float | None


class JudgingKeywords(ModelKeywords, total=False):
    encoder: FilePath | None
    judges: Mapping[str, Names | Mapping[str, Any]] | None
    trials: int | None


class BatchKeywords(TypedDict, total=False):
    batch: bool | None
    batch_dir: FilePath | None


class ExecutorKeywords(TypedDict, total=False):
    executor: Literal["local", "ray"] | None
    ray_address: str | None
    workers: int | None


class ChangeKeywords(TypedDict, total=False):
    max_drop: Mapping[str, Share] | None
    max_broken: Mapping[str, int] | None
    inconclusive: Literal["pass", "fail"] | None
    pairing: Literal["auto", "paired", "unpaired"] | None


class MethodKeywords(TypedDict, total=False):
    levels: int | None
    relevance: Literal["off", "binary", "continuous"] | None
    audit: bool | None
    trials: int | None


class InputKeywords(StoreKeywords, ReadKeywords, SelectKeywords, ContextKeywords):
    pass


class JudgeRunKeywords(InputKeywords, JudgingKeywords, BatchKeywords, ExecutorKeywords, total=False):
    """What `run` and `diff` share."""

    lazy: bool | None


class RunKeywords(JudgeRunKeywords, RateKeywords):
    pass


class StoredRunKeywords(StoreKeywords, RateKeywords):
    pass


class ReportKeywords(StoredRunKeywords, total=False):
    encoder: FilePath | None


class DiffKeywords(JudgeRunKeywords, SliceKeywords, ChangeKeywords):
    pass


class ScoreKeywords(InputKeywords, ModelKeywords, BatchKeywords, MethodKeywords, total=False):
    bias: float | None
    calibration: FilePath | None


class PlanKeywords(RunKeywords, DiffKeywords, ScoreKeywords):
    pass


class CalibrateKeywords(StoreKeywords, ModelChoiceKeywords, MethodKeywords, total=False):
    scale: Scale | None
    human_scale: Scale | None
    min_confidence: float | None
    save: bool | None


class FidelityKeywords(StoreKeywords, WeightKeywords, total=False):
    not_blind: bool | None
    disagreements: bool | None
    precision: Share | None
    min_ndr: Share | Sequence[Share] | Mapping[str, Share] | None


class StoredFitKeywords(StoreKeywords, total=False):
    """What a fit reads when a stored run brings the conversations."""

    refit: Literal["head", "threshold"] | None
    cluster: str | None
    encoder: FilePath | None


class FitKeywords(
    StoredFitKeywords, ReadKeywords, PeriodKeywords, ContextKeywords, WeightKeywords, ExecutorKeywords
):
    pass


class ImproveKeywords(StoreKeywords, JudgingKeywords, BatchKeywords, total=False):
    cluster: str | None
    rounds: int | None
    rewriter: str | None


class CurateKeywords(StoreKeywords, ModelKeywords, total=False):
    encoder: FilePath | None


class SimulateKeywords(StoreKeywords, JudgingKeywords, total=False):
    user: str | None
    profile: FilePath | None
    repeats: int | None
    resume: bool | None
    simulator_graph: str | None
    agent_model: str | None
    agent_prompt: FilePath | None
    agent_tools: FilePath | None
    agent_runner: str | Callable[..., Any] | None
    agent_parameters: Mapping[str, Any] | None
    agent_key_env: str | None
    agent_timeout: float | None
    agent_rpm: float | None


class ReviewSampleKeywords(TypedDict, total=False):
    size: int | None
    judge: Names | None
    stratify: Names | None
    equal: bool | None
    seed: int | None
    audit_disagreements: float | None
    audit_agreements: float | None
    golden_share: float | None


def keys(*groups: type) -> set[str]:
    return {name for group in groups for name in group.__annotations__}
