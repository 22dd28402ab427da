"""Rewriting a judge's guideline until it agrees better with labels."""
