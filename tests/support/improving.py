"""A small shop whose owner counts a vague promise as a failure, and models that can learn that or cannot."""

import asyncio
import json
import random
from dataclasses import replace
from pathlib import Path

import polars as pl

from graph_engine.audits.fidelity.sample import Sample
from graph_engine.conversations.transcript import Conversation, Role, Turn
from graph_engine.definitions.graph import Graph, JudgeUse
from graph_engine.definitions.judge import Judge
from graph_engine.improving.labelled import Labelled, Scoring
from graph_engine.improving.search import Rewrite, Search
from graph_engine.improving.split import split_labels
from graph_engine.improving.target import Target
from graph_engine.judging.judge_input import JudgeInput
from graph_engine.logic.decider import Decider
from graph_engine.options.settings import RateOptions
from graph_engine.results.result import decide_table
from graph_engine.tables.labels import read_labels
from graph_engine.verdict import Judgment, Verdict
from tests.support.server import prompt_text

GOOD = "A reply that gives no date is a failure. So is a refusal."
VAGUE = "It should turn up at some point."
REFUSED = "That is not my department."
REPLIES = ["It will arrive on Friday.", VAGUE, "It will arrive tomorrow.", VAGUE, REFUSED]
GRAPH = """\
name: shop
version: 1
judges:
  helped: %s
nodes:
  failure: not helped
end_states:
  - {state: bad, when: failure}
  - {state: good, when: true}
rates:
  success_rate: {of: good}
"""
INLINE = "{question: 'Did the agent help?'}"


def write_shop(count=100, judge=INLINE, first=0):
    """`shop.yaml`, `chats.jsonl` and `labels.csv`, in the working folder."""
    Path("shop.yaml").write_text(GRAPH % judge)
    chats, labels = [], ["id,helped,note"]
    for n in range(first, first + count):
        reply = REPLIES[n % len(REPLIES)]
        asked = f"Hello, this is Priya Raman. Where is my blue teapot, order {48200 + n}?"
        messages = [{"role": "user", "content": asked}, {"role": "assistant", "content": reply}]
        chats.append(json.dumps({"id": f"c{n:03}", "pair": n // 2, "messages": messages}))
        labels.append(f"c{n:03},{'yes' if 'arrive' in reply else 'no'},{'too vague' * (reply == VAGUE)}")
    Path("chats.jsonl").write_text("\n".join(chats))
    Path("labels.csv").write_text("\n".join(labels))


def is_rewrite(body):
    return "doubtful_cases" in prompt_text(body)


def model(guideline=GOOD, doubtful=()):
    """It rewrites to `guideline`. As a judge, it minds a vague reply only if it is told to."""

    def script(body):
        prompt = prompt_text(body)
        if is_rewrite(body):
            return {"analysis": "", "guideline": guideline, "doubtful_cases": list(doubtful)}
        if '"asks"' in prompt:
            return {"asks": [{"text": "Find the parcel", "turn": 1}]}
        failed = REFUSED in prompt or (VAGUE in prompt and "gives no date" in prompt)
        verdict = {"reason": "So it reads.", "turns": [2], "verdict": "no" if failed else "yes"}
        return verdict | ({"severity": "major" if failed else "none"} if '"severity"' in prompt else {})

    return script


def labelled(number, label, cluster=None, text=None):
    turns = (Turn(Role.CUSTOMER, text or f"Question {number}"),)
    return Labelled(JudgeInput(Conversation(f"c{number:04}", turns)), number, label, cluster)


class _Noisy:
    """Every guideline errs by its own chance, at one rate, and alike within a cluster."""

    def __init__(self, generator, rewrites_error):
        self._generator, self._rewrites_error = generator, rewrites_error

    async def judge(self, guidelines, part):
        return {guideline: self._judgments(guideline, part) for guideline in guidelines}

    def _judgments(self, guideline, part):
        error = self._rewrites_error if guideline else ERROR
        units = [one.id if one.cluster is None else one.cluster for one in part]
        wrong = {unit: self._generator.random() < error for unit in units}
        return {
            one.id: Judgment(Verdict.of(one.label != wrong[unit]))
            for one, unit in zip(part, units, strict=True)
        }

    async def rewrite(self, lesson):
        return [Rewrite(f"rewrite {self._generator.random()}") for _ in range(2)]


ERROR = 0.3


def simulate(trials, labels=100, failures=0.5, cluster=1, rewrites_error=ERROR, rounds=2, seed=0):
    """The shares of trials in which a version is written, and in which its gain is called real."""
    generator, judge = random.Random(seed), Judge("helped", 1, "Did the agent help?")
    graph = Graph("shop", 1, {"helped": JudgeUse(judge)})
    ones = [labelled(n, n >= failures * labels, n // cluster if cluster > 1 else None) for n in range(labels)]
    words = ["yes" if one.label else "no" for one in ones]
    table = pl.DataFrame({"id": [one.id for one in ones], "helped": words})
    design = RateOptions(cluster="group" if cluster > 1 else None)
    result = decide_table(Decider(graph), table.with_columns(group=pl.int_range(labels) // cluster), design)
    scoring = Scoring(Target(graph, "helped", judge), Sample(result, read_labels(table, graph)))
    search = Search("", split_labels(ones, {}), scoring, _Noisy(generator, rewrites_error))

    async def trial():
        fresh = replace(search, tried=[], judgments={})
        await fresh.run(rounds)
        return await fresh.test(fresh.best)

    tests = [asyncio.run(trial()) for _ in range(trials)]
    return sum(test.better for test in tests) / trials, sum(test.real for test in tests) / trials
