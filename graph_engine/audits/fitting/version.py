"""A refitted judge, written as the next version of its file."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from graph_engine.audits.fitting.refits import Refit
from graph_engine.definitions.judge import EmbeddedMethod, Example, Judge
from graph_engine.definitions.loading.load import load_judge
from graph_engine.definitions.yaml.references import search_roots, versions_in
from graph_engine.errors import InputError
from graph_engine.files import write_text

JUDGES = Path("judges")
_PRIVATE = "# The examples below are customers' own words. `graph-engine forget` does not reach this file.\n"


def write_version(judge: Judge, embedded: EmbeddedMethod, refit: Refit) -> tuple[str, Path]:
    """Returns the new `name@version` and its file, in the working folder's `judges/`."""
    version, path = next_version(judge)
    options = {"options": dict(embedded.options)} if embedded.options else {}
    keys = {
        "name": judge.name,
        "version": version,
        "extends": reference_to(judge, path),
        "embedded": {"method": embedded.method, "threshold": refit.threshold, **options},
    }
    examples = {"add_examples": list(map(example_entry, refit.examples))} if refit.examples else {}
    body = yaml.safe_dump(keys | examples, sort_keys=False, allow_unicode=True, width=110)
    write_text(path, (_PRIVATE if examples else "") + body)
    return f"{judge.name}@{version}", path


def example_entry(example: Example) -> dict[str, Any]:
    turns = [{speaker: text} for speaker, text in example.turns]
    texts = {key: getattr(example, key) for key in ("why", "facts", "procedures", "ask")}
    rest = texts | {"severity": example.severity and example.severity.value, "meta": dict(example.meta)}
    given = {key: value for key, value in rest.items() if value}
    return {"verdict": "yes" if example.verdict else "no", "turns": turns, **given}


def next_version(judge: Judge) -> tuple[int, Path]:
    """Its number and its file. It comes after the shipped versions too, so that it hides none of them."""
    files = (file for root in search_roots() for file in versions_in(root / JUDGES / judge.name))
    version = max([judge.version, *(int(file.stem[1:]) for file in files)]) + 1
    return version, JUDGES / judge.name / f"v{version}.yaml"


def reference_to(judge: Judge, referrer: Path) -> str:
    """By name where that finds this very judge, and otherwise by its path."""
    named = f"{judge.name}@{judge.version}"
    with suppress(InputError):
        if load_judge(named).fingerprint == judge.fingerprint:
            return named
    return os.path.relpath(judge.location.file, referrer.parent) if judge.location else named
