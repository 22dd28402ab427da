import itertools

import pytest

import graph_engine
from graph_engine.options.project import resolve
from graph_engine.options.settings import Settings
from tests.support.measuring import POLITE_AND_DONE, chat, question_of, verdict, write, write_conversations
from tests.support.server import ScriptedServer


@pytest.fixture
def files(project):
    return write("g.yaml", POLITE_AND_DONE), write_conversations("c.jsonl", [chat("a", channel="web")])


def two_models(server, rest=""):
    write(
        "graph-engine.yaml",
        f"""
        model: cheap
        models:
          cheap: {{model: small-1, base_url: "{server.url}", price: {{input: 1, output: 2}}}}
          strong:
            model: large-1
            base_url: {server.url}
            api_key_env: STRONG_KEY
            parameters: {{temperature: 0, reasoning_effort: low}}
            price: {{input: 10, output: 20}}
        {rest}
        """,
    )


def asked(server):
    return {question_of(body): body["model"] for body in server.requests}


def test_each_judge_goes_to_its_own_model_with_its_parameters_and_key(files, server, monkeypatch, project):
    monkeypatch.setenv("STRONG_KEY", "sk-very-secret")
    two_models(server, "judges: {done: strong}")
    result = graph_engine.run(*files)
    assert asked(server) == {"Is it polite?": "small-1", "Is it done?": "large-1"}
    [(body, headers)] = [
        pair for pair in zip(server.requests, server.headers, strict=True) if "temperature" in pair[0]
    ]
    assert (body["temperature"], body["reasoning_effort"]) == (0, "low")
    assert headers["Authorization"] == "Bearer sk-very-secret"
    assert {name: model["judges"] for name, model in result.run.models.items()} == {
        "strong": ["done"],
        "cheap": ["polite"],
    }
    assert result.run.usage.cost > 0
    assert all(b"very-secret" not in path.read_bytes() for path in (project / ".graph-engine").iterdir())


def test_a_model_given_by_flag_answers_every_judge(files, server):
    two_models(server, "judges: {done: strong}")
    graph_engine.run(*files, model="cheap")
    assert set(asked(server).values()) == {"small-1"}


def test_a_flag_holds_for_a_named_default_model(files, server):
    two_models(server)
    graph_engine.run(*files, parameters={"seed": "7"})
    assert [body["seed"] for body in server.requests] == [7, 7]


def test_the_file_gives_defaults_and_a_flag_or_the_environment_overrides_them(
    files, server, monkeypatch, project
):
    two_models(server, "by: channel\n        store: team.db")
    assert graph_engine.run(*files).slices[0].values == {"channel": "web"}
    assert graph_engine.run(*files, by="id").slices[0].values == {"id": "a"}
    monkeypatch.setenv("GRAPH_ENGINE_STORE", "mine.db")
    graph_engine.run(*files)
    assert sorted(path.name for path in project.glob("*.db")) == ["mine.db", "team.db"]


def test_trials_vote_and_their_disagreement_is_reported(files):
    votes = itertools.cycle([True, False, False])
    with ScriptedServer(lambda body: verdict("polite" in question_of(body) or next(votes))) as server:
        two_models(server, "judges: {done: {model: cheap, trials: 3}}")
        result = graph_engine.run(*files)
    assert (result.frame["done"][0], result.run.disagreement, result.run.calls.made) == ("no", {"done": 1}, 4)


def test_a_misspelt_model_is_refused_and_a_misspelt_judge_draws_a_warning(files, server):
    two_models(server, "judges: {done: strnog}")
    with pytest.raises(graph_engine.InputError, match="did you mean `strong`"):
        graph_engine.run(*files)
    two_models(server, "judges: {dome: strong}")
    assert "did you mean `done`" in graph_engine.run(*files).warnings[0]


def test_a_fault_in_the_file_is_located(files):
    write("graph-engine.yaml", "sample: 10\nconcurency: 4\n")
    with pytest.raises(graph_engine.InputError, match=r"graph-engine\.yaml:2:1: .*\n.*`concurrency`"):
        graph_engine.run(*files)


def test_a_flag_beats_a_default_that_it_conflicts_with(project):
    write("graph-engine.yaml", "context: facts\nstratify: channel\n")
    settings = resolve(Settings, {"as_of": "started_at"})
    assert (settings.context, settings.as_of, settings.stratify) == (None, "started_at", ())
    assert resolve(Settings, {"sample": 5}).stratify == ("channel",)


def test_the_file_may_end_in_yml_but_there_is_only_one(project):
    write("graph-engine.yml", "sample: 7\n")
    assert resolve(Settings, {}).sample == 7
    write("graph-engine.yaml", "sample: 8\n")
    with pytest.raises(graph_engine.InputError, match="two project files"):
        resolve(Settings, {})


def test_a_gate_for_diffs_is_refused_by_a_run_and_not_ignored(run):
    with pytest.raises(graph_engine.InputError, match="is for `diff`"):
        run([chat("a")], max_drop={"politeness": 0.05})


@pytest.mark.parametrize(
    "command", ["test support_outcomes@3 --judges", "simulate curate latest --out s.yaml"]
)
def test_a_command_without_request_files_calls_no_model_of_a_project_that_sends_nothing(cli, command):
    with ScriptedServer(lambda body: verdict("yes")) as server:
        write("graph-engine.yaml", f"model: offline\nbase_url: {server.url}\nbatch_dir: batch")
        refused = cli(*command.split())
        assert (refused.status, server.requests) == (2, [])
        assert "name it with --model" in refused.stderr
        assert "batch_dir" not in cli(*command.split(), "--model", "offline", "--max-calls", 1).stderr
