"""An improved judge, written as its next version, and the lines that put it in a graph."""

import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import yaml

from graph_engine.audits.fitting.version import JUDGES, example_entry, next_version, reference_to
from graph_engine.definitions.judge import Judge
from graph_engine.definitions.loading.load import load_judge
from graph_engine.definitions.yaml.references import versions_in
from graph_engine.errors import InputError
from graph_engine.files import write_text
from graph_engine.improving.target import Target

_WIDTH = 110
_ITEM_START = re.compile(r" *(?:(?:[-*]|\d+[.)]) +)?")


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_text)


def as_written(guideline: str) -> str:
    """Wrapped and trimmed before it is scored, since a verdict's key covers the exact text of the file."""
    return "\n".join(map(_wrapped, guideline.splitlines())).strip()


def _wrapped(line: str) -> str:
    start = _ITEM_START.match(line)
    indent = " " * (start.end() if start else 0)
    return textwrap.fill(
        line, _WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


def write_guideline(judge: Judge, guideline: str, comment: str) -> tuple[str, Path]:
    """Returns the new `name@version` and its file. A version that says just this is not written again."""
    wanted = replace(judge, guideline=guideline).fingerprint
    for path in versions_in(JUDGES / judge.name):
        if (found := _loaded(path)) and found.fingerprint == wanted:
            return f"{found.name}@{found.version}", path
    version, path = next_version(judge)
    base = {"extends": reference_to(judge, path)} if _has_file(judge) else _in_full(judge)
    keys = {"name": judge.name, "version": version, **base, "guideline": guideline}
    body = yaml.dump(keys, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=_WIDTH)
    write_text(path, "".join(f"# {line}\n" for line in comment.splitlines()) + body)
    return f"{judge.name}@{version}", path


def graph_lines(target: Target, reference: str) -> Iterator[str]:
    """For `judges:`. Each takes the place of that name's whole entry."""
    for name in target.readers:
        use = target.graph.judges[name]
        assume = {verdict.value: holds for verdict, holds in use.assume.items()}
        counts = use.counts if use.counts != "any" else None
        keys = _given({"use": reference, "level": use.level, "counts": counts, "assume": assume})
        yield f"{name}: {yaml.safe_dump(keys, default_flow_style=True, sort_keys=False, width=999).strip()}"


def _loaded(reference: str | Path) -> Judge | None:
    with suppress(InputError):
        return load_judge(reference)
    return None


def _has_file(judge: Judge) -> bool:
    """Not if it was written or edited in a graph, or its file has changed since the run."""
    found = [_loaded(f"{judge.name}@{judge.version}"), judge.location and _loaded(Path(judge.location.file))]
    return any(one and one.fingerprint == judge.fingerprint for one in found)


def _in_full(judge: Judge) -> dict[str, Any]:
    embedded = judge.embedded and {k: v for k, v in asdict(judge.embedded).items() if v not in (None, {})}
    return _given(
        {
            "description": judge.description,
            "question": judge.question,
            "measures": judge.measures if judge.measures != "defect" else None,
            "severity": judge.severity,
            "evidence": judge.evidence,
            "per": "ask" if judge.per_ask else None,
            "requires": sorted(requirement.value for requirement in judge.requires),
            "reference": judge.reference,
            "embedded": embedded,
            "examples": list(map(example_entry, judge.examples)),
        }
    )


def _given(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value}
