"""Langfuse and Phoenix: conversations and labels are pulled from them, and results pushed back."""
