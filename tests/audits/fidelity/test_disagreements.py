import itertools

import numpy as np
import polars as pl
import pytest

from graph_engine.api.auditing import fidelity
from graph_engine.errors import InputError
from tests.support.auditing import table
from tests.support.measuring import POLITE_AND_DONE, write

VOTE = """
name: vote
version: 1
judges: {a: {question: "A?"}, b: {question: "B?"}, c: {question: "C?"}, d: {question: "D?"}}
nodes: {good: (a or b) and c and not (d and a)}
rates: {goodness: good}
"""
BOTH_WAYS = """
name: sized
version: 1
judges:
  sound: {question: "Is it right?", severity: true, counts: major}
  perfect: {question: "Is it right?", severity: true}
rates: {soundness: sound, perfection: perfect}
"""


@pytest.fixture
def listed(project):
    def audit(verdicts, labels, graph=POLITE_AND_DONE):
        found = fidelity(write("g.yaml", graph), verdicts=verdicts, labels=labels, disagreements=True)
        return {(int(one.id[1:]), one.name): one for one in found.disagreements}

    return audit


def test_the_list_has_exactly_the_misses_and_false_alarms_that_are_counted(project):
    rng, words = np.random.default_rng(0), ["yes", "no", "error"]
    verdicts, labels = (table(polite=rng.choice(words, 60), done=rng.choice(words, 60)) for _ in range(2))
    found = fidelity(write("g.yaml", POLITE_AND_DONE), verdicts=verdicts, labels=labels, disagreements=True)
    for name, score in found.nodes.items():
        errors = [one.error for one in found.disagreements if one.name == name]
        assert errors == ["miss"] * score.counts.fn + ["false alarm"] * score.counts.fp


def test_a_node_is_blamed_on_the_judges_in_the_smallest_corrections(listed):
    def good(a, b, c, d):
        return (a or b) and c and not (d and a)

    pairs = list(itertools.product(itertools.product([True, False], repeat=4), repeat=2))
    sides = [table(**{j: [pair[side][n] for pair in pairs] for n, j in enumerate("abcd")}) for side in (0, 1)]
    found = listed(*sides, VOTE)
    for row, (said, truth) in enumerate(pairs):
        assert ((row, "good") in found) == (good(*said) != good(*truth))
        if one := found.get((row, "good")):
            mixes = [
                mix for mix in itertools.product(*zip(said, truth, strict=True)) if good(*mix) == good(*truth)
            ]
            fixes = [{j for j, x, y in zip("abcd", mix, said, strict=True) if x != y} for mix in mixes]
            smallest = [fix for fix in fixes if len(fix) == min(map(len, fixes))]
            assert (set(one.judges), one.confirmed) == (set().union(*smallest), True)


def test_with_only_states_labelled_the_judges_that_lead_to_the_labelled_state_are_named(listed):
    found = listed(table(polite=["yes", "yes"], done=["yes", "yes"]), table(state=["dropped", "rude"]))
    assert [found[row, "resolved"].judges for row in (0, 1)] == [("done",), ("polite",)]


def test_unlabelled_judges_are_only_suspected(listed):
    found = listed(table(a=["no"], b=["yes"], c=["yes"], d=["no"]), table(good=["no"]), VOTE)[0, "good"]
    assert (found.judges, found.confirmed, found.reason) == (("b", "c"), False, None)


def test_a_minor_defect_is_a_disagreement_only_where_the_graph_counts_it_so(listed):
    verdicts = table(sound=["no", "no"], **{"sound.severity": ["minor", "minor"]})
    labels = table(
        sound=["no", "yes"], **{"sound.severity": ["major", None], "sound.note": ["Costly", "Fine"]}
    )
    found = {
        key: (one.label, one.verdict, one.note) for key, one in listed(verdicts, labels, BOTH_WAYS).items()
    }
    assert found == {(0, "sound"): ("no", "minor", "Costly"), (1, "perfect"): ("yes", "minor", "Fine")}


def test_a_judge_gets_its_own_notes_and_the_general_ones_of_every_rater(listed):
    rows = "id,rater,polite,done,Note,Polite Note\nc00000,a,no,no,Late,Curt\nc00000,b,no,no,Late,Sarcastic\n"
    found = listed(table(polite=["yes"], done=["yes"]), write("l.csv", rows))
    assert (found[0, "polite"].note, found[0, "done"].note) == ("Curt\nSarcastic\nLate", "Late")


def test_a_judge_named_note_has_labels_and_not_notes(listed):
    graph = POLITE_AND_DONE.replace("done", "note")
    assert listed(table(polite=["yes"], note=["yes"]), table(note=["no"]), graph)[0, "note"].note is None


def test_the_table_has_its_header_when_all_agree_and_never_replaces_the_labels(project):
    graph, same = write("g.yaml", POLITE_AND_DONE), write("l.csv", "id,polite,done\na,yes,no\n")
    fidelity(graph, verdicts=same, labels=same, out="wrong.csv")
    assert pl.read_csv("wrong.csv").shape == (0, 11)
    with pytest.raises(InputError):
        fidelity(graph, verdicts=pl.read_csv(same), labels=same, out=same)
