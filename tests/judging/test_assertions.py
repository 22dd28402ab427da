import json
import sys

import pytest

import graph_engine
from graph_engine.api.testing_judges import try_judges
from graph_engine.definitions.assertion import Assertion
from graph_engine.judging.assertions import compiling
from tests.support.measuring import chat, on, write, write_conversations
from tests.support.tool_use import calling

WITHIN_LIMIT = 'calls.filter(c, c.name == "refund").all(c, c.args.amount <= facts.limits.refund)'
HEAD = "name: g\nversion: 1\nrates: {ok: ok}\njudges:\n  ok:\n"

pytestmark = pytest.mark.usefixtures("project")


def graph(text, path="g.yaml"):
    return write(path, f"{HEAD}    assert: {json.dumps(text)}\n")


def judged(text, record, **options):
    graph_engine.run(graph(text), [record], **options)
    return graph_engine.explain("latest", record["id"]).findings["ok"].judgment


def refund(amount, id="a"):
    return calling(id, ("refund", {"amount": amount}, "done"), business="shop")


@pytest.mark.parametrize(
    "text",
    [
        "meta.three / int(2) == 1 && double(meta.three) / 2.0 == 1.5 && 0.1 + 0.2 > 0.3",
        "meta.half <= 1 && meta.three < 3.5 && meta.three == 3.0 && double(meta.text) > 99.5",
        "same(meta.text, 150) && same(meta.flag, true) && !same(meta.text, 15) && !same(meta.nothing, 0)",
        '!same("007", 7) && !same("1.0", "1") && !same(true, 1) && !same("true", 1)',
        'meta.text == "150" && meta.text != 15 && "meta.text == 150 / 1" != "" // a / b',
        "meta.id != 9007199254740992 && meta.id > 9007199254740992",
        "has(meta.nothing) && !has(meta.absent) && has(meta.three)",
        "type(meta.text) == string && type(meta.three) == int",
        '[1, 2].map(n, n + 1) + [4] == [2, 3, 4] && "a" + "b" == "ab"',
        'same({"a": [150]}, {"a": [meta.text]}) && "three" in meta',
        "\"a == 1 // b\".size() == 11 && r'\\d'.size() == 2 // it's a comment",
        'timestamp("2026-01-02T00:00:00Z") - timestamp("2026-01-01T00:00:00Z") == duration("24h")',
        'meta["three"] == 3 && meta.?absent.orValue(1) == 1 && cel.bind(x, 2, x * x == 4)',
    ],
)
def test_an_assertion_gives_the_answer_of_standard_cel(text):
    meta = {"three": 3, "half": 0.5, "text": "150", "flag": "True", "id": 2**53 + 1, "nothing": None}
    record = chat("a", metadata=meta)
    assert judged(text, record).verdict == "yes"
    assert judged(f"!({text}\n)", record).verdict == "no"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("meta.absent == 1", "meta.absent is missing"),
        ("!(meta.absent == 1)", "absent"),
        ("meta.word", "not true or false"),
        ("meta.word <= 100", "double(x)"),
        ("1 / int(0) == 0", "zero"),
        ('"a" in meta.word', "mixes types"),
        ("meta.text != 150", "same(x, y)"),
        ("!(150.0 == meta.text)", "same(x, y)"),
        ("!(meta.text in [1, 150])", "same(x, y)"),
        ("meta.flag != true", "same(x, y)"),
        ("calls.all(c, c.args.order != meta.text)", "same(x, y)"),
        ("calls.all(c, c.args.order != '150')", "same(x, y)"),
        ('meta.text <= "20"', "ordered as words"),
        ("lists.range(101).all(a, lists.range(101).all(b, true)) || true", "10,000 steps"),
    ],
)
def test_what_cannot_be_evaluated_is_an_error_and_never_a_pass(text, why):
    judgment = judged(
        text, calling("a", ("cancel", {"order": 150}, "done"), word="lots", text="150", flag="True")
    )
    assert judgment.verdict == "error"
    assert why in judgment.reason


def test_text_is_read_past_a_nul_or_a_lone_surrogate():
    record = calling("a", ("note", {"text": "a\0\ud800 secret"}, "b\0 secret"))
    text = 'calls[0].args.text.contains("secret") && calls[0].result.contains("secret")'
    assert judged(text, record).verdict == "yes"


@pytest.mark.parametrize(
    ("result", "verdict"), [("done", "yes"), ('{"error": "expired"}', "no"), ("NOK", "no"), (None, "error")]
)
def test_ok_is_the_shared_test_of_failure_and_is_unknown_without_a_result(result, verdict):
    record = calling("a", ("refund", {}, result))
    assert judged("calls.all(c, c.ok)", record, tool_error_pattern="^NOK").verdict == verdict


def test_calls_that_were_not_recorded_are_not_assessed():
    record = chat("a", tools_recorded=False)
    assert judged("size(calls) == 0", record).verdict == "not_assessed"
    assert judged('turns.all(t, t.text != "calls")', record).verdict == "yes"


@pytest.mark.parametrize(
    ("name", "text"),
    [("limits.yaml", "refund: 100\ncode: 007"), ("limits.json", '{"refund": 100, "code": "007"}')],
)
def test_a_no_shows_the_call_and_the_fact_that_it_read(name, text):
    write(f"context/shop/info/{name}", text)
    record = calling("a", *[("refund", {"amount": n}, "done") for n in (20, 100.5, 30)], business="shop")
    judgment = judged(f'facts.limits.code == "007" && {WITHIN_LIMIT}', record, context="context")
    assert (judgment.verdict, judgment.turns) == ("no", (4,))
    assert 'turn 4: refund({"amount": 100.5})' in judgment.reason
    assert "facts.limits.refund is 100." in judgment.reason


