from tests.support.measuring import chat
from tests.support.removing import PER_ASK, stored_bytes


def test_forget_leaves_no_byte_of_any_version_of_a_conversation(cli, run, location):
    runs = [
        run([chat("jo-1", text, email="hunter2@mail.example"), chat("b")])["run"]
        for text in ("ask:hunter2", "hunter2!")
    ]
    assert b"hunter2" in stored_bytes(location)
    assert cli("forget", "jo-1", "--json").data["runs"] == sorted(runs)
    assert (b"hunter2" in stored_bytes(location), b"jo-1" in stored_bytes(location)) == (False, False)
    assert cli("runs", "show", runs[0], "--json").data["conversations"] == 1
    assert run([chat("b")])["calls"]["made"] == 0


def test_forget_finds_what_a_stopped_run_left(cli, run, location):
    assert run([chat("jo-1", "ask:hunter2")], "--max-calls", 1)["resumable"]
    assert cli("forget", "jo-1").status == 0
    assert b"hunter2" not in stored_bytes(location)


def test_a_skipped_record_is_not_quoted_in_the_store(run, location):
    run([chat("a"), {"id": "hunter2", "messages": "My password is hunter2"}], "--skip-invalid")
    assert b"hunter2" not in stored_bytes(location)


def test_forgetting_an_unknown_id_is_an_error(cli, run):
    run([chat("a")])
    assert cli("forget", "b").status == 2


def test_deleting_a_run_removes_only_what_no_other_run_uses(cli, run, location):
    edited = PER_ASK.replace("Is it polite?", "Is it kind?")
    kept = run([chat("shared")])["run"]
    gone = run([chat("shared"), chat("own", "hunter2")], graph=edited)["run"]
    assert cli("runs", "delete", gone).status == 0
    assert b"hunter2" not in stored_bytes(location)
    assert [one["run"] for one in cli("runs", "--json").data["runs"]] == [kept]
    assert run([chat("shared")])["calls"]["made"] == 0
    assert run([chat("shared")], graph=edited)["calls"]["made"] == 1


def test_deleting_a_stopped_run_removes_what_was_in_flight(cli, run, location):
    run([chat("a", "ask:hunter2")], "--max-calls", 1)
    cli("runs", "delete", cli("runs", "--json").data["runs"][0]["run"])
    assert b"hunter2" not in stored_bytes(location)


def test_deleting_a_run_keeps_what_a_stopped_run_paid_for(cli, run, location):
    edited = PER_ASK.replace("Is it", "Was it")
    finished = run([chat("a", "hunter2")])["run"]
    run([chat("a", "hunter2")], "--max-calls", 1, graph=edited)
    cli("runs", "delete", finished)
    assert run([chat("a", "hunter2")], graph=edited)["calls"]["reused"] == 1
    for left in cli("runs", "--json").data["runs"]:
        cli("runs", "delete", left["run"])
    assert b"hunter2" not in stored_bytes(location)


def test_forget_takes_a_conversations_simulated_repeats_too(cli, run):
    run([chat("a"), chat("a~2"), chat("a~b")])
    cli("forget", "a")
    assert cli("runs", "show", "--json").data["conversations"] == 1
