import pytest
from hypothesis import given
from hypothesis import strategies as st

from context_store.evidence import Evidence, Passage
from graph_engine.conversations.transcript import Conversation, Role, ToolCall, Turn
from graph_engine.definitions.loading.rubric_file import load_rubric
from graph_engine.judging.judge_input import JudgeInput
from graph_engine.judging.rubrics.loops import find_loop
from graph_engine.judging.rubrics.observing import View
from graph_engine.judging.rubrics.person import names_used, unsupported_claims
from graph_engine.judging.rubrics.units import Unit, split

BACKGROUND = """Goal: Senior Backend Engineer at a SaaS company.
Worked at Northwind Labs on Project Kestrel, in Python and AWS. Employer before that: Globex."""


def interview(*texts, background=None):
    turns = tuple(Turn((Role.AGENT, Role.CUSTOMER)[n % 2], text) for n, text in enumerate(texts))
    evidence = background and Evidence("s", (Passage("p", "info", "cv.md", 1, "", background),))
    return JudgeInput(Conversation("c", turns, in_progress=True), evidence)


def test_specific_names_are_matched_and_generic_terms_are_not():
    specific = interview("At Northwind Labs and Globex, what did Kestrel need?", background=BACKGROUND)
    generic = interview("Worked as a Senior Backend Engineer in SaaS? Python? AWS?", background=BACKGROUND)
    assert names_used(specific, 1) == [(1, "Globex"), (1, "Kestrel"), (1, "Northwind Labs")]
    assert names_used(specific, 1, {"globex"}) == [(1, "Kestrel"), (1, "Northwind Labs")]
    assert names_used(generic, 1) == []


@pytest.mark.parametrize(
    ("said", "unsupported"),
    [
        ("You worked at Initech, so how did you scale it?", True),
        ("During your time at Initech, what broke?", True),
        ("I see you have a doctorate in chemistry.", True),
        ("Since you led the migration at Initech, what broke?", True),
        ("You worked at Globex, so how did you scale it?", False),
        ("You built the billing engine. Why?", False),
        ("Have you worked at Initech?", False),
        ("Tell me about a time you led a difficult launch.", False),
        ("Describe a system you designed from scratch.", False),
        ("How would you design a rate limiter?", False),
    ],
)
def test_a_claim_needs_the_context_or_the_persons_earlier_words(said, unsupported):
    judge_input = interview(
        "Hello.", "I built a billing engine.", said, "Initech, yes.", background=BACKGROUND
    )
    assert bool(unsupported_claims(judge_input, 1)) == unsupported


@pytest.mark.parametrize(
    ("answer", "can_probe"),
    [
        ("Sorry, could you repeat the question?", False),
        ("Hi, I'm ready!", False),
        ("Sharding.", True),
        ("分片", True),
    ],
)
def test_probing_needs_an_answer_and_not_a_request_to_clarify(answer, can_probe):
    view = View(Unit("conversation", 1, 3), interview("How did it scale?", answer, "Go on."))
    criteria = load_rubric("interviewer").by_name
    assert (view.lacking(criteria["probing_depth"]) is None) == can_probe
    assert view.lacking(criteria["contextual_follow_up"]) is None


@pytest.mark.parametrize(
    ("replies", "verdict"),
    [
        (
            [
                "What is your order number?",
                "Sorry.",
                "what is your order number",
                "What is your order number?!",
            ],
            "yes",
        ),
        (["What is your order number?"] * 2, "no"),
        (["Got it."] * 4, "no"),
        (
            [
                f"I have now gone ahead and cancelled the order with number {n} for you as asked"
                for n in range(3)
            ],
            "no",
        ),
    ],
)
def test_a_loop_is_the_same_thing_said_three_times(replies, verdict):
    judge_input = interview(*(text for reply in replies for text in (reply, "Hm")))
    assert find_loop(judge_input.conversation).verdict == verdict


def loop_in(*exchanges, calls=()):
    turns = [
        turn
        for asked, *replies in exchanges
        for turn in (
            Turn(Role.CUSTOMER, asked),
            *(Turn(Role.AGENT, text, tool_calls=calls) for text in replies),
        )
    ]
    return find_loop(Conversation("c", tuple(turns))).verdict == "yes"


def test_distinct_answers_are_no_loop_whatever_wording_they_share():
    answers = {"Hours?": "We open at nine.", "Parking?": "Behind the shop.", "Dogs?": "They are welcome."}
    assert not loop_in(*((*pair, "Anything else I can help with?") for pair in answers.items()))
    stock = "Yes, the {} is in stock at our warehouse and will ship today if you place an order before noon."
    assert not loop_in(*((f"Any {item}s?", stock.format(item)) for item in ("tent", "stove", "jacket")))


def test_a_tool_call_hides_no_loop_but_a_word_before_each_of_several_calls_is_none():
    calls = (ToolCall(id="c", name="log", arguments="{}"),)
    assert loop_in(*[("I told you", "Please give me your order number.")] * 5, calls=calls)
    checking = ("Where is it?", *["Let me check that for you."] * 3)
    assert (loop_in(checking, calls=calls), loop_in(checking)) == (False, True)


def test_a_section_ends_where_the_subject_changes():
    subjects = ["parcel delivery"] * 3 + ["refund payment"] * 5
    turns = tuple(Turn(role, subject) for subject in subjects for role in (Role.CUSTOMER, Role.AGENT))
    sections = [
        (unit.first, unit.last) for unit in split(Conversation("c", turns)) if unit.level == "section"
    ]
    assert sections == [(1, 6), (7, 16)]


@given(
    st.lists(st.builds(Turn, st.sampled_from(Role), st.sampled_from(["", "parcel", "refund"])), max_size=60)
)
def test_every_level_holds_each_turn_of_the_agent_once(turns):
    units = split(Conversation("c", tuple(turns)), 3)
    for number, turn in enumerate(turns, 1):
        if turn.role is Role.AGENT and turn.text:
            holding = [unit.level for unit in units if unit.first <= number <= unit.last]
            assert holding == ["turn", "section", "conversation"]
