"""What a run would cost, before any call."""
