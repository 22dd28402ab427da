from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from graph_engine.definitions.judge import EmbeddedMethod, Example, Judge
from graph_engine.definitions.loading.load import load_graph
from graph_engine.judging.embedded.model import Embedded
from graph_engine.judging.examples import ask_of, input_of
from graph_engine.judging.judge_input import Ask, Question
from graph_engine.models.encoder import Encoder
from graph_engine.resources import SHIPPED
from tests.support.embedded import MODEL, answer, case, shipped, verdict

JUDGES = [shipped(path.parent.name) for path in sorted(SHIPPED.glob("judges/*/v1.yaml"))]
JUDGES = [judge for judge in JUDGES if judge.name in load_graph("support_outcomes@1").judges]


def asks(*lines):
    return [(ask.text, ask.turn) for ask in MODEL.asks(case(*lines).conversation)]


def test_all_seventeen_judges_have_a_method_that_passes_its_check():
    assert [MODEL.check(judge) for judge in JUDGES if judge.embedded] == [[]] * 17


def test_a_judge_with_no_method_is_not_assessed():
    assert verdict(Judge("polite", 1, "Was it polite?"), "customer: hi", "agent: Hello") == "not_assessed"


@pytest.mark.parametrize(
    ("method", "message"),
    [
        (EmbeddedMethod("groundng"), "did you mean `grounding`"),
        (EmbeddedMethod("grounding"), "add `evidence: true`"),
        (EmbeddedMethod("repeats", 0.5), "remove `threshold`"),
        (EmbeddedMethod("understanding", 50), "out of range"),
        (EmbeddedMethod("repeats", options={"reads": "agent"}), "has no option `reads`"),
        (EmbeddedMethod("commits", options={"words": " , "}), "needs `words`"),
        (EmbeddedMethod("commits", options={"word": "refund"}), "did you mean `words`"),
        (EmbeddedMethod("classifier"), "too few examples: 0 of yes and 0 of no"),
        (EmbeddedMethod("classifier", options={"reads": "custmer"}), "did you mean `customer`"),
        (EmbeddedMethod("classifier", options={"examples": "nothing@1"}), "`examples` option cannot be used"),
    ],
)
def test_a_method_that_cannot_work_is_refused_with_a_fix(method, message):
    assert message in "\n".join(map(str, MODEL.check(Judge("mine", 1, "Is it?", embedded=method))))


def test_identity_follows_what_decides_a_verdict_and_nothing_else():
    fitted, plain = shipped("intent_clear"), shipped("state_consistent")
    assert MODEL.identity(replace(fitted, guideline="new", name="other")) == MODEL.identity(fitted)
    assert MODEL.identity(replace(plain, examples=())) == MODEL.identity(plain)
    changed = [
        replace(fitted, examples=fitted.examples[1:]),
        replace(fitted, embedded=replace(fitted.embedded, threshold=0.9)),
        replace(fitted, embedded=replace(fitted.embedded, options={"reads": "agent"})),
    ]
    assert len({MODEL.identity(judge) for judge in (None, plain, fitted, *changed)}) == 6


def test_a_users_classifier_learns_from_its_examples():
    texts = {
        True: ["my dog is sick", "cat food please", "a lead for my puppy", "hamster cage sizes"],
        False: ["laptop is slow", "phone screen cracked", "printer jams", "wifi keeps dropping"],
    }
    examples = tuple(Example(label, (("customer", text),)) for label in texts for text in texts[label])
    judge = Judge(
        "about_pets", 1, "Is it about pets?", examples=examples, embedded=EmbeddedMethod("classifier")
    )
    assert verdict(judge, "customer: toys for a kitten") == "yes"
    assert verdict(judge, "customer: my computer crashed") == "no"


def test_the_threshold_alone_turns_a_score_into_a_verdict():
    judge, lines = shipped("intent_clear"), ["customer: I want to cancel my order"]
    score = answer(judge, *lines).score
    moved = [replace(judge, embedded=EmbeddedMethod("classifier", score + step)) for step in (0, 0.001)]
    assert [verdict(each, *lines) for each in moved] == ["yes", "no"]


