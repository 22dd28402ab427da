"""The whole endpoint path against a real server. What a small model answers is not checked."""

import graph_engine
from tests.support.llama import llama  # noqa: F401
from tests.support.measuring import chat, write

GRAPH = """
name: real
version: 1
judges:
  no_factual_hallucination: no_factual_hallucination@1
  task_closed: task_closed@1
  intent_clear: intent_clear@1
"""


def test_a_real_server_judges_a_conversation_and_refuses_one_too_long_for_it(project, llama):  # noqa: F811
    write("context/shop/faq/hours.md", "We are open from 9am to 5pm, Monday to Friday.")
    records = [
        chat("short", "When do you close on Friday?", "We close at 5pm.", business="shop"),
        chat("long", "hello there " * llama.context_window, business="shop"),
    ]
    options = {
        "model": "local",
        "base_url": llama.url,
        "context": "context",
        "concurrency": 1,
        "timeout": 600,
    }
    options["parameters"] = {"temperature": 0, "max_tokens": 400}
    first = graph_engine.run(write("g.yaml", GRAPH), records, **options)
    long, short = first.frame.select("intent_clear", "no_factual_hallucination", "task_closed").rows()
    assert set(short) <= {"yes", "no"}
    assert (set(long), set(first.run.failures)) == ({"error"}, {"too_long"})
    assert first.run.usage.cached_tokens > 0
    assert graph_engine.run("g.yaml", records[:1], **options).run.calls.made == 0
