"""Judges measured against labels, and refitted on them."""
