import json

import pytest

import graph_engine
from graph_engine.definitions.loading.load import load_graph
from graph_engine.definitions.loading.rubric_file import load_rubric
from graph_engine.resources import SHIPPED
from tests.support.measuring import chat, write

pytestmark = pytest.mark.usefixtures("project")


def graph(**judge):
    keys = json.dumps({"question": "Was it right?"} | judge)
    return write("g.yaml", f"name: g\nversion: 1\njudges:\n  ok: {keys}\nrates:\n  r: ok\n")


@pytest.mark.parametrize("key", ["question", "guideline"])
@pytest.mark.parametrize(
    "typed", ["{{ metadata.plan }}", "{% if vip %}", "${plan}", "{plan}", "{meta[plan]}"]
)
def test_check_warns_of_template_syntax(key, typed):
    [problem] = graph_engine.check(graph(**{key: f"Is it right for {typed}?"})).problems
    assert (problem.code, problem.warning, problem.location.line) == ("placeholder", True, 4)
    assert f"`{typed}`" in problem.message


def test_a_run_repeats_the_warning():
    result = graph_engine.run(graph(question="Is {{ metadata.plan }} right?"), [chat("a")])
    assert any("`{{ metadata.plan }}`, which is not filled in" in warning for warning in result.warnings)


def test_json_and_prices_are_not_template_syntax():
    assert not graph_engine.check(graph(guideline='No for {"a": {"b": 1}}, {} or $5 {1, 2}.')).problems


def test_every_wording_of_a_rubric_is_checked():
    rubric = {
        "name": "r",
        "version": 1,
        "guideline": "{{a}}",
        "criteria": {"tone": {"question": "{{b}}", "guideline": "{{c}}", "anchors": {1: "{{d}}", 5: "Good"}}},
        "critical_failures": {"rude": "{{e}}"},
    }
    said = str([warning.message for warning in load_rubric(write("r.yaml", json.dumps(rubric))).warnings])
    assert all(f"{{{{{letter}}}}}" in said for letter in "abcde")


def test_nothing_shipped_draws_the_warning():
    graphs = [load_graph(path) for path in SHIPPED.glob("graphs/*/v?.yaml")]
    rubrics = [load_rubric(path) for path in SHIPPED.glob("judges/rubrics/*/v?.yaml")]
    assert graphs and rubrics
    assert not [warning for one in [*graphs, *rubrics] for warning in one.warnings]
