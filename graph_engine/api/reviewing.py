"""The review loop, from Python."""

import json
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Any, Self, TypeVar, Unpack

import polars as pl

from graph_engine.api.auditing import fidelity
from graph_engine.api.storage import open_store
from graph_engine.audits.fidelity.audit import Fidelity
from graph_engine.audits.fidelity.records import PEOPLE, record_people
from graph_engine.conversations.native import to_record
from graph_engine.errors import InputError, did_you_mean, refuse
from graph_engine.files import write_text
from graph_engine.options.keywords import ReviewSampleKeywords
from graph_engine.options.project import validate
from graph_engine.results.judged import one_judged
from graph_engine.review import exports, golden, people, raters, samples
from graph_engine.review.adjudications import Adjudication, AdjudicationKind, routed
from graph_engine.review.imports import import_labels
from graph_engine.review.progress import interval_caveats, is_independent, progress, sample_items
from graph_engine.review.waiting import requeue
from graph_engine.review.workflows import compare_sample
from graph_engine.store.audits import read_audits
from graph_engine.store.database import Store
from graph_engine.store.reviews.people import ReviewerRole
from graph_engine.store.reviews.samples import Stage
from graph_engine.tables.files import write_table

Word = TypeVar("Word", bound=StrEnum)


class Table(StrEnum):
    REFERENCE = "reference"
    FIRST = "first"
    FINAL = "final"
    HISTORY = "history"
    TO_REVIEW = "to_review"
    TO_AUDIT = "to_audit"


