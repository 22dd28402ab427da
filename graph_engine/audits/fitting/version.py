"""A refitted judge, written as the next version of its file."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from graph_engine.audits.fitting.refits import Refit
from graph_engine.definitions.judge import EmbeddedMethod, Example, Judge
from graph_engine.definitions.loading.load import load_judge
from graph_engine.definitions.yaml.references import find
from graph_engine.errors import InputError
from graph_engine.files import write_text

_JUDGES = Path("judges")
_PRIVATE = "# The examples below are customers' own words. `graph-engine forget` does not reach this file.\n"


def write_version(judge: Judge, embedded: EmbeddedMethod, refit: Refit) -> tuple[str, Path]:
    """Returns the new `name@version` and its file, in the working folder's `judges/`."""
    version = max(judge.version, _newest(judge.name)) + 1
    path = _JUDGES / judge.name / f"v{version}.yaml"
    options = {"options": dict(embedded.options)} if embedded.options else {}
    keys = {
        "name": judge.name,
        "version": version,
        "extends": _reference(judge, path),
        "embedded": {"method": embedded.method, "threshold": refit.threshold, **options},
    }
    examples = {"add_examples": list(map(_entry, refit.examples))} if refit.examples else {}
    body = yaml.safe_dump(keys | examples, sort_keys=False, allow_unicode=True, width=110)
    write_text(path, (_PRIVATE if examples else "") + body)
    return f"{judge.name}@{version}", path


def _entry(example: Example) -> dict[str, Any]:
    turns = [{speaker: text} for speaker, text in example.turns]
    return {"verdict": "yes" if example.verdict else "no", "turns": turns}


def _newest(name: str) -> int:
    try:
        return find(name, _JUDGES.name).version or 0
    except InputError:
        return 0


def _reference(judge: Judge, referrer: Path) -> str:
    """By name where that finds this very judge, and otherwise by its path."""
    named = f"{judge.name}@{judge.version}"
    with suppress(InputError):
        if load_judge(named).fingerprint == judge.fingerprint:
            return named
    return os.path.relpath(judge.location.file, referrer.parent) if judge.location else named
