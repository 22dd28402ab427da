import json
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import polars as pl
import pytest
import yaml

import graph_engine
from graph_engine import InputError, aggregate, assert_passed, diff, run, simulate_agent
from tests.support.measuring import POLITE_AND_DONE, chat, on, write, write_conversations

GRAPH = """
name: g
version: 1
judges:
  ok: {question: "Is it ok?", column: ok}
  counted: {question: "Is it counted?", column: counted}
rates:
  r: {of: ok, among: counted}
  faults: {of: not ok, better: lower}
"""
ANSWERED = """
name: answered
version: 1
judges:
  helped: {question: "Did it help?", column: easy}
rates: {r: helped}
"""
AGENTS = """
def old(request):
    return "" if "hard" in request["messages"][-1]["content"] else "Here you are."

def new(request):
    if "hard" in request["messages"][-1]["content"]:
        raise RuntimeError("out of memory")
    return "Here you are."
"""
WORDS = {"+": "yes", "-": "no", "?": "error", ".": "yes"}


@pytest.fixture(autouse=True)
def _graph(project):
    write("g.yaml", GRAPH)


def records(**cases):
    """A character for each repeat: good, bad, unknown, or `.` for outside the rate."""
    return [
        chat(
            case if n == 1 else f"{case}~{n}",
            agent=f"Reply {mark}",
            metadata={"ok": WORDS[mark], "counted": "no" if mark == "." else "yes"}
            | ({"sample.cluster": case} if len(marks) > 1 else {}),
        )
        for case, marks in cases.items()
        for n, mark in enumerate(marks, 1)
    ]


def compare(old, new, **options):
    for tag, cases in (("old", old), ("new", new)):
        run("g.yaml", records(**cases), tag=tag)
    return diff("old", "new", **options)


def named(cases):
    return [case.id for case in cases]


@pytest.fixture
def crashed(cli):
    """Runs of an agent that fails 20 of 40 scenarios, and of one that crashes on those."""
    scenarios = [
        {"id": f"{kind}-{n}", "intents": [f"A {kind} thing, {n}."], "metadata": {"easy": str(kind == "easy")}}
        for kind in ("easy", "hard")
        for n in range(20)
    ]
    write("s.yaml", yaml.safe_dump({"name": "s", "version": 1, "scenarios": scenarios}))
    write("agents.py", AGENTS), write("answered.yaml", ANSWERED)
    for side in ("old", "new"):
        cli("simulate", "s.yaml", "--agent", f"agents.py:{side}", "--out", f"{side}.jsonl")
        assert cli("run", "answered.yaml", f"{side}.jsonl", "--tag", side, "--out", f"{side}.csv").status == 0


def test_crashing_on_the_hard_cases_is_not_better_and_passes_no_gate(cli, crashed):
    shown = cli("diff", "old", "new", "--max-drop", "r=2%")
    assert shown.status == 1
    assert "better" not in shown.stdout and "20 where the agent crashed" in shown.stdout
    for waiver in (["--inconclusive", "pass"], ["--pairing", "paired"], ["--allow-lost", "19"]):
        assert cli("diff", "old", "new", "--max-broken", "r=0", *waiver).status == 1
    found = cli("diff", "old", "new", "--json").data
    assert (found["lost"], len(found["missing"])) == ({"new": {"outage": 20}}, 20)
    assert cli("diff", "new", "old", "--max-broken", "r=0").status == 1
    assert cli("diff", "old", "new", "--max-drop", "r=2%", "--allow-lost", "20").status == 0


def test_outages_fail_the_gates_of_a_run_and_of_its_table(cli, crashed):
    for command in (["runs", "show", "new"], ["aggregate", "answered.yaml", "new.csv"]):
        finished = cli(*command, "--fail-under", "r=90%", "--json")
        assert (finished.status, finished.data["lost"]) == (1, {"outage": 20})
        assert cli(*command, "--fail-under", "r=90%", "--allow-lost", "20").status == 0
    again = simulate_agent("s.yaml", "agents.py:new").conversations
    assert run("answered.yaml", again[:3]).lost == {"outage": 20}


def skipping(cli, tag, cases, *flags, skipped=1):
    bad = [{"id": f"bad-{n}"} for n in range(skipped)]
    write("c.jsonl", "".join(json.dumps(one) + "\n" for one in [*records(**cases), *bad]))
    return cli("run", "g.yaml", "c.jsonl", "--skip-invalid", "--tag", tag, "--json", *flags)


