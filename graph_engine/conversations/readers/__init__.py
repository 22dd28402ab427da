"""The formats that conversations arrive in."""
