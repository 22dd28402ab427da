import asyncio
import json
import re
import time
from pathlib import Path

import pytest

import graph_engine
from graph_engine import InputError
from tests.support.measuring import chat, write

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "docs/example"
GREETING = {"role": "assistant", "content": "Hi"}
RECORDS = [{"id": id, "messages": [{"role": "user", "content": f"Order {id}?"}, GREETING]} for id in "ab"]

pytestmark = pytest.mark.usefixtures("project")


def graph(more="", question="Fine?", file="g.yaml"):
    judge = f"{{question: '{question}'{more}}}"
    states = "end_states:\n  - {state: good, when: ok}\n  - {state: bad, when: not ok}\n"
    return write(file, f"name: g\nversion: 1\njudges:\n  ok: {judge}\n{states}rates:\n  ok: ok\n")


class Scripted:
    name, version = "mine", "1"

    def __init__(self, reply=True):
        self.reply, self.seen = reply, []

    def replied(self, given):
        self.seen.append(given)
        if isinstance(self.reply, Exception):
            raise self.reply
        return self.reply


class Answering(Scripted):
    def answer(self, question):
        return self.replied(question)


class Asking(Answering):
    def __init__(self, asks):
        super().__init__()
        self.asks = lambda turns: asks


class Completing(Scripted):
    async def complete(self, prompt, schema):
        return self.replied(prompt)


class Fluent(Scripted):
    """It fills in any schema."""

    def complete(self, prompt, schema):
        self.seen.append(prompt)
        action = "next_intent" if "`next_intent`, " in prompt or '"next_intent": {' in prompt else "stop"
        reply = {"reason": "So.", "turns": [1], "verdict": "yes", "score": 3, "relevance": 1}
        reply |= {"asks": [{"text": "Help", "turn": 1}], "action": action, "message": "Please help."}
        return reply | {"intents": [], "facts": [], "persona": "Calm."}


YES = {"reason": "So.", "turns": [1], "verdict": "yes"}


def verdicts(model, more="", **options):
    return graph_engine.run(graph(more), RECORDS, model=model, **options).frame["ok"].to_list()


def test_the_example_in_the_manual_runs(capsys):
    page = (ROOT / "docs/own-model.md").read_text(encoding="utf-8")
    yaml, program, provider = re.findall(r"^```\w+\n(.*?)^```", page, re.MULTILINE | re.DOTALL)

    class Client:
        async def generate(self, prompt, json_schema):
            return json.dumps(YES)

    write("polite.yaml", yaml)
    names = {"my_client": Client()}
    exec(program + provider, names)
    assert capsys.readouterr().out == "0.5\n"
    assert verdicts(names["MyProvider"]()) == ["yes", "yes"]


def test_a_run_is_stored_under_the_models_own_description_and_not_as_embedded(cli):
    run = graph_engine.run(graph(), RECORDS, model=Answering()).run
    described = {"model": "mine", "version": "1", "class": "Answering", "method": "answer", "judges": ["ok"]}
    assert run.models == {"mine": described}
    assert "screening" not in cli("runs", "show", "latest").stdout


def test_the_summary_says_that_tokens_are_not_counted_and_blames_no_server(cli):
    verdicts(Answering())
    summary = " ".join(cli("runs", "show", "latest").stdout.split())
    assert "2 requests whose usage was not reported" in summary


def test_run_async_awaits_a_model_on_the_callers_own_loop():
    class OnThisLoop(Scripted):
        async def answer(self, question):
            return asyncio.get_running_loop() is self.reply

    async def judge():
        return await graph_engine.run_async(graph(), RECORDS, model=OnThisLoop(asyncio.get_running_loop()))

    assert asyncio.run(judge()).frame["ok"].to_list() == ["yes", "yes"]


def test_answers_are_reused_until_the_version_the_class_or_the_question_changes():
    class Subclass(Answering):
        pass

    newer = Answering(False)
    newer.version = "2"
    assert verdicts(Answering(True)) == verdicts(Answering(False)) == ["yes", "yes"]
    assert verdicts(newer) == verdicts(Subclass(False)) == ["no", "no"]
    reworded = graph_engine.run(graph(question="Good?"), RECORDS, model=Answering(False))
    assert reworded.rates["ok"].value == 0


@pytest.mark.parametrize(
    "reply", [None, "no", 0, 0.9, (None, "Why."), (True, None), ValueError("down"), StopIteration()], ids=repr
)
def test_a_bad_answer_is_an_error_that_the_next_run_asks_again(reply):
    result = graph_engine.run(graph(), RECORDS, model=Answering(reply))
    assert (result.rates["ok"].bounds, result.run.failures) == ((0, 1), {"model_failed": 2})
    assert verdicts(Answering((False, "No."))) == ["no", "no"]


@pytest.mark.parametrize("reply", [None, True, "yes", {}, YES | {"verdict": "maybe"}, OSError()], ids=repr)
def test_a_bad_completion_is_an_error_that_the_next_run_asks_again(reply):
    assert verdicts(Completing(reply)) == ["error", "error"]
    assert verdicts(Completing(YES)) == ["yes", "yes"]


@pytest.mark.parametrize("asks", [None, "", ["Help"], [("Help", 0)], [("Help", 2)], [(" ", 1)]], ids=repr)
def test_bad_asks_are_an_error_that_the_next_run_asks_again(asks):
    assert verdicts(Asking(asks), ", per: ask") == ["error", "error"]
    model = Asking([("Help", 1)])
    assert verdicts(model, ", per: ask") == ["yes", "yes"]
    assert [question.ask for question in model.seen] == ["Help", "Help"]


