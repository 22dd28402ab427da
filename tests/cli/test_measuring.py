import json
import subprocess
import sys

import pytest

from tests.support.measuring import POLITE_AND_DONE, as_marked, chat, on, write, write_conversations
from tests.support.server import Reply, ScriptedServer, prompt_text

HEAVY = {"openai", "instructor", "polars", "sqlalchemy", "alembic", "numpy", "scipy", "onnxruntime", "bm25s"}
CONTRACT = {"conversations", "states", "undecided", "opening", "in_progress", "rates", "assumed"}
HOSTILE = "\x1b[2J\x1b]0;title\x07[bold red]x[/] :smile:"


@pytest.fixture
def run(cli):
    records = [chat("a", channel="web"), chat("b", "not-polite", channel=HOSTILE)]
    files = write("g.yaml", POLITE_AND_DONE), write_conversations("c.jsonl", records)
    with ScriptedServer(as_marked) as server:
        yield lambda *flags: cli("run", *files, *on(server), *flags)


def test_run_and_aggregate_print_the_same_counts_under_the_contracts_keys(cli, run):
    ran = run("--json", "--out", "out.csv").data
    aggregated = cli("aggregate", "g.yaml", "out.csv", "--json").data
    assert {key: ran[key] for key in CONTRACT} == {key: aggregated[key] for key in CONTRACT}
    assert (ran.keys() >= {"run", "calls"}, aggregated.keys() & {"run", "calls"}) == (True, set())
    assert ran["states"] == {"rude": 1, "resolved": 1, "dropped": 0}
    assert ran["rates"]["politeness"].items() >= {"value": 0.5, "bounds": [0.5, 0.5]}.items()
    assert ran["usage"]["input_tokens"] > 0


def test_the_terminal_shows_states_rates_root_causes_and_spending(run):
    lines = [" ".join(line.split()) for line in run("--full").stdout.splitlines()]
    assert {"rude 1 50.0% " + "█" * 12, "politeness 50.0% 9.5% to 90.5% 1 of 2", "L3 polite: no 1"} <= set(
        lines
    )
    assert "Judged by scripted: 4 calls made, 0 reused, 0 failed." in lines


def test_a_cost_says_how_many_requests_it_leaves_out(cli):
    def silent_on_b(body):
        return Reply(content=as_marked(body), usage={} if "with b" in prompt_text(body) else None)

    files = write("g.yaml", POLITE_AND_DONE), write_conversations("c.jsonl", [chat("a"), chat("b")])
    with ScriptedServer(silent_on_b) as server:
        assert cli("run", *files, *on(server), "--json").data["usage"]["unmetered"] == 2
    assert "Not counted in tokens or cost: 2 requests" in cli("runs", "show", "latest").stdout


def test_escapes_and_markup_print_as_text(cli, run):
    write("context/shop/faq.md", HOSTILE)
    cli("context", "add", "context")
    outputs = [
        run("--by", "channel").stdout,
        run("--weight", "channel").stderr,
        cli("context", "show", "shop").stdout,
    ]
    for output in outputs:
        assert "\x1b" not in output
        assert "[bold red]x[/] :smile:" in output


@pytest.mark.parametrize(
    ("gate", "status"),
    [
        ("--fail-under=politeness=0.5", 0),
        ("--fail-under=politeness=0.6", 1),
        ("--fail-over=politeness=40%", 1),
        ("--fail-under=politeness", 2),
    ],
)
def test_a_gate_sets_the_exit_status(run, gate, status):
    assert run(gate).status == status


def test_an_output_that_cannot_be_written_is_found_before_any_call(cli, run, project):
    assert run("--out", "out.pdf").status == 2
    assert not (project / ".graph-engine").exists()


def test_an_output_never_replaces_the_input(run, project):
    before = (project / "c.jsonl").read_bytes()
    assert (run("--out", project / "c.jsonl").status, (project / "c.jsonl").read_bytes()) == (2, before)


def test_an_error_under_json_is_one_object_with_its_place(cli):
    finished = cli(
        "run", write("g.yaml", POLITE_AND_DONE.replace("when: done", "when: dome")), "c.jsonl", "--json"
    )
    [problem] = finished.data["problems"]
    assert (finished.status, problem["code"], problem["line"]) == (2, "unknown-name", 9)
    assert "did you mean `done`" in finished.stderr


def test_a_graph_that_leaves_verdicts_without_an_end_state_does_not_load(cli):
    finished = cli(
        "aggregate", write("g.yaml", POLITE_AND_DONE.replace('"true"', '"false"')), "t.csv", "--json"
    )
    assert (finished.status, finished.data["problems"][0]["code"]) == (2, "uncovered")


def test_runs_are_named_by_id_prefix_or_age(cli, run):
    first, second = run("--json").data["run"], run("--json").data["run"]
    shown = [cli("runs", "show", name, "--json").data["run"] for name in (first[:10], "latest", "latest~1")]
    assert shown == [first, second, first]
    assert cli("runs", "show", "latest~2").status == 2


def test_convert_writes_the_native_format_whole_or_not_at_all(cli, project):
    write("export.csv", "Ticket ID;Author Role;Body\n007;Visitor;Hello?\n007;Bot;Hi.\n")
    assert cli("convert", "export.csv", "--out", "ok.jsonl", "--business", "shop").status == 0
    record = json.loads((project / "ok.jsonl").read_text())
    assert (record["id"], record["business"], record["tools_recorded"]) == ("007", "shop", False)
    write_conversations("bad.jsonl", [chat("a"), {"id": "b", "messages": []}])
    assert (cli("convert", "bad.jsonl", "--out", "no.jsonl").status, list(project.glob("*no.jsonl"))) == (
        2,
        [],
    )
    assert cli("convert", "bad.jsonl", "--out", "no.jsonl", "--skip-invalid", "--json").data["left_out"] == {
        "invalid": 1
    }


def test_context_add_log_show_and_diff_follow_a_price_change(cli):
    for day, price in (("2026-03-02", "$4"), ("2026-03-04", "$5"), ("2026-03-05", "$5")):
        write("context/shop/catalog/tea.txt", f"Tea is {price}.")
        added = cli("context", "add", "context", "--valid-from", day, "--json").data
    assert added["changed"] == []
    old, new = cli("context", "log", "shop", "--json").data["snapshots"]
    assert (old["valid_from"][:10], new["valid_from"][:10]) == ("2026-03-02", "2026-03-04")
    assert "Tea is $4." in cli("context", "show", "shop", "--as-of", "2026-03-03").stdout
    assert "Tea is $4." in cli("context", "show", old["id"][:12]).stdout
    assert "-Tea is $4.\n+Tea is $5." in cli("context", "diff", "shop").stdout
    assert cli("context", "show", "shop", "--as-of", "2026-03-01").status == 2
    assert "did you mean `shop`" in cli("context", "log", "shoop").stderr


def test_help_imports_no_model_table_or_database_library():
    finished = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "graph_engine", "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}
    assert (finished.returncode, "typer" in imported, imported & HEAVY) == (0, True, set())


def test_a_run_says_whether_its_rates_are_audited(cli, run):
    assert "not audited" in run().stdout
    cli("fidelity", "g.yaml", "--run", "latest", "--labels", write("l.csv", "id,polite\na,yes\nb,no\n"))
    assert cli("runs", "show", "--json").data["audits"]["politeness"]["status"] == "audited"
    assert run("--json").data["audits"]["politeness"]["status"] == "carried over"
    assert "audit is stale" in run("--param", "seed=1").stdout
