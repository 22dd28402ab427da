import pytest

from graph_engine.text.masking import mask


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("mail jo.o'neil+x@mail.example.", "mail [email]."),
        ("mail jo (at) mail.example", "mail [email]"),
        ("I am @jo_neil there", "I am [email] there"),
        ("call +44 (0)20 7946 0958 now", "call [number] now"),
        ("call (555) 010-9999", "call [number]"),
        ("au 06 12 34 56 78", "au [number]"),
        ("电话13800138000谢谢", "电话[number]谢谢"),
        ("card 4111 1111 1111 1111", "card [number]"),
        ("card ending 4242", "card ending [number]"),
        ("has order 9105 shipped", "has order [number] shipped"),
        ("order #512 and AB-20931-X", "order #[number] and [number]"),
        ("booking ZFA04Y", "booking [number]"),
        ("to 12 Elm Tree Road, Apt 4B, please", "to [address], please"),
        ("to 221b baker street, NW1 6XE", "to [address], [address]"),
        ("an Hauptstraße 5", "an [address]"),
        ("Reservation ID: HATHAT", "Reservation ID: [number]"),
        ("my reservation ID is **HATHAT**", "my reservation ID is **[number]**"),
        ("DOB: April 12", "DOB: [date]"),
        ("born on 2021-03-04, date of birth is 3rd May 1985", "born on [date], date of birth is [date]"),
        ("Jo, 1990-04-05", "Jo, [number]"),
        ("555 123 4567: after six", "[number]: after six"),
        ("555 - 123 - 4567", "[number]"),
        ("my number is 555 123 4567", "my number is [number]"),
        ("my number is 06 12 34 56 78", "my number is [number]"),
        ("order 123 456", "order [number]"),
        ("CVV: 123", "CVV: [number]"),
        ("security code is 123", "security code is [number]"),
        ("order no. 482, or order 483", "order no. [number], or order [number]"),
        ("card ending in 2024", "card ending in [number]"),
        ("instagram.com/jo.smith", "[link]"),
        ("at 42 Broadway", "at [address]"),
        ("12 Elm Grove, sw1a 1aa", "[address], [address]"),
        ("en Calle Mayor 12", "en [address]"),
        ("see https://shop.example/o?t=abc.", "see [link]."),
    ],
)
def test_contact_details_and_numbers_are_masked(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "It costs $1,299.00 or 1199 €, 15% off",
        "Open 09:00-17:30, or 9 am to 6 pm",
        "30 days, not 14",
        "Can I order 3 tents?",
        "Can I order 250 pegs?",
        "I want 2 tents any way",
        "the 2024 model in 1500 ml",
        "open on 2026-12-25?",
        "the ps5 1tb",
        "Is a booking on 12 May possible?",
        "The booking is 10:30",
        "2 bags on the way",
        "The 2 stores close at 5",
    ],
)
def test_prices_hours_and_small_figures_stay(text):
    assert mask(text) == text


def test_what_the_business_publishes_stays_but_a_part_of_it_does_not():
    published = "Call 020 7946 0000. Tents cost 12000 yen."
    assert (
        mask("020 7946 0000, 12000 yen, order 2000", published) == "020 7946 0000, 12000 yen, order [number]"
    )


@pytest.mark.parametrize(
    "text",
    [
        "Is the RTX 4090 quiet?",
        "RTX 4090 in stock?",
        "Do you stock CR2032 batteries?",
        "Can I add an LR1130 to my order?",
        "Is item number 77120 waterproof?",
        "Is 48213 waterproof?",
    ],
)
def test_a_business_reads_the_codes_of_products(text):
    assert mask(text, catalogue={"48213"}) == text != mask(text)


@pytest.mark.parametrize(
    "text",
    [
        "Where is order 48213?",
        "My card ends in 48213",
        "Do you have my booking ZFA04Y?",
        "Cancel the ZFA04Y booking",
        "I have a Visa 4242",
        "Do you have 555 010 9999?",
        "Is item 4111 1111 1111 1111 in stock?",
        "Do you have AB-20931-X in my orders?",
        "It is ZZ9876",
        "Is delivery available in Milano 20121?",
    ],
)
def test_a_customers_own_numbers_are_not_taken_for_products(text):
    assert mask(text, catalogue={"48213"}) == mask(text) != text
