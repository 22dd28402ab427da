"""Tables of verdicts and labels, as files."""
