"""One person labelling a run, from Python."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import polars as pl

from graph_engine.api.storage import open_store
from graph_engine.conversations.transcript import Conversation
from graph_engine.errors import Location, refuse
from graph_engine.fingerprint import fingerprint, short
from graph_engine.options.keywords import Names
from graph_engine.results.judged import one_judged
from graph_engine.results.stored import load_result
from graph_engine.review.own_progress import measure
from graph_engine.review.own_sample import MOST_LABELS, Questions, draw_order, own_table, reached
from graph_engine.review.sheets import Sheet, own_sheet
from graph_engine.store.reviews.own_labels import OwnLabel, insert_order, read_order, save_answers
from graph_engine.store.runs import find_run, writing_to
from graph_engine.tables.columns import SAMPLE_WEIGHT
from graph_engine.tables.files import read_table, require_writable, write_table

_SKIPPED = "skipped conversations are in no figure, which flatters the judges if they were hard: {:,}"


class Labelling:
    """All that `graph-engine label` does, without the page. Use it in `with`.

    The same run and questions resume. The table `out` is written at every save.
    """

    def __init__(
        self,
        run: str = "latest",
        *,
        judge: Names | None = None,
        state: bool = False,
        size: int | None = None,
        out: str | Path | None = None,
        store: str | Path | None = None,
    ) -> None:
        self.size = 100 if size is None else size
        if not 1 <= self.size <= MOST_LABELS:
            raise refuse(f"a size of {self.size:,} cannot be labelled", f"give 1 to {MOST_LABELS:,}")
        with ExitStack() as opened:
            self._store = opened.enter_context(open_store(store))
            self._run = find_run(self._store, run).id
            self._result = load_result(self._store, self._run)
            names = [judge] if isinstance(judge, str) else list(judge or ())
            self._questions = Questions.choose(self._result.graph, names, state)
            self.out = Path(out or f"labels-{short(fingerprint('', [self._run, self._questions.key]))}.csv")
            self._start()
            opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._store.__exit__(*error)

    @property
    def questions(self) -> dict[str, list[str]]:
        """The answers that each judge, or `state`, can be given. `minor` is a minor `no`."""
        return self._questions.choices

    def next(self) -> Conversation | None:
        """The conversation to label, or None once `size` of them are done."""
        waiting = [one for one in self._order()[: self.size] if not one.given_at]
        return one_judged(self._store, self._run, waiting[0].conversation).conversation if waiting else None

    def save(self, id: str, answers: Mapping[str, str] | None, note: str = "") -> None:
        """Label the next conversation, or change an earlier one. With None for `answers` it is skipped."""
        order = self._order()
        if id not in [one.conversation for one in order[: min(len(reached(order)) + 1, MOST_LABELS)]]:
            raise refuse(
                f"`{id}` is not the next conversation", "the weights hold only in the sample's order"
            )
        if answers is not None:
            self._questions.require_answered(answers)
        with writing_to(self._store, self._run) as connection:
            save_answers(connection, self._run, self._questions.key, id, answers or {}, note.strip())
        write_table(self.table(), self.out)

    def table(self) -> pl.DataFrame:
        """The labels so far with their weights, for any `labels=`."""
        return own_table(self._questions, self._order())

    def status(self) -> dict[str, Any]:
        """What `label --json` prints."""
        order = self._order()
        done = reached(order)
        skipped = sum(not one.answers for one in done)
        return {
            "run": self._run,
            "graph": self._result.graph.label,
            "questions": list(self.questions),
            "labelled": len(done) - skipped,
            "skipped": skipped,
            "left": min(len(order), MOST_LABELS) - len(done),
            "out": str(self.out),
            **measure(self._result, self._questions, own_table(self._questions, order)),
            "warnings": [_SKIPPED.format(skipped)] if skipped else [],
        }

    def _order(self) -> list[OwnLabel]:
        with self._store.reading() as connection:
            return read_order(connection, self._run, self._questions.key)

    def _sheet(self, id: str) -> Sheet:
        return own_sheet(self._store, self._run, id, self._questions)

    def _start(self) -> None:
        require_writable(self.out)
        if not self._order():
            order = draw_order(self._result, self._questions)
            with writing_to(self._store, self._run) as connection:
                insert_order(connection, self._run, self._questions.key, order)
        table = self.table()
        if self.out.exists() and not _is_part_of(read_table(self.out).frame, table):
            message = "this file has rows that are not among your labels of this run, and they would be lost"
            raise refuse(message, "give another --out, or move the file", Location(str(self.out)))
        if table.height:
            write_table(table, self.out)


def _is_part_of(saved: pl.DataFrame, table: pl.DataFrame) -> bool:
    """Weights are not compared, since every label changes them."""
    if saved.columns != table.columns:
        return False
    theirs, ours = (set(one.drop(SAMPLE_WEIGHT).cast(pl.String).rows()) for one in (saved, table))
    return theirs <= ours
