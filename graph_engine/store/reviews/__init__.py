"""The tables of the review loop."""
