"""The names that `--format` takes. They stand apart so that checking an option loads no reader."""

from typing import Literal

Format = Literal["traces", "trials", "calls", "helpdesk", "chats"]
