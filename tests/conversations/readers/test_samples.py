"""Small invented files, each in the shape of a real one that is easy to misread."""

from pathlib import Path

import pytest

SAMPLES = Path(__file__).parent / "samples"
ASKED, DONE = "customer: Please refund order 71.", "agent: I have refunded $18 for order 71."
REFUND = ["agent: <refund>", 'tool: {"refunded": 18}']
WHERE, FRIDAY, NEVER = "customer: Where is order 12?", "agent: Friday.", "system: Never refund."
RETURN, WITHIN = "customer: Can I return it?", "agent: Within 30 days."

SCRIPTS = {
    **dict.fromkeys(
        (
            *("bedrock-converse", "langchain-tool-name-as-role", "nested-generation-tool-dropped"),
            *("tool-call-json-as-reply", "tool-doubled-execute-tool", "vercel-tool-name-lost"),
        ),
        (ASKED, *REFUND, DONE),
    ),
    **dict.fromkeys(
        (
            *("bedrock-converse-text", "connect-event-rows", "inspect-log", "intercom-v1", "otlp-array"),
            *("one-row-per-exchange", "openinference-spans", "python-repr-reply", "turn-exported-twice"),
            *("valid-json-called-invalid", "wrong-map-hint"),
        ),
        (ASKED, DONE),
    ),
    **dict.fromkeys(
        ("gemini-request-response", "gemini-system", "gemini-tools", "responses-prompt-id-phase"),
        (NEVER, WHERE, FRIDAY),
    ),
    **dict.fromkeys(("anthropic-compaction", "responses-mcp-list-tools"), (WHERE, FRIDAY)),
    "agent-only-turn-dropped": [ASKED, DONE, "agent: Are you still there?"],
    "anthropic-citations": [WHERE, "agent: You can return it within 30 days of delivery."],
    "anthropic-text-document-tool": [WHERE, "agent: <kb>", "tool: Returns\nReturns within 30 days.", FRIDAY],
    "deepeval-turn-fields-dropped": [
        ASKED,
        "agent: <retrieval>",
        'tool: ["Refunds take 5 days."]',
        *REFUND,
        DONE,
    ],
    "escaped-unicode-in-tools": [
        "customer: 台灯在哪里？",
        "agent: <find>",
        'tool: {"state": "已发货"}',
        "agent: 已发货。",
    ],
    "intercom": [
        *(
            "customer: Cancel order 12\n\nSee subject.",
            "agent: Please leave your email.",
            "human_agent: Friday.",
        ),
        *("note: Probably a fraudster.", "note: A plain note."),
    ],
    "otel-event-index-ignored": ["customer: Hello", "agent: How can I help?", ASKED, DONE],
    "otel-retrieval": [RETURN, "agent: <s>", 'tool: [{"id": "d", "score": 1, "content": "30 days"}]', WITHIN],
    "otel-server-tool": [
        *(RETURN, "agent: <file_search>"),
        *('tool: {"type": "file_search", "results": [{"text": "30 days"}]}', WITHIN),
    ],
    "responses-chained": [
        *("system: You are Acme's support agent.", "customer: Where is my order 12?", "agent: <get_order>"),
        *('tool: {"ships": "Friday"}', "agent: Order 12 ships on Friday."),
        *("customer: Thanks", "agent: You are welcome."),
    ],
    "subagent-prompt-as-customer": [
        *("system: You are the front desk.", ASKED, "agent: <ask_billing>", "tool: Refund of $18 done."),
        *(*REFUND, DONE),
    ],
    "vercel-v5": ["customer: Where?", "agent: <getOrder>", "tool: {}", FRIDAY],
}
LEFT_OUT = {
    "anthropic-compaction": ["parts left out, of the kind `compaction`: 1"],
    "responses-chained": ["parts left out, as the model's hidden reasoning: 3"],
    "responses-mcp-list-tools": ["parts left out, of the kind `mcp_list_tools`: 1"],
    "subagent-prompt-as-customer": ["model calls of sub-agents left out, apart from their tool calls: 2"],
}


@pytest.mark.parametrize("sample", sorted(SAMPLES.iterdir()), ids=lambda path: path.stem)
def test_a_sample_gives_its_turns_and_a_warning_for_what_is_left_out(read, sample):
    reading = read(sample)
    assert reading.script == list(SCRIPTS[sample.stem])
    assert [note for note in reading.notes if "left out" in note] == LEFT_OUT.get(sample.stem, [])
