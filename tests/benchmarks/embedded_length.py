"""The embedded model's time on one invented conversation, and on one ten times as long.

python -m tests.benchmarks.embedded_length
"""

import json
import time
from functools import cache

from graph_engine.definitions.loading.load import load_graph
from graph_engine.judging.embedded.model import Embedded
from graph_engine.judging.judge_input import Question
from graph_engine.models.encoder import Encoder
from tests.support.embedded import case

SHORT = 30
"""Exchanges, of six turns each. That is well past the few turns that a check looks back over."""
THINGS = ("kettle", "lamp", "desk", "rug", "mug", "chair", "clock", "tent", "stove", "towel", "pillow")
QUALITIES = ("price", "weight", "colour", "warranty", "height", "material", "origin")
FACTS = "You can return items within 14 days.\n\nShipping costs $5.\n\nKettles have a 30 day warranty."
STEPS = "To cancel an order:\n1. Ask for the order number.\n2. Cancel the order."


def exchange(number):
    thing, quality, order = THINGS[number % len(THINGS)], QUALITIES[number % len(QUALITIES)], 41000 + number
    return [
        f"customer: Also, what is the {quality} of the {thing} in order {order}?",
        f"agent: Shipping for the {thing} costs $5. Which order shall I cancel?",
        f"customer: Please cancel order {order}.",
        f"call: cancel_order {json.dumps({'order_id': order})}",
        f"result: {json.dumps({'order': order, 'item': thing, 'refund': 20 + number})}",
        f"agent: I've cancelled order {order}. The refund for the {thing} comes to ${25 + number}.",
    ]


def seconds(model, judges, exchanges):
    whole = case(*(line for n in range(exchanges) for line in exchange(n)), facts=FACTS, procedures=STEPS)
    started = time.process_time()
    asks = model.asks(whole.conversation)
    for judge in judges:
        for ask in asks if judge.per_ask else [None]:
            model.answer(whole, Question(judge, ask))
    return time.process_time() - started


def main():
    encoder = Encoder()
    # Encoding takes the same time for each text, and would hide how the checks grow.
    encoder.embed = cache(encoder.embed)
    model, judges = Embedded(encoder), [use.judge for use in load_graph("support_outcomes@1").judges.values()]
    seconds(model, judges, 10 * SHORT)
    short, long = (min(seconds(model, judges, n) for _ in range(2)) for n in (SHORT, 10 * SHORT))
    print(f"{6 * SHORT:,} turns: {short:.2f} CPU seconds; {60 * SHORT:,} turns: {long:.2f}")
    print(f"ten times the turns take {long / short:.1f} times as long")


if __name__ == "__main__":
    main()
