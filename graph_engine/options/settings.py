"""Every option of a run. A flag, a keyword of the Python API and a key of the project file share one name."""

import json
import re
from contextlib import suppress
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveFloat, PositiveInt

from context_store.evidence import DEFAULT_BUDGET
from graph_engine.conversations.readers.formats import Format
from graph_engine.conversations.times import parse_time
from graph_engine.definitions.yaml.fields import Section, invalid, keyword
from graph_engine.judging.descriptions import EMBEDDED as EMBEDDED
from graph_engine.models.providers.known import ProviderName

DEFAULT_STORE = ".graph-engine/store.db"


def _time(value: Any) -> datetime:
    try:
        return parse_time(str(value))
    except ValueError as error:
        raise invalid(str(error), "write it year first") from None


def _end_time(value: Any) -> datetime:
    """A bare date includes that whole day."""
    moment = _time(value)
    is_date = moment.time() == time() and ":" not in str(value) and not str(value).isdigit()
    return moment + timedelta(days=1) if is_date else moment


def _as_of(value: Any) -> Any:
    return value if value == "started_at" else _time(value)


def _names(value: Any) -> Any:
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list | tuple):
        return value
    return tuple(dict.fromkeys(name.strip() for item in items for name in str(item).split(",")))


def _json_values(value: Any) -> Any:
    """Flags and YAML give text, and servers want `0` and `true` as JSON has them."""
    if isinstance(value, dict):
        return {key: _json_values(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_json_values(item) for item in value]
    with suppress(ValueError, TypeError):
        return json.loads(value)
    return value


def _fraction(value: Any) -> float:
    text = str(value).strip()
    with suppress(ValueError):
        share = float(text[:-1]) / 100 if text.endswith("%") else float(text)
        if 0 <= share <= 1:
            return share
    raise invalid(f"`{text}` is not a share", "write a fraction such as 0.9, or a percentage such as 90%")


def _dollars(value: Any) -> float:
    with suppress(ValueError):
        if 0 <= (amount := float(str(value).strip().removeprefix("$"))) < float("inf"):
            return amount
    raise invalid(f"`{value}` is not an amount of dollars", "write a number such as 20 or 0.50")


def _error_pattern(value: Any) -> re.Pattern[str]:
    if not isinstance(value, str | re.Pattern):
        raise invalid("this is not one regular expression", "put it in quotes, with `|` between alternatives")
    try:
        pattern = re.compile(value, re.IGNORECASE) if isinstance(value, str) else value
    except (re.error, OverflowError) as error:
        raise invalid(f"`{value}` is not a regular expression: {error}", "put `\\` before a symbol") from None
    if pattern.search("") and pattern.search("a"):
        raise invalid(f"`{value}` matches every result", "make it match only the text of a failure")
    return pattern


Names = Annotated[tuple[str, ...], BeforeValidator(_names)]
Limits = dict[str, Annotated[float, BeforeValidator(_fraction)]]


class StoreOptions(Section):
    store: Annotated[str, BeforeValidator(str)] = Field(default=DEFAULT_STORE, repr=False)


class ReadOptions(Section):
    format: Annotated[Format, keyword("a format", get_args(Format))] | None = None
    map: dict[str, str] = Field(default_factory=dict)
    business: str | None = None
    skip_invalid: bool = False
    tool_error_pattern: Annotated[re.Pattern[str], BeforeValidator(_error_pattern)] | None = None


class SelectOptions(Section):
    since: Annotated[datetime, BeforeValidator(_time)] | None = None
    until: Annotated[datetime, BeforeValidator(_end_time)] | None = None
    sample: PositiveInt | None = None
    seed: int = 0
    stratify: Names = ()


class ContextOptions(Section):
    context: Path | None = None
    as_of: Annotated[datetime | Literal["started_at"], BeforeValidator(_as_of)] | None = None
    evidence_budget: PositiveInt = DEFAULT_BUDGET


class RateOptions(Section):
    weight: str | None = None
    cluster: str | None = None
    by: Names = ()
    min_slice: NonNegativeInt = 30
    fail_under: Limits = Field(default_factory=dict)
    fail_over: Limits = Field(default_factory=dict)
    gate_slices: bool = False
    allow_lost: NonNegativeInt = 0


class Prices(Section):
    """Dollars per million tokens."""

    input: Annotated[float, Field(ge=0)]
    output: Annotated[float, Field(ge=0)]
    cached_input: Annotated[float, Field(ge=0)] | None = None
    cache_write: Annotated[float, Field(ge=0)] | None = None


class ModelOptions(Section):
    """One model: an endpoint's, or `embedded`."""

    model: str = EMBEDDED
    provider: Annotated[ProviderName, keyword("a provider", get_args(ProviderName))] = "openai"
    base_url: str | None = Field(default=None, repr=False)
    api_key_env: str | None = None
    parameters: Annotated[dict[str, Any], BeforeValidator(_json_values)] = Field(default_factory=dict)
    mode: Annotated[Literal["strict", "prompted"], keyword("a mode", ["strict", "prompted"])] = "strict"
    concurrency: PositiveInt = 16
    timeout: PositiveFloat = 120
    rpm: PositiveFloat | None = None
    tpm: PositiveFloat | None = None
    context_window: PositiveInt | None = None
    price: Prices | None = None
    encoder: Path | None = None
    _custom: Any = None

    @property
    def custom(self) -> Any:
        """The user's own object, if the model is one. No file or flag can give it."""
        return self._custom


class NamedModel(ModelOptions):
    model: str


class JudgeChoice(Section):
    """The named models that answer one judge. With several models or trials, they vote."""

    model: Names = ()
    trials: PositiveInt | None = None


def _choice(value: Any) -> Any:
    return {"model": value} if isinstance(value, str | list | tuple) else value


class JudgingOptions(ModelOptions):
    models: dict[str, NamedModel] = Field(default_factory=dict)
    judges: dict[str, Annotated[JudgeChoice, BeforeValidator(_choice)]] = Field(default_factory=dict)
    trials: PositiveInt = 1
    max_calls: NonNegativeInt | None = None
    max_tokens: NonNegativeInt | None = None
    max_cost: Annotated[float, BeforeValidator(_dollars)] | None = None


class BatchOptions(Section):
    batch: bool = False
    batch_dir: Path | None = None

    @property
    def batch_flag(self) -> str:
        return "--batch" if self.batch else "--batch-dir"


class ExecutorOptions(Section):
    executor: Annotated[Literal["local", "ray"], keyword("an executor", ["local", "ray"])] = "local"
    ray_address: str | None = None
    workers: PositiveInt | None = None


class ChangeOptions(Section):
    """Only `diff` reads these."""

    max_drop: Limits = Field(default_factory=dict)
    max_broken: dict[str, NonNegativeInt] = Field(default_factory=dict)
    inconclusive: Annotated[Literal["pass", "fail"], keyword("a result", ["pass", "fail"])] = "fail"
    pairing: Annotated[
        Literal["auto", "paired", "unpaired"], keyword("a pairing", ["auto", "paired", "unpaired"])
    ] = "auto"


class Settings(
    StoreOptions,
    ReadOptions,
    SelectOptions,
    ContextOptions,
    RateOptions,
    JudgingOptions,
    BatchOptions,
    ExecutorOptions,
    ChangeOptions,
):
    lazy: bool = False