class Review:
    """All that `graph-engine review` does. Use it in `with`. A sample is named by its id, or `latest`."""

    def __init__(self, store: str | Path | None = None) -> None:
        self._location = store
        self._store = open_store(store)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._store.__exit__(*error)

    def add(self, name: str, role: str = "reviewer", tier: int | None = None) -> str:
        """Add a person. Returns their token, which cannot be read again."""
        return people.add_person(self._store, name, _word(ReviewerRole, role), tier)

    def token(self, name: str) -> str:
        return people.new_token(self._store, name)

    def revoke(self, name: str) -> None:
        people.revoke(self._store, name)

    def tier(self, name: str, tier: int) -> None:
        people.set_tier(self._store, name, tier)

    def people(self) -> list[dict[str, Any]]:
        """Everyone, with their results on golden jobs."""
        return raters.golden_scores(self._store)

    def sample(self, run: str = "latest", **design: Unpack[ReviewSampleKeywords]) -> dict[str, Any]:
        """Queue part of a run for review. `design` is the flags of `review sample`, with `_` for `-`."""
        return progress(self._store, samples.draw_sample(self._store, run, validate(samples.Design, design)))

    def stop(self, sample: str = "latest") -> int:
        """Drop the items that nobody has reached. Returns how many."""
        return samples.stop_sample(self._store, samples.find_sample(self._store, sample))

    def requeue(self, sample: str = "latest") -> int:
        """Offer jobs again to those who passed them on. Returns how many."""
        return requeue(self._store, sample=samples.find_sample(self._store, sample).id)

    def status(self) -> list[dict[str, Any]]:
        return [progress(self._store, sample) for sample in samples.all_samples(self._store)]

    def adjudications(
        self, sample: str | None = None, *, out: str | Path | None = None
    ) -> dict[AdjudicationKind, list[Adjudication]]:
        """The three lists, of one sample or of all. `out` saves them as one table."""
        chosen = [samples.find_sample(self._store, sample)] if sample else samples.all_samples(self._store)
        lists = routed(item for one in chosen for item in sample_items(self._store, one))
        if out:
            write_table(exports.adjudication_table(lists), Path(out))
        return lists

    def compare(self, sample: str = "latest") -> dict[str, Any]:
        """Judge-only, human-only and combined fidelity. It is refused while jobs are pending."""
        found = samples.find_sample(self._store, sample)
        items = sample_items(self._store, found)
        compared = {name: one.to_dict() for name, one in compare_sample(self._store, found, items).items()}
        return {"sample": found.id, "run": found.run, "nodes": compared, "warnings": interval_caveats(items)}

    def report(self, sample: str = "latest") -> Fidelity:
        """The judges' fidelity and the corrected rates. It stores the audit, and the people's beside it."""
        found = samples.find_sample(self._store, sample)
        items = sample_items(self._store, found)
        independent, reference = is_independent(items), exports.reference_table(found, items)
        audit = fidelity(
            found.graph, run=found.run, labels=reference, not_blind=not independent, store=self._location
        )
        compared = compare_sample(self._store, found, items)
        for workflow, labeller in (("human", PEOPLE), ("combined", "combined")):
            counts = {name: one.workflows[workflow] for name, one in compared.items()}
            record_people(
                self._store,
                found.run,
                found.graph,
                counts,
                independent=independent,
                labeller=labeller,
                sample=found.id,
            )
        audit.warnings += interval_caveats(items)
        return audit

    def labels(
        self, sample: str = "latest", kind: str = "reference", *, out: str | Path | None = None
    ) -> pl.DataFrame:
        """`kind`: `reference`, `first`, `final`, `history`, `to_review` or `to_audit`."""
        return _saved(self._labels(sample, kind), out)

    def _labels(self, sample: str, kind: str) -> pl.DataFrame:
        found = samples.find_sample(self._store, sample)
        items = sample_items(self._store, found)
        match _word(Table, kind):
            case Table.REFERENCE:
                return exports.reference_table(found, items)
            case Table.FIRST:
                return exports.first_table(found, items)
            case Table.FINAL:
                return exports.final_table(found, items)
            case Table.HISTORY:
                return exports.history_table(items)
            case Table.TO_REVIEW:
                return exports.blank_table(found, items, Stage.FIRST)
            case Table.TO_AUDIT:
                return exports.blank_table(found, items, Stage.AUDIT)

    def import_labels(
        self,
        table: str | Path | pl.DataFrame,
        sample: str = "latest",
        *,
        stage: str = "first",
        rater: str | None = None,
    ) -> dict[str, int]:
        found = samples.find_sample(self._store, sample)
        counts = import_labels(self._store, found, table, _word(Stage, stage), rater)
        if counts["imported"]:
            update_report(self._store, self._location, found)
        return counts

    def renew(self) -> tuple[int, bool]:
        """Returns the golden set's newest version, and whether this call made it."""
        return golden.renew(self._store)

    def golden_versions(self) -> list[dict[str, Any]]:
        return golden.versions(self._store)

    def golden_labels(
        self, version: int | None = None, *, everything: bool = False, out: str | Path | None = None
    ) -> pl.DataFrame:
        """A label table for `fidelity(golden=True)`; with `everything`, a list of all the labels."""
        entries = golden.golden_set(self._store, version)
        if everything:
            return _saved(exports.golden_listing(entries), out)
        return _saved(exports.golden_table(entries, samples.all_samples(self._store)), out)

    def golden_conversations(
        self, version: int | None = None, *, everything: bool = False, out: str | Path | None = None
    ) -> list[dict[str, Any]]:
        """The conversations of `golden_labels` in the native format, to run a new judge on."""
        runs = {sample.id: sample.run for sample in samples.all_samples(self._store)}
        entries = golden.golden_set(self._store, version)
        wanted = {
            one.conversation: runs[one.sample] for one in entries if everything or one.weight is not None
        }
        records = [to_record(one_judged(self._store, run, one).conversation) for one, run in wanted.items()]
        if out:
            write_text(Path(out), "".join(json.dumps(record) + "\n" for record in records))
        return records


def update_report(store: Store, location: str | Path | None, sample: samples.Sample) -> None:
    """After a label has changed, store the run's audit again if it was made from this sample."""
    stored = [one for one in read_audits(store) if (one.run, one.labeller) == (sample.run, PEOPLE)]
    # An audit that does not name its sample is taken to be of the run's newest.
    newest = [one.id for one in samples.all_samples(store) if one.run == sample.run][-1]
    if any((audit.body.get("sample") or newest) == sample.id for audit in stored):
        # The label is saved, and must not look refused because a correction has left jobs pending.
        with Review(location) as review, suppress(InputError):
            review.report(sample.id)


def _saved(frame: pl.DataFrame, out: str | Path | None) -> pl.DataFrame:
    if out:
        write_table(frame, Path(out))
    return frame


def _word(kind: type[Word], given: str) -> Word:
    try:
        return kind(given.strip().lower().replace("-", "_"))
    except ValueError:
        words = [word.value for word in kind if word is not Stage.GOLDEN]
        fix = did_you_mean(given, words, f"write one of: {', '.join(words)}")
        raise refuse(f"there is no {kind.__name__.lower()} `{given}`", fix) from None
