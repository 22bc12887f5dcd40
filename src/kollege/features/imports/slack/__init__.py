"""Importing a Slack export."""
