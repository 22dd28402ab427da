"""Traces of an agent at work, which repeat the history in every model call."""
