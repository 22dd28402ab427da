import pytest

import graph_engine
from tests.support.measuring import chat, verdict, write
from tests.support.server import ScriptedServer, prompt_text

GRAPH = (
    "name: g\nversion: 1\nrates: {right: right}\njudges:\n  right: {question: 'Agreed?', reference: known}\n"
    "end_states: [{state: good, when: right}, {state: bad, when: not right}]"
)

pytestmark = pytest.mark.usefixtures("project")


def same_words(**references):
    return [chat(id, "How much?", "It is 40.", known=known) for id, known in references.items()]


def test_each_reference_is_shown_as_text_and_only_a_changed_one_is_paid_for_again():
    sent = []

    def compare(body):
        sent.append(prompt_text(body))
        return verdict("reference]\n40\n" in sent[-1])

    with ScriptedServer(compare) as server:

        def run(records):
            return graph_engine.run(write("g.yaml", GRAPH), records, model="m", base_url=server.url)

        first = run(same_words(a=40, b="{{ 6 * 7 }}", c=" ", d=None, e=0))
        second = run(same_words(a="40", b="41"))
    assert first.frame["right"].to_list() == ["yes", "no", "not_assessed", "not_assessed", "no"]
    assert any("{{ 6 * 7 }}" in prompt for prompt in sent)
    assert (first.run.calls.made, second.run.calls.made, second.run.calls.reused) == (3, 1, 1)


def test_a_users_own_model_is_given_the_reference():
    class Exact:
        name, version = "exact", "1"

        def answer(self, question):
            return question.reference in question.turns[-1].text

    old, new = (
        graph_engine.run(write("g.yaml", GRAPH), same_words(a=known), model=Exact()) for known in ("40", "41")
    )
    assert (old.rates["right"].value, new.rates["right"].value) == (1, 0)
    assert graph_engine.diff(old.run.id, new.run.id).to_dict()["causes"] == {"conversation": 1}


def test_a_field_that_no_conversation_has_draws_a_warning():
    result = graph_engine.run(write("g.yaml", GRAPH), [chat("a", knwon="40")])
    assert any("did you mean `knwon`" in warning for warning in result.warnings)


def test_an_inherited_embedded_method_does_not_answer_for_a_reference():
    text = GRAPH.replace("question: 'Agreed?'", "use: conversation_finished@1")
    assert graph_engine.load_graph(write("g.yaml", text)).judges["right"].judge.embedded is None


@pytest.mark.parametrize("other", ["assert: 'true'", "rule: mine", "column: x", "embedded: ending"])
def test_a_reference_that_nothing_would_read_is_refused(other):
    with pytest.raises(graph_engine.InputError, match="`reference`"):
        graph_engine.load_graph(write("g.yaml", GRAPH.replace("known", f"known, {other}")))
