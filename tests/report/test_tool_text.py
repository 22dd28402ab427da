import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graph_engine.report.tool_text import tool_text

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@given(st.lists(VALUES, max_size=3))
def test_json_keeps_its_value_and_takes_the_usual_lines(value):
    shown = tool_text(json.dumps(value)).text
    assert json.loads(shown) == value
    assert len(shown.splitlines()) == len(json.dumps(value, indent=2).splitlines())


@pytest.mark.parametrize(
    ("raw", "shown"),
    [
        ('{"to":"Z\\u00fcrich"}', '{\n  "to": "Zürich"\n}'),
        (json.dumps('{"to":"Z\\u00fcrich"}'), '{\n  "to": "Zürich"\n}'),
        ('{"a":1.10,"a":1e999}', '{\n  "a": 1.10,\n  "a": 1e999\n}'),
        ('["\\u202e\\ud800"]', '[\n  "\\u202e\\ud800"\n]'),
        ('Error: {"cut": ', 'Error: {"cut": '),
        ("", ""),
    ],
)
def test_text_is_decoded_without_changing_what_the_tool_said(raw, shown):
    assert (tool_text(raw).text, tool_text(raw).preview) == (shown, None)


def test_long_text_gets_a_line_to_show_while_it_is_folded():
    assert tool_text(json.dumps(list(range(20)))).preview.endswith("18, 19 ] … (22 lines)")
    assert tool_text("[" * 100_000).preview == "[" * 90 + " …"
