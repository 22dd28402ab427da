"""Conversations a second for one assertion, apart from reading and storing them.

python -m tests.benchmarks.assertions [CONVERSATIONS]

Each conversation has ten turns and four calls. The time is the processor's, on one core.
"""

import sys
import time

from graph_engine.conversations.native import from_record
from graph_engine.definitions.assertion import Assertion
from graph_engine.judging.assertions.compiling import compiled
from graph_engine.judging.assertions.deciding import decide_assertion
from graph_engine.judging.judge_input import JudgeInput
from graph_engine.verdict import Verdict
from tests.support.tool_use import calling

TARGET = 5000
FACTS = {"limits": {"refund": 100}}
ASSERTIONS = {
    "a limit": 'calls.filter(c, c.name == "refund").all(c, c.args.amount <= facts.limits.refund)',
    "an order": 'calls.filter(c, c.name == "refund").all(c, '
    'calls.exists(v, v.name == "verify" && v.ok && v.turn < c.turn))',
    "a phrase": 'turns.all(t, t.role != "agent" || !t.text.matches("(?i)guarantee"))',
}


def conversation(number):
    """One in ten breaks every assertion, and so needs a reason."""
    bad = number % 10 == 0
    record = calling(
        f"c{number}",
        ("verify", {"email": f"{number}@example.com"}, "Error: no match" if bad else "verified"),
        ("get_order", {"order": number}, f'{{"order": {number}, "status": "delivered", "total": 80.5}}'),
        ("refund", {"order": number, "amount": 150 if bad else 80.5}, '{"status": "refunded"}'),
        ("send_email", {"template": "refund"}, "sent"),
        agent="I guarantee it." if bad else "Your refund is on its way.",
    )
    return JudgeInput(from_record(record), facts=lambda: FACTS)


def speed(assertion, inputs):
    compiled(assertion)
    start = time.process_time()
    verdicts = [decide_assertion(assertion, one).verdict for one in inputs]
    seconds = time.process_time() - start
    assert verdicts == [Verdict.of(number % 10 != 0) for number in range(len(inputs))]
    return len(inputs) / seconds


def main(count):
    inputs = [conversation(number) for number in range(count)]
    for name, text in ASSERTIONS.items():
        rate = speed(Assertion(text), inputs)
        print(f"{name:9} {rate:,.0f} conversations a second, {rate / TARGET:.1f} times the target")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5000)
