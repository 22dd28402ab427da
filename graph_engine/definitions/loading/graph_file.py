"""The keys of a graph file."""

from typing import Annotated, Any, Literal, get_args

from pydantic import Field, ValidatorFunctionWrapHandler, WrapValidator

from graph_engine.definitions.graph import Counts, Level
from graph_engine.definitions.loading.judge_file import YES_OR_NO, JudgeKeys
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


def _no_repeats(given: Any, read: ValidatorFunctionWrapHandler) -> Any:
    entries = read(given)
    if len(entries) < len(given):
        raise invalid("one verdict is assumed twice, in two spellings", "remove one of the two")
    return entries


_Assumable = Literal["not_applicable", "insufficient_evidence", "not_assessed"]
_Level = Annotated[Level, keyword("a level", get_args(Level))]
_Names = Annotated[list[str], one_or_many(str)]
_TRUTHS = {word: "true" if verdict == "yes" else "false" for word, verdict in YES_OR_NO.items()}
Truth = Annotated[
    Literal["true", "false", "unknown"], keyword("true, false or unknown", _TRUTHS | {"unknown": "unknown"})
]
_Assumptions = dict[
    Annotated[_Assumable, keyword("a verdict that can be assumed", get_args(_Assumable))], Truth
]


class JudgeEntry(JudgeKeys):
    """A judge from a file, one written in place, or one from a file with some keys changed."""

    use: FilledText | None = None
    """A judge file: a path, or `name@version`."""
    level: _Level | None = None
    """L3 to L5 mark a root cause."""
    assume: Annotated[_Assumptions, WrapValidator(_no_repeats)] = Field(default={})
    """What a verdict other than yes or no counts as. Without this it is unknown."""
    counts: Annotated[Counts, keyword("a kind of defect to count", get_args(Counts))] | None = None
    """With `major`, a minor `no` reads as true. The default is `any`."""


class NodeEntry(Section):
    """A name for an expression."""

    when: FilledText | None = None
    """Names, `and`, `or`, `not`, parentheses, `true`, `false` and `at_least(k, ...)`."""
    level: _Level | None = None
    """L3 to L5 mark a root cause."""
    description: Text = ""


class RuleEntry(Section):
    """One way to reach an end state."""

    state: FilledText
    when: FilledText | None = None
    description: Text = ""
    before: FilledText | None = None
    """Under `extends`: add this rule just before the first rule of that state."""
    after: FilledText | None = None
    """Under `extends`: add this rule just after the last rule of that state."""
    nth: Annotated[int, Field(ge=1)] | None = None
    """Under `extends`: which of the state's rules to replace, counted from 1, if it has several."""


class RateEntry(Section):
    """The share of conversations for which an expression holds."""

    of: FilledText | None = None
    among: FilledText | None = None
    """Count only the conversations for which this holds."""
    better: Annotated[Literal["higher", "lower"], keyword("a direction", ["higher", "lower"])] = "higher"
    description: Text = ""


class Removals(Section):
    """What to leave out of the graph under `extends`."""

    judges: _Names = Field(default=[])
    nodes: _Names = Field(default=[])
    end_states: _Names = Field(default=[])
    """Every inherited rule of these states."""
    rates: _Names = Field(default=[])
    invariants: _Names = Field(default=[])


class GraphFile(Section):
    """A graph: how verdicts combine into end states and rates."""

    name: FileName
    version: Version
    description: Text = ""
    extends: FilledText | None = None
    """The graph that this one starts from: a path, or `name@version`."""
    remove: Removals | None = None
    judges: dict[str, Annotated[JudgeEntry, short_for("use", JudgeEntry)]] = Field(default={})
    nodes: dict[str, Annotated[NodeEntry, short_for("when", NodeEntry)]] = Field(default={})
    end_states: list[RuleEntry] = Field(default=[])
    """In order of precedence: the first rule that holds wins."""
    rates: dict[str, Annotated[RateEntry, short_for("of", RateEntry)]] = Field(default={})
    invariants: dict[str, FilledText] = Field(default={})
    """Expressions that `check` proves for every combination of verdicts."""
