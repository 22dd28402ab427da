import polars as pl
import pytest

from graph_engine.api.diffing import diff
from graph_engine.judging import rules
from graph_engine.report.markdown import plain
from tests.support.measuring import (
    POLITE_AND_DONE,
    as_marked,
    chat,
    on,
    question_of,
    write,
    write_conversations,
)
from tests.support.server import ScriptedServer, error_reply, prompt_text

LENIENT = POLITE_AND_DONE.replace("when: not polite", "when: not polite and not done")
STRICT_JUDGE = POLITE_AND_DONE.replace("Is it done?", "Is it finished?")
WITH_FACTS = POLITE_AND_DONE.replace("measures: success", "measures: success, evidence: true")
CHATS = [
    chat("fine"),
    chat("curt", agent="not-polite"),
    chat("open", agent="not-done not-finished"),
    chat("half", agent="not-finished"),
]


@pytest.fixture
def graphs(project):
    return lambda new, old=POLITE_AND_DONE: [write("old.yaml", old), write("new.yaml", new)]


@pytest.fixture
def run(cli, server):
    def make(chats, *flags, graph=POLITE_AND_DONE):
        done = cli("run", write("g.yaml", graph), write_conversations("c.jsonl", chats), *on(server), *flags)
        assert done.status == 0, done.stderr

    return make


def table(*groups):
    rows = [(polite, done) for count, polite, done in groups for _ in range(count)]
    return write("v.csv", "id,polite,done\n" + "".join(f"c{n},{a},{b}\n" for n, (a, b) in enumerate(rows)))


def many(prefix, count, rude=0, **fields):
    return [chat(f"{prefix}{n}", "Hi", "not-polite" if n < rude else "Sure", **fields) for n in range(count)]


def test_graphs_alone_get_a_witness_or_a_proof(cli, graphs):
    found = cli("diff", *graphs(LENIENT), "--json").data
    assert (found["equivalent"], found["witness"]) == (False, {"polite": "no", "done": "yes"})
    assert (
        "Equivalent"
        in cli("diff", *graphs(POLITE_AND_DONE.replace("when: done", "when: not not done"))).stdout
    )


def test_an_edited_judge_is_never_just_equivalent(cli, graphs):
    files = graphs(STRICT_JUDGE)
    assert "Equivalent" not in cli("diff", *files).stdout
    assert cli("diff", *files, "--json").data["edited_judges"] == ["done"]
    assert "not measured" in cli("diff", *files, "--verdicts", table((3, "yes", "yes"))).stderr


def test_a_table_gives_the_moves_and_names_the_rule(cli, graphs):
    verdicts = table((2, "no", "yes"), (1, "no", "error"), (5, "yes", "yes"))
    found = cli("diff", *graphs(LENIENT), "--verdicts", verdicts, "--out", "flips.csv", "--json").data
    moves = [{"from": "rude", "to": "resolved", "count": 2}, {"from": "rude", "to": None, "count": 1}]
    assert (found["changed"], found["transitions"], found["causes"]) == (3, moves, {"logic": 3})
    assert pl.read_csv("flips.csv")["reasons"].to_list() == ["rule for `rude` edited"] * 3


@pytest.mark.parametrize(
    "new", [LENIENT, POLITE_AND_DONE.replace(" done:", " over:").replace(": done", ": over")]
)
def test_new_logic_or_a_new_name_costs_no_call(cli, graphs, server, new):
    words = [
        "diff",
        *graphs(new),
        "--conversations",
        write_conversations("c.jsonl", CHATS),
        *on(server),
        "--json",
    ]
    assert cli(*words).data["calls"] == {"made": 8, "reused": 8, "failed": 0}
    again = cli(*words).data
    assert (again["calls"]["made"], len(server.requests), again["equivalent"]) == (0, 8, new != LENIENT)


