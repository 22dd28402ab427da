from tests.support.measuring import chat, on, write, write_conversations

GRAPH = """name: g
version: 1
judges:
  worked: no_tool_failure@1
  polite: {question: "Was the agent polite?"}
rates:
  success_rate: worked and polite
"""
UNANSWERED = {"id": "c", "messages": [{"role": "user", "content": "Where is my order?"}]}


def run(cli, graph, *flags):
    conversations = write_conversations("in.jsonl", [chat("a", "When do you open?"), UNANSWERED])
    return " ".join(cli("run", write("g.yaml", graph), conversations, *flags).stdout.split())


def test_an_own_question_is_named_first_with_the_flag_and_the_rate_is_a_ceiling(cli, project):
    shown = run(cli, GRAPH)
    assert shown.startswith(
        "The embedded model cannot read your own questions, so it did not answer `polite`."
    )
    assert "--model NAME" in shown and "succeeded in at most 50.0%" in shown
    assert "could not check `polite` at all" in shown
    cli("report", "latest", "--out", "report.html")
    page = (project / "report.html").read_text()
    assert page.index("cannot read your own") < page.index("in at most 50.0%") < page.index('id="rates"')


def test_an_own_question_is_the_first_warning_in_json_and_is_said_once_without_it(cli):
    run(cli, GRAPH)
    as_json = cli("runs", "show", "--json")
    assert "cannot read your own" in as_json.data["warnings"][0] and "`polite`" in as_json.stderr
    assert cli("runs", "show").stderr == ""


def test_a_rate_of_unknown_meaning_is_given_no_ceiling(cli):
    shown = run(cli, GRAPH.replace("success_rate: worked and polite", "broken: not worked"))
    assert "misses most defects" in shown and "at most" not in shown


def test_an_endpoints_result_has_no_such_headline(cli, server):
    shown = run(cli, GRAPH, *on(server))
    assert "success_rate" in shown and "embedded" not in shown
