import warnings

import pytest

import graph_engine
from tests.support.measuring import POLITE_AND_DONE, as_marked, chat, write, write_conversations
from tests.support.server import ScriptedServer

RATINGS = "id,criterion,human,conversation\n" + "".join(
    f"c{n},tone,{2 + n % 4},{1 + n % 4}\n" for n in range(8)
)


@pytest.fixture(autouse=True)
def _files_and_server(project, monkeypatch):
    write("g.yaml", POLITE_AND_DONE)
    write("v.csv", "id,polite,done\na,yes,yes\n")
    write("r.csv", RATINGS)
    write_conversations("c.jsonl", [chat("a")])
    with ScriptedServer(as_marked) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        yield


def report_of_a_diff(**options):
    return graph_engine.write_report(graph_engine.diff("g.yaml", "g.yaml", verdicts="v.csv"), **options)


def calibration(**options):
    return graph_engine.calibrate("r.csv", **options).to_dict()


def plan_of_a_run(**options):
    return graph_engine.plan("g.yaml", "c.jsonl", model="scripted", **options).to_dict()


def plan_of_a_diff(**options):
    return plan_of_a_run(against="g.yaml", **options)


@pytest.mark.parametrize(
    ("call", "name", "value"),
    [
        (calibration, "by", "day"),
        (calibration, "levels", 2),
        (plan_of_a_run, "pairing", "paired"),
        (plan_of_a_diff, "fail_under", {"politeness": 0.9}),
        (report_of_a_diff, "min_slice", 5),
    ],
)
def test_an_option_with_no_effect_is_accepted_with_a_warning_at_the_callers_line(call, name, value):
    with warnings.catch_warnings(action="error", category=UserWarning):
        without = call(**{name: None})
    with pytest.warns(UserWarning, match=f"`{name}` has no effect") as caught:
        assert call(**{name: value}) == without
    assert [one.filename for one in caught] == [__file__]


def test_curating_warns_of_the_options_of_judges():
    graph_engine.run("g.yaml", "c.jsonl", model="scripted")
    with pytest.warns(UserWarning, match="`trials` has no effect"):
        assert graph_engine.curate("latest", "s.yaml", trials=3).scenarios


def test_a_misspelt_option_is_refused_rather_than_ignored():
    with pytest.raises(graph_engine.InputError, match="min_confidence"):
        calibration(min_confidense=1)


def test_the_command_prints_it_as_it_prints_other_warnings(cli):
    finished = cli("calibrate", "r.csv", "--levels", "2", "--json")
    assert finished.status == 0 and "tone" in finished.data["criteria"]
    assert "warning: the option `levels` has no effect" in finished.stderr
