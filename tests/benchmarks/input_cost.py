"""The input cost of `support_outcomes` on `airline` at list prices, over one uncached prompt a judge.

python -m tests.benchmarks.input_cost
"""

import tempfile
from functools import cache, partial
from random import Random

import graph_engine
from graph_engine.errors import BatchPending
from graph_engine.models.caching import shortest_prefix
from graph_engine.models.prices import Pricer
from graph_engine.models.settings import EndpointSettings
from tests.benchmarks.rig import AIRLINE, NO_DATA
from tests.support.batches import requests_in, results_for, save_results
from tests.support.measuring import question_of, verdict, wants_asks
from tests.support.prefixes import Biller
from tests.support.server import prompt_text

MODELS = {
    "gpt-6-sol": "openai",
    "gpt-6.2-sol": "openai",
    "gpt-5.5": "openai",
    "claude-sonnet-5": "anthropic",
    "claude-sonnet-5-5": "anthropic",
    "gemini-4-hydrogen": "google",
}
"""All are priced on the requests of the first, whose cache points mark the prefixes that any could cache."""


def script(body):
    if not wants_asks(body):
        return verdict(True)
    count = Random(prompt_text(body)).randint(1, 3)
    return {"asks": [{"text": f"Ask {number}", "turn": 1} for number in range(count)]}


def rounds_of(graph):
    """The bodies that each round of a batch would send."""
    rounds = []
    with tempfile.TemporaryDirectory() as scratch:
        options = {"model": "gpt-6-sol", "store": f"{scratch}/store.db", "batch_dir": f"{scratch}/batch"}
        while True:
            try:
                graph_engine.run(
                    graph, AIRLINE / "conversations.jsonl", context=AIRLINE / "context", **options
                )
            except BatchPending as waiting:
                rounds.append([request["body"] for request in requests_in(waiting.requests)])
                save_results(options["batch_dir"], results_for(waiting.requests, script))
            else:
                return rounds


def usages(rounds, shortest, hits=1.0):
    """No cache lasts from one round to the next. A request finds what it holds with the chance `hits`."""
    chance, found = Random(0), []
    for bodies in rounds:
        biller = Biller(shortest)
        for body in bodies:
            found.append((biller if chance.random() < hits else Biller(shortest)).usage(body))
            biller.hold(body)
    return found


def input_cost(settings, usages, *, batch):
    pricer = Pricer(settings, batch=batch)
    return sum(pricer.read({"usage": usage | {"completion_tokens": 0}}).cost for usage in usages)


def uncached(bodies):
    return [{"prompt_tokens": Biller().usage(body)["prompt_tokens"]} for body in bodies]


def ways_to_run(rounds, shortest):
    bodies = [body for one in rounds for body in one]
    return {
        "every request, uncached": (uncached(bodies), False),
        "live, cached": (usages([bodies], shortest), False),
        "batch, every repeat cached": (usages(rounds, shortest), True),
        "batch, half of the repeats cached": (usages(rounds, shortest, 0.5), True),
        "batch, no repeat cached": (usages(rounds, shortest, 0), True),
    }


def measure(graph):
    rounds = rounds_of(graph)
    judged = (body for one in rounds for body in one if not wants_asks(body))
    one_each = {(body["messages"][1]["content"][0]["text"], question_of(body)): body for body in judged}
    print(f"{graph}: {sum(map(len, rounds)):,} requests, for {len(one_each):,} verdicts")
    plain, ways = uncached(one_each.values()), cache(partial(ways_to_run, rounds))
    for model, provider in MODELS.items():
        settings = EndpointSettings(model, provider=provider)
        base = input_cost(settings, plain, batch=False)
        print(f"  {model}: one uncached prompt a judge costs ${base:.2f}")
        for shortest in sorted({1024, shortest_prefix(settings)}):
            for way, (billed, batch) in ways(shortest).items():
                ratio = input_cost(settings, billed, batch=batch) / base
                print(f"    {way}, from {shortest:,} tokens: {ratio:.3f}")


def main():
    if not AIRLINE.is_dir():
        print(NO_DATA)
        return
    for graph in ("support_outcomes@1", "support_outcomes@3"):
        measure(graph)


if __name__ == "__main__":
    main()
