import pytest

from graph_engine.worklists import meaning
from graph_engine.worklists.meaning import QuestionGrouper
from graph_engine.worklists.questions import question_alone
from graph_engine.worklists.similarity import group_conflicts

GROUPER = QuestionGrouper()


def test_one_question_in_other_words_is_one_group():
    texts = ["Do you offer gift wrapping?", "Can you wrap it as a present?", "Can I get this gift wrapped?"]
    assert GROUPER.group([*texts, "Do you offer gift cards?"]) == [texts, ["Do you offer gift cards?"]]


@pytest.mark.parametrize(
    "texts",
    [
        ["Do you ship to Austria?", "Do you ship to Australia?", "Do you ship to Austria and Germany?"],
        ["do you ship to niger", "do you ship to nigeria"],
        ["Do you stock CR2032 batteries?", "Do you stock CR2025 batteries?"],
        ["Is item 48213 waterproof?", "Is item 48214 waterproof?"],
        ["Do you sell men's sandals?", "Do you sell women's sandals?"],
        ["When do you deliver?", "Where do you deliver?"],
        ["Liefern Sie nach Österreich?", "Liefern Sie nach Australien?"],
    ],
)
@pytest.mark.parametrize("encoder", [True, False])
def test_other_places_and_products_stay_apart(texts, encoder, tmp_path):
    grouper = GROUPER if encoder else QuestionGrouper(tmp_path)
    assert grouper.group(texts) == [[text] for text in texts]


def test_questions_group_without_spaces_and_apart_from_who_asked():
    texts = [
        "你们卖礼品卡吗",
        "请问你们卖礼品卡吗",
        "Tents? jo@one.example",
        "tent? al@two.example",
        "Kayaks?",
    ]
    assert GROUPER.group(texts) == [texts[:2], texts[2:4], texts[4:]]


def test_beyond_the_limit_a_wording_joins_a_common_gap_or_one_with_its_very_words(monkeypatch):
    monkeypatch.setattr(meaning, "MOST_COMPARED", 1)
    texts = ["Do you ship to Austria?", "Kayaks?", "Can you deliver to Austria?", "kayak"]
    assert GROUPER.group(texts) == [texts[::2], texts[1::2]]


def test_conflicts_about_other_places_stay_apart():
    texts = [f"Delivery to {place} costs $4 or $5." for place in ("Austria", "Australia")]
    assert group_conflicts(texts) == [texts[:1], texts[1:]]


@pytest.mark.parametrize(
    ("ask", "alone"),
    [
        ("This is John Smith at Via Roma 12, Milano. Do you ship here?", "Do you ship here?"),
        ("Hi, Jo Bloggs here, do you rent tents? Thanks, Jo", "Do you rent tents?"),
        ("My name is Jo and I need a size chart.", "I need a size chart."),
        ("Ich bin Jo Weber. Liefern Sie nach Wien?", "Liefern Sie nach Wien?"),
        ("I like the Burrow tent. Is it waterproof?", "I like the Burrow tent. Is it waterproof?"),
        ("If it rains, can I cancel?", "If it rains, can I cancel?"),
        ("Find out about gift cards", "Find out about gift cards"),
    ],
)
def test_an_ask_is_cut_down_to_its_question(ask, alone):
    assert question_alone(ask) == alone


def test_an_asterisk_between_figures_does_not_join_them():
    assert question_alone("Hi. Do you print **10*15** photos?") == "Do you print 10×15 photos?"