def test_skipped_records_are_counted_and_do_not_fail_the_runs_own_gate(cli):
    done = skipping(cli, "old", {"a": "+", "b": "+"}, "--fail-under", "r=50%", "--out", "t.csv")
    assert (done.status, done.data["lost"]) == (0, {"invalid": 1})
    assert cli("aggregate", "g.yaml", "t.csv", "--fail-under", "r=50%").status == 0


def test_skipped_records_fail_a_diff_unless_both_sides_judge_the_same_conversations(cli):
    skipping(cli, "old", {"a": "+", "b": "-"})
    found = diff("old", "g.yaml", max_broken={"r": 0})
    assert (found.passed, found.lost) == (True, {"old": {"invalid": 1}, "new": {"invalid": 1}})
    skipping(cli, "new", {"a": "+", "b": "+"})
    assert not diff("old", "new", max_broken={"r": 0}).passed


@pytest.mark.parametrize(("skipped", "passed"), [(1, True), (20, False)])
def test_skipped_records_fail_a_diff_of_two_weeks_if_they_could_hide_the_drop(cli, skipped, passed):
    run("g.yaml", records(**{f"a{n}": "+" for n in range(60)}), tag="old")
    skipping(cli, "new", {f"b{n}": "+" for n in range(60)}, skipped=skipped)
    assert diff("old", "new", max_drop={"r": 0.15}).passed is passed


def test_cases_that_are_simply_absent_fail_a_gate_unless_the_user_pairs_the_rest():
    found = compare({"a": "+", "b": "-", "c": "+"}, {"a": "+", "c": "+"}, max_broken={"r": 0})
    assert (found.passed, found.missing) == (False, ["b"])
    assert diff("old", "new", max_broken={"r": 0}, pairing="paired").passed


def test_another_period_of_traffic_has_lost_nothing():
    assert not compare({"a": "+", "b": "+"}, {"b": "+", "c": "+"}).lost


@pytest.mark.parametrize("rate", ["r", "faults"])
def test_broken_cases_are_named_and_fixed_ones_do_not_make_up_for_them(rate):
    old, new = {"a": "+", "b": "+", "c": "-", "d": "-"}, {"a": "+", "b": "-", "c": "+", "d": "+"}
    [gate] = compare(old, new, max_broken={rate: 0}).gates
    assert (gate.status, named(gate.broken), named(gate.fixed)) == ("fail", ["b"], ["c", "d"])
    assert diff("old", "new", max_broken={rate: 1}).passed


def test_repeats_tell_flaky_from_broken():
    old, new = (
        {"a": "+++", "b": "+++", "c": "+-+", "d": "+++"},
        {"a": "---", "b": "+-+", "c": "---", "d": "+++"},
    )
    [gate] = compare(old, new, max_broken={"r": 1}).gates
    assert (gate.status, named(gate.broken), named(gate.flaky)) == ("pass", ["a"], ["b", "c"])
    assert (gate.flaky[0].new, gate.flaky[0].conversation) == ((2, 3), "b~2")


def test_an_agent_that_became_flaky_everywhere_does_not_pass():
    old, new = ({f"c{n}": marks for n in range(30)} for marks in ("+++", "+--"))
    assert compare(old, new, max_broken={"r": 0}).gates[0].status == "inconclusive"


@pytest.mark.parametrize(("mark", "waived"), [("?", False), (".", True)])
def test_a_good_case_that_cannot_be_read_any_more_is_inconclusive(mark, waived):
    [gate] = compare({"a": "+", "b": "+"}, {"a": "+", "b": mark}, max_broken={"r": 0}).gates
    assert (gate.status, gate.passed) == ("inconclusive", False)
    assert diff("old", "new", max_broken={"r": 0}, inconclusive="pass").passed is waived


@pytest.mark.parametrize(("marks", "passes"), [("+" * 30, True), ("-" * 30, False), ("+?" * 15, False)])
def test_inconclusive_pass_forgives_a_small_set_but_not_a_fall_or_missing_verdicts(marks, passes):
    old, new = ({f"c{n}": mark for n, mark in enumerate(side)} for side in ("+" * 30, marks))
    assert not compare(old, new, max_drop={"r": "2%"}).passed
    assert diff("old", "new", max_drop={"r": "2%"}, inconclusive="pass").passed is passes


def test_runs_with_no_case_in_common_cannot_pass():
    assert not compare({"a": "+"}, {"b": "+"}, max_broken={"r": 0}, inconclusive="pass").passed


