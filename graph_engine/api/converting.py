"""Conversations written in the native format."""

import json
from pathlib import Path
from typing import Any, Unpack

from graph_engine.conversations.native import to_record
from graph_engine.errors import Location, refuse
from graph_engine.files import replacing
from graph_engine.options.keywords import ReadKeywords
from graph_engine.options.project import resolve
from graph_engine.options.settings import ReadOptions
from graph_engine.running.sources import Rejects, Source, read_source


def convert(conversations: Source, out: str | Path, **options: Unpack[ReadKeywords]) -> dict[str, Any]:
    """Write JSON Lines, and count what was left out."""
    settings, path = resolve(ReadOptions, options), Path(out)
    if path.suffix.lower() not in (".jsonl", ".ndjson"):
        raise refuse("the native format is JSON Lines", "end the name in .jsonl", Location(str(path)))
    rejects, written = Rejects(settings.skip_invalid), 0
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        for conversation in rejects.sift(read_source(conversations, settings)):
            file.write(json.dumps(to_record(conversation), ensure_ascii=False) + "\n")
            written += 1
        warnings = [str(warning) for warning in rejects.settle(written)]
    return {
        "out": str(path),
        "conversations": written,
        "left_out": dict(rejects.counts),
        "warnings": warnings,
    }
