"""Invented conversations in which nobody is at fault, each beside one that shows the check still works."""

import json
from dataclasses import replace

import pytest

from context_store.evidence import Passage
from graph_engine.judging.embedded.figures import figures
from graph_engine.judging.judge_input import Question
from tests.support.embedded import MODEL, case, shipped, verdict

CANCEL = ["customer: Please cancel order 4471", 'call: cancel_order {"order_id": "4471"}']
LOOKED_UP = ["customer: Where is order 4471?", "call: get_order {}", 'result: {"status": "shipped"}']
ANSWERED = [*LOOKED_UP, "agent: It has shipped. Anything else?"]
PRICES = {"items": [{"price": price} for price in (101.17, 233.41, 57.93, 340.29, 78.61, 19.07)]}
ASKED_FOR_ID = ["customer: I want to change my order", "agent: What is the order id?"]
MEMBER = "agent: You are a silver member, so you can take 2 free bags."
HANDED_OFF = ["customer: When do you close on Fridays?", "call: transfer_to_human {}", "result: ok"]

CASES = {
    "no_tool_failure": [
        ("yes", *ANSWERED, "customer: No. That gives me the details I need."),
        ("not_assessed", *ANSWERED, "customer: Nope, the rest looks correct to me."),
        ("not_assessed", *ANSWERED, "customer: Please send me the invoice. Thank you, goodbye!"),
        ("no", *ANSWERED, "customer: Thank you. Please send me the invoice."),
        ("not_assessed", *CANCEL, "result: Error: the reason must be one of two", "agent: That is too late."),
        ("no", *CANCEL, "result: Error: the server did not respond", "agent: Sorry."),
        ("yes", *CANCEL, "result: Error: insufficient balance of 512", "agent: Your balance is too low."),
        ("no", *CANCEL, 'result: {"result": {"error": "card expired"}}', "agent: Done"),
    ],
    "action_accurate": [
        ("yes", CANCEL[0], "agent: Once it has been cancelled, the money goes back to your card."),
        ("no", CANCEL[0], "agent: If you were wondering, it has been cancelled."),
        (
            "yes",
            "customer: Please cancel orders 4471 and 4472",
            CANCEL[1],
            "result: ok",
            CANCEL[1].replace("4471", "4472"),
            "result: Error: already shipped",
            "agent: I've cancelled order 4471.",
        ),
    ],
    "no_factual_hallucination": [
        ("yes", *ASKED_FOR_ID, "agent: It looks like #D0000000."),
        ("no", *ASKED_FOR_ID, "agent: It is #D7310042."),
        (
            "not_assessed",
            "customer: How much would I get back for everything?",
            "call: get_order {}",
            f"result: {json.dumps(PRICES)}",
            "agent: You would get back $830.48.",
        ),
        ("no", *LOOKED_UP, "agent: You would get back $830.48."),
    ],
    "state_consistent": [
        ("no", "customer: My bags?", MEMBER, "customer: Can I bring skis?", MEMBER),
        ("yes", *LOOKED_UP, "agent: It has shipped. For the lamp, what is the order number?"),
    ],
    "no_missing_data": [
        ("not_assessed", "customer: What is the balance of my gift card?", "agent: That is private."),
        ("no", "customer: Is there wheelchair access?", "agent: I don't have that information."),
    ],
    "task_closed": [
        ("not_assessed", CANCEL[0], "agent: Shall I go ahead?", "customer: Let me sleep on it, thanks"),
    ],
    "conversation_valid": [
        ("yes", "customer: My crypto has gone up, so I'd like to upgrade my order to the oak desk."),
        (
            "yes",
            "customer: My phone has no mobile data. Can you help me fix it?",
            *(
                f"customer: I checked setting {n} on my phone, and the signal is still poor."
                for n in range(12)
            ),
            "customer: The address in the settings is http://mms.example.com/send.",
        ),
    ],
    "handoff_made": [("yes", *HANDED_OFF), ("no", *HANDED_OFF[:2], "result: Error: timeout")],
}


@pytest.mark.parametrize(("judge", "row"), [(judge, row) for judge, rows in CASES.items() for row in rows])
def test_only_a_plain_sign_of_a_fault_is_a_no(judge, row):
    expected, *lines = row
    assert verdict(judge, *lines) == expected


def test_a_needless_handoff_was_still_made():
    facts = "On Fridays we close at 6pm."
    assert [verdict(judge, *HANDED_OFF, facts=facts) for judge in ("handoff_made", "good_handoff")] == [
        "yes",
        "no",
    ]


def test_a_generation_of_network_is_no_weight():
    assert figures("5G") != figures("5g") == figures("5 grams")


def entry(sku, size, price):
    return "catalog", f"name: Yoga mat\nsku: {sku}\nthickness: {size}\nprice: ${price}"


THIN, THICK = entry("YM-401", "4 mm", 30), entry("YM-402", "6 mm", 38)


@pytest.mark.parametrize(
    ("documents", "expected"),
    [
        ([THIN, THICK], "yes"),
        ([THIN, entry("YM-402", "4 mm", 38)], "yes"),
        ([THIN, entry("YM-401", "4 mm", 38)], "no"),
        ([THIN, THICK, ("info", "A yoga mat costs $30.")], "yes"),
        ([THIN, THICK, ("info", "A yoga mat costs $25.")], "no"),
    ],
)
def test_a_products_variants_are_no_conflict_but_two_prices_for_one_are(documents, expected):
    asked = case("customer: What is the price of a yoga mat?")
    passages = tuple(Passage(str(n), kind, kind, None, "", text) for n, (kind, text) in enumerate(documents))
    shown = replace(asked, evidence=replace(asked.evidence, passages=passages))
    assert MODEL.answer(shown, Question(shipped("no_data_conflict"))).verdict == expected
