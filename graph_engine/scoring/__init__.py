"""Rubric runs, and their calibration."""