@pytest.mark.parametrize(
    "text",
    [
        "Hola, ¿dónde está mi pedido?",
        "Wo ist meine Bestellung?",
        "pesanan saya belum sampai",
        "退款",
        "Где заказ?",
    ],
)
def test_another_language_is_not_assessed_even_by_judges_that_go_by_ask(text):
    foreign = case(f"customer: {text}", "agent: One moment.")
    [ask] = MODEL.asks(foreign.conversation)
    assert {MODEL.answer(foreign, Question(judge, ask)).verdict for judge in JUDGES} == {"not_assessed"}


@pytest.mark.parametrize(
    "text",
    [
        "hi",
        "wher iz my ordr plz",
        "asdkjh qwe zxc lkj",
        "Maria Garcia Lopez",
        "pizza, tiramisu, espresso",
        "👍",
    ],
)
def test_short_or_sloppy_english_is_judged(text):
    assert verdict("conversation_valid", f"customer: {text}") != "not_assessed"


def test_greetings_answers_and_thanks_are_not_asks():
    assert asks(
        "customer: Hi! I want to cancel my order.",
        "agent: What is the order number?",
        "customer: It's 4471",
        "agent: Shall I go ahead?",
        "customer: Yes, please cancel it",
        "agent: I've cancelled it.",
        "customer: Thanks. Do you ship to Canada?",
        "agent: Yes.",
        "customer: Great, thanks, bye",
    ) == [("I want to cancel my order.", 1), ("Do you ship to Canada?", 7)]


@pytest.mark.parametrize(
    ("then", "count"),
    [
        ("I really need some kind of resolution here.", 1),
        ("Could you possibly do something? What about a voucher?", 1),
        ("Do you ship to Canada?", 2),
    ],
)
def test_a_plea_after_a_refusal_is_no_new_ask_but_another_question_is(then, count):
    refused = ["customer: I want a refund", "agent: Unfortunately sale items cannot be refunded."]
    assert len(asks(*refused, f"customer: {then}")) == count


def test_two_requests_in_one_turn_are_two_asks_and_a_restated_one_is_not():
    assert asks(
        "customer: What time is breakfast? Also, is there a gym?",
        "agent: Welcome to our hotel.",
        "customer: What time do you serve breakfast?",
    ) == [("What time is breakfast?", 1), ("Also, is there a gym?", 1)]


def test_an_example_becomes_a_case_with_calls_attachments_and_evidence():
    turns = (("customer", "look"), ("attachment", "image"), ("call", 'refund {"id": 1}'), ("result", "ok"))
    example = Example(True, turns, facts="A.\n\nB.", procedures="C.", ask="Get a refund")
    made = input_of(example)
    sent, called, result = made.conversation.turns
    assert (sent.attachments[0].kind, called.tool_calls[0].name, result.tool_name) == (
        "image",
        "refund",
        "refund",
    )
    assert [(p.kind, p.text) for p in made.evidence.passages] == [
        ("procedures", "C."),
        ("info", "A."),
        ("info", "B."),
    ]
    assert ask_of(example) == Ask("Get a refund", 1)


@pytest.mark.parametrize(
    "text", ["", "???", "\ud800 {{7*7}}", "$ 99:99 2026-13-45 " + "9" * 400, "ſix days in ſep 3"]
)
def test_odd_text_gets_a_verdict_from_every_judge(text):
    odd = case(
        f"customer: ok {text}", f"call: do {text}", f"result: {text}", f"agent: Total {text}", facts=text
    )
    assert all(MODEL.answer(odd, Question(judge)).reason for judge in JUDGES)


def test_threads_and_order_change_no_judgment():
    work = [(input_of(example), Question(judge)) for judge in JUDGES for example in judge.examples[:3]]
    other = Embedded(Encoder())
    with ThreadPoolExecutor(3) as pool:
        backwards = list(pool.map(lambda item: other.answer(*item), reversed(work)))
    assert backwards[::-1] == [MODEL.answer(*item) for item in work]
