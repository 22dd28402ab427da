from dataclasses import replace

import pytest

from graph_engine.definitions.judge import Judge
from graph_engine.definitions.loading.load import load_judge
from graph_engine.judging.ignored import ignored_edits
from graph_engine.options.settings import JudgingOptions
from graph_engine.running.model_pool import ModelPool
from tests.support.measuring import chat, write, write_conversations

EDITS = frozenset({"question", "guideline", "examples", "embedded"})
ENDPOINT = {"model": "scripted", "base_url": "http://127.0.0.1:1/v1"}


def ignored(judge, **options):
    assignments = ModelPool(JudgingOptions(**options)).assignments({"it": judge})
    return {problem.message.split("`")[1] for problem in ignored_edits(assignments)}


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("intent_clear", {}, {"question", "guideline"}),
        ("no_tool_failure", {}, {"question", "guideline", "examples"}),
        ("intent_clear", ENDPOINT, {"examples", "embedded"}),
    ],
)
def test_only_the_edits_that_the_model_does_not_read_draw_a_warning(name, options, expected):
    judge = load_judge(f"{name}@1")
    assert ignored(replace(judge, edited=EDITS), **options) == expected
    assert ignored(judge, **options) == set()


@pytest.mark.parametrize("decider", [{"rule": "agent_answered_last"}, {"column": "ok"}])
def test_a_rule_or_a_column_ignores_every_edit(decider):
    assert ignored(Judge("it", 1, "Q?", edited=EDITS, **decider), **ENDPOINT) == EDITS


def test_a_plan_warns_of_a_guideline_that_the_embedded_model_will_not_read(cli):
    graph = "name: g\nversion: 1\njudges: {clear: {use: intent_clear@1, add_guideline: Be strict.}}"
    finished = cli("plan", write("g.yaml", graph), write_conversations("c.jsonl", [chat("a")]))
    assert "the edit to the `guideline` of `clear` is ignored by the model `embedded`" in finished.stderr
