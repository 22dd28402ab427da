import json
from pathlib import Path

import pytest

from graph_engine.definitions.loading.load import load_graph
from graph_engine.definitions.stored import dump_graph, restore_graph
from tests.support.definitions import graph_of, only_problem

GRAPH = """\
name: refunds
version: 1
description: Did it end well?
judges:
  issued:
    question: Did the agent issue the refund?
    guideline: |
      A promise is not
      a refund.
    measures: success
    evidence: true
    per: ask
    requires: [tool_call, agent_reply]
    embedded: {method: classifier, threshold: 0.5, options: {turns: last}}
    examples: [{verdict: yes, why: Done, facts: F, turns: [{customer: 退款}, {agent: Sent}]}]
    level: L3
    assume: {not_applicable: false}
  polite: {question: Was it polite, column: was_polite}
nodes:
  clean: {when: issued and polite and true, level: aggregate}
end_states:
  - {state: refunded, when: clean, description: Paid}
  - {state: dropped, when: not issued or not polite}
rates:
  drops: {of: dropped, among: "at_least(1, issued, polite)", better: lower}
invariants:
  real: not refunded or issued
"""
PINNED = "graph:a648fefa1b6c689bd2c20ba5d9ec3baf7f3351d494ba224a53d0bfe1b56797c1"
FORMAT_1 = Path(__file__).with_name("stored_graph_format_1.json")


def edited(old, new):
    assert old in GRAPH
    return graph_of(GRAPH.replace(old, new))


def test_fingerprints_are_pinned():
    graph = graph_of(GRAPH)
    assert graph.fingerprint == PINNED
    assert graph.judges["issued"].judge.fingerprint == (
        "judge:f928278aad23b648ee231c26aa1e8ac39a6904d91c66ddc064ed82420a11de96"
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Did the agent issue the refund?", ">\n      Did the agent\n      issue  the refund?"),
        ("not\n      a refund.", "not a refund.\n"),
        ("\n", "  \r\n"),
        ("issued and polite and true", "((issued) AND polite) and (True)"),
        ("[tool_call, agent_reply]", "[agent_reply, tool_call]  # order is no part of it"),
        ("threshold: 0.5", "threshold: .50"),
        ("name: refunds\nversion: 1\ndescription: Did it end well?", "name: other\nversion: 2"),
        ("why: Done", "why: Other"),
        ("description: Paid", "description: Other"),
    ],
)
def test_layout_names_and_descriptions_do_not_move_a_fingerprint(old, new):
    assert edited(old, new).fingerprint == PINNED


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("issue the", "deny the"),
        ("A promise", "A hint"),
        ("measures: success", "measures: defect"),
        ("evidence: true", "evidence: false"),
        ("per: ask", "per: conversation"),
        ("tool_call, ", ""),
        ("0.5", "0"),
        ("verdict: yes", "verdict: no"),
        ("L3", "L4"),
        ("not_applicable: false", "not_applicable: true"),
        ("was_polite", "was_rude"),
        ("and true", "or true"),
        ("when: clean", "when: issued"),
        ("at_least(1", "at_least(2"),
        ("lower", "higher"),
        ("not refunded", "not dropped"),
    ],
)
def test_every_change_of_meaning_moves_it(old, new):
    assert edited(old, new).fingerprint != PINNED


@pytest.mark.parametrize("load", [lambda: graph_of(GRAPH), lambda: load_graph("support_outcomes@2")])
def test_a_stored_graph_comes_back_whole_even_if_its_keys_were_sorted(load):
    graph = load()
    restored = restore_graph(json.loads(json.dumps(dump_graph(graph), sort_keys=True)))
    assert (restored, restored.fingerprint) == (graph, graph.fingerprint)
    assert (list(restored.judges), list(restored.nodes)) == (list(graph.judges), list(graph.nodes))
    assert [(r.description, r.location) for r in restored.rules] == [
        (r.description, r.location) for r in graph.rules
    ]


def test_a_graph_stored_in_format_1_is_still_read():
    assert restore_graph(json.loads(FORMAT_1.read_text())).fingerprint == PINNED


def test_how_an_editor_encodes_an_accent_does_not_move_a_fingerprint():
    assert edited("promise", "caf\u00e9").fingerprint == edited("promise", "cafe\u0301").fingerprint


def test_a_later_format_is_refused():
    assert "upgrade" in only_problem(restore_graph, {"format": 2}).fix
