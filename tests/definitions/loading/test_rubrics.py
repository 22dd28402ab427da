import json

import pytest

from graph_engine.definitions.loading.load import load_graph
from graph_engine.definitions.loading.rubric_file import load_rubric
from graph_engine.definitions.stored import dump_rubric, restore_rubric
from graph_engine.errors import InputError
from tests.support.grading import MANNERS
from tests.support.measuring import write


@pytest.mark.parametrize(("name", "criteria"), [("interviewer", 9), ("conversation_quality", 6)])
def test_a_shipped_rubric_loads_and_survives_the_store(name, criteria):
    rubric = load_rubric(name)
    restored = restore_rubric(json.loads(json.dumps(dump_rubric(rubric), sort_keys=True)))
    assert (len(rubric.criteria), restored, restored.fingerprint) == (criteria, rubric, rubric.fingerprint)


def test_a_rubrics_fingerprint_is_of_its_meaning_alone(project):
    def fingerprint(text):
        return load_rubric(write("r.yaml", text)).fingerprint

    assert fingerprint(MANNERS) == "rubric:26d0f8d8b7084545e17914da3fc9117ebcf636c6def0852ddbacffef7860acd3"
    assert fingerprint(MANNERS.replace("version: 1", "version: 2\ndescription: New")) == fingerprint(MANNERS)
    assert fingerprint(MANNERS + "    required: no\n") != fingerprint(MANNERS)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("5: Warm", "7: Warm", "r.yaml:7:14: the anchor 7 is off the scale 1 to 5"),
        ("1: Cold, ", "", "there is no anchor for 1"),
        ("agent_reply", "agent_replies", "did you mean `agent_reply`?"),
        ("version: 1", "version: 1\nscale: 5-1", "`5-1` is not a scale"),
        ("version: 1", "version: 1\ncap: 9", "a cap of 9 does not fit"),
        ("tone:", "repeated_turns:", "is taken"),
    ],
)
def test_a_faulty_rubric_is_refused_with_its_place(project, old, new, message):
    with pytest.raises(InputError) as raised:
        load_rubric(write("r.yaml", MANNERS.replace(old, new)))
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("grade: {rubric: r.yaml, criterion: tonne, at_least: 4}", "did you mean `tone`?"),
        ("grade: {rubric: r.yaml, criterion: tone, at_least: 80}", "has only one answer"),
        ("grade: {rubric: r.yaml, criterion: tone, at_least: 4}, per: ask", "`per` has no effect"),
        ("grade: {rubric: r.yaml, criterion: tone, at_least: 4}, rule: x", "both `rule` and `grade`"),
    ],
)
def test_a_faulty_threshold_is_refused(project, keys, message):
    write("r.yaml", MANNERS)
    with pytest.raises(InputError) as raised:
        load_graph(write("g.yaml", f"name: g\nversion: 1\njudges:\n  warm: {{{keys}}}\n"))
    assert message in str(raised.value)
