"""Answering request files as a provider's batch would."""

import json
from pathlib import Path

from tests.support.measuring import as_marked


def requests_in(paths):
    for path in paths:
        with Path(path).open() as lines:
            yield from map(json.loads, lines)


def result(request, content, **fields):
    message = {"role": "assistant", "content": content if isinstance(content, str) else json.dumps(content)}
    body = {"choices": [{"message": message, "finish_reason": "stop"}], **fields}
    return {"custom_id": request["custom_id"], "response": {"status_code": 200, "body": body}, "error": None}


def results_for(paths, script=as_marked):
    return (result(request, script(request["body"])) for request in requests_in(paths))


def save_results(folder, lines):
    """In a new file, whose name sorts after the earlier ones. A line that is text is written as it is."""
    path = Path(folder, f"results-{len(list(Path(folder).glob('results*'))) + 1:02}.jsonl")
    with path.open("w") as file:
        for line in lines:
            print(line if isinstance(line, str) else json.dumps(line), file=file)
    return path
