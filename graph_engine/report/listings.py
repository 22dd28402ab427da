"""What the store holds, in the terminal: runs and snapshots."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from rich.console import Group, RenderableType

from context_store.snapshots import Added, Contents, Diff, Snapshot
from graph_engine.fingerprint import short
from graph_engine.report.text import grid, heading, minute, text

_SHOWN = 20
_DIFF_STYLES = {"+": "green", "-": "red", "@": "dim"}


def show_runs(runs: Sequence[Mapping[str, Any]]) -> RenderableType:
    rows = [
        [
            run["run"],
            minute(run["started_at"]),
            f"{run['of']} ({short(run['fingerprint'])})",
            ", ".join(run["models"]),
            f"{run['conversations']:,}",
            " ".join(filter(None, [run["tag"], "" if run["finished_at"] else "(unfinished)"])),
        ]
        for run in runs
    ]
    header = ["run", "started (UTC)", "of", "models", "conversations", "tag"]
    return grid(rows, header, right=[4]) if rows else text("There are no runs yet.")


def show_added(added: Added) -> RenderableType:
    changed = [added.snapshots[business] for business in added.changed]
    same = len(added.snapshots) - len(changed)
    total = text(f"Businesses with a new snapshot: {len(changed):,}. Unchanged: {same:,}.")
    return Group(show_snapshots(changed), total) if 0 < len(changed) <= _SHOWN else total


def show_snapshots(snapshots: Sequence[Snapshot]) -> RenderableType:
    rows = [[snapshot.business, _time(snapshot.valid_from), snapshot.id] for snapshot in snapshots]
    return (
        grid(rows, ["business", "valid from (UTC)", "snapshot"])
        if rows
        else text("There are no snapshots yet.")
    )


def show_contents(contents: Contents) -> RenderableType:
    parts = [
        part for one in contents.documents for part in (heading(one.path, one.kind), text(one.text.rstrip()))
    ]
    return Group(text(_named(contents.snapshot), "bold"), *(parts or [text("It has no documents.")]))


def show_context_diff(diff: Diff) -> RenderableType:
    parts: list[RenderableType] = [text(f"old: {_named(diff.old)}"), text(f"new: {_named(diff.new)}")]
    for change in diff.changes:
        parts.append(heading(change.path, change.status))
        parts += [text(line, _DIFF_STYLES.get(line[:1], "")) for line in change.diff.split("\n")[2:]]
    return Group(*parts, *([] if diff.changes else [text("No document differs.")]))


def _named(snapshot: Snapshot) -> str:
    return f"{snapshot.business}, snapshot {snapshot.id}, valid from {_time(snapshot.valid_from)} UTC"


def _time(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S}"
