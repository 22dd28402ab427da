"""Judges that an `assert`, written in CEL, decides."""
