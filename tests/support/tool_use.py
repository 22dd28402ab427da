"""Conversations in which the agent calls tools."""

import json

from tests.support.measuring import chat


def calling(id, *calls, **fields):
    """Each call is a tool's name, its arguments, and its result or None."""
    record = chat(id, **fields)
    for number, (name, arguments, result) in enumerate(calls):
        function = {"name": name, "arguments": json.dumps(arguments)}
        call = {"id": f"c{number}", "type": "function", "function": function}
        record["messages"].insert(-1, {"role": "assistant", "content": None, "tool_calls": [call]})
        if result is not None:
            record["messages"].insert(-1, {"role": "tool", "tool_call_id": f"c{number}", "content": result})
    return record
