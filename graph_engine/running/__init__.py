"""Reading conversations, judging them and storing the verdicts."""
