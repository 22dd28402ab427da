"""Text that a chat template would read as the start or the end of a turn.

The shapes of the tokens are those that pydantic-ai lists for open-weight models.
"""

import re

_AFTER_ANGLE = (
    r"\|[^\s<>|]{1,64}\|>|｜[^\s<>｜]{1,64}｜>|\|[a-z_]{1,32}>|[a-z_]{1,32}\|>"
    r"|(?:(?:start|end)_of_turn|seed:[be]os|\[\w+▁of▁sentence\]|(?:reserved|extra_id|SPECIAL)_\d+)>"
)
_AFTER_BRACKET = r"\|[a-z]{1,32}\|\]|/?(?:INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_RESULTS|TOOL_CALLS)\]|e~\["
_FIRST_CHARACTER = re.compile(rf"<(?={_AFTER_ANGLE})|\[(?={_AFTER_BRACKET})|\](?=~b\]|~!b\[)")


def break_special_tokens(text: str) -> str:
    """The text with a zero-width joiner in each token, so that it reads the same and no tokenizer matches."""
    return _FIRST_CHARACTER.sub("\\g<0>\u200d", text)
