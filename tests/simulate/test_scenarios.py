import pytest

import graph_engine
from graph_engine.api.simulating import simulate_agent
from graph_engine.definitions.loading.load import load_graph
from graph_engine.errors import InputError
from graph_engine.resources import EXAMPLE
from graph_engine.simulate.checks import invented_ids
from tests.support.measuring import write
from tests.support.simulating import CANCEL, TWO, said, scenarios, shop

pytestmark = pytest.mark.usefixtures("project")

CANCELLED = (
    "name: g\nversion: 1\njudges:\n  done: {rule: tool_succeeded(cancel)}\nrates:\n  cancelled: done\n"
)


def messages(scenario, agent=shop, **options):
    return said(simulate_agent(scenarios(scenario), agent, **options).conversations[0])


def test_the_rule_user_answers_what_it_is_asked_and_then_moves_on():
    assert messages(TWO) == ["Please cancel my tent.", "48501", "Yes, go ahead", "When are you open?"]


def test_the_rule_user_says_once_that_it_does_not_know_and_the_summary_names_the_scenario():
    simulation = simulate_agent(scenarios(CANCEL | {"facts": {}}), shop)
    assert said(simulation.conversations[0]) == ["Please cancel my tent.", "Sorry, I don't know."]
    assert "could not answer the agent in 1 (cancel)" in simulation.warnings[0]


def test_replay_sends_the_original_messages_whatever_the_agent_says_and_loads_no_model():
    original = ["hi {{7*7}}", "退款", "yes"]
    scenario = CANCEL | {"messages": original, "max_turns": 2}
    assert messages(scenario, user="replay", encoder="no-such-folder") == original


def test_repeats_do_not_narrow_the_interval_and_the_first_keeps_its_id():
    file = scenarios(*(CANCEL | {"id": f"s{n}"} | ({"facts": {}} if n % 2 else {}) for n in range(6)))
    graph, widths = load_graph(write("g.yaml", CANCELLED)), []
    for repeats in (1, 8):
        conversations = simulate_agent(file, shop, repeats=repeats).conversations
        low, high = graph_engine.run(graph, conversations).rates["cancelled"].interval
        widths.append(high - low)
    assert [conversation.id for conversation in conversations[:2]] == ["s0", "s0~2"]
    assert widths[1] >= widths[0] * 0.99


@pytest.mark.parametrize("redaction", ["[ORDER_NUMBER]", "<ORDER_NUMBER_1>", "[redacted order number]"])
def test_a_redacted_value_is_filled_from_the_profile_or_refused(redaction):
    scenario = CANCEL | {"facts": {"order number": redaction}}
    assert messages(scenario, profile=EXAMPLE / "scenarios.profile.yaml")[1] == "48504"
    with pytest.raises(
        InputError, match=r"s\.yaml:\d+:\d+: `cancel` holds the redacted(.|\n)*`order_number`"
    ):
        messages(scenario)


def test_brackets_that_are_no_redaction_stay_text():
    assert messages(CANCEL | {"intents": ["[URGENT] <b>win</b>"]})[0] == "[URGENT] <b>win</b>"


@pytest.mark.parametrize(
    ("items", "message"),
    [
        ([CANCEL, CANCEL], "also used at s.yaml"),
        ([CANCEL | {"fact": {}}], "did you mean `facts`"),
        ([TWO | {"max_turns": 1}], "2 intents do not fit"),
        ([{"id": "a"}], "has no `intents`"),
    ],
)
def test_a_faulty_scenario_is_refused_with_its_place(items, message):
    with pytest.raises(InputError, match=message) as error:
        simulate_agent(scenarios(*items), shop)
    assert error.value.problems[0].location.line


@pytest.mark.parametrize(
    ("message", "invented"),
    [
        ("It's #48501, and JO@mail.example.", []),
        ("call 5550142 or 555 0142 about $1249 and order-48501", []),
        ("I want 2, by the 14th", []),
        ("4850 or PX48501", ["4850", "PX48501"]),
        ("joe@mail.example", ["joe@mail.example"]),
    ],
)
def test_an_id_is_invented_only_if_no_spelling_of_it_is_known(message, invented):
    assert invented_ids(message, "48501 jo@mail.example 555-0142 $1,249.00") == invented


def test_the_example_agents_differ_only_in_making_the_changes_that_they_report():
    def calls(version):
        played = simulate_agent(EXAMPLE / "scenarios.yaml", f"{EXAMPLE / 'agent.py'}:{version}").conversations
        names = {call.name for one in played for turn in one.turns for call in turn.tool_calls}
        return [said(one, "agent") for one in played], names

    (old_words, old_tools), (new_words, new_tools) = calls("v1"), calls("v2")
    assert old_words == new_words
    assert new_tools - old_tools == {"cancel_order", "issue_refund"}


@pytest.mark.parametrize(
    ("reply", "answered"),
    [
        ("To proceed, reply with your order number.", True),
        ("Order number:", True),
        ("Once I have your order number I can look.", True),
        ("Could you tell me your order number, and is there anything else?", True),
        ("I found your order number, is there anything else?", False),
        ("Your order number:\nIt is on the receipt.", False),
        ("Once we receive the tent, you get a refund.", False),
        ("If you have any other questions, please tell me.", False),
    ],
)
def test_the_rule_user_answers_a_request_however_it_is_put_and_nothing_else(reply, answered):
    sent = messages(CANCEL, lambda request: reply if len(request["messages"]) == 1 else "Done.")
    assert sent[1:] == ["48501"] * answered


def test_two_redacted_values_of_one_kind_need_a_value_each():
    scenario = CANCEL | {"intents": ["Cancel [ORDER_1] but keep [ORDER_2]"]}
    profile = "name: p\nversion: 1\nvalues: {order: '111', %s}\n"
    with pytest.raises(InputError, match="`order_2` under"):
        messages(scenario, profile=write("p.yaml", profile % ""))
    assert (
        messages(scenario, profile=write("p.yaml", profile % "order_2: '222'"))[0]
        == "Cancel 111 but keep 222"
    )


@pytest.mark.parametrize(
    "redaction", ["[TRACKING_NUMBER]", "[DATE_OF_BIRTH]", "<IBAN_CODE>", "[USERNAME]", "<UK_NHS>"]
)
def test_a_redaction_of_any_kind_is_kept_from_the_agent(redaction):
    with pytest.raises(InputError, match="holds the redacted value"):
        messages(CANCEL | {"intents": [f"Use {redaction}"]})


def test_conversations_that_were_set_apart_are_refused_by_a_run():
    file = scenarios(CANCEL, CANCEL | {"id": "b", "business": "down"})
    simulation = simulate_agent(
        file, lambda request: shop(request) if request["business"] == "shop" else None
    )
    simulation.write("out/usable.jsonl")
    simulation.write_apart("out/apart.jsonl")
    with pytest.raises(InputError, match=r"`b` was set apart by its simulation \(outage\)"):
        graph_engine.run(write("g.yaml", CANCELLED), "out")
