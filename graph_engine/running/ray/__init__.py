"""Judging on Ray: the command leads a crew of workers, each with a share of the limits."""
