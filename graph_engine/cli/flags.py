"""The flags that several commands share. Each has the name of its option in `options/settings.py`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, get_args

import typer

from graph_engine.conversations.readers.formats import Format
from graph_engine.errors import refuse

Flags = Mapping[str, Any]

GraphArgument = Annotated[str, typer.Argument(metavar="GRAPH", help="A file, `name@version` or `name`.")]
FilesArgument = Annotated[
    list[Path],
    typer.Argument(metavar="FILE...", help="Conversations: files, folders, or - for standard input."),
]
RunArgument = Annotated[
    str, typer.Argument(metavar="RUN", help="A run's id, its tag, `latest` or `latest~N`.")
]
OutOption = Annotated[
    Path | None,
    typer.Option(metavar="TABLE", help="Save a row for each conversation: .csv, .jsonl or .parquet."),
]
FullOption = Annotated[
    bool, typer.Option("--full", help="Also show every root cause, the rates' bounds and what was assumed.")
]

_PAIRS = {
    "map": "--map",
    "parameters": "--param",
    "fail_under": "--fail-under",
    "fail_over": "--fail-over",
    "max_broken": "--max-broken",
}


def group(panel: str, **flags: tuple[Any, str | None, str]) -> dict[str, Any]:
    """Flags under one heading of `--help`, each given as its type, its value's name and its help."""
    return {
        name: Annotated[
            kind | None,
            typer.Option(
                _PAIRS.get(name, "--" + name.replace("_", "-")),
                metavar=value,
                help=text,
                rich_help_panel=panel,
            ),
        ]
        for name, (kind, value, text) in flags.items()
    }


STORE = group(
    "Options",
    store=(str, "PATH_OR_URL", "The store. Default: $GRAPH_ENGINE_STORE, or .graph-engine/store.db."),
)
READING = group(
    "Reading",
    format=(str, "NAME", f"The files' format: {', '.join(get_args(Format))}. Default: detect it."),
    map=(list[str], "FIELD=COLUMN", "Where a field is in the files, if it is not found by itself."),
    business=(str, "NAME", "The business of conversations that name none."),
    skip_invalid=(bool, None, "Go on without bad records, and count them."),
)
SELECTING = group(
    "Selecting",
    since=(str, "TIME", "Only conversations that started at or after this time (UTC)."),
    until=(str, "TIME", "Only those that started before this time. A date includes its whole day."),
    sample=(int, "N", "Judge only N, picked by a hash of the id."),
    seed=(int, "S", "Picks another sample. Default: 0."),
    stratify=(list[str], "FIELD", "Sample every value of this field, and weight the rates."),
)
FACTS = group(
    "The business's facts",
    context=(Path, "DIR", "Store this folder of businesses, and judge every conversation by it."),
    as_of=(
        str,
        "TIME",
        "Judge by the facts stored for this time, or `started_at` for each one's own; none newer.",
    ),
    evidence_budget=(int, "CHARACTERS", "The most evidence to show. Past it, passages are retrieved."),
)
MODEL = group(
    "Model",
    model=(str, "NAME", "`embedded` (the default), a model of the project file, or an endpoint's model."),
    provider=(str, "NAME", "`openai` (the default; any compatible API), `anthropic`, `google` or `bedrock`."),
    base_url=(
        str,
        "URL",
        "The API's address. Default: the provider's; for `openai`, $OPENAI_BASE_URL first.",
    ),
    api_key_env=(
        str,
        "VARIABLE",
        "The variable that holds the key. Default: the provider's, such as OPENAI_API_KEY.",
    ),
    parameters=(list[str], "KEY=VALUE", "A parameter to add to every request."),
    mode=(str, "MODE", "`strict` (the default), or `prompted` for servers with no strict schemas."),
    concurrency=(int, "N", "Requests at once. Default: 16."),
    timeout=(float, "SECONDS", "The time allowed for one call, with its retries. Default: 120."),
    rpm=(float, "N", "The most requests a minute."),
    tpm=(float, "N", "The most tokens a minute."),
    context_window=(int, "TOKENS", "Do not send prompts that are longer than this."),
    max_calls=(int, "N", "Stop, resumably, after this many requests."),
    max_tokens=(int, "N", "Stop, resumably, after this many tokens."),
    max_cost=(str, "DOLLARS", "Stop, resumably, before spending more than this. Each model needs a price."),
    trials=(int, "N", "Ask each question this many times. Default: 1."),
    encoder=(Path, "DIR", "A folder that holds the embedded model, in place of the download."),
)
BATCH = group(
    "Model",
    batch=(bool, None, "Submit a batch to the provider, at half price. The same command later collects it."),
    batch_dir=(Path, "DIR", "Write request files here, and read results*.jsonl. Alone, it sends nothing."),
)
LAZY = group("Model", lazy=(bool, None, "Ask only the judges that can still change the end state or a rate."))
RATES = group(
    "Rates",
    by=(list[str], "FIELD", "Slice by metadata, `business`, `day` or `week`. Several fields may be given."),
    min_slice=(int, "N", "Mark slices with fewer complete conversations as too small. Default: 30."),
    weight=(str, "FIELD", "Weight each conversation by this field."),
    cluster=(str, "FIELD", "Widen intervals for conversations with one value of it being alike."),
)
LOST = group(
    "Gates",
    allow_lost=(int, "N", "Let gates pass with up to N conversations lost, as to crashes. Default: 0."),
)
GATES = LOST | group(
    "Gates",
    fail_under=(list[str], "RATE=X", "Exit with 1 if the rate's lower bound is under X."),
    fail_over=(list[str], "RATE=X", "Exit with 1 if the rate's upper bound is over X."),
    gate_slices=(bool, None, "Also try the gates on each slice of --by that is large enough."),
)
EXECUTOR = group(
    "Cluster",
    executor=(str, "NAME", "`local` (the default), or `ray` to judge in several processes or machines."),
    ray_address=(str, "ADDRESS", "A running Ray cluster. Without it, one is started on this machine."),
    workers=(int, "N", "Ray workers. They share the limits and the budget. Default: 2."),
)
RULES = group(
    "Options", rules=(list[Path], "FILE.py", "Run this Python file, and use its functions as rules.")
)
JUDGING = (STORE, RULES, READING, SELECTING, FACTS, MODEL, BATCH, LAZY, EXECUTOR)


def as_options(given: Mapping[str, Any]) -> dict[str, Any]:
    """The flags that were given, as keywords of the Python API."""
    return {
        name: pairs(_PAIRS[name], value) if name in _PAIRS else value
        for name, value in given.items()
        if value is not None and value != []
    }


def pairs(flag: str, items: list[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for item in items:
        key, equals, value = (part.strip() for part in item.partition("="))
        if not (key and equals) or key in found:
            raise refuse(f"cannot read `{flag} {item}`", f"write {flag} NAME=VALUE, once for each name")
        found[key] = value
    return found
