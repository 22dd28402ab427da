"""A run, a result or a diff as one HTML page, and its work lists as CSV."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any, Unpack

import polars as pl

from graph_engine.api.measuring import with_audits
from graph_engine.audits.fidelity.audit import Fidelity
from graph_engine.diffing.diff import Diff
from graph_engine.errors import Location, refuse, reported_as_input
from graph_engine.files import write_text
from graph_engine.insights.grades import grade_report_data
from graph_engine.insights.report_data import ReportData, RunReportData, business_report_data, run_report_data
from graph_engine.options.keywords import RateKeywords, ReportKeywords, keys
from graph_engine.options.project import resolve, warn_ignored
from graph_engine.options.settings import RateOptions, StoreOptions
from graph_engine.report.html.grades import scores_page
from graph_engine.report.html.page import audit_page, business_page, diff_page, run_page
from graph_engine.results.result import Result
from graph_engine.results.stored import load_result
from graph_engine.scoring.score_run import SCORE_RUN
from graph_engine.store.database import Store
from graph_engine.store.runs import find_run
from graph_engine.tables.files import write_table
from graph_engine.worklists.defects import defect_table
from graph_engine.worklists.gaps import gap_table

Subject = str | Result | Diff | Fidelity


class ReportOptions(StoreOptions, RateOptions):
    encoder: Path | None = None


@dataclass(frozen=True)
class Report:
    page: str
    report_data: ReportData | None


def write_report(
    subject: Subject,
    path: str | Path | None = None,
    *,
    out: str | Path | None = None,
    business: str | None = None,
    transcripts: bool = False,
    lists: str | Path | None = None,
    **options: Unpack[ReportKeywords],
) -> list[Path]:
    """Write the page of a run (`latest`, or its id), a `Result`, a `Diff` or a `Fidelity`.

    Returns the files written. With `business`, it is a page to send that merchant, which
    holds conversations only with `transcripts`.
    `lists` is a folder for the work lists, as CSV. `out` is the command's name for `path`, which is
    report.html by default.
    """
    if path is not None and out is not None:
        raise refuse("both `path` and `out` are given", "leave out one")
    path = path or out or "report.html"
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise refuse("a report is an HTML page", "name a file that ends in .html", Location(str(path)))
    if business is None:
        warn_ignored({"transcripts": transcripts or None}, ["transcripts"], "without `business`")
    report = _report(subject, business, options, transcripts)
    if isinstance(subject, Diff | Fidelity) or report.report_data is None:
        warn_ignored(options, keys(RateKeywords), "on the page of a diff, an audit or grades")
    tables = {Path(lists) / name: table for name, table in _lists(report.report_data)} if lists else {}
    write_text(Path(path), report.page)
    for target, table in tables.items():
        write_table(table, target)
    return [Path(path), *tables]


def report_page(subject: Subject, *, business: str | None = None, **options: Any) -> str:
    """The page that `write_report` writes."""
    return _report(subject, business, options).page


def _report(
    subject: Subject, business: str | None, options: Mapping[str, Any], transcripts: bool = False
) -> Report:
    # A project's gates may name another graph's rates, and a report passes or fails nothing.
    settings = resolve(ReportOptions, {"fail_under": {}, "fail_over": {}, **options})
    if isinstance(subject, Diff):
        return _of_diff(subject, business, settings)
    if isinstance(subject, Fidelity):
        return _of_audit(subject, business, settings)
    if isinstance(subject, str) and (page := _scores_page(subject, business, settings)):
        return Report(page, None)
    with _opened(subject, settings) as (store, result):
        if isinstance(subject, Result):
            result = _with_options(result, settings, options)
        if business is not None:
            own = business_report_data(store, result, business, transcripts, settings.encoder)
            return Report(business_page(own), own)
        report_data = run_report_data(
            store, with_audits(store, result) if store else result, encoder=settings.encoder
        )
        return Report(run_page(report_data), report_data)


def _scores_page(reference: str, business: str | None, settings: ReportOptions) -> str | None:
    """None unless it names a score run. A business's page, and `latest~N`, are of graphs' runs alone."""
    if business is not None or "~" in reference:
        return None
    with Store(settings.store, create=False) as store:
        found = find_run(store, reference, kind=None, finished=False)
        return scores_page(grade_report_data(store, found.id)) if found.kind == SCORE_RUN else None


def _of_diff(diff: Diff, business: str | None, settings: ReportOptions) -> Report:
    if business is not None:
        raise refuse(
            "a merchant's page is of one run, not of a diff", "name one run, or leave out --business"
        )
    if diff.new is None:
        return Report(diff_page(diff, None), None)
    with _opened(diff.new, settings) as (store, _):
        return diff_report(store, diff, settings.encoder)


def _of_audit(audit: Fidelity, business: str | None, settings: ReportOptions) -> Report:
    if business is not None:
        raise refuse(
            "a merchant's page is of one run, not of an audit", "name a run, or leave out `business`"
        )
    first = list(dict.fromkeys(one.id for one in audit.listed()))
    with _opened(audit.result, settings) as (store, result):
        report_data = run_report_data(
            store, with_audits(store, result) if store else result, first, settings.encoder
        )
        return Report(audit_page(audit, report_data), report_data)


def diff_report(store: Store | None, diff: Diff, encoder: Path | None = None) -> Report:
    assert diff.new
    in_turn = chain.from_iterable(zip_longest(*(move.flips for move in diff.transitions), diff.rate_flips))
    moved = [name for one in (diff.fidelity or {}).values() for name in (*one.broken_ids, *one.fixed_ids)]
    first = dict.fromkeys([*moved, *(flip.id for flip in in_turn if flip)])
    report_data = run_report_data(store, diff.new, list(first), encoder)
    return Report(diff_page(diff, report_data), report_data)


@contextmanager
def _opened(subject: str | Result, settings: ReportOptions) -> Iterator[tuple[Store | None, Result]]:
    """A result of `aggregate` has no run, and needs no store."""
    stored = isinstance(subject, str) or subject.run
    with Store(settings.store, create=False) if stored else nullcontext() as store, reported_as_input():
        if isinstance(subject, str):
            assert store
            subject = load_result(store, subject, settings)
        elif store and subject.run:
            find_run(store, subject.run.id)  # In another store, the work lists would come out empty.
        yield store, subject


def _with_options(result: Result, settings: ReportOptions, given: Mapping[str, Any]) -> Result:
    changed = {
        name: getattr(settings, name) for name in RateOptions.model_fields if given.get(name) is not None
    }
    if not changed:
        return result
    options = result.options.model_copy(update=changed)
    return Result(result.decider, result.table, options, result.run, result.input_warnings)


def _lists(report_data: ReportData | None) -> Iterator[tuple[str, pl.DataFrame]]:
    if report_data is None:
        raise refuse(
            "a score run, or two graphs with no conversations, have no work lists", "leave out `lists`"
        )
    if report_data.gaps is not None:
        yield "gaps.csv", gap_table(report_data.gaps).with_columns(partial=report_data.unjudged > 0)
    if isinstance(report_data, RunReportData):
        skipped = report_data.result.summary.partial_causes
        yield "defects.csv", defect_table(report_data.defects).with_columns(partial=skipped)
