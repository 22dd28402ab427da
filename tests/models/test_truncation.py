import pytest

from tests.support.endpoint import YES, Answer, ask, prompt
from tests.support.server import Reply, ScriptedServer, error_reply, prompt_text

# A sentence, and the characters to a token under a tokenizer that is very good at its language.
LANGUAGES = [
    ("Thank you for waiting, the refund has been issued. ", 5.1),
    ("您好，非常感谢您的耐心等待，我们已经为您办理了退款。", 2.2),
    ("お問い合わせいただきありがとうございます。", 5),
    ("ขอบคุณที่ติดต่อเราเราได้คืนเงินให้คุณเรียบร้อยแล้ว", 5),
    ("Здравствуйте, благодарим за обращение. ", 6.5),
    ("आपका धन्यवाद, हमने आपके पैसे वापस कर दिए हैं। ", 4.2),
    ('{"order_id":"W2378156","price":272.33},', 2.6),
]


def of_tokens(tokens, sentence, characters):
    return prompt((sentence * tokens)[: int(tokens * characters)])


def reading(count):
    return Reply(content=YES, usage={"prompt_tokens": count, "completion_tokens": 9})


def ollama(characters, window=4096):
    def script(body):
        tokens = int(len(prompt_text(body)) / characters)
        return reading(tokens if tokens <= window else window // 2 + 2)

    return script


@pytest.mark.parametrize(("sentence", "characters"), LANGUAGES)
def test_a_cut_is_noticed_in_any_language_and_a_whole_prompt_is_never_taken_for_one(sentence, characters):
    with ScriptedServer(ollama(characters)) as server:
        cut = [ask(server.url, of_tokens(size, sentence, characters)) for size in (4100, 30_000)]
        whole = [ask(server.url, of_tokens(size, sentence, characters)) for size in (300, 2025, 2035, 3000)]
    assert [failure.cause for failure in cut] == ["prompt_cut"] * 2
    assert whole == [Answer(**YES)] * 4


def test_a_cut_to_an_unusual_window_is_noticed_once_the_window_is_given():
    with ScriptedServer(lambda body: reading(3000)) as server:
        assert ask(server.url, of_tokens(3100, *LANGUAGES[1]), context_window=3000).cause == "prompt_cut"


def test_a_prompt_that_just_fits_a_server_which_refuses_longer_ones_is_answered():
    asked = of_tokens(2000, *LANGUAGES[0])

    def script(body):
        fits = len(prompt_text(body)) <= len(asked.text)
        return reading(2045) if fits else error_reply(400, type="exceed_context_size_error")

    with ScriptedServer(script) as server:
        assert ask(server.url, asked) == Answer(**YES)
    assert len(server.requests) == 2


def test_a_prompt_that_cannot_fit_the_given_window_is_not_sent():
    with ScriptedServer(lambda body: YES) as server:
        failure = ask(server.url, prompt("word " * 5000), context_window=4096)
    assert (failure.cause, server.requests) == ("too_long", [])


@pytest.mark.parametrize("count", [0, 1, 100])
def test_a_server_that_does_not_count_raises_no_alarm(count):
    with ScriptedServer(lambda body: reading(count)) as server:
        assert ask(server.url, prompt("word " * 5000)) == Answer(**YES)


def test_a_stated_window_with_room_to_spare_overrules_a_count_that_is_not_real():
    long = of_tokens(3000, *LANGUAGES[0])
    with ScriptedServer(lambda body: reading(500)) as server:
        assert "--context-window" in ask(server.url, long).detail
        assert ask(server.url, long, context_window=100_000) == Answer(**YES)
    with ScriptedServer(ollama(5.1, window=2048)) as server:
        assert ask(server.url, long, context_window=100_000).cause == "prompt_cut"
