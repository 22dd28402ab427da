"""Judging on Ray: the command starts workers, each with a share of the limits."""
