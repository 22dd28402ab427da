"""The batch APIs of OpenAI, Anthropic and Google, each through its own library."""
