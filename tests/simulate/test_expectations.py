import json
from pathlib import Path

from tests.support.measuring import write
from tests.support.simulating import CANCEL, scenarios

GRAPH = """\
name: g
version: 1
rates: {called: called}
judges:
  called: {assert: 'calls.map(c, c.name) == meta.expected_calls.map(e, e.name)'}
"""


def test_a_scenarios_reference_and_expected_calls_reach_its_judges(cli):
    scenarios(
        CANCEL | {"id": "a", "reference": "It is cancelled.", "expected_calls": ["find", "cancel"]},
        CANCEL | {"id": "b", "expected_calls": [{"name": "refund", "args": {"amount": 5}}]},
        CANCEL | {"id": "c", "expected_calls": []},
    )
    played = cli("simulate", "play", "s.yaml", "--agent", "tests.support.simulating:shop", "--out", "c.jsonl")
    assert played.status == 0, played.stderr
    first = json.loads(Path("c.jsonl").read_text().splitlines()[0])
    assert first["metadata"]["reference"] == "It is cancelled."
    assert "It is cancelled." not in json.dumps(first["messages"])
    rate = cli("run", write("g.yaml", GRAPH), "c.jsonl", "--json").data["rates"]["called"]
    assert rate["bounds"] == [1 / 3, 1 / 3]
