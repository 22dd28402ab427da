"""Helpdesk exports, which have a row for each message."""
