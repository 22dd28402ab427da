"""The requests behind a verdict, as plain text that is never wrapped."""

from collections.abc import Iterator

from graph_engine.insights.explain_prompts import Request, Sent


def show_requests(sent: Sent) -> str:
    lines = [line for request in sent.requests for line in _request(request, sent.judge)]
    return "\n".join([*lines, sent.note] if sent.note else lines)


def _request(request: Request, judge: str) -> Iterator[str]:
    purpose = "to find the asks" if request.purpose == "asks" else f"for {judge}"
    ask = f", on the ask of turn {request.ask.turn}" if request.ask else ""
    trials = f", {request.trials} times" if request.trials > 1 else ""
    yield f"===== Sent to {request.model} {purpose}{ask}{trials} ====="
    for message in request.body["messages"]:
        content = message["content"]
        yield f"----- {message['role']} -----"
        yield content if isinstance(content, str) else "".join(part["text"] for part in content)
