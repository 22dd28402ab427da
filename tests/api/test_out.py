from pathlib import Path

import pytest

import graph_engine
from tests.support.grading import MANNERS, by_last_mark, talk
from tests.support.measuring import POLITE_AND_DONE, as_marked, chat, on, write, write_conversations
from tests.support.server import ScriptedServer
from tests.support.simulating import scenarios, shop

VERDICTS = "id,polite,done\na,yes,yes\nb,no,yes\n"


@pytest.fixture
def server(project):
    write("g.yaml", POLITE_AND_DONE)
    write("new.yaml", POLITE_AND_DONE.replace("when: not polite", "when: not polite and not done"))
    write("v.csv", VERDICTS)
    write_conversations("c.jsonl", [chat("a"), chat("b", "not-polite")])
    with ScriptedServer(as_marked) as server:
        yield server


def run(server, **options):
    return graph_engine.run("g.yaml", "c.jsonl", model="scripted", base_url=server.url, **options)


def test_a_run_and_the_same_run_read_back_save_the_table_that_the_command_saves(cli, server):
    run(server, out="run.csv")
    graph_engine.load_run(out=Path("again.csv"))
    cli("run", "g.yaml", "c.jsonl", *on(server), "--out", "command.csv")
    assert "rude" in Path("run.csv").read_text()
    assert Path("run.csv").read_text() == Path("again.csv").read_text() == Path("command.csv").read_text()


def test_aggregate_and_diff_save_their_frames(server):
    result = graph_engine.aggregate("g.yaml", "v.csv", out="states.csv")
    change = graph_engine.diff("g.yaml", "new.yaml", verdicts="v.csv", out="flips.csv")
    assert Path("states.csv").read_text() == result.frame.write_csv()
    assert change.changed == 1 and Path("flips.csv").read_text() == change.frame.write_csv()


def test_scores_are_saved_when_they_are_made_and_when_they_are_read_back(project):
    write("manners.yaml", MANNERS)
    with ScriptedServer(by_last_mark) as server:
        talks = [talk("a", "I am a", "worth 3")]
        graph_engine.score("manners.yaml", talks, model="scripted", base_url=server.url, out="made.csv")
    graph_engine.score(run="latest", out="again.csv")
    assert "tone" in Path("made.csv").read_text()
    assert Path("made.csv").read_text() == Path("again.csv").read_text()


def test_a_simulation_saves_its_conversations(project):
    graph_engine.simulate_agent(scenarios(), shop, out="played.jsonl")
    assert "Please cancel my tent." in Path("played.jsonl").read_text()


def test_a_report_takes_its_path_as_out_too(server):
    result = graph_engine.aggregate("g.yaml", "v.csv")
    assert graph_engine.write_report(result, out="page.html") == [Path("page.html")]
    assert "politeness" in Path("page.html").read_text()
    with pytest.raises(graph_engine.InputError, match="both `path` and `out`"):
        graph_engine.write_report(result, "one.html", out="other.html")


@pytest.mark.parametrize(("out", "message"), [("table.txt", "the ending"), ("./c.jsonl", "is read")])
def test_a_bad_out_is_refused_before_any_call(server, out, message):
    with pytest.raises(graph_engine.InputError, match=message):
        run(server, out=out)
    assert not server.requests


def test_a_diff_does_not_write_over_its_table_of_verdicts(cli, server):
    finished = cli("diff", "g.yaml", "new.yaml", "--verdicts", "v.csv", "--out", "v.csv")
    assert finished.status == 2 and "is read" in finished.stderr
    assert Path("v.csv").read_text() == VERDICTS
