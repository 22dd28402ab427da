import pytest

from graph_engine.improving.private_text import PrivateText
from tests.support.improving import labelled

SAID = [
    "Hello, this is Priya Raman. My teapot arrived in pieces and I want it replaced.",
    "my name is tomasz wolny, booking ZK4R9Q, and you charged me 243.17 twice",
    "Okafor's parcel never came. This is utterly ridiculous!",
    '{"city": "Leicester", "user": "mia_li_3668"}',
    "我的茶壶送到的时候已经碎了",
]
PRIVATE = PrivateText([labelled(n, True, text=text) for n, text in enumerate(SAID)], "Answer yes or no.")
GENERAL = "Answer No if a parcel never came and the agent does NOT act within 24 hours."


@pytest.mark.parametrize(
    "sentence",
    [
        "Priya was right to complain.",
        "Treat raman as a failure.",
        "Customers like Tomasz need care.",
        "Okafor had no help.",
        "Deliveries to Leicester count.",
        "See zk4r9q for an instance.",
        "A charge of $243.17 is wrong.",
        "The user mia_li_3668 is one.",
        "Write to someone@example.com about it.",
        "Say no when the teapot arrived in\npieces and so on.",
        'Phrases like "is utterly ridiculous" show anger.',
        "比如茶壶送到的时候。",
    ],
)
def test_a_sentence_with_a_customers_words_or_details_is_removed(sentence):
    assert PRIVATE.removed_from(f"{GENERAL} {sentence} Be fair.") == (f"{GENERAL} Be fair.", 1)


def test_a_copy_cannot_be_spread_over_short_sentences():
    kept, _ = PRIVATE.removed_from("My teapot. Arrived in. Pieces and. Be fair.")
    assert kept == "My teapot. Arrived in. Be fair."


def test_a_general_guideline_keeps_its_layout():
    guideline = f"{GENERAL}\n\n1. Check the charge.\n2. Check the booking:\n- its date\n- its name"
    assert PRIVATE.removed_from(guideline) == (guideline, 0)


def test_what_the_old_guideline_said_may_stay():
    private = PrivateText([labelled(0, True, text=SAID[0])], "Ask for Priya Raman.")
    assert private.removed_from("Ask for Priya Raman.") == ("Ask for Priya Raman.", 0)