def test_a_per_ask_judge_is_refused_for_a_model_that_finds_no_asks():
    with pytest.raises(InputError, match=r"asks\(turns\)"):
        verdicts(Answering(), ", per: ask")


def test_only_a_judge_that_reads_evidence_is_shown_it():
    judges = "  ok: {question: 'A?', evidence: true}\n  bare: {question: 'B?'}\n"
    file = write("g.yaml", f"name: g\nversion: 1\njudges:\n{judges}rates:\n  ok: ok and bare\n")
    model = Answering()
    graph_engine.run(file, [chat("a") | {"business": "quillbean"}], model=model, context=EXAMPLE / "context")
    assert {one.judge: bool(one.evidence) for one in model.seen} == {"ok": True, "bare": False}


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"name": None}, "needs a `name`"),
        ({"version": 1}, "needs a `version` that is text"),
        ({"name": "embedded"}, "built-in"),
        ({"concurrency": 0}, "above 0"),
        ({"answer": lambda self: True}, r"answer\(self, question\)"),
        ({"complete": lambda self, prompt, schema: None}, "both"),
    ],
)
def test_a_faulty_member_is_named_before_any_call(members, words):
    with pytest.raises(InputError, match=words):
        verdicts(type("Faulty", (Answering,), members)())


@pytest.mark.parametrize(
    ("model", "options", "words"),
    [
        (Scripted(), {}, "no method to call"),
        (Answering, {}, "is a class"),
        (Answering(), {"rpm": 10}, "`rpm` is for an endpoint"),
        (Answering(), {"executor": "ray"}, "Ray's workers cannot call it"),
        (Answering(), {"models": {"mine": Answering()}}, "both named"),
        (Answering(True), {"models": {"other": Answering(False)}}, "share their answers"),
    ],
)
def test_what_cannot_work_is_refused(model, options, words):
    with pytest.raises(InputError, match=words):
        verdicts(model, **options)


def test_named_models_of_ones_own_vote():
    models = {"a": Answering(True), "b": Completing(YES | {"verdict": "no"}), "c": Asking([])}
    result = graph_engine.run(graph(), RECORDS, models=models, judges={"ok": ["a", "b", "c"]})
    assert (result.rates["ok"].value, result.run.disagreement) == (1, {"ok": 2})


@pytest.mark.parametrize("model", [Asking(None), Completing()])
def test_a_plan_counts_calls_and_makes_none(model):
    if isinstance(model, Asking):
        model.asks = model.replied
    plan = graph_engine.plan(graph(", per: ask"), RECORDS, model=model, max_calls=1)
    assert (plan.total.calls, plan.total.cost, model.seen) == (4, None, [])
    assert "may stop early" in plan.warnings[-1]


def test_the_budget_and_the_model_itself_can_stop_a_run():
    limited, stopping = Answering(), Answering(graph_engine.RunStopped("no credit"))
    with pytest.raises(graph_engine.RunStopped, match="no credit"):
        verdicts(stopping)
    with pytest.raises(graph_engine.RunStopped, match="budget"):
        verdicts(limited, max_calls=1)
    assert len(limited.seen) == len(stopping.seen) == 1


@pytest.mark.parametrize("kind", [Answering, Fluent])
def test_its_calls_are_counted_by_judge_and_in_a_run_that_stops(kind):
    with pytest.raises(graph_engine.RunStopped) as stopped:
        verdicts(kind(), max_calls=1)
    assert stopped.value.usage["requests"] == 1
    run = graph_engine.run(graph(question="Good?"), RECORDS, model=kind()).run
    assert {name: usage.requests for name, usage in run.usage_by_judge.items()} == {"ok": 2}


def test_calls_do_not_overlap_unless_the_model_allows_it():
    class Alone(Scripted):
        def answer(self, question):
            self.seen.append(question)
            time.sleep(0.01)
            return self.seen.pop() is question and not self.seen

    assert verdicts(Alone(), trials=3) == ["yes", "yes"]


def test_a_diff_with_a_graph_needs_the_object_again_and_blames_the_edit(cli):
    verdicts(Answering(True))
    new = graph(question="Good?", file="new.yaml")
    assert "from Python" in cli("diff", "latest", new).stderr
    assert graph_engine.diff("latest", new, model=Answering(False)).causes == {"judge": 2}


def test_explain_shows_the_prompt_that_was_given_or_says_that_there_was_none(cli):
    verdicts(model := Completing(YES))
    [given] = [prompt for prompt in model.seen if "Order a?" in prompt]
    assert json.dumps(given) in json.dumps(cli("explain", "latest", "a", "--prompt", "ok", "--json").data)
    verdicts(Answering())
    assert "your own model `mine`" in cli("explain", "latest", "a", "--prompt", "ok").stdout


def test_a_model_that_takes_prompts_grades_curates_and_plays_the_user():
    model = Fluent()
    run = graph_engine.run(graph(), RECORDS, model=model).run
    assert len(graph_engine.curate(run.id, "s.yaml", model=model).scenarios) == 2
    simulation = graph_engine.simulate_agent("s.yaml", lambda messages: "Done.", model=model)
    assert (simulation.simulator["model"], simulation.incomplete) == ("mine", 0)
    calls = graph_engine.score("conversation_quality@1", RECORDS, model=model).run.calls
    assert calls.made > calls.failed == 0


def test_a_model_that_only_answers_cannot_grade():
    with pytest.raises(InputError, match="takes prompts"):
        graph_engine.score("conversation_quality@1", RECORDS, model=Answering())
