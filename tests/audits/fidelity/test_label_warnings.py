"""Label tables that would give a wrong figure if they were taken as they come."""

import numpy as np
import polars as pl
import pytest

from graph_engine.api.auditing import fidelity
from graph_engine.api.measuring import load_run
from graph_engine.api.storage import open_store
from graph_engine.audits.fidelity.records import audit_history
from tests.support.auditing import ONE, table, traffic
from tests.support.measuring import POLITE_AND_DONE, write
from tests.support.reviewing import chats, judge_run


@pytest.fixture
def one(project):
    return write("one.yaml", ONE)


def test_a_column_filled_in_only_where_the_judge_objected_is_named_wherever_it_is_shown(project):
    judge_run(chats(200))
    polite = [n % 8 > 0 if n % 4 == 0 or n < 12 else None for n in range(200)]
    labels = pl.DataFrame({"id": [f"c{n:03}" for n in range(200)], "polite": polite, "done": True})
    [warning] = fidelity("graph.yaml", run="latest", labels=labels).warnings
    assert "the labels of `polite` are not a random sample" in warning
    assert "not a random sample" in load_run().audits["politeness"].reason
    with open_store() as store:
        history = {point.name: point.unmeasurable or "" for point in audit_history(store)}
    assert "not a random sample" in history["polite"] and "not a random sample" not in history["done"]


def test_a_judge_that_a_lazy_run_skipped_is_not_taken_as_measured(project):
    done = [n % 3 > 0 for n in range(40)]
    labels = pl.DataFrame({"id": [f"c{n:03}" for n in range(40)], "done": done, "note": "seen"})
    judge_run(chats(40), lazy=True)
    [warning] = fidelity("graph.yaml", run="latest", labels=labels).warnings
    assert "NDR may be biased: done" in warning
    judge_run(chats(40))
    assert not fidelity("graph.yaml", run="latest", labels=labels).warnings
    with open_store() as store:
        lazy, full = (point for point in audit_history(store) if point.name == "done")
    assert (lazy.ndr, full.ndr) == (None, 0)


def test_a_column_filled_in_for_a_random_part_draws_no_warning(project):
    verdicts, labels = (
        frame.rename({"task_passed": "polite"}).with_columns(done=True) for frame in traffic()
    )
    labels = labels.with_columns(pl.when(pl.int_range(pl.len()) % 3 == 0).then("polite"))
    assert not fidelity(write("g.yaml", POLITE_AND_DONE), verdicts=verdicts, labels=labels).warnings


def test_labels_that_mark_defects_with_a_yes_draw_a_warning(one):
    verdicts, labels = traffic()
    found = fidelity(one, verdicts=verdicts, labels=labels.with_columns(~pl.col("task_passed")))
    assert "reversed" in found.warnings[0]


def test_a_column_that_marks_only_the_failures_draws_a_warning(one):
    verdicts, labels = traffic(50)
    marked = labels.with_columns(pl.when(~pl.col("task_passed")).then("task_passed"))
    assert "an empty cell is no label" in fidelity(one, verdicts=verdicts, labels=marked).warnings[0]


def test_weights_copied_from_the_verdicts_are_counted_once(one):
    weights = pl.Series("sample.weight", np.where(np.arange(4000) % 2, 28 / 3, 1))
    verdicts, labels = traffic()
    verdicts, labels = verdicts.with_columns(weights), labels.with_columns(weights.round(2)).head(300)
    copied, plain = (fidelity(one, verdicts=verdicts, labels=given) for given in (labels, labels[:, :2]))
    assert copied.to_dict()["rates"] == plain.to_dict()["rates"]
    assert "counted once" in copied.warnings[0]


def test_a_golden_set_judged_alone_gets_its_own_rate_whatever_its_weights(one):
    labels = table(task_passed=[True, False, True, False], **{"sample.weight": [9, 1, 9, 1]})
    found = fidelity(one, verdicts=table(task_passed=[True, True, True, False]), labels=labels, golden=True)
    assert found.rates["passed"].correction.value == 0.5


def test_the_few_labels_that_apply_do_not_speak_for_those_that_do_not(one):
    verdicts = table(task_passed=["yes"] * 100 + ["not_applicable"] * 100)
    labels = table(task_passed=["yes"] * 100 + ["no"] * 4 + ["not_applicable"] * 96).gather_every(2)
    correction = fidelity(one, verdicts=verdicts, labels=labels).rates["passed"].correction
    assert correction.value is None and "`assume`" in correction.reason
    assert correction.interval[0] < 100 / 104 < correction.interval[1]


def test_an_audit_without_clusters_does_not_lend_its_narrow_interval_to_a_clustered_rate(project):
    judge_run(chats(40))
    labels = pl.DataFrame({"id": [f"c{n:03}" for n in range(40)], "polite": [n % 4 > 0 for n in range(40)]})
    plain = fidelity("graph.yaml", run="latest", labels=labels).rates["politeness"].correction.interval
    assert load_run(cluster="region").audits["politeness"].interval[0] < plain[0] - 0.3
    fidelity("graph.yaml", run="latest", labels=labels, cluster="region")
    assert load_run(cluster="region").audits["politeness"].status == "audited"
