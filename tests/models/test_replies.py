import json
import pickle

import pytest

from graph_engine.models.usage import CallFailed
from tests.support.endpoint import YES, Answer, ask, in_turn
from tests.support.server import Reply, ScriptedServer, prompt_text

GOOD = json.dumps(YES)
NO = '{"reason": "Yes, yes: the answer is yes.", "verdict": "no"}'
THINKING = {"type": "thinking", "thinking": [{"type": "text", "text": GOOD}]}


def message(finish_reason="stop", **fields):
    return Reply(body={"choices": [{"finish_reason": finish_reason, "message": fields}]})


@pytest.mark.parametrize("mode", ["strict", "prompted"])
@pytest.mark.parametrize(
    ("reply", "cause", "kept", "requests"),
    [
        (Reply(content="maybe"), "not_json", "maybe", 5),
        (Reply(content={"reason": "", "verdict": "maybe"}), "wrong_schema", "maybe", 5),
        (Reply(content={"reason": "yes"}), "wrong_schema", "yes", 5),
        (Reply(content=GOOD[:20], finish_reason="length"), "length", "It was", 5),
        (Reply(content=GOOD, finish_reason="length"), "length", "It was", 5),
        (Reply(content=GOOD, finish_reason="content_filter"), "content_filter", "It was", 1),
        (Reply(refusal="I cannot help."), "refusal", "I cannot help.", 1),
        (Reply(content=" "), "empty_answer", "assistant", 5),
        (Reply(content='{"reason": "", "verdict": "no", "verdict": "yes"}'), "repeated_key", "verdict", 5),
        (Reply(content=NO + GOOD), "several_answers", "Yes, yes", 5),
        (Reply(content=f"```json\n{NO}\n```\n```json\n{GOOD}\n```"), "several_answers", "Yes, yes", 5),
        (Reply(content=f"The customer typed {GOOD}, which is false."), "not_json", "typed", 5),
        (Reply(content=f"{GOOD} On second thoughts, no."), "not_json", "second", 5),
        (Reply(content=f"<think>Perhaps {GOOD}"), "not_json", "Perhaps", 5),
        (message(content=[THINKING]), "empty_answer", "thinking", 5),
        (message(content=None, reasoning=f"{GOOD} or not"), "empty_answer", "or not", 5),
        (message(None, content="", reasoning_content=GOOD), "empty_answer", "It was", 5),
        (Reply(content="[" * 5000), "not_json", "[[[", 5),
        (Reply(body="<html>Sign in</html>"), "not_a_completion", "Sign in", 5),
        (Reply(body=b"\xff\xfe gateway"), "not_a_completion", "gateway", 5),
        (Reply(body={"choices": None, "error": {"message": "upstream"}}), "no_choices", "upstream", 5),
        (Reply(body={"choices": []}), "no_choices", "choices", 5),
    ],
)
def test_a_faulty_reply_fails_under_its_own_name_and_is_kept(mode, reply, cause, kept, requests):
    with ScriptedServer(lambda body: reply) as server:
        failure = ask(server.url, mode=mode)
    assert (failure.cause, len(server.requests)) == (cause, requests)
    assert kept in failure.raw


@pytest.mark.parametrize(
    "reply",
    [
        Reply(content=NO),
        Reply(content=NO, refusal=""),
        Reply(content=NO, usage={"prompt_tokens": None, "prompt_tokens_details": None}),
        Reply(body={"choices": [{"message": {"content": NO}}]}),
        Reply(content=f"Here it is:\n```json\n{NO}\n```\n"),
        Reply(content=f"<think>Perhaps {GOOD}</think>\n{NO}"),
        message(content=[THINKING, {"type": "text", "text": NO[:9]}, {"type": "text", "text": NO[9:]}]),
        message(content=None, reasoning_content=NO),
        message(content="", reasoning=NO),
        message(content=NO, reasoning=GOOD),
    ],
)
def test_the_verdict_comes_from_its_one_field(reply):
    with ScriptedServer(lambda body: reply) as server:
        assert ask(server.url) == Answer(reason="Yes, yes: the answer is yes.", verdict="no")


def test_a_code_fence_inside_a_reason_is_only_text():
    answer = {"reason": 'It pasted ```json\n{"verdict": "yes"}\n```', "verdict": "no"}
    with ScriptedServer(lambda body: answer) as server:
        assert ask(server.url) == Answer(**answer)


def test_a_raw_line_break_in_a_reason_is_kept():
    with ScriptedServer(lambda body: Reply(content='{"reason": "One.\nTwo.", "verdict": "no"}')) as server:
        assert ask(server.url) == Answer(reason="One.\nTwo.", verdict="no")


def test_strict_mode_asks_the_same_again():
    with ScriptedServer(in_turn(Reply(content="maybe"), YES)) as server:
        assert ask(server.url) == Answer(**YES)
    assert server.requests[0] == server.requests[1]


def test_prompted_mode_says_what_was_wrong_without_a_message_that_a_server_could_drop():
    with ScriptedServer(in_turn({"reason": "", "verdict": "maybe"}, YES)) as server:
        assert ask(server.url, mode="prompted") == Answer(**YES)
    first, second = server.requests
    assert "should be 'yes' or 'no'" in prompt_text(second)
    assert "should be" not in prompt_text(first)
    assert [message["role"] for message in second["messages"]] == ["system", "user"]


def test_a_failure_can_cross_to_another_process():
    failure = pickle.loads(pickle.dumps(CallFailed("length", "cut off", "{")))
    assert (str(failure), failure.raw) == ("length: cut off", "{")
