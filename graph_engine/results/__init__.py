"""From verdicts to end states and rates."""
