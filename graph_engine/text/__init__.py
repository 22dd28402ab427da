"""Words and patterns."""