def test_a_diff_gives_the_tokens_and_cost_of_its_own_calls_alone(cli, run, server):
    write("graph-engine.yaml", "price: {input: 1000000, output: 0}")
    run(CHATS)
    shown = cli("diff", "latest", write("new.yaml", STRICT_JUDGE), *on(server)).stdout
    sent = sum(len(prompt_text(body).encode()) // 3 + 1 for body in server.requests[8:])
    assert (f"Tokens: {sent:,} in" in shown, f"Cost: ${sent:,.2f}" in shown) == (True, True)
    assert cli("diff", "latest~1", "latest", "--json").data["usage"]["requests"] == 0


def test_an_edited_judge_reruns_only_itself_on_a_stored_run(cli, run, server):
    run(CHATS)
    found = cli("diff", "latest", write("new.yaml", STRICT_JUDGE), *on(server), "--json").data
    assert (found["calls"]["made"], len(server.requests), found["causes"]) == (4, 12, {"judge": 1})


def test_a_run_is_not_judged_again_by_another_model_unasked(cli, run):
    run(CHATS)
    done = cli("diff", "latest", write("new.yaml", LENIENT))
    assert (done.status, "was judged by scripted" in done.stderr) == (2, True)


def test_an_edited_document_reruns_only_what_read_it(cli, run, server):
    chats = [chat("a", business="north"), chat("b", business="south")]
    write("facts/north/info.md", "Open daily.")
    write("facts/south/info.md", "Open Mondays.")
    run(chats, "--context", "facts", graph=WITH_FACTS)
    write("facts/north/info.md", "Open daily. not-done")
    found = cli("diff", "latest", "g.yaml", "--context", "facts", *on(server), "--json").data
    assert (found["calls"]["made"], found["causes"]) == (1, {"context": 1})
    kept = cli("diff", found["old"]["run"], "g.yaml", *on(server), "--json").data
    assert (kept["calls"]["made"], kept["changed"]) == (0, 0)


def test_only_the_differences_that_matter_are_blamed(run):
    run([*CHATS, chat("both", agent="not-polite not-finished"), chat("replayed")])
    new = STRICT_JUDGE.replace("when: not polite", "when: not polite and done")
    run(
        [*CHATS, chat("both", agent="not-polite not-finished"), chat("replayed", agent="not-polite")],
        graph=new,
    )
    causes = {flip.id: flip.cause for flip in diff("latest~1", "latest").flips}
    assert causes == {"half": "judge", "both": "several", "replayed": "conversation"}


def test_another_model_is_named_as_the_cause(cli, run):
    run(CHATS)
    with ScriptedServer(lambda body: as_marked(body) | {"verdict": "yes"}) as kind:
        done = cli("diff", "latest", "g.yaml", *on(kind), "--json")
    assert (done.data["causes"], "the model or its prompt differs" in done.stderr) == ({"model": 2}, True)


def test_a_failed_call_is_not_blamed_on_the_edit(cli, graphs):
    def script(body):
        fails = "finished" in question_of(body) and "with fine" in prompt_text(body)
        return error_reply(400) if fails else as_marked(body)

    with ScriptedServer(script) as server:
        chats = write_conversations("c.jsonl", CHATS)
        done = cli("diff", *graphs(STRICT_JUDGE), "--conversations", chats, *on(server), "--json")
    assert (done.status, done.data["causes"]) == (3, {"judge": 1, "unanswered": 1})


def test_a_judge_that_a_lazy_run_skipped_is_not_a_cause(cli, graphs, server):
    chats = write_conversations("c.jsonl", CHATS)
    found = cli("diff", *graphs(LENIENT), "--conversations", chats, "--lazy", *on(server), "--json").data
    assert found["causes"] == {"logic": 1}


def test_a_rule_whose_code_changed_is_named(run, monkeypatch):
    answers = iter([True, False])
    monkeypatch.setitem(rules._registered, "diffed_rule", lambda conversation: next(answers))
    graph = POLITE_AND_DONE.replace("measures: success", "rule: diffed_rule")
    run([chat("a")], graph=graph)
    run([chat("a")], graph=graph)
    [flip] = diff("latest~1", "latest").flips
    assert (flip.cause, "the code of the rule `diffed_rule`" in flip.reasons[0]) == ("judge", True)


def test_noise_is_not_read_as_change(cli, run, graphs, server):
    chats = many("c", 20, rude=8)
    run(chats)
    run(chats[:0:-1])
    done = cli("diff", "latest~1", "latest", "--json")
    assert (done.data["changed"], done.data["rates"]["politeness"]["delta"]) == (0, 0)
    assert (done.data["pairing"]["only_old"], "(c0)" in done.stderr) == (["c0"], True)
    doubled = write_conversations("twice.jsonl", [*chats, chats[3]])
    refused = cli("diff", *graphs(LENIENT), "--conversations", doubled, *on(server))
    assert (refused.status, "c3" in refused.stderr) == (2, True)


def test_a_change_cannot_hide_in_the_conversations_that_are_not_shared(run):
    run(many("a", 30))
    run(many("a", 30) + many("b", 30, rude=30))
    found = diff("latest~1", "latest", max_drop={"politeness": 0.1})
    assert (found.pairing.method, found.rates["politeness"].delta) == ("overlapping", -0.5)
    assert [gate.status for gate in found.gates] == ["fail"]


def test_a_sample_is_paired_with_the_whole_under_its_own_weights(run):
    chats = many("a", 36, kind="a") + many("b", 4, rude=4, kind="b")
    run(chats)
    run(chats, "--sample", 8, "--stratify", "kind")
    found = diff("latest~1", "latest")
    rate = found.rates["politeness"]
    assert (found.pairing.method, rate.old, rate.new) == ("paired", pytest.approx(0.9), pytest.approx(0.9))


def test_unpaired_runs_warn_of_another_metric(run):
    run(many("a", 5))
    run(many("b", 5), graph=LENIENT)
    found = diff("latest~1", "latest")
    assert (found.pairing.method, found.changed) == ("unpaired", None)
    assert "the metric differs" in found.warnings[0]


def test_a_change_is_split_into_mix_and_change_within_slices(cli, run):
    run(many("a", 30, 3, kind="easy") + many("b", 10, 5, kind="hard") + many("c", 5, 1, kind="gone"))
    run(many("d", 10, 1, kind="easy") + many("e", 30, 21, kind="hard") + many("f", 5, 5))
    found = diff("latest~1", "latest", by="kind")
    split = found.splits["politeness"]
    assert split.mix + split.within + split.unshared == pytest.approx(18 / 45 - 36 / 45)
    assert split.within == pytest.approx(-0.2 * 20 / 45)
    assert split.mix == pytest.approx(-0.5 * (0.9 - 0.4) * 40 / 45)
    assert "kind=(none)" in cli("diff", "latest~1", "latest", "--by", "kind").stdout


def test_a_slice_can_fail_a_gate_that_the_whole_passes(cli, run):
    run(many("a", 90, kind="large") + many("b", 10, kind="small"))
    run(many("a", 90, kind="large") + many("b", 10, 10, kind="small"))
    words = ["diff", "latest~1", "latest", "--max-drop", "politeness=30%", "--by", "kind", "--min-slice", 10]
    assert (cli(*words).status, cli(*words, "--gate-slices").status) == (0, 1)


@pytest.mark.parametrize(
    ("better", "limit", "status"),
    [("higher", 0.3, "pass"), ("higher", 0.2, "inconclusive"), ("higher", 0.1, "fail"), ("lower", 0, "pass")],
)
def test_a_gate_follows_better_and_only_a_pass_exits_0(cli, graphs, better, limit, status):
    new = POLITE_AND_DONE.replace(
        "politeness: polite", f"politeness: {{of: polite and done, better: {better}}}"
    )
    verdicts = table((160, "yes", "yes"), (40, "yes", "no"))
    done = cli("diff", *graphs(new), "--verdicts", verdicts, "--max-drop", f"politeness={limit}", "--json")
    assert (done.data["gates"][0]["status"], done.status) == (status, int(status != "pass"))


def test_an_unknown_widens_the_change_only_where_the_edit_can_reach_it(graphs):
    new = POLITE_AND_DONE.replace("politeness: polite", "politeness: polite and done")
    verdicts = table((100, "yes", "yes"), (60, "not_assessed", "yes"), (40, "yes", "not_assessed"))
    rates = diff(*graphs(new), verdicts=verdicts).rates
    assert (rates["politeness"].bounds, rates["resolution"].bounds) == ((-0.2, 0), (0, 0))
    assert rates["politeness"].interval[0] < -0.2


def test_unknowns_on_different_transcripts_do_not_cancel(run):
    graph = POLITE_AND_DONE.replace("level: L3", "requires: [tool_call]")
    run([chat("a"), chat("b")], graph=graph)
    run([chat("a"), chat("b", agent="Other words.")], graph=graph)
    assert diff("latest~1", "latest").rates["politeness"].bounds == (-0.5, 0.5)


def test_weights_move_the_change_and_clusters_widen_it(graphs):
    files = graphs(POLITE_AND_DONE.replace("politeness: polite", "politeness: polite and done"))
    rows = [(f"c{n}", "yes", "no" if n < 20 else "yes", 4 if n < 20 else 1, n // 10) for n in range(100)]
    verdicts = pl.DataFrame(rows, ["id", "polite", "done", "size", "team"], orient="row")
    plain_, heavy, alike = (
        diff(*files, verdicts=verdicts, **design).rates["politeness"]
        for design in ({}, {"weight": "size"}, {"cluster": "team"})
    )
    assert (plain_.delta, heavy.delta, plain_.reading, alike.reading) == (-0.2, -0.5, "worse", "unclear")


@pytest.mark.parametrize(
    "flags", [["--max-drop", "politeness=0.1"], ["--model", "x"], ["--out", "f.csv"], ["x.csv"]]
)
def test_a_flag_that_could_do_nothing_is_refused(cli, graphs, flags):
    assert cli("diff", *graphs(LENIENT), *flags).status == 2


def test_markdown_keeps_users_text_as_text(cli, graphs):
    verdicts = write("v.csv", 'id,polite,done\n"<b>a|b\n[x](y) @all",no,yes\n')
    comment = cli("diff", *graphs(LENIENT), "--verdicts", verdicts, "--markdown").stdout
    assert r"| rude | resolved | 1 | logic | \<b\>a\|b \[x\](y) `@all` |" in comment
    assert plain("snake_case _it_ http://a.b`c") == r"snake_case \_it\_ `http://a.b`\``c`"


def test_the_html_report_is_written_from_the_store_that_was_named(cli, graphs, server, project):
    chats = write_conversations("c.jsonl", CHATS)
    words = ["--conversations", chats, *on(server), "--store", "other.db", "--html", "diff.html"]
    assert cli("diff", *graphs(LENIENT), *words).status == 0
    assert "curt" in (project / "diff.html").read_text(encoding="utf-8")


def test_the_project_file_does_not_select_again_from_a_stored_run(cli, run, server):
    run(many("a", 18, kind="big") + many("b", 2, rude=2, kind="small"), "--sample", 10, "--stratify", "kind")
    write("graph-engine.yaml", "sample: 2\nsince: 2026-01-01\n")
    done = cli("diff", "latest", "g.yaml", *on(server), "--json")
    rate, new = done.data["rates"]["politeness"], done.data["new"]
    assert (rate["old"], rate["new"], new["conversations"]) == (0.9, 0.9, 10)
    assert "`sample` is not applied" in done.stderr
    assert cli("runs", "show", new["run"], "--json").data["options"]["sample"] == 10


def test_a_stored_run_keeps_its_facts_unless_a_flag_names_others(cli, run, server):
    write("graph-engine.yaml", "context: facts\n")
    write("facts/north/info.md", "Open daily.")
    run([chat("a", business="north")], graph=WITH_FACTS)
    write("facts/north/info.md", "not-done")
    found = cli("diff", "latest", "g.yaml", *on(server), "--json").data
    assert (found["calls"]["made"], found["changed"]) == (0, 0)


@pytest.mark.parametrize("sides", [["latest", "g.yaml"], ["g.yaml", "g.yaml", "--conversations", "c.jsonl"]])
def test_facts_that_a_diff_tries_out_do_not_become_the_live_ones(cli, run, server, sides):
    write("live/north/info.md", "Open daily.")
    write("draft/north/info.md", "not-done")
    run([chat("a", business="north")], "--context", "live", graph=WITH_FACTS)
    write("graph-engine.yaml", "as_of: started_at\n")
    tried = cli("diff", *sides, "--context", "draft", *on(server), "--json").data
    assert tried["new"]["states"]["dropped"] == 1
    assert "not-done" in cli("explain", "latest", "a", "--prompt", "done").stdout
    write("graph-engine.yaml", "skip_invalid: false\n")
    assert cli("run", "g.yaml", "c.jsonl", *on(server), "--json").data["states"]["resolved"] == 1


def test_a_run_warns_when_its_folder_replaces_stored_facts(cli, server):
    write_conversations("c.jsonl", [chat("a", business="north")])

    def warns(facts):
        write("facts/north/info.md", facts)
        done = cli("run", write("g.yaml", WITH_FACTS), "c.jsonl", "--context", "facts", *on(server))
        return "replaced the stored facts of north" in done.stderr

    assert [warns("Open."), warns("Open."), warns("Shut.")] == [False, False, True]


def test_the_project_files_gates_hold_in_a_diff_and_break_no_other_command(cli, run):
    write("graph-engine.yaml", "by: kind\nmin_slice: 10\ngate_slices: true\nmax_drop: {politeness: 30%}\n")
    run(many("a", 90, kind="large") + many("b", 10, kind="small"))
    run(many("a", 90, kind="large") + many("b", 10, 10, kind="small"))
    assert (cli("diff", "latest~1", "latest").status, cli("report", "latest").status) == (1, 0)
    assert "`max_drop` was not tried" in cli("diff", "g.yaml", "g.yaml").stderr


def test_a_gate_does_not_pass_by_leaving_out_the_new_failures(cli, run):
    graph = POLITE_AND_DONE.replace("level: L3", "column: ok").replace("measures: success", "column: ok")
    run(many("a", 400, ok=True), graph=graph)
    run(many("a", 400, ok=True) + many("b", 40, ok=False), graph=graph)
    words = ["diff", "latest~1", "latest", "--max-drop", "politeness=2%"]
    done = cli(*words)
    assert (done.status, "100.0%, then 90.9%" in done.stderr) == (1, True)
    assert cli(*words, "--pairing", "paired").status == 0


def test_a_sample_of_one_week_does_not_stand_for_the_fortnight(run):
    second = many("b", 20, rude=10)
    run(many("a", 20) + second)
    run(second, "--sample", 18)
    found = diff("latest~1", "latest")
    assert (found.pairing.method, found.rates["politeness"].old) == ("overlapping", 0.75)


def test_a_rule_that_reads_changed_metadata_blames_the_conversation(run, monkeypatch):
    monkeypatch.setitem(rules._registered, "paid", lambda conversation: conversation.metadata["paid"])
    for paid in (True, False):
        run([chat("a", paid=paid)], graph=POLITE_AND_DONE.replace("measures: success", "rule: paid"))
    assert diff("latest~1", "latest").causes == {"conversation": 1}


def test_slices_that_one_side_lacks_are_not_called_traffic_mix(run):
    run(many("a", 4, kind="a", team="x"))
    run(many("b", 4, rude=4, kind="b", team="y") + many("c", 4, kind="c", team="x"))
    apart, partly = (diff("latest~1", "latest", by=field) for field in ("kind", "team"))
    assert (apart.splits, "no slice by kind is on both sides" in apart.warnings[0]) == ({}, True)
    split = partly.splits["politeness"]
    assert (split.mix, split.within, split.unshared) == (0, 0, -0.5)


def test_a_gate_cannot_pass_on_a_table_that_an_edited_judge_did_not_make(graphs):
    found = diff(*graphs(STRICT_JUDGE), verdicts=table((300, "yes", "yes")), max_drop={"resolution": "5%"})
    assert [gate.status for gate in found.gates] == ["inconclusive"]


def test_a_limit_is_met_exactly_and_one_that_cannot_fail_is_refused(cli, graphs):
    files, verdicts = graphs(LENIENT), table((143, "yes", "yes"), (857, "no", "yes"))
    limits = ("politeness=14.3%", "politeness=14.31%")
    assert [cli("aggregate", files[0], verdicts, "--fail-under", limit).status for limit in limits] == [0, 1]
    done = cli("diff", *files, "--verdicts", verdicts, "--max-drop", "politeness=1")
    assert (done.status, "politeness=1%" in done.stderr) == (2, True)


def test_an_edit_to_the_embedded_method_is_said_to_be_ignored_by_an_endpoint(cli, run, server):
    run(CHATS)
    new = write("new.yaml", "name: n\nversion: 2\nextends: g.yaml\njudges: {done: {embedded: ending}}\n")
    assert "the edit to the `embedded` of `done` is ignored" in cli("diff", "latest", new, *on(server)).stderr
