"""Generated conversations, written in each format and read back."""

import json
import random

import pytest

from graph_engine.conversations.account import Fate
from graph_engine.conversations.transcript import Role
from tests.conversations.readers import writers
from tests.conversations.readers.writers import CALLS, CHATS, PROMPT, TRACES, UNKNOWN, Exchange, Use

ASKED = ["yes", "Where is order 7?", "台灯在哪里？", "Cancel it,\nplease."]
REPLIES = ["Sure?", "It ships on Friday.", 'Done: "order 7" is €18.']
RESULTS = ["found", '{"state": "已发货"}', "no such order"]


def generated(rng):
    """The few texts make turns repeat, which is what readers most easily confuse."""
    exchanges = []
    for number in range(rng.randint(1, 4)):
        uses = [
            Use(
                f"c{number}-{n}",
                rng.choice(["find", "refund"]),
                {"order": rng.choice("7é")},
                rng.choice(RESULTS),
            )
            for n in range(rng.choice([0, 0, 1, 2, 3]))
        ]
        exchanges.append(Exchange(rng.choice(ASKED), uses, rng.choice(REPLIES), rng.random() < 0.3))
    return exchanges


def as_exchanges(conversation):
    """Formats differ in how they group parallel calls, so calls and results are compared in two lists."""
    found = []
    for turn in conversation.turns:
        if turn.role == "customer":
            found.append((turn.text, [], [], []))
        elif turn.role == "tool":
            found[-1][2].append((turn.tool_name, turn.text))
        elif turn.role == "agent":
            found[-1][1].extend((call.name, json.loads(call.arguments)) for call in turn.tool_calls)
            found[-1][3].extend([turn.text] if turn.text else [])
    return found


@pytest.mark.parametrize("write", [*CHATS, *CALLS, *TRACES, writers.exchange_rows])
def test_a_conversation_is_read_back_whole_and_all_else_is_counted(read, write):
    for seed in range(12):
        rng = random.Random(seed)
        exchanges = generated(rng)
        records = write(exchanges)
        rng.shuffle(records)
        reading = read(records)
        assert as_exchanges(reading.only) == [
            (
                e.asked,
                [(u.name, u.arguments) for u in e.uses],
                [(u.name, u.result) for u in e.uses],
                [e.reply],
            )
            for e in exchanges
        ], seed
        is_table = write is writers.exchange_rows
        assert [turn.text for _, turn in reading.only.said_by(Role.SYSTEM)] == [PROMPT] * (not is_table)
        lost = {what: n for (fate, what), n in reading.only.account.items() if fate is Fate.LEFT_OUT and n}
        assert {f"{what}: {n}" for what, n in lost.items()} <= set(reading.notes)
        parts = lost.pop(f"parts left out, of the kind `{UNKNOWN}`", 0)
        written = sum(e.has_unknown_part for e in exchanges) * (not is_table)
        assert parts == written or (write not in CHATS and parts > written > 0), (
            seed
        )  # Calls repeat the history.
        if write in TRACES:
            assert lost.pop(f"steps left out, of the kind `{UNKNOWN}`") == len(exchanges)
            others = sum(n for entry, n in reading.only.account.items() if entry.what.startswith("steps"))
            assert others == len(writers.steps(exchanges, writers.openai)), seed
        assert not lost, seed


@pytest.mark.parametrize("write", TRACES)
def test_a_conversation_keeps_the_ids_of_its_session_traces_and_top_spans(read, write):
    metadata = read(write([Exchange("a", [], "b", False)] * 2)[::-1]).only.metadata
    assert {key: value for key, value in metadata.items() if key != "session.id"} == {
        "source.platform": "langfuse" if write is writers.langfuse_observations else "otel",
        "source.session_id": "s",
        "source.trace_ids": ["t0", "t1"],
        "source.span_ids": ["s0-0", "s1-0"],
    }
