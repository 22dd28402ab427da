"""YAML that knows where each value was written."""
