"""Requests that wait in files, in the formats of OpenAI's Batch API, and the results that come back."""
