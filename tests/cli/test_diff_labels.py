import polars as pl
import pytest

import graph_engine
from tests.support.measuring import POLITE_AND_DONE, chat, on, write, write_conversations

STRICT = POLITE_AND_DONE.replace("Is it done?", "Is it finished?")
EXTRA = POLITE_AND_DONE.replace("judges:", 'judges:\n  brief: {question: "Is it brief?"}').replace(
    "rates:", "rates:\n  brevity: brief"
)
# The old judge misses the twelve that are half done, and the new one wrongly fails `c0`.
REPLIES = ["not-finished"] + ["Sure"] * 19 + ["not-finished"] * 12 + ["not-done not-finished"] * 8
CHATS = [chat(f"c{n}", agent=reply) for n, reply in enumerate(REPLIES)]


@pytest.fixture
def labels(project):
    return write("l.csv", "id,polite,done\n" + "".join(f"c{n},yes,{n < 20}\n" for n in range(40)))


@pytest.fixture
def run(cli, server):
    def make(graph, chats=CHATS):
        done = cli("run", write("g.yaml", graph), write_conversations("c.jsonl", chats), *on(server))
        assert done.status == 0, done.stderr

    return make


@pytest.fixture
def on_table(cli):
    def compare(old, new, rows, labelled, *flags):
        files = write("old.yaml", old), write("new.yaml", new)
        return cli(
            "diff", *files, "--verdicts", write("v.csv", rows), "--labels", write("l.csv", labelled), *flags
        )

    return compare


def test_an_edited_judge_is_scored_on_both_sides_in_every_view(cli, run, server, labels):
    run(POLITE_AND_DONE)
    found = cli("diff", "latest", write("new.yaml", STRICT), *on(server), "--labels", labels, "--json").data
    for name in ("done", "resolution"):
        change = found["fidelity"][name]
        assert [change[key] for key in ("old", "new", "delta")] == pytest.approx([0.4, 0.95, 0.55])
        assert (change["fixed"], change["broken"], change["broken_ids"]) == (12, 1, ["c0"])
        assert 0 < change["interval"][0] < 0.55 < change["interval"][1]
    assert graph_engine.diff("latest~1", "latest", labels=pl.read_csv(labels)).fidelity["done"].fixed == 12
    assert (
        "| done | 0.400 | 0.950 | +0.550 |"
        in cli("diff", "latest~1", "latest", "--labels", labels, "--markdown").stdout
    )
    assert "c20, c21" in cli("diff", "latest~1", "latest", "--labels", labels).stdout
    assert "fidelity" not in cli("diff", "latest~1", "latest", "--json").data


def test_a_gate_on_ndr_passes_only_where_the_interval_shows_it(cli, run, labels):
    run(POLITE_AND_DONE)
    run(STRICT)

    def gate(old, new, limit):
        done = cli("diff", old, new, "--labels", labels, "--max-drop", limit, "--json")
        return done.status, done.data["gates"][0]["status"]

    assert gate("latest~1", "latest", "done.ndr=0") == (0, "pass")
    assert gate("latest", "latest~1", "resolution.ndr=0.1") == (1, "fail")
    assert gate("latest", "latest~1", "done.ndr=0.5") == (1, "inconclusive")
    assert gate("latest~1", "latest", "polite.ndr=0.5") == (1, "inconclusive")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--max-drop", "done.ndr=0"], "add --labels"),
        (["--labels", "l.csv", "--max-drop", "dne.ndr=0"], "did you mean `done`"),
        (["--labels", "l.csv", "--max-drop", "done.ndr=1"], "done.ndr=0.05"),
        (["--labels", "missing.csv"], "no such file"),
        (["--labels", "l.csv", "--out", "l.csv"], "l.csv"),
    ],
)
def test_a_slip_is_refused_before_any_call(cli, server, labels, flags, message):
    graphs = write("old.yaml", POLITE_AND_DONE), write("new.yaml", STRICT)
    done = cli("diff", *graphs, "--conversations", write_conversations("c.jsonl", CHATS), *on(server), *flags)
    assert (done.status, server.requests) == (2, [])
    assert message in done.stderr


def test_labels_are_left_out_where_the_transcript_changed(cli, run, labels):
    run(POLITE_AND_DONE)
    run(POLITE_AND_DONE, [chat("c0", agent="not-done"), *CHATS[1:]])
    done = cli("diff", "latest~1", "latest", "--labels", labels, "--json")
    assert (done.data["labelled"], done.data["fidelity"]["done"]["broken"]) == (39, 0)
    assert "transcript differs" in done.stderr
    assert cli("diff", "latest~1", "latest", "--labels", write("x.csv", "id,done\nc0,yes\n")).status == 2


@pytest.mark.parametrize(
    ("graphs", "side"), [((POLITE_AND_DONE, EXTRA), "new"), ((EXTRA, POLITE_AND_DONE), "old")]
)
def test_a_judge_that_one_side_has_gets_its_ndr_and_no_change(on_table, graphs, side):
    rows = "id,polite,done,brief\na,yes,yes,yes\nb,yes,no,no\n"
    done = on_table(*graphs, rows, "id,brief\na,yes\nb,no\n", "--json")
    change = done.data["fidelity"]["brief"]
    assert (change[side], change["only"], change["delta"], change["interval"]) == (1, side, None, None)
    assert "not used" not in done.stderr


def test_a_renamed_judge_is_matched_under_either_name(on_table):
    renamed = POLITE_AND_DONE.replace("done:", "over:").replace("when: done", "when: over")
    rows = "id,polite,done,over\na,yes,yes,yes\nb,yes,no,no\n"
    for column in ("done", "over"):
        found = on_table(POLITE_AND_DONE, renamed, rows, f"id,{column}\na,yes\nb,no\n", "--json").data[
            "fidelity"
        ]
        assert {name: (one["old"], one["new"]) for name, one in found.items()} == {"over": (1, 1)}


def test_counting_only_major_defects_is_scored_against_each_graphs_reading(on_table):
    old = POLITE_AND_DONE.replace("level: L3", "severity: true")
    new = old.replace("severity: true", "severity: true, counts: major")
    header = "id,polite,polite.severity,done\na,yes,,yes\nb,no,major,yes\n"
    done = on_table(old, new, header + "c,yes,,yes\n", header + "c,no,minor,yes\n", "--json")
    change = done.data["fidelity"]["polite"]
    assert (change["old"], change["new"], change["fixed_ids"], change["reading"]) == (
        0.5,
        1,
        ["c"],
        "unclear",
    )
    assert "read the labels differently" in done.stderr


def test_a_table_cannot_pass_a_gate_for_an_edited_judge(on_table):
    rows = "id,polite,done\n" + "".join(f"c{n},yes,{n < 20}\n" for n in range(40))
    statuses = [
        on_table(POLITE_AND_DONE, new, rows, rows, "--max-drop", "done.ndr=0.5").status
        for new in (POLITE_AND_DONE, STRICT)
    ]
    assert statuses == [0, 1]


def test_the_project_files_limit_on_ndr_is_tried_only_with_labels(cli, on_table):
    write("graph-engine.yaml", "max_drop: {done.ndr: 0.01}")
    rows = "id,polite,done\na,yes,yes\nb,yes,no\n"
    assert on_table(POLITE_AND_DONE, POLITE_AND_DONE, rows, rows).status == 1
    done = cli("diff", "old.yaml", "new.yaml", "--verdicts", "v.csv")
    assert done.status == 0
    assert "`done.ndr` was not tried" in done.stderr