def test_pass_k_is_the_share_of_draws_of_k_repeats_that_are_all_good():
    cases = {"a": "+++", "b": "++-", "c": "---", "d": "++++-"}
    each = [[set(draw) == {"+"} for draw in combinations(marks, 3)] for marks in cases.values()]
    expected = sum(sum(draws) / len(draws) for draws in each) / len(each)
    found = run("g.yaml", records(**cases)).to_dict()["pass_k"]
    assert found["r"]["k"] == 3 and found["r"]["value"] == found["faults"]["value"] == pytest.approx(expected)
    assert run("g.yaml", records(a="+++", b="+?+", c="++", d="+-+")).pass_k["r"].bounds == (0.25, 0.75)
    assert not run("g.yaml", records(a="+", b="-")).pass_k


def test_junit_markdown_and_the_assertion_name_the_case_and_the_judges_reason(cli, server):
    write("small.yaml", POLITE_AND_DONE)
    odd = "<b>&\x01@x"
    for tag, agent in (("old", "Here you are."), ("new", "not-polite")):
        file = write_conversations("c.jsonl", [chat(odd, agent=agent), chat("fine")])
        cli("run", "small.yaml", file, "--tag", tag, *on(server))
    gates = ["--max-broken", "politeness=0", "--max-broken", "resolution=5"]
    finished = cli("diff", "old", "new", *gates, "--junit", "out/gate.xml", "--markdown", "--html", "d.html")
    assert finished.status == 1 and "As scripted." in finished.stdout and "| <b>" not in finished.stdout
    assert "broken in politeness" in Path("d.html").read_text()
    [suite] = ElementTree.parse("out/gate.xml").getroot()
    assert (suite.get("tests"), suite.get("failures")) == ("3", "1")
    assert "<b>&\\x01@x: broken in politeness: `polite` is no: As scripted." in suite.find("*/failure").text
    for subject in (
        diff("old", "new", max_broken={"politeness": 0}),
        graph_engine.load_run("new", fail_under={"politeness": 1}),
    ):
        with pytest.raises(AssertionError, match=r"@x: .*`polite` is no: As scripted\.$"):
            assert_passed(subject)
    assert_passed(diff("new", "old", max_broken={"politeness": 0}))


def test_the_assertion_names_only_the_conversations_of_a_failed_slice():
    table = pl.DataFrame(
        {"id": list("abc"), "ok": ["no", "yes", "no"], "counted": "yes", "team": list("xxy")}
    )
    result = aggregate("g.yaml", table, fail_under={"r": 0.3}, by="team", min_slice=1, gate_slices=True)
    with pytest.raises(AssertionError, match=r"team=y.*\n  c: `ok` is no$"):
        assert_passed(result)


def test_a_check_with_no_gate_is_refused(cli):
    with pytest.raises(InputError, match="could never fail"):
        assert_passed(compare({"a": "+"}, {"a": "-"}))
    assert "no gate to report" in cli("diff", "old", "new", "--junit", "gate.xml").stderr
    assert "names the folder" in cli("diff", "old", "new", "--max-broken", "r=0", "--junit", ".").stderr


def test_an_edit_to_the_metric_alone_is_not_called_better(cli):
    write("h.yaml", GRAPH.replace("of: ok,", "of: ok or counted,").replace("faults", "slips"))
    run("g.yaml", records(**{f"c{n}": "+-"[n % 2] for n in range(40)}), tag="old")
    found = cli("diff", "old", "h.yaml", "--json", "--by", "ok", "--html", "d.html").data
    assert (found["compared"], found["rates"]["r"]["reading"]) == ("metric", "unclear")
    assert [(found["rates"][name]["old"], found["rates"][name]["new"]) for name in ("faults", "slips")] == [
        (0.5, None),
        (None, 0.5),
    ]
    shown = " ".join(cli("diff", "old", "latest").stdout.split())
    assert "measured higher" in shown and "slips 50.0% new side only" in shown


def test_two_runs_of_one_graph_are_not_headed_by_a_proof(cli):
    assert compare({"a": "+"}, {"a": "-"}).compared == "conversations"
    assert "Equivalent" not in cli("diff", "old", "new").stdout


def test_a_tag_and_latest_that_are_one_run_get_a_warning_and_pass_no_gate(cli):
    run("g.yaml", records(a="+"), tag="production")
    assert "nothing was compared" in diff("production", "latest").warnings[0]
    done = cli("diff", "production", "latest", "--max-broken", "r=0")
    assert (done.status, "nothing to compare" in done.stderr) == (2, True)


def test_a_misspelt_tag_and_a_tag_that_a_graph_took_are_explained(cli):
    run("g.yaml", records(a="+"), tag="production")
    assert "did you mean `production`?" in cli("diff", "prodution", "latest").stderr
    write("graphs/production/v1.yaml", GRAPH.replace("name: g", "name: production"))
    assert "both a graph and a tag" in cli("diff", "production", "latest").stderr
