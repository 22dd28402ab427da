"""Removing a run, or a customer's conversation, with everything derived from it."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, delete, exists, select, union, update

from graph_engine.errors import refuse
from graph_engine.store.database import Store, insert_new
from graph_engine.store.forgotten import bar_from_unfinished_runs, mark_of, names_of
from graph_engine.store.reviews.samples import count_labels
from graph_engine.store.runs import find_run_to_delete
from graph_engine.store.schema import answers, judged, runs, transcripts, unscrubbed


def run_named(store: Store, reference: str) -> str:
    """The id of the run to delete. It may be one whose rows are gone, and whose bytes are not."""
    return reference if _is_unscrubbed(store, reference) else find_run_to_delete(store, reference).id


def delete_run(store: Store, run: str, *, with_labels: bool = False) -> int:
    """Transcripts and answers that another run also uses stay. Returns how many labels went with it."""
    labels = remove_run(store, run, with_labels=with_labels)
    _scrub(store, run, f"give `graph-engine runs delete {run}`")
    return labels


def remove_run(store: Store, run: str, *, with_labels: bool = False) -> int:
    """Delete a run's rows, but perhaps not their bytes. If it is going on, it stops at its next write."""
    with store.writing(alone=True) as connection:
        labels = count_labels(connection, run=run)
        if labels and not with_labels:
            fix = "save them with `graph-engine review export --labels history`, then add --with-labels"
            raise refuse(f"deleting {run} would destroy labels that people gave ({labels:,})", fix)
        touched = union(
            select(judged.c.transcript).where(judged.c.run == run),
            select(transcripts.c.transcript).where(transcripts.c.first_run == run),
        )
        unfinished = select(runs.c.id).where(runs.c.finished_at.is_(None), runs.c.id != run)
        owner = connection.scalar(unfinished.order_by(runs.c.started_at.desc()))
        for transcript in connection.scalars(touched).all():
            _release(connection, run, transcript, owner)
        connection.execute(delete(runs).where(runs.c.id == run))
    return labels


def labels_on(store: Store, conversation: str) -> int:
    """How many labels that people gave would go with a conversation."""
    with store.reading() as connection:
        return sum(
            count_labels(connection, conversation=id) for id in _with_repeats(connection, conversation)
        )


def forget(store: Store, conversation: str) -> list[str]:
    """Remove every version of a conversation, and its simulated repeats. Returns the runs that held it."""
    held_by = _remove_conversation(store, conversation)
    if held_by is None and not _is_unscrubbed(store, conversation):
        raise refuse(f"{store.name} holds no conversation `{conversation}`", "check the id and the store")
    _scrub(store, conversation, "give the same command again")
    return held_by or []


def _remove_conversation(store: Store, conversation: str) -> list[str] | None:
    with store.writing(alone=True) as connection:
        ids = _with_repeats(connection, conversation)
        versions = connection.scalars(select(transcripts.c.transcript).where(transcripts.c.id.in_(ids))).all()
        if not versions:
            return None
        held_by = connection.scalars(select(judged.c.run).where(judged.c.id.in_(ids))).all()
        connection.execute(delete(judged).where(judged.c.id.in_(ids)))
        connection.execute(delete(transcripts).where(transcripts.c.id.in_(ids)))
        shared = exists().where(transcripts.c.transcript == answers.c.transcript)
        connection.execute(delete(answers).where(answers.c.transcript.in_(versions), ~shared))
        bar_from_unfinished_runs(connection, conversation)
    return sorted(set(held_by))


def _with_repeats(connection: Connection, conversation: str) -> set[str]:
    alike = select(transcripts.c.id).where(transcripts.c.id.startswith(f"{conversation}~", autoescape=True))
    return {conversation, *(id for id in connection.scalars(alike) if conversation in names_of(id))}


def _scrub(store: Store, name: str, again: str) -> None:
    """`name` is noted until its bytes are gone, so that a command that fails here can be repeated."""
    with store.writing() as connection:
        insert_new(connection, unscrubbed, [{"mark": mark_of(name)}])
    if not store.scrub():
        message = f"`{name}` is out of the tables, but its text is still in the files of {store.name}"
        raise refuse(f"{message}: another program is reading them", f"close that program, then {again}")
    with store.writing() as connection:
        connection.execute(delete(unscrubbed).where(unscrubbed.c.mark == mark_of(name)))


def _is_unscrubbed(store: Store, name: str) -> bool:
    return bool(store.rows(select(unscrubbed).where(unscrubbed.c.mark == mark_of(name))))


def _release(connection: Connection, run: str, transcript: str, owner: str | None) -> None:
    """`owner` is an unfinished run: answers that no finished conversation accounts for may be its own."""
    uses = connection.execute(
        select(judged.c.run, judged.c.findings).where(judged.c.transcript == transcript)
    ).all()
    ours = _keys(judge_results for user, judge_results in uses if user == run)
    theirs = _keys(judge_results for user, judge_results in uses if user != run)
    connection.execute(delete(judged).where(judged.c.transcript == transcript, judged.c.run == run))
    filed = answers.c.transcript == transcript
    connection.execute(delete(answers).where(filed, answers.c.key.in_(ours - theirs)))
    if owner and ours and connection.scalar(select(answers.c.key).where(filed, answers.c.key.not_in(theirs))):
        connection.execute(
            update(transcripts).where(transcripts.c.transcript == transcript).values(first_run=owner)
        )
        return
    used = exists().where(judged.c.transcript == transcript, judged.c.id == transcripts.c.id)
    connection.execute(delete(transcripts).where(transcripts.c.transcript == transcript, ~used))
    if all(user == run for user, _ in uses):
        connection.execute(delete(answers).where(filed))


def _keys(rows: Iterable[Mapping[str, Any]]) -> set[str]:
    judge_results = [judge_result for row in rows for judge_result in row.values()]
    asks = {judge_result["asks_key"] for judge_result in judge_results if "asks_key" in judge_result}
    return asks | {answer["key"] for judge_result in judge_results for answer in judge_result["answers"]}
