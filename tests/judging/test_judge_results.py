import json

import pytest

from graph_engine.judging.judge_input import Ask
from graph_engine.judging.judge_result import Answer, conclude, dump_judge_result, restore_judge_result
from graph_engine.verdict import Judgment, Severity, Verdict


def answers(*votes_by_ask):
    return [
        Answer(
            f"key-{n}-{trial}", "model", Judgment(Verdict(vote), f"{vote} on {n}", (2,)), Ask(f"ask {n}", 1)
        )
        for n, votes in enumerate(votes_by_ask)
        for trial, vote in enumerate(votes.split())
    ]


@pytest.mark.parametrize(
    ("asks", "expected"),
    [
        ((), "not_applicable"),
        (("yes", "yes"), "yes"),
        (("yes", "no"), "no"),
        (("error", "no"), "no"),
        (("yes", "error"), "error"),
        (("yes", "not_assessed"), "not_assessed"),
        (("not_assessed", "error"), "error"),
    ],
)
def test_a_per_ask_verdict_is_the_and_of_its_asks(asks, expected):
    assert conclude(answers(*asks)).judgment.verdict == expected


@pytest.mark.parametrize(
    ("votes", "expected", "disputed"),
    [
        ("yes yes no", "yes", True),
        ("no no no", "no", False),
        ("no error no", "no", False),
        ("yes error no", "error", True),
        ("yes error error", "error", False),
        ("yes not_assessed no", "not_assessed", True),
    ],
)
def test_a_vote_needs_a_majority_of_all_who_were_asked(votes, expected, disputed):
    judge_result = conclude(answers(votes))
    assert (judge_result.judgment.verdict, judge_result.disputed) == (expected, disputed)


def test_the_reason_quotes_only_the_asks_at_fault():
    judgment = conclude(answers("yes", "no")).judgment
    assert (judgment.reason, judgment.turns) == ("“ask 1”: no on 1", (1, 2))


def test_a_judge_result_comes_back_from_json_as_it_was():
    judge_result = conclude(answers("yes no yes", "error no no"), "asks-key")
    assert restore_judge_result(json.loads(json.dumps(dump_judge_result(judge_result)))) == judge_result


@pytest.mark.parametrize(
    ("asks", "expected"),
    [
        (("major minor yes",), "minor"),
        (("major major yes",), "no"),
        (("minor yes yes",), "yes"),
        (("minor error minor",), "minor"),
        (("major error minor",), "error"),
        (("minor", "major", "yes"), "no"),
        (("minor", "yes"), "minor"),
        (("minor", "error"), "error"),
        (("major", "error"), "no"),
    ],
)
def test_a_severity_is_the_middle_vote_and_the_worst_ask_and_no_failed_call_tips_it(asks, expected):
    def judgment(word):
        return Judgment(Verdict.NO, severity=Severity(word)) if word[0] == "m" else Judgment(Verdict(word))

    given = [
        Answer("key", "model", judgment(w), Ask(f"{n}", 1)) for n, ask in enumerate(asks) for w in ask.split()
    ]
    restored = restore_judge_result(json.loads(json.dumps(dump_judge_result(conclude(given)))))
    assert restored.judgment.verdict_or_minor == expected
