from pathlib import Path

import pytest

from graph_engine.api.measuring import load_run
from graph_engine.api.storage import open_store
from graph_engine.audits.fidelity.records import record_people
from graph_engine.audits.fidelity.status import audit_status
from graph_engine.report.audits import audit_note
from graph_engine.stats.confusion import confusion
from tests.support.measuring import POLITE_AND_DONE, as_marked, chat, on, write, write_conversations
from tests.support.server import ScriptedServer

AUDIT = ("fidelity", "g.yaml", "--run", "latest", "--labels", "labels.csv")


@pytest.fixture
def judge(cli):
    """Runs 24 conversations, the first `rude` of them judged so. The labels say that 12 are."""
    write("labels.csv", "id,polite\n" + "".join(f"c{n},{n >= 12}\n" for n in range(24)))
    with ScriptedServer(as_marked) as server:

        def run(*flags, rude=10, graph=POLITE_AND_DONE):
            chats = [chat(f"c{n}", "not-polite" if n < rude else "Hello") for n in range(24)]
            files = write("g.yaml", graph), write_conversations("c.jsonl", chats)
            return cli("run", *files, *on(server), *flags, "--json").data["run"]

        yield run


def statuses():
    with open_store() as store:
        return audit_status(store, load_run())


def test_a_run_is_not_audited_until_its_own_labels_correct_it(cli, judge):
    judge()
    assert audit_note(statuses()["politeness"]) == "not audited"
    assert "0.833" in cli(*AUDIT).stdout
    found = statuses()["politeness"]
    assert (found.status, found.corrected, found.method) == ("audited", pytest.approx(0.5), "stratified")


def test_a_rate_that_the_labels_do_not_cover_says_so_and_does_not_ask_for_the_audit_again(cli, judge):
    judge(graph=POLITE_AND_DONE.replace("politeness: polite", "success_rate: polite and done"))
    cli(*AUDIT, "--html", "audit.html")
    assert "cover too little" in audit_note(statuses()["success_rate"])
    assert "checks them against labels" not in Path("audit.html").read_text()


def test_an_audit_carries_over_to_a_run_of_the_same_judges_whatever_else_was_edited(cli, judge):
    first = judge()
    cli(*AUDIT)
    judge(rude=5, graph=POLITE_AND_DONE.replace("Is it done?", "Is it all done?"))
    found = statuses()["politeness"]
    assert (found.status, found.run, found.corrected) == ("carried over", first, pytest.approx(0.75))


@pytest.mark.parametrize(
    ("old", "new", "flags", "change"),
    [
        ("Is it polite?", "Is it very polite?", [], "the judge `polite`"),
        ("politeness: polite", "politeness: polite and done", [], "its logic"),
        ("", "", ["--param", "seed=1"], "the model or prompt of `polite`"),
    ],
)
def test_an_audit_is_stale_once_what_it_measured_changes(cli, judge, old, new, flags, change):
    judge()
    cli(*AUDIT)
    judge(*flags, graph=POLITE_AND_DONE.replace(old, new))
    found = statuses()["politeness"]
    assert (found.status, found.ndr) == ("audit is stale", None)
    assert found.reason.endswith(change)


def test_a_run_cannot_be_audited_as_a_judge_that_it_did_not_ask(cli, judge):
    judge()
    write("g.yaml", POLITE_AND_DONE.replace("Is it polite?", "Is it kind?"))
    finished = cli(*AUDIT)
    assert finished.status == 2 and "did not ask `polite`" in finished.stderr


def test_the_gate_sets_the_exit_status(cli, judge):
    judge()
    limits = ("0.8", "0.9", "politeness=90%", "polit=0.1", "high")
    assert [cli(*AUDIT, "--min-ndr", limit).status for limit in limits] == [0, 1, 1, 2, 2]


def test_history_shows_judges_and_people_and_goes_with_its_run(cli, judge):
    run = judge()
    cli(*AUDIT)
    cli(*AUDIT)
    with open_store() as store:
        record_people(store, run, load_run().graph, {"polite": confusion([1, 0], [1, 0])}, independent=False)
    history = cli("fidelity", "--history", "--json").data["history"]
    ndrs = [(point["labeller"], point["ndr"]) for point in history if point["name"] == "polite"]
    assert ndrs == [("judges", pytest.approx(10 / 12)), ("people", None)]
    assert "not independent" in cli("fidelity", "--history").stdout
    assert cli("runs", "delete", run).status == 0
    assert cli("fidelity", "--history", "--json").data == {"history": []}


def test_labels_made_in_sight_of_the_verdicts_audit_nothing(cli, judge):
    judge()
    assert cli(*AUDIT, "--not-blind", "--min-ndr", "0.1").status == 1
    assert statuses()["politeness"].status == "not audited"
