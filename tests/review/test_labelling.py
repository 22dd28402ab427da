from pathlib import Path

import numpy as np
import polars as pl
import pytest

import graph_engine
from graph_engine import InputError, Labelling
from graph_engine.review.own_progress import NDR_PRECISION, more_for_ndr
from graph_engine.stats.confusion import confusion
from tests.support.labelling import DEFECTS, TRUE_RATE, simulate
from tests.support.postgres import location, postgres  # noqa: F401
from tests.support.reviewing import chats, judge_run


def work(labelling, note=""):
    """Someone who finds every tenth conversation rude."""
    while conversation := labelling.next():
        labelling.save(conversation.id, {"polite": "yes" if int(conversation.id[1:]) % 10 else "no"}, note)
    return labelling.table()


def test_the_corrected_rate_is_unbiased_wherever_the_person_stops(tmp_path):
    for rows in simulate(tmp_path / "graph.yaml", 40, (25, 100)).partition_by("stop"):
        corrected = rows["corrected"].drop_nulls()
        assert abs(corrected.mean() - TRUE_RATE) < 3 * corrected.std() / len(corrected) ** 0.5
        assert rows["covered"].mean() >= 0.9 and rows["total"].mean() == pytest.approx(1, abs=0.1)
        assert rows["ndr_covered"].mean() >= 0.9
        assert rows["unweighted"].mean() < TRUE_RATE - 0.1 and rows["defects"].mean() > 2 * DEFECTS["polite"]


def test_labelling_resumes_with_the_same_sample_and_fidelity_reads_its_table(location, cli):  # noqa: F811
    judge_run(chats(60, rude=lambda n: n % 20 == 0))
    with Labelling(judge="polite", size=5, out="mine.csv") as labelling:
        first = work(labelling, "Why.")
    with Labelling(judge=["polite"], size=20, out="mine.csv") as labelling:
        later = work(labelling)
    assert later["id"][:5].equals(first["id"]) and later["note"].to_list() == ["Why."] * 5 + [None] * 15
    assert {"c000", "c020", "c040"} <= set(later["id"]), "the rare verdicts are all there"

    status = cli("label", "--judge", "polite", "--out", "mine.csv", "--status", "--json").data
    audit = graph_engine.fidelity("graph.yaml", run="latest", labels="mine.csv")
    assert audit.warnings == [] and status["nodes"]["polite"]["ndr"] == audit.nodes["polite"].counts.ndr
    assert status["rates"]["politeness"]["more"] == audit.rates["politeness"].labels_needed - 20
    printed = cli("label", "--judge", "polite", "--out", "mine.csv", "--status").stdout
    assert cli(*printed.partition("Next: graph-engine")[2].split()).status == 0


def test_a_run_that_is_labelled_whole_has_weights_of_one(project):
    judge_run(chats(6))
    with Labelling(judge="polite") as labelling:
        assert work(labelling)["sample.weight"].to_list() == [1] * 6 and labelling.status()["left"] == 0


def test_as_many_more_labels_as_it_says_give_the_useful_interval():
    said, truth = np.array([[1, 1, 1, 0, 1, 0, 0, 0, 0, 0], [1, 1, 1, 1, 0, 0, 0, 0, 0, 0]], bool)
    tens = 1 + more_for_ndr(confusion(said, truth), 10) // 10
    short, enough = (
        confusion(np.tile(said, n), np.tile(truth, n)).ndr_interval for n in (tens - 1, tens + 1)
    )
    assert np.ptp(enough) < 2 * NDR_PRECISION < np.ptp(short)
    assert more_for_ndr(confusion(said, np.ones(10)), 10) is None


def test_only_the_next_conversation_and_only_its_own_answers_are_taken(project):
    judge_run(chats(4))
    with Labelling(judge="polite", state=True) as labelling:
        first = labelling.next().id
        other, good = "c001" if first == "c000" else "c000", {"polite": "yes", "state": "resolved"}
        wrong = [
            (other, good, "not the next"),
            (first, {"polite": "yes"}, "no answer for `state`"),
            (first, good | {"polite": "minor"}, "`minor` is not an answer"),
            (first, good | {"done": "yes"}, "`done` is not asked"),
        ]
        for conversation, answers, message in wrong:
            with pytest.raises(InputError, match=message):
                labelling.save(conversation, answers)
        labelling.save(first, None)
        assert "skipped" in labelling.status()["warnings"][0]


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet"])
def test_a_file_with_other_labels_is_not_written_over(project, ending):
    judge_run(chats(6))
    out = Path(f"mine.{ending}")
    for size in (2, 3):
        with Labelling(judge="polite", size=size, out=out) as labelling:
            work(labelling, "=1+1 \n0012" if size == 2 else "007")
    before = out.read_bytes()
    with pytest.raises(InputError, match="would be lost"):
        Labelling(judge="done", out=out)
    assert out.read_bytes() == before


def test_forget_and_runs_delete_know_of_these_labels(cli):
    judge_run(chats(6))
    with Labelling(judge="polite", size=3) as labelling:
        ids = work(labelling)["id"].to_list()
        assert "--with-labels" in cli("runs", "delete", "latest").stderr
        assert cli("forget", ids[0], "--json").data["labels"] == 1
        work(labelling)
        assert ids[0] not in pl.read_csv(labelling.out)["id"]
    assert cli("runs", "delete", "latest", "--with-labels").status == 0
