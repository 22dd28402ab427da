"""Anthropic, Google and Bedrock, through their own APIs. Only `known` is quick to import."""
