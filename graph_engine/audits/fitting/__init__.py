"""Refitting an embedded judge on a user's labels."""