def test_facts_are_those_of_the_conversations_own_time(cli):
    for day, limit in (("2026-01-01", 100), ("2026-02-01", 50)):
        write("context/shop/info/limits.yaml", f"refund: {limit}")
        cli("context", "add", "context", "--valid-from", day)
    records = [refund(80, id) | {"started_at": f"2026-{id}-15"} for id in ("01", "02")]
    assert graph_engine.run(graph(WITHIN_LIMIT), records).frame["ok"].to_list() == ["yes", "no"]


def test_two_documents_of_one_stem_are_not_mistaken_for_each_other():
    write("context/shop/info/limits.yaml", "refund: 100")
    write("context/shop/faq/limits.json", '{"refund": 5}')
    assert judged(WITHIN_LIMIT, refund(50), context="context").verdict == "error"
    assert judged('facts["faq/limits.json"].refund == 5', refund(50), context="context").verdict == "yes"


@pytest.mark.parametrize(
    ("written", "place", "words"),
    [
        ("size(cals) == 0", (6, 18), "did you mean `calls`"),
        ("'\"it''s\" == nme'", (6, 25), "`nme`"),
        ('"size(\\"a\\") == nme"', (6, 29), "`nme`"),
        (">-\n      calls.all(c,\n        c.ok and c.ok)", (8, 14), "`&&`"),
        ("|\n      true &&\n\n        nme", (9, 9), "`nme`"),
        ("meta.a / meta.b > 0.5", (6, 20), "double(x) / double(y)"),
        ("size(calls)", (6, 13), "not true or false"),
        ('turns.all(t, t.role != "assistant")', (6, 37), "agent"),
    ],
)
def test_check_gives_the_line_and_column_in_the_yaml_file(cli, written, place, words):
    finished = cli("check", write("g.yaml", f"{HEAD}    assert: {written}\n"), "--json")
    [problem] = finished.data["problems"]
    assert (finished.status, (problem["line"], problem["column"])) == (1, place)
    assert words in problem["message"] + problem["fix"]


def test_a_misspelt_tool_draws_a_warning():
    result = graph_engine.run(graph('calls.all(c, c.name != "refnd" && c.args.name != "Jo")'), [refund(1)])
    [warning] = [warning for warning in result.warnings if "calls or offers" in warning]
    assert "did you mean `refund`" in warning
    assert "Jo" not in warning


def test_an_endpoint_is_sent_nothing_and_a_plan_needs_no_call(cli, server):
    write("context/shop/info/limits.yaml", "refund: 100")
    given = [graph(WITHIN_LIMIT), write_conversations("c.jsonl", [refund(101)]), "--context", "context"]
    assert cli("plan", *given, *on(server)).status == 0
    data = cli("run", *given, *on(server), "--json").data
    assert (data["rates"]["ok"]["value"], data["calls"]["made"]) == (0, 0)


def test_examples_try_an_assertion_with_their_facts_and_metadata():
    example = (
        '      - {verdict: %s, facts: \'{"limits": {"refund": 9}}\', meta: {n: %d}, turns: [customer: Hi]}\n'
    )
    text = f"{HEAD}    assert: int(meta.n) <= facts.limits.refund\n    examples:\n"
    tried = try_judges(write("g.yaml", text + example % ("yes", 9) + example % ("yes", 10)))
    assert [one.mark for one in tried.judges["ok"]] == ["passed", "failed"]


def test_layout_is_no_part_of_the_meaning_but_a_space_in_a_text_is():
    one, same, other = (
        graph_engine.load_graph(graph(text)).fingerprint
        for text in ('meta.a=="x y"', 'meta.a ==\n "x y" // why', 'meta.a=="x  y"')
    )
    assert one == same != other


def test_without_the_library_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "cel_expr_python", None)
    compiling._environment.cache_clear()
    with pytest.raises(graph_engine.InputError, match=r"agent-graph-engine\[cel\]"):
        compiling.compiled(Assertion("1 == 1 // never compiled before"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"amount": 150}, "conversation"),
        ({"extra": 50}, "conversation"),
        ({"limit": 10}, "context"),
        ({"sign": ">"}, "judge"),
    ],
)
@pytest.mark.parametrize("states", ["", "end_states: [{state: good, when: ok}, {state: bad, when: not ok}]"])
def test_a_diff_names_the_one_input_of_an_assertion_that_changed(change, cause, states):
    def run(unread, amount=80, extra=0, limit=100, sign="<="):
        write("context/shop/info/limits.yaml", f"refund: {limit}\nother: {unread}")
        text = f"calls[0].args.amount + meta.extra {sign} facts.limits.refund"
        record = refund(amount) | {"extra": extra, "unread": unread}
        path = write("g.yaml", f"{HEAD}    assert: {text}\n{states}")
        return graph_engine.run(path, [record], context="context").run.id

    assert graph_engine.diff(run(1), run(2, **change)).to_dict()["causes"] == {cause: 1}


def test_an_assertion_that_starts_with_not_is_told_to_take_quotes(cli):
    finished = cli("check", write("g.yaml", f"{HEAD}    assert: !has(meta.a)\n"), "--json")
    assert any("keep the `!`" in problem["fix"] for problem in finished.data["problems"])
