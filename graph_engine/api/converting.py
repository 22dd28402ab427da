"""Conversations written in the native format."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO, Unpack

from graph_engine.conversations.account import Fate
from graph_engine.conversations.native import to_record
from graph_engine.conversations.transcript import Conversation
from graph_engine.conversations.values import quoted
from graph_engine.errors import Location, refuse
from graph_engine.files import replacing
from graph_engine.options.keywords import ReadKeywords
from graph_engine.options.project import resolve
from graph_engine.options.settings import ReadOptions
from graph_engine.running.sources import Rejects, Source, read_source

_IDS_SHOWN = 5


def convert(
    conversations: Source,
    out: str | Path | None = None,
    *,
    account: str | None = None,
    **options: Unpack[ReadKeywords],
) -> dict[str, Any]:
    """Write JSON Lines, and count what was left out.

    `account` is a conversation's id. The result then says what became of each piece of its input.
    """
    settings = resolve(ReadOptions, options)
    if out is None and account is None:
        raise refuse("there is nothing to do", "give --out FILE.jsonl, or --account ID")
    rejects, count, wanted, ids = Rejects(settings.skip_invalid), 0, None, []
    with _writing(out) as file:
        for conversation in rejects.sift(read_source(conversations, settings)):
            if file:
                file.write(json.dumps(to_record(conversation), ensure_ascii=False) + "\n")
            count += 1
            wanted = conversation if conversation.id == account else wanted
            ids += [quoted(conversation.id)] if count <= _IDS_SHOWN else []
        warnings = [str(warning) for warning in rejects.settle(count)]
        if account is not None and wanted is None:
            raise refuse(f"no conversation has the id {quoted(account)}", f"the ids begin {', '.join(ids)}")
    return {
        "out": None if out is None else str(Path(out)),
        "conversations": count,
        "left_out": dict(rejects.counts),
        "warnings": warnings,
    } | ({"account": _account(wanted)} if wanted else {})


@contextmanager
def _writing(out: str | Path | None) -> Iterator[TextIO | None]:
    if out is None:
        yield None
        return
    path = Path(out)
    if path.suffix.lower() not in (".jsonl", ".ndjson"):
        raise refuse("the native format is JSON Lines", "end the name in .jsonl", Location(str(path)))
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        yield file


def _account(conversation: Conversation) -> dict[str, Any]:
    entries = sorted(conversation.account.items(), key=lambda pair: list(Fate).index(pair[0].fate))
    return {
        "id": conversation.id,
        "turns": dict(Counter(turn.role.value for turn in conversation.turns)),
        "tool_calls": sum(len(turn.tool_calls) for turn in conversation.turns),
        "input": [{"fate": fate.value, "what": what, "count": n} for (fate, what), n in entries if n],
    }
